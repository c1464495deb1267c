"""A sweep's results as a CSV file and as a plot."""

from pathlib import Path
from typing import Any

import numpy as np

from nnstudio.files.csv_out import write_csv
from nnstudio.plots import Plot, Series
from nnstudio.runs.axes import show
from nnstudio.runs.sweep import Tally

_MOST_NAMED = 12  # curves in the legend


def write_rows(path: Path, tally: Tally) -> None:
    """A line for each run. One that failed has empty scores."""
    axes = tally.sweep.axes
    header = [*axes, "seed", "stop", *tally.scores, "message"]
    lines = (
        [show(row[name]) if name in axes else row.get(name) for name in header]
        for row in tally.rows()
    )
    write_csv(path, header, lines)


def _number(value: Any) -> float | None:
    if isinstance(value, tuple) and len(value) == 1:
        value = value[0]
    return float(value) if type(value) in (int, float) else None


def plot(tally: Tally, score: str) -> Plot:
    """The mean score along the setting with the most values, and a curve for each of the rest."""
    axes = dict(tally.sweep.axes) or {"run": (1,)}
    along = max(axes, key=lambda name: len(axes[name]))
    means = np.reshape(
        [cell.mean(score) for cell in tally.cells.values()], [len(v) for v in axes.values()]
    )
    means = np.moveaxis(means, list(axes).index(along), -1)
    values = axes.pop(along)
    x = np.array([_number(value) for value in values], float)
    if np.isnan(x).any():
        x = np.arange(1.0, len(values) + 1)
        along += ": " + ", ".join(f"{k} = {show(value)}" for k, value in enumerate(values, 1))

    series, order = [], np.argsort(x)
    for colour, place in enumerate(np.ndindex(means.shape[:-1])):
        parts = (f"{name} {show(axes[name][k])}" for name, k in zip(axes, place, strict=True))
        label = ", ".join(parts) if colour < _MOST_NAMED else ""
        series.append(Series(label, x[order], means[place][order], colour, "marked line"))
    return Plot(along, f"mean {score}", tuple(series), log_x=bool(0 < 20 * x.min() < x.max()))
