"""One moment of an MLP run, and the scores and plots that follow from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Floats, Ints
from nnstudio.experiments import metrics
from nnstudio.experiments.mlp.model import Model, choose
from nnstudio.experiments.mlp.problem import Problem
from nnstudio.experiments.mlp.settings import MlpSettings
from nnstudio.plots import Plot, Series

COLUMNS = ("epoch", "loss", "accuracy", "val_loss", "val_accuracy")


def thinned(rows: Ints, most: int | None) -> Ints:
    """At most `most` of the rows, always the same ones."""
    if most is None or len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


@dataclass(frozen=True, eq=False)
class Snapshot:
    settings: MlpSettings
    problem: Problem
    model: Model
    epoch: int
    stop: str | None
    curves: Floats  # the history, in COLUMNS

    def outputs(self, rows: Ints) -> Floats:
        return self.model.respond(self.problem.examples.x, rows=rows)

    def _measure(self, net: Any, rows: Ints, gradient: Floats) -> float:
        work, loss = engine.network.workspace(net), engine.losses.code(self.settings.loss)
        return engine.mlp.measure(net, work, self.problem.examples, rows, loss, gradient)

    def loss(self, rows: Ints) -> float:
        net = self.model.network(np.float32)
        return self._measure(net, rows, net.theta[:0]) / len(rows)

    def gradient_sizes(self, rows: Ints) -> list[float]:
        """The length of the mean loss's gradient in each layer's weights."""
        net = self.model.network(np.float32)
        self._measure(net, rows, gradient := engine.network.like_theta(net))
        parts, _ = engine.network.unpack(net, gradient)
        return [float(np.sqrt(np.square(part, dtype=float).sum())) / len(rows) for part in parts]

    def scores(self, rows: Ints) -> dict[str, Any] | None:
        if not len(rows):
            return None
        data, outputs = self.problem.data, self.outputs(rows)
        if classes := data.schema.classes:
            counts = metrics.confusion(data.y[rows, 0].astype(int), choose(outputs), len(classes))
            scores = metrics.class_scores(counts, classes)
        else:
            predicted = self.model.preprocessing.targets.undo(outputs.astype(float))
            scores = metrics.regression_scores(data.y[rows], predicted)
        return {"rows": len(rows), "loss": self.loss(rows), **scores}

    @property
    def baseline(self) -> float:
        """What a constant answer scores: an accuracy for classes, a loss for regression."""
        if self.problem.data.schema.classes:
            return float(self.problem.class_shares.max())
        return self.problem.baseline_loss("mse")

    def report(self, most_rows: int | None = None) -> dict[str, Any]:
        """The results, measured on every row or, to be quick, on at most `most_rows` a side."""
        return {
            "epochs": self.epoch,
            "stop": self.stop,
            "train": self.scores(thinned(self.problem.training, most_rows)),
            "validation": self.scores(thinned(self.problem.validation, most_rows)),
            "baseline": self.baseline,
        }

    def plots(self, log_loss: bool = False) -> list[Plot]:
        """The loss curves and, for classes, the accuracy curves."""
        sides = [("training", 1)] + [("validation", 3)] * bool(len(self.problem.validation))

        def curves(offset: int) -> tuple[Series, ...]:
            return tuple(
                Series(label, self.curves[:, 0], self.curves[:, column + offset], colour)
                for colour, (label, column) in enumerate(sides)
            )

        level = self.problem.baseline_loss(self.settings.loss)
        loss = Plot("epoch", "loss", curves(0), (("baseline", level),), log_y=log_loss)
        if not self.problem.data.schema.classes:
            return [loss]
        levels = (("baseline", self.baseline),)
        return [loss, Plot("epoch", "accuracy", curves(1), levels, y_range=(0, 1))]
