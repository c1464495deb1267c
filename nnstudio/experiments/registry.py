"""Every kind of experiment, by the command under which a saved run names it."""

import importlib
from typing import Any

from nnstudio.experiments.base import Experiment

KINDS = {  # module in this package, and class
    "train": "mlp.experiment:MlpExperiment",
    "tictactoe": "tictactoe.experiment:TicTacToeExperiment",
    "perceptron": "perceptron.line:LineExperiment",
    "perceptron-trials": "perceptron.trials:TrialsExperiment",
    "capacity": "perceptron.capacity:CapacityExperiment",
    "generalization": "perceptron.generalization:GeneralizationExperiment",
    "committee": "committee.experiment:CommitteeExperiment",
}


def experiment_type(command: str) -> type[Experiment[Any]]:
    module, name = KINDS[command].split(":")
    return getattr(importlib.import_module(f"nnstudio.experiments.{module}"), name)
