"""A sweep over one or two of the page's settings, as a heatmap that fills in."""

from collections import deque
from pathlib import Path

import numpy as np
from PySide6.QtCore import QThread, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QGridLayout, QSpinBox, QVBoxLayout, QWidget

from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.files.places import RUN_SUFFIX
from nnstudio.files.saved_sweeps import write_sweep
from nnstudio.files.sweeps import write_rows
from nnstudio.gui.background import BackgroundJob
from nnstudio.gui.exports import ask_where
from nnstudio.gui.message_bar import MessageBar
from nnstudio.gui.page import Page
from nnstudio.gui.tools.sweep_axis import Axis
from nnstudio.gui.tools.tool import Tool
from nnstudio.gui.views.tiles import ScoreGridView
from nnstudio.gui.widgets import Card, Choice, button, label
from nnstudio.gui.worker import Frame, load_kernels
from nnstudio.runs import axes
from nnstudio.runs.executors import local_threads
from nnstudio.runs.sweep import MAX_RUNS, Case, Cell, Result, Sweep, Tally

MOST_VALUES = 20  # of one setting, so that the cells can be read
_ACROSS = ("lr", "eta", "margin", "rule")  # the first of these that a page has is offered first
_DOWN = ("hidden", "k", "sweeps", "steps", "noise")


class _Sweeper(QThread):
    def __init__(self, parent: QWidget, tally: Tally) -> None:
        super().__init__(parent)
        self._sweep, self._cases = tally.sweep, tally.missing()
        self.results: deque[Result] = deque()

    def run(self) -> None:
        load_kernels(self._sweep.kind)
        with local_threads(max(1, parallel.threads() - 1)) as crew:  # one core is the window's
            for result in self._sweep.results(crew, self.isInterruptionRequested, self._cases):
                self.results.append(result)


def check_fits(sweep: Sweep, advice: str) -> None:
    """Refuse a sweep that a heatmap cannot show."""
    if len(sweep.axes) > 2:
        raise InputError(f"{len(sweep.axes)} settings vary, and the heatmap shows 2. {advice}")
    for name, values in sweep.axes.items():
        if len(values) > MOST_VALUES:
            raise InputError(
                f"{sweep.settings.declarations()[name].label} has {len(values)} values, and the"
                f" heatmap has room for {MOST_VALUES}. {advice}"
            )


class SweepTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.tally: Tally | None = None
        self.sweeper: _Sweeper | None = None
        self._opened: Case | None = None
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._collect)

        self.across = Axis(page, "Across", _ACROSS, optional=False)
        self.down = Axis(page, "Down", _DOWN, optional=True)
        self.seeds = QSpinBox(minimum=1, maximum=MAX_RUNS, value=5)
        self.seeds.setAccessibleName("Seeds")
        self.seeds.setToolTip("Runs in each cell, from the page's seed upwards")
        help = "Run every combination, with the page's data and other settings (F5)"
        self.start_button = button("Start", help, self.toggle_training)
        self.start_button.setFont(label(bold=True).font())
        help = "Keep the sweep, to open it or go on with it later"
        self.save_buttons = [
            button("Save sweep…", help, lambda: self._ask_to_save(RUN_SUFFIX[1:])),
            button("Save CSV…", "Write a line for each run", lambda: self._ask_to_save("csv")),
        ]
        for save_button in self.save_buttons:
            save_button.setEnabled(False)
        controls = QGridLayout()
        for row, axis in enumerate((self.across, self.down)):
            caption = label(axis.setting.accessibleName())
            for column, widget in enumerate((caption, axis.setting, axis.values)):
                controls.addWidget(widget, row, column)
            axis.values.returnPressed.connect(self.start)
        controls.addWidget(label("Seeds"), 0, 3)
        controls.addWidget(self.seeds, 0, 4)
        controls.addWidget(self.start_button, 0, 5)
        controls.addWidget(self.save_buttons[0], 1, 3, 1, 2)
        controls.addWidget(self.save_buttons[1], 1, 5)

        self.heatmap, self.messages = ScoreGridView(self._explain), MessageBar()
        self.heatmap.opened.connect(self.open_cell)
        self.score = Choice("Score", "The result to show. It can change at any time.", 22)
        self.score.setEnabled(False)
        self.score.activated.connect(self._redraw)
        self.card = Card("Mean over the seeds", self.heatmap, self.score)
        layout = QVBoxLayout(self)
        layout.addLayout(controls)
        layout.addWidget(self.card, 1)
        layout.addWidget(self.messages)

    def draw(self, frame: Frame) -> None:
        self.across.offer()
        self.down.offer()

    def toggle_training(self) -> None:
        if self.sweeper:
            self.cancel()
        else:
            self.start()

    def start(self) -> None:
        """Go on with the unfinished sweep on show, if the controls still describe it."""
        page = self.page
        try:
            if self.across.name == self.down.name:
                raise InputError("Choose two different settings, or “nothing” for the second.")
            varied = self.down.read() | self.across.read()
            sweep = Sweep(
                page.experiment_type, page.settings, page.data, varied, self.seeds.value()
            )
            check_fits(sweep, "'nnstudio sweep' takes more.")
        except InputError as error:
            self.messages.show_text(str(error), warning=True)
            return
        self.cancel()
        tally = self.tally
        if not tally or tally.is_complete or not tally.sweep.is_same(sweep):
            tally = Tally(sweep)
        self.sweeper = _Sweeper(self, tally)
        self.sweeper.start()
        self._timer.start()
        self._show(tally)

    def show_saved(self, tally: Tally, score: str) -> None:
        self.cancel()
        *_, down, across = (None, ()), (None, ()), *tally.sweep.axes.items()
        self.across.show(*across)
        self.down.show(*down)
        self.seeds.setValue(tally.sweep.seeds)
        self.score.clear()
        self.score.offer(tally.scores)
        self.score.setCurrentText(score)
        self._show(tally)

    def _show(self, tally: Tally) -> None:
        self.tally, self._opened, sweep = tally, None, tally.sweep
        declared = sweep.settings.declarations()
        *_, down, across = "", "", *(declared[name].label for name in sweep.axes)
        *_, rows, columns = [""], [""], *(list(map(axes.show, v)) for v in sweep.axes.values())
        self.heatmap.show_axes((across, down), columns, rows)
        data = "" if sweep.data is None else f" on {sweep.data.name}"
        self.card.heading.setText(f"Mean of {sweep.seeds:,} seed{'s' * (sweep.seeds > 1)}{data}")
        self._redraw()

    def cancel(self) -> None:
        """The runs that are done stay."""
        if self.sweeper:
            self.sweeper.requestInterruption()
            self._collect()

    def _collect(self) -> None:
        if not (self.tally and (sweeper := self.sweeper)):
            return
        ended = sweeper.isInterruptionRequested() or sweeper.isFinished()
        news = [sweeper.results.popleft() for _ in range(len(sweeper.results))]
        for result in news:
            self.tally.add(result)
        if ended:
            self._timer.stop()
            self.sweeper = None
            sweeper.finished.connect(sweeper.deleteLater)
            if sweeper.isFinished():
                sweeper.deleteLater()
        if news or ended:
            self._redraw()

    def _redraw(self) -> None:
        if not (tally := self.tally):
            return
        if tally.scores:
            self.score.offer(tally.scores)
            self.score.setEnabled(True)
        score, cells = self.score.currentText(), tally.cells.values()
        means = np.reshape([cell.mean(score) for cell in cells], (-1, self.heatmap.columns))
        self.heatmap.show_values(means, [cell.left_out(score) for cell in cells])
        self.start_button.setText("Cancel" if self.sweeper else "Start")
        for save_button in self.save_buttons:
            save_button.setEnabled(bool(tally.stops) and not self.sweeper)
        hint = "Click a cell to open its run on the page."
        if not (self.sweeper or tally.is_complete):
            hint = f"Start does the rest. {hint}"
        if self._opened:
            hint = f"Seed {self._opened.seed} is on the page. Click again for the cell's next seed."
        self.messages.show_text(f"{tally.progress()} {hint}", bool(tally.first_message))

    def _cell(self, index: int) -> tuple[tuple[object, ...], Cell]:
        assert self.tally
        return list(self.tally.cells.items())[index]

    def _explain(self, index: int) -> str:
        assert self.tally
        (values, cell), score = self._cell(index), self.score.currentText()
        varied = zip(self.tally.sweep.axes, values, strict=True)
        lines = [", ".join(f"{name} {axes.show(value)}" for name, value in varied)]
        if count := cell.count(score):
            lines.append(f"{score} {cell.mean(score):.4g}, the mean of {count:,}")
        failure = next((result.message for result in cell.results.values() if result.message), "")
        return "\n".join(filter(None, (*lines, cell.left_out(score), failure)))

    def open_cell(self, index: int) -> None:
        """Train its first seed on the page or, if that is there already, the next."""
        assert self.tally
        sweep, values = self.tally.sweep, self._cell(index)[0]
        first, last = sweep.settings.seed, self._opened
        turn = last.seed - first + 1 if last and last.values == values else 0
        case = Case(values, first + turn % sweep.seeds)
        try:
            opened = self.open_run(*sweep.set_up(case))
        except InputError as error:
            self.messages.show_text(str(error), warning=True)
            return
        if opened:
            self._opened = case
            self.page.worker.play(True)
            self._redraw()

    def _ask_to_save(self, kind: str) -> None:
        if path := ask_where(self, "sweep", kind):
            self.save(path, kind)

    def save(self, path: Path, kind: str) -> None:
        tally, score, show = self.tally, self.score.currentText(), self.messages.show_text
        assert tally
        BackgroundJob(
            self,
            f"Writing {path.name}",
            lambda _: write_rows(path, tally) if kind == "csv" else write_sweep(path, tally, score),
            lambda _: show(f"Saved {path}"),
            lambda message: show(message, warning=True),
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.cancel()
