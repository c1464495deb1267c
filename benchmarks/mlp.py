"""MLP workloads. Every contender gets the same float32 data and the same starting weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from benchmarks import mlp_peers
from benchmarks.workload import OURS, Workload
from nnstudio.data import builtin, tictactoe
from nnstudio.data.dataset import Dataset, Schema
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.settings import CLASSIC, MlpSettings
from nnstudio.runs.run import Run


@dataclass(frozen=True, eq=False)
class Job:
    load: Callable[[], Dataset]
    settings: MlpSettings

    @cached_property
    def data(self) -> Dataset:
        return self.load()

    @cached_property
    def start(self):
        return MlpExperiment(self.settings, self.data).snapshot()

    @property
    def layers(self):
        model = self.start.model
        return [(w.copy(), b.copy()) for w, b in zip(model.weights, model.biases, strict=True)]

    @property
    def x(self):
        return self.start.problem.examples.x

    @cached_property
    def y(self):
        outputs = self.start.model.sizes[-1]
        one_hot = np.eye(outputs)[self.data.labels] if outputs > 1 else self.data.y
        return one_hot.astype(np.float32)

    @cached_property
    def batches(self):
        """Every step's rows. Peers get their shuffling free; nnstudio does its own on the clock."""
        random = np.random.default_rng(0)
        epochs = [random.permutation(len(self.x)) for _ in range(self.settings.epochs)]
        return np.array(epochs, np.int32).reshape(-1, self.settings.batch or len(self.x))

    def score(self, layers) -> float:
        weights, biases = (
            [np.asarray(part) for part in side] for side in zip(*layers, strict=True)
        )
        model = replace(self.start.model, weights=weights, biases=biases)
        return replace(self.start, model=model).loss(np.arange(len(self.x)))


def ours(job: Job):
    run = Run(MlpExperiment(job.settings, job.data))

    def train():
        run.finish()
        model = run.experiment.model()
        return list(zip(model.weights, model.biases, strict=True))

    return train


def first_rows(data: Dataset, count: int) -> Dataset:
    """Peers under `scan` need equal batches, so each data set is cut to a multiple of its batch."""
    return replace(data, x=data.x[:count], y=data.y[:count])


def boards() -> Dataset:
    data = tictactoe.dataset("multi")
    rows = np.random.default_rng(0).choice(len(data), 4352, replace=False)
    return replace(data, x=data.x[rows], y=data.y[rows], groups=None)


def synthetic(rows: int, features: int, classes: int) -> Dataset:
    """Random inputs, labelled by a random linear teacher."""
    random = np.random.default_rng(0)
    x = random.integers(-1, 2, (rows, features)).astype(float)
    y = (x @ random.normal(size=(features, classes))).argmax(axis=1)
    schema = Schema.of_numbers([f"x{i}" for i in range(features)], "y", map(str, range(classes)))
    return Dataset("synthetic", schema, x, y[:, None].astype(float))


def workload(description: str, load, tolerance: float, large=None, **settings) -> Workload:
    job = Job(load, MlpSettings(val=0, **settings))
    contenders = {OURS: ours, **mlp_peers.TRAINERS}
    flops = 0
    if large:  # rows and layer sizes; the first layer has no backward product
        rows, *sizes = large
        products = 3 * sum(a * b for a, b in pairwise(sizes)) - sizes[0] * sizes[1]
        flops = 2 * products * rows * job.settings.epochs
    partials = {name: partial(contender, job) for name, contender in contenders.items()}
    return Workload(description, partials, job.score, tolerance, flops)


_ADAM = {"activation": "relu", "optimizer": "adam", "lr": 0.001, "init": "he"}
_PLAIN = {"lr_decay": 0, "weight_decay": 0}

WORKLOADS = {
    "xor": workload(
        "XOR 2-4-1, full batch, 5,000 epochs",
        partial(builtin.load, "xor"),
        0.01,
        **CLASSIC | _PLAIN | {"hidden": (4,), "lr": 0.5, "batch": 0, "epochs": 5000},
    ),
    "tictactoe": workload(
        "9-96-3 sigmoid, 4,352 rows, batch 256, 80 epochs",
        boards,
        0.02,
        **CLASSIC | _PLAIN | {"hidden": (96,), "lr": 0.3, "batch": 256, "epochs": 80},
    ),
    "spiral": workload(
        "2-8-8-1 tanh, 250 points, batch 10, 1,000 epochs",
        partial(builtin.load, "spiral", builtin.ShapeSettings(size=250)),
        0.15,
        **_PLAIN | {"hidden": (8, 8), "activation": "tanh", "optimizer": "sgd", "init": "xavier"},
        scale="none",
        lr=0.03,
        batch=10,
        epochs=1000,
    ),
    "digits": workload(
        "64-64-10 ReLU, Adam, 1,440 digits, batch 32, 50 epochs",
        lambda: first_rows(builtin.load("digits"), 1440),
        0.005,
        (1440, 64, 64, 10),
        **_ADAM | _PLAIN | {"hidden": (64,), "batch": 32, "epochs": 50},
    ),
    "wide": workload(
        "784-128-10 ReLU, Adam, 4,096 rows, batch 128, 3 epochs",
        partial(synthetic, 4096, 784, 10),
        0.05,
        (4096, 784, 128, 10),
        **_ADAM | _PLAIN | {"hidden": (128,), "batch": 128, "epochs": 3},
    ),
}
