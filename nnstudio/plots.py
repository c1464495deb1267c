"""A plot as plain data. The window draws it live, and `files` turns it into a picture or a CSV."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnstudio.arrays import Array

# After Okabe and Ito, whose colours stay apart under common colour blindness; then four more.
COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bb1e"),
    *("#7f7f7f", "#7a5cc7", "#9c5a3c", "#44aa99"),
)
GREY = 7


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


@dataclass(frozen=True)
class Series:
    label: str  # empty: not in the legend
    x: Array
    y: Array
    colour: int = 0  # a position in COLOURS
    style: Literal["line", "dashed", "points", "ring", "marked line", "bars"] = "line"
    band: tuple[Array, Array] | None = None  # lower and upper edge of a spread or an interval

    @property
    def bar_width(self) -> float:
        return 0.85 * float(np.diff(self.x).min()) if len(self.x) > 1 else 0.85


@dataclass(frozen=True)
class Plot:
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    levels: tuple[tuple[str, float], ...] = ()  # labelled horizontal lines, such as a baseline
    log_x: bool = False
    log_y: bool = False
    y_range: tuple[float, float] | None = None
