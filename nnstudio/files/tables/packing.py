"""Pack rows of text into compact columns, a few hundred rows at a time."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.errors import InputError
from nnstudio.files.tables.cells import number
from nnstudio.files.tables.layout import Row
from nnstudio.files.tables.limits import check_shape
from nnstudio.files.tables.table import Column, Table, counted

BLOCK_ROWS = 500
BLOCK_CELLS = 500_000  # each block costs a step for each column, so a wide one must not be short
MAX_WORDS = 10_000  # a column with more is of no use, so the rest need not be told apart

Piece = list[str] | Floats  # the next cells of a column, as text or already as numbers


class ColumnPacker:
    """A column that grows."""

    def __init__(self, thousands: str = "") -> None:
        self.thousands = thousands
        self.numbers = array("d")
        self.codes = array("i")  # as far as the last word
        self.words: dict[str, int] = {}
        self.plain = True  # only plain numbers so far

    def extend(self, cells: Piece) -> None:
        numbers = self._read(cells) if isinstance(cells, list) else cells
        self.numbers.frombytes(numbers.tobytes())

    def finish(self) -> Column:
        numbers = np.frombuffer(self.numbers)
        if not self.words:
            return Column.of_numbers(numbers)
        self._pad_codes()
        return Column(numbers, np.frombuffer(self.codes, np.intc), tuple(self.words))

    def _read(self, cells: list[str]) -> Floats:
        text = "\0".join(cells)
        if "_" not in text and not (self.thousands and self.thousands in text):
            with suppress(ValueError):  # a short cut to what `number` gives
                plain = text.replace(",", ".").split("\0") if "," in text else cells
                return np.fromiter(map(float, plain), float, len(cells))
        self.plain = False
        values = {cell: number(cell, self.thousands) for cell in dict.fromkeys(cells)}
        if words := [cell for cell, value in values.items() if value is None]:
            codes = dict.fromkeys(values, -1) | {word: self._code(word) for word in words}
            self._pad_codes()
            self.codes.fromlist([codes[cell] for cell in cells])
            values |= dict.fromkeys(words, math.nan)
        return np.fromiter(map(values.get, cells), float, len(cells))

    def _code(self, cell: str) -> int:
        word = " ".join(cell.split())
        if len(self.words) >= MAX_WORDS and word not in self.words:
            word = "…"
        return self.words.setdefault(word, len(self.words))

    def _pad_codes(self) -> None:
        self.codes.extend(array("i", [-1]) * (len(self.numbers) - len(self.codes)))


class Packer:
    """A table that grows."""

    def __init__(self, name: str, width: int, thousands: str = "") -> None:
        check_shape(name, 1, width)
        self.name = name
        self.thousands = thousands
        self.columns = [ColumnPacker(thousands) for _ in range(width)]
        self.lines = array("i")
        self.block_rows = min(BLOCK_ROWS, BLOCK_CELLS // width)

    def add_rows(self, rows: Iterator[Row]) -> None:
        """Add rows that are exactly as wide as the table."""
        while block := list(islice(rows, self.block_rows)):
            lines, cells = zip(*block, strict=True)
            self.add_columns(lines, map(list, zip(*cells, strict=True)))

    def add_columns(self, lines: Sequence[int], pieces: Iterable[Piece]) -> None:
        self.lines.fromlist(list(lines))
        check_shape(self.name, len(self.lines), len(self.columns))
        for column, piece in zip(self.columns, pieces, strict=True):
            column.extend(piece)

    def finish(self) -> Table:
        if not self.lines:
            raise no_rows(self.name)
        columns = tuple(column.finish() for column in self.columns)
        return Table(self.name, columns, np.frombuffer(self.lines, np.intc))


def no_rows(name: str) -> InputError:
    return InputError(f"{name} has no rows of data.")


def ragged(place: str, cells: int, width: int) -> InputError:
    return InputError(f"{place} has {counted(cells, 'cell')}, but the table has {width} columns.")
