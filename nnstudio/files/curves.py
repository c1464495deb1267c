"""The numbers behind a plot, as a table for a CSV."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from nnstudio.arrays import Array
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.perceptron.curves import Curves
from nnstudio.experiments.perceptron.trials import NEVER, TrialsExperiment
from nnstudio.files.csv_out import used_columns
from nnstudio.plots import Plot


class Sheet(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


def classic_sheet(experiment: Experiment[Any], plot: Plot) -> Sheet:
    """What the experiment's command writes for this plot, or else the plotted points."""
    history = experiment.history
    if history and plot.x_label == history.columns[0]:
        return Sheet(*used_columns(history.columns, history.complete()))
    if isinstance(experiment, TrialsExperiment):
        return (mean_accuracy_sheet if plot.x_label == "phase" else trials_sheet)(experiment)
    against_load = isinstance(experiment, Curves) and plot.x_label.startswith("α")
    if against_load and (rows := experiment.report()["rows"]):
        return Sheet(list(rows[0]), [list(row.values()) for row in rows])
    return plotted_sheet(plot)


def trials_sheet(experiment: TrialsExperiment) -> Sheet:
    done = zip(experiment.phases[: experiment.step].tolist(), experiment.weights, strict=False)
    rows = [
        (trial, None if phases == NEVER else phases, w[:-1].tolist(), f"{w[-1]:.6f}")
        for trial, (phases, w) in enumerate(done, start=1)
    ]
    return Sheet(("trial", "phases_to_converge", "weights", "bias"), rows)


def mean_accuracy_sheet(experiment: TrialsExperiment) -> Sheet:
    means = enumerate(experiment.snapshot().accuracy)
    return Sheet(("phase", "avg_accuracy_percent"), [(k, f"{100 * a:.2f}") for k, a in means])


def plotted_sheet(plot: Plot) -> Sheet:
    """A column for each series and each edge of a band. An x column serves those to its right."""
    header: list[str] = []
    columns: list[Array] = []
    x: Array | None = None
    for series in plot.series:
        if x is None or not np.array_equal(x, series.x):
            header.append(plot.x_label)
            columns.append(x := series.x)
        name = f"{plot.y_label}: {series.label}" if series.label else plot.y_label
        header += [name, f"{name} (low)", f"{name} (high)"] if series.band else [name]
        columns += [series.y, *(series.band or ())]
    return Sheet(header, list(zip_longest(*(column.tolist() for column in columns))))
