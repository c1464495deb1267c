"""The worksheet's numbers against a pencil-and-paper exercise and the reference network."""

import re

import numpy as np
import pytest
import reference

from nnstudio.data import builtin
from nnstudio.experiments.mlp import formulas
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.model import Model
from nnstudio.experiments.mlp.settings import MlpSettings
from nnstudio.experiments.mlp.worksheet import NUDGE, Worksheet
from nnstudio.gui.views.formula import typeset
from nnstudio.runs import landscape
from nnstudio.runs.run import Run


def test_an_exercise_small_enough_for_pencil_and_paper():
    layers = {"weights": [[[1, -1]], [[2]]], "biases": [[0], [-1]]}
    model = Model.from_dict({"layer_sizes": [2, 1, 1], **layers})
    sheet = Worksheet(model, np.ones(2), np.ones(1), "mse", 0.5)
    # Both sums are 0, so both activations are ½ and both slopes ¼.
    assert (sheet.a[1], sheet.a[2], sheet.loss) == (0.5, 0.5, 0.125)
    assert (sheet.delta[2], sheet.delta[1]) == (-0.125, -0.0625)
    assert sheet.gradient[2].tolist() == [[-0.0625, -0.125]]
    assert sheet.updated[1].tolist() == [[1.03125, -0.96875, 0.03125]]
    assert formulas.update(sheet, 1, 0, 0)[-1].endswith("= 1.03125")


@pytest.mark.parametrize(
    ("activation", "filled"),
    [("relu", r"\max(0, \text{−2}) = 0"), ("sigmoid", r"e^{-(\text{−2})}")],
)
def test_a_negative_sum_gets_brackets_only_where_it_needs_them(activation, filled):
    layers = {"weights": [[[-2]], [[1]]], "biases": [[0], [0]], "activation": activation}
    model = Model.from_dict({"layer_sizes": [1, 1, 1], **layers})
    sheet = Worksheet(model, np.ones(1), np.ones(1), "mse", 0.5)
    assert filled in formulas.forward(sheet, 1, 0)[-1]


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu", "linear"])
@pytest.mark.parametrize(
    ("name", "loss", "y"),
    [
        ("iris", "cross-entropy", [0, 1, 0]),
        ("moons", "cross-entropy", [0]),
        ("surface", "mse", [2]),
    ],
)
def test_every_number_and_formula(activation, name, loss, y):
    settings = MlpSettings(hidden=(6, 3), activation=activation, loss=loss, init="uniform")
    model = MlpExperiment(settings, builtin.load(name)).model()
    x, y = np.linspace(-1, 2, model.sizes[0]), np.array(y, float)
    sheet = Worksheet(model, x, y, loss, 0.1)
    net = (model.weights, model.biases, activation, model.output)
    sums, _ = reference.forward(*net, x[None])
    parts = reference.gradient(*net, loss, x[None], y[None])
    lines = formulas.loss(sheet)
    for layer in (1, 2, 3):
        np.testing.assert_allclose(sheet.z[layer], sums[layer - 1][0], atol=1e-12)
        np.testing.assert_allclose(sheet.delta[layer], parts[layer + 2], atol=1e-12)
        above, below = sheet.nudged_losses(layer, 0, 1)
        assert (above - below) / (2 * NUDGE) == pytest.approx(parts[layer - 1][0, 1], abs=1e-7)
    for write in (formulas.forward, formulas.delta):
        lines += write(sheet, 2, 0) + write(sheet, 3, 0)
    for line in lines + formulas.gradient(sheet, 2, 0, 6) + formulas.check(sheet, 2, 0, 1):
        svg = typeset(line, 16, "black").decode()
        assert 8 < float(re.search(r'height="([\d.]+)', svg)[1]) < 70, line


def test_the_loss_surface_passes_through_the_run_with_its_edits():
    run = Run(MlpExperiment(MlpSettings(hidden=(), val=0, epochs=40), builtin.load("moons")))
    first_loss = run.experiment.report()["train"]["loss"]
    run.finish(10)
    run.edit(settings={"lr": 0.1})
    run.finish()
    surface = landscape.survey(run.replay(), 40, lambda _: None)
    left, right, bottom, top = surface.extent
    for (x, y), loss in (
        (surface.path[0], first_loss),
        (surface.path[-1], run.experiment.report()["train"]["loss"]),
    ):
        shares = np.array([(y - bottom) / (top - bottom), (x - left) / (right - left)])
        row, column = np.rint(shares * (landscape.SIDE - 1)).astype(int)
        assert surface.losses[row, column] == pytest.approx(loss, rel=0.1)
