"""Every kernel, with every kind of argument that it gets: what a packaged build ships."""

import numpy as np

from nnstudio.data import builtin
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.settings import MlpSettings
from nnstudio.experiments.mlp.worksheet import Worksheet
from nnstudio.experiments.mlp.xor_grid import XorGrid
from nnstudio.experiments.perceptron.line import LineExperiment
from nnstudio.experiments.perceptron.settings import LineSettings
from nnstudio.experiments.registry import KINDS, experiment_type


def load_all_kernels() -> None:
    for command in KINDS:
        experiment_type(command).load_kernels()
    XorGrid.load_kernels()
    LineExperiment(LineSettings(rule="minover"), builtin.load("and")).advance(1, 1)

    model = MlpExperiment(MlpSettings(), builtin.load("xor")).model()  # the rest is in float64
    model.outputs(np.zeros(2))
    Worksheet(model, np.zeros(2), np.zeros(1), MlpSettings().loss, 0.1)
