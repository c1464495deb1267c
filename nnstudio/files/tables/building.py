"""Build a table from rows of text, leaving out what stands above, between and below its rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from nnstudio.errors import InputError
from nnstudio.files.tables.cells import decimal_marks, is_number, is_word, reads_either_way
from nnstudio.files.tables.layout import Cells, Row, filled_width, find_layout, is_caption
from nnstudio.files.tables.limits import check_shape
from nnstudio.files.tables.options import Header
from nnstudio.files.tables.packing import Packer, no_rows, ragged
from nnstudio.files.tables.table import Table, listing

SAMPLE_ROWS = 100
SAMPLE_CELLS = 20_000
TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")


class TableBuilder:
    """Takes its layout from the first rows. More may be added later."""

    def __init__(
        self, name: str, rows: Iterable[Row], separator: str, line_word: str, header: Header
    ) -> None:
        rows = without_blanks(rows)
        sample = take_sample(rows)
        if not sample:
            raise no_rows(name)
        check_shape(name, 1, max(len(cells) for _, cells in sample))
        self.name, self.line_word = name, line_word
        self.layout = find_layout([cells for _, cells in sample], header)
        above, data = sample[: self.layout.start], sample[self.layout.start :]
        self.header = [] if self.layout.header is None else above.pop(self.layout.header)[1]
        self.guessed = header == "auto"
        if self.guessed and above and not self.header and separator in {",", ";", "\t"}:
            _check_title(f"{name}, {line_word}", above[-1], data[0])
        self.skipped = [line for line, _ in above]
        self.footer: list[Row] = []  # rows that are data only if more data follows
        # A word such as "mean" may also be a category of the first column.
        self.totals = set(TOTALS) - {cells[0].lower() for _, cells in data[: len(data) // 2 + 1]}
        thousands = _thousands_mark(f"{name}, {line_word}", data, separator)
        self.packer = Packer(name, self.layout.width, thousands)
        self.add(chain(data, rows))

    def add(self, rows: Iterable[Row]) -> None:
        self.packer.add_rows(self._data(without_blanks(rows)))

    def finish(self) -> Table:
        table = self.packer.finish()
        width = self.layout.width
        headings = self._headings()
        while width > 1 and table.columns[width - 1].is_empty and not headings[width - 1]:
            width -= 1
        skipped = listing([str(line) for line in self.skipped + [row[0] for row in self.footer]])
        notes = []
        if skipped:
            notes.append(f"Skipped as a title, a total or a remark: {self.line_word} {skipped}.")
        if self.guessed and any(map(is_number, self.header)):
            cells = listing(self.header)
            notes.append(f"Took {cells} for the header, although it has numbers (--header no).")
        return replace(
            table,
            columns=table.columns[:width],
            header=tuple(headings[:width]) if self.header else (),
            line_word=self.line_word,
            notes=tuple(notes),
            free_form=True,
        )

    def _data(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            line, cells = row
            if cells == self.header and any(map(is_word, cells)):  # files joined end to end
                self.skipped.append(line)
            elif self._may_be_footer(cells):
                self.footer.append(row)
            else:
                if self.footer:
                    yield from map(self._fitted, self.footer)
                    self.footer.clear()
                yield row if len(cells) == self.layout.width else self._fitted(row)

    def _may_be_footer(self, cells: Cells) -> bool:
        width = self.layout.needed
        if len(cells) >= width and cells[width - 1] and cells[0].lower() not in self.totals:
            return False
        return cells[0].lower() in self.totals or is_caption(cells, width)

    def _fitted(self, row: Row) -> Row:
        line, cells = row
        width = self.layout.width
        if len(cells) < self.layout.needed or filled_width(cells) > width:
            raise ragged(f"{self.name}, {self.line_word} {line}", len(cells), width)
        return line, (cells + [""] * width)[:width]

    def _headings(self) -> list[str]:
        row_names = [""] if len(self.header) < self.layout.needed else []
        cells = [" ".join(cell.split()) for cell in row_names + self.header]
        return cells + [""] * (self.layout.width - len(cells))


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


def _check_title(place: str, title: Row, first: Row) -> None:
    """Names that do not fit the rows right under them are more likely a fault than a title."""
    (line, names), (next_line, cells) = title, first
    if next_line == line + 1 and len(cells) != len(names) > 1 and all(map(is_word, names)):
        raise InputError(
            f"{place} {line} names {len(names)} columns, but the rows have {len(cells)} cells. "
            "Look for a missing name, or for decimal commas in a comma-separated file. "
            "If that line is only a title, say so (--header no)."
        )


def _thousands_mark(place: str, rows: Sequence[Row], separator: str) -> str:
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
                    f"{place} {line}: the comma in {cell!r} could mark decimals or "
                    "thousands. Save the numbers with decimal points and no thousands marks."
                )
    return ""
