"""The plane on which a classifier of many features is first drawn."""

from dataclasses import replace

import numpy as np
import pytest

from nnstudio.data import builtin, plane
from nnstudio.data.preprocessing import Preprocessing
from nnstudio.experiments.mlp import planes
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.model import choose
from nnstudio.experiments.mlp.settings import MlpSettings, suggested
from nnstudio.runs.run import Run


@pytest.mark.parametrize("name", ["iris", "wine"])
def test_points_lie_on_the_colour_of_their_answer(name):
    data = builtin.load(name)
    run = Run(MlpExperiment(MlpSettings(**suggested(data) | {"epochs": 100}), data))
    run.finish()
    snapshot, rows = run.experiment.snapshot(), np.arange(len(data))
    problem = snapshot.problem

    def agreement(on):
        under = np.ascontiguousarray(on.lift(on.project(data.x)), np.float32)
        return np.mean(choose(snapshot.model.respond(under)) == choose(snapshot.outputs(rows)))

    ours = agreement(planes.of_classes(data, problem.preprocessing, rows, problem.training))
    assert ours > 0.97 and ours > agreement(plane.of_components(data, problem.preprocessing, rows))


@pytest.mark.parametrize("rows", [[0], [0, 1], [0, 0, 0], [0, 50], list(range(100))], ids=len)
def test_few_rows_or_classes_still_give_a_plane(rows):
    iris = builtin.load("iris")
    data, every = replace(iris, x=iris.x[rows], y=iris.y[rows]), np.arange(len(rows))
    found = planes.of_classes(data, Preprocessing(), every, every)
    left, right, bottom, top = found.extent
    assert left < right and bottom < top and np.isfinite(found.inputs(4)).all()
