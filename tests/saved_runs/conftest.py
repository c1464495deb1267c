import pytest
from PySide6.QtWidgets import QApplication

from nnstudio.data.drawing import DRAWN, Stroke
from nnstudio.gui import documents, recovery, run_files
from nnstudio.gui.background import BackgroundJob
from nnstudio.gui.transport import FLAT_OUT


class User:
    """Works the window, and gives prepared replies to its questions. Any other question fails."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.replies, self.questions = [], []

    def reply(self, parent, question, *_):
        self.questions.append(question)
        return self.replies.pop(0)

    def settle(self, condition=lambda frame: True):
        """Wait until no job is left, and a frame of the current run meets the condition."""

        def ready():
            page = self.window.page
            is_current = page.frame and page.frame.generation == page.worker.generation
            busy = self.window.findChild(BackgroundJob)
            return bool(not busy and is_current and condition(page.frame))

        self.qtbot.waitUntil(ready, timeout=300_000)
        return self.window.page.frame

    def look(self, job):
        """The result of `job(run)`, once the worker has obeyed everything before it."""
        found = []
        self.window.page.worker.ask(job, found.append)
        self.qtbot.waitUntil(lambda: bool(found), timeout=60_000)
        return found[0]

    def train(self):
        before, transport = self.settle(), self.window.page.transport
        transport.speed.setValue(FLAT_OUT)
        transport.train_button.click()
        return self.settle(lambda frame: frame.stop and frame.step != before.step)

    def draw(self, points=3):
        page = self.window.page
        page.picker.pick(DRAWN)
        for k in range(points):
            page.add_stroke(Stroke(k / 2, 1 - k, k % 2))
        self.settle(lambda frame: len(frame.data) == points)

    def choose(self, text, menu=None):
        """Pick the entry of the File menu that starts with this text."""
        menu = menu or self.window.run_files.recent_menu.parent()
        menu.aboutToShow.emit()
        next(a for a in menu.actions() if a.text().replace("&", "").startswith(text)).trigger()
        QApplication.processEvents()


@pytest.fixture
def user(window, qtbot, monkeypatch):
    user = User(window, qtbot)
    for module in (documents, recovery):
        monkeypatch.setattr(module, "ask", user.reply)
    for module in (documents, run_files):
        monkeypatch.setattr(module, "ask_where_to_save", user.reply)
    yield user
    assert not user.replies
