"""Plots as PNG, SVG or PDF files, drawn by matplotlib without a display."""

import io
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nnstudio.errors import InputError
from nnstudio.files.atomic import write_bytes
from nnstudio.plots import GREY, Plot, Series, colour

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
_LINES: dict[str, dict[str, Any]] = {
    "line": {},
    "dashed": {"linestyle": "--"},
    "marked line": {"marker": "o", "markersize": 4},
    "points": {"marker": "o", "markersize": 4, "linestyle": ""},
    "ring": {"marker": "o", "markersize": 7, "linestyle": "", "fillstyle": "none"},
}
_LEGEND_CHARACTERS = 66  # that fit over one plot
_LEGEND_LINE = 0.22  # inches
_drawing = threading.Lock()  # matplotlib has one set of options for all threads


def save_figure(path: Path, plots: Sequence[Plot], title: str = "") -> None:
    """Draw plots side by side, in the format that the file's ending names."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"Cannot write {path}: a figure's name must end in .png, .svg or .pdf.")
    write_bytes(path, render(plots, title, kind))


def render(plots: Sequence[Plot], title: str, kind: str, dpi: int = 130) -> bytes:
    from matplotlib import rc_context

    picture = io.BytesIO()
    with _drawing, rc_context({"text.parse_math": False}):  # a $ in a column's name is only a $
        compose(plots, title).savefig(picture, format=kind, dpi=dpi)
    return picture.getvalue()


def compose(plots: Sequence[Plot], title: str) -> "Figure":
    """Legends stand above the plots, where they hide nothing, and the figure grows to hold them."""
    from matplotlib.figure import Figure

    figure, legend_lines = Figure(layout="constrained"), 0
    figure.suptitle(title, fontweight="bold")
    for axes, plot in zip(figure.subplots(1, len(plots), squeeze=False)[0], plots, strict=True):
        drawn = [(_draw_series(axes, series), series.label) for series in plot.series]
        for label, level in plot.levels:
            drawn.append((axes.axhline(level, color=colour(GREY), linestyle=":"), label))
        _mark_axes(axes, plot)
        legend_lines = max(legend_lines, _add_legend(axes, [each for each in drawn if each[1]]))
    figure.set_size_inches(1 + 5 * len(plots), 4 + _LEGEND_LINE * legend_lines)
    return figure


def _draw_series(axes: Any, series: Series) -> Any:
    shade = colour(series.colour)
    if series.band:
        axes.fill_between(series.x, *series.band, color=shade, alpha=0.2, linewidth=0)
    if series.style == "bars":
        return axes.bar(series.x, series.y, series.bar_width, color=shade)
    y = np.where(np.isfinite(series.y), series.y, np.nan)
    return axes.plot(series.x, y, color=shade, **_LINES[series.style])[0]


def _add_legend(axes: Any, entries: list[tuple[Any, str]]) -> int:
    """Return how many lines it takes."""
    if not entries:
        return 0
    artists, labels = zip(*entries, strict=True)
    widths = [len(label) + 7 for label in labels]  # with the sample and the gaps
    fit_in_a_line = sum(widths) <= _LEGEND_CHARACTERS
    columns = len(labels) if fit_in_a_line else max(1, _LEGEND_CHARACTERS // max(widths))
    place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
    axes.legend(artists, labels, ncols=columns, frameon=False, columnspacing=1.2, **place)
    return -(-len(labels) // columns)


def _mark_axes(axes: Any, plot: Plot) -> None:
    from matplotlib.ticker import LogLocator

    axes.set(xlabel=plot.x_label, ylabel=plot.y_label, axisbelow=True)
    axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
    if plot.y_range:
        low, high = plot.y_range
        axes.set_ylim(low - 0.02 * (high - low), high + 0.02 * (high - low))
    for axis, log, values in (
        (axes.xaxis, plot.log_x, [series.x for series in plot.series]),
        (axes.yaxis, plot.log_y, [series.y for series in plot.series if series.style == "bars"]),
    ):
        if log:
            low, high = axis.get_view_interval()
            if high < 1000 * low:  # too few powers of ten to read a value from
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter("{x:g}")  # the default labels need maths text
            axis.set_minor_formatter("")
        elif values and all(np.array_equal(each, np.round(each)) for each in values):
            axis.get_major_locator().set_params(integer=True)  # there is no half epoch
    axes.grid(alpha=0.25)
