"""Train on every page through its own controls, timing the window and taking its picture.

Then check the features of the window that are imported only on use.
"""

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, Qt, QTimer

from nnstudio import STARTED
from nnstudio.errors import InputError
from nnstudio.gui.explore import open_tool
from nnstudio.gui.page import Page
from nnstudio.gui.tabs import FIRST, PAGES
from nnstudio.gui.tools import TOOLS
from nnstudio.gui.transport import FLAT_OUT
from nnstudio.gui.window import MainWindow

WATCH_SECONDS = 1.5  # at the default speed, before going flat out
PATIENCE_SECONDS = 600  # a first launch on a slow computer has to compile
TASK_SECONDS = 60

_LESSON = """
title = "Selftest"
page = "perceptron"

[[step]]
title = "AND"
text = 'Find a line $w_1 x_1 + w_2 x_2 + b = 0$ between the classes.'
speed = "flat out"
goals = [{ text = "Train to the end", measure = "finished", equals = true }]
"""


def wait_until(done: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> float:
    """Run the event loop until `done()`. Return the longest time for which it was blocked.

    An exception within the loop ends the wait, and is raised here.
    """
    loop, heartbeat = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    start = last = time.perf_counter()
    longest = 0.0
    faults: list[BaseException] = []

    def beat() -> None:
        nonlocal last, longest
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        if faults or done() or now > start + seconds:
            loop.quit()

    heartbeat.timeout.connect(beat)
    heartbeat.start()
    hook, sys.excepthook = sys.excepthook, lambda _, fault, __: faults.append(fault)
    loop.exec()
    sys.excepthook = hook
    heartbeat.stop()
    if faults:
        raise faults[0]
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


def _expect_file(path: Path, mark: bytes) -> None:
    wait_until(path.exists, TASK_SECONDS)
    assert mark in path.read_bytes(), f"{path.name} lacks {mark!r}"


def pictures(window: MainWindow, folder: Path) -> None:
    from nnstudio.gui.exports import cards_of, save_picture

    page = window.pages.open(FIRST)
    for kind, mark in (("png", b"PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")):
        save_picture(cards_of(page)[0], path := folder / f"view.{kind}")
        _expect_file(path, mark)


def report(window: MainWindow, folder: Path) -> None:
    from nnstudio.gui.exports import save_report

    save_report(window.pages.open(FIRST), path := folder / "report.html")
    _expect_file(path, b"data:image/png")


def formulas(window: MainWindow, folder: Path) -> None:
    from PySide6.QtSvg import QSvgRenderer

    from nnstudio.gui.views.formula import typeset

    drawing = typeset(r"\delta = \frac{\partial E}{\partial z}", 12, "black")
    assert b"<path" in drawing and QSvgRenderer(drawing).isValid(), "a formula has no glyphs"


def tools(window: MainWindow, folder: Path) -> None:
    page = window.pages.open(FIRST)
    answers: list[None] = []
    for name in TOOLS:
        tool = open_tool(page, name)
        answers.clear()
        page.worker.ask(lambda _: None, answers.append)  # behind what the tool asked for
        wait_until(lambda: answers)
        wait_until(lambda: False, 0.3)
        assert tool.isVisible(), f"the tool {name} did not open"
        tool.close()


def lessons(window: MainWindow, folder: Path) -> None:
    """Copies are prepared, since a file from elsewhere has each step's run built and measured."""
    from nnstudio.files.lessons.reading import shipped
    from nnstudio.gui.lessons.preparing import prepare

    assert shipped(), "there are no lessons"
    for path in shipped():
        copy = folder / path.name
        copy.write_bytes(path.read_bytes())
        prepare(copy, window.fontInfo().pixelSize(), lambda _: None)


def lesson_panel(window: MainWindow, folder: Path) -> None:
    """Play a step, in a panel that keeps its progress apart from the student's."""
    from nnstudio.files.lessons.progress import Progress
    from nnstudio.gui.lessons.panel import LessonPanel
    from nnstudio.gui.lessons.preparing import prepare

    (path := folder / "lesson.toml").write_text(_LESSON, encoding="utf-8")
    ready, progress = prepare(path, window.fontInfo().pixelSize(), lambda _: None), Progress()
    progress.path = folder / "lessons.json"
    panel = LessonPanel(window, progress)
    panel.show_lesson(ready)
    page = window.page
    wait_until(lambda: page.frame and page.frame.generation == page.worker.generation)
    assert panel.isVisible() and not panel.work.done, "the step did not wait for the student"
    page.transport.train_button.click()
    wait_until(lambda: panel.work.done, TASK_SECONDS)
    panel.leave()
    assert progress.of(ready.lesson)[0].done, "a goal was reached, but that was not kept"


def icon(window: MainWindow, folder: Path) -> None:
    assert not window.windowIcon().pixmap(64).isNull(), "the icon cannot be drawn"


WINDOW_CHECKS = [pictures, report, formulas, tools, lessons, lesson_panel, icon]
