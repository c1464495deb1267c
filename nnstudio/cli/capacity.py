"""`nnstudio capacity`, and the way of presenting curves that `generalization` shares."""

import argparse
from typing import Any

from nnstudio.cli.flags import add_settings, read_settings
from nnstudio.cli.outcome import Outcome, table
from nnstudio.cli.training import add_training_flags, train, write_plots
from nnstudio.experiments.perceptron.capacity import CapacityExperiment
from nnstudio.experiments.perceptron.curves import typical
from nnstudio.experiments.perceptron.settings import CapacitySettings
from nnstudio.files.csv_out import write_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, CapacitySettings)
    add_training_flags(parser)


def run(args: argparse.Namespace) -> Outcome:
    finished, report = train(args, CapacityExperiment, read_settings(args, CapacitySettings))
    return present(args, finished.experiment, report)


def present(args: argparse.Namespace, experiment: Any, report: dict[str, Any]) -> Outcome:
    if not (rows := report["rows"]):
        return Outcome(report, ["Interrupted before the first data set was done."])
    if args.out:
        name, snapshot = experiment.command, experiment.snapshot()
        write_csv(args.out / f"{name}.csv", list(rows[0]), (list(row.values()) for row in rows))
        plots = [*snapshot.plots(), snapshot.detail(typical(snapshot.points))]
        write_plots(args, f"{name}.png", plots, name.capitalize())
    cells = [list(rows[0])] + [
        [f"{value:.4g}" if isinstance(value, float) else str(value) for value in row.values()]
        for row in rows
    ]
    lines = table(cells)
    if report["stop"] == "interrupted":
        lines.append(f"Interrupted after {experiment.step:,} of {experiment.steps:,} data sets.")
    return Outcome(report, lines)
