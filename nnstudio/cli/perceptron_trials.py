"""`nnstudio perceptron-trials`: how many phases does the perceptron need, from start to start?"""

import argparse
from pathlib import Path
from typing import Any

from nnstudio.cli.data_flags import add_data_arguments, read_data
from nnstudio.cli.flags import add_settings, read_settings
from nnstudio.cli.outcome import Outcome
from nnstudio.cli.training import add_training_flags, train, write_plots
from nnstudio.data.builtin import GATES
from nnstudio.experiments.perceptron.settings import TrialSettings
from nnstudio.experiments.perceptron.trials import TrialsExperiment
from nnstudio.files.csv_out import write_csv
from nnstudio.files.curves import mean_accuracy_sheet, trials_sheet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser, optional=True)
    parser.set_defaults(data="and")
    add_settings(parser, TrialSettings)
    add_training_flags(parser)


def run(args: argparse.Namespace) -> Outcome:
    settings = read_settings(args, TrialSettings)
    finished, report = train(args, TrialsExperiment, settings, read_data(args))
    return present(args, finished.experiment, report)


def present(args: argparse.Namespace, experiment: Any, report: dict[str, Any]) -> Outcome:
    snapshot, data = experiment.snapshot(), experiment.data
    if args.out:
        stem = f"{data.name}_gate" if data.name in GATES else Path(data.name).stem
        write_csv(args.out / f"{stem}_trials.csv", *trials_sheet(experiment))
        write_csv(args.out / f"{stem}_accuracy_curve.csv", *mean_accuracy_sheet(experiment))
        write_plots(args, f"{stem}_learning_curve.png", snapshot.plots(), data.name)
    return Outcome(report | {"notes": data.notes}, [*data.notes, snapshot.summary()])
