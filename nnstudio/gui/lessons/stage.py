"""A page while a step has it: set up, cut down to the step's controls, and measured."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QPoint, QRect, QTimer, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.files.lessons.measures import Measures, measure, worksheet_measures
from nnstudio.files.lessons.starting import Start
from nnstudio.gui.data_picker import DataPicker
from nnstudio.gui.explore import open_tool
from nnstudio.gui.form import SettingsForm
from nnstudio.gui.page import Page
from nnstudio.gui.tools import TOOLS
from nnstudio.gui.tools.worksheet import WorksheetTool
from nnstudio.gui.transport import FLAT_OUT
from nnstudio.runs.run import Run

_SPEEDS = {"slow": 35, "normal": 50, "fast": 60, "flat out": FLAT_OUT}  # on the slider


class Stage(QObject):
    """A run is measured whenever it rests, so a lesson takes nothing from training."""

    measured = Signal(object)  # the measures, or None if the run is no longer the step's
    training = Signal()

    def __init__(self, page: Page, start: Start, make: Callable[[], Run]) -> None:
        super().__init__(page)
        self.page, self._start, setup = page, start, start.setup
        self.tool: QWidget | None = None
        self._before = page.transport.speed.value(), page.timeline.isVisibleTo(page)
        self._edits = 0
        self._seen: object = None  # the moment last measured
        self._shown: object = None  # the settings in the form
        self._is_over = self._is_waiting = False

        names = start.settings.declarations().keys()
        self.form = SettingsForm(type(start.settings), skip=names - set(setup.controls))
        self.form.more.setChecked(True)
        self.form.more.hide()
        self.form.edited.connect(self._choose)
        self.controls = QWidget()
        layout = QVBoxLayout(self.controls)
        layout.setContentsMargins(0, 0, 0, 0)
        self._picker = page.findChild(DataPicker) if "data" in setup.controls else None
        for widget in filter(None, (self._picker, self.form)):
            layout.addWidget(widget)

        self._begin(make)
        self._timer = QTimer(self, singleShot=True, interval=60)
        self._timer.timeout.connect(self._look)
        page.summarized.connect(self._look_soon)
        page.summarized.connect(self._keep_the_secret)
        page.worker.failed.connect(self._show_settings)
        page.edited.connect(self._count_edit)

    def _begin(self, make: Callable[[], Run]) -> None:
        page, start, setup = self.page, self._start, self._start.setup
        had_pins = bool(page.timeline.pins)
        page.worker.play(False)
        page.begin(make)
        page.guided, page.may_draw = True, "pen" in setup.controls
        page.follow(start.settings, start.data)
        page.choices = start.settings.model_dump()  # so that no suggestion moves a hidden setting
        if not had_pins:  # leaving a rewound run pins it
            page.timeline.unpin()
        page.timeline.setVisible(setup.tool == "timeline")
        page.transport.speed.setValue(_SPEEDS[setup.speed])
        page.transport.seed_button.setVisible("seed" in setup.controls)
        page.transport.reset_button.setVisible(setup.weights is None)  # it would draw new ones
        self._show_settings()

    def hold(self, waiting: bool) -> None:
        """Keep the run from starting while a prediction is awaited."""
        self._is_waiting = waiting
        self.page.transport.setDisabled(waiting)
        self.page.redraw()
        self.controls.setHidden(waiting or not self._start.setup.controls)
        if not waiting and not self.tool:
            self.show_tool()

    def show_tool(self) -> None:
        setup, views = self._start.setup, self.page.views
        if setup.tool not in TOOLS:
            return
        tool, is_first_time = open_tool(self.page, setup.tool), self.tool is None
        self.tool = tool
        if is_first_time:  # it may have been opened before, where the lesson now is
            corner = views.mapToGlobal(QPoint(0, 2 * views.fontMetrics().height()))
            tool.setGeometry(QRect(corner, views.size()))
        if is_first_time and isinstance(tool, WorksheetTool):
            tool.example.setMaximum(max(setup.example, tool.example.maximum()))
            tool.stage.setCurrentIndex(0)
            tool.selected = (1, 0, 0)
            tool.example.setValue(setup.example)
            tool.refresh()
            tool.stage.currentIndexChanged.connect(self._look_soon)
            tool.example.valueChanged.connect(self._look_soon)

    def look_again(self) -> None:
        self._seen = None
        self._look_soon()

    def end(self) -> None:
        """Give the page all its controls back. Its run stays."""
        page, self._is_over = self.page, True
        if self.tool:
            self.tool.close()
        if self._picker:
            page.panel.insertWidget(0, self._picker)
        page.guided, page.may_draw = False, True
        page.follow(page.settings, page.data)
        if page.trains_network:  # the lesson's network would not suit the student's next data
            page.hold({name: value for name, value in page.choices.items() if name != "seed"})
        page.transport.speed.setValue(self._before[0])
        page.timeline.setVisible(self._before[1])
        page.transport.setEnabled(True)
        page.transport.seed_button.show()
        page.transport.reset_button.show()
        page.redraw()
        self.controls.hide()
        self.controls.deleteLater()
        self.deleteLater()

    def _choose(self, name: str, value: Any) -> None:
        if self._is_over:  # a field that loses the focus as it goes still reports its text
            return
        page, before = self.page, self.page.settings
        has_ended = page.current_frame and page.current_frame.stop
        page.choose({name: value})
        if has_ended and page.settings != before and name != page.experiment_type.length_setting:
            self._try_again()
        self._show_settings()

    def _try_again(self) -> None:
        """A new value after the end of a run is a new try, and every try starts alike."""
        page, start, length = self.page, self._start, self.page.experiment_type.length_setting
        if length and length not in start.setup.controls:  # it may have grown by Train more
            page.choices = page.choices | {length: getattr(start.settings, length)}
        if start.setup.weights is None:
            page.reset()

    def _show_settings(self) -> None:
        self._shown = self.page.settings
        locked = {name: why for name, (_, why) in self.page.fixed().items()}
        self.form.show_settings(self.page.settings, locked)

    def _keep_the_secret(self) -> None:
        """The page's own message may give the answer away."""
        if self._is_waiting and not self._is_over and not self.page.messages.is_warning:
            self.page.messages.show_text("Make your prediction on the left.")

    def _count_edit(self) -> None:
        self._edits += 1

    def _look_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _look(self) -> None:
        page, frame = self.page, self.page.current_frame
        if self._is_over or not frame:
            return
        if page.settings is not self._shown:
            self._show_settings()
        sheet = self._worksheet()
        # Asking the worker brings a frame, so without this the asking would never end.
        moment = frame.playing or (frame.generation, frame.step, frame.stop, self._edits, sheet)
        if moment == self._seen:
            return
        self._seen, start, locked = moment, self._start, page.fixed()

        def take(run: Run) -> Measures | None:
            return measure(run) | sheet if start.is_origin_of(run, locked) else None

        def tell(measures: Measures | None) -> None:
            if not self._is_over and moment == self._seen:
                self.measured.emit(measures)

        if frame.playing:
            self.training.emit()
        else:
            page.worker.ask(take, tell)

    def _worksheet(self) -> Measures:
        tool = self.tool
        if not (isinstance(tool, WorksheetTool) and tool.isVisible() and tool.sheet):
            return {}
        found = worksheet_measures(tool.sheet, tool.stage.currentText(), tool.example.value())
        return {"worksheet": found}
