"""Shows what was made of a table, and lets the user choose its targets, columns and task."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QHeaderView,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from nnstudio.files.tables.imports import Import, without_flags
from nnstudio.files.tables.roles import other_target
from nnstudio.files.tables.table import listing
from nnstudio.gui.background import LatestJob
from nnstudio.gui.import_models import IGNORE, NAME, TARGET, Cells, Roles
from nnstudio.gui.widgets import Choice, Notes, beside, button, label, shorten

_CHOICES = {
    "task": {"auto": "Guess", "classify": "Classes", "regress": "Numbers"},
    "header": {"auto": "Guess", "yes": "First row", "no": "None"},
    "sheet": {},
}


class ImportDialog(QDialog):
    """Calls `use` with the import once the user accepts it."""

    def __init__(self, parent: QWidget, found: Import, use: Callable[[Import], None]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Columns: {found.table.name}")
        self.resize(min(1000, parent.window().width()), min(600, parent.window().height()))
        self.found, self._wanted = found, found.options
        self._job = LatestJob(parent, on_cancel=lambda: self._show(self.found))
        self.finished.connect(self._job.abandon)
        self.accepted.connect(lambda: use(self.found))

        self.roles, self.cells = Roles(found), Cells(found)
        self.roles.toggled.connect(self._toggle)
        self.columns, self.preview = _view("Columns", self.roles), _view("Preview", self.cells)
        headings = self.columns.horizontalHeader()
        headings.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("Ignore") + 20)
        headings.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.columns.setColumnWidth(3, self.fontMetrics().horizontalAdvance("categories") + 20)
        self.columns.selectionModel().currentRowChanged.connect(
            lambda index: self.preview.horizontalScrollBar().setValue(index.row())
        )
        self.notes = Notes("What was understood", 7)

        self.boxes, self._caption = dict[str, Choice](), label()
        controls = QHBoxLayout()
        for name, titles in _CHOICES.items():
            self._add_box(controls, name, titles or {sheet: sheet for sheet in found.table.sheets})
        controls.addStretch()
        controls.addWidget(self._caption)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.use_button = buttons.addButton(
            "&Use this data", QDialogButtonBox.ButtonRole.AcceptRole
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.addLayout(self._make_headline())
        layout.addLayout(controls)
        layout.addWidget(beside((self.columns, 2), (self.preview, 3)), 1)
        layout.addWidget(self.notes)
        layout.addWidget(buttons)
        self._show(found)
        self.use_button.setDefault(True)

    def show_error(self, message: str) -> None:
        self.notes.show_lines([without_flags(message)], warning=True)

    def _make_headline(self) -> QHBoxLayout:
        self.headline = label(bold=True)
        self.other_button = button("", "This looks more like the target", self._predict_other)
        self.other_button.setAutoDefault(False)
        line = QHBoxLayout()
        line.addWidget(self.headline)
        line.addWidget(self.other_button)
        line.addStretch()
        return line

    def _other_target(self) -> int | None:
        """A column that is a likelier target than the one that was guessed."""
        found, targets = self.found, self.roles.targets
        if found.data is None or found.options.target_column or len(targets) > 1:
            return None
        return other_target(found.table, min(targets), sorted(self.roles.used - targets))

    def _predict_other(self) -> None:
        if (other := self._other_target()) is not None:
            self._toggle(other, TARGET)

    def _show_headline(self) -> None:
        names, room = self.found.table.names, self.width() / 3
        targets = shorten(self, listing([names[k] for k in sorted(self.roles.targets)]), room)
        self.headline.setText(f"To predict: {targets}" if targets else "Tick a target to predict.")
        if (other := self._other_target()) is not None:
            name = shorten(self, names[other], room).replace("&", "&&")
            self.other_button.setText(f"&Predict {name} instead")
        self.other_button.setVisible(other is not None)

    def _add_box(self, controls: QHBoxLayout, name: str, titles: dict[str, str]) -> None:
        if len(titles) < 2 or (name == "header" and not self.found.table.free_form):
            return
        declared = self.found.options.declarations()[name]
        self.boxes[name] = box = Choice(declared.label, declared.help, 12)
        for value, title in titles.items():
            box.addItem(title, value)
        box.activated.connect(lambda: self._choose(name, box.currentData()))
        controls.addWidget(label(declared.label))
        controls.addWidget(box)
        controls.addSpacing(12)

    def _choose(self, name: str, value: str) -> None:
        """Another sheet or header means other columns, so the choice of columns starts afresh."""
        afresh = {} if name == "task" else {"target_column": (), "ignore": ()}
        self._change(**{name: value}, **afresh)

    def _toggle(self, index: int, role: int) -> None:
        table, wanted = self.found.table, self._wanted
        if (wanted.sheet, wanted.header) != (self.found.options.sheet, self.found.options.header):
            return  # the list is of a table that is about to be replaced
        chosen, ignored = ({*map(table.find, c)} for c in (wanted.target_column, wanted.ignore))
        if role == IGNORE:
            ignored ^= {index}
            chosen -= {index}
        elif role == TARGET:
            if index in (shown := chosen or self.roles.targets):
                chosen = shown - {index}
            elif any(table.columns[k].is_text for k in (index, *chosen)):
                chosen = {index}  # several targets must all be numbers
            else:
                chosen |= {index}
            ignored -= {index}
        self._change(
            target_column=tuple(map(table.reference, sorted(chosen))),
            ignore=tuple(map(table.reference, sorted(ignored))),
        )

    def _change(self, **values: Any) -> None:
        found, self._wanted = self.found, self._wanted.change(**values)
        wanted = self._wanted
        self.use_button.setEnabled(False)
        title = f"Reading {found.table.name}"
        self._job.start(title, lambda p: found.changed(wanted, p), self._show, self._unreadable)

    def _unreadable(self, message: str) -> None:
        self._show(self.found)
        self.show_error(message)

    def _show(self, found: Import) -> None:
        self.found, self._wanted = found, found.options
        self.roles.show_import(found)
        self.cells.show_import(found)
        self._show_headline()
        for name, box in self.boxes.items():
            box.setCurrentIndex(box.findData(getattr(found.options, name) or found.table.sheet))
        shown, rows = self.cells.rowCount(), len(found.table)
        extent = f"The first {shown:,} of {rows:,} rows. " * (shown < rows)
        self._caption.setText(extent + "Grey cells are not used.")
        self.use_button.setEnabled(found.data is not None)
        if found.data is None:
            self.show_error(found.refusal)
        else:
            self.notes.show_lines([without_flags(note) for note in found.data.notes])


def _view(name: str, model: Any) -> QTableView:
    view = QTableView()
    view.setAccessibleName(name)
    view.setModel(model)
    view.setTabKeyNavigation(False)
    view.setWordWrap(False)
    view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerItem)
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 6)
    return view
