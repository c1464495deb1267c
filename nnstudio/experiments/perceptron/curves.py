"""What the capacity and generalization experiments share: curves against α = P/N, in which each
point is a mean over many random data sets."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import ClassVar, TypeVar

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Array, Floats
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.perceptron.jobs import Work, stream_seed
from nnstudio.experiments.perceptron.problem import check_size
from nnstudio.experiments.perceptron.settings import CapacitySettings, GeneralizationSettings
from nnstudio.experiments.perceptron.survey import Results, Survey

CurveSettings = TypeVar("CurveSettings", bound=CapacitySettings | GeneralizationSettings)

MAX_BYTES_AT_ONCE = 2 * 10**9  # for the data sets of all threads
MAX_EXAMPLES = 5_000_000  # in one data set of each point
KEPT_EXAMPLES = 100_000  # whose own values are kept, beyond one data set for each point
BATCH_EFFORT = 2**24
Z_95 = 1.959964  # standard errors to each side of a 95% confidence interval


@dataclass(frozen=True, eq=False)
class Point:
    n: int
    alpha: float
    p: int
    sets: int  # done so far
    means: dict[str, float]
    errors: dict[str, float]  # the standard errors of the means
    samples: Floats  # one value for each example of the first data sets: (sets, P)

    @property
    def name(self) -> str:
        return f"N = {self.n}, α = {self.alpha:g}"


def typical(points: tuple[Point, ...]) -> Point:
    """The point to show in detail, unless the user chooses another."""
    return min(points, key=lambda point: abs(point.alpha - 1.5))


def colour_of(point: Point, sizes: tuple[int, ...]) -> int:
    """That of its curve."""
    return list(dict.fromkeys(sizes)).index(point.n)


def by_n(points: tuple[Point, ...], sizes: tuple[int, ...]) -> Iterator[tuple[int, list[Point]]]:
    """Each curve's N and its points so far, from left to right."""
    for n in dict.fromkeys(sizes):
        yield n, sorted((point for point in points if point.n == n), key=lambda point: point.p)


class Curves(Survey[CurveSettings]):
    """A batch's results are its measures, (sets, measures), and its samples, (sets, P)."""

    step_name = "data set"
    measures: ClassVar[tuple[str, ...]]

    def __init__(self, settings: CurveSettings, data: Dataset | None, clamped: bool) -> None:
        super().__init__(settings, data)
        self._clamped = clamped
        sizes, loads = dict.fromkeys(settings.n), dict.fromkeys(settings.alpha)
        self._grid = [(n, alpha, round(alpha * n)) for n in sizes for alpha in loads]
        for n, alpha, p in self._grid:
            if p == 0:
                raise InputError(f"α = {alpha:g} at N = {n} rounds to no examples. Raise either.")
            check_size(f"A data set with N = {n:,} and α = {alpha:g}", p, n + clamped)
        if (examples := sum(p for _, _, p in self._grid)) > MAX_EXAMPLES:
            raise InputError(
                f"These points have {examples:,} examples among them. The memory limit allows"
                f" {MAX_EXAMPLES:,}; ask for fewer or smaller values of α."
            )
        self._kept: int = min(settings.sets, 1 + KEPT_EXAMPLES // examples)
        self._starts = [0, *accumulate(self._kept * p for _, _, p in self._grid)]
        self._samples = np.zeros(self._starts[-1])
        self._sums = np.zeros((len(self._grid), 2, len(self.measures)))  # and sums of squares
        self._largest = max(8 * p * (n + 16) for n, _, p in self._grid)

    @abstractmethod
    def _study(self, point: int, first: int, count: int) -> Work[Results]:
        """Train on `count` of a point's data sets."""

    def _set_up(
        self, point: int, first: int, count: int, rule: str, noise: float, margin: float = 0.0
    ) -> tuple["engine.random_sets.Plan", "engine.random_sets.Bench"]:
        """A data set depends on the seed, N, P and its number, and not on the other points."""
        s, (n, _, p) = self.settings, self._grid[point]
        kind, inputs = int(engine.perceptron.Kind[rule.upper()]), n + self._clamped
        plan = engine.random_sets.Plan(
            engine.perceptron.Rule(kind, 1 / inputs, margin),
            s.sweeps,
            noise,
            self._clamped,
            stream_seed(s.seed, n, p),
            first,
        )
        return plan, engine.random_sets.new_bench(kind, count, p, inputs)

    @property
    def steps(self) -> int:
        return len(self._grid) * self.settings.sets

    def _threads(self) -> int:
        return max(1, min(super()._threads(), MAX_BYTES_AT_ONCE // self._largest))

    def _batch_size(self, n: int, p: int) -> int:
        return max(1, BATCH_EFFORT // (p * (n + 16) * (self.settings.sweeps + 8)))

    def _batch(self, first: int) -> tuple[int, Work[Results]]:
        point, done = divmod(first, self.settings.sets)
        n, _, p = self._grid[point]
        count = min(self._batch_size(n, p), self.settings.sets - done)
        return count, self._study(point, done, count)

    def _samples_of(self, samples: Floats, point: int) -> Floats:
        return samples[self._starts[point] : self._starts[point + 1]].reshape(self._kept, -1)

    def _record(self, first: int, results: Results) -> None:
        point, done = divmod(first, self.settings.sets)
        measures, samples = results
        terms = np.concatenate([self._sums[point][None], np.stack([measures, measures**2], axis=1)])
        self._sums[point] = terms.cumsum(axis=0)[-1]  # one by one, or rounding would show batches
        room = self._samples_of(self._samples, point)[done : done + len(samples)]
        room[:] = samples[: len(room)]

    def points(self) -> tuple[Point, ...]:
        """Those that have at least one data set done."""
        points, samples = [], self._samples.copy()
        for index in range(-(-self.step // self.settings.sets)):
            sets = min(self.step - index * self.settings.sets, self.settings.sets)
            mean, square = self._sums[index] / sets
            error = np.sqrt(np.maximum(square - mean**2, 0) / max(1, sets - 1))
            means, errors = (
                dict(zip(self.measures, a.tolist(), strict=True)) for a in (mean, error)
            )
            kept = self._samples_of(samples, index)[:sets]
            points.append(Point(*self._grid[index], sets, means, errors, kept))
        return tuple(points)

    def state(self) -> dict[str, Array]:
        return super().state() | {"sums": self._sums, "samples": self._samples}
