"""A form made from a `Settings` class."""

from collections.abc import Collection, Mapping
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QToolButton, QVBoxLayout, QWidget

from nnstudio.gui.fields import Field, NumbersField, field_for
from nnstudio.gui.widgets import label, tip
from nnstudio.settings import Settings

_LABEL_CHARACTERS = 17


def form_layout(parent: QWidget | None = None) -> QFormLayout:
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(6)
    layout.setVerticalSpacing(4)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def add_row(layout: QFormLayout, text: str, field: QWidget) -> None:
    """Labels have one width, so that the fields of separate forms line up."""
    caption = label(text, wrap=len(text) > _LABEL_CHARACTERS)
    caption.setFixedWidth(caption.fontMetrics().horizontalAdvance("Starting weights") + 8)
    caption.setBuddy(field)
    layout.addRow(caption, field)


class SettingsForm(QWidget):
    """Shows settings and reports what the user enters. Checking is left to the settings."""

    edited = Signal(str, object)  # a setting's name and its new value

    def __init__(self, settings: type[Settings], skip: Collection[str] = ()) -> None:
        super().__init__()
        self._declared = {n: d for n, d in settings.declarations().items() if n not in skip}
        self.fields: dict[str, Field] = {}
        self._layouts: dict[str, QFormLayout] = {}

        self.more = QToolButton()
        self.more.setText("More settings")
        self.more.setCheckable(True)
        self.more.setAutoRaise(True)
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.toggled.connect(self._unfold)
        self._folded = QWidget()
        basic, advanced = form_layout(), form_layout(self._folded)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(basic)

        for name, declared in self._declared.items():
            self.fields[name] = field = field_for(declared)
            self._layouts[name] = advanced if declared.advanced else basic
            field.setAccessibleName(declared.label)
            field.edited.connect(partial(self.edited.emit, name))
            add_row(self._layouts[name], declared.label, field)
            if isinstance(field, NumbersField) and field.is_long:  # it goes under its label
                field.setMinimumWidth(28 * field.fontMetrics().horizontalAdvance("0"))
                self._layouts[name].setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        layout.addWidget(self.more)  # only now, since Tab visits widgets in the order of joining
        layout.addWidget(self._folded)
        self.more.setHidden(advanced.rowCount() == 0)
        self._unfold(False)

    def show_settings(self, settings: Settings, locked: Mapping[str, str] | None = None) -> None:
        """`locked` gives the reason for each setting that cannot be changed just now."""
        for name, field in self.fields.items():
            declared, reason = self._declared[name], (locked or {}).get(name)
            effect = "It can change mid-run." if declared.live else "A change starts a new run."
            help = tip(f"{declared.help}\n{f'Not available: {reason}.' if reason else effect}")
            field.show_value(getattr(settings, name))
            for widget in (field, self._layouts[name].labelForField(field)):
                widget.setToolTip(help)
                widget.setEnabled(not reason)

    def show_only_if(self, relevant: bool, names: Collection[str]) -> None:
        for name in names:
            self._layouts[name].setRowVisible(self.fields[name], relevant)

    def move_to_top(self, name: str) -> None:
        layout = self._layouts[name]
        caption = layout.labelForField(field := self.fields[name])
        layout.takeRow(field)
        layout.insertRow(0, caption, field)
        self.fields = {name: field} | self.fields
        stops = [each for n, each in self.fields.items() if self._layouts[n] is layout]
        for before, after in pairwise(stops):
            self.setTabOrder(before, after)

    def _unfold(self, open: bool) -> None:
        self._folded.setVisible(open)
        self.more.setArrowType(Qt.ArrowType.DownArrow if open else Qt.ArrowType.RightArrow)
