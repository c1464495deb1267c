"""Matrices side by side as coloured cells, with one colour bar for all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from nnstudio.arrays import Array, Floats
from nnstudio.gui import theme
from nnstudio.gui.views.canvas import Canvas

_CENTRE, _LEFT = Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignLeft
_MOST_CELLS = 200  # along a side; a larger matrix shows every second or third row, and so on


@dataclass(frozen=True)
class Panel:
    title: str
    values: Floats
    rows: Sequence[str] = ()  # names for the hover text; numbers stand in for missing ones
    columns: Sequence[str] = ()

    @property
    def shown(self) -> Floats:
        down, across = (math.ceil(side / _MOST_CELLS) for side in self.values.shape)
        return self.values[::down, ::across]


class HeatmapView(Canvas):
    def __init__(self, square_cells: bool = False) -> None:
        super().__init__()
        self.labels = ("", "")  # what runs across a panel, and what runs down it
        self.panels: Sequence[Panel] = ()
        self.limit = 1.0
        self._square_cells = square_cells
        self._boxes: list[QRectF] = []

    def show_panels(self, panels: Sequence[Panel], limit: float | None = None) -> None:
        """Colours run from −limit to limit, by default the largest magnitude shown."""
        self.panels = panels
        self.limit = limit or max([0.01, *(float(np.abs(p.shown).max()) for p in panels)])
        self.update()

    def paint(self, painter: QPainter) -> None:
        if not self.panels:
            return
        line = self.fontMetrics().height()
        bar_width = 18 + self.fontMetrics().horizontalAdvance("-0.000")
        below, left = (line * bool(text) for text in self.labels)
        width, height = self.width() - bar_width - 4 - left, self.height() - 2 - below
        boxes, room = self._lay_out(width, height, line)
        self._boxes = [box.translated(left, 0) for box in boxes]
        self._paint_labels(painter, line)
        for panel, box in zip(self.panels, self._boxes, strict=True):
            pixels = theme.signed_pixels(panel.shown / self.limit)
            painter.drawImage(box, theme.image(pixels))
            painter.setPen(theme.rule())
            painter.drawRect(box)
            painter.setPen(theme.ink())
            if room:
                over = QRectF(box.center().x() - room / 2, box.y() - line, room, line)
                self.write(painter, over, panel.title, _CENTRE)
            self._paint_numbers(painter, panel.values, pixels, box)
        self._paint_bar(
            painter, QRectF(self.width() - bar_width, line, 12, self.height() - 1.5 * line)
        )

    def _lay_out(self, width: float, height: float, line: int) -> tuple[list[QRectF], float]:
        """Use the number of columns that gives the largest panels. Return their boxes, and the
        width that a title may take: none, if they are small."""
        count = len(self.panels)
        columns = max(
            range(1, count + 1), key=lambda c: min(width / c, height / math.ceil(count / c))
        )
        if count <= 4 and not self._square_cells:
            columns = count
        across, down = width / columns, height / math.ceil(count / columns)
        widest = max(self.fontMetrics().horizontalAdvance(panel.title) for panel in self.panels)
        gap = min(8, across / 6)
        titled = down > 3 * line and (count <= 9 or widest < across - gap)
        top = line if titled else gap
        boxes = []
        for index, panel in enumerate(self.panels):
            row, column = divmod(index, columns)
            box = QRectF(column * across, row * down + top, across - gap, down - top - 1)
            if self._square_cells:
                rows, cells = panel.values.shape
                cell, middle = min(box.width() / cells, box.height() / rows), box.center()
                box = QRectF(0, 0, cell * cells, cell * rows)
                box.moveCenter(middle)
            boxes.append(QRectF(box.toRect()))
        return boxes, titled * (across - gap)

    def _paint_labels(self, painter: QPainter, line: int) -> None:
        whole, (across, down) = reduce(QRectF.united, self._boxes), self.labels
        painter.save()
        painter.setPen(theme.faint())
        reach = min(whole.center().x(), self.width() - whole.center().x())
        under = QRectF(whole.center().x() - reach, whole.bottom() + 2, 2 * reach, line)
        self.write(painter, under, across, _CENTRE)
        painter.translate(whole.left() - line - 1, whole.bottom())
        painter.rotate(-90)
        self.write(painter, QRectF(0, 0, whole.height(), line), down, _CENTRE)
        painter.restore()

    def _paint_numbers(self, painter: QPainter, values: Floats, pixels: Array, box: QRectF) -> None:
        """Where the cells are large enough."""
        down, across = box.height() / values.shape[0], box.width() / values.shape[1]
        metrics = self.fontMetrics()
        if down >= metrics.height() and across >= metrics.horizontalAdvance("-0.00") + 2:
            for (row, column), value in np.ndenumerate(values):
                cell = QRectF(box.x() + column * across, box.y() + row * down, across, down)
                painter.setPen(theme.ink_on(int(pixels[row, column])))
                self.write(painter, cell, f"{value:.{2 if abs(value) < 10 else 0}f}", _CENTRE)

    def _paint_bar(self, painter: QPainter, bar: QRectF) -> None:
        painter.drawImage(bar, theme.image(theme.signed_pixels(np.linspace(1, -1, 64)[:, None])))
        painter.setPen(theme.rule())
        painter.drawRect(bar)
        painter.setPen(theme.faint())
        for sign, y in ((1, bar.top()), (0, bar.center().y()), (-1, bar.bottom())):
            box = QRectF(bar.right() + 4, y - 10, 200, 20)
            self.write(painter, box, f"{sign * self.limit:.{2 if self.limit < 100 else 3}g}", _LEFT)

    def describe(self, point: QPointF) -> str:
        for panel, box in zip(self.panels, self._boxes, strict=False):
            if box.contains(point):
                rows, columns = panel.values.shape
                i = min(int((point.y() - box.y()) / box.height() * rows), rows - 1)
                j = min(int((point.x() - box.x()) / box.width() * columns), columns - 1)
                row = panel.rows[i] if panel.rows else f"row {i + 1}"
                column = panel.columns[j] if panel.columns else f"column {j + 1}"
                return f"{panel.title}: {row}, {column}\n{panel.values[i, j]:.4g}"
        return ""
