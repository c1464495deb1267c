"""The page's run with a hundred seeds: how much of what one sees is luck?"""

import math
from typing import Any

import numpy as np
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QCheckBox, QSpinBox, QVBoxLayout

from nnstudio.data import builtin
from nnstudio.errors import InputError
from nnstudio.gui import theme
from nnstudio.gui.message_bar import MessageBar
from nnstudio.gui.pacer import Pacer
from nnstudio.gui.page import Page
from nnstudio.gui.tools.tool import Tool
from nnstudio.gui.transport import Transport
from nnstudio.gui.views.boundary import class_pixels
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.views.tiles import BAD, GOOD, MosaicView
from nnstudio.gui.widgets import Card, above, beside, tip
from nnstudio.gui.worker import Frame, Worker
from nnstudio.runs.run import Run
from nnstudio.runs.seeds import MAX_BYTES, SEEDS, Seeds, SeedsSnapshot


class _ToolWorker(Worker):
    def requestInterruption(self) -> None:
        """This is how the main window ends the threads that it finds among its children."""
        super().requestInterruption()
        self.finish()


class SeedsTool(Tool):
    """It follows the page: a change of anything but the seed starts it again."""

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.worker: Worker | None = None
        self.frame: Frame | None = None
        self._first_seed = page.settings.seed
        self._following: object = None

        self.transport = transport = Transport("epoch")
        transport.train.connect(self.toggle_training)
        transport.step.connect(self.step)
        transport.reset.connect(lambda: self.restart(play=False))
        transport.new_seed.connect(self._next_seeds)
        transport.pace_changed.connect(lambda pace: self.worker and self.worker.set_pace(pace))
        transport.reset_button.setToolTip("Repeat the same runs")
        transport.seed_button.setText("New seeds")
        transport.seed_button.setToolTip("Start again with the next hundred seeds")

        self.mosaic, self.loss, self.solved = MosaicView(self._explain), CurveView(), CurveView()
        self.mosaic.opened.connect(self.open_seed)
        self.log_loss = QCheckBox("log")
        self.mark = QSpinBox(minimum=1, maximum=100, value=95, prefix="at ", suffix="%")
        self.mark.setAccessibleName("Solved at")
        self.mark.setToolTip(
            tip("The accuracy, or R², that counts as solved. It must also beat the baseline.")
        )
        for signal in (self.log_loss.toggled, self.mark.valueChanged):
            signal.connect(lambda *_: self._redraw())
        self.mosaic_card, self.messages = Card("Seeds", self.mosaic), MessageBar()
        curves = above(
            (Card("Loss", self.loss, self.log_loss), 1), (Card("Solved", self.solved, self.mark), 1)
        )
        layout = QVBoxLayout(self)
        layout.addWidget(transport)
        layout.addWidget(beside((self.mosaic_card, 1), (curves, 1)), 1)
        layout.addWidget(self.messages)

    def _subject(self) -> object:
        """The page's settings and data, but for what its seed decides."""
        data = self.page.data
        assert data is not None
        return self.page.settings.change(seed=0), data.origin if builtin.shape_of(data) else data

    def draw(self, frame: Frame) -> None:
        if self._subject() != self._following:
            self.restart(play=True)
        elif not (self.frame and self.frame.playing):
            self._redraw()  # the theme may have changed

    def restart(self, play: bool) -> None:
        page, self._following = self.page, self._subject()
        if not self.worker:
            self.worker = _ToolWorker()
            self.worker.setParent(self)
            self.worker.failed.connect(self._refuse)
            self.worker.finished.connect(self.worker.deleteLater)
            Pacer(self.worker, self, self._collect)
            self.worker.start()
        worker, kind, data = self.worker, page.experiment_type, page.data
        settings, generation = page.settings.change(seed=self._first_seed), worker.generation + 1
        assert data is not None

        def abandoned() -> bool:
            return worker.generation != generation or worker.isInterruptionRequested()

        self._clear(f"Setting up {SEEDS} networks…")
        worker.begin(kind, lambda: Run(Seeds(kind, settings, data, abandoned)))
        self.transport.set_natural_pace(self._natural_pace(settings.epochs))
        worker.play(play)

    def _natural_pace(self, epochs: int) -> float:
        """The page's pace or, for a run of middling length, one that ends it in ten seconds."""
        return max(self.page.natural_pace(epochs), min(epochs, 5000) / 10)

    def _next_seeds(self) -> None:
        self._first_seed = (self._first_seed + SEEDS) % (2**63 - SEEDS)
        self.restart(play=True)

    def toggle_training(self) -> None:
        if self.frame and self.frame.playing and self.worker:
            self.worker.play(False)
        else:
            self._train(one_step=False)

    def step(self) -> None:
        self._train(one_step=True)

    def _train(self, one_step: bool) -> None:
        if not (self.worker and (frame := self.frame)):
            return
        if frame.stop == "done":
            self.restart(play=False)
        elif frame.stop:
            epochs = frame.steps + (1 if one_step else max(1, frame.steps))
            self.worker.ask(lambda run: run.edit(settings={"epochs": epochs}))
        self.worker.play(True, one_step)

    def open_seed(self, index: int) -> None:
        """Put that run on the page, at the epoch that its picture shows."""
        if not (frame := self.frame) or frame.data is None:
            return
        standing = frame.snapshot.standings[index]
        data = builtin.reseeded(frame.data, standing.seed)
        if self.open_run(frame.settings.change(seed=standing.seed), data):
            self._following = self._subject()
            self.page.rewind(standing.epoch + (standing.stop == "diverged"))

    def _collect(self) -> None:
        if self.worker and (frame := self.worker.take()):
            self.frame = frame
            self._redraw()

    def _redraw(self) -> None:
        if not (frame := self.frame):
            return
        snapshot, mark = frame.snapshot, self.mark.value() / 100
        self.transport.show_frame(frame, frame.stop == "epochs")
        solved = snapshot.solved(mark)
        self._draw_portraits(snapshot, solved)
        self.loss.show_plot(snapshot.loss_plot(self.log_loss.isChecked()))
        self.solved.show_plot(snapshot.solved_plot(mark))
        self.messages.show_text(self._summary(snapshot, int(solved.sum())))

    def _draw_portraits(self, snapshot: SeedsSnapshot, solved: Any) -> None:
        style, standings = snapshot.portraits, snapshot.standings
        fields = np.concatenate([standing.portrait for standing in standings], axis=1)
        with np.errstate(all="ignore"):
            if style.are_boundaries:
                pixels = class_pixels(fields, 0.7)[0]
            else:
                wrong = np.tile(1 - 2 * np.eye(style.side), (len(standings), 1))
                pixels = theme.signed_pixels(np.sqrt(fields[0]) * wrong)
        ended = np.array([standing.stop is not None for standing in standings])
        frames = {GOOD: np.flatnonzero(solved), BAD: np.flatnonzero(ended & ~solved)}
        dots = {k: style.dots[style.dot_classes == k] for k in set(style.dot_classes.tolist())}
        pixels = pixels.reshape(len(standings), style.side, style.side)
        self.mosaic.show_pictures(pixels, style.are_boundaries, frames, dots)
        what = "Boundaries" if style.are_boundaries else "True (down) against predicted (across)"
        title = f"{what}, seeds {standings[0].seed} to {standings[-1].seed}"
        self.mosaic_card.heading.setText(title)

    def _summary(self, snapshot: SeedsSnapshot, solved: int) -> str:
        count = len(snapshot.standings)
        diverged = sum(standing.stop == "diverged" for standing in snapshot.standings)
        text = (
            f"{solved} of {count} seeds have solved it (green), with a {snapshot.score_name} of"
            f" {self.mark.value()}% or more."
        )
        if diverged:
            text += f" {diverged} diverged, and are left out of the loss."
        if count < SEEDS:
            text += f" No more seeds fit in {MAX_BYTES // 10**6} MB."
        return text + " Click one to open it. Change a setting on the page, and all start again."

    def _explain(self, index: int) -> str:
        assert self.frame
        snapshot = self.frame.snapshot
        standing = snapshot.standings[index]
        text = f"Seed {standing.seed}, epoch {standing.epoch:,}"
        if standing.stop == "diverged":
            return f"{text}: diverged"
        if math.isnan(standing.loss):
            return text
        return f"{text}\nloss {standing.loss:.3g}, {snapshot.score_name} {standing.score:.1%}"

    def _clear(self, message: str, warning: bool = False) -> None:
        self.frame = None
        self.mosaic.clear()
        self.messages.show_text(message, warning)

    def _refuse(self, generation: int, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        if self.worker and generation == self.worker.generation:
            self._end()  # or it would go on with the runs that it had before
            self._clear(str(error), warning=True)

    def _end(self) -> None:
        if self.worker:
            self.worker.requestInterruption()
        self.worker = None

    def closeEvent(self, event: QCloseEvent) -> None:
        self._end()
        self._clear("")
        self._following = None
