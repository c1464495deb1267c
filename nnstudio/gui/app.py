"""Start and end the Qt application."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from nnstudio.errors import InputError
from nnstudio.gui.crash import CrashReporter
from nnstudio.gui.recovery import Recovery
from nnstudio.gui.window import MainWindow

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


@contextmanager
def studio() -> Iterator[MainWindow]:
    """The main window, shown. On leaving, its threads have ended."""
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
        raise InputError("There is no display to open the window on. See 'nnstudio --help'.")
    app = QApplication.instance() or QApplication(["nnstudio"])
    QApplication.setStyle("Fusion")
    sys.setswitchinterval(0.001)  # so that neither painting nor training waits long for the GIL
    signal.signal(signal.SIGINT, lambda *_: QApplication.closeAllWindows())

    # Left alone, Python might collect a dead widget from a worker's thread, which Qt forbids.
    gc.disable()
    collector = QTimer(app, interval=1000)
    collector.timeout.connect(_collect_garbage)
    collector.start()

    window = MainWindow()
    window.show()
    try:
        yield window
    finally:
        window.stop_threads()
        for thread in window.threads():
            thread.wait()


def run_studio(file: Path | None, seed: int | None) -> None:
    with studio() as window, closing(CrashReporter(window)):
        recovery = Recovery(window)
        QTimer.singleShot(0, recovery, recovery.offer)
        if seed is not None:
            window.page.choose({"seed": seed})
        if file:
            window.attempt(lambda: window.open(file))
        QApplication.exec()
        recovery.close()
        window.stop_threads()
        if not all(thread.wait(2000) for thread in window.threads()):
            window.preferences.sync()
            os._exit(0)  # the compiler cannot be interrupted, and it holds nothing of the user's


def _collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young > 700:
        gc.collect(2 if old > 10 else 1 if middle > 10 else 0)
