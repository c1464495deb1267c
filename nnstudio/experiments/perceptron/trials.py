"""Train the classic perceptron many times over, to see how much the time it takes varies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Array, Floats, Ints
from nnstudio.data import builtin
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.perceptron.jobs import Work, stream_seed
from nnstudio.experiments.perceptron.problem import MAX_SET_BYTES, examples_of, two_classes
from nnstudio.experiments.perceptron.settings import TrialSettings
from nnstudio.experiments.perceptron.survey import Results, Survey
from nnstudio.plots import Plot, Series
from nnstudio.settings import Seeded

NEVER = -1  # in place of the phases of a trial that did not converge
MOST_BARS = 40


@dataclass(frozen=True, eq=False)
class TrialsSnapshot:
    settings: TrialSettings
    data: Dataset
    trials: int  # done
    stop: str | None
    histogram: Ints  # trials that converged after 0, 1, 2, … phases
    accuracy: Floats  # the mean after 0, 1, 2, … phases; a converged trial stays at 1

    @property
    def converged(self) -> int:
        return int(self.histogram.sum())

    def report(self) -> dict[str, Any]:
        total = int(self.histogram @ np.arange(len(self.histogram)))
        return {
            "trials": self.trials,
            "converged": self.converged,
            "mean_phases": total / self.converged if self.converged else None,
            "accuracy": self.accuracy.tolist(),
            "stop": self.stop,
        }

    def summary(self) -> str:
        report, never = self.report(), self.trials - self.converged
        words = f"{self.converged:,} of {self.trials:,} trials converged"
        if self.converged:
            words += f", after {report['mean_phases']:.2f} phases on average"
        if never:
            words += f". {never:,} did not within {self.settings.max_phases:,} phases"
        return words + "."

    def plots(self) -> list[Plot]:
        style: Any = "marked line" if len(self.accuracy) < 50 else "line"
        curve = Series("", np.arange(len(self.accuracy)), self.accuracy, style=style)
        return [
            Plot("phases to converge", "trials", self._bars()),
            Plot("phase", "mean accuracy", (curve,), y_range=(0, 1)),
        ]

    def _bars(self) -> tuple[Series, ...]:
        """Trials that never converged get a bar of their own, beyond the last phase."""
        width = max(1, -(-len(self.histogram) // MOST_BARS))
        edges = np.arange(0, max(len(self.histogram), 2), width)
        counts = np.add.reduceat(np.append(self.histogram, [0, 0]), edges)
        x = edges + (width - 1) / 2
        bars = [Series(f"converged ({self.converged:,})", x, counts, 0, "bars")]
        if never := self.trials - self.converged:
            beyond, heights = x[-1] + width * np.array([1, 2]), np.array([0, never])
            bars.append(Series(f"never converged ({never:,})", beyond, heights, 5, "bars"))
        return tuple(bars)


class TrialsExperiment(Survey[TrialSettings]):
    command = "perceptron-trials"
    settings_type: ClassVar[type[Seeded]] = TrialSettings
    step_name = "trial"
    data: Dataset

    def __init__(self, settings: TrialSettings, data: Dataset) -> None:
        super().__init__(settings, two_classes(data, settings.classes))
        if not len(self.data):
            raise InputError("There are no examples to learn from.")
        self._examples = examples_of(self.data, bias=True)
        inputs = self._examples.xi.shape[1]
        if 8 * settings.trials * inputs > MAX_SET_BYTES:
            raise InputError(
                f"The weights of {settings.trials:,} trials need more memory than the limit of"
                f" {MAX_SET_BYTES // 10**6} MB. Ask for fewer trials."
            )
        self.phases = np.zeros(settings.trials, np.int64)  # to converge, or NEVER
        self.weights = np.zeros((settings.trials, inputs))  # each ending with the bias
        self._mistakes = np.zeros(settings.max_phases + 1, np.int64)  # by phase, over all trials

    @classmethod
    def load_kernels(cls) -> None:
        for _ in TrialsExperiment(TrialSettings(), builtin.load("and"))._train(0, 1):
            pass

    @property
    def steps(self) -> int:
        return self.settings.trials

    def _batch(self, first: int) -> tuple[int, Work[Results]]:
        s, (rows, inputs) = self.settings, self._examples.xi.shape
        longest = (s.max_phases + 1) * ((s.steps or rows) + rows) * (inputs + 16)
        count = max(1, min(s.trials - first, 2**26 // longest, 2**16 // (s.max_phases + 1)))
        return count, self._train(first, count)

    def _train(self, first: int, count: int) -> Work[Results]:
        s, examples, (rows, inputs) = self.settings, self._examples, self._examples.xi.shape
        rule = engine.perceptron.Rule(int(engine.perceptron.Kind.CLASSIC), s.lr, 0.0)
        plan = engine.phases.Plan(rule, s.steps or rows, s.max_phases)
        student = engine.perceptron.new_student(rule.kind, rows, inputs)
        progress = np.zeros(1, engine.phases.PROGRESS)
        results = (
            np.zeros(count, np.int64),
            np.zeros((count, s.max_phases + 1), np.int64),
            np.zeros((count, inputs)),
        )
        trials = engine.phases.Trials(stream_seed(s.seed), first, *results)
        while not engine.phases.repeat(plan, examples, student, progress, trials):
            yield
        return results

    def _record(self, first: int, results: Results) -> None:
        phases, mistakes, weights = results
        trials, reached = slice(first, first + len(phases)), slice(phases.max() + 1)
        self.phases[trials] = np.where(mistakes[np.arange(len(phases)), phases], NEVER, phases)
        self.weights[trials] = weights
        self._mistakes[reached] += mistakes[:, reached].sum(axis=0)

    def snapshot(self) -> TrialsSnapshot:
        phases = self.phases[: self.step]
        length = len(self._mistakes) if NEVER in phases else phases.max(initial=-1) + 1
        histogram = np.bincount(phases[phases != NEVER], minlength=length)
        accuracy = 1 - self._mistakes[:length] / max(1, self.step * len(self.data))
        return TrialsSnapshot(self.settings, self.data, self.step, self.stop, histogram, accuracy)

    def report(self) -> dict[str, Any]:
        return self.snapshot().report()

    def state(self) -> dict[str, Array]:
        arrays = {"phases": self.phases, "weights": self.weights, "mistakes": self._mistakes}
        return super().state() | arrays

    def restore(self, state: Mapping[str, Array]) -> None:
        super().restore(state)
        if self.phases.min() < NEVER or self.phases.max() > self.settings.max_phases:
            raise InputError("its phases do not fit its settings")
