"""A page's run as a document: its file, whether it holds unsaved work, and saving it."""

import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from nnstudio.data.drawing import can_draw_on
from nnstudio.files.places import RUN_SUFFIX
from nnstudio.gui.background import BackgroundJob, Progress
from nnstudio.gui.page import Page
from nnstudio.gui.tabs import PAGES
from nnstudio.runs.record import Record
from nnstudio.runs.run import Run

RUNS = f"Saved runs (*{RUN_SUFFIX})"
Answer = QMessageBox.StandardButton


def page_name(command: str) -> str:
    entry = next(entry for entry in PAGES if entry.command == command)
    return f"{entry.tab}: {entry.title}" if entry.title else entry.tab


def ask(parent: QWidget, question: str, answers: dict[Answer, str]) -> Answer:
    """Offer buttons with these texts. The first is the default, and Escape means Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "nnstudio", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for answer, text in answers.items():
        box.addButton(answer).setText(text)
    box.setDefaultButton(next(iter(answers)))
    box.setEscapeButton(Answer.Cancel)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def ask_where_to_save(parent: QWidget, title: str, suggestion: Path, kinds: str) -> Path | None:
    """The dialog itself adds a missing extension, so it asks before the real file is replaced."""
    folder = str(suggestion.parent) if suggestion.is_absolute() else ""  # or the last one used
    dialog = QFileDialog(parent, title, folder, kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix[1:])
    dialog.selectFile(suggestion.name)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


class Document(QObject):
    """Work is training, and points drawn by hand. Settings alone are not worth a question.

    A file belongs to one run. A new run has none, so that saving it never replaces the old one.
    """

    saved = Signal(object)  # the path
    replaced = Signal(str, object)  # a description and a record of unsaved training

    def __init__(self, page: Page, folder: Callable[[], Path]) -> None:
        super().__init__(page)
        self.page = page
        self.name = page_name(page.experiment_type.command)
        self._folder = folder  # where the dialog starts
        self._path: Path | None = None
        self._edits = 0
        self._saved_as = (0, 0, 0)  # the generation, step and count of edits in that file
        self._recovered = 0  # the generation that came trained, but without a file
        self._strokes = self._strokes_saved = 0
        page.edited.connect(self._count)
        page.replacing.connect(self._set_aside)
        page.may_drop_data = self._confirm_dropping_points

    @property
    def path(self) -> Path | None:
        return self._path if self._saved_as[0] == self.page.worker.generation else None

    @property
    def has_unsaved_points(self) -> bool:
        return self._strokes != self._strokes_saved and self._has_points

    @property
    def _has_points(self) -> bool:
        """Whether the data could be had again from neither a file nor the list."""
        data = self.page.data
        return data is not None and len(data) > 0 and not data.is_builtin and not data.origin

    @property
    def has_unsaved_training(self) -> bool:
        frame, generation = self.page.frame, self.page.worker.generation
        if not frame or frame.generation != generation:  # a page out of sight collects no frames
            return generation == self._recovered or bool(frame and frame.playing)
        if not frame.furthest:
            return False
        return frame.playing or (frame.generation, frame.furthest, self._edits) != self._saved_as

    @property
    def is_rewound(self) -> bool:
        return bool((frame := self.page.frame) and frame.step < frame.furthest)

    @property
    def has_unsaved_work(self) -> bool:
        return self.has_unsaved_points or self.has_unsaved_training

    def show(self, run: Run, path: Path | None) -> None:
        """Put a run on the page, paused. Without a file of its own it counts as unsaved."""
        page, experiment = self.page, run.experiment
        settings, data, step = experiment.settings, experiment.data, experiment.step
        page.worker.play(False)
        page.begin(lambda: run)
        page.follow(settings, data)
        self._strokes_saved = self._strokes
        if path:
            self._path, self._saved_as = path, (page.worker.generation, step, self._edits)
        else:
            self._recovered = page.worker.generation if step else 0
            self._strokes += data is not None and can_draw_on(data)

    def save(self) -> bool:
        """What is saved is the moment on screen, which must not replace a later one unasked."""
        return self.save_to(self.path) if self.path and not self.is_rewound else self.save_as()

    def save_as(self) -> bool:
        data = self.page.data
        stem = self.page.experiment_type.command if data is None else data.name
        suggestion = self.path or self._folder() / (re.sub(r"[^\w-]+", "-", stem) + RUN_SUFFIX)
        path = ask_where_to_save(self.page, "Save the run", suggestion, RUNS)
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        """Return whether it worked, once that is known. The window and training go on meanwhile."""
        page = self.page
        if not page.frame:
            page.show_error("There is no run to save yet: the engine is still loading.")
            return False
        generation, edits, strokes = page.worker.generation, self._edits, self._strokes
        taken: list[tuple[Record, int]] = []
        ready, worked, loop = threading.Event(), threading.Event(), QEventLoop()

        def take(run: Run) -> None:  # in the worker's thread, between two chunks
            taken.append((Record.of(run), run.experiment.step))
            ready.set()

        def write(progress: Progress) -> None:
            from nnstudio.files.saved_runs import write_record

            while not ready.wait(0.05):
                progress(0)
            write_record(path, taken[0][0])

        def done(_: None) -> None:
            self._path, self._saved_as = path, (generation, taken[0][1], edits)
            self._strokes_saved, self._recovered = strokes, 0
            self.saved.emit(path)
            worked.set()

        job = BackgroundJob(page, f"Saving {path.name}", write, done, page.show_error)
        job.destroyed.connect(loop.quit)
        page.worker.ask(take)
        loop.exec()
        return worked.is_set()

    def ask_to_save(self, before: str, others: bool = False) -> Answer:
        """Save, Discard, Cancel or, if `others` will be asked about, NoToAll. A save that fails
        or is abandoned gives Cancel."""
        what = "the points that you drew" if self.has_unsaved_points else "what you trained"
        answers = {Answer.Save: "&Save", Answer.Discard: "&Don't save", Answer.Cancel: "Cancel"}
        if others:
            answers[Answer.NoToAll] = "Save &none"
        answer = ask(self.page, f"Save {what} on “{self.name}” before {before}?", answers)
        if answer == Answer.Save:
            self.page.worker.play(False)
            return answer if self.save() else Answer.Cancel
        return answer

    def _confirm_dropping_points(self) -> bool:
        if (
            self.has_unsaved_points
            and self.ask_to_save("other data replaces them") == Answer.Cancel
        ):
            return False
        self._strokes_saved = self._strokes
        return True

    def _count(self, change: dict[str, Any]) -> None:
        self._edits += 1
        self._strokes += "stroke" in change

    def _set_aside(self) -> None:
        if self.has_unsaved_training:
            self.page.worker.ask(self._describe, lambda found: self.replaced.emit(*found))

    def _describe(self, run: Run) -> tuple[str, Record]:
        experiment = run.experiment
        data = "" if experiment.data is None else f", {experiment.data.name}"
        return f"{self.name}{data}, {experiment.step_name} {experiment.step:,}", Record.of(run)
