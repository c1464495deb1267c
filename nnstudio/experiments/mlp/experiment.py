"""The MLP as a stepper: how a run starts, advances, and takes changes on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from nnstudio import engine
from nnstudio.arrays import Array, Floats
from nnstudio.data import builtin
from nnstudio.data.dataset import Dataset
from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.history import History
from nnstudio.experiments.mlp.model import Model, Output, output_count
from nnstudio.experiments.mlp.problem import Problem, prepare
from nnstudio.experiments.mlp.settings import MlpSettings, unusable
from nnstudio.experiments.mlp.snapshot import COLUMNS, Snapshot
from nnstudio.settings import Seeded

MAX_WEIGHTS = 5_000_000
MAX_EPOCHS_AT_ONCE = 2**18  # bounds the log that one call of the kernel fills


def starting_weights(
    sizes: Sequence[int], init: str, random: Generator
) -> tuple[list[Floats], list[Floats]]:
    weights: list[Floats] = []
    biases: list[Floats] = []
    for inputs, units in pairwise(sizes):
        if init == "he":
            weights.append(random.normal(0, np.sqrt(2 / inputs), (units, inputs)))
        else:
            limit = np.sqrt(6 / (inputs + units)) if init == "xavier" else 1
            weights.append(random.uniform(-limit, limit, (units, inputs)))
        biases.append(random.uniform(-0.5, 0.5, units) if init == "uniform" else np.zeros(units))
    return weights, biases


def weight_source(seed: int) -> tuple[Array, Generator]:
    """What a seed decides: the shuffler's state, and the generator of the starting weights."""
    random = np.random.default_rng([seed, 2])
    return random.bit_generator.random_raw(1), random


class MlpExperiment(Experiment[MlpSettings]):
    command = "train"
    settings_type: ClassVar[type[Seeded]] = MlpSettings
    data: Dataset
    history: History

    def __init__(self, settings: MlpSettings, data: Dataset) -> None:
        super().__init__(settings, data)
        self._check(settings)
        s = settings
        self.problem = prepare(data, s.seed, s.val, s.scale, s.extras, s.class_weights)
        sizes = (self.problem.examples.x.shape[1], *s.hidden, output_count(data.schema))
        if (count := sum(a * b for a, b in pairwise(sizes))) > MAX_WEIGHTS:
            raise InputError(f"That network has {count:,} weights. The limit is {MAX_WEIGHTS:,}.")

        self.history = History(COLUMNS)
        self._progress = np.zeros(1, engine.training.PROGRESS)
        self._progress["decay"] = 1
        self._random, random = weight_source(s.seed)
        self._start_from(*starting_weights(sizes, s.init, random))

    def _check(self, settings: MlpSettings) -> None:
        for name, (only, reason) in unusable(self.data).items():
            if getattr(settings, name) != only:
                flag = settings.declarations()[name].flag
                raise InputError(f"That {flag} does not suit {self.data.name}: {reason}.")

    @property
    def _output(self) -> Output:
        if not self.data.schema.classes:
            return "linear"
        several = output_count(self.data.schema) > 1
        return "softmax" if several and self.settings.loss == "cross-entropy" else "sigmoid"

    def _start_from(self, weights: Sequence[Floats], biases: Sequence[Floats]) -> None:
        """Lay out a network with these weights and an optimizer that remembers nothing."""
        network = engine.network
        net = network.build(weights, biases, self.settings.activation, self._output, np.float32)
        mean, mean_square, gradient, best, sound = (network.like_theta(net) for _ in range(5))
        best[:] = sound[:] = net.theta
        self._net, self._work = net, network.workspace(net)
        self._memory = engine.optimizers.Memory(mean, mean_square, np.ones(2))
        self._state = engine.training.State(
            self._progress, np.zeros((3, 2)), np.arange(0), self._random, gradient, best, sound
        )
        self._use(self.problem)

    def _use(self, problem: Problem) -> None:
        """Begin the current epoch again, on these rows."""
        self.problem, self.data = problem, problem.data
        order = np.concatenate([problem.training, problem.validation])
        self._state = self._state._replace(order=order, sums=np.zeros((3, 2)))
        self._progress[["phase", "cursor"]] = (0, 0)
        self._renew_patience()

    def _renew_patience(self) -> None:
        self._progress[["stop", "best_epoch", "best_loss"]] = (0, self.step, np.inf)

    @classmethod
    def load_kernels(cls) -> None:
        experiment = MlpExperiment(MlpSettings(hidden=()), builtin.load("xor"))
        experiment.advance(1, 1)
        experiment.report()

    @property
    def ticks(self) -> int:
        return int(self._progress["ticks"][0])

    @property
    def step(self) -> int:
        return int(self._progress["epoch"][0])

    @property
    def steps(self) -> int:
        return self.settings.epochs

    @property
    def stop(self) -> str | None:
        if reason := self._progress["stop"][0]:
            return engine.training.Stop(reason).name.lower()
        if not len(self.problem.training):
            return "no-data"
        return "epochs" if self.step >= self.steps else None

    def advance(self, ticks: int, until: int) -> None:
        s, rows = self.settings, len(self.problem.training)
        batch, loss = min(s.batch or rows, rows), engine.losses.code(s.loss)
        plan = engine.training.Plan(rows, batch, loss, s.lr_decay, s.target, s.patience)
        optimizer = int(engine.optimizers.Optimizer[s.optimizer.upper()])
        rule = engine.optimizers.Rule(optimizer, s.lr, s.momentum, s.l1, s.weight_decay, s.clip)
        log = np.empty((min(until - self.step, ticks, MAX_EPOCHS_AT_ONCE), len(COLUMNS)))
        net, work, examples = self._net, self._work, self.problem.examples
        ended = engine.training.train(
            net, work, examples, plan, rule, self._memory, self._state, ticks, log
        )
        if not self.data.schema.classes:
            log[:ended, 2::2] = np.nan  # regression has no accuracy
        self.history.extend(log[:ended])

    def model(self) -> Model:
        """The network now or, once a run with patience has ended, at its best."""
        theta, s = self._net.theta, self.settings
        if s.patience and self.stop in ("patience", "epochs") and self._has_best:
            theta = self._state.best
        elif not np.isfinite(theta).all():  # the epoch's end will notice, and stop the run
            theta = self._state.sound
        weights, biases = engine.network.unpack(self._net, theta.copy())
        preprocessing = self.problem.preprocessing
        return Model(
            weights, biases, s.activation, self._output, self.data.schema, preprocessing, s.lr
        )

    @property
    def _has_best(self) -> bool:
        return bool(np.isfinite(self._progress["best_loss"][0]))

    def snapshot(self) -> Snapshot:
        curves = self.history.rows
        return Snapshot(self.settings, self.problem, self.model(), self.step, self.stop, curves)

    def report(self) -> dict[str, Any]:
        return self.snapshot().report()

    def adjust(self, settings: MlpSettings) -> None:
        self._check(settings)
        changed = settings.differences(self.settings).keys()
        self.settings = settings
        if self.stop == "diverged":
            self._start_from(*engine.network.unpack(self._net, self._state.sound))
        elif "batch" in changed:
            self._use(self.problem)
        elif "patience" in changed or (
            self.stop in ("target", "patience") and changed - {"epochs"}
        ):
            self._renew_patience()

    def draw(self, stroke: Stroke) -> None:
        self._use(self.problem.drawn_on(stroke))
        sizes = (self._net.sizes[-2], output_count(self.data.schema))
        if sizes[1] != self._net.sizes[-1]:  # a new class: keep all but the output layer
            weights, biases = engine.network.unpack(self._net, self._state.sound)
            random = np.random.default_rng([self.settings.seed, 3])
            weights[-1:], biases[-1:] = starting_weights(sizes, "xavier", random)
            self._start_from(weights, biases)

    def adopt(self, model: Mapping[str, Any]) -> None:
        other, ours = Model.from_dict(model), self.model()
        if (other.sizes, other.activation, other.output) != (
            ours.sizes,
            ours.activation,
            ours.output,
        ):
            raise InputError("That model's layers do not fit this data and these settings.")
        if other.preprocessing != ours.preprocessing:
            self.problem = replace(self.problem, preprocessing=other.preprocessing)
        self._start_from(other.weights, other.biases)

    def state(self) -> dict[str, Array]:
        return {"theta": self._net.theta, **self._state._asdict(), **self._memory._asdict()}

    def restore(self, state: Mapping[str, Array]) -> None:
        super().restore(state)
        now, order, training = self._progress[0], self._state.order, len(self.problem.training)
        cursor_ranges = (range(max(1, training)), range(training, len(order)), range(training))
        if not (
            now["phase"] in range(3)
            and int(now["cursor"]) in cursor_ranges[now["phase"]]
            and now["stop"] in list(engine.training.Stop)
            and now["epoch"] >= 0
            and np.array_equal(np.sort(order[:training]), self.problem.training)
            and np.array_equal(order[training:], self.problem.validation)
        ):
            raise InputError("its place in the data does not fit the data")
