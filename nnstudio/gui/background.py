"""Slow work that is not training, such as reading a file, kept off the window's thread."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QThread, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from nnstudio.errors import InputError
from nnstudio.gui.widgets import label

Progress = Callable[[float], None]


class _Cancelled(Exception):
    pass


class BackgroundJob(QThread):
    """Run `job(progress)`, then call `done(result)` or `refused(message)` in the window's thread.

    If it takes more than a moment, a dialog shows its progress and lets the user cancel it.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        job: Callable[[Progress], Any],
        done: Callable[[Any], Any],
        refused: Callable[[str], Any],
        cancelled: Callable[[], Any] = lambda: None,
    ) -> None:
        super().__init__(parent)
        self._job, self._done, self._refused, self._cancelled = job, done, refused, cancelled
        self._fraction = 0.0
        self._result: Any = None
        self._error: Exception | None = None

        self._dialog = QProgressDialog("", "Cancel", 0, 100, parent)
        self._dialog.setLabel(label(title))
        self._dialog.setWindowTitle("nnstudio")
        self._dialog.setWindowModality(Qt.WindowModality.NonModal)
        self._dialog.setMinimumDuration(400)
        self._dialog.setValue(0)
        self._dialog.canceled.connect(self.requestInterruption)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(lambda: self._dialog.setValue(int(99 * self._fraction)))
        self._timer.start()
        self.finished.connect(self._conclude)
        self.start()

    def _progress(self, fraction: float) -> None:
        if self.isInterruptionRequested():
            raise _Cancelled
        self._fraction = fraction

    def run(self) -> None:
        try:
            self._result = self._job(self._progress)
            self._progress(1)
        except Exception as error:
            self._error = error

    def _conclude(self) -> None:
        self._timer.stop()
        self._dialog.reset()
        self._dialog.deleteLater()
        self.deleteLater()
        if self._error is None:
            self._done(self._result)
        elif isinstance(self._error, InputError):
            self._refused(str(self._error))
        elif isinstance(self._error, _Cancelled):
            self._cancelled()
        else:
            raise self._error


class LatestJob:
    """For work that follows the user's typing and clicking: only the newest job is answered."""

    def __init__(self, parent: QWidget, on_cancel: Callable[[], Any] = lambda: None) -> None:
        self._parent, self._on_cancel = parent, on_cancel
        self._job: BackgroundJob | None = None

    def start(
        self,
        title: str,
        job: Callable[[Progress], Any],
        done: Callable[[Any], Any],
        refused: Callable[[str], Any],
    ) -> None:
        def if_latest(then: Callable[..., Any]) -> Callable[..., None]:
            def answer(*result: Any) -> None:
                if self._job is started:
                    self._job = None
                    then(*result)

            return answer

        self.abandon()
        answers = if_latest(done), if_latest(refused), if_latest(self._on_cancel)
        self._job = started = BackgroundJob(self._parent, title, job, *answers)

    def abandon(self) -> None:
        if self._job:
            self._job.requestInterruption()
        self._job = None
