"""A data set inside a saved run: its names in the index, and its numbers as arrays."""

from collections.abc import Mapping
from pathlib import PurePath

import numpy as np
from pydantic import BaseModel, ConfigDict

from nnstudio.arrays import Array
from nnstudio.data import builtin
from nnstudio.data.dataset import Dataset, Schema
from nnstudio.errors import InputError, validated


class DataIndex(BaseModel):
    model_config = ConfigDict(defer_build=True)

    name: str
    columns: Schema
    notes: tuple[str, ...]
    dropped_rows: int
    is_builtin: bool
    origin: dict[str, str | bool | int | float | tuple[str, ...]]


def describe_data(data: Dataset) -> DataIndex:
    """A run is handed in and passed around, so it names its table but not the owner's folders."""
    files = {
        key: PurePath(data.origin[key]).name for key in data.origin.keys() & {"data", "targets"}
    }
    return DataIndex(
        name=data.name,
        columns=data.schema,
        notes=data.notes,
        dropped_rows=data.dropped_rows,
        is_builtin=data.is_builtin,
        origin={**data.origin, **files},
    )


def restore_data(index: DataIndex, arrays: Mapping[str, Array]) -> Dataset:
    x, y, groups = (arrays.get(f"data/{name}") for name in ("x", "y", "groups"))
    if x is None or y is None:
        raise InputError("its data is missing")
    rest = index.model_dump(exclude={"columns"})
    data = Dataset(schema=index.columns, x=x, y=y, groups=groups, **rest)
    if not (_has_its_shape(data) and _has_its_values(data)):
        raise InputError("its data does not fit its columns")
    if data.is_builtin and data.name in builtin.SHAPES:
        shape = {key: value for key, value in data.origin.items() if key != "data"}
        validated(builtin.ShapeSettings, shape)
    return data


def _has_its_shape(data: Dataset) -> bool:
    schema, rows, groups = data.schema, data.x.shape[:1], data.groups
    is_gate = data.is_builtin and data.name in builtin.GATES
    return (
        min(len(schema.features), len(schema.targets)) > 0
        and data.x.shape == (*rows, len(schema.features))
        and data.y.shape == (*rows, 1 if schema.classes else len(schema.targets))
        and data.x.dtype == data.y.dtype == float
        and (groups is None or (groups.shape == rows and groups.dtype.kind in "iu"))
        and (not is_gate or data.x.shape == (4, 2))
    )


def _has_its_values(data: Dataset) -> bool:
    """Kernels use a class's number as an index, unchecked."""
    schema = data.schema
    coded = [(data.y[:, 0], schema.classes)]
    coded += zip(data.x.T, (feature.categories for feature in schema.features), strict=True)
    return all(np.isfinite(array).all() for array in (data.x, data.y)) and all(
        ((column >= 0) & (column < len(names)) & (column == np.floor(column))).all()
        for column, names in coded
        if names
    )
