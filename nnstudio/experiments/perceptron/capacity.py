"""How many random labels can a perceptron store? Rosenblatt's rule against Cover's theory."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Floats
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.perceptron import cover, separability
from nnstudio.experiments.perceptron.curves import Z_95, Curves, Point, by_n, colour_of
from nnstudio.experiments.perceptron.jobs import Work
from nnstudio.experiments.perceptron.settings import CapacitySettings
from nnstudio.experiments.perceptron.survey import Results
from nnstudio.plots import Plot, Series
from nnstudio.settings import Seeded

RANDOM_LABELS = 0.5  # as label noise
MOST_BARS = 300


def wilson_interval(share: Any, count: Any) -> tuple[Floats, Floats]:
    """A 95% confidence interval for a probability, which stays sensible at shares of 0 and 1."""
    k = Z_95**2 / count
    centre, half = share + k / 2, np.sqrt(k * share * (1 - share) + k**2 / 4)
    low, high = (centre - half) / (1 + k), (centre + half) / (1 + k)
    return np.clip(low, 0, share), np.clip(high, share, 1)


@dataclass(frozen=True, eq=False)
class CapacitySnapshot:
    settings: CapacitySettings
    points: tuple[Point, ...]
    stop: str | None

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for point in self.points:
            low, high = wilson_interval(point.means["q_ls"], point.sets)
            row = {"n": point.n, "alpha": point.alpha, "p": point.p, "sets": point.sets}
            row |= {"q_ls": point.means["q_ls"], "q_low": float(low), "q_high": float(high)}
            row["p_ls"] = cover.separable_share(point.p, point.n + self.settings.bias)
            if self.settings.exact:
                row["separable"] = point.means["separable"]
            rows.append(row | {"mean_sweeps": point.means["sweeps"]})
        return rows

    def plots(self) -> list[Plot]:
        s, series = self.settings, []
        for colour, (n, points) in enumerate(by_n(self.points, s.n)):
            theory = cover.curve(n, s.bias, min(*s.alpha, 1), max(*s.alpha, 3))
            alpha, sets = np.array([[p.p / n for p in points], [p.sets for p in points]])
            q = np.array([point.means["q_ls"] for point in points])
            band = wilson_interval(q, sets)
            series.append(Series(f"Q_ls, N = {n}", alpha, q, colour, "marked line", band))
            series.append(Series("" if colour else "P_ls (Cover)", *theory, colour, "dashed"))
            if s.exact:
                exact = np.array([point.means["separable"] for point in points])
                label = "" if colour else "exactly separable"
                series.append(Series(label, alpha, exact, colour, "ring"))
        series.sort(key=lambda one: one.style != "marked line")  # for the legend
        return [Plot("α = P/N", "share of data sets", tuple(series), y_range=(0, 1))]

    def summary(self, point: Point) -> str:
        low, high = wilson_interval(point.means["q_ls"], point.sets)
        theory = cover.separable_share(point.p, point.n + self.settings.bias)
        exact = f" Of these sets, {point.means['separable']:.0%} are." * self.settings.exact
        return (
            f"{point.name}: {point.means['q_ls']:.0%} of {point.sets:,} data sets were learned"
            f" within {self.settings.sweeps:,} sweeps (95% interval {low:.0%} to {high:.0%})."
            f" By Cover's count, {theory:.1%} of such sets are separable.{exact}"
        )

    def detail(self, point: Point) -> Plot:
        """How many steps each example caused in the point's first data set, the most first."""
        strengths = np.sort(point.samples[0])[::-1]
        style: Any = "bars" if point.p <= MOST_BARS else "line"
        colour = colour_of(point, self.settings.n)
        series = Series(point.name, np.arange(point.p) + 1, strengths, colour, style)
        return Plot("examples of one run, by embedding strength", "steps", (series,))


class CapacityExperiment(Curves[CapacitySettings]):
    command = "capacity"
    settings_type: ClassVar[type[Seeded]] = CapacitySettings
    measures = ("q_ls", "sweeps", "separable")

    def __init__(self, settings: CapacitySettings, data: Dataset | None = None) -> None:
        if settings.exact and max(settings.n) > separability.MAX_INPUTS:
            raise InputError(
                f"The exact answer (--exact) is limited to N = {separability.MAX_INPUTS}."
            )
        super().__init__(settings, data, settings.bias)

    @classmethod
    def load_kernels(cls) -> None:
        for exact in (False, True):
            settings = CapacitySettings(n=(2,), alpha=(8,), sets=16, sweeps=1, exact=exact)
            for _ in CapacityExperiment(settings)._study(0, 0, 1):
                pass

    def _in_lanes(self, n: int, p: int) -> bool:
        s, small = self.settings, p * n <= engine.capacity.MAX_NUMBERS
        return small and s.sets >= engine.capacity.MIN_SETS and not s.exact

    def _batch_size(self, n: int, p: int) -> int:
        if self.settings.exact:
            return 1  # the linear program needs the data set, and the next would overwrite it
        size = super()._batch_size(n, p)
        return engine.simd.padded(size) if self._in_lanes(n, p) else size

    def _study(self, point: int, first: int, count: int) -> Work[Results]:
        s, (n, _, p) = self.settings, self._grid[point]
        plan, bench = self._set_up(point, first, count, "rosenblatt", RANDOM_LABELS, s.margin)
        if self._in_lanes(n, p):
            lanes = engine.capacity.new_lanes(*bench.data.xi.shape)
            while not engine.capacity.study(plan, bench, lanes):
                yield
        else:
            while not engine.random_sets.study(plan, bench):
                yield
        learned, sweeps = bench.outcomes.T[:2]
        separable = learned.copy()
        if s.exact and not learned[0]:
            separable[0] = bool((yield from separability.decide(*bench.data, s.bias)))
        return np.column_stack([learned, sweeps, separable]), bench.strengths

    def snapshot(self) -> CapacitySnapshot:
        return CapacitySnapshot(self.settings, self.points(), self.stop)

    def report(self) -> dict[str, Any]:
        return {"rows": self.snapshot().rows(), "stop": self.stop}
