"""Choose the inputs, targets and rows of a table, and say what was taken and left."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.data.dataset import Dataset, Feature, Schema
from nnstudio.errors import InputError
from nnstudio.files.tables import roles
from nnstudio.files.tables.limits import MAX_CATEGORIES
from nnstudio.files.tables.options import TableOptions
from nnstudio.files.tables.table import FEW, Mask, Table, counted, listing

ADVICE = " Correct it, empty the cell to drop the row, or leave the column out (--ignore)."
PLAIN = " Write the column's numbers without units or brackets, or leave it out (--ignore)."
CHOOSE = "Choose another target (--target-column)"


def to_dataset(table: Table, options: TableOptions | None = None) -> Dataset:
    """The complete rows of a table, split into inputs and targets."""
    options = options or TableOptions()
    if len(table) < 2:
        raise InputError(f"{table.name} has only one row. Learning needs at least two.")
    inputs, targets, left_out = _choose_columns(table, options)
    for index in sorted(inputs + targets):
        if not table.columns[index].is_text:
            table.numbers(index, ADVICE)
    rows, dropped_notes = _complete_rows(table, sorted(inputs + targets))
    classes, y = _targets(table, targets, rows, options.task)
    features, x = _inputs(table, inputs, rows)
    schema = Schema(
        features=features, targets=_names(table, targets), classes=classes, columns=table.names
    )
    notes = [
        *table.notes,
        *_taken(table, schema, len(x)),
        *(f"Left out {listing(_names(table, found))}: {why}." for why, found in left_out.items()),
        *dropped_notes,
        *_lone_classes(classes, y),
        *_doubts(table, inputs, targets, x, options),
    ]
    origin = {"data": table.path, **options.differences(TableOptions())} if table.path else {}
    return Dataset(
        name=Path(table.name).stem if table.path else table.name,
        schema=schema,
        x=x,
        y=y,
        notes=tuple(notes),
        dropped_rows=len(table) - len(x),
        origin=origin,
    )


def _names(table: Table, indices: Sequence[int]) -> tuple[str, ...]:
    return tuple(table.names[index] for index in indices)


def _choose_columns(
    table: Table, options: TableOptions
) -> tuple[list[int], list[int], dict[str, list[int]]]:
    """The inputs, the targets, and the other columns under the reason for leaving them out."""
    targets = list(dict.fromkeys(map(table.find, options.target_column)))
    ignored = set(map(table.find, options.ignore))
    for index in ignored.intersection(targets):
        raise InputError(f"{table.names[index]} cannot be both a target and ignored.")
    inputs: list[int] = []
    left_out: dict[str, list[int]] = {}
    for index, column in enumerate(table.columns):
        if index in targets:
            continue
        if index in ignored:
            left_out.setdefault("as asked", []).append(index)
        elif column.is_empty:
            left_out.setdefault("empty", []).append(index)
        elif roles.is_row_numbers(table, index):
            left_out.setdefault("row numbers", []).append(index)
        elif roles.is_remarks(table, index):
            left_out.setdefault("remarks", []).append(index)
        else:
            inputs.append(index)
    if not targets:
        last = len(table.columns) - 1
        if last in left_out.get("empty", []) and not roles.is_remarks(table, last):
            raise InputError(
                f"The target of {table.name}, {table.names[last]}, is empty. {CHOOSE}."
            )
        inputs, targets = inputs[: -table.targets], inputs[-table.targets :]
    texts = [index for index in inputs if table.columns[index].is_text]
    for index in texts:
        if roles.is_dressed_numbers(table.columns[index]):
            table.numbers(index, PLAIN)
    if names := [index for index in texts if roles.is_names(table.columns[index])]:
        left_out["too many different values for categories, as with names or IDs"] = names
        inputs = sorted(set(inputs) - set(names))
    if len(table.columns) == 1:
        raise InputError(
            f"{table.name} needs a column of inputs beside the target, but each row is one cell, "
            f"such as {table.columns[0].cell(0)[:40]!r}. Put commas, semicolons, tabs or spaces "
            "between the cells, and no quotation marks around a whole row."
        )
    if not inputs:
        reasons = "".join(f"; {listing(_names(table, i))}: {why}" for why, i in left_out.items())
        raise InputError(
            f"{table.name} needs a column of inputs beside the target, but has none "
            f"({counted(len(table.columns), 'column')} found{reasons})."
        )
    return inputs, targets, left_out


def _complete_rows(table: Table, used: Sequence[int]) -> tuple[Mask, list[str]]:
    """The rows without a gap in the columns that are used, and a note on the others."""
    incomplete = np.zeros(len(table), bool)
    counts = {}
    for index in used:
        gaps = table.columns[index].gaps()
        incomplete |= gaps
        if count := np.count_nonzero(gaps):
            counts[index] = int(count)
    if not counts:
        return ~incomplete, []
    worst = sorted(counts, key=counts.__getitem__, reverse=True)
    where = listing([f"{counts[index]:,} in {table.names[index]}" for index in worst])
    dropped = int(incomplete.sum())
    if len(table) - dropped < 2:
        raise InputError(
            f"{table.name} has fewer than two complete rows (missing cells: {where}). "
            "Fill them in, or leave those columns out (--ignore)."
        )
    row = int(incomplete.argmax())
    first = table.place(row, next(index for index in counts if table.columns[index].gaps()[row]))
    note = f"Dropped {counted(dropped, 'row')} with missing cells ({where}), the first at {first}."
    return ~incomplete, [note]


def _targets(
    table: Table, targets: Sequence[int], rows: Mask, task: str
) -> tuple[tuple[str, ...], Floats]:
    """The classes, if the task is to classify, and the target values."""
    column = table.columns[targets[0]]
    subject = f"The target of {table.name}, {listing(_names(table, targets))},"
    if task == "classify" and len(targets) > 1:
        raise InputError(f"Classes come from one target column, not from {len(targets)}.")
    if (
        task == "regress"
        or len(targets) > 1
        or not (task == "classify" or roles.looks_like_classes(column))
    ):
        advice = " Regression, which several targets imply, needs numbers."
        y = np.column_stack([table.numbers(index, advice)[rows] for index in targets])
        for row, place in np.argwhere(np.isnan(y))[:1]:
            raise table.fault(np.flatnonzero(rows)[row], targets[place], f"is no number.{advice}")
        if (y == y[0]).all():
            raise InputError(f"{subject} is the same in every row: there is nothing to learn.")
        return (), y
    values = roles.count_values(column)
    if values > MAX_CATEGORIES or values == len(table) > FEW:
        remedy = "" if column.is_text else " or predict a number (--task regress)"
        raise InputError(f"{subject} has too many different values for classes. {CHOOSE}{remedy}.")
    classes, labels = column.categories(rows)
    if len(classes) < 2:
        raise InputError(
            f"{subject} has only one class, {classes[0]!r}, in its complete rows. "
            f"{CHOOSE} or add examples of another class."
        )
    return classes, labels.astype(np.float64)[:, None]


def _inputs(table: Table, inputs: Sequence[int], rows: Mask) -> tuple[tuple[Feature, ...], Floats]:
    x = np.empty((np.count_nonzero(rows), len(inputs)))
    features = []
    for place, index in enumerate(inputs):
        column = table.columns[index]
        categories: tuple[str, ...] = ()
        if column.is_text:
            categories, x[:, place] = column.categories(rows)
        else:
            x[:, place] = column.numbers[rows]
        features.append(Feature(name=table.names[index], categories=categories))
    return tuple(features), x


def _taken(table: Table, schema: Schema, rows: int) -> list[str]:
    inputs = [feature.name for feature in schema.features]
    goal = "as a number" if len(schema.targets) == 1 else "as numbers"
    if schema.classes:
        goal = f"as one of {len(schema.classes)} classes ({listing(schema.classes)})"
    which, target = f" ({listing(inputs)})", listing(schema.targets)
    if table.targets_from and not table.has_header and schema.targets == table.names[len(inputs) :]:
        which, target = "", table.targets_from  # the user never saw these as columns of one table
    notes = [
        f"Took {counted(rows, 'row')} with {counted(len(inputs), 'input')}{which}.",
        f"Predicting {target}, {goal}.",
    ]
    texts = [f"{f.name} ({listing(f.categories, 4)})" for f in schema.features if f.categories]
    if texts:
        notes.append(f"Read as categories: {listing(texts)}.")
    return notes


def _lone_classes(classes: Sequence[str], y: Floats) -> list[str]:
    if not classes or len(y) < 5 * len(classes):
        return []
    counts = np.bincount(y[:, 0].astype(int))
    lone = [repr(name) for name, count in zip(classes, counts, strict=True) if count == 1]
    return [f"Only one row has the class {listing(lone)}. Is it a slip?"] if lone else []


def _doubts(
    table: Table, inputs: Sequence[int], targets: Sequence[int], x: Floats, options: TableOptions
) -> list[str]:
    """What was taken as it stands, but may not be what the user meant."""
    notes = []
    varies = (x[:100] != x[0]).any(axis=0)
    constant = [i for k, i in enumerate(inputs) if not varies[k] and (x[:, k] == x[0, k]).all()]
    if constant:
        names = listing(_names(table, constant))
        notes.append(f"The same in every row, so of no help in learning: {names}.")
    if not table.has_header and len(inputs) > max(100, 10 * len(table)):
        notes.append("Each row was taken as one example, although there are far more columns.")
    first = table.columns[inputs[0]]
    if inputs[0] == 0 and len(inputs) > 1 and len(table) > FEW and roles.is_serial(first):
        notes.append(f"If {table.names[0]} is an ID, leave it out (--ignore 1).")
    if not options.target_column and table.targets == 1:
        other = roles.other_target(table, targets[0], inputs)
        if other is not None:
            notes.append(f"The target may be {table.names[other]} (--target-column {other + 1}).")
    target = table.columns[targets[0]]
    guessed = options.task == "auto" and len(targets) == 1 and not target.is_text
    if guessed and target.has_few_whole_numbers() and roles.count_values(target) > 3:
        notes.append("If the target is an amount, predict it as a number (--task regress).")
    return notes
