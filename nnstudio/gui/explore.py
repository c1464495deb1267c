"""The Explore menu: the timeline and the tool windows of the page in front."""

import importlib
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from nnstudio.gui.documents import page_name
from nnstudio.gui.page import Page
from nnstudio.gui.tools import TOOLS
from nnstudio.gui.tools.tool import Tool

if TYPE_CHECKING:
    from nnstudio.gui.window import MainWindow


def open_tool(page: Page, name: str) -> QWidget:
    """Bring one of a page's tools to the front."""
    tool = page.findChild(QWidget, name, Qt.FindChildOption.FindDirectChildrenOnly)
    if tool is None:
        module, kind = TOOLS[name].where.split(":")
        tool = getattr(importlib.import_module(f"nnstudio.gui.tools.{module}"), kind)(page)
        assert isinstance(tool, Tool)
        tool.setObjectName(name)
        title = TOOLS[name].title.replace("&", "")
        tool.setWindowTitle(f"{title} – {page_name(page.experiment_type.command)}")
        actions = {"Esc": tool.close, "F5": tool.toggle_training, "F6": tool.step}
        for keys, act in (actions | {"Ctrl+P": page.timeline.pin}).items():
            QShortcut(QKeySequence(keys), tool).activated.connect(act)
    tool.show()
    tool.raise_()
    tool.activateWindow()
    return tool


def add_explore_menu(window: "MainWindow", menu: QMenu) -> None:
    def toggle_timeline() -> None:
        window.page.timeline.setVisible(window.page.timeline.isHidden())

    def show_tool(name: str) -> None:
        open_tool(window.page, name)

    window.add_action(menu, "Show or hide the &timeline", "Ctrl+T", toggle_timeline)
    window.add_action(menu, "&Pin this run", "Ctrl+P", lambda: window.page.timeline.pin())
    menu.addSeparator()
    actions = {
        name: window.add_action(menu, f"{entry.title}…", entry.shortcut, partial(show_tool, name))
        for name, entry in TOOLS.items()
    }

    def offer_what_applies() -> None:
        for name, action in actions.items():
            action.setEnabled(window.page.trains_network or not TOOLS[name].needs_network)

    window.pages.switched.connect(offer_what_applies)
    offer_what_applies()
