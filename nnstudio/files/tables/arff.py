"""Weka's ARFF files."""

import re
from collections.abc import Iterator
from dataclasses import replace

from nnstudio.errors import InputError
from nnstudio.files.tables.layout import Row
from nnstudio.files.tables.packing import Packer, ragged
from nnstudio.files.tables.table import Table

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|[,\t]) *({_QUOTED}|[^,\t%]*) *(?:%.*)?")


def read_arff(name: str, lines: Iterator[str]) -> Table:
    numbered = enumerate(map(str.strip, lines), 1)
    content = ((line, text) for line, text in numbered if text and not text.startswith("%"))
    header, nominal = [], []
    for _, text in content:
        if text.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(text):
            header.append(_unquote(attribute[1]))
            nominal.append(attribute[2].startswith("{"))
    if not header:
        raise InputError(f"{name} has no @attribute lines, which an ARFF file needs.")

    def rows() -> Iterator[Row]:
        for line, text in content:
            if text.startswith("{"):
                raise InputError(f"{name}, line {line}: sparse ARFF is not supported.")
            cells = [_unquote(cell) for cell in _CELL.findall(text.rstrip(","))]
            if len(cells) != len(header):
                raise ragged(f"{name}, line {line}", len(cells), len(header))
            yield line, cells

    packer = Packer(name, len(header))
    packer.add_rows(rows())
    table = packer.finish()
    columns = (replace(c, nominal=flag) for c, flag in zip(table.columns, nominal, strict=True))
    return replace(table, columns=tuple(columns), header=tuple(header))


def _unquote(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if cell.startswith(("'", '"')) else cell
