"""What every page does: it turns the user's choices into a run, and the run's frames into views."""

import math
import time
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from nnstudio.data import builtin
from nnstudio.data.dataset import Dataset
from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.gui.form import SettingsForm
from nnstudio.gui.message_bar import MessageBar
from nnstudio.gui.pacer import Pacer
from nnstudio.gui.page_layout import PageLayout, Sidebar
from nnstudio.gui.timeline import Timeline
from nnstudio.gui.transport import Transport
from nnstudio.gui.worker import Frame, Worker
from nnstudio.runs.run import Run
from nnstudio.settings import Seeded

SUMMARY_SECONDS = 0.25
LOADING = "Loading the engine…"
COMPILING = (
    "Loading the engine. On the first launch it is compiled for this computer, which takes about"
    " ten seconds. You can choose data and settings meanwhile."
)
PATIENCE_MILLISECONDS = 3000  # before the wait is explained


class Page(QWidget):
    """A subclass names its `experiment_type`, calls `arrange` with its views, and fills in
    `draw`, `summarize` and `has_learned`. The other hooks are optional.

    Settings come in three layers: the page's `defaults`, under the user's `choices`, under
    whatever the data has `fixed`.
    """

    experiment_type: ClassVar[Any]
    trains_network: ClassVar[bool] = False  # whether its snapshots are an MLP's

    edited = Signal(object)  # the change, as given to `edit`
    replacing = Signal()  # the worker is about to be given a new run
    summarized = Signal()  # the frame on screen has had its slow views and its message refreshed

    def __init__(self, data: Dataset | None = None, skip: Collection[str] = ()) -> None:
        super().__init__()
        self.data = data
        self.choices: dict[str, Any] = {}
        self._held: dict[str, Any] = {}  # defaults that we changed or froze for the present data
        self.settings: Any = None
        self.frame: Frame | None = None  # the one on screen
        self.frames_drawn = 0
        self.may_drop_data: Callable[[], bool] = lambda: True  # its document asks the user
        self.guided, self.may_draw = False, True  # a lesson withholds remedies, and maybe the pen
        self._accepted: tuple[dict[str, Any], dict[str, Any], Dataset | None] = ({}, {}, data)
        self._summarized_at = -math.inf
        self._error_shown = False
        self._may_differ = False  # a rewind or a refusal may leave the run with other settings

        self.worker = Worker()
        self.worker.failed.connect(self._recover)
        self.worker.answered.connect(self._call)
        self._pacer = Pacer(self.worker, self, self._collect)

        self.form = SettingsForm(self.experiment_type.settings_type, skip)
        self.form.edited.connect(lambda name, value: self.choose({name: value}))
        self.messages = MessageBar()
        self.timeline = Timeline(self)
        self.transport = Transport(self.experiment_type.step_name)
        self.transport.train.connect(self.toggle_training)
        self.transport.step.connect(self.step)
        self.transport.reset.connect(self.reset)
        self.transport.new_seed.connect(self.new_seed)
        self.transport.pace_changed.connect(lambda pace: self.worker.set_pace(pace))

    @property
    def current_frame(self) -> Frame | None:
        """The frame on screen, unless its run has since been replaced."""
        frame = self.frame
        return frame if frame and frame.generation == self.worker.generation else None

    # What a subclass provides.

    def draw(self, snapshot: Any) -> None:
        """Update the views. Called for every frame, so it has a few milliseconds."""
        raise NotImplementedError

    def summarize(self, snapshot: Any) -> tuple[str, bool]:
        """The message under the views, and whether it is a warning. Called four times a second,
        so it may also refresh views that are too slow for every frame."""
        raise NotImplementedError

    def has_learned(self, snapshot: Any) -> bool:
        """Whether a finished run with the default settings did what it should."""
        raise NotImplementedError

    def defaults(self) -> dict[str, Any]:
        return {}

    def fixed(self) -> Mapping[str, tuple[Any, str]]:
        """Settings that leave no choice just now: the only value for each, and the reason."""
        return {}

    def natural_pace(self, steps: int) -> float:
        """Steps a second at the default speed, for a run of this length."""
        return max(1, min(steps, 2000) / 6)

    def show_data(self) -> None:
        """`self.data` has changed: update whatever names or describes it."""

    def open_data(self, path: Path) -> None:
        raise InputError("This page makes its own data. Open tables on the MLP tab.")

    def open_model(self, path: Path) -> None:
        raise InputError("This page has no model to open.")

    def model(self) -> Mapping[str, Any]:
        """The content of the model file for what is on screen."""
        raise InputError("This page has no model to save.")

    def arrange(self, views: QWidget, *above_form: QWidget) -> None:
        """Lay out the page, and begin its first run. Call this last in `__init__`."""
        self.views, self.sidebar = views, Sidebar([*above_form, self.form])
        self.panel = self.sidebar.column
        rows = (self.transport, self.timeline, views, self.messages)
        self._layout = PageLayout(self, self.sidebar, rows, tallest=views)
        self.show_data()
        self.restart()
        self.messages.show_text(LOADING)

    def replace_sidebar(self, widget: QWidget | None) -> None:
        """Show a widget, such as a lesson, in place of the settings. None brings them back."""
        self._layout.put_on_the_left(widget or self.sidebar)

    # What the user does.

    def choose(self, values: Mapping[str, Any]) -> None:
        """Change settings: mid-run if all of them are live, else by starting a new run."""
        old, old_choices = self.settings, self.choices
        self.choices = self.choices | dict(values)
        try:
            self._work_out_settings()
        except InputError as error:
            self.choices = old_choices
            self._work_out_settings()
            self.show_error(str(error))
            return
        changed = self.settings.differences(old)
        if "seed" in changed and self.data is not None:
            self.data = builtin.reseeded(self.data, self.settings.seed)
        if not all(old.declarations()[name].live for name in changed):
            self.restart()
        elif changed:
            self.edit(settings=changed)

    def hold(self, values: Mapping[str, Any]) -> None:
        """Keep settings that came from elsewhere, such as a model file, until the data change."""
        self._held = self._held | dict(values)
        self.choices = {name: value for name, value in self.choices.items() if name not in values}

    def forget_choices(self) -> None:
        self.choices, self._held = {"seed": self.settings.seed}, {}
        self.restart()

    def use_data(self, data: Dataset | None) -> None:
        if not self.may_drop_data():
            self.show_data()
            return
        self.data, self._held = data, {}
        self.show_data()
        self.restart()

    def add_stroke(self, stroke: Stroke) -> None:
        assert self.data is not None
        if stroke.label is not None or not stroke.keeps(self.data).all():
            self._held = self.defaults() | self._held  # drawn-on data would suggest other values
            self.data = stroke.apply(self.data)
            self.show_data()
            self.edit(stroke=stroke)

    def edit(self, **change: Any) -> None:
        self._move_on()
        self.worker.edit(change)
        self.edited.emit(change)

    def restart(self) -> None:
        """Begin a new run with the current settings and data. Training goes on if it was on."""
        self._work_out_settings()
        kind, settings, data = self.experiment_type, self.settings, self.data
        self.begin(lambda: Run(kind(settings, data)))

    def begin(self, make: Callable[[], Run]) -> None:
        self._move_on()
        self._may_differ = False
        self.replacing.emit()
        self.worker.begin(self.experiment_type, make)

    def follow(self, settings: Seeded, data: Dataset | None) -> None:
        """Show the settings and data of a run that was opened or rewound, not made here."""
        self.data, self.choices = data, settings.model_dump()
        self._work_out_settings()
        usual = self.experiment_type.settings_type().model_dump() | self.defaults() | self._held
        self.choices = {name: value for name, value in settings if value != usual[name]}
        self._work_out_settings()
        self.show_data()

    def rewind(self, step: int) -> None:
        self._may_differ = True
        self.worker.seek(step)

    def reset(self) -> None:
        self.play(False)
        self.restart()

    def new_seed(self) -> None:
        self.choose({"seed": self.settings.seed + 1})

    def toggle_training(self) -> None:
        playing = self.frame.playing if self.frame else self.worker.asked_to_play
        if not playing:
            self._make_room(self.frame.steps if self.frame else 0)
        self.play(not playing)

    def play(self, playing: bool) -> None:
        self.worker.play(playing)
        if not self.frame:
            self.transport.show_waiting(playing)

    def step(self) -> None:
        self._make_room(1)
        self.worker.play(True, one_step=True)

    def show_error(self, message: str) -> None:
        """It stays until the user next does something to the run."""
        self.messages.show_text(message, warning=True)
        self._error_shown = True

    # The rest is bookkeeping.

    def _move_on(self) -> None:
        """The user has done something to the run."""
        self._error_shown = False
        self.timeline.leave()

    def _work_out_settings(self) -> None:
        fixed = self.fixed()
        values = self.defaults() | self._held | self.choices
        values |= {name: only for name, (only, _) in fixed.items()}
        self.settings = self.experiment_type.settings_type.make(**values)
        self.form.show_settings(self.settings, {name: why for name, (_, why) in fixed.items()})

    def _can_go_on(self, frame: Frame) -> bool:
        is_at_its_end = frame.step >= frame.steps and frame.stop != "diverged"
        return is_at_its_end and bool(self.experiment_type.length_setting)

    def _make_room(self, steps: int) -> None:
        """Before training: take in a half-typed setting, and extend or restart an ended run."""
        if field := QApplication.focusWidget():
            field.clearFocus()
            field.setFocus()
        self._move_on()
        if not (frame := self.current_frame):
            return
        name = self.experiment_type.length_setting
        if self._can_go_on(frame):
            if (length := getattr(self.settings, name)) <= frame.step:
                longer = {name: length + max(1, steps)}
                self._held = self._held | longer
                self.choose(longer if name in self.choices else {})
        elif frame.stop not in (None, "no-data"):
            self.restart()

    def _collect(self) -> None:
        if not (frame := self.worker.take()):
            return
        if not self.frame or frame.generation != self.frame.generation:
            self.transport.set_natural_pace(self.natural_pace(frame.steps))
        differs = frame.settings != self.settings or frame.data is not self.data
        if self._may_differ and differs and frame.edits == self.worker.edits:
            self.follow(frame.settings, frame.data)
        self.frame, self._accepted = frame, (self.choices, self._held, self.data)
        self.frames_drawn += 1
        self.redraw(summary=time.perf_counter() > self._summarized_at + SUMMARY_SECONDS)

    def redraw(self, summary: bool = True) -> None:
        if not (frame := self.frame):
            return
        self.transport.show_frame(frame, self._can_go_on(frame))
        self.timeline.show_frame(frame)
        self.draw(frame.snapshot)
        if summary or not frame.playing:
            self._summarized_at = time.perf_counter()
            text, warning = self.summarize(frame.snapshot)
            if not self._error_shown:
                self.messages.show_text(text, warning)
            self.summarized.emit()

    def _recover(self, generation: int, error: Exception) -> None:
        """The worker kept its old run, so go back to the choices and data that belong to it."""
        if not isinstance(error, InputError):
            raise error
        if generation == self.worker.generation:
            self.choices, self._held, self.data = self._accepted
            self._may_differ = True
            self._work_out_settings()
            self.show_data()
            self.play(False)
            if not self.frame and generation > 1:  # the first run may never have been made
                self.restart()
        self.show_error(str(error))

    def _call(self, function: Callable[[], None]) -> None:
        function()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._wake)  # after the first paint: loading competes with it

    def _wake(self) -> None:
        if not self.worker.isRunning() and not self.worker.isFinished():
            self.worker.start()
            QTimer.singleShot(PATIENCE_MILLISECONDS, self, self._explain_the_wait)
        self._pacer.schedule()

    def _explain_the_wait(self) -> None:
        if self.messages.text == LOADING:
            self.messages.show_text(COMPILING)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            QTimer.singleShot(0, self, self.redraw)
        super().changeEvent(event)
