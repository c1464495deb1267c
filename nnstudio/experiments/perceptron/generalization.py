"""A student perceptron learns from a teacher's labels. How close does it get to the teacher?"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from nnstudio import engine
from nnstudio.data.dataset import Dataset
from nnstudio.experiments.perceptron.curves import Z_95, Curves, Point, by_n, colour_of
from nnstudio.experiments.perceptron.jobs import Work
from nnstudio.experiments.perceptron.settings import GeneralizationSettings
from nnstudio.experiments.perceptron.survey import Results
from nnstudio.plots import Plot, Series
from nnstudio.settings import Seeded

BARS = 40


@dataclass(frozen=True, eq=False)
class GeneralizationSnapshot:
    settings: GeneralizationSettings
    points: tuple[Point, ...]
    stop: str | None

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"n": point.n, "alpha": point.alpha, "p": point.p, "sets": point.sets}
            | point.means
            | {f"{name}_error": point.errors[name] for name in ("eps_g", "kappa")}
            for point in self.points
        ]

    def plots(self) -> list[Plot]:
        return [
            Plot("α = P/N", "generalization error ε_g", self._curves("eps_g"), y_range=(0, 0.5)),
            Plot("α = P/N", "stability κ", self._curves("kappa")),
        ]

    def _curves(self, measure: str) -> tuple[Series, ...]:
        series = []
        for colour, (n, points) in enumerate(by_n(self.points, self.settings.n)):
            alpha = np.array([point.p / n for point in points])
            mean = np.array([point.means[measure] for point in points])
            half = Z_95 * np.array([point.errors[measure] for point in points])
            label, band = f"{self.settings.rule}, N = {n}", (mean - half, mean + half)
            series.append(Series(label, alpha, mean, colour, "marked line", band))
        return tuple(series)

    def summary(self, point: Point) -> str:
        return (
            "{name}, mean of {sets:,} data sets: the student disagrees with the teacher on"
            " {eps_g:.1%} of new inputs and gets {training_error:.1%} of its own examples wrong."
            " Its stability κ is {kappa:.3g}."
        ).format(name=point.name, sets=point.sets, **point.means)

    def detail(self, point: Point) -> Plot:
        """The histogram of the examples' stabilities, over the point's first data sets."""
        span = min(0, point.samples.min()), max(1, point.samples.max())
        counts, edges = np.histogram(point.samples, BARS, span)
        centres, shares = (edges[:-1] + edges[1:]) / 2, counts / counts.sum()
        series = Series(point.name, centres, shares, colour_of(point, self.settings.n), "bars")
        return Plot("stability of an example, S·w·ξ/|w|", "share", (series,))


class GeneralizationExperiment(Curves[GeneralizationSettings]):
    command = "generalization"
    settings_type: ClassVar[type[Seeded]] = GeneralizationSettings
    measures = ("eps_g", "kappa", "training_error")

    def __init__(self, settings: GeneralizationSettings, data: Dataset | None = None) -> None:
        super().__init__(settings, data, clamped=False)

    @classmethod
    def load_kernels(cls) -> None:
        for _ in GeneralizationExperiment(GeneralizationSettings(sweeps=1))._study(0, 0, 1):
            pass

    def _study(self, point: int, first: int, count: int) -> Work[Results]:
        plan, bench = self._set_up(point, first, count, self.settings.rule, self.settings.noise)
        while not engine.random_sets.study(plan, bench):
            yield
        training_error = (bench.stabilities <= 0).mean(axis=1)
        return np.column_stack([bench.outcomes[:, 2:], training_error]), bench.stabilities

    def snapshot(self) -> GeneralizationSnapshot:
        return GeneralizationSnapshot(self.settings, self.points(), self.stop)

    def report(self) -> dict[str, Any]:
        return {"rows": self.snapshot().rows(), "stop": self.stop}
