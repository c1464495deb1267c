"""The box that lists a step's goals, and says how the prediction fared."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.files.lessons.checks import Reading
from nnstudio.files.lessons.lesson import Step
from nnstudio.files.lessons.progress import Work
from nnstudio.gui import theme
from nnstudio.gui.guard import guarded
from nnstudio.gui.widgets import label

_BLUE, _ORANGE, _GREEN = 0, 1, 2  # in plots.COLOURS
_MARKS = {True: "✓", False: "○"}


class Status(QWidget):
    TRAINING = "The goals are checked when training ends or is paused."
    ASTRAY = "The page has other data or settings than this step needs. Press Set up again."

    def __init__(self) -> None:
        super().__init__()
        self.label, self._colour = label(wrap=True), _BLUE
        self.label.setAccessibleName("Goals")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 6, 4, 6)
        layout.addWidget(self.label)

    def show_work(
        self, step: Step, work: Work, readings: Sequence[Reading] = (), note: str = ""
    ) -> None:
        lines = [f"You predicted: {work.predicted}"] * (work.answer is not None)
        if work.done and step.predict:
            verdict = "You were right." if work.right else "Not what you expected."
            lines += [f"The run gave: {work.outcome}", verdict]
        elif work.done:
            lines += [f"{_MARKS[True]} {goal}" for goal in work.reached]
        elif step.predict and work.answer is None:
            lines.append("Predict first. Then the run will tell.")
        else:
            readings = readings or [Reading(goal, None) for goal in step.tasks]
            lines += [f"{_MARKS[each.met]} {each.describe('now ')}" for each in readings]
        self._colour = _BLUE if not work.done else _ORANGE if work.right is False else _GREEN
        self.label.setText("\n".join(filter(None, [*lines, note])))
        self.setVisible(bool(self.label.text()))
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.shade(self._colour, 0.13))
            painter.fillRect(0, 0, 4, self.height(), theme.shade(self._colour))
