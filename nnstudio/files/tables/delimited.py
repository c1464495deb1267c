"""Tables written as text, with commas, semicolons, tabs, bars or spaces between the cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from nnstudio.errors import InputError
from nnstudio.files.tables.building import SAMPLE_ROWS, build_table, take_sample, without_blanks
from nnstudio.files.tables.cells import is_word
from nnstudio.files.tables.layout import Row, usual_width
from nnstudio.files.tables.table import Table

SPACES_OR_COMMAS = " ,"
SEPARATORS = ("\t", ";", ",", "|", " ", SPACES_OR_COMMAS)  # the earlier wins a tie
SAMPLE_CHARACTERS = 20_000

# Not every line that starts with a mark is a comment: #N/A, #ff8800 and a column headed # are not.
_COMMENT = re.compile(
    r"""\s*(\#(?!N/A|[A-Z/0]+[!?]|[0-9a-fA-F]{6}\s*[,;\t]|[,;\t]\S)|%(?![,;\t])|//)|"?sep=.\W*$""",
    re.VERBOSE,
)
_NUMBERS_THEN_COMMENT = re.compile(r"([-+\d\s.,;|eE]*\d)\s*#(?![A-Z/0]+[!?]|N/A)")
_LAST_REMARK = re.compile(r"""(?<=\w)\s+#\s[^,;\t"]*$""")
_FOREIGN = re.compile(r"[\t;,|]")


def read_delimited(name: str, lines: Iterator[str]) -> Table:
    head: list[str] = []  # up to where there is enough to judge the separator by
    sample: list[str] = []
    for line in lines:
        head.append(line)
        if (kept := _without_comment(line)).strip():
            sample.append(kept)
            enough = len(sample) >= 5 and sum(map(len, sample)) > SAMPLE_CHARACTERS
            if enough or len(sample) == SAMPLE_ROWS:
                break
    separator = max(SEPARATORS, key=lambda separator: _merit(sample, separator))
    rows = _split(name, map(_without_comment, chain(head, lines)), separator)
    table = build_table(name, rows, separator)
    return table if table.has_header else _with_commented_header(table, head, separator)


def _without_comment(line: str) -> str:
    if _COMMENT.match(line):
        return "\n"
    if "#" not in line:
        return line
    if numbers := _NUMBERS_THEN_COMMENT.match(line):
        return numbers[1]
    return _LAST_REMARK.sub("", line)


def _split(name: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == SPACES_OR_COMMAS:
        lines = (line.replace(",", " ") for line in lines)
    if " " in separator:
        lines = (line.strip().replace("\t", " ").replace("\xa0", " ") for line in lines)
    reader = csv.reader(lines, delimiter=separator[0], skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and cells[-1].endswith(("\n", "\r")):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {line}: a cell is too long, or a quotation mark is never closed."
        ) from None


def _merit(lines: list[str], separator: str) -> float:
    """How well a separator gives rows of one width, full of numbers and free of other marks."""
    rows = []
    with suppress(InputError):
        rows = [cells for _, cells in take_sample(without_blanks(_split("", lines, separator)))]
    if not rows or (width := usual_width(rows)) == 1:
        return 0
    full = [row for row in rows if len(row) == width]
    cells = [cell for row in full for cell in row[:200]]
    words = [cell for cell in cells if is_word(cell)]
    if separator == SPACES_OR_COMMAS and (words or len(full) < len(rows)):
        return -1
    unsplit = sum(1 for word in words if _FOREIGN.search(word))
    return 1 + len(full) / len(rows) - (len(words) + unsplit) / len(cells) / 2


def _with_commented_header(table: Table, head: list[str], separator: str) -> Table:
    """NumPy writes the header as a comment. Between spaces, it can't be told from a remark."""
    above = "".join(head[: table.lines[0] - 1][-1:])
    if " " in separator or not above.startswith("#"):
        return table
    for _, cells in _split(table.name, [above.lstrip("# ")], separator):
        if len(cells) == len(table.columns) > 1 and all(map(is_word, cells)):
            return replace(table, header=tuple(cell.strip() for cell in cells))
    return table
