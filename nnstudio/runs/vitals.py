"""The measurements that the doctor takes of an MLP run. Each is made when first needed."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.experiments.mlp.problem import Problem
from nnstudio.experiments.mlp.settings import is_truth_table
from nnstudio.experiments.mlp.snapshot import Snapshot, thinned

_ROWS = 400


@lru_cache(maxsize=1)
def attainable(problem: Problem) -> float:
    """A score that these data are known to allow: that of copying the nearest other training row.

    It tells a network that has failed from data that are only noisy.
    """
    if is_truth_table(problem.data):
        return 1
    rows = thinned(problem.training, _ROWS)
    x, y = problem.examples.x[rows].astype(float), problem.data.y[rows]
    x = (x - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    distances = (x * x).sum(axis=1) - 2 * np.einsum("ik,jk->ij", x, x)
    np.fill_diagonal(distances, np.inf)
    copied = y[distances.argmin(axis=1)]
    if problem.data.schema.classes:
        return float(np.mean(copied == y))
    return float(1 - np.mean((copied - y) ** 2) / y.var(axis=0).mean())


class Vitals:
    def __init__(self, snapshot: Snapshot, report: dict[str, Any]) -> None:
        self.snapshot, self.report = snapshot, report
        self.settings, self.model, self.problem = (
            snapshot.settings,
            snapshot.model,
            snapshot.problem,
        )
        self.constant_loss = self.problem.baseline_loss(self.settings.loss)
        most = min(_ROWS, max(16, 30_000_000 // self.model.weight_count))
        self.rows = thinned(self.problem.training, most)

    def beats_baseline(self, side: str) -> bool:
        """Whether it makes at least 5% fewer mistakes than the best constant answer."""
        scores = self.report[side]
        if "accuracy" not in scores:
            return not (np.isfinite(scores["r2"]) and scores["r2"] < 0.05)
        counts = np.array(scores["confusion"])
        share = counts.sum(axis=1).max() / counts.sum()
        return share == 1 or 1 - scores["accuracy"] < 0.95 * (1 - share)

    @cached_property
    def is_struggling(self) -> bool:
        """Whether even the training rows are fitted worse than they could be."""
        train = self.report["train"]
        score = train["accuracy"] if "accuracy" in train else train["r2"]
        return not self.beats_baseline("train") or score < attainable(self.problem) - 0.1

    @cached_property
    def hidden(self) -> list[Floats]:
        """Each hidden layer's activations, with a row for each example."""
        x = self.problem.examples.x[self.rows]
        return [self.model.layer_outputs(x, layer) for layer in range(1, len(self.model.weights))]

    @cached_property
    def recent_losses(self) -> Floats:
        """The training loss over the last third of the run."""
        losses = self.snapshot.curves[:, 1]
        return losses[len(losses) * 2 // 3 :]

    @property
    def has_stalled(self) -> bool:
        if len(losses := self.recent_losses) < 10:
            return False
        before, after = (half.mean() for half in np.array_split(losses, 2))
        return bool(before - after < 0.02 * before)
