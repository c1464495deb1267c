"""Draws a `Plot`, fast enough to do so at every frame however long its curves are."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from nnstudio.arrays import Array, Floats
from nnstudio.gui import theme
from nnstudio.gui.guard import guarded
from nnstudio.gui.views.axes import Axes
from nnstudio.gui.views.legend import FAINT, PEN_STYLES, Legend, stack
from nnstudio.plots import GREY, Plot, Series

EMPTY = "Appears as you train"


def reduce(x: Array, y: Array, columns: int) -> tuple[Array, Array]:
    """The lowest and highest y of each of `columns` stretches, which looks just like all of y."""
    if len(x) <= 2 * columns:
        return x, y
    starts = np.arange(columns) * len(x) // columns
    low, high = np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)
    pairs = np.where(y[0] > y[-1], (high, low), (low, high)).T
    edges = np.column_stack([x[starts], x[np.append(starts[1:], len(x)) - 1]])
    return np.append(edges, x[-1]), np.append(pairs, y[-1])


def steady_range(low: float, high: float) -> tuple[float, float]:
    """Round a range outwards, so that the axes of a growing curve seldom need to be redrawn."""
    if not high - low > 1e-9 * max(abs(low), abs(high), 1e-200):
        low, high = low - (low != 0) * abs(low) / 10, high + (abs(high) / 10 or 1)
    step = 10 ** math.floor(math.log10((high - low) / 2))
    step /= 2 if high - low < 5 * step else 1
    return math.floor(low / step) * step, math.ceil(high / step) * step


def polygon(points: Floats) -> QPolygonF:
    result = pg.functions.create_qpolygonf(len(points))
    if len(points):
        pg.functions.ndarray_from_qpolygonf(result)[:] = points
    return result


def draw_path(painter: QPainter, points: Floats) -> None:
    """As separate segments, since Qt takes up to thirty times as long over one wide, jagged line.
    A point that is NaN breaks the path."""
    ends = np.hstack([points[:-1], points[1:]])
    ends = ends[np.isfinite(ends).all(axis=1)]
    if len(ends):
        segments = PrimitiveArray(QLineF, 4)
        segments.resize(len(ends))
        segments.ndarray()[:] = ends
        painter.drawLines(*segments.drawargs())


class _Marks(pg.GraphicsObject):
    """All series in one item, painted in screen coordinates with the cheapest pens that do."""

    def __init__(self) -> None:
        super().__init__()
        self.series: list[tuple[Series, Floats, Floats | None]] = []  # with points and band outline
        self.ghosts = 0  # the first series, which are faint
        self.levels: list[float] = []

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    @guarded
    def paint(self, painter: QPainter, *unused: Any) -> None:
        t, box = painter.transform(), self.boundingRect()
        painter.setTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

        def screen(points: Floats) -> Floats:
            return np.clip(points * (t.m11(), t.m22()) + (t.dx(), t.dy()), -1e5, 1e5)

        for series, _, band in self.series:
            if band is not None:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.shade(series.colour, 0.2))
                painter.drawPolygon(polygon(screen(band)))
        painter.setPen(QPen(theme.shade(GREY), 1.5, Qt.PenStyle.DotLine))
        for level in self.levels:
            ends = np.array([(box.left(), level), (box.right(), level)])
            painter.drawPolyline(polygon(screen(ends)))
        for index, (series, points, _) in enumerate(self.series):
            painter.setOpacity(FAINT if index < self.ghosts else 1)
            _paint_series(painter, series, screen(points), t)
        if not any(len(points) for _, points, _ in self.series):
            painter.setOpacity(1)
            edges = sorted([box.top(), box.bottom(), *self.levels])
            low, high = max(pairwise(edges), key=lambda gap: gap[1] - gap[0])  # clear of levels
            self._paint_hint(painter, t.mapRect(QRectF(box.left(), low, box.width(), high - low)))

    def _paint_hint(self, painter: QPainter, room: QRectF) -> None:
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.fillRect(painter.boundingRect(room, flags, EMPTY), theme.paper())
        painter.setPen(theme.faint())
        painter.drawText(room, flags, EMPTY)


def _paint_series(painter: QPainter, series: Series, points: Floats, t: QTransform) -> None:
    shade = theme.shade(series.colour)
    if series.style == "bars":
        width = series.bar_width * t.m11()
        for x, y in points.tolist():
            painter.fillRect(QRectF(x - width / 2, y, width, t.dy() - y).normalized(), shade)
        return
    if series.style == "ring":
        painter.setPen(QPen(shade, 1.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for x, y in points.tolist():
            painter.drawEllipse(QPointF(x, y), 5, 5)
        return
    if series.style != "points":
        style = PEN_STYLES.get(series.style, Qt.PenStyle.SolidLine)
        cap = Qt.PenCapStyle.FlatCap if series.style == "dashed" else Qt.PenCapStyle.SquareCap
        painter.setPen(QPen(shade, 2, style, cap))
        draw_path(painter, points)
    if series.style in ("points", "marked line") or len(points) == 1:
        few = len(points) <= 200
        cap = Qt.PenCapStyle.RoundCap if few else Qt.PenCapStyle.SquareCap
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, few)
        painter.setPen(QPen(shade, 7 if few else 3, Qt.PenStyle.SolidLine, cap))
        painter.drawPoints(polygon(points))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class CurveView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self.legend, self.axes, self._marks = Legend(), Axes(), _Marks()
        self._log = (False, False)
        self._ghosts: list[tuple[Plot, Series]] = []
        self.axes.item.addItem(self._marks, ignoreBounds=True)
        stack(self, self.legend, self.axes)

    def show_ghosts(self, plots: Sequence[Plot]) -> None:
        """Curves of other runs. Those with our axes are drawn faintly behind our own."""
        self._ghosts = [
            (plot, replace(series, band=None, x=x, y=y))
            for plot in plots
            for series in plot.series
            if series.style in ("line", "dashed", "marked line")
            for x, y in [reduce(series.x, series.y, 400)]
        ]
        if self.plot:
            self.show_plot(self.plot)

    def show_plot(self, plot: Plot) -> None:
        self.plot = plot
        self.axes.set_labels(plot.x_label, plot.y_label)
        if (plot.log_x, plot.log_y) != self._log:
            self._log = (plot.log_x, plot.log_y)
            self.axes.item.getAxis("bottom").setLogMode(plot.log_x)
            self.axes.item.getAxis("left").setLogMode(plot.log_y)

        self.axes.count_across(all((s.x[:20] == np.round(s.x[:20])).all() for s in plot.series))

        marks = self._marks
        labels = (plot.x_label, plot.y_label)
        ghosts = [s for other, s in self._ghosts if (other.x_label, other.y_label) == labels]
        marks.series = [self._prepare(series) for series in (*ghosts, *plot.series)]
        marks.ghosts = len(ghosts)
        heights = np.array([level for _, level in plot.levels])
        marks.levels = self._on_axes(np.ones(len(heights)), heights)[:, 1].tolist()
        marks.update()
        self.axes.set_extent(*self._extent(plot))
        self.legend.show_entries(
            [(s.label, s.colour, s.style) for s in plot.series if s.label]
            + [(name, GREY, "dotted") for name, level in plot.levels if math.isfinite(level)]
            + [("earlier runs", GREY, "faint")] * bool(ghosts)
        )

    def _on_axes(self, x: Array, y: Array) -> Floats:
        """The points that can be drawn, with logarithms taken where an axis wants them."""
        points = np.column_stack([x, y]).astype(float)
        with np.errstate(all="ignore"):
            for axis in np.flatnonzero(self._log):
                points[:, axis] = np.log10(points[:, axis])
        return points[(np.abs(points) < 1e150).all(axis=1)]

    def _prepare(self, series: Series) -> tuple[Series, Floats, Floats | None]:
        x, y, band = series.x, series.y, None
        columns = max(50, self.axes.width() // 2)
        if series.band:
            every = max(1, len(x) // columns)
            low, high = (self._on_axes(x[::every], edge[::every]) for edge in series.band)
            band = np.concatenate([low, high[::-1]])
        if series.style in ("line", "dashed"):
            x, y = reduce(x, y, columns)
        return series, self._on_axes(x, y), band

    def _extent(self, plot: Plot) -> tuple[float, float, float, float]:
        parts = [p for _, *both in self._marks.series for p in both if p is not None]
        points = np.concatenate([*parts, np.empty((0, 2))])
        xs, ys = points[:, 0], np.append(points[:, 1], self._marks.levels)
        left, right = (xs.min(), xs.max()) if len(xs) else (0, 10)
        bottom, top = (ys.min(), ys.max()) if len(ys) else (0, 1)
        if not plot.log_y:
            bottom = min(bottom, 0)
        if bars := [s.bar_width for s in plot.series if s.style == "bars"]:
            left, right = left - max(bars), right + max(bars)
        elif not plot.log_x and 0 < left <= 1 and all(s.style == "line" for s in plot.series):
            left, right = 0, max(right, 10) if left == 1 else right  # a count of steps
        left, right = steady_range(left, right)
        if plot.y_range:
            bottom, top = np.log10(plot.y_range) if plot.log_y else plot.y_range
        elif plot.log_y and top - bottom < 1:  # so that a power of ten is labelled
            bottom, top = math.floor(bottom), math.floor(top) + 1
        else:
            bottom, top = steady_range(bottom, top)
        across, down = 0.015 * (right - left), 0.04 * (top - bottom)
        return left - across, right + across, bottom - down, top + down
