"""A table as a committee machine needs it: numbers in, and one number out."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.data.dataset import Dataset
from nnstudio.data.preprocessing import Preprocessing
from nnstudio.errors import InputError
from nnstudio.experiments.mlp.problem import MAX_MAGNITUDE

SURVEYED_CELLS = 1_000_000


@lru_cache(maxsize=1)
def as_regression(data: Dataset) -> Dataset:
    """Classes that are numbers become those numbers, and two that are words become −1 and +1."""
    classes, targets = data.schema.classes, data.schema.targets
    if len(targets) != 1:
        raise InputError(
            f"{data.name} has {len(targets)} targets, but a committee machine has one output."
            " Choose one (--target-column)."
        )
    if len(data) and max(max(a.max(), -a.min()) for a in (data.x, data.y)) > MAX_MAGNITUDE:
        raise InputError(f"{data.name} has a number beyond ±{MAX_MAGNITUDE:g}. Use larger units.")
    if not classes:
        return data
    try:
        values = np.array([float(name) for name in classes])
        note = "The classes are learned as the numbers that they are."
    except ValueError:
        if len(classes) != 2:
            raise InputError(
                f"The target of {data.name}, {targets[0]}, has {len(classes)} classes, but a"
                " committee machine predicts a number. Choose a numeric target (--target-column)."
            ) from None
        values, note = np.array([-1.0, 1.0]), f"{classes[0]} is −1 and {classes[1]} is +1."
    schema = data.schema.model_copy(update={"classes": ()})
    return replace(data, schema=schema, y=values[data.labels, None], notes=(*data.notes, note))


@dataclass(frozen=True)
class Survey:
    inputs: int  # once text is coded
    scale: str  # what needs standardising
    is_sorted: bool


@lru_cache(maxsize=1)
def survey(data: Dataset) -> Survey:
    """Whether a table can be learned as it stands. The machine has no biases, and |σ| < K."""
    data = as_regression(data)
    numeric = [not feature.categories for feature in data.schema.features]
    rows = slice(None, None, 1 + data.x.size // SURVEYED_CELLS)
    x, y = data.x[rows], data.y[rows]
    needs = (not _is_standard(x[:, numeric], 0.4, 2), not _is_standard(y, 0.1, 3))
    return Survey(
        len(Preprocessing().input_names(data.schema)),
        ("none", "inputs", "target", "both")[needs[0] + 2 * needs[1]],
        _follows_on(x) or _follows_on(y),
    )


def _is_standard(columns: Floats, least: float, most: float) -> bool:
    """Whether each column has a moderate spread, around a mean that might be 0."""
    mean, spread = columns.mean(axis=0), columns.std(axis=0)
    centred = abs(mean) <= spread * min(0.2 + 4 / np.sqrt(len(columns)), 0.8)
    return bool(np.all(centred & (least < spread) & (spread < most)))


def _follows_on(columns: Floats) -> bool:
    """Whether in some column a value is more like the one above it than chance allows."""
    offsets = columns - columns.mean(axis=0)
    likeness = np.einsum("ij,ij->j", offsets[1:], offsets[:-1])
    chance = min(5 / np.sqrt(len(columns)), 0.7) * np.einsum("ij,ij->j", offsets, offsets)
    return bool(np.any((likeness > chance) & (np.ptp(columns, axis=0) > 0)))
