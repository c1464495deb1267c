"""The two tables of the import dialog. Cells are made on demand, so size costs nothing."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from nnstudio.files.tables.imports import Import
from nnstudio.gui import theme
from nnstudio.gui.widgets import tip
from nnstudio.plots import GREY

Role = Qt.ItemDataRole
NAME, TARGET, IGNORE, READ_AS = range(4)
PREVIEW_ROWS = 1000
_ORANGE, _VERMILION = 1, 5  # in plots.COLOURS


class _ImportModel(QAbstractTableModel):
    def __init__(self, found: Import) -> None:
        super().__init__()
        self._take(found)

    def _take(self, found: Import) -> None:
        self.table = table = found.table
        self.ignored = set(map(table.find, found.options.ignore))
        self.targets = set(map(table.find, found.options.target_column))
        self.used = set(range(len(table.columns))) - self.ignored
        if found.data is not None:
            places = {name: index for index, name in enumerate(table.names)}
            self.targets = {places[name] for name in found.data.schema.targets}
            self.used = self.targets | {places[f.name] for f in found.data.schema.features}
        self._classify = found.data is not None and bool(found.data.schema.classes)

    def show_import(self, found: Import) -> None:
        """Another choice of columns keeps the place that the user has scrolled to."""
        if found.table is self.table:
            self._take(found)
            last = self.index(self.rowCount() - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)
        else:
            self.beginResetModel()
            self._take(found)
            self.endResetModel()


class Roles(_ImportModel):
    """A row for each of the table's columns."""

    toggled = Signal(int, int)  # the table's column, and TARGET or IGNORE

    def rowCount(self, parent: Any = None) -> int:
        return len(self.table.columns)

    def columnCount(self, parent: Any = None) -> int:
        return 4

    def headerData(self, section: int, direction: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        across = direction == Qt.Orientation.Horizontal
        return ("Column", "Target", "Ignore", "Read as")[section] if across else section + 1

    def flags(self, index: Any) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled
        return flags | Qt.ItemFlag.ItemIsUserCheckable if 0 < index.column() < READ_AS else flags

    def data(self, index: Any, role: int = 0) -> Any:
        k, what = index.row(), index.column()
        if role == Role.CheckStateRole and what in (TARGET, IGNORE):
            ticked = k in (self.targets if what == TARGET else self.ignored)
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if role == Role.DisplayRole and what in (NAME, READ_AS):
            return self.table.names[k] if what == NAME else self._read_as(k)
        if role == Role.BackgroundRole and what in (TARGET, IGNORE):
            return theme.shade(GREY, 0.25)  # or an empty box is invisible in the dark theme
        if role == Role.ToolTipRole and what == NAME:
            return tip(self.table.names[k])
        return theme.faint() if role == Role.ForegroundRole and k not in self.used else None

    def setData(self, index: Any, value: Any, role: int = 0) -> bool:
        self.toggled.emit(index.row(), index.column())
        return True

    def _read_as(self, k: int) -> str:
        if k not in self.used:
            return "left out"
        if k in self.targets and self._classify:
            return "classes"
        return "categories" if self.table.columns[k].is_text else "numbers"


class Cells(_ImportModel):
    """The first rows as they were understood, under their places in the file."""

    def _take(self, found: Import) -> None:
        super()._take(found)
        self._dropped = np.zeros(self.rowCount(), bool)
        if found.data is not None and found.data.dropped_rows:
            for k in self.used:
                self._dropped |= self.table.columns[k].gaps(slice(PREVIEW_ROWS))

    def rowCount(self, parent: Any = None) -> int:
        return min(len(self.table), PREVIEW_ROWS)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, direction: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        across = direction == Qt.Orientation.Horizontal
        return self.table.names[section] if across else str(self.table.lines[section])

    def data(self, index: Any, role: int = 0) -> Any:
        row, k = index.row(), index.column()
        if role == Role.DisplayRole:
            return self.table.columns[k].cell(row)[:100]
        if role not in (Role.BackgroundRole, Role.ForegroundRole):
            return None
        unused = k not in self.used or self._dropped[row]
        if role == Role.ForegroundRole:
            return theme.faint() if unused else None
        if k in self.used and self.table.columns[k].gaps(slice(row, row + 1))[0]:
            return theme.shade(_VERMILION, 0.35)
        if unused:
            return theme.shade(GREY, 0.2)
        return theme.shade(_ORANGE, 0.2) if k in self.targets else None
