"""Plots as PNG, SVG or PDF files, drawn by matplotlib without a display."""

import io
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nnstudio.errors import InputError
from nnstudio.files.atomic import write_bytes
from nnstudio.plots import GREY, Plot, Series, colour

FORMATS = ("png", "svg", "pdf")
_LINES = {"line": "-", "dashed": "--", "points": "o", "marked line": "o-"}
_drawing = threading.Lock()  # matplotlib has one set of options for all threads


def save_figure(path: Path, plots: Sequence[Plot], title: str = "") -> None:
    """Draw plots side by side, in the format that the file's ending names."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"Cannot write {path}: a figure's name must end in .png, .svg or .pdf.")
    write_bytes(path, render(plots, title, kind))


def render(plots: Sequence[Plot], title: str, kind: str, dpi: int = 130) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    picture = io.BytesIO()
    with _drawing, rc_context({"text.parse_math": False}):  # a $ in a column's name is only a $
        figure = Figure(figsize=(1 + 5 * len(plots), 4.2), layout="constrained")
        figure.suptitle(title)
        for axes, plot in zip(figure.subplots(1, len(plots), squeeze=False)[0], plots, strict=True):
            _draw(axes, plot)
        figure.savefig(picture, format=kind, dpi=dpi)
    return picture.getvalue()


def _draw(axes: Any, plot: Plot) -> None:
    legend = [(_draw_series(axes, series), series.label) for series in plot.series]
    for label, level in plot.levels:
        legend.append((axes.axhline(level, color=colour(GREY), linestyle=":"), label))
    if labelled := [(artist, label) for artist, label in legend if label]:
        axes.legend(*zip(*labelled, strict=True), loc="best" if _is_short(plot) else "center right")
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
    for log, set_scale, axis in (
        (plot.log_x, axes.set_xscale, axes.xaxis),
        (plot.log_y, axes.set_yscale, axes.yaxis),
    ):
        if log:
            set_scale("log")
            axis.set_major_formatter("{x:g}")  # the default labels need maths text
            axis.set_minor_formatter("")
    if plot.y_range:
        low, high = plot.y_range
        axes.set_ylim(low - 0.02 * (high - low), high + 0.02 * (high - low))
    axes.grid(alpha=0.25)


def _is_short(plot: Plot) -> bool:
    """Finding the best place for a legend is slow on long curves."""
    return all(len(series.x) < 20_000 for series in plot.series)


def _draw_series(axes: Any, series: Series) -> Any:
    shade = colour(series.colour)
    if series.band:
        axes.fill_between(series.x, *series.band, color=shade, alpha=0.2, linewidth=0)
    if series.style == "bars":
        return axes.bar(series.x, series.y, series.bar_width, color=shade)
    y = np.where(np.isfinite(series.y), series.y, np.nan)
    return axes.plot(series.x, y, _LINES[series.style], color=shade, markersize=4)[0]
