"""The report's comparison of a run with those that were pinned beside it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from nnstudio.files import figures
from nnstudio.files.report import Figure, Grid, Section
from nnstudio.files.report_sections import in_full
from nnstudio.gui.pictures import PNG_DPI
from nnstudio.gui.timeline import Pin
from nnstudio.gui.tools.compare import curves_of, differences

MOST_FIGURES = 6


def pinned_section(pins: list[Pin]) -> Section:
    """The last of the pins is the run of the report."""
    title = "Compared with the pinned runs"
    if not (rows := [[name, *map(in_full, each)] for name, each in differences(pins).items()]):
        return Section(title, [])
    table = Grid("", ["", *(pin.name for pin in pins)], rows)
    return Section(title, [table, "", *islice(_overlays(pins), MOST_FIGURES)])


def _overlays(pins: list[Pin]) -> Iterator[Figure]:
    """One for each measured curve in which the runs differ."""
    curves = [curves_of(pin) for pin in pins]
    for name, plot in curves[-1].items():
        series = tuple(
            replace(each[name].series[0], label=pin.name, colour=index)
            for index, (pin, each) in enumerate(zip(pins, curves, strict=True))
            if name in each
        )
        *others, own = series
        differs = not all(np.array_equal(own.y, other.y) for other in others)
        if differs and own.style in ("line", "marked line"):
            yield Figure(name, figures.render([replace(plot, series=series)], name, "png", PNG_DPI))
