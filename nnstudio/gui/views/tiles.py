"""Views made of equal cells that can be opened by mouse or keyboard."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPen

from nnstudio.arrays import Array, Floats, Ints
from nnstudio.gui import theme
from nnstudio.gui.views.canvas import Canvas
from nnstudio.gui.views.curves import polygon

GOOD, BAD = theme.GREEN, theme.VERMILION
_CENTRE, _RIGHT = Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight


class _Cells(Canvas):
    """A subclass sets `boxes`, row by row, and `columns` as it paints."""

    opened = Signal(int)

    def __init__(self, explain: Callable[[int], str]) -> None:
        super().__init__()
        self.boxes: list[QRectF] = []
        self.columns = 1
        self.selected: int | None = None
        self._explain = explain
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.pointer.help = ""  # the arrows move from cell to cell
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def _at(self, point: QPointF) -> int | None:
        return next((index for index, box in enumerate(self.boxes) if box.contains(point)), None)

    def describe(self, point: QPointF) -> str:
        return "" if (index := self._at(point)) is None else self._explain(index)

    def paint_selection(self, painter: QPainter) -> None:
        if self.selected is not None and self.selected < len(self.boxes):
            painter.setPen(QPen(theme.ink(), 3))
            painter.drawRect(self.boxes[self.selected])

    def _select(self, index: int) -> None:
        self.selected, self.mouse = index, self.boxes[index].center()
        self.setAccessibleDescription(self._explain(index))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and index is not None:
            self._select(index)
            self.opened.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys, key = Qt.Key, Qt.Key(event.key())
        moves = {keys.Key_Left: -1, keys.Key_Right: 1}
        moves |= {keys.Key_Up: -self.columns, keys.Key_Down: self.columns}
        if key in moves and self.boxes:
            index = 0 if self.selected is None else self.selected + moves[key]
            self._select(index % len(self.boxes))
        elif key in (keys.Key_Return, keys.Key_Space) and self.selected is not None:
            self.opened.emit(self.selected)
        else:
            event.ignore()


class MosaicView(_Cells):
    """Many small pictures. Each call of the painter draws a part of all of them."""

    def __init__(self, explain: Callable[[int], str]) -> None:
        super().__init__(explain)
        self._pixels: Array = np.empty((0, 1, 1))
        self._smooth = False
        self._frames: Mapping[int, Ints] = {}
        self._dots: dict[int, Floats] = {}
        self._laid_out_for = (0, 0, 0)
        self._corners: Floats = np.empty((0, 2))
        self._area = QRectF()

    def show_pictures(
        self, pixels: Array, smooth: bool, frames: Mapping[int, Ints], dots: dict[int, Floats]
    ) -> None:
        """`pixels` has shape (pictures, side, side). By colour: the pictures that get such a
        frame, and the dots on every picture, as shares of its width and height."""
        self._pixels, self._smooth, self._frames, self._dots = pixels, smooth, frames, dots
        self._lay_out()
        self.update()

    def clear(self) -> None:
        self.selected = None
        self.show_pictures(self._pixels[:0], False, {}, {})

    def _lay_out(self) -> None:
        count, width, height = len(self._pixels), self.width(), self.height()
        if (count, width, height) == self._laid_out_for:
            return
        self._laid_out_for = (count, width, height)
        self.columns = columns = max(1, math.ceil(count**0.5))
        rows = max(1, math.ceil(count / columns))
        size = min(width // columns, height // rows)
        left, top = (width - size * columns) // 2, (height - size * rows) // 2
        self._area = QRectF(left, top, size * columns, size * rows)
        row, column = np.divmod(np.arange(count), columns)
        self._corners = np.column_stack([left + column * size, top + row * size])
        self.boxes = [QRectF(x + 3, y + 3, size - 6, size - 6) for x, y in self._corners.tolist()]

    def _mosaic(self) -> QImage:
        count, side, _ = self._pixels.shape
        tiles = np.full((count + -count % self.columns, side, side), theme.paper().rgb(), np.uint32)
        tiles[:count] = self._pixels
        rows = tiles.reshape(-1, self.columns, side, side).swapaxes(1, 2)
        return theme.image(rows.reshape(-1, self.columns * side))

    def paint(self, painter: QPainter) -> None:
        self._lay_out()
        if not self.boxes:
            return
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
        painter.drawImage(self._area, self._mosaic())
        size = self._area.width() / self.columns
        self._paint_gaps(painter, size)
        painter.setPen(theme.rule())
        painter.drawRects(self.boxes)
        for colour, pictures in self._frames.items():
            painter.setPen(QPen(theme.shade(colour), 1))
            boxes = [self.boxes[index] for index in pictures.tolist()]
            for shift in (-1, 0, 1) if boxes else ():  # thin lines are far faster than wide ones
                painter.drawRects([box.adjusted(shift, shift, -shift, -shift) for box in boxes])
        for colour, dots in self._dots.items():
            points = polygon((self._corners[:, None] + size * (0.06 + 0.88 * dots)).reshape(-1, 2))
            for ink, width in ((theme.paper(), 2 + size // 12), (theme.shade(colour), size // 12)):
                painter.setPen(QPen(ink, width))
                painter.drawPoints(points)
        self.paint_selection(painter)

    def _paint_gaps(self, painter: QPainter, size: float) -> None:
        area, paper = self._area, theme.paper()
        for k in range(self.columns + 1):
            painter.fillRect(QRectF(area.x() + k * size - 3, area.y(), 6, area.height()), paper)
            painter.fillRect(QRectF(area.x(), area.y() + k * size - 3, area.width(), 6), paper)


class ScoreGridView(_Cells):
    """A heatmap with named rows and columns, and in each cell its number and a remark."""

    def __init__(self, explain: Callable[[int], str]) -> None:
        super().__init__(explain)
        self.values: Floats = np.empty((0, 0))
        self.remarks: Sequence[str] = ()
        self.titles = ("", "")
        self.labels: tuple[Sequence[str], Sequence[str]] = ((), ())

    def show_axes(
        self, titles: tuple[str, str], across: Sequence[str], down: Sequence[str]
    ) -> None:
        self.titles, self.labels = titles, (across, down)
        self.boxes, self.columns, self.selected = [], len(across), None

    def show_values(self, values: Floats, remarks: Sequence[str]) -> None:
        """NaN stands for no value. The remarks, row by row, are warnings."""
        self.values, self.remarks = values, remarks
        self.update()

    def _colours(self) -> tuple[Array, Floats]:
        """Each cell's, and the values at the ends of the scale, which is logarithmic if wide."""
        known = self.values[np.isfinite(self.values)]
        ends = np.array([known.min(), known.max()] if len(known) else [np.nan] * 2)
        values, (low, high) = self.values, ends
        if 0 < 100 * low < high:
            ends[0] = max(low, high * 1e-8)  # or one tiny value would make the rest look alike
            values, (low, high) = np.log(values), np.log(ends)
        shares = (values - low) / (high - low) if high > low else values * 0 + 0.5
        return self._scale().take(theme.levels(shares, len(self._scale()))), ends

    @staticmethod
    def _scale() -> Array:
        return theme.blends([0], 0.7)[0][16:]

    def paint(self, painter: QPainter) -> None:
        if not self.values.size:
            painter.setPen(theme.faint())
            hint = "Choose one or two settings and their values, then press Start."
            self.write(painter, QRectF(self.rect()), hint, _CENTRE)
            return
        metrics, (rows, columns) = self.fontMetrics(), self.values.shape
        line, bar = metrics.height(), 24 + metrics.horizontalAdvance("-0.000e-00")
        left = min(max(map(metrics.horizontalAdvance, self.labels[1])) + 2 * line, self.width() / 3)
        area = QRectF(left, 4, self.width() - left - bar, self.height() - 2.5 * line - 4)
        across, down = area.width() / columns, area.height() / rows
        self.boxes = [
            QRectF(left + column * across, area.y() + row * down, across - 2, down - 2)
            for row, column in np.ndindex(rows, columns)
        ]
        colours, ends = self._colours()
        for box, value, colour, remark in zip(
            self.boxes, self.values.flat, colours.flat, self.remarks, strict=True
        ):
            self._paint_cell(painter, box, float(value), QColor(int(colour)), remark)
        self._paint_labels(painter, area)
        self._paint_bar(painter, QRectF(area.right() + 6, area.y(), 12, area.height() - 2), ends)
        self.paint_selection(painter)

    def _paint_cell(
        self, painter: QPainter, box: QRectF, value: float, colour: QColor, remark: str
    ) -> None:
        known, line = math.isfinite(value), self.fontMetrics().height()
        if known:
            painter.fillRect(box, colour)
        elif remark:
            painter.fillRect(box, theme.shade(BAD, 0.15))
        else:
            painter.setPen(theme.rule())
            painter.drawRect(box)
        if remark:
            painter.fillRect(QRectF(box.x(), box.y(), 4, box.height()), theme.shade(BAD))
        number = [f"{value:,.0f}" if 1e3 <= value < 1e6 else f"{value:.4g}"] * known
        texts = (number + remark.split(", ") * bool(remark))[: int(box.height() // line)]
        painter.setPen(theme.ink_on(colour.rgb()) if known else theme.ink())
        for k, text in enumerate(texts):
            top = box.center().y() + (k - len(texts) / 2) * line
            self.write(painter, QRectF(box.x() + 2, top, box.width() - 2, line), text, _CENTRE)

    def _paint_labels(self, painter: QPainter, area: QRectF) -> None:
        line = self.fontMetrics().height()
        painter.setPen(theme.ink())
        for box, text in zip(self.boxes, self.labels[0], strict=False):
            self.write(painter, QRectF(box.x(), area.bottom(), box.width(), line), text, _CENTRE)
        for box, text in zip(self.boxes[:: self.columns], self.labels[1], strict=True):
            self.write(
                painter, QRectF(line, box.y(), area.x() - line - 6, box.height()), text, _RIGHT
            )
        painter.setPen(theme.faint())
        below = QRectF(area.x(), area.bottom() + 1.3 * line, area.width(), line)
        self.write(painter, below, self.titles[0], _CENTRE)
        painter.save()
        painter.rotate(-90)
        self.write(painter, QRectF(-area.bottom(), 0, area.height(), line), self.titles[1], _CENTRE)
        painter.restore()

    def _paint_bar(self, painter: QPainter, bar: QRectF, ends: Floats) -> None:
        if np.isfinite(ends).all():
            painter.drawImage(bar, theme.image(self._scale()[::-1, None]))
            low = "≤ " * bool(np.nanmin(self.values) < ends[0]) + f"{ends[0]:.3g}"
            for text, y in ((low, bar.bottom() - 16), (f"{ends[1]:.3g}", bar.top())):
                box = QRectF(bar.right() + 4, y, 200, 16)
                self.write(painter, box, text, Qt.AlignmentFlag.AlignLeft)
