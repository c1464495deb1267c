"""The lesson panel. It takes the place of the settings on the page that its step uses."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QToolButton, QVBoxLayout, QWidget

from nnstudio.errors import InputError
from nnstudio.files.lessons import checks
from nnstudio.files.lessons.lesson import Step
from nnstudio.files.lessons.measures import Measures
from nnstudio.files.lessons.mistakes import located
from nnstudio.files.lessons.progress import Progress, Work
from nnstudio.gui.lessons.preparing import Prepared
from nnstudio.gui.lessons.prose import ProseView
from nnstudio.gui.lessons.question import AnswerBox
from nnstudio.gui.lessons.stage import Stage
from nnstudio.gui.lessons.status import Status
from nnstudio.gui.tools import TOOLS
from nnstudio.gui.widgets import button, label
from nnstudio.runs.run import Run

if TYPE_CHECKING:
    from nnstudio.gui.window import MainWindow

CHARACTERS = 46  # across


class LessonPanel(QFrame):
    closed = Signal()
    lesson_wanted = Signal(Path)

    ready: Prepared

    def __init__(self, window: "MainWindow", progress: Progress) -> None:
        super().__init__(window)
        self._window, self._progress = window, progress
        self.index, self.work = 0, Work()
        self.stage: Stage | None = None
        self.answer_box: AnswerBox | None = None
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * CHARACTERS)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 6, 6, 6)
        layout.addLayout(self._make_header())
        layout.addWidget(self._make_body(), 1)
        layout.addLayout(self._make_footer())

    def _make_header(self) -> QHBoxLayout:
        self.place = label(wrap=True)
        self.place.setForegroundRole(self.palette().ColorRole.PlaceholderText)
        self.close_button = QToolButton(autoRaise=True)
        self.close_button.setText("×")
        self.close_button.setAccessibleName("Close the lesson")
        self.close_button.setToolTip("Close the lesson, and bring back all controls")
        self.close_button.clicked.connect(self.leave)
        header = QHBoxLayout()
        header.addWidget(self.place, 1)
        header.addWidget(self.close_button)
        return header

    def _make_body(self) -> QScrollArea:
        self.title, self.status = label(bold=True, wrap=True), Status()
        self.text, self.question, self.explanation = (
            ProseView(name, self.width() - 44) for name in ("Lesson", "Question", "Explanation")
        )
        self.question.setFont(self.title.font())
        self.tool_button = button("", "", self._show_tool)
        self._inputs, body = QVBoxLayout(), QWidget()
        layout = QVBoxLayout(body)
        layout.setContentsMargins(0, 0, 4, 0)
        layout.setSpacing(9)
        for widget in (self.title, self.text, self.question):
            layout.addWidget(widget)
        layout.addLayout(self._inputs)
        layout.addWidget(self.tool_button, 0, Qt.AlignmentFlag.AlignLeft)
        layout.addWidget(self.status)
        layout.addWidget(self.explanation)
        layout.addStretch()
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setWidget(body)
        return self.scroller

    def _make_footer(self) -> QHBoxLayout:
        self.back_button = button("Back", "The step before", lambda: self._move(-1))
        self.again_button = button(
            "Set up again", "Put the page back as this step began", lambda: self._move(0)
        )
        self.next_button = button("Next", "", lambda: self._move(1))
        footer = QHBoxLayout()
        footer.addWidget(self.back_button)
        footer.addWidget(self.again_button)
        footer.addStretch()
        footer.addWidget(self.next_button)
        return footer

    @property
    def step(self) -> Step:
        return self.ready.lesson.steps[self.index]

    def show_lesson(self, ready: Prepared) -> bool:
        done = [work.done for work in self._progress.of(ready.lesson)]
        return self.show_step(ready, done.index(False) if False in done else 0)

    def show_step(self, ready: Prepared, index: int) -> bool:
        """Return False, and stay on the step before, if the student would rather keep a drawing."""
        start, work = ready.starts[index], self._progress.of(ready.lesson)[index]
        page = self._window.pages.open(start.setup.page)
        if not page.may_drop_data():
            return False

        def make() -> Run:
            with located(ready.path, index):
                return start.run()

        self._clear()
        self.ready, self.index, self.work = ready, index, work
        page.replace_sidebar(self)
        self.stage = Stage(page, start, make)
        self.stage.measured.connect(self._check)
        self.stage.training.connect(self._show_training)
        self._fill()
        return True

    def start_again(self) -> None:
        self._progress.forget(self.ready.lesson)
        if not self.show_step(self.ready, 0):
            self.leave()

    def leave(self) -> None:
        self._clear()
        self.closed.emit()

    def _clear(self) -> None:
        if self.stage:
            self.stage.end()
            self.stage.page.replace_sidebar(None)
        if self.answer_box:
            self.answer_box.hide()
            self.answer_box.deleteLater()
        self.stage = self.answer_box = None

    def _move(self, by: int) -> None:
        if self.index + by < len(self.ready.lesson.steps):
            self._window.attempt(lambda: self.show_step(self.ready, self.index + by))
        elif self.ready.following:
            self.lesson_wanted.emit(self.ready.following)
        else:
            self.leave()

    def _fill(self) -> None:
        assert self.stage
        ready, step, count = self.ready, self.step, len(self.ready.lesson.steps)
        self.place.setText(f"{ready.lesson.title}  ·  step {self.index + 1} of {count}")
        self.title.setText(step.title)
        self.text.show_prose(step.text, ready.formulas)
        self.question.show_prose(step.predict.question if step.predict else "", ready.formulas)
        if step.predict:
            self.answer_box = AnswerBox(step.predict)
            self.answer_box.answered.connect(self._take_answer)
            self._inputs.addWidget(self.answer_box)
        self._inputs.addWidget(self.stage.controls)
        if step.tool in TOOLS:
            self.tool_button.setText(f"{TOOLS[step.tool].title}…")
        self.back_button.setEnabled(self.index > 0)
        self.scroller.verticalScrollBar().setValue(0)
        self._show_work()
        if self.answer_box and self.work.answer is None:
            self._window.activateWindow()  # the tool of the step before may have had the keys
            self.answer_box.setFocus()
        if not step.tasks:  # there is only something to read
            self._keep(Work(done=True))

    def _show_work(self) -> None:
        assert self.stage
        step, work = self.step, self.work
        waiting = step.predict is not None and work.answer is None
        if self.answer_box:
            self.answer_box.setVisible(waiting)
        self.stage.hold(waiting)
        self.tool_button.setVisible(step.tool in TOOLS and not waiting)
        self.status.show_work(step, work)
        self.explanation.show_prose(step.explanation * work.done, self.ready.formulas)
        if self.index + 1 < len(self.ready.lesson.steps):
            self.next_button.setText("Next" if work.done else "Skip")
        else:
            self.next_button.setText("Next lesson" if self.ready.following else "Finish")
        self.next_button.setFont(label(bold=work.done).font())

    def _take_answer(self, answer: str | float) -> None:
        assert self.stage and self.step.predict
        self._keep(checks.answered(self.step.predict, answer))
        self.stage.page.transport.train_button.setFocus()
        self.stage.look_again()

    def _keep(self, work: Work) -> None:
        self.work = work
        self._show_work()
        self._window.attempt(lambda: self._progress.keep(self.ready.lesson, self.index, work))

    def _show_tool(self) -> None:
        assert self.stage
        self.stage.show_tool()

    def _show_training(self) -> None:
        if not self.work.done:
            self.status.show_work(self.step, self.work, note=Status.TRAINING)

    def _check(self, measures: Measures | None) -> None:
        step, work = self.step, self.work
        if work.done:
            return
        if measures is None:
            self.status.show_work(step, work, note=Status.ASTRAY)
            return
        try:
            with located(self.ready.path, self.index):
                readings = checks.read_goals(step, measures)
                work = checks.judge(step, measures, work)
        except InputError as error:
            self.status.show_work(step, work, note=str(error))
            return
        if work.done:
            self._keep(work)
            QTimer.singleShot(50, self, lambda: self.scroller.ensureWidgetVisible(self.explanation))
        else:
            self.status.show_work(step, work, readings)
