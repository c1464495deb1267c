"""A boundary view for a straight line, with its weight vector, its margin and handles to drag."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QPolygonF

from nnstudio.arrays import Floats
from nnstudio.data.plane import Extent
from nnstudio.gui import theme
from nnstudio.gui.guard import guarded
from nnstudio.gui.views.boundary import BoundaryView
from nnstudio.plots import GREY

_REACH = 7  # pixels within which the mouse takes hold of the line
_HANDLE, _ARROW, _SHORTEST = 4.5, 55, 50  # pixels
_CHOSEN, _SUPPORT = theme.VERMILION, theme.GREEN


def _no_points() -> Floats:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Marks:
    """A line is (w₁, w₂, b): the points with w₁·x + w₂·y + b = 0."""

    line: Floats
    before: Floats | None = None  # the line before the last update
    margin: float = 0  # as a value of w·x + b
    support: Floats = field(default_factory=_no_points)
    chosen: Floats = field(default_factory=_no_points)
    movable: bool = False
    through_origin: bool = False


def _foot(line: Floats, point: Floats) -> tuple[Floats, Floats]:
    """The point of a line that is nearest to `point`, and the line's unit normal."""
    length = np.hypot(*line[:2])
    normal = line[:2] / length
    return point - (normal @ point + line[2] / length) * normal, normal


class _Overlay(pg.GraphicsObject):
    """Does its geometry in pixels, so that a right angle looks like one on any axes."""

    def __init__(self) -> None:
        super().__init__()
        self.marks = Marks(np.zeros(3))
        self.held: Floats | None = None  # the handles, while the mouse has them

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def frame(self) -> tuple[Floats, Floats, QRectF]:
        """pixels = points·scale + shift, and the plot's box in pixels."""
        t = self.sceneTransform()
        box = t.mapRect(self.boundingRect())
        return np.array([t.m11(), t.m22()]), np.array([t.dx(), t.dy()]), box

    def _in_pixels(self, line: Floats) -> tuple[Floats, Floats] | None:
        scale, shift, box = self.frame()
        w = line[:2] / scale
        if not w.any():
            return None
        centre = np.array([box.center().x(), box.center().y()])
        foot, normal = _foot(np.append(w, line[2] - w @ shift), centre)
        return np.clip(foot, -1e5, 1e5), normal

    def handles(self) -> Floats:
        """Two points of the line in pixels, kept in sight even if the line is not."""
        if self.held is not None:
            return self.held
        box = self.frame()[2].adjusted(10, 10, -10, -10)
        low, high = np.array([(box.left(), box.top()), (box.right(), box.bottom())])
        foot, normal = self._in_pixels(self.marks.line) or ((low + high) / 2, np.array([0, -1]))
        along = np.array([-normal[1], normal[0]])
        crossings = (np.array([low, high]) - foot) / np.where(along == 0, 1e-12, along)
        enters, leaves = crossings.min(axis=0).max(), crossings.max(axis=0).min()
        if leaves - enters > _SHORTEST:
            return foot + np.outer(enters + np.array([0.15, 0.85]) * (leaves - enters), along)
        half = _SHORTEST / 2 * along
        return foot.clip(low + np.abs(half), high - np.abs(half)) + np.array([-half, half])

    @guarded
    def paint(self, painter: QPainter, *_: Any) -> None:
        marks, (scale, shift, _box) = self.marks, self.frame()
        painter.setTransform(self.sceneTransform().inverted()[0] * painter.transform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if marks.before is not None:
            self._paint_line(painter, marks.before, QPen(theme.faint(), 1.5, Qt.PenStyle.DotLine))
        for side in (-marks.margin, marks.margin) if marks.margin else ():
            pen = QPen(theme.shade(_SUPPORT), 1.5, Qt.PenStyle.DashLine)
            self._paint_line(painter, marks.line + np.array([0, 0, side]), pen)
        self._paint_line(painter, marks.line, QPen(theme.ink(), 2))
        if placed := self._in_pixels(marks.line):
            self._paint_arrow(painter, self.handles().mean(axis=0), placed[1])

        painter.setBrush(Qt.BrushStyle.NoBrush)
        for points, colour, radius in ((marks.support, _SUPPORT, 10), (marks.chosen, _CHOSEN, 13)):
            painter.setPen(QPen(theme.shade(colour), 2))
            for x, y in (points * scale + shift).tolist():
                painter.drawEllipse(QPointF(x, y), radius, radius)
        painter.setPen(QPen(theme.ink(), 1.5))
        painter.setBrush(theme.paper())
        for x, y in self.handles().tolist() if marks.movable else ():
            painter.drawRect(QRectF(x - _HANDLE, y - _HANDLE, 2 * _HANDLE, 2 * _HANDLE))

    def _paint_line(self, painter: QPainter, line: Floats, pen: QPen) -> None:
        if placed := self._in_pixels(line):
            (foot, normal), box = placed, self.frame()[2]
            along = (box.width() + box.height()) * np.array([-normal[1], normal[0]])
            painter.setPen(pen)
            painter.drawLine(QLineF(*(foot - along), *(foot + along)))

    def _paint_arrow(self, painter: QPainter, foot: Floats, normal: Floats) -> None:
        tip, side = foot + _ARROW * normal, 4 * np.array([-normal[1], normal[0]])
        neck = tip - 11 * normal
        painter.setPen(QPen(theme.ink(), 1.5))
        painter.setBrush(theme.ink())
        painter.drawLine(QLineF(*foot, *neck))
        painter.drawPolygon(QPolygonF([QPointF(*p) for p in (tip, neck + side, neck - side)]))
        x, y = tip + 10 * normal
        painter.drawText(QRectF(x - 10, y - 10, 20, 20), Qt.AlignmentFlag.AlignCenter, "w")


class LineView(BoundaryView):
    dragged = Signal(object)  # the new line, with |w| = 1
    resized = Signal()

    def __init__(self) -> None:
        self._grip: tuple[list[int], Floats] | None = None  # which handles move, and from where
        self.overlay: Any = None  # the base class filters events before it exists
        super().__init__()
        self.overlay = _Overlay()
        self.axes.item.addItem(self.overlay, ignoreBounds=True)
        self.axes.item.getViewBox().sigResized.connect(lambda: self.resized.emit())

    def undistorted(self, extent: Extent) -> Extent:
        """Widen an extent until both axes have one scale, unless their units are far apart."""
        box, (low, high) = self.axes.item.getViewBox().size(), np.reshape(extent, (2, 2)).T
        pixels, span = np.maximum([box.width(), box.height()], 1), high - low
        if span.max() > 4 * span.min():
            return extent
        half = (span / pixels).max() * pixels / 2
        (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
        return (left, right, bottom, top)

    def show_marks(self, marks: Marks) -> None:
        self.overlay.marks = marks
        self.overlay.update()
        self.offer_keys()
        named = {
            ("last example", _CHOSEN, "ring"): len(marks.chosen),
            ("support vector", _SUPPORT, "ring"): len(marks.support),
            ("margin", _SUPPORT, "dashed"): marks.margin,
            ("line before", GREY, "dotted"): marks.before is not None,
        }
        classes = [entry for entry in self.legend.entries if entry not in named]
        self.legend.show_entries(classes + [entry for entry, shown in named.items() if shown])

    def takes_keys(self) -> bool:
        return super().takes_keys() or bool(self.overlay and self.overlay.marks.movable)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self.overlay and self.overlay.marks.movable:
            at = self.axes.mapToScene(event.position().toPoint())
            if self._drag(event, np.array([at.x(), at.y()])):
                return True
        return super().eventFilter(watched, event)

    def _drag(self, event: QMouseEvent, mouse: Floats) -> bool:
        """A handle turns the line about the other handle; the line itself slides."""
        if self._grip and event.buttons() == Qt.MouseButton.LeftButton:
            moving, start = self._grip
            self.overlay.held[moving] += mouse - start
            self._grip = moving, mouse
            self._announce(moving)
            return True
        self._grip, self.overlay.held = None, None
        moving = self._within_reach(mouse)
        if not event.buttons():
            self.set_drawable(self._drawable)  # for its cursor
            if moving:
                self.axes.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        elif moving and event.button() == Qt.MouseButton.LeftButton:
            self._grip, self.overlay.held = (moving, mouse), self.overlay.handles()
        return self._grip is not None

    def _within_reach(self, mouse: Floats) -> list[int]:
        a, b = handles = self.overlay.handles()
        if near := np.flatnonzero(np.abs(handles - mouse).max(axis=1) <= _REACH + 2).tolist():
            return near[:1]
        (dx, dy), (mx, my) = b - a, mouse - a
        on_line = abs(dx * my - dy * mx) <= _REACH * np.hypot(dx, dy)
        between = 0 <= dx * mx + dy * my <= dx * dx + dy * dy
        return [0, 1] if on_line and between and not self.overlay.marks.through_origin else []

    def _announce(self, moving: list[int]) -> None:
        scale, shift, _ = self.overlay.frame()
        if self.overlay.marks.through_origin:  # the other handle mirrors this one
            self.overlay.held[1 - moving[0]] = 2 * shift - self.overlay.held[moving[0]]
        a, b = (self.overlay.held - shift) / scale
        if length := np.hypot(*(b - a)):
            w = np.array([a[1] - b[1], b[0] - a[0]]) / length
            self.dragged.emit(np.append(w, 0 if self.overlay.marks.through_origin else -w @ a))
