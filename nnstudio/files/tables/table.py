"""A table as the file has it, before any column is given a role."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nnstudio.arrays import Floats, Ints
from nnstudio.errors import InputError
from nnstudio.files.tables.cells import GAPS_AMONG_NUMBERS, fold, spell

Progress = Callable[[float], object]  # told the fraction done; may raise to cancel
Mask = NDArray[np.bool_]

FEW = 20  # at most this many different whole numbers can stand for classes


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a number, a word or, if neither, a gap."""

    numbers: Floats  # NaN where there is no number
    codes: Ints  # positions in `words`; -1 where there is no word
    words: tuple[str, ...] = ()
    nominal: bool = False  # the file declares that these are categories

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Column":
        return cls(numbers, np.broadcast_to(np.int32(-1), len(numbers)))

    def cell(self, row: int) -> str:
        if self.codes[row] >= 0:
            return self.words[self.codes[row]]
        return "" if np.isnan(self.numbers[row]) else spell(self.numbers[row])

    def word_rows(self) -> Ints:
        """The rows with a word that does not just stand for a missing number."""
        if not self.words:
            return np.empty(0, np.int64)
        real = np.array([fold(word) not in GAPS_AMONG_NUMBERS for word in self.words] + [False])
        return np.flatnonzero(real[self.codes])

    def gaps(self, rows: slice = slice(None)) -> Mask:
        no_number = np.isnan(self.numbers[rows])
        return no_number & (self.codes[rows] < 0) if self.is_text else no_number

    @cached_property
    def is_empty(self) -> bool:
        return not self.words and bool(np.isnan(self.numbers).all())

    @cached_property
    def is_text(self) -> bool:
        """Whether the words belong here, as in 2, 4, more, or are slips among numbers."""
        if self.nominal or not self.words:
            return self.nominal
        words, numbers = len(self.word_rows()), np.count_nonzero(~np.isnan(self.numbers))
        if numbers == 0 or words > numbers:
            return True
        common = words >= max(5, numbers / 5)
        return common and (self.has_few_whole_numbers() or len(self.words) > FEW)

    def has_few_whole_numbers(self) -> bool:
        values = self.distinct_numbers(FEW)
        return len(values) <= FEW and bool((values == np.round(values)).all())

    def distinct_numbers(self, enough: int) -> Floats:
        """The different numbers in order: all of them, or at least more than `enough`."""
        present = self.numbers[~np.isnan(self.numbers)]
        first = np.unique(present[: 10 * enough])
        return first if len(first) > enough else np.unique(present)

    def categories(self, rows: Mask) -> tuple[tuple[str, ...], Ints]:
        """The different values in these rows, which have no gaps, and each row's position in them.

        Numbers come first, in order. A word with several spellings goes by the commonest.
        """
        numbers, codes = self.numbers[rows], self.codes[rows]
        values = np.unique(numbers[codes < 0])
        counts = np.bincount(codes[codes >= 0], minlength=len(self.words))
        spellings: dict[str, str] = {}
        for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
            spellings.setdefault(fold(self.words[code]), self.words[code])
        places = {key: place for place, key in enumerate(sorted(spellings), len(values))}
        of_word = np.array([places.get(fold(word), -1) for word in self.words] + [-1])
        positions = np.where(codes < 0, np.searchsorted(values, numbers), of_word[codes])
        return (*map(spell, values), *(spellings[key] for key in places)), positions


@dataclass(frozen=True, eq=False)
class Table:
    """Every column of a file. Blank rows, comments and titles are gone."""

    name: str
    columns: tuple[Column, ...]
    lines: Ints  # where each row stands in the file, from 1
    header: tuple[str, ...] = ()  # one cell for each column, if the file names them
    line_word: str = "line"  # or "row", in a sheet or a matrix
    notes: tuple[str, ...] = ()
    path: str | None = None
    targets: int = 1  # how many of the last columns are targets, unless the user chooses
    targets_from: str = ""  # the array or the file that those came from, if they have no heading
    free_form: bool = False  # text or a sheet, where nothing declares which row is the header
    sheets: tuple[str, ...] = ()  # of a workbook: those that are visible and not empty
    sheet: str = ""  # the one that was read

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def has_header(self) -> bool:
        return bool(self.header)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A different name for each column."""
        header = self.header or ("",) * len(self.columns)
        names = [cell or unnamed(index) for index, cell in enumerate(header)]
        counts = Counter(names)
        return tuple(
            name if counts[name] == 1 else f"{name} ({unnamed(index)})"
            for index, name in enumerate(names)
        )

    def preview(self, rows: int = 50, columns: int = 100) -> list[list[str]]:
        """The top left corner as text, with gaps empty."""
        shown = self.columns[:columns]
        return [[column.cell(row) for column in shown] for row in range(min(rows, len(self)))]

    def named(self, name: str) -> int | None:
        """The column of this name. Letter case counts only where it tells two columns apart."""
        found = self._by_folded_name.get(_fold_name(name), [])
        if len(found) > 1:
            found = [index for index in found if self.names[index] == name]
        return found[0] if found else None

    def find(self, wanted: str) -> int:
        """The column that a user means by a name or by a number from 1."""
        wanted = wanted.strip()
        if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(self.columns):
            return int(wanted) - 1
        index = self.named(wanted)
        if index is None:
            names = f"one of {listing(self.names, 12)}, or " if self.has_header else ""
            raise InputError(
                f"{self.name} has no column {wanted!r}. "
                f"Give {names}a number from 1 to {len(self.columns)}."
            )
        return index

    def reference(self, index: int) -> str:
        """How to ask `find` for a column: by its name, unless that could be misread."""
        name = self.names[index]
        clear = self.has_header and name[0].isalpha() and self.named(name) == index
        return name if clear else str(index + 1)

    def numbers(self, index: int, advice: str = "") -> Floats:
        """A column that must hold only finite numbers and gaps."""
        column = self.columns[index]
        for row in column.word_rows()[:1]:
            if row == 0 and self.free_form and not self.has_header:
                advice += " If that row names the columns, say so (--header yes)."
            raise self.fault(row, index, f"is not a number.{advice}")
        for row in np.flatnonzero(np.isinf(column.numbers))[:1]:
            raise self.fault(row, index, f"is not a finite number.{advice}")
        return column.numbers

    def place(self, row: int, index: int) -> str:
        name = f" ({self.header[index]})" if self.header and self.header[index] else ""
        return f"{self.line_word} {self.lines[row]}, column {index + 1}{name}"

    def fault(self, row: int, index: int, cause: str) -> InputError:
        cell = self.columns[index].cell(row)[:60]
        return InputError(f"{self.name}, {self.place(row, index)}: {cell!r} {cause}")

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            found.setdefault(_fold_name(name), []).append(index)
        return found


def _fold_name(name: str) -> str:
    return fold(name.replace("_", " "))


def unnamed(index: int) -> str:
    """What a column without a heading is called."""
    return f"column {index + 1}"


def listing(names: Sequence[str], most: int = 6) -> str:
    """Names for a sentence, cut short if there are many."""
    if len(names) > most:
        return f"{', '.join(names[: most - 2])}, ..., {names[-1]}"
    return ", ".join(names)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
