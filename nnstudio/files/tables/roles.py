"""What a column looks like: row numbers, names, or something to predict."""

import re
from collections.abc import Sequence

import numpy as np

from nnstudio.files.tables.cells import fold
from nnstudio.files.tables.limits import MAX_CATEGORIES
from nnstudio.files.tables.table import FEW, Column, Table

_INDEX_HEADING = re.compile(r"id|index|idx|unnamed: \d+|#|")
_COUNTER_HEADING = re.compile(r".*id|row|no|nr|number")
_REMARKS_HEADING = re.compile(r"(remark|comment|note)s|remark|comment")
_TARGET_HEADING = re.compile(
    r"(class|label|target|species|outcome|output|result|diagnosis|survived|y)(e?s)?[ _]?\d*"
)
_DRESSED_NUMBER = re.compile(r"[(\[]?[-+−]?\d+([.,]\d+)?(\s?[^\d\s]{1,5}|D[-+]\d+)")
MIN_COUNT = 10  # fewer rows than this may count up by chance


def is_row_numbers(table: Table, index: int) -> bool:
    """Whether a column only numbers the rows. In a sorted file it would give the answer away."""
    column = table.columns[index]
    if not table.has_header:
        # With no heading to go by: the first column, unless it is the only input or one of many.
        others = table.columns[1:]
        long_enough = len(table) >= MIN_COUNT and len(others) > 1
        return index == 0 and long_enough and counts_up(column) and not any(map(_steps, others))
    heading = fold(table.header[index])
    if _INDEX_HEADING.fullmatch(heading):
        return counts_up(column) or (is_serial(column) and (index == 0 or heading == "id"))
    return bool(_COUNTER_HEADING.fullmatch(heading)) and len(table) > 2 and counts_up(column)


def is_remarks(table: Table, index: int) -> bool:
    column = table.columns[index]
    heading = _REMARKS_HEADING.fullmatch(fold(table.names[index]))
    return bool(heading) and (column.is_text or column.is_empty)


def counts_up(column: Column) -> bool:
    return column.numbers[0] in (0, 1) and _steps(column)


def _steps(column: Column) -> bool:
    numbers = column.numbers
    return all(np.array_equal(part[:-1] + 1, part[1:]) for part in (numbers[:3], numbers))


def is_serial(column: Column) -> bool:
    """Whether a column holds whole numbers, hardly any of them twice."""
    numbers = column.numbers[~np.isnan(column.numbers)]
    whole = len(numbers) > 0 and bool((numbers == np.round(numbers)).all())
    return whole and 1 + int(np.count_nonzero(np.diff(np.sort(numbers)))) >= 0.9 * len(numbers)


def count_values(column: Column) -> int:
    """How many different values there are. Past the limit on categories, only a lower bound."""
    return len(set(map(fold, column.words))) + len(column.distinct_numbers(MAX_CATEGORIES))


def is_names(column: Column) -> bool:
    """Whether a column of text has too many different values to be categories."""
    values, cells = count_values(column), np.count_nonzero(~column.gaps())
    return bool(values > min(MAX_CATEGORIES, max(FEW, cells / 2)) or values == cells > 3)


def is_dressed_numbers(column: Column) -> bool:
    """Whether a column of text is really amounts, such as 150 cm or (1.25)."""
    matches = [_DRESSED_NUMBER.fullmatch(word) for word in column.words[:100]]
    endings = {match and match[2].rstrip("0123456789+-") for match in matches}
    if len(endings) != 1 or None in endings or column.nominal:
        return False
    return is_names(column) or count_values(column) > FEW


def looks_like_classes(column: Column) -> bool:
    return column.is_text or column.has_few_whole_numbers()


def other_target(table: Table, target: int, inputs: Sequence[int]) -> int | None:
    """An input that may well be the real target."""
    named = [i for i in (target, *inputs) if _TARGET_HEADING.fullmatch(fold(table.names[i]))]
    chosen, first = table.columns[target], table.columns[inputs[0]]
    if len(table) <= FEW:
        return None
    if named:
        # Beside x, an input called y is a coordinate.
        others = [i for i in named if i != target and fold(table.names[i]) != "y"]
        if others or target in named:
            return next(iter(others), None)
    if not looks_like_classes(chosen):
        texts = (index for index in inputs if table.columns[index].is_text)
        return inputs[0] if looks_like_classes(first) else next(texts, None)
    rest = [table.columns[index] for index in inputs[1:]]
    stands_out = first.is_text and not any(column.is_text for column in rest)
    return inputs[0] if stands_out else None
