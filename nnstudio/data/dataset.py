"""A data set: examples in their own units, and the names that go with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from nnstudio.arrays import Floats, Ints


class Feature(BaseModel):
    """An input column. A column of text holds each row's position in `categories`."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    categories: tuple[str, ...] = ()


class Schema(BaseModel):
    """What the columns of a data set mean. A model keeps this, to read new rows the same way."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    features: tuple[Feature, ...]
    targets: tuple[str, ...]
    classes: tuple[str, ...] = ()  # none in regression
    columns: tuple[str, ...] = ()  # every column of the source table in order, used or not

    @classmethod
    def of_numbers(
        cls, features: Sequence[str], target: str = "y", classes: Sequence[str] = ()
    ) -> Self:
        """The schema of a plain table: numeric features, then one target."""
        return cls(
            features=tuple(Feature(name=name) for name in features),
            targets=(target,),
            classes=tuple(classes),
            columns=(*features, target),
        )

    @property
    def task(self) -> Literal["classify", "regress"]:
        return "classify" if self.classes else "regress"

    @property
    def is_plane(self) -> bool:
        """Whether an example is a point that can be drawn: two features, both numbers."""
        return len(self.features) == 2 and not any(f.categories for f in self.features)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Complete rows, ready to learn from. Nobody writes to the arrays."""

    name: str
    schema: Schema
    x: Floats  # (rows, features)
    y: Floats  # (rows, targets); for classes, one column of positions in schema.classes
    groups: Ints | None = None  # rows of one group stay on the same side of a split
    notes: tuple[str, ...] = ()  # what was taken and left, in sentences for the user
    dropped_rows: int = 0
    is_builtin: bool = False
    origin: Mapping[str, Any] = field(default_factory=dict)  # "data" and flags that load it again

    def __len__(self) -> int:
        return len(self.x)

    def has_the_rows_of(self, other: "Dataset") -> bool:
        same_values = np.array_equal(self.x, other.x) and np.array_equal(self.y, other.y)
        return self.schema == other.schema and same_values

    @property
    def labels(self) -> Ints:
        """Each row's class."""
        return self.y[:, 0].astype(np.int64)
