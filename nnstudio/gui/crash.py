"""What happens on a bug: a log entry, a copy of any unsaved work, and a dialog with the details."""

import faulthandler
import platform
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import TextIO

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from nnstudio import __version__
from nnstudio.errors import InputError
from nnstudio.files.places import data_folder
from nnstudio.gui.background import BackgroundJob, Progress
from nnstudio.gui.widgets import button, label
from nnstudio.gui.window import MainWindow
from nnstudio.runs.record import Record

MAX_LOG_BYTES = 1_000_000


class CrashDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("nnstudio: unexpected error")
        self.news = label(wrap=True)
        self.news.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("Details of the error")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy_button = button("Copy details", "Put them on the clipboard", self._copy)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.addButton(self.copy_button, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        heading = "Something went wrong in nnstudio. It is not your fault."
        advice = "Your work is still open. To report the fault, copy the details below."
        for widget in (label(heading, bold=True), label(advice), self.details, self.news, buttons):
            layout.addWidget(widget)
        self.resize(720, 440)

    def tell(self, sentence: str) -> None:
        self.news.setText(f"{self.news.text()}\n{sentence}".strip())

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())


class CrashReporter(QObject):
    """Takes over uncaught exceptions, from every thread, until it is closed."""

    _caught = Signal(object)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[object] = set()
        self.dialog: CrashDialog | None = None
        self.log_path = data_folder() / "nnstudio.log"
        self._log = _open_log(self.log_path)
        if self._log:
            faulthandler.enable(self._log)  # for a crash that Python does not survive
        # Queued even within this thread: no dialog may open in the middle of a paint event.
        self._caught.connect(self._report, Qt.ConnectionType.QueuedConnection)
        self._old_hooks = sys.excepthook, threading.excepthook
        sys.excepthook = self._catch
        threading.excepthook = lambda hook: self._caught.emit(hook.exc_value)

    def close(self) -> None:
        sys.excepthook, threading.excepthook = self._old_hooks
        if self._log:
            faulthandler.disable()
            with suppress(OSError):
                self._log.close()

    def _catch(self, _: type, error: BaseException, trace: TracebackType | None) -> None:
        self._caught.emit(error.with_traceback(trace))

    def _report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self._window.page.show_error(str(error))
            return
        # A fault in drawing comes back with every frame, and must not bury the window in dialogs.
        places = traceback.walk_tb(error.__traceback__)
        fault = (type(error), *[(frame.f_code, line) for frame, line in places][-1:])
        if fault in self._seen:
            return
        self._seen.add(fault)

        details = _details(error)
        logged = self._write_log(details)
        if not self.dialog or not self.dialog.isVisible():
            self.dialog = CrashDialog(self._window)
            if logged:
                self.dialog.tell(f"The details are also in {self.log_path}")
            for document in self._window.run_files.documents:
                if document.has_unsaved_work:
                    document.page.worker.ask(Record.of, partial(self._rescue, self.dialog))
        self.dialog.details.appendPlainText(details)
        self.dialog.show()

    def _write_log(self, details: str) -> bool:
        with suppress(OSError):
            if sys.stderr:
                sys.stderr.write(details)
        with suppress(OSError, ValueError):
            if self._log:
                print(details, file=self._log, flush=True)
                return True
        return False

    def _rescue(self, dialog: CrashDialog, record: Record) -> None:
        def write(progress: Progress) -> Path:
            from nnstudio.files.saved_runs import rescue

            return rescue(record)

        def done(path: Path) -> None:
            self._window.run_files.remember(path)
            dialog.tell(f"A copy of your work is under File > Open recent, as {path.name}")

        BackgroundJob(self._window, "Keeping a copy of your work", write, done, dialog.tell)


def _open_log(path: Path) -> TextIO | None:
    with suppress(OSError):
        if path.stat().st_size > MAX_LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("a", encoding="utf-8", errors="backslashreplace")
    return None


def _details(error: BaseException) -> str:
    versions = f"nnstudio {__version__}, Python {platform.python_version()}, Qt {qVersion()}"
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    trace = "".join(traceback.format_exception(error))
    return f"{time.strftime('%Y-%m-%d %H:%M:%S')}\n{versions}, {system}\n{trace}"
