"""A confusion matrix, with each class's precision, recall and F1 beside its row."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QMouseEvent, QPainter, QPen

from nnstudio.arrays import Ints
from nnstudio.gui import theme
from nnstudio.gui.views.canvas import Canvas

Cell = tuple[int, int]  # the true class and the predicted one
_SCORES = {"precision": "prec.", "recall": "recall", "f1": "F1"}
_RIGHT, _WRONG = theme.GREEN, theme.VERMILION
_SMALLEST_FONT = 0.75
_CENTRE, _END = Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight


class ConfusionView(Canvas):
    clicked = Signal()  # `selected` has changed

    def __init__(self) -> None:
        super().__init__()
        self.counts: Ints = np.zeros((0, 0), int)
        self.selected: Cell | None = None
        self._classes: list[str] = []
        self._scores: Mapping[str, Any] = {}
        self._note = ""
        self._full_font = QFont(self.font())
        self._matrix = QRectF()
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_scores(self, scores: Mapping[str, Any] | None, note: str = "") -> None:
        """`scores` are those of `metrics.class_scores`."""
        classes = list(scores["recall"]) if scores else []
        if classes != self._classes:
            self.selected = None
        self._classes, self._scores, self._note = classes, scores or {}, note
        self.counts = np.array(scores["confusion"]) if scores else np.zeros((0, 0), int)
        self._lay_out()
        self.update()

    def deselect(self) -> None:
        self.selected = None
        self.update()

    def resizeEvent(self, event: object) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        """Many classes get smaller type. Where even that does not fit, hovering tells."""
        font, count = QFont(self._full_font), len(self._classes)
        points = self.height() / (count + 3) * 72 / self.logicalDpiY() / 1.25
        full = font.pointSizeF()
        font.setPointSizeF(min(full, max(points, _SMALLEST_FONT * full)))
        self.setFont(font)
        metrics = self.fontMetrics()
        names = max(map(metrics.horizontalAdvance, ["true", *self._classes[:50]]))
        left, top = min(names + 6, self.width() / 5), 2 * metrics.height()
        width = self.width() - left - len(_SCORES) * self._score_width - 4
        height = min(self.height() - top - metrics.height() - 2, width * 1.2)
        self._matrix = QRectF(left, top, max(1, width), max(1, height))

    @property
    def _score_width(self) -> int:
        return self.fontMetrics().horizontalAdvance("0.000") + 7

    def box_of(self, cell: Cell) -> QRectF:
        size = self._matrix.size() / len(self._classes)
        offset = QPointF(cell[1] * size.width(), cell[0] * size.height())
        return QRectF(self._matrix.topLeft() + offset, size)

    def cell_at(self, point: QPointF) -> Cell | None:
        if not self._classes or not self._matrix.contains(point):
            return None
        offset, size = point - self._matrix.topLeft(), self._matrix.size()
        place = np.array([offset.y() / size.height(), offset.x() / size.width()])
        row, column = theme.levels(place, len(self._classes)).tolist()
        return row, column

    def paint(self, painter: QPainter) -> None:
        if not self._classes:
            return
        # A cell's shade is its share of its row, so that a rare class shows as clearly as any.
        share = self.counts / np.maximum(1, self.counts.sum(axis=1, keepdims=True))
        strength = theme.levels(np.where(self.counts, 0.2 + 0.8 * share, 0), 128)
        pixels = theme.blends([_WRONG, _RIGHT], 0.7)[np.eye(len(share), dtype=int), strength]
        painter.drawImage(self._matrix, theme.image(pixels))
        painter.setPen(theme.rule())
        painter.drawRect(self._matrix)
        self._paint_margins(painter)
        if self.box_of((0, 0)).height() >= self.fontMetrics().ascent():
            self._paint_classes(painter)
        else:
            beside = QRectF(self._matrix.topRight(), QPointF(self.width(), self._matrix.bottom()))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.setPen(theme.faint())
            painter.drawText(beside, flags, "Point at a cell for its class and scores")
        if self.selected:
            painter.setPen(QPen(theme.ink(), 2))
            painter.drawRect(self.box_of(self.selected))

    def _score_box(self, index: int, top: float, height: float) -> QRectF:
        left = self._matrix.right() + 4 + index * self._score_width
        return QRectF(left, top, self._score_width, height)

    def _paint_margins(self, painter: QPainter) -> None:
        matrix, line = self._matrix, self.fontMetrics().height()
        below = matrix.bottom() + 2
        painter.setPen(theme.faint())
        self.write(painter, QRectF(matrix.x(), 0, matrix.width(), line), "predicted", _CENTRE)
        self.write(painter, QRectF(0, line, matrix.x() - 5, line), "true", _END)
        self.write(painter, QRectF(0, below, matrix.right(), line), "macro average", _END)
        note = QRectF(matrix.right(), 0, self.width() - matrix.right(), line)
        self.write(painter, note, self._note, _END)
        for index, (name, heading) in enumerate(_SCORES.items()):
            painter.setPen(theme.faint())
            self.write(painter, self._score_box(index, line, line), heading, _CENTRE)
            painter.setPen(theme.ink())
            text = f"{self._scores['macro'][name]:.3f}"
            self.write(painter, self._score_box(index, below, line), text, _CENTRE)

    def _paint_classes(self, painter: QPainter) -> None:
        matrix, metrics = self._matrix, self.fontMetrics()
        line = metrics.height()
        painter.setPen(theme.ink())
        for k, name in enumerate(self._classes):
            box = self.box_of((k, k))
            self.write(painter, QRectF(0, box.y(), matrix.x() - 5, box.height()), name, _END)
            self.write(painter, QRectF(box.x(), line, box.width(), line), name, _CENTRE)
            for index, score in enumerate(_SCORES):
                text = f"{self._scores[score][name]:.3f}"
                self.write(painter, self._score_box(index, box.y(), box.height()), text, _CENTRE)
        for row, column in np.argwhere(self.counts | (len(self._classes) < 6)).tolist():
            box, text = self.box_of((row, column)), str(self.counts[row, column])
            if metrics.horizontalAdvance(text) <= box.width():
                self.write(painter, box, text, _CENTRE)

    def describe(self, point: QPointF) -> str:
        if not (cell := self.cell_at(point)):
            return ""
        true, predicted = (self._classes[k] for k in cell)
        text = f"{self.counts[cell]:,} of {self.counts[cell[0]].sum():,} “{true}”"
        if true != predicted:
            return f"{text} taken for “{predicted}”"
        scores = ", ".join(f"{name} {self._scores[name][true]:.3f}" for name in _SCORES)
        return f"{text} recognised\n{scores}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._classes or event.button() != Qt.MouseButton.LeftButton:
            return
        cell = self.cell_at(event.position())
        self.selected = None if cell == self.selected else cell
        self.update()
        self.clicked.emit()
