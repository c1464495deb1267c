"""Tables made from arrays, whose examples may lie in rows or in columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.arrays import Array
from nnstudio.errors import InputError
from nnstudio.files.tables.limits import check_shape
from nnstudio.files.tables.packing import BLOCK_ROWS, ColumnPacker
from nnstudio.files.tables.table import Column, Table, listing

INPUT_NAMES = ("x", "xi", "data", "inputs", "features", "x_train", "xtrain")
TARGET_NAMES = ("y", "tau", "target", "targets", "labels", "label", "t", "y_train", "ytrain")


def from_variables(name: str, variables: Mapping[str, Array]) -> Table:
    """One table from a file's arrays: a matrix alone, or a matrix and then its targets."""
    arrays = {key: array for key, array in variables.items() if array.size > 1}
    if not arrays:
        raise InputError(f"{name} holds no matrix of numbers.")
    if len(arrays) == 1:
        return _from_matrix(name, _as_matrix(name, *arrays.values()))
    by_name = {key.lower(): key for key in arrays}
    x_key = next((by_name[key] for key in INPUT_NAMES if key in by_name), None)
    x_key = x_key or max(arrays, key=lambda key: arrays[key].size)
    x = _as_matrix(name, arrays[x_key])
    named = [by_name[key] for key in TARGET_NAMES if by_name.get(key, x_key) != x_key]
    fitting = [key for key in arrays if key != x_key and arrays[key].size in x.shape]
    if not named and len(fitting) != 1:
        shapes = [f"{key} ({'×'.join(map(str, array.shape))})" for key, array in arrays.items()]
        raise InputError(
            f"{name} holds {listing(shapes)}, and it is not clear which are the inputs and the "
            "targets. Save them as X and y."
        )
    y_key = (named or fitting)[0]
    y = _as_matrix(name, arrays[y_key])
    turn_x, turn_y = _orientation(f"{x_key} in {name}", x.shape, y_key, y.shape)
    table = _joined(
        _from_matrix(name, x.T if turn_x else x), _from_matrix(name, y.T if turn_y else y), turn_x
    )
    note = f"Took the inputs from {x_key} and the targets from {y_key}"
    if others := [key for key in arrays if key not in {x_key, y_key}]:
        note += f", and left out {listing(others)}"
    return replace(table, notes=(note + ".", *table.notes), targets_from=y_key)


def from_arrays(x: ArrayLike, y: ArrayLike, names: Sequence[str] = ()) -> Table:
    """A table from a program's inputs and targets, each with one row for each example."""
    inputs, targets = (_from_matrix("arrays", _given(*pair)) for pair in (("x", x), ("y", y)))
    features, outputs = len(inputs.columns), len(targets.columns)
    if len(inputs) != len(targets):
        raise InputError(f"x has {len(inputs):,} rows, but y has {len(targets):,}.")
    if len(names) not in (0, features):
        raise InputError(f"x has {features} columns, but there are {len(names)} names.")
    header = (
        *(map(str, names) if len(names) else (f"x{n + 1}" for n in range(features))),
        *(["y"] if outputs == 1 else (f"y{n + 1}" for n in range(outputs))),
    )
    return replace(_joined(inputs, targets, turned=False), header=header)


def _given(name: str, values: ArrayLike) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length.") from None
    if not array.ndim or not array.size:
        raise InputError(f"{name} should have one row for each example.")
    if array.dtype == object:  # numbers, text and None together
        array = np.where(np.equal(array, np.array(None)), "", array).astype(str)
    return _as_matrix(name, array)


def join_targets(inputs: Table, targets: Table) -> Table:
    """One table from two, with the targets last. Their length says which way the examples lie."""
    shapes = [(len(table), len(table.columns)) for table in (inputs, targets)]
    try:
        turn_x, turn_y = _orientation(inputs.name, shapes[0], targets.name, shapes[1])
    except InputError as error:  # a skipped line may be the cause
        notes = (f" {table.name}: {note}" for table in (inputs, targets) for note in table.notes)
        raise InputError(f"{error}{''.join(notes)}") from None
    for index, column in enumerate(targets.columns):
        if not column.is_text:
            targets.numbers(index)  # here a fault is still blamed on the right file
    return _joined(
        _turned(inputs) if turn_x else inputs, _turned(targets) if turn_y else targets, turn_x
    )


def _orientation(
    x_name: str, x: tuple[int, ...], y_name: str, y: tuple[int, ...]
) -> tuple[bool, bool]:
    """Whether the inputs, and whether the targets, have their examples in columns."""
    turn_y = y[1] > y[0]
    examples = max(y)
    if examples not in x:
        raise InputError(
            f"{y_name} has {examples:,} targets, but {x_name} has {x[0]:,} rows and "
            f"{x[1]:,} columns. One of the two must match."
        )
    return (turn_y if x[0] == x[1] else x[0] != examples), turn_y


def _joined(inputs: Table, targets: Table, turned: bool) -> Table:
    header: tuple[str, ...] = ()
    if inputs.has_header:
        header = inputs.header + (targets.header or ("target",) * len(targets.columns))
    note = ("Each column of the inputs is one example.",) if turned else ()
    return replace(
        inputs,
        columns=inputs.columns + targets.columns,
        header=header,
        notes=inputs.notes + targets.notes + note,
        targets=len(targets.columns),
        targets_from=targets.name,
    )


def _turned(table: Table) -> Table:
    has_words = any(column.words for column in table.columns)
    if len(table) == 1 and has_words and not any(c.numbers[0] % 1 > 0 for c in table.columns):
        # A row of labels. Beside fractions, a word is a slip.
        matrix = np.array(table.preview(1, len(table.columns))).T
    else:
        matrix = np.stack([table.numbers(index) for index in range(len(table.columns))])
    return replace(_from_matrix(table.name, matrix), notes=table.notes, path=table.path)


def _as_matrix(name: str, array: Array) -> Array:
    """A vector becomes a column, and each image of a stack becomes a row."""
    if array.dtype.kind not in "biufUS" and not array.dtype.names:
        raise InputError(f"{name} holds {array.dtype} values, not real numbers or text.")
    return array.reshape(len(array), -1)


def _from_matrix(name: str, matrix: Array) -> Table:
    fields = matrix.dtype.names or ()
    check_shape(name, len(matrix), len(fields) or matrix.shape[1])
    vectors = [_as_matrix(name, matrix[key])[:, 0] for key in fields] if fields else matrix.T
    lines = np.arange(1, len(matrix) + 1)
    return Table(name, tuple(map(_column, vectors)), lines, fields, "row")


def _column(vector: Array) -> Column:
    if vector.dtype.kind in "biuf":
        return Column.of_numbers(vector.astype(np.float64))
    packer = ColumnPacker()
    for start in range(0, len(vector), BLOCK_ROWS):
        packer.extend(vector[start : start + BLOCK_ROWS].astype(str).tolist())
    return packer.finish()
