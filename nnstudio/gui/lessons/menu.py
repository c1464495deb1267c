"""The Lessons menu, the offer on a first launch, and the way into a lesson."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QMenu, QWidget

from nnstudio.errors import InputError
from nnstudio.files.places import LESSON_SUFFIX
from nnstudio.gui import documents
from nnstudio.gui.background import LatestJob, Progress
from nnstudio.gui.widgets import button, label

if TYPE_CHECKING:
    from nnstudio.files.lessons.progress import Progress as Record
    from nnstudio.files.report import Section
    from nnstudio.gui.lessons.panel import LessonPanel
    from nnstudio.gui.window import MainWindow

_OFFER = "offered_lesson"  # the preference: absent at first, then a lesson left open, or ""


class Lessons(QObject):
    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        super().__init__(window)
        self._window, self.menu = window, menu
        self._opening = LatestJob(window)
        self.panel: LessonPanel | None = None
        menu.addAction("…")  # macOS leaves an empty menu out
        menu.aboutToShow.connect(self._fill_menu)
        self.offer = self._make_offer()

    @cached_property
    def record(self) -> "Record":
        from nnstudio.files.lessons.progress import Progress

        return Progress()

    def report_sections(self) -> list["Section"]:
        return self.record.sections()

    def open(self, path: Path) -> None:
        """Show a lesson at its first step that is not done."""

        def prepare(progress: Progress) -> object:
            from nnstudio.gui.lessons.preparing import prepare

            return prepare(path.absolute(), size, progress)

        size = self._window.fontInfo().pixelSize()
        self._opening.start(
            f"Opening {path.name}",
            prepare,
            lambda ready: self._window.attempt(lambda: self._show(ready)),
            lambda message: self._window.page.show_error(message),
        )

    def _show(self, ready: object) -> None:
        from nnstudio.gui.lessons.panel import LessonPanel
        from nnstudio.gui.lessons.preparing import Prepared

        assert isinstance(ready, Prepared)
        if not self.panel:
            self.panel = LessonPanel(self._window, self.record)
            self.panel.closed.connect(self._withdraw_offer)
            self.panel.lesson_wanted.connect(self.open)
        if self.panel.show_lesson(ready):
            self._withdraw_offer(str(ready.path))

    def _make_offer(self) -> QWidget:
        """Beside the tabs, where it takes no room from the page."""
        preferences, offer = self._window.preferences, QWidget(self._window)
        left = Path(name) if (name := str(preferences.value(_OFFER, ""))) else None
        if preferences.contains(_OFFER) and not (left and left.is_file()):
            offer.hide()
            return offer
        words = ("A lesson was open.", "Go on with it") if left else ("New here?", "Start lesson 1")
        self.accept_button = button(words[1], "", lambda: self.open(left or _shipped()[0]))
        self.decline_button = button("Not now", "Lessons stay in their menu", self._withdraw_offer)
        self.accept_button.setFont(label(bold=True).font())
        layout = QHBoxLayout(offer)
        layout.setContentsMargins(0, 0, 6, 2)
        for widget in (label(words[0]), self.accept_button, self.decline_button):
            layout.addWidget(widget)
        self._window.pages.setCornerWidget(offer)
        return offer

    def _withdraw_offer(self, next_time: str = "") -> None:
        self.offer.hide()
        self._window.preferences.setValue(_OFFER, next_time)

    def _fill_menu(self) -> None:
        def add(text: str, act: Callable[[], object], enabled: bool = True) -> None:
            self._window.add_action(self.menu, text, "", act).setEnabled(enabled)

        self.menu.clear()
        for number, path in enumerate(_shipped(), 1):
            add(f"{number}. {self._describe(path)}", partial(self.open, path))
        self.menu.addSeparator()
        add("&Open a lesson file…", self._choose_file)
        is_open = bool(self.panel and self.panel.stage)
        add("&Forget my answers to this lesson…", self._forget, is_open)
        add("&Close the lesson", self._close, is_open)

    def _describe(self, path: Path) -> str:
        """A lesson with a mistake is listed too. Choosing it says what is wrong."""
        from nnstudio.files.lessons.reading import read_lesson

        title, progress = path.name, ""
        try:
            lesson = read_lesson(path)
            title, total = lesson.title, len(lesson.steps)
            if done := sum(work.done for work in self.record.of(lesson)):
                progress = "done" if done == total else f"{done} of {total}"
        except InputError:
            progress = "cannot be read"
        return " ".join(title.replace("&", "&&").split()) + f"\t{progress}" * bool(progress)

    def _choose_file(self) -> None:
        kinds = f"Lessons (*{LESSON_SUFFIX})"
        if name := QFileDialog.getOpenFileName(self._window, "Open a lesson", "", kinds)[0]:
            self.open(Path(name))

    def _close(self) -> None:
        assert self.panel
        self.panel.leave()

    def _forget(self) -> None:
        assert self.panel
        lesson, answer = self.panel.ready.lesson, documents.Answer
        choices = {answer.Cancel: "Keep them", answer.Discard: "Forget them"}
        question = f"Forget your answers to “{lesson.title}”, and start it again?"
        if documents.ask(self._window, question, choices) == answer.Discard:
            self.panel.start_again()


def _shipped() -> list[Path]:
    from nnstudio.files.lessons.reading import shipped

    return shipped()
