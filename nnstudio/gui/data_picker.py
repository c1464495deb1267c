"""The part of a page's panel that chooses its data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QVBoxLayout, QWidget

from nnstudio.data import builtin, drawing
from nnstudio.data.builtin import ShapeSettings
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.gui.background import BackgroundJob, Progress
from nnstudio.gui.form import SettingsForm, add_row, form_layout
from nnstudio.gui.page import Page
from nnstudio.gui.widgets import Choice, label, tip

_FILE, _OTHER = "file", "other"
_TITLES = {
    **{name: f"{name.upper()} table" for name in builtin.GATES},
    "noisy-xor": "Noisy XOR",
    "digits": "Digits, 8×8",
    drawing.DRAWN: "Draw your own",
    _FILE: "Open a file…",
}


def describe(data: Dataset) -> str:
    schema = data.schema
    goal = f"{len(schema.classes)} classes" if schema.classes else "a number to predict"
    return f"{len(data):,} rows, {len(schema.features)} features, {goal}"


def ask_for_table(parent: QWidget) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, "Open a table of data")
    return Path(name) if name else None


class DataPicker(QWidget):
    """Offers the built-in `names` (drawing.DRAWN is an empty canvas) and the user's files."""

    def __init__(self, page: Page, names: Sequence[str]) -> None:
        super().__init__()
        self._page = page
        self._shape = ShapeSettings()
        self.source = Choice("Data", "What to learn from")
        for name in (*names, _FILE):
            self.source.addItem(_TITLES.get(name, name.capitalize()), name)
        self.source.activated.connect(lambda index: self.pick(self.source.itemData(index)))
        self.shape_form = SettingsForm(ShapeSettings)
        self.shape_form.edited.connect(self._reshape)
        self._summary = label(wrap=True)
        self._summary.setForegroundRole(self.palette().ColorRole.PlaceholderText)

        layout, row = QVBoxLayout(self), form_layout()
        layout.setContentsMargins(0, 0, 0, 8)
        layout.setSpacing(4)
        add_row(row, "Data", self.source)
        layout.addLayout(row)
        layout.addWidget(self.shape_form)
        layout.addWidget(self._summary)

    def pick(self, name: str) -> None:
        page = self._page
        if name == _FILE:
            self.show_data()
            if path := ask_for_table(self):
                page.open_data(path)
        elif name == drawing.DRAWN:
            page.use_data(drawing.blank())
        elif name != _OTHER:
            page.use_data(builtin.load(name, self._shape, page.settings.seed))

    def open(self, path: Path) -> None:
        def read(progress: Progress) -> Dataset:
            from nnstudio.files.tables import load_dataset

            return load_dataset(path, progress=progress)

        page = self._page
        BackgroundJob(page, f"Reading {path.name}", read, page.use_data, page.show_error)

    def show_data(self) -> None:
        data = self._page.data
        if data is None:
            return
        if (other := self.source.findData(_OTHER)) >= 0:
            self.source.removeItem(other)
        listed = data.is_builtin or data.name == drawing.DRAWN
        index = self.source.findData(data.name) if listed else -1
        if index < 0:
            self.source.insertItem(0, data.name + ("" if data.origin else " (edited)"), _OTHER)
        self.source.setCurrentIndex(max(0, index))

        shape = builtin.shape_of(data)
        self._shape = shape or self._shape
        self.shape_form.show_settings(self._shape)
        self.shape_form.setVisible(shape is not None)
        self._summary.setText(describe(data))
        self._summary.setToolTip(tip("\n".join(data.notes)))

    def _reshape(self, name: str, value: Any) -> None:
        try:
            self._shape = self._shape.change(**{name: value})
            self.pick(self.source.currentData())
        except InputError as error:
            self.show_data()
            self._page.show_error(str(error))
