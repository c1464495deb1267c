"""From a row in its own units to a network's inputs, and from outputs back again."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat

from nnstudio.arrays import Array, Floats, Ints
from nnstudio.data.dataset import Dataset, Schema

Extra = Literal["x2", "y2", "xy", "sinx", "siny"]

# Engineered inputs for 2-D data: a name made from the two features' names, and the formula.
EXTRAS: dict[str, tuple[str, Callable[[Floats, Floats], Floats]]] = {
    "x2": ("{x}²", lambda x, y: x * x),
    "y2": ("{y}²", lambda x, y: y * y),
    "xy": ("{x}·{y}", lambda x, y: x * y),
    "sinx": ("sin {x}", lambda x, y: np.sin(x)),
    "siny": ("sin {y}", lambda x, y: np.sin(y)),
}


class Scaling(BaseModel):
    """scaled = (raw − mean) / scale, column by column. Empty, it changes nothing."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    mean: tuple[float, ...] = ()
    scale: tuple[PositiveFloat, ...] = ()

    def apply(self, raw: Floats) -> Floats:
        return (raw - self.mean) / self.scale if self.mean else raw

    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.scale + self.mean if self.mean else scaled


class Preprocessing(BaseModel):
    """Text becomes one input for each category, extras are appended, and the result is scaled."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    extras: tuple[Extra, ...] = ()
    inputs: Scaling = Field(default_factory=Scaling)
    targets: Scaling = Field(default_factory=Scaling)

    @classmethod
    def standard(cls, data: Dataset, rows: Ints, extras: tuple[Extra, ...]) -> Self:
        """Give every numeric column mean 0 and spread 1 over `rows`, and over no other rows."""
        unscaled = cls(extras=extras)
        numeric = [not f.categories for f in data.schema.features for _ in f.categories or [0]]
        inputs = _standardize(
            lambda part: unscaled.expand(data.schema, data.x[part]),
            rows,
            np.array(numeric + [True] * len(extras)),
        )
        if data.schema.classes:
            return cls(extras=extras, inputs=inputs)
        targets = _standardize(lambda part: data.y[part], rows, np.ones(data.y.shape[1], bool))
        return cls(extras=extras, inputs=inputs, targets=targets)

    def input_names(self, schema: Schema) -> list[str]:
        names = []
        for feature in schema.features:
            names += [f"{feature.name} = {c}" for c in feature.categories] or [feature.name]
        return names + [EXTRAS[e][0].format(x=names[0], y=names[1]) for e in self.extras]

    def expand(self, schema: Schema, x: Floats) -> Floats:
        """The inputs before scaling."""
        if not self.extras and not any(feature.categories for feature in schema.features):
            return x
        columns = [
            column[:, None] == np.arange(len(feature.categories)) if feature.categories else column
            for feature, column in zip(schema.features, x.T, strict=True)
        ]
        columns += [EXTRAS[e][1](x[:, 0], x[:, 1]) for e in self.extras]
        return np.column_stack(columns).astype(float, copy=False)

    def encode(self, schema: Schema, x: Floats, dtype: Any) -> Floats:
        inputs = np.empty((len(x), len(self.input_names(schema))), dtype)
        with np.errstate(over="ignore"):
            for block in _blocks(len(x), inputs.shape[1]):
                inputs[block] = self.inputs.apply(self.expand(schema, x[block]))
        return inputs


def _blocks(rows: int, columns: int) -> Iterator[slice]:
    """Pieces small enough that no temporary array rivals a large table in size."""
    step = max(1, 100_000 // columns)
    return (slice(start, start + step) for start in range(0, rows, step))


def _standardize(read: Callable[[Ints], Floats], rows: Ints, wanted: Array) -> Scaling:
    first = read(rows[:1])[0]  # measuring from here keeps a large offset out of the squares
    sums, squares = np.zeros((2, len(first)))
    for block in _blocks(len(rows), len(first)):
        offsets = read(rows[block]) - first
        sums += offsets.sum(axis=0)
        squares += np.einsum("ij,ij->j", offsets, offsets)
    shift = sums / len(rows)
    spread = np.sqrt(np.maximum(squares / len(rows) - shift**2, 0))
    return Scaling(
        mean=np.where(wanted, first + shift, 0).tolist(),
        scale=np.where(wanted & (spread > 0), spread, 1).tolist(),
    )
