"""A student at the window."""

import pytest

from nnstudio.gui.transport import FLAT_OUT


class Student:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot

    @property
    def panel(self):
        return self.window.lessons.panel

    @property
    def page(self):
        return self.window.page

    @property
    def status(self):
        return self.panel.status.label.text()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def open(self, path):
        stage = self.panel and self.panel.stage
        self.window.open(path)
        self.wait(lambda: self.panel and self.panel.stage not in (None, stage))
        self.settle()

    def settle(self):
        """Wait until the run rests and the lesson has had a look at it."""
        page, caught_up, looks = self.page, [], []
        page.worker.ask(lambda run: None, caught_up.append)
        self.wait(lambda: caught_up and page.frame)
        page._collect()
        self.wait(
            lambda: page.frame.generation == page.worker.generation and not page.frame.playing
        )
        self.panel.stage.measured.connect(looks.append)
        self.panel.stage.look_again()
        self.wait(lambda: looks)

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        button.click()
        if self.panel.stage:
            self.settle()

    def predict(self, answer):
        box = self.panel.answer_box
        assert not box.commit_button.isEnabled() and not self.page.transport.isEnabled()
        if box.choices:
            next(choice for choice in box.choices if choice.text().startswith(answer)).click()
        else:
            self.qtbot.keyClicks(box.number, answer)
        self.click(box.commit_button)

    def set(self, **values):
        for name, value in values.items():
            field = self.panel.stage.form.fields[name]
            assert field.isVisible()
            field.edited.emit(value)
        self.settle()

    def train(self, **values):
        """From the start, with these values of the step's controls."""
        transport = self.page.transport
        if self.page.frame.step:
            self.click(transport.reset_button)
        self.set(**values)
        transport.speed.setValue(FLAT_OUT)
        self.click(transport.train_button)


@pytest.fixture
def student(window, qtbot):
    return Student(window, qtbot)


@pytest.fixture
def example(request):
    """The text of the lesson in docs/lessons.md."""
    page = (request.config.rootpath / "docs" / "lessons.md").read_text("utf-8")
    return page.split("```toml\n")[1].split("```")[0]


@pytest.fixture
def written(tmp_path):
    def write(text):
        (path := tmp_path / "moons.toml").write_text(text, "utf-8")
        return path

    return write
