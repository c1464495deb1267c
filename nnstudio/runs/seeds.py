"""One MLP run with many seeds, all kept at the same epoch so that they can be watched together."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.arrays import Array, Floats
from nnstudio.data import builtin
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.history import History
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.portraits import Portraits
from nnstudio.experiments.mlp.settings import MlpSettings
from nnstudio.experiments.mlp.snapshot import COLUMNS, thinned
from nnstudio.plots import GREY, Plot, Series
from nnstudio.runs.run import CHUNK_SECONDS, Run

SEEDS = 100
MAX_BYTES = 500_000_000  # on large data or with large networks, there are fewer seeds
ROUND_SECONDS = 0.15  # about how long a round takes, unless one epoch or the pictures need more
MOST_THREADS = 4  # more would only queue for the GIL
QUANTILES = (0, 0.25, 0.5, 0.75, 1)


class _LatestOnly(History):
    """A hundred whole histories would outgrow the networks."""

    def reset(self, rows: Floats) -> None:
        self._store, self._count, self._stride = np.empty((0, len(self.columns))), 0, 1
        self.latest = rows[-1:]

    def extend(self, rows: Floats) -> None:
        if len(rows):
            self.latest = rows[-1:].copy()


@dataclass(frozen=True, eq=False)
class Standing:
    """How one seed is doing."""

    seed: int
    epoch: int
    stop: str | None
    loss: float  # on the training rows
    score: float  # accuracy or R², on the validation rows if there are any
    portrait: Floats


class _Member:
    def __init__(self, experiment: MlpExperiment, portraits: Portraits) -> None:
        experiment.history = _LatestOnly(COLUMNS)
        self.experiment, self.run = experiment, Run(experiment)
        self._portraits, self._questions = portraits, portraits.questions(experiment.problem)
        self.standing, self.look_seconds = self._look(), 0.0

    def train(self, goal: int) -> bool:
        """For one chunk. Return whether there is nothing more to do before epoch `goal`."""
        e, self.look_seconds = self.experiment, 0.0
        if e.stop or e.step >= goal:
            return True
        self.run.advance(goal)
        if arrived := bool(e.stop or e.step >= goal):
            start = time.perf_counter()
            self.standing = self._look()
            self.look_seconds = time.perf_counter() - start
        return arrived

    def _look(self) -> Standing:
        e, loss, score = self.experiment, np.nan, np.nan
        if e.step and e.stop != "diverged":
            loss, score = e.history.latest[0, 1], self._score()
        portrait = self._portraits.take(e.model(), *self._questions)
        return Standing(e.settings.seed, e.step, e.stop, loss, score, portrait)

    def _score(self) -> float:
        """From the figures that training gathers anyway and, at the end, from the final weights."""
        e, problem = self.experiment, self.experiment.problem
        if e.stop and (scores := e.snapshot().scores(thinned(problem.judged, 5000))):
            return scores["accuracy" if "accuracy" in scores else "r2"]
        latest = e.history.latest[0]
        loss, accuracy = latest[3:] if len(problem.validation) else latest[1:3]
        if e.data.schema.classes:
            return accuracy
        return 1 - loss / (problem.baseline_loss("mse") or np.nan)

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        e = self.experiment
        arrays = [*e.state().values(), *e.problem.examples, self._questions[0]]
        if builtin.shape_of(e.data):
            arrays += [e.data.x, e.data.y]
        workspace = 1024 * sum(e.model().sizes)
        return sum(array.nbytes for array in arrays) + 8 * len(e.data) + workspace


@dataclass(frozen=True, eq=False)
class SeedsSnapshot:
    standings: tuple[Standing, ...]
    portraits: Portraits
    score_name: str
    baseline: float  # the score of a constant answer
    epochs: Floats
    losses: Floats  # (epochs, QUANTILES), of the seeds that have not diverged
    scores: Floats  # (epochs, seeds)

    def has_solved(self, scores: Floats, mark: float) -> Array:
        return (scores >= mark) & (scores > min(self.baseline, 1 - 1e-9))

    def solved(self, mark: float) -> Array:
        return self.has_solved(np.array([each.score for each in self.standings]), mark)

    def loss_plot(self, log: bool) -> Plot:
        least, low, median, high, most = self.losses.T
        series = (
            Series("", self.epochs, least, GREY, band=(least, most)),
            Series("best and worst", self.epochs, most, GREY),
            Series("median, quartiles", self.epochs, median, band=(low, high)),
        )
        return Plot("epoch", "training loss", series, log_y=log)

    def solved_plot(self, mark: float) -> Plot:
        share = self.has_solved(self.scores, mark).mean(axis=1)
        return Plot("epoch", "share solved", (Series("", self.epochs, share, 2),), y_range=(0, 1))


class Seeds(Experiment[MlpSettings]):
    """Each member is an ordinary run, just what its seed gives alone. They advance in *rounds*,
    each of which takes all of them to the same epoch."""

    def __init__(
        self,
        kind: type[MlpExperiment],
        settings: MlpSettings,
        data: Dataset,
        abandoned: Callable[[], bool] = lambda: False,
    ) -> None:
        super().__init__(settings, data)

        def start(seed: int) -> MlpExperiment:
            return kind(settings.change(seed=seed), builtin.reseeded(data, seed))

        first = start(settings.seed)
        if first.stop == "no-data":
            raise InputError("There is nothing to learn yet. Add some points first.")
        self._portraits = Portraits(first.problem, first.model())
        self._members = [_Member(first, self._portraits)]
        if (count := min(SEEDS, MAX_BYTES // self._members[0].size)) < 2:
            raise InputError(f"Two of these runs need more than {MAX_BYTES // 10**6} MB.")
        for seed in range(settings.seed + 1, settings.seed + count):
            if not abandoned():
                self._members.append(_Member(start(seed), self._portraits))

        self._epoch = self._goal = self._ticks = 0
        self._stride, self._round_seconds = 1, 0.0
        self._threads = min(max(1, parallel.threads() - 1), MOST_THREADS)  # one is the window's
        self._behind: deque[_Member] = deque()
        self._rounds: list[tuple[int, Floats, Floats]] = []  # epoch, losses and scores

    @classmethod
    def load_kernels(cls) -> None:
        MlpExperiment.load_kernels()

    @property
    def ticks(self) -> int:
        return self._ticks

    @property
    def step(self) -> int:
        return self._epoch

    @property
    def steps(self) -> int:
        return self.settings.epochs

    @property
    def stop(self) -> str | None:
        if self._epoch >= self.steps:
            return "epochs"
        ended = not self._behind and all(member.experiment.stop for member in self._members)
        return "done" if ended else None

    def advance(self, ticks: int, until: int) -> None:
        """A tick is a chunk of time here: no member's result depends on it."""
        if not self._behind:
            self._goal = min(until, self._epoch + self._stride)
            self._behind, self._round_seconds = deque(self._members), 0.0
        start = time.perf_counter()
        parallel.each(self._catch_up, [start + CHUNK_SECONDS] * self._threads)
        self._round_seconds += time.perf_counter() - start
        self._ticks += 1
        if not self._behind:
            self._end_round()

    def _catch_up(self, deadline: float) -> None:
        while time.perf_counter() < deadline:
            try:
                member = self._behind.popleft()
            except IndexError:
                return
            if not member.train(self._goal):
                self._behind.appendleft(member)

    def _end_round(self) -> None:
        # However slow the computer, training gets as much of a round as the pictures take.
        looking = sum(member.look_seconds for member in self._members) / self._threads
        pace = (self._goal - self._epoch) / max(self._round_seconds - looking, 1e-6)
        affordable = math.ceil(pace * max(ROUND_SECONDS - looking, looking))
        finest = self.steps // 100 + 1  # so that even flat out the curves have their shape
        self._stride = min(affordable, 2 * self._stride, finest)
        self._epoch, rounds = self._goal, self._rounds

        losses, scores = np.array([(m.standing.loss, m.standing.score) for m in self._members]).T
        sound = losses[np.isfinite(losses)]
        if len(rounds) > 1 and rounds[-1][0] < 1.01 * rounds[-2][0]:  # this bounds their number
            rounds.pop()
        rounds.append(
            (self._epoch, np.quantile(sound if len(sound) else np.nan, QUANTILES), scores)
        )

    def snapshot(self) -> SeedsSnapshot:
        problem = self._members[0].experiment.problem
        side = "validation" if len(problem.validation) else "training"
        classify = bool(problem.data.schema.classes)
        epochs, losses, scores = (np.array([each[k] for each in self._rounds]) for k in range(3))
        return SeedsSnapshot(
            tuple(member.standing for member in self._members),
            self._portraits,
            f"{side} {'accuracy' if classify else 'R²'}",
            float(problem.class_shares.max()) if classify else 0.0,
            epochs,
            losses.reshape(-1, len(QUANTILES)),
            scores.reshape(-1, len(self._members)),
        )

    def report(self) -> dict[str, Any]:
        return {"rows": [member.experiment.report() for member in self._members]}

    def state(self) -> dict[str, Array]:
        """Nothing is kept for rewinding. A seed that is opened on the page has a timeline."""
        return {}

    def adjust(self, settings: MlpSettings) -> None:
        """Only the number of epochs can change."""
        self.settings = settings
        for member in self._members:
            if member.experiment.stop != "diverged":  # an edit would revive it
                member.run.edit(settings={"epochs": settings.epochs})
