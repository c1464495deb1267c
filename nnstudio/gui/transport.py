"""The row of controls that runs an experiment, the same on every page."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from nnstudio.gui.widgets import Readout, button, label, tip
from nnstudio.gui.worker import Frame

FLAT_OUT = 100  # the slider's last position


class Transport(QWidget):
    train = Signal()
    step = Signal()
    reset = Signal()
    new_seed = Signal()
    pace_changed = Signal(float)

    def __init__(self, step_name: str) -> None:
        super().__init__()
        self._unit = step_name
        self._natural_pace = 1.0
        self.train_button = button("Train", "Start or pause training (F5)", self.train.emit)
        self.train_button.setFont(label(bold=True).font())
        self.train_button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Train more") + 36)
        self.step_button = button("Step", f"Train for one {step_name} (F6)", self.step.emit)
        self.reset_button = button("Reset", "Repeat the same run (Ctrl+R)", self.reset.emit)
        self.seed_button = button("New seed", "Start with other luck (Ctrl+N)", self.new_seed.emit)

        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setRange(0, FLAT_OUT)
        self.speed.setValue(FLAT_OUT // 2)
        self.speed.setFixedWidth(130)
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip(tip("From slow enough to follow to as fast as the computer can go"))
        self.speed.valueChanged.connect(self._announce_pace)
        self._pace_label, self.counter = label(), Readout()

        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 4, 0)
        for widget in (self.train_button, self.step_button, self.reset_button, self.seed_button):
            layout.addWidget(widget)
        layout.addSpacing(12)
        for part in (label("Speed"), self.speed, self._pace_label):
            layout.addWidget(part)
        layout.addWidget(self.counter, 1)
        self.show_waiting(False)

    def press(self, name: str) -> None:
        """For keys and menus, which must not do what a lesson has disabled or hidden."""
        button = getattr(self, f"{name}_button")
        if button.isVisibleTo(self.parentWidget()):
            button.click()

    def set_natural_pace(self, steps_per_second: float) -> None:
        """What the middle of the slider stands for."""
        self._natural_pace = steps_per_second
        self._announce_pace()

    @property
    def pace(self) -> float:
        if self.speed.value() == FLAT_OUT:
            return math.inf
        offset = 2 * self.speed.value() / FLAT_OUT - 1  # from −1 to 1
        reach = max(self._natural_pace, 2) if offset < 0 else 100  # the slowest is about 1 a second
        return float(f"{self._natural_pace * reach**offset:.2g}")

    def _announce_pace(self) -> None:
        pace = self.pace
        self._pace_label.setText(f"{pace:,g} {self._unit}s/s" if pace < math.inf else "flat out")
        self.pace_changed.emit(pace)

    def show_waiting(self, will_train: bool) -> None:
        """There is no run yet."""
        self.train_button.setText("Pause" if will_train else "Train")
        self.counter.show_text("Training starts once loaded…" if will_train else "Loading…")

    def show_frame(self, frame: Frame, can_go_on: bool) -> None:
        ended = frame.stop not in (None, "no-data")
        idle = ("Train more" if can_go_on else "Train again") if ended else "Train"
        self.train_button.setText("Pause" if frame.playing else idle)
        self.counter.show_text(f"{self._unit.capitalize()} {frame.step:,} of {frame.steps:,}")
