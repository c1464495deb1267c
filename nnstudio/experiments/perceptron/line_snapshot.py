"""One moment in the training of a perceptron, and what follows from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Floats, Ints
from nnstudio.data.dataset import Dataset
from nnstudio.experiments.perceptron.model import Perceptron
from nnstudio.experiments.perceptron.separability import MAX_INPUTS
from nnstudio.experiments.perceptron.settings import LineSettings
from nnstudio.plots import Plot, Series

WIDEST_MARGIN = ("minover", "adatron")
ON_THE_MARGIN = 1.02  # times the lowest E


@dataclass(frozen=True, eq=False)
class Update:
    """One step, w += η·Δx·S·ξ. With a bias, it is the last weight, and the last input is 1."""

    row: int
    xi: Floats
    s: float
    eta: float
    dx: float
    after: Floats

    @property
    def before(self) -> Floats:
        return self.after - self.eta * self.dx * self.s * self.xi

    @property
    def weighted_sum(self) -> float:
        """w·ξ before the step."""
        return float(self.before @ self.xi)


@dataclass(frozen=True, eq=False)
class LineSnapshot:
    settings: LineSettings
    data: Dataset
    examples: "engine.perceptron.Examples"
    model: Perceptron
    sums: Floats  # w·x + b for each example
    strengths: Floats
    update: Update | None
    phase: int
    presented: int  # examples, in all
    stop: str | None
    decided: bool  # whether the linear program has finished
    solvable: bool | None  # and what it found
    curve: Floats  # rows of phase and accuracy

    @cached_property
    def potentials(self) -> Floats:
        return self.examples.s * self.sums

    @cached_property
    def mistaken(self) -> Ints:
        return np.flatnonzero((self.sums >= 0) != (self.examples.s > 0))

    @property
    def accuracy(self) -> float:
        return 1 - len(self.mistaken) / len(self.data) if len(self.data) else np.nan

    @property
    def length(self) -> float:
        """|w|, without the bias."""
        return float(np.hypot.reduce(self.model.weights, initial=0))

    @cached_property
    def kappa(self) -> float:
        """The distance from the line to the nearest example; negative while one is wrong."""
        defined = self.length and len(self.data)
        return float(self.potentials.min()) / self.length if defined else np.nan

    @property
    def support(self) -> Ints:
        """The examples that w is built from and that lie on its margin."""
        if self.settings.rule not in WIDEST_MARGIN or not self.kappa > 0:
            return np.arange(0)
        on_margin = self.potentials <= ON_THE_MARGIN * self.potentials.min()
        return np.flatnonzero(on_margin & (self.strengths > 0))

    @property
    def separable(self) -> bool | None:
        return True if self.accuracy == 1 else self.solvable

    @property
    def verdict(self) -> str:
        """Whether the task can be done, and whether it has been."""
        line = "line" if self.examples.xi.shape[1] - self.settings.bias == 2 else "hyperplane"
        line += "" if self.settings.bias else " through the origin"
        if self.stop == "no-data":
            return "There are no examples yet."
        if self.stop == "converged" and self.settings.rule in WIDEST_MARGIN:
            return f"Found the {line} of greatest stability."
        if not len(self.mistaken):
            return f"This {line} separates the classes."
        if self.solvable:
            return f"A separating {line} exists, but has not been found yet."
        if self.solvable is False:
            return f"No {line} separates these classes, however long training goes on."
        if not self.decided:
            return f"Working out whether a separating {line} exists…"
        if len(self.model.weights) > MAX_INPUTS:
            return f"Whether a separating {line} exists is not tested above {MAX_INPUTS} inputs."
        return f"Whether a separating {line} exists is too close to call."

    def report(self) -> dict[str, Any]:
        return {
            "converged": self.accuracy == 1,
            "stop": self.stop,
            "phases": self.phase,
            "weights": self.model.weights.tolist(),
            "bias": self.model.bias,
            "separable": self.separable,
            "kappa": self.kappa,
            "support_vectors": (self.support + 1).tolist(),
        }

    def plots(self) -> list[Plot]:
        phases, accuracy = self.curve.T
        series = Series("", phases, accuracy, style="marked line" if len(phases) < 50 else "line")
        share = float((self.examples.s > 0).mean()) if len(self.data) else 0.5
        levels = (("baseline", max(share, 1 - share)),)
        return [Plot("phase", "accuracy", (series,), levels, y_range=(0, 1))]
