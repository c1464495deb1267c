"""A seeded random user works every control of every page while all of them train.

Set NNSTUDIO_WALK to a larger number of actions for a longer walk.
"""

import os
import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QSlider,
    QTabBar,
)

from nnstudio.gui.explore import open_tool
from nnstudio.gui.fields import NumberField, NumbersField
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.tools import TOOLS
from nnstudio.gui.views.axes import Axes
from nnstudio.gui.views.boundary import BoundaryView
from nnstudio.gui.views.canvas import Canvas

ACTIONS = int(os.environ.get("NNSTUDIO_WALK", 400))
TYPED = ["0", "1", "2", "3", "17", "0.5", "0,01", "1e-9", "1e6", "-1", "", "x", "2 3", "nan"]
KEYS = [Qt.Key[f"Key_{name}"] for name in ("Left", "Right", "Up", "Down", "Space", "Delete")]
MODIFIERS = [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier]
SHORTCUTS = ["F6", "Ctrl+R", "Ctrl+N", "Ctrl+P", "Ctrl+T", "Ctrl+Shift+C"]


class User:
    def __init__(self, window, qtbot, seed):
        self.window, self.qtbot, self.random = window, qtbot, random.Random(seed)

    def any(self, *kinds):
        found = [w for kind in kinds for w in self.window.page.findChildren(kind)]
        usable = [w for w in found if w.isVisible() and w.isEnabled()]
        return self.random.choice(usable) if usable else None

    def switch_page(self):
        self.window.pages.open(self.random.choice(PAGES).command)

    def train(self):
        self.window.page.transport.train_button.click()

    def press(self):
        if (button := self.any(QAbstractButton)) and button.text() != "…":
            button.click()

    def choose(self):
        if (box := self.any(QComboBox)) and box.count():
            box.setCurrentIndex(index := self.random.randrange(box.count()))
            box.activated.emit(index)

    def type(self):
        if field := self.any(NumberField, NumbersField):
            field.selectAll()
            self.qtbot.keyClicks(field, self.random.choice(TYPED) + "\r")

    def slide(self):
        self.window.page.timeline.show()
        if slider := self.any(QSlider):
            slider.setValue(self.random.randint(0, slider.maximum()))

    def click_a_view(self):
        if view := self.any(Axes, Canvas, QTabBar):
            view = view.viewport() if isinstance(view, Axes) else view
            place = QPoint(*(self.random.randrange(n + 1) for n in (view.width(), view.height())))
            button = self.random.choice(
                [Qt.MouseButton.LeftButton] * 3 + [Qt.MouseButton.RightButton]
            )
            self.qtbot.mouseMove(view, place)
            self.qtbot.mouseClick(view, button, pos=place)

    def press_keys_in_a_view(self):
        if view := self.any(BoundaryView, Canvas):
            for key in self.random.choices(KEYS, k=4):
                self.qtbot.keyClick(view, key, self.random.choice(MODIFIERS))

    def use_a_shortcut(self):
        keys = self.random.choice(SHORTCUTS)
        next(a for a in self.window.findChildren(QAction) if a.shortcut() == keys).trigger()

    def use_a_tool(self):
        page, name = self.window.page, self.random.choice(list(TOOLS))
        if page.trains_network or not TOOLS[name].needs_network:
            tool = open_tool(page, name)
            if self.random.random() < 0.6:
                tool.close()

    def change_theme(self):
        self.window.dark.trigger()

    def act(self):
        shares = {self.switch_page: 3, self.train: 4, self.press: 6, self.choose: 6, self.type: 6}
        shares |= {self.slide: 3, self.click_a_view: 8, self.use_a_tool: 1, self.change_theme: 0.2}
        shares |= {self.press_keys_in_a_view: 2, self.use_a_shortcut: 2}
        self.random.choices(list(shares), list(shares.values()))[0]()
        self.qtbot.wait(self.random.choice([0, 1, 15]))
        if popup := QApplication.activePopupWidget():
            popup.close()


@pytest.mark.parametrize("seed", [int(os.environ.get("NNSTUDIO_WALK_SEED", 0))])
def test_no_exception_hang_or_stale_view(window, qtbot, monkeypatch, seed):
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_, **__: ("", ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: ([], ""))
    monkeypatch.setattr(QDialog, "exec", lambda _: 0)
    user = User(window, qtbot, seed)
    for _ in range(ACTIONS):
        user.act()

    for entry in PAGES:
        page = window.pages.open(entry.command)
        page.worker.play(False)

        def shows_what_its_form_says(page=page):
            frame = page.current_frame
            assert frame and not frame.playing
            assert frame.settings == page.settings

        qtbot.waitUntil(shows_what_its_form_says, timeout=120_000)
