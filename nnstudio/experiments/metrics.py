"""Scores that say more than a loss does."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnstudio.arrays import Array, Floats, Ints


def confusion(truth: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts with a row for each true class and a column for each predicted one."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def _ratio(part: Array, whole: Array) -> Floats:
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)


def class_scores(counts: Ints, classes: Sequence[str]) -> dict[str, Any]:
    """Scores from a confusion matrix. As in scikit-learn, 0/0 counts as 0, and the macro
    averages leave out a class that neither occurs nor is predicted."""
    right, actual, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    scores = {
        "precision": _ratio(right, predicted),
        "recall": _ratio(right, actual),
        "f1": _ratio(2 * right, actual + predicted),
    }
    seen = actual + predicted > 0
    return {
        "accuracy": float(right.sum() / counts.sum()),
        **{name: dict(zip(classes, s.tolist(), strict=True)) for name, s in scores.items()},
        "macro": {name: float(s[seen].mean()) for name, s in scores.items()},
        "confusion": counts.tolist(),
    }


def regression_scores(truth: Floats, predicted: Floats) -> dict[str, float]:
    """R², averaged over the targets, and the root mean squared error in the targets' units."""
    with np.errstate(all="ignore"):  # a constant target has no R²
        squared = np.mean((predicted - truth) ** 2, axis=0)
        r2 = np.mean(1 - squared / truth.var(axis=0))
    return {"r2": float(r2), "rmse": float(np.sqrt(squared.mean()))}
