"""A pyqtgraph plot that follows the theme and never takes a user's text for markup."""

import html
import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QGraphicsItem

from nnstudio.gui import theme
from nnstudio.gui.guard import guarded
from nnstudio.gui.widgets import shorten

CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache  # repainted only when it changes
_DIGITS = 8  # the least room for the vertical axis, so that it seldom moves
_MOST_NAMES = 12
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class _Axis(pg.AxisItem):
    counts = False  # so that there is no such thing as epoch 0.5

    @guarded
    def paint(self, *arguments: Any) -> None:
        super().paint(*arguments)

    def tickValues(self, low: float, high: float, size: float) -> Any:
        levels = super().tickValues(low, high, size)
        if self.counts and not self.logMode:
            return [(gap, [t for t in ticks if abs(t - round(t)) < 1e-9]) for gap, ticks in levels]
        return levels

    def tickStrings(self, values: Sequence[float], scale: float, gap: float) -> Any:
        """Far from zero, pyqtgraph would round all of them to the same six digits."""
        if self.logMode:
            return [power_of_ten(value) for value in values]
        gap = max(gap, 1) if self.counts else gap
        if (largest := max(map(abs, values), default=0)) < 1e5 * gap:
            return super().tickStrings(values, scale, gap)
        return [f"{value:.{math.ceil(math.log10(largest / gap)) + 2}g}" for value in values]

    def logTickValues(self, low: float, high: float, size: float, levels: Any) -> Any:
        """Over a few decades pyqtgraph would label every digit, one on top of the next."""
        if high - low < 0.7 or any(spacing >= 1 for spacing, _ in levels):
            return super().logTickValues(low, high, size, levels)
        decades = range(math.floor(low), math.ceil(high))
        ticks = (decade + math.log10(digit) for decade in decades for digit in (1, 2, 5))
        return [(None, [tick for tick in ticks if low <= tick <= high])]


def power_of_ten(exponent: float) -> str:
    """Written out if that is short, and otherwise as in 2·10⁻⁵."""
    if -3.001 < exponent < 3.999:
        return f"{float(f'{10**exponent:.2g}'):g}"
    whole = math.floor(exponent + 1e-6)
    factor = f"{10 ** (exponent - whole):.2g}"
    return f"{factor}·" * (factor != "1") + "10" + str(whole).translate(_RAISED)


class Axes(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(enableMenu=False, axisItems={s: _Axis(s) for s in ("left", "bottom")})
        self.item = self.getPlotItem()
        self.item.hideButtons()
        self.item.setMouseEnabled(False, False)
        self.item.disableAutoRange()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._labels = ("", "")
        self._range: tuple[float, ...] = ()
        self._names: tuple[Sequence[str], Sequence[str]] = ((), ())
        for side in ("left", "bottom"):
            axis = self.item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, maxTextLevel=1, tickLength=4, hideOverlappingLabels=30)
            axis.setCacheMode(CACHED)
            axis.hide()  # until it has a label
        self.item.layout.setContentsMargins(0, 6, 16, 3)
        self.item.getViewBox().sigResized.connect(self._drop_caches)
        self.apply_theme()

    def set_labels(self, x: str, y: str) -> None:
        if (x, y) != self._labels:
            self._labels = (x, y)
            for side, text in (("bottom", x), ("left", y)):
                self.item.setLabel(side, html.escape(text))
                self.item.showAxis(side, bool(text))
                self.item.getAxis(side).resizeEvent()  # centres the label

    def set_extent(self, left: float, right: float, bottom: float, top: float) -> None:
        if (left, right, bottom, top) != self._range:
            self._range = (left, right, bottom, top)
            self.item.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
            self._make_room(bottom, top)

    def count_across(self, counts: bool) -> None:
        """Whether the horizontal axis has only whole numbers."""
        axis = self.item.getAxis("bottom")
        if axis.counts != counts:
            axis.counts, axis.picture = counts, None
            axis.update()

    def name_ticks(self, across: Sequence[str], up: Sequence[str]) -> None:
        """Names for 0, 1, 2 and so on. An axis with none, or with too many, shows numbers."""
        if (across, up) != self._names:
            self._names, self._range = (across, up), ()
            digit = self.fontMetrics().horizontalAdvance("0")
            for side, names, room in (("bottom", across, 12), ("left", up, _DIGITS)):
                ticks = [(k, shorten(self, name, room * digit)) for k, name in enumerate(names)]
                self.item.getAxis(side).setTicks([ticks] if 0 < len(ticks) <= _MOST_NAMES else None)

    def _make_room(self, bottom: float, top: float) -> None:
        """For the vertical axis's label, and beside it the longest of its numbers or names."""
        axis, metrics = self.item.getAxis("left"), self.fontMetrics()
        digit, texts = metrics.horizontalAdvance("0"), ["0" * _DIGITS] * bool(self._names[1])
        for gap, ticks in axis.tickValues(bottom, top, self.height())[:2]:
            texts += axis.tickStrings(ticks, 1, gap)
        longest = max(map(metrics.horizontalAdvance, texts), default=0)
        if axis.fixedWidth != (width := max(_DIGITS * digit, longest + 3 * digit)):
            axis.setWidth(width)

    def _drop_caches(self) -> None:
        """When a cached item grows, Qt may paint only the new part, beside the old picture."""
        for item in self.scene().items():
            if item.cacheMode() == CACHED:
                item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
                item.setCacheMode(CACHED)

    def apply_theme(self) -> None:
        self.setBackground(theme.paper())
        for side in ("left", "bottom"):
            self.item.getAxis(side).setPen(theme.faint())
            self.item.getAxis(side).setTextPen(theme.faint())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and "item" in self.__dict__:
            self.apply_theme()
        super().changeEvent(event)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 100)
