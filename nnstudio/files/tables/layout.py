"""Tell from the first rows where a table starts, how wide it is and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from nnstudio.files.tables.cells import GAPS_AMONG_NUMBERS, fold, is_number, is_word, number
from nnstudio.files.tables.options import Header

Cells = list[str]
Row = tuple[int, Cells]  # a line number and what is on that line

# What stands under a heading: a unit, or a piece of a ruled line.
_UNIT = re.compile(r"\W*|[(\[].*|[kcmµμn]?[mgsl][23²³]?(/\w+)?|h|min|°\w?|years|days")


@dataclass(frozen=True)
class Layout:
    width: int
    needed: int  # the width without columns that are empty to the right of the table
    start: int  # how many rows come before the data
    header: int | None  # which of those names the columns


def find_layout(rows: Sequence[Cells], has_header: Header = "auto") -> Layout:
    """The layout of a table that begins with these rows, none of them blank."""
    width = usual_width(rows)
    full = [row for row in rows if len(row) == width]
    needed = max(map(filled_width, full))
    start = _first_data_row(rows, full, needed)
    # R writes no heading above its row names, so a header may be one cell short.
    shortest = needed - _are_row_names([row[0] for row in rows[start:]])
    fitting = [
        index
        for index, row in enumerate(rows[:start])
        if shortest <= len(row)
        and filled_width(row) <= width
        and _headings(row) >= min(2, needed - (not row[0]))
    ]
    header = max(reversed(fitting), key=lambda index: _names(rows[index]), default=None)
    if has_header == "yes" and header is None:
        return Layout(width, needed, start + 1, start)
    if has_header == "no" and header is not None:
        return Layout(width, needed, header, None)
    return Layout(width, needed, start, header)


def usual_width(rows: Sequence[Cells]) -> int:
    """The commonest number of cells. Rows with numbers count for more than titles."""
    votes: Counter[int] = Counter()
    for row in rows:
        votes[len(row)] += 3 if any(map(is_number, row)) else 1
    return max(votes, key=lambda width: (votes[width], width > 1))


def filled_width(row: Cells) -> int:
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def is_caption(row: Cells, width: int) -> bool:
    """Whether this is one piece of text on its own, such as a title or a footnote."""
    filled = [cell for cell in row if cell.strip()]
    alone = width > 2 or len(row) < width
    return alone and len(filled) == 1 and is_word(filled[0])


def _are_row_names(cells: Cells) -> bool:
    if len(set(cells)) < len(cells):
        return False
    if all(map(str.isdecimal, cells)):
        return len(cells) > 10 or cells == [str(n + 1) for n in range(len(cells))]
    return all(map(is_word, cells))


def _headings(row: Cells) -> int:
    """How many different names a row offers. A unit such as (cm) is no name."""
    return len({cell.strip() for cell in row if cell.strip()[:1] not in "(["})


def _names(row: Cells) -> int:
    """Stricter than `_headings`, for choosing between a header and the row under it."""
    return len({cell for cell in map(str.strip, row) if not _UNIT.fullmatch(cell)})


def _first_data_row(rows: Sequence[Cells], full: Sequence[Cells], needed: int) -> int:
    columns = list(zip(*full[len(full) > 1 :], strict=True))
    numeric = [2 * sum(map(is_number, column)) >= max(1, _words(column)) for column in columns]
    after_header = False
    for index, row in enumerate(rows):
        if is_caption(row, needed):
            continue
        among_numbers = [cell for cell, wanted in zip(row, numeric, strict=False) if wanted]
        numbers = sum(map(is_number, among_numbers))
        if numbers:
            among_numbers = [cell for cell in among_numbers if fold(cell) not in GAPS_AMONG_NUMBERS]
        words = _words(among_numbers)
        if _is_numbered_header(row, rows[index + 1 :]) and not after_header:
            return index + 1
        if any(numeric) and len(row) != len(numeric):
            is_data = numbers > _words(row) or (after_header and numbers > 0)
        elif any(numeric):
            is_data = not words or numbers > words or (after_header and numbers > 0)
            is_data |= numbers > 0 and _recurs(row, rows[index + 1 :])
        else:
            is_data = after_header or (len(row) >= needed and _recurs(row, rows[index + 1 :]))
        if is_data:
            return index
        after_header |= needed <= filled_width(row) <= len(numeric)
    return min(1, len(rows) - 1) if after_header else 0


def _words(cells: Sequence[str]) -> int:
    return sum(map(is_word, cells))


def _recurs(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a word of this row comes again in its column, as a category does."""
    words = {index: fold(cell) for index, cell in enumerate(row) if is_word(cell)}
    return any(
        fold(other[index]) == word
        for other in below
        if other != row and len(other) == len(row)
        for index, word in words.items()
    )


def _is_numbered_header(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether the columns are headed 0, 1, 2 and so on, as pandas heads those without names."""
    places = [index for index, cell in enumerate(row) if is_number(cell)]
    counting = [row[index] for index in places] == [str(n) for n in range(len(places))]
    if not counting or len(places) < 2 or not below or _recurs(row, below):
        return False
    if len(places) < filled_width(row):
        return len(places) > 2 or not row[0] or _words(row) > _words(below[0]) or _fractions(below)
    return len(places) > 2 and _fractions(below)


def _fractions(rows: Sequence[Cells]) -> bool:
    """Whether most rows start with a number that is not whole."""
    return 2 * sum((number(row[0]) or 0) % 1 > 0 for row in rows) > len(rows)
