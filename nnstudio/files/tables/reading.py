"""Open a file, and choose its reader by what is in it, whatever it is called."""

import io
import math
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TextIO
from zipfile import BadZipFile, ZipFile

from nnstudio.errors import InputError
from nnstudio.files.places import RUN_INDEX
from nnstudio.files.tables import limits
from nnstudio.files.tables.arff import read_arff
from nnstudio.files.tables.binary import read_mat, read_numpy
from nnstudio.files.tables.delimited import MATRIX_ROW, read_delimited
from nnstudio.files.tables.matrices import from_variables
from nnstudio.files.tables.options import Header, ReadOptions
from nnstudio.files.tables.sheets import read_workbook
from nnstudio.files.tables.table import Progress, Table

PIECE = 2**16
FORMATS = "CSV or other text, xlsx, xls, ods, mat, npy, npz or ARFF"

_NUL = re.compile(r"\x00")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r'\s*(<[?!a-zA-Z][^,;\t]*[>\s]*$|[\[{]\s*($|["\[{])|%PDF)')


def read_table(
    path: str | Path, progress: Progress | None = None, options: ReadOptions | None = None
) -> Table:
    """Read every column of a file. `progress` is told the fraction done, and may raise."""
    report = _yielding(progress)
    source, options = Path(path), options or ReadOptions()
    try:
        if source.exists() and not source.is_file():
            raise InputError(f"{path} is not a file.")
        with source.open("rb") as file:
            table = _read(source, file, report, options)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    if options.sheet and not table.sheets:
        raise InputError(f"--sheet applies only to workbooks, and {source.name} is none.")
    if options.header != "auto" and not table.free_form:
        raise InputError(f"--header applies only to delimited text and workbooks, not to {path}.")
    report(1.0)
    return replace(table, path=str(path))


def parse_table(
    text: str,
    name: str = "The pasted text",
    progress: Progress | None = None,
    header: Header = "auto",
) -> Table:
    """Read a table that was pasted or typed."""
    limits.check_bytes(name, len(text), limits.MAX_BYTES)
    report, stream = _yielding(progress), io.StringIO(text, newline=None)
    return _read_text(name, _lines(name, stream, lambda: report(stream.tell() / len(text))), header)


def _yielding(progress: Progress | None) -> Progress:
    def report(fraction: float) -> None:
        # Reading lets go of the GIL too briefly for another thread, such as a window's, to get it.
        time.sleep(1e-4)
        if progress:
            progress(fraction)

    return report


def _read(path: Path, file: BinaryIO, progress: Progress, options: ReadOptions) -> Table:
    name, size = path.name, path.stat().st_size
    limits.check_bytes(name, size, limits.MAX_BYTES)
    progress(0.0)
    start = file.read(128)
    file.seek(0)
    if start.startswith(b"\x93NUMPY"):
        return from_variables(name, read_numpy(path))
    if start.startswith(b"MATLAB") and b"MAT-file" in start:
        return from_variables(name, read_mat(path))
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        limits.check_bytes(name, size, limits.MAX_SHEET_BYTES)
        return read_workbook(name, file, progress, options)
    if start.startswith(b"PK\x03\x04"):
        return _read_archive(path, file, progress, options)
    try:
        with io.TextIOWrapper(file, _encoding(name, file)) as text:
            lines = _lines(name, text, lambda: progress(file.tell() / size))
            return _read_text(name, lines, options.header)
    except UnicodeError:
        raise InputError(f"{name} is damaged or mixes encodings. Save it as UTF-8.") from None


def _read_archive(path: Path, file: BinaryIO, progress: Progress, options: ReadOptions) -> Table:
    try:
        with ZipFile(path) as archive:
            members = {member.filename: member.file_size for member in archive.infolist()}
    except (BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"{path.name} is damaged or cut short.") from None
    if RUN_INDEX in members:
        raise InputError(f"{path.name} is a saved run, not a table. Open it with 'nnstudio run'.")
    if any(member.endswith(".npy") for member in members):
        limits.check_bytes(path.name, sum(members.values()), limits.MAX_BYTES)
        return from_variables(path.name, read_numpy(path))
    if not any(member.startswith(("xl/", "content.xml")) for member in members):
        raise InputError(f"{path.name} is not a table. If it is a zip archive, unpack it first.")
    limits.check_bytes(path.name, sum(members.values()), limits.MAX_SHEET_BYTES)
    return read_workbook(path.name, file, progress, options)


def _encoding(name: str, file: BinaryIO) -> str:
    """The encoding of the first piece that is not plain ASCII: a file may not fit in memory."""
    from charset_normalizer import from_bytes

    while (piece := file.read(PIECE)) and piece.isascii() and b"\0" not in piece:
        pass
    while not piece[-1:].isascii() and len(piece) < 2 * PIECE and (more := file.read(2)):
        piece += more  # end on a whole character
    file.seek(0)
    matches = from_bytes(piece, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    # Valid UTF-8 is no accident, however odd it looks: .best() turns − into âˆ’.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise _not_a_table(name)
    return match.encoding


def _lines(name: str, text: TextIO, report: Callable[[], object]) -> Iterator[str]:
    count = 0
    while piece := text.read(PIECE):
        rest = text.readline(limits.MAX_LINE)
        # The marks for byte order and for the end of a DOS file are no part of the table.
        piece = (piece + rest).replace("\ufeff", "").removesuffix("\x1a")
        if control := (_NUL if count else _CONTROL).search(piece):
            line = count + 1 + piece.count("\n", 0, control.start())
            raise _not_a_table(name, f" Line {line} has the control character {control[0]!r}.")
        lines = io.StringIO(piece.removesuffix("\n") + "\n").readlines()
        count += len(lines)
        if len(rest) == limits.MAX_LINE:
            raise InputError(f"{name}, line {count} is longer than {len(rest):,} characters.")
        report()
        yield from lines


def _read_text(name: str, lines: Iterator[str], header: Header) -> Table:
    head = []
    for line in lines:
        head.append(line)
        if _MARKUP.match(line) and not MATRIX_ROW.fullmatch(line):
            raise _not_a_table(name)
        if line.strip()[:1] not in "%":
            break
    is_arff = "".join(head[-1:]).lstrip().lower().startswith(("@relation", "@attribute"))
    lines = chain(head, lines)
    return read_arff(name, lines) if is_arff else read_delimited(name, lines, header)


def _not_a_table(name: str, cause: str = "") -> InputError:
    return InputError(f"{name} is not a table in a format that can be read: {FORMATS}.{cause}")
