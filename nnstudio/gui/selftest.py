"""Train on every page through its own controls, timing the window and taking its picture."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, Qt, QTimer

from nnstudio import STARTED
from nnstudio.errors import InputError
from nnstudio.gui.page import Page
from nnstudio.gui.tabs import FIRST, PAGES
from nnstudio.gui.transport import FLAT_OUT
from nnstudio.gui.window import MainWindow

WATCH_SECONDS = 1.5  # at the default speed, before going flat out
PATIENCE_SECONDS = 600  # a first launch on a slow computer has to compile


def wait_until(done: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> float:
    """Run the event loop until `done()`. Return the longest time for which it was blocked."""
    loop, heartbeat = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    start = last = time.perf_counter()
    longest = 0.0

    def beat() -> None:
        nonlocal last, longest
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        if done() or now > start + seconds:
            loop.quit()

    heartbeat.timeout.connect(beat)
    heartbeat.start()
    loop.exec()
    heartbeat.stop()
    return longest


def _exercise(page: Page) -> tuple[dict[str, Any], float]:
    """The page's figures, and when its first training frame was drawn."""

    def ended() -> bool:
        return bool(page.frame and page.frame.stop)

    wait_until(lambda: page.frame)
    page.transport.train_button.click()
    wait_until(lambda: page.frame and page.frame.step)
    start, frames = time.perf_counter(), page.frames_drawn
    stall = wait_until(ended, WATCH_SECONDS)
    page.transport.speed.setValue(FLAT_OUT)
    stall = max(stall, wait_until(ended))
    fps = (page.frames_drawn - frames) / (time.perf_counter() - start)
    learned = bool(page.frame and ended() and page.has_learned(page.frame.snapshot))
    return {"fps": fps, "longest_stall_ms": 1000 * stall, "learned": learned}, start


def selftest(window: MainWindow, out: Path | None) -> dict[str, Any]:
    wait_until(lambda: window.windowHandle().isExposed())
    result: dict[str, Any] = {"seconds_to_window": time.perf_counter() - STARTED, "tabs": []}
    for entry in sorted(PAGES, key=lambda entry: entry.command != FIRST):
        name = f"{entry.tab}: {entry.title}" if entry.title else entry.tab
        figures, first_frame = _exercise(window.pages.open(entry.command))
        result.setdefault("seconds_to_first_frame", first_frame - STARTED)
        result["tabs"].append({"name": name, **figures})
        if out:
            path = out / (re.sub(r"\W+", "-", name).lower() + ".png")
            out.mkdir(parents=True, exist_ok=True)
            if not window.grab().save(str(path)):
                raise InputError(f"Cannot write {path}.")
    return result
