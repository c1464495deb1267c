"""A small window that lists the rows in one cell of the confusion matrix."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QDialog, QTableView, QVBoxLayout, QWidget

from nnstudio.arrays import Ints
from nnstudio.data.dataset import Dataset
from nnstudio.gui.tabs.mlp.confusion import Verdicts
from nnstudio.gui.widgets import label

_DISPLAY = Qt.ItemDataRole.DisplayRole


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self._data: Dataset | None = None
        self._rows: Ints = np.arange(0)

    def show_rows(self, data: Dataset, rows: Ints) -> None:
        if data is not self._data or not np.array_equal(rows, self._rows):
            self.beginResetModel()
            self._data, self._rows = data, rows
            self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self._rows)

    def columnCount(self, parent: Any = None) -> int:
        return 0 if self._data is None else self._data.x.shape[1]

    def data(self, index: Any, role: int = _DISPLAY) -> str | None:
        if role != _DISPLAY or self._data is None:
            return None
        value = self._data.x[self._rows[index.row()], index.column()]
        categories = self._data.schema.features[index.column()].categories
        return categories[int(value)] if categories else f"{value:.8g}"

    def headerData(self, section: int, direction: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY or self._data is None:
            return None
        if direction == Qt.Orientation.Horizontal:
            return self._data.schema.features[section].name
        return str(self._rows[section] + 1)


class RowsWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rows")
        self.heading, self.table, self._rows = label(bold=True, wrap=True), QTableView(), _Rows()
        self.table.setModel(self._rows)
        self.table.setAccessibleName("Rows")
        self.table.setTabKeyNavigation(False)
        self.table.setAlternatingRowColors(True)
        layout = QVBoxLayout(self)
        layout.addWidget(self.heading)
        layout.addWidget(self.table)
        self.resize(560, 320)

    def show_verdicts(self, verdicts: Verdicts) -> None:
        self.heading.setText(verdicts.title)
        self._rows.show_rows(verdicts.data, verdicts.rows)
        self.show()
