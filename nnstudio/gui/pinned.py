"""The report's comparison of a run with those that were pinned beside it."""

from dataclasses import replace

from nnstudio.files import figures
from nnstudio.files.report import Figure, Grid, Part, Section
from nnstudio.files.report_sections import in_full
from nnstudio.gui.pictures import PNG_DPI
from nnstudio.gui.timeline import Pin
from nnstudio.gui.tools.compare import curves_of, differences

MOST_FIGURES = 6


def pinned_section(pins: list[Pin]) -> Section:
    """What differs among the runs, and a figure for each curve that they share."""
    parts: list[Part] = []
    if rows := [[name, *map(in_full, values)] for name, values in differences(pins).items()]:
        parts.append(Grid("", ["", *(pin.name for pin in pins)], rows))
        parts.append("")
        curves = [curves_of(pin) for pin in pins]
        for name, plot in curves[-1].items():
            series = tuple(
                replace(each[name].series[0], label=pin.name, colour=index)
                for index, (pin, each) in enumerate(zip(pins, curves, strict=True))
                if name in each
            )
            is_measured = series[-1].style in ("line", "marked line")
            if len(series) > 1 and is_measured and len(parts) < 2 + MOST_FIGURES:
                png = figures.render([replace(plot, series=series)], name, "png", PNG_DPI)
                parts.append(Figure(name, png))
    return Section("Compared with the pinned runs", parts)
