"""One input widget for each kind of setting. All have `edited` and `show_value`."""

import math
import re
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox, QGridLayout, QLineEdit, QWidget

from nnstudio.gui.widgets import Choice
from nnstudio.settings import Declaration

_CAPTIONS = {"x2": "x²", "y2": "y²", "xy": "x·y", "sinx": "sin x", "siny": "sin y"}


def _text(number: float) -> str:
    return str(number) if isinstance(number, int) else f"{number:.10g}"


def read_number(text: str, kind: type) -> Any:
    """A typed number. What cannot be read stays text, for the settings to refuse by name."""
    try:
        return kind(text.replace(",", ".") if kind is float else text)
    except ValueError:
        return text


def next_round_number(value: float, up: bool) -> float:
    """The neighbour of a positive value in …, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, …"""
    power = math.floor(math.log10(value))
    ladder = [float(f"{m}e{p}") for p in range(power - 1, power + 2) for m in (1, 2, 3, 5)]
    return min(v for v in ladder if v > value) if up else max(v for v in ladder if v < value)


class NumberField(QAbstractSpinBox):
    """Takes any typed number; its arrows go through round ones."""

    edited = Signal(object)

    def __init__(self, declared: Declaration) -> None:
        super().__init__()
        self._declared, self._value = declared, declared.default
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.editingFinished.connect(self._read)

    def show_value(self, value: Any) -> None:
        self._value = value
        self.lineEdit().setText(_text(value))

    def _read(self) -> None:
        if self.text() != _text(self._value):
            self.edited.emit(read_number(self.text().strip(), self._declared.kind))

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flags = QAbstractSpinBox.StepEnabledFlag
        return flags.StepUpEnabled | (flags.StepDownEnabled if self._value else flags.StepNone)

    def stepBy(self, steps: int) -> None:
        value, up = self._value, steps > 0
        if self._declared.kind is int and (value + up <= 10 or self._declared.name == "seed"):
            self.edited.emit(value + (1 if up else -1))
        elif value <= 0:
            self.edited.emit(0.001 if up and value == 0 else 0.0)
        else:
            self.edited.emit(self._declared.kind(next_round_number(value, up)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def sizeHint(self) -> QSize:
        return QSize(80, super().sizeHint().height())


class NumbersField(QLineEdit):
    edited = Signal(object)

    def __init__(self, declared: Declaration) -> None:
        super().__init__()
        self._kind, self._shown = declared.kind, ""
        self.setPlaceholderText("none")
        self.is_long = len(declared.default) > 6
        self.editingFinished.connect(self._read)

    def show_value(self, values: Any) -> None:
        self._shown = " ".join(map(_text, values))
        self.setText(self._shown)
        self.setCursorPosition(0)

    def _read(self) -> None:
        if self.text() != self._shown:
            gaps = r"[\s;,]+" if self._kind is int else r",?[\s;]+"  # 0,5 is one number
            words = re.split(gaps, self.text())
            self.edited.emit(tuple(read_number(word, self._kind) for word in words if word))


class ChoiceField(Choice):
    edited = Signal(object)

    def __init__(self, declared: Declaration) -> None:
        super().__init__(declared.label)
        self._choices = declared.choices
        self.addItems([str(choice) for choice in declared.choices])
        self.activated.connect(lambda index: self.edited.emit(self._choices[index]))

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self._choices.index(value))


class ChoicesField(QWidget):
    edited = Signal(object)

    def __init__(self, declared: Declaration) -> None:
        super().__init__()
        self.boxes = {
            choice: QCheckBox(_CAPTIONS.get(choice, choice)) for choice in declared.choices
        }
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for index, box in enumerate(self.boxes.values()):
            layout.addWidget(box, *divmod(index, 2))
            box.clicked.connect(self._read)

    def show_value(self, values: Any) -> None:
        for choice, box in self.boxes.items():
            box.setChecked(choice in values)

    def _read(self) -> None:
        self.edited.emit(tuple(choice for choice, box in self.boxes.items() if box.isChecked()))


class SwitchField(QCheckBox):
    edited = Signal(object)

    def __init__(self, declared: Declaration) -> None:
        super().__init__()
        self.clicked.connect(lambda: self.edited.emit(self.isChecked()))

    def show_value(self, value: Any) -> None:
        self.setChecked(value)


Field = NumberField | NumbersField | ChoiceField | ChoicesField | SwitchField


def field_for(declared: Declaration) -> Field:
    if declared.choices:
        return ChoicesField(declared) if declared.many else ChoiceField(declared)
    if declared.kind is bool:
        return SwitchField(declared)
    return NumbersField(declared) if declared.many else NumberField(declared)
