"""A table on its way in: where it comes from, what the user has said, and what came of that."""

import re
from dataclasses import dataclass
from pathlib import Path

from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.files.tables.options import TableOptions
from nnstudio.files.tables.reading import parse_table, read_table
from nnstudio.files.tables.selection import to_dataset
from nnstudio.files.tables.table import Progress, Table

PASTED = "The pasted table"
_FLAG = re.compile(r" \(--[a-z][\w -]*\)")  # a note that offers a choice names the flag for it


@dataclass(frozen=True, eq=False)
class Import:
    source: Path | str  # a file, or pasted text
    options: TableOptions
    table: Table
    data: Dataset | None  # None if these options were refused
    refusal: str = ""

    @classmethod
    def read(cls, source: Path | str, options: TableOptions, progress: Progress) -> "Import":
        if isinstance(source, Path):
            table = read_table(source, progress, options)
        else:
            table = parse_table(source, PASTED, progress, options.header)
        return cls._select(source, options, table)

    def changed(self, options: TableOptions, progress: Progress) -> "Import":
        """The source is read again only if it has to be."""
        if (options.sheet, options.header) != (self.options.sheet, self.options.header):
            return self.read(self.source, options, progress)
        return self._select(self.source, options, self.table)

    @classmethod
    def _select(cls, source: Path | str, options: TableOptions, table: Table) -> "Import":
        try:
            return cls(source, options, table, to_dataset(table, options))
        except InputError as error:
            return cls(source, options, table, None, str(error))

    @property
    def is_in_doubt(self) -> bool:
        """Whether there is something for the user to decide."""
        if (data := self.data) is None:
            return True
        left_out = len(self.table.columns) - data.x.shape[1] - len(data.schema.targets)
        return bool(left_out or data.dropped_rows or any(map(_FLAG.search, data.notes)))


def without_flags(note: str) -> str:
    """A note for someone who has controls in place of flags."""
    return _FLAG.sub("", note)
