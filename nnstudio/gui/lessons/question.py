"""Where the student makes a prediction."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QRadioButton, QVBoxLayout, QWidget

from nnstudio.files.lessons.lesson import Prediction, is_number
from nnstudio.gui.fields import read_number
from nnstudio.gui.widgets import button, label


class AnswerBox(QWidget):
    answered = Signal(object)  # a choice's text, or a number

    def __init__(self, prediction: Prediction) -> None:
        super().__init__()
        self._prediction = prediction
        self.choices = [QRadioButton(c.text.replace("&", "&&")) for c in prediction.choices]
        self.number = QLineEdit(
            placeholderText="a percentage" if prediction.percent else "a number"
        )
        self.number.setAccessibleName("Your prediction")
        self.commit_button = button("Predict", "A prediction cannot be changed", self._commit)
        self.number.textChanged.connect(self._offer_commit)

        layout, row = QVBoxLayout(self), QHBoxLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for choice in self.choices:
            choice.toggled.connect(self._offer_commit)
            layout.addWidget(choice)
        row.addWidget(self.number)
        self.number.setHidden(bool(self.choices))
        if prediction.percent and not self.choices:
            row.addWidget(label("%"))
        row.addWidget(self.commit_button)
        row.addStretch()
        row.setSpacing(6)
        layout.addLayout(row)
        self.setFocusProxy(self.choices[0] if self.choices else self.number)
        self._offer_commit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit_button.click()
        else:
            super().keyPressEvent(event)

    def _answer(self) -> str | float | None:
        if self.choices:
            pairs = zip(self._prediction.choices, self.choices, strict=True)
            return next((choice.text for choice, radio in pairs if radio.isChecked()), None)
        text, percent = self.number.text().strip().replace("−", "-"), self._prediction.percent
        value = read_number(text.removesuffix("%"), float)
        if not is_number(value):
            return None
        return value / 100 if percent or text.endswith("%") else value

    def _offer_commit(self) -> None:
        self.commit_button.setEnabled(self._answer() is not None)

    def _commit(self) -> None:
        self.answered.emit(self._answer())
