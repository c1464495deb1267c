"""`nnstudio xor`: the classic demonstration that a hidden layer is needed."""

import argparse

from nnstudio.cli.flags import read_settings
from nnstudio.cli.outcome import Outcome
from nnstudio.cli.train import add_network_arguments, present
from nnstudio.cli.training import train
from nnstudio.data import builtin
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.settings import XOR_PRESETS, MlpSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--preset",
        choices=XOR_PRESETS,
        default="classic",
        help="classic: sigmoid, squared error and plain descent; modern: Adam and cross-entropy",
    )
    add_network_arguments(parser, XOR_PRESETS["classic"], skip=["val"])


def run(args: argparse.Namespace) -> Outcome:
    settings = read_settings(args, MlpSettings, XOR_PRESETS[args.preset])
    finished, report = train(args, MlpExperiment, settings, builtin.load("xor"))
    return present(args, finished.experiment, report)
