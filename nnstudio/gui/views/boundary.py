"""What a model answers all over a plane, under the points that it learns from."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

import numpy as np
import pyqtgraph as pg
from contourpy import contour_generator
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPen, QTransform
from PySide6.QtWidgets import QWidget

from nnstudio.arrays import Array, Floats
from nnstudio.data.plane import Extent
from nnstudio.gui import theme
from nnstudio.gui.guard import guarded
from nnstudio.gui.views.axes import CACHED, Axes
from nnstudio.gui.views.curves import draw_path
from nnstudio.gui.views.legend import SYMBOLS, Entry, Legend, stack
from nnstudio.gui.views.pointer import KeyPointer
from nnstudio.plots import GREY

_STRENGTH = 0.5  # the field is paler than the points on it
_MOST_OUTLINED = 6  # with more classes, colour alone shows the borders
_DRAG_PIXELS = 14  # between points drawn in one drag
_KEYS = "Arrows point, Space draws, Delete erases, Shift+arrows drag"


def class_pixels(outputs: Floats, strength: float = _STRENGTH) -> tuple[Array, list[Floats]]:
    """Colours for outputs of shape (classes, rows, columns), paler where the choice is closer,
    and the fields whose zero contours are the borders. A single output is cut at ½."""
    if len(outputs) == 1:
        lead = 2 * outputs[0] - 1
        return theme.signed_pixels(lead, strength), [lead]
    best, second = outputs[0], np.zeros_like(outputs[0])
    winner = np.zeros(best.shape, np.intp)
    for k in range(1, len(outputs)):
        np.putmask(winner, outputs[k] > best, k)
        best, second = (
            np.maximum(best, outputs[k]),
            np.maximum(second, np.minimum(best, outputs[k])),
        )
    colours = theme.blends(range(len(outputs)), strength)
    pixels = colours.take(128 * winner + theme.levels(0.2 + 0.8 * (best - second), 128))
    outlined = range(len(outputs) - 1) if len(outputs) <= _MOST_OUTLINED else ()
    return pixels, [outputs[k] - np.where(winner == k, second, best) for k in outlined]


class _Field(pg.GraphicsObject):
    """An image and its contour lines, both given in grid coordinates."""

    def __init__(self) -> None:
        super().__init__()
        self.box, self.image = QRectF(), QImage()
        self.borders: list[Floats] = []

    def boundingRect(self) -> QRectF:
        return self.box

    @guarded
    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.image.isNull():
            return
        width, height = self.image.width(), self.image.height()
        painter.translate(self.box.topLeft())
        painter.scale(self.box.width() / (width - 1), self.box.height() / (height - 1))
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform, True)
        painter.drawImage(QRectF(-0.5, -0.5, width, height), self.image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        t = painter.transform()
        painter.setTransform(QTransform())
        painter.setPen(QPen(theme.ink(), 1.2))
        for border in self.borders:
            draw_path(painter, border * (t.m11(), t.m22()) + (t.dx(), t.dy()))


class BoundaryView(QWidget):
    """Fields have row 0 at the bottom, as `data.plane.grid` lays them out."""

    touched = Signal(float, float, bool)  # x, y, and whether it was with the right button

    def __init__(self) -> None:
        super().__init__()
        self.legend, self.axes = Legend(), Axes()
        self._field = _Field()
        self.points = pg.ScatterPlotItem()
        self.points.setCacheMode(CACHED)
        for item in (self._field, self.points):
            self.axes.item.addItem(item, ignoreBounds=True)
        self._last_touch = QPointF()
        self._drawable, self.note = False, ""  # the note ends the legend
        self.axes.viewport().installEventFilter(self)
        stack(self, self.legend, self.axes)
        self.pointer = KeyPointer(self, self.axes.viewport(), _KEYS)
        self.set_drawable(False)

    def show_plane(self, extent: Extent, labels: tuple[str, str]) -> None:
        left, right, bottom, top = extent
        self._field.prepareGeometryChange()
        self._field.box = QRectF(left, bottom, right - left, top - bottom)
        self.axes.set_extent(*extent)
        self.axes.set_labels(*labels)

    def show_classes(self, outputs: Floats) -> None:
        self.show_field(*class_pixels(outputs))

    def show_values(self, values: Floats) -> None:
        """A surface scaled to run from −1 to 1."""
        self.show_field(theme.signed_pixels(values, 0.8), [])

    def show_field(self, pixels: Array, leads: list[Floats]) -> None:
        self._field.image = theme.image(pixels)
        self._field.borders = []
        for lead in leads:
            lines: Any = contour_generator(z=lead, line_type="ChunkCombinedNan").lines(0)
            if (line := lines[0][0]) is not None:
                self._field.borders.append(line)
        self._field.update()

    def show_points(
        self, points: Floats, labels: Array, held: Array, classes: Sequence[str]
    ) -> None:
        """Points by class. Those `held` back for validation are hollow."""
        count = len(classes)
        inks = [theme.shade(k) for k in range(count)]
        fills = [pg.mkBrush(ink) for ink in inks] + [pg.mkBrush(theme.paper())] * count
        rims = [(theme.paper(), 0.7)] * count + [(ink, 1.4) for ink in inks]
        # With many classes, shape helps colour to tell them apart.
        styles = list(islice(cycle(SYMBOLS if count > 4 else ["points"]), count))
        self._scatter(points, labels + count * held, fills, rims, [SYMBOLS[s] for s in styles] * 2)
        self._name(list(zip(classes, range(count), styles, strict=True)), held)

    def show_valued_points(
        self, points: Floats, values: Floats, held: Array, ends: tuple[str, str]
    ) -> None:
        """Points coloured by values from −1 to 1; `ends` say what those two stand for."""
        scale = theme.signed_pixels(np.linspace(-1, 1, 33)).tolist()
        fills = [pg.mkBrush(f"#{pixel & 0xFFFFFF:06x}") for pixel in scale] * 2
        rims = [(theme.faint(), 0.7)] * 33 + [(theme.ink(), 1.4)] * 33
        self._scatter(
            points, theme.levels(values / 2 + 0.5, 33) + 33 * held, fills, rims, ["o"] * 66
        )
        self._name([(ends[0], 0, "points"), (ends[1], 1, "points")], held)

    def _scatter(
        self, points: Floats, kinds: Array, fills: list[Any], rims: list[Any], symbols: list[str]
    ) -> None:
        size = 15 if len(points) <= 16 else 8 if len(points) <= 600 else 6
        # A rim is a share of the symbol, so that it keeps its weight on a finer screen.
        pens = [pg.mkPen(ink, width=width / size, cosmetic=False) for ink, width in rims]
        brush, pen, symbol = ([each[k] for k in kinds.tolist()] for each in (fills, pens, symbols))
        self.points.setData(*points.T, brush=brush, pen=pen, symbol=symbol, size=size)

    def _name(self, entries: list[Entry], held: Array) -> None:
        hollow = [("validation", GREY, "ring")] * bool(held.any())
        self.legend.show_entries(hollow + entries + [(self.note, GREY, "note")] * bool(self.note))

    def set_drawable(self, drawable: bool) -> None:
        self._drawable = drawable
        cursor = Qt.CursorShape.CrossCursor if drawable else Qt.CursorShape.ArrowCursor
        self.axes.viewport().setCursor(cursor)
        self.offer_keys()
        menus = Qt.ContextMenuPolicy  # the right button erases
        self.setContextMenuPolicy(menus.PreventContextMenu if drawable else menus.NoContextMenu)

    def takes_keys(self) -> bool:
        """Whether there is anything for a pointer to do."""
        return self._drawable

    def offer_keys(self) -> None:
        policies = Qt.FocusPolicy
        self.setFocusPolicy(policies.TabFocus if self.takes_keys() else policies.NoFocus)

    def pixel_size(self) -> tuple[float, float]:
        return self.axes.item.getViewBox().viewPixelSize()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.pointer.take(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (self._drawable and isinstance(event, QMouseEvent) and event.buttons()):
            return False
        dragged = event.type() == QEvent.Type.MouseMove
        if dragged and (event.position() - self._last_touch).manhattanLength() < _DRAG_PIXELS:
            return True
        scene = self.axes.mapToScene(event.position().toPoint())
        point = self.axes.item.getViewBox().mapSceneToView(scene)
        if self._field.box.contains(point):
            self._last_touch = event.position()
            erase = bool(event.buttons() & Qt.MouseButton.RightButton)
            self.touched.emit(point.x(), point.y(), erase)
        return True
