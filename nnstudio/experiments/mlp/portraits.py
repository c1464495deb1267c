"""A picture of a network so small that a hundred fit on a screen."""

import numpy as np

from nnstudio.arrays import Floats, Ints
from nnstudio.data.plane import extent_around, grid
from nnstudio.experiments import metrics
from nnstudio.experiments.mlp.model import Model, choose
from nnstudio.experiments.mlp.problem import Problem
from nnstudio.experiments.mlp.snapshot import thinned

BUDGET = 2_000_000  # multiplications for one portrait
MOST_COLOURS = 11  # with more classes, a boundary this small says nothing
MOST_BINS = 16


class Portraits:
    """Of networks like `model`, on data like `problem`'s.

    On a plane, a portrait is the outputs over a grid: (outputs, side, side), with row 0 at the
    top. Elsewhere it is a confusion matrix, (1, side, side), in which each row adds up to 1.
    A numeric target, or a long list of classes, is sorted into bins for that.
    """

    def __init__(self, problem: Problem, model: Model) -> None:
        data, rows = problem.data, thinned(np.arange(len(problem.data)), 5000)
        self.schema = schema = data.schema
        self.are_boundaries = schema.is_plane and len(schema.classes) <= MOST_COLOURS
        self._most_rows = int(np.clip(BUDGET // model.weight_count, 64, 1200))
        self._low, self._high = data.y[rows, 0].min(), data.y[rows, 0].max()
        self.side = min(len(schema.classes) or MOST_BINS, MOST_BINS)
        self.dots: Floats = np.empty((0, 2))  # a few points that all seeds share, from 0 to 1
        self.dot_classes: Ints = np.arange(0)
        if self.are_boundaries:
            self.side = int(self._most_rows**0.5)
            left, right, bottom, top = extent_around(data.x[rows])
            self._points = grid((left, right, top, bottom), self.side)
            if schema.classes and len(data) <= 16 and "size" not in data.origin:
                self.dots = (data.x - (left, top)) / (right - left, bottom - top)
                self.dot_classes = data.labels

    def questions(self, problem: Problem) -> tuple[Floats, Ints | None]:
        """The inputs to show a network of this problem and, for a matrix, their true bins."""
        if self.are_boundaries:
            return problem.preprocessing.encode(self.schema, self._points, np.float32), None
        rows = thinned(problem.judged, self._most_rows)
        return problem.examples.x[rows], self._bins(problem.data.y[rows, 0])

    def take(self, model: Model, inputs: Floats, truth: Ints | None) -> Floats:
        outputs = model.respond(inputs)
        with np.errstate(all="ignore"):  # a diverging network overflows
            if not self.schema.classes:
                outputs = model.preprocessing.targets.undo(outputs)[:, :1]
            if truth is None:
                field = outputs if self.schema.classes else self._share_of_range(outputs)
                return field.T.reshape(-1, self.side, self.side)
            answers = self._bins(choose(outputs) if self.schema.classes else outputs[:, 0])
        counts = metrics.confusion(truth, answers, self.side)
        return counts[None] / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def _share_of_range(self, targets: Floats) -> Floats:
        return (targets - self._low) / (self._high - self._low or 1)

    def _bins(self, targets: Floats | Ints) -> Ints:
        if classes := len(self.schema.classes):
            return targets.astype(int) * self.side // classes
        bins = self._share_of_range(targets.astype(float)) * self.side
        return np.fmin(np.fmax(bins, 0), self.side - 1).astype(int)
