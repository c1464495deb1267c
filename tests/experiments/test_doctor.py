"""For each trouble: a run that has it, a remedy that helps, and silence on healthy runs."""

from dataclasses import replace

import numpy as np
import pytest

from nnstudio.data import builtin
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.settings import CLASSIC, MlpSettings, suggested
from nnstudio.files.tables import TableOptions, load_dataset
from nnstudio.runs.doctor import diagnose
from nnstudio.runs.run import Run


def examine(data, **settings):
    experiment = MlpExperiment(MlpSettings(**suggested(data) | settings), data)
    Run(experiment).finish()
    report = experiment.report()
    return {finding.code: finding for finding in diagnose(experiment.snapshot(), report)}, report


def load(name):
    if name == "noisy":
        return builtin.load("moons", builtin.ShapeSettings(size=80, noise=1.5))
    if name == "rare":  # one class of twenty rows hides among 660
        data = builtin.load("blobs", builtin.ShapeSettings(size=990, noise=1))
        keep = (data.labels < 2) | (np.arange(990) < 60)
        x = np.where(data.labels[:, None] == 2, np.add(data.x, (4, 2)), data.x)
        return replace(data, x=x[keep], y=data.y[keep])
    return builtin.load(name)


def quality(report, code):
    scores = report["validation"] or report["train"]
    if code == "class-never-predicted":
        return scores["macro"]["recall"]
    return -scores["loss"] if code in ("overfitting", "diverged") else scores["accuracy"]


TROUBLES = [
    ("no-better-than-baseline", "circle", CLASSIC | {"scale": "standard", "lr": 0.001, "seed": 2}),
    ("class-never-predicted", "rare", {"hidden": (4,), "activation": "tanh", "epochs": 20}),
    ("overfitting", "noisy", {"weight_decay": 0, "val": 0.5}),
    ("saturated", "circle", {"activation": "tanh", "lr": 3.0, "weight_decay": 0}),
    ("dead-units", "circle", {"lr": 1.0}),
    ("vanishing-gradients", "circle", CLASSIC | {"hidden": (8,) * 7, "init": "xavier", "lr": 0.3}),
    ("unscaled-inputs", "wine", CLASSIC | {"lr": 0.3}),
    ("learning-rate-too-high", "spiral", {"activation": "tanh", "lr": 1.0}),
    ("local-minimum", "xor", {"hidden": (2,), "seed": 2}),
    ("too-simple", "xor", {"hidden": ()}),
    ("diverged", "surface", {"optimizer": "sgd", "lr": 5.0}),
]


@pytest.mark.parametrize(("code", "name", "settings"), TROUBLES, ids=[t[0] for t in TROUBLES])
def test_the_trouble_is_named_and_its_remedy_helps(code, name, settings):
    findings, before = examine(load(name), **settings)
    assert code in findings
    remaining, after = examine(load(name), **settings | findings[code].remedy)
    assert code not in remaining
    assert quality(after, code) > quality(before, code) + 0.05


@pytest.mark.parametrize("name", ["xor", *builtin.SHAPES, *builtin.TABLES])
def test_healthy_runs_stay_quiet(name):
    for seed in range(1 if name == "digits" else 5):
        assert not examine(builtin.load(name, seed=seed), seed=seed)[0]


@pytest.mark.parametrize(
    ("file", "target"), [("ex2data2.txt", ()), ("ex6data2.mat", ()), ("penguins.csv", ("species",))]
)
def test_noisy_data_are_not_taken_for_a_sick_network(shared, file, target):
    data = load_dataset(shared / "tables" / file, TableOptions(target_column=target))
    assert not examine(data)[0]
