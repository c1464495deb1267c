"""The part of a page's panel that chooses its data."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QVBoxLayout, QWidget

from nnstudio.data import builtin, drawing
from nnstudio.data.builtin import ShapeSettings
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.gui.background import LatestJob, Progress
from nnstudio.gui.form import SettingsForm, add_row, form_layout
from nnstudio.gui.page import Page
from nnstudio.gui.widgets import Choice, button, label, tip

if TYPE_CHECKING:
    from nnstudio.files.tables.imports import Import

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
    rows, features, classes = len(data), len(schema.features), len(schema.classes)
    goal = f"{classes} class{'es' * (classes != 1)}" if classes else "a number to predict"
    return f"{rows:,} row{'s' * (rows != 1)}, {features:,} feature{'s' * (features != 1)}, {goal}"


def invitation(page: Page) -> str:
    """The message before training. In a lesson, it is the lesson that says what to do."""
    data = page.data
    if page.guided:
        return ""
    if data is None:
        return "Press Train."
    goal = [note for note in data.notes if note.startswith("Predicting")]  # Columns… has the rest
    gaps = [f"Rows left out for their gaps: {data.dropped_rows:,}."] * bool(data.dropped_rows)
    return " ".join(["Press Train.", *goal, *gaps])


def ask_for_table(parent: QWidget) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, "Open a table of data")
    return Path(name) if name else None


class DataPicker(QWidget):
    """Offers the built-in `names` (drawing.DRAWN is an empty canvas) and the user's files."""

    def __init__(self, page: Page, names: Sequence[str]) -> None:
        super().__init__()
        self._page = page
        self._shape = ShapeSettings()
        self._reading = LatestJob(page)
        self._import: Import | None = None  # the last table brought in
        self._on_trial: int | None = None  # the generation of the first run on it
        page.worker.failed.connect(self._reconsider)
        self.source = Choice("Data", "What to learn from")
        for name in (*names, _FILE):
            self.source.addItem(_TITLES.get(name, name.capitalize()), name)
        self.source.activated.connect(lambda index: self.pick(self.source.itemData(index)))
        self.shape_form = SettingsForm(ShapeSettings)
        self.shape_form.edited.connect(self._reshape)
        self._summary = label(wrap=True)
        self._summary.setForegroundRole(self.palette().ColorRole.PlaceholderText)
        self.columns_button = button(
            "Columns…", "See the table, and choose what to predict from what", self._choose_columns
        )

        layout, row = QVBoxLayout(self), form_layout()
        layout.setContentsMargins(0, 0, 0, 8)
        layout.setSpacing(4)
        add_row(row, "Data", self.source)
        layout.addLayout(row)
        layout.addWidget(self.shape_form)
        about = QHBoxLayout()
        about.addWidget(self._summary, 1)
        about.addWidget(self.columns_button)
        layout.addLayout(about)

    def pick(self, name: str) -> None:
        page = self._page
        self._reading.abandon()
        if name == _FILE:
            self.show_data()
            if path := ask_for_table(self):
                page.open_data(path)
        elif name == drawing.DRAWN:
            page.use_data(drawing.blank())
        elif name != _OTHER:
            page.use_data(builtin.load(name, self._shape, page.settings.seed))

    def open(self, source: Path | str) -> None:
        """Read a file or pasted text. If that leaves something to decide, ask before using it."""

        def read(progress: Progress) -> "Import":
            from nnstudio.files.tables import TableOptions
            from nnstudio.files.tables.imports import Import

            return Import.read(source, TableOptions(), progress)

        def decide(found: "Import") -> None:
            (self._ask if found.is_in_doubt else self._use)(found)

        name = source.name if isinstance(source, Path) else "the pasted table"
        self._reading.start(f"Reading {name}", read, decide, self._page.show_error)

    def open_several(self, paths: Sequence[Path]) -> None:
        raise InputError(f"That is {len(paths)} files. Bring one at a time.")

    def _ask(self, found: "Import", refusal: str = "") -> None:
        from nnstudio.gui.import_dialog import ImportDialog

        dialog = ImportDialog(self._page, found, self._use)
        if refusal:
            dialog.show_error(refusal)
        dialog.open()

    def _use(self, found: "Import") -> None:
        earlier, self._import = self._import, found
        self._page.use_data(found.data)
        if self._page.data is found.data:
            self._on_trial = self._page.worker.generation
        else:  # the user chose to keep unsaved work
            self._import = earlier
            self.show_data()

    def _choose_columns(self) -> None:
        assert self._import
        self._ask(self._import)

    def _reconsider(self, generation: int, error: Exception) -> None:
        """The page may refuse a table that reads well, as a perceptron does numbers to predict."""
        found = self._import
        if found and generation == self._on_trial and self._page.data is not found.data:
            self._on_trial = None
            self._ask(found, str(error))

    def show_data(self) -> None:
        data = self._page.data
        imported = self._import is not None and self._import.data is data
        self.columns_button.setVisible(imported)
        if data is None:
            return
        if (other := self.source.findData(_OTHER)) >= 0:
            self.source.removeItem(other)
        listed = data.is_builtin or data.name == drawing.DRAWN
        index = self.source.findData(data.name) if listed else -1
        if index < 0:
            edited = not (data.origin or imported)
            self.source.insertItem(0, data.name + " (edited)" * edited, _OTHER)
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
