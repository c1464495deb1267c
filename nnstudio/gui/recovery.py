"""Autosave, and the offer to recover what a crash left behind.

Each window has a folder of its own, and holds a lock on it for as long as its process lives. A
folder whose lock can be taken therefore belongs to a window that did not close properly.
"""

import secrets
import shutil
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from nnstudio.errors import InputError
from nnstudio.files.places import RUN_SUFFIX, data_folder
from nnstudio.gui.documents import Answer, Document, ask, page_name
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.window import MainWindow
from nnstudio.runs.record import Record
from nnstudio.runs.run import Run

SECONDS_BETWEEN = 10
REST = 30  # after a slow write, wait this many times as long as it took


def _locked(folder: Path) -> QLockFile | None:
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)  # stale only once its process is gone, however old it is
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    _failed = Signal(object)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._root = data_folder() / "autosave"
        self.folder = self._root / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}"
        self._locks: dict[Path, QLockFile] = {}
        self._written: dict[Document, object] = {}  # the moment that each autosave holds
        self._writer = ThreadPoolExecutor(1)  # one thread, so that files change in order
        self._writing: Future[None] | None = None
        self._rest_until = 0.0
        self._failed.connect(self._complain)
        self._timer = QTimer(self, interval=1000 * SECONDS_BETWEEN)
        self._timer.timeout.connect(self._autosave_if_rested)
        self._timer.start()

    def autosave(self) -> None:
        """Bring the folder up to date: a file for each page with unsaved work, and no others."""
        for document in self._window.run_files.documents:
            page = document.page
            if document.is_rewound and document in self._written:
                continue  # the autosave holds more than the page now shows
            if document.has_unsaved_work:
                take = partial(self._take, document, page.worker.generation)
                page.worker.ask(take, partial(self._submit, document))
            elif page.current_frame and self._written.pop(document, None):
                self._writer.submit(self._file(document).unlink, missing_ok=True)

    def offer(self) -> None:
        """Offer the runs of the latest window that crashed."""
        for folder in sorted(self._root.glob("*/"), reverse=True):
            if folder == self.folder or not (lock := _locked(folder)):
                continue
            self._locks[folder] = lock  # so that no other window offers them too
            commands = [e.command for e in PAGES if (folder / (e.command + RUN_SUFFIX)).is_file()]
            if not commands:
                shutil.rmtree(folder, ignore_errors=True)
                continue
            pages = " and ".join(f"“{page_name(command)}”" for command in commands)
            answer = ask(
                self._window,
                f"nnstudio did not close properly. It kept your unsaved work on {pages}.",
                {
                    Answer.Open: "&Recover it",
                    Answer.Discard: "&Delete it",
                    Answer.Cancel: "Not now",
                },
            )
            if answer == Answer.Discard:
                shutil.rmtree(folder, ignore_errors=True)
            elif answer == Answer.Open:
                for path in (folder / (command + RUN_SUFFIX) for command in commands):
                    self._window.run_files.open(path, partial(self._adopt, path))
            return

    def close(self) -> None:
        """The window has closed properly, so its user has saved or given up everything."""
        self._timer.stop()
        self._writer.shutdown()
        shutil.rmtree(self.folder, ignore_errors=True)
        for folder, lock in self._locks.items():
            with suppress(OSError):
                folder.rmdir()  # if all of it was recovered
            lock.unlock()

    def _file(self, document: Document) -> Path:
        return self.folder / (document.page.experiment_type.command + RUN_SUFFIX)

    def _autosave_if_rested(self) -> None:
        if time.monotonic() >= self._rest_until and (not self._writing or self._writing.done()):
            self.autosave()

    def _take(self, document: Document, generation: int, run: Run) -> Record | None:
        """In the worker's thread."""
        moment = (generation, run.experiment.ticks, len(run.edits))
        if self._written.get(document) == moment:
            return None
        self._written[document] = moment
        return Record.of(run)

    def _submit(self, document: Document, record: Record | None) -> None:
        if record and self._timer.isActive():
            self._writing = self._writer.submit(self._write, document, record)

    def _adopt(self, path: Path, document: Document) -> None:
        """Move a recovered file to our folder, so that at no time there is no copy."""

        def move() -> None:
            self._claim_folder()
            path.replace(self._file(document))

        self._written[document] = path
        self._writer.submit(move)

    def _claim_folder(self) -> None:
        if self.folder not in self._locks:
            self._root.mkdir(parents=True, exist_ok=True)
            if not (lock := _locked(self.folder)):
                raise InputError(f"Cannot write in {self._root}.")
            self._locks[self.folder] = lock
        self.folder.mkdir(exist_ok=True)

    def _write(self, document: Document, record: Record) -> None:
        from nnstudio.files.saved_runs import write_record

        start = time.monotonic()
        try:
            self._claim_folder()
            write_record(self._file(document), record)
        except Exception as error:
            self._written[document] = "failed"
            self._failed.emit(error)
        self._rest_until = start + REST * (time.monotonic() - start)

    def _complain(self, error: Exception) -> None:
        if not isinstance(error, InputError | OSError):
            raise error
        self._window.statusBar().showMessage(f"Autosave failed, so save your work. {error}")
