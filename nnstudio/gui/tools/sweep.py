"""A sweep over one or two of the page's settings, as a heatmap that fills in."""

from collections import deque
from pathlib import Path

import numpy as np
from PySide6.QtCore import QThread, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSpinBox, QVBoxLayout, QWidget

from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.files.sweeps import write_rows
from nnstudio.gui.background import BackgroundJob
from nnstudio.gui.exports import ask_where
from nnstudio.gui.message_bar import MessageBar
from nnstudio.gui.page import Page
from nnstudio.gui.tools.tool import Tool
from nnstudio.gui.views.tiles import ScoreGridView
from nnstudio.gui.widgets import Card, Choice, button, label, tip
from nnstudio.gui.worker import Frame, load_kernels
from nnstudio.runs import axes
from nnstudio.runs.executors import local_threads
from nnstudio.runs.sweep import MAX_RUNS, Case, Cell, Result, Sweep, Tally

MOST_VALUES = 20  # of one setting, so that the cells can be read
_ACROSS = ("lr", "eta", "margin", "rule")  # the first of these that a page has is offered first
_DOWN = ("hidden", "k", "sweeps", "steps", "noise")


class _Sweeper(QThread):
    def __init__(self, parent: QWidget, sweep: Sweep) -> None:
        super().__init__(parent)
        self._sweep = sweep
        self.results: deque[Result] = deque()

    def run(self) -> None:
        load_kernels(self._sweep.kind)
        with local_threads(max(1, parallel.threads() - 1)) as crew:  # one core is the window's
            for result in self._sweep.results(crew, self.isInterruptionRequested):
                self.results.append(result)


class _Axis:
    """The controls that choose a setting and its values."""

    def __init__(self, page: Page, name: str, favourites: tuple[str, ...], optional: bool) -> None:
        self._page, self._favourites, self._optional = page, favourites, optional
        self.setting, self.values = Choice(name, "The setting to vary", 18), QLineEdit()
        self.values.setAccessibleName(f"{name} values")
        self.values.setToolTip(
            tip("Values with commas between them. 8x8 stands for two layers of eight units.")
        )
        self.setting.activated.connect(self._suggest)
        self._names: list[str | None] = []

    def offer(self) -> None:
        """The settings that the page leaves a choice in."""
        page, before = self._page, self.name
        names = [n for n in page.form.fields if n != "seed" and n not in page.fixed()]
        if self._names != (offered := [None] * self._optional + names):
            self._names, declared = list(offered), page.settings.declarations()
            self.setting.offer([declared[name].label if name else "nothing" for name in offered])
            wanted = next((n for n in (before, *self._favourites) if n in names), offered[0])
            self.setting.setCurrentIndex(offered.index(wanted))
            if wanted != before or not wanted:
                self._suggest()

    @property
    def name(self) -> str | None:
        return self._names[self.setting.currentIndex()] if self._names else None

    def _suggest(self) -> None:
        settings, name = self._page.settings, self.name
        self.values.setEnabled(bool(name))
        self.values.setText(
            axes.suggest_values(settings, settings.declarations()[name]) if name else ""
        )

    def read(self) -> dict[str, tuple[object, ...]]:
        if not (name := self.name):
            return {}
        declared = self._page.settings.declarations()[name]
        values = axes.read_values(self._page.settings, declared, self.values.text())
        if len(values) > MOST_VALUES:
            raise InputError(
                f"{declared.label} has {len(values)} values, and the heatmap has room for"
                f" {MOST_VALUES}. 'nnstudio sweep' takes more."
            )
        return {name: values}


class SweepTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.tally: Tally | None = None
        self.sweeper: _Sweeper | None = None
        self._opened: Case | None = None
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._collect)

        self.across = _Axis(page, "Across", _ACROSS, optional=False)
        self.down = _Axis(page, "Down", _DOWN, optional=True)
        self.seeds = QSpinBox(minimum=1, maximum=MAX_RUNS, value=5)
        self.seeds.setAccessibleName("Seeds")
        self.seeds.setToolTip("Runs in each cell, from the page's seed upwards")
        help = "Run every combination, with the page's data and other settings (F5)"
        self.start_button = button("Start", help, self.toggle_training)
        self.start_button.setFont(label(bold=True).font())
        self.save_button = button("Save CSV…", "Write a line for each run", self._ask_to_save)
        self.save_button.setEnabled(False)
        controls = QGridLayout()
        for row, axis in enumerate((self.across, self.down)):
            caption = label(axis.setting.accessibleName())
            for column, widget in enumerate((caption, axis.setting, axis.values)):
                controls.addWidget(widget, row, column)
            axis.values.returnPressed.connect(self.start)
        controls.addWidget(label("Seeds"), 0, 3)
        controls.addWidget(self.seeds, 0, 4)
        controls.addWidget(self.start_button, 0, 5)
        controls.addWidget(self.save_button, 1, 5)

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
        page = self.page
        try:
            if self.across.name == self.down.name:
                raise InputError("Choose two different settings, or “nothing” for the second.")
            varied = self.down.read() | self.across.read()
            sweep = Sweep(
                page.experiment_type, page.settings, page.data, varied, self.seeds.value()
            )
        except InputError as error:
            self.messages.show_text(str(error), warning=True)
            return
        self.cancel()
        self.tally, self.sweeper, self._opened = Tally(sweep), _Sweeper(self, sweep), None
        self.sweeper.start()
        self._timer.start()

        declared = sweep.settings.declarations()
        titles = ["", *(declared[name].label for name in varied)]
        labels = [[""], *([axes.show(value) for value in values] for values in varied.values())]
        self.heatmap.show_axes((titles[-1], titles[-2]), labels[-1], labels[-2])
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
        self.save_button.setEnabled(bool(tally.stops) and not self.sweeper)
        hint = "Click a cell to open its run on the page."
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

    def _ask_to_save(self) -> None:
        if path := ask_where(self, "sweep", "csv"):
            self.save(path)

    def save(self, path: Path) -> None:
        tally, show = self.tally, self.messages.show_text
        assert tally
        BackgroundJob(
            self,
            f"Writing {path.name}",
            lambda _: write_rows(path, tally),
            lambda _: show(f"Saved {path}"),
            lambda message: show(message, warning=True),
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.cancel()
