"""Tables written as text, with commas, semicolons, tabs, bars or spaces between the cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from nnstudio.errors import InputError
from nnstudio.files.tables.building import SAMPLE_ROWS, TableBuilder, without_blanks
from nnstudio.files.tables.bulk import split_in_bulk
from nnstudio.files.tables.cells import is_word
from nnstudio.files.tables.layout import Row, usual_width
from nnstudio.files.tables.options import Header
from nnstudio.files.tables.table import Table, counted

SPACES_OR_COMMAS = " ,"
SEPARATORS = ("\t", ";", ",", "|", " ", SPACES_OR_COMMAS)  # the earlier wins a tie
SAMPLE_CHARACTERS = 100_000

# Not every line that starts with a mark is a comment: #N/A, #ff8800 and a column headed # are not.
_COMMENT = re.compile(
    r"""\s*(\#(?!N/A|[A-Z/0]+[!?]|[0-9a-fA-F]{6}\s*[,;\t]|[,;\t]\S)|%(?![,;\t])|//)|"?sep=.\W*$""",
    re.VERBOSE,
)
_NUMBERS_THEN_COMMENT = re.compile(r"([-+\d\s.,;|eE]*\d)\s*#(?![A-Z/0]+[!?]|N/A)")
_LAST_REMARK = re.compile(r"""(?<=\w)\s+#\s[^,;\t"]*$""")
# A row of a matrix as Python, NumPy or MATLAB has it: [0, 1, 1], or 0 1 1;
MATRIX_ROW = re.compile(r"\s*\[+[-+\d\s.,eE]*[\];][\],;]*\s*|[-+\d\s.eE]*\d[\];]+\s*|\s*\]\s*")
_BITS = re.compile(r"\s*-?[01]([\s,]+-?[01])*\s*")
_FOREIGN = re.compile(r"[\t;,|]")
_SPARSE_ROW = re.compile(r"\s*[-+.,\deE]+(\s+(\d+|qid):[-+.\deE]+)*\s*(#.*\s*)?")
_PAIR = re.compile(r"\s\d+:\S+")
_TIME = re.compile(r"\s\d\d?:[0-5]\d(\.\d+)?")


def read_delimited(name: str, lines: Iterator[str], has_header: Header) -> Table:
    head, sample = _first_lines(lines)
    if _is_libsvm(sample):
        raise InputError(
            f"{name} is in the sparse LIBSVM format (label index:value ...), which cannot be read."
            " Save it as CSV, with a column for each feature."
        )
    if _is_matrix(sample):
        return read_delimited(name, map(_without_brackets, chain(head, lines)), has_header)
    separator = max(SEPARATORS, key=lambda separator: _merit(sample, separator))
    if separator in " \t" and all(map(_BITS.fullmatch, map(_without_comment, sample))):
        separator = SPACES_OR_COMMAS if "," in "".join(sample) else separator  # 0,1 is two bits
    splitter = _Splitter(name, separator, lines)
    builder = TableBuilder(name, splitter.rows(head), separator, "line", has_header)
    packer = builder.packer
    while block := list(islice(lines, packer.block_rows)):
        if not builder.footer and (pieces := split_in_bulk(block, separator, packer)):
            packer.add_columns(splitter.skip(len(block)), pieces)
        else:
            builder.add(splitter.rows(block))
    table = builder.finish()
    header = table.header
    if not header and has_header == "auto":
        header = _commented_header(table, head, separator)
    comments = splitter.comments - (header != table.header)
    note = (f"Skipped {counted(comments, 'comment line')}.",) if comments else ()
    return replace(table, header=header, notes=table.notes + note)


@dataclass
class _Splitter:
    """Splits lines into cells, and counts them."""

    name: str
    separator: str
    rest: Iterable[str] = ()  # where a quoted cell goes on, if it runs past the end of a block
    done: int = 0
    comments: int = 0

    def rows(self, block: list[str]) -> Iterator[Row]:
        lines: Iterator[str] = map(self._uncommented, chain(block, self.rest))
        if self.separator == SPACES_OR_COMMAS:
            lines = (line.replace(",", " ") for line in lines)
        if " " in self.separator:
            lines = (" ".join(line.replace(" | ", " ").split()) + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=self.separator[0], skipinitialspace=True)
        start = self.done
        while reader.line_num < len(block):
            line = self.done + 1
            try:
                cells = next(reader)
            except csv.Error:
                raise self._unclosed(line) from None
            self.done = start + reader.line_num
            if self.done > line and cells[-1].count("\n") > self.done - line:
                raise self._unclosed(line)
            yield line, cells

    def skip(self, count: int) -> range:
        """The numbers of the next lines, which were read some other way."""
        self.done += count
        return range(self.done - count + 1, self.done + 1)

    def _uncommented(self, line: str) -> str:
        kept = _without_comment(line)
        self.comments += not kept
        return kept

    def _unclosed(self, line: int) -> InputError:
        return InputError(
            f"{self.name}, line {line}: a quotation mark is never closed, or a cell is too long."
        )


def _first_lines(lines: Iterator[str]) -> tuple[list[str], list[str]]:
    """Enough lines to judge the file by, and those of them that have cells."""
    head, sample, size = [], [], 0
    for line in lines:
        head.append(line)
        if _without_comment(line).strip(',;|" \t\n'):
            sample.append(line)
            size += len(line)
            if len(sample) == SAMPLE_ROWS or (len(sample) >= 5 and size > SAMPLE_CHARACTERS):
                break
    return head, sample


def _is_libsvm(lines: list[str]) -> bool:
    """Whether each line is a label and index:value pairs. Times such as 9:30 are no such pairs."""
    pairs = (pair for line in lines for pair in _PAIR.findall(line))
    return all(map(_SPARSE_ROW.fullmatch, lines)) and not all(map(_TIME.fullmatch, pairs))


def _is_matrix(lines: list[str]) -> bool:
    return bool(lines) and all(map(MATRIX_ROW.fullmatch, lines))


def _without_brackets(line: str) -> str:
    return line.strip().strip("[],; \t") + "\n"


def _without_comment(line: str) -> str:
    if _COMMENT.match(line):
        return ""
    if "#" not in line:
        return line
    if numbers := _NUMBERS_THEN_COMMENT.match(line):
        return numbers[1]
    return _LAST_REMARK.sub("", line)


def _merit(lines: list[str], separator: str) -> float:
    """How well a separator gives rows of one width, full of numbers and free of other marks."""
    rows = []
    with suppress(InputError):
        for _, cells in without_blanks(_Splitter("", separator).rows(lines)):
            rows.append(cells)
    if not rows or (width := usual_width(rows)) == 1:
        return 0
    full = [row for row in rows if len(row) == width]
    cells = [cell for row in full for cell in row[:50]]
    words = [cell for cell in cells if is_word(cell)]
    if separator == SPACES_OR_COMMAS and (words or len(full) < len(rows)):
        return -1
    unsplit = sum(1 for word in words if _FOREIGN.search(word))
    return 1 + len(full) / len(rows) - (len(words) + unsplit) / len(cells) / 2


def _commented_header(table: Table, head: list[str], separator: str) -> tuple[str, ...]:
    """NumPy writes the header as a comment. Between spaces, it can't be told from a remark."""
    above = "".join(head[: table.lines[0] - 1][-1:])
    if " " in separator or not above.startswith("#"):
        return ()
    for _, cells in _Splitter(table.name, separator).rows([above.lstrip("# ")]):
        if len(cells) == len(table.columns) > 1 and all(map(is_word, cells)):
            return tuple(cell.strip() for cell in cells)
    return ()
