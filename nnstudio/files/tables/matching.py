"""Turn new rows into the inputs that a saved model expects."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.data.dataset import Feature, Schema
from nnstudio.errors import InputError
from nnstudio.files.tables.cells import fold, number, spell
from nnstudio.files.tables.packing import no_rows
from nnstudio.files.tables.roles import is_row_numbers
from nnstudio.files.tables.table import Table, counted, listing, unnamed


def match_inputs(table: Table, schema: Schema) -> Floats:
    """One row of inputs for each row of the table, with NaN where a cell is missing."""
    if len(table) == 1 and not table.has_header:
        cells = set(map(fold, table.preview(1, len(table.columns))[0]))
        if cells >= {fold(feature.name) for feature in schema.features}:
            raise no_rows(table.name)
    first = list(zip(table.header, schema.features, strict=False))
    if first and all(fold(cell) in _positions(feature) for cell, feature in first):
        # In a table of words alone, only the model can tell that the first row is no header.
        rest = match_inputs(replace(table, header=()), schema)
        return np.vstack([parse_inputs([cell for cell, _ in first], schema), rest])
    indices = _by_name(table, schema) or _by_position(table, schema)
    x = np.full((len(table), len(indices)), np.nan)
    for place, (index, feature) in enumerate(zip(indices, schema.features, strict=True)):
        if not feature.categories:
            x[:, place] = table.numbers(index)
            continue
        column = table.columns[index]
        rows = (column.codes >= 0) | ~np.isnan(column.numbers)
        values, positions = column.categories(rows)
        known = _positions(feature)
        x[rows, place] = np.array([known.get(fold(value), -1) for value in values])[positions]
    # Training never saw the rows with gaps, so only a complete row must have known categories.
    complete = ~np.isnan(x).any(axis=1)
    for place, (index, feature) in enumerate(zip(indices, schema.features, strict=True)):
        if feature.categories:
            unknown = x[:, place] < 0
            for row in np.flatnonzero(unknown & complete)[:1]:
                raise table.fault(row, index, _unknown(feature))
            x[unknown, place] = np.nan
    return x


def parse_inputs(values: Sequence[str], schema: Schema) -> Floats:
    """One typed row, of shape (1, features). It may also come as one value, with commas."""
    features = schema.features
    if len(values) == 1 < len(features):
        values = values[0].split(next((mark for mark in ";," if mark in values[0]), None))
    values = [text.rstrip(",") for text in values]
    if len(values) != len(features):
        raise InputError(f"{_needs(schema)}, but got {len(values)}.")
    row: list[float] = []
    for text, feature in zip(values, features, strict=True):
        value = number(text)
        if feature.categories:
            value = _positions(feature).get(fold(text) if value is None else spell(value))
        if value is None or not np.isfinite(value):
            cause = _unknown(feature) if feature.categories else "is not a finite number."
            raise InputError(f"Input {len(row) + 1} ({feature.name}): {text!r} {cause}")
        row.append(value)
    return np.array([row], np.float64)


def _by_name(table: Table, schema: Schema) -> list[int] | None:
    """The columns headed like the model's inputs, or None if names are nothing to go by."""
    names = [feature.name for feature in schema.features]
    made_up = all(name == unnamed(index) for index, name in enumerate(schema.columns or names))
    if not table.has_header or made_up:
        return None
    found = [table.named(name) for name in names]
    missing = [name for name, index in zip(names, found, strict=True) if index is None]
    if not missing:
        return [index for index in found if index is not None]
    classic = names == [f"x{n}" for n in range(1, len(names) + 1)]
    if classic and (missing == names or table.named("x0") is not None):
        return None
    raise InputError(
        f"{table.name} has no column {listing([repr(name) for name in missing])}, which the "
        f"model needs. Its columns are {listing(table.names, 12)}."
    )


def _by_position(table: Table, schema: Schema) -> list[int]:
    names = [feature.name for feature in schema.features]
    whole = list(schema.columns) or [*names, *schema.targets]
    layouts = [names, whole, [name for name in whole if name not in schema.targets]]
    present = list(range(len(table.columns)))
    if table.has_header and layouts[2] == names:
        present = [index for index in present if not is_row_numbers(table, index)]
    for layout in layouts:
        if len(layout) == len(present):
            places = dict(zip(layout, present, strict=True))
            return [places[name] for name in names]
    raise InputError(
        f"{_needs(schema)}, or all {len(whole)} columns of its training data, "
        f"but {table.name} has {counted(len(present), 'column')}."
    )


def _needs(schema: Schema) -> str:
    names = [feature.name for feature in schema.features]
    return f"The model needs {counted(len(names), 'input')} ({listing(names, 12)})"


def _positions(feature: Feature) -> dict[str, int]:
    return {fold(category): place for place, category in enumerate(feature.categories)}


def _unknown(feature: Feature) -> str:
    known = listing(feature.categories, 12)
    return f"is not a category of {feature.name} that the model knows: {known}."
