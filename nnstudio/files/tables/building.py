"""Pack rows of text into columns, a few hundred rows at a time."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.errors import InputError
from nnstudio.files.tables.cells import decimal_marks, fold, number, reads_either_way
from nnstudio.files.tables.layout import Cells, Row, filled_width, find_layout, is_caption
from nnstudio.files.tables.limits import check_shape
from nnstudio.files.tables.table import Column, Table, counted, listing

SAMPLE_ROWS = 100
SAMPLE_CELLS = 20_000
BLOCK_ROWS = 250
BLOCK_CELLS = 100_000
MAX_WORDS = 10_000  # a column with more is of no use, so the rest need not be told apart
TOTALS = frozenset({"total", "totals", "grand total", "sum", "mean", "average"})


class ColumnBuilder:
    """A column that grows."""

    def __init__(self, thousands: str = "") -> None:
        self.thousands = thousands
        self.numbers = array("d")
        self.codes = array("i")  # as far as the last word
        self.words: dict[str, int] = {}

    def extend(self, cells: Sequence[str]) -> None:
        numbers = self._plain_numbers(cells)
        if numbers is None:
            values = {cell: number(cell, self.thousands) for cell in dict.fromkeys(cells)}
            words = [cell for cell, value in values.items() if value is None]
            if words:
                codes = dict.fromkeys(values, -1) | {word: self._code(word) for word in words}
                self._pad_codes()
                self.codes.fromlist([codes[cell] for cell in cells])
                values |= dict.fromkeys(words, math.nan)
            numbers = np.fromiter(map(values.get, cells), float, len(cells))
        self.numbers.frombytes(numbers.tobytes())

    def finish(self) -> Column:
        numbers = np.frombuffer(self.numbers)
        if not self.words:
            return Column.of_numbers(numbers)
        self._pad_codes()
        return Column(numbers, np.frombuffer(self.codes, np.intc), tuple(self.words))

    def _plain_numbers(self, cells: Sequence[str]) -> Floats | None:
        """A short cut to what `number` gives, for cells that are all plain numbers."""
        text = "\0".join(cells)
        if "_" in text or (self.thousands and self.thousands in text):
            return None
        plain = text.replace(",", ".").split("\0") if "," in text else cells
        with suppress(ValueError):
            return np.fromiter(map(float, plain), float, len(cells))
        return None

    def _code(self, cell: str) -> int:
        word = " ".join(cell.split())
        if len(self.words) >= MAX_WORDS and word not in self.words:
            word = "…"
        return self.words.setdefault(word, len(self.words))

    def _pad_codes(self) -> None:
        self.codes.extend(array("i", [-1]) * (len(self.numbers) - len(self.codes)))


def take_sample(rows: Iterator[Row]) -> list[Row]:
    """The first rows: enough to judge a table by, however wide it is."""
    sample, cells = [], 0
    for row in islice(rows, SAMPLE_ROWS):
        sample.append(row)
        cells += len(row[1])
        if cells > SAMPLE_CELLS and len(sample) >= 5:
            break
    return sample


def without_blanks(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def build_table(name: str, rows: Iterable[Row], separator: str, line_word: str = "line") -> Table:
    """Find the table among these rows, and pack it."""
    rows = without_blanks(rows)
    sample = take_sample(rows)
    if not sample:
        raise InputError(f"{name} has no rows of data.")
    check_shape(name, 1, max(len(cells) for _, cells in sample))
    layout = find_layout([cells for _, cells in sample])
    width, head = layout.width, sample[layout.start :]
    header = [] if layout.header is None else sample[layout.header][1]
    skipped = [line for i, (line, _) in enumerate(sample[: layout.start]) if i != layout.header]

    def data() -> Iterator[Row]:
        footer: list[Row] = []  # rows that are data only if more data follows
        for row in chain(head, rows):
            cells = row[1]
            if cells == header:  # files joined end to end
                skipped.append(row[0])
            elif _may_be_footer(cells, layout.needed, head):
                footer.append(row)
            else:
                if footer:
                    yield from map(fit, footer)
                    footer.clear()
                yield row if len(cells) == width else fit(row)
        skipped.extend(line for line, _ in footer)

    def fit(row: Row) -> Row:
        line, cells = row
        if len(cells) < layout.needed or filled_width(cells) > width:
            raise ragged(f"{name}, {line_word} {line}", len(cells), width)
        return line, (cells + [""] * width)[:width]

    table = pack(name, data(), width, _thousands_mark(name, head, separator, line_word))
    headings = _headings(header, layout.needed, width)
    while width > 1 and table.columns[width - 1].is_empty and not any(headings[width - 1 : width]):
        width -= 1
    notes = []
    if skipped:
        lines = listing([str(line) for line in skipped])
        notes.append(f"Skipped as a title or a remark: {line_word} {lines}.")
    return replace(
        table,
        columns=table.columns[:width],
        header=headings[:width],
        line_word=line_word,
        notes=tuple(notes),
    )


def pack(name: str, rows: Iterator[Row], width: int, thousands: str = "") -> Table:
    """A table of these rows, each of them `width` cells wide."""
    check_shape(name, 1, width)
    builders = [ColumnBuilder(thousands) for _ in range(width)]
    lines = array("i")
    while block := list(islice(rows, min(BLOCK_ROWS, BLOCK_CELLS // width))):
        lines.fromlist([line for line, _ in block])
        check_shape(name, len(lines), width)
        columns = zip(*(cells for _, cells in block), strict=True)
        for builder, cells in zip(builders, columns, strict=True):
            builder.extend(cells)
    if not lines:
        raise InputError(f"{name} has no rows of data.")
    return Table(name, tuple(b.finish() for b in builders), np.frombuffer(lines, np.intc))


def ragged(place: str, cells: int, width: int) -> InputError:
    return InputError(f"{place} has {counted(cells, 'cell')}, but the table has {width} columns.")


def _may_be_footer(cells: Cells, width: int, head: Sequence[Row]) -> bool:
    if cells[0].lower() in TOTALS:
        return not any(fold(other[0]) in TOTALS for _, other in head[:-2])
    return (len(cells) < width or not cells[width - 1]) and is_caption(cells, width)


def _headings(header: Cells, needed: int, width: int) -> tuple[str, ...]:
    if not header:
        return ()
    row_names = [""] if len(header) < needed else []
    cells = [" ".join(cell.split()) for cell in row_names + header]
    return tuple((cells + [""] * width)[:width])


def _thousands_mark(name: str, rows: Sequence[Row], separator: str, line_word: str) -> str:
    """Which of point and comma groups thousands in this table, if either does."""
    marks = decimal_marks(cell for _, cells in rows for cell in cells)
    if marks:
        return "".join({".", ","} - marks)
    if separator in {",", ";"}:
        return "," if separator == "," else ""
    for line, cells in rows:
        for cell in cells:
            if "," in cell and reads_either_way(cell):
                raise InputError(
                    f"{name}, {line_word} {line}: the comma in {cell!r} could mark decimals or "
                    "thousands. Save the numbers with decimal points and no thousands marks."
                )
    return ""
