"""A small run of each experiment, stopped on the way, with live edits where it takes any."""

import numpy as np

from nnstudio.data import builtin
from nnstudio.data.builtin import ShapeSettings
from nnstudio.data.drawing import Stroke
from nnstudio.experiments.registry import experiment_type
from nnstudio.runs.run import Run

SETTINGS = {
    "train": {"hidden": [5], "epochs": 12, "activation": "tanh", "lr_decay": 0.05, "batch": 16},
    "tictactoe": {"hidden": [4], "epochs": 4, "activation": "tanh", "batch": 512, "val": 0.8},
    "perceptron": {"rule": "pocket", "steps": 7, "max_phases": 12},
    "perceptron-trials": {"trials": 12},
    "capacity": {"n": [6], "alpha": [1, 2], "sets": 6},
    "generalization": {"n": [6], "alpha": [1, 2], "sets": 6, "sweeps": 20},
    "committee": {"n": 5, "p": 30, "q": 20, "epochs": 12, "runs": 2, "eta": 0.05},
}


def begin(command):
    kind, data = experiment_type(command), None
    if command in ("train", "perceptron"):
        data = builtin.load("moons", ShapeSettings(size=150, noise=0.9), seed=3)
    elif command == "perceptron-trials":
        data = builtin.load("and")
    return Run(kind(kind.settings_type.make(seed=3, **SETTINGS[command]), data))


def halfway(command):
    run = begin(command)
    experiment = run.experiment
    run.finish(experiment.steps // 4)
    if command in ("train", "perceptron"):
        run.edit(stroke=Stroke(0.5, -0.25, 1))
        run.edit(stroke=Stroke(-1.5, 2.5, None, (1, 1)))
    if command == "train":
        run.edit(stroke=Stroke(3.0, 3.0, 2))  # a third class, which reshapes the network
    if experiment.length_setting:
        run.edit(settings={"eta" if command == "committee" else "lr": 0.02})
    run.finish(experiment.steps // 2)
    if command in ("train", "tictactoe", "perceptron"):
        experiment.advance(1, experiment.steps)  # into the middle of an epoch
    return run


def fingerprint(run):
    """All of a run's numbers, to be compared exactly."""
    experiment = run.experiment
    arrays = dict(experiment.state())
    if experiment.history:
        arrays["history"] = experiment.history.complete()
    if experiment.data is not None:
        arrays |= {"x": experiment.data.x, "y": experiment.data.y}
    found = {"settings": experiment.settings, "report": repr(experiment.report())}
    for name, array in arrays.items():
        fields = [array[field] for field in array.dtype.names] if array.dtype.names else [array]
        found[name] = [np.ascontiguousarray(field).tobytes() for field in fields]
    return found
