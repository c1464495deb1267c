"""`nnstudio generalization`: a student perceptron learns a teacher's rule."""

import argparse

from nnstudio.cli.capacity import present
from nnstudio.cli.flags import add_settings, read_settings
from nnstudio.cli.outcome import Outcome
from nnstudio.cli.training import add_training_flags, train
from nnstudio.experiments.perceptron.generalization import GeneralizationExperiment
from nnstudio.experiments.perceptron.settings import GeneralizationSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, GeneralizationSettings)
    add_training_flags(parser)


def run(args: argparse.Namespace) -> Outcome:
    settings = read_settings(args, GeneralizationSettings)
    finished, report = train(args, GeneralizationExperiment, settings)
    return present(args, finished.experiment, report)
