"""Every page and tool can be worked by keyboard alone, and read by a screen reader."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
    QTableView,
    QWidget,
)

from nnstudio.gui.explore import open_tool
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.tools import TOOLS
from nnstudio.gui.views.board import GalleryView
from nnstudio.gui.views.canvas import Canvas
from nnstudio.gui.views.line import LineView, Marks

Key = Qt.Key
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
CONTAINERS = (QAbstractSpinBox, QComboBox, QTabBar, QTableView)  # of their own editors and buttons
CONTROLS = (*CONTAINERS, QAbstractButton, QLineEdit, QSlider, Canvas)


def activate(qtbot, top):
    top.activateWindow()
    qtbot.waitUntil(top.isActiveWindow)


def tab_stops(qtbot, top):
    """The widgets that Tab visits before it comes round again."""
    activate(qtbot, top)
    stops = []
    while True:
        qtbot.keyClick(top.focusWidget() or top, Key.Key_Tab)
        if top.focusWidget() in stops:
            return stops
        stops.append(top.focusWidget())


def controls(top):
    return [
        widget
        for widget in top.findChildren(QWidget)
        if isinstance(widget, CONTROLS) and not isinstance(widget.parent(), CONTAINERS)
        if widget.window() is top and widget.isVisible() and widget.isEnabled()
    ]


def spoken_name(widget):
    if isinstance(widget, QAbstractButton) and any(map(str.isalpha, widget.text())):
        return widget.text()
    if isinstance(widget, QTabBar):
        return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    return widget.accessibleName()


def check_tab_stops(qtbot, top):
    stops = tab_stops(qtbot, top)
    assert [(w, spoken_name(w)) for w in controls(top) if w not in stops] == []
    assert [widget for widget in stops if not spoken_name(widget)] == []
    return stops


def repeated(items):
    items = list(items)
    return {item for item in items if items.count(item) > 1}


@pytest.mark.parametrize("command", [entry.command for entry in PAGES])
def test_tab_reaches_every_control_of_a_page_and_each_has_a_name(window, qtbot, command):
    page = window.pages.open(command)
    qtbot.waitUntil(lambda: page.frame is not None, timeout=300_000)
    page.timeline.show()
    page.form.more.setChecked(True)
    stops = check_tab_stops(qtbot, window)

    first = stops.index(page.transport.train_button)
    sidebar = [w for w in stops[first:] + stops[:first] if page.sidebar.isAncestorOf(w)]
    heights = [widget.mapTo(page, QPoint()).y() for widget in sidebar]
    assert len(heights) > 4 and heights == sorted(heights), list(map(spoken_name, sidebar))


@pytest.mark.parametrize("name", TOOLS)
def test_tab_reaches_every_control_of_a_tool_and_escape_closes_it(page, qtbot, name):
    tool = open_tool(page, name)
    if name == "worksheet":
        qtbot.waitUntil(lambda: tool.sheet is not None, timeout=300_000)
    assert check_tab_stops(qtbot, tool)
    qtbot.keyClick(tool.focusWidget(), Key.Key_Escape)
    assert tool.isHidden()


def test_no_two_actions_share_a_shortcut_or_a_letter(window):
    shortcuts = [action.shortcut().toString() for action in window.findChildren(QAction)]
    assert "F5" in shortcuts and not repeated(filter(None, shortcuts))
    for menu in (menus := window.findChildren(QMenu)):
        menu.aboutToShow.emit()
    for menu in (window.menuBar(), *menus):
        texts = "\n".join(action.text().replace("&&", "").lower() for action in menu.actions())
        assert not repeated(re.findall("&(.)", texts)), texts


def test_a_key_does_only_what_its_button_may(window, page, qtbot):
    activate(qtbot, window)
    page.transport.seed_button.hide()
    page.transport.train_button.setEnabled(False)
    qtbot.keyClick(window, Key.Key_N, CONTROL)
    qtbot.keyClick(window, Key.Key_F5)
    assert page.settings.seed == 0 and not page.worker.asked_to_play
    page.transport.seed_button.show()
    qtbot.keyClick(window, Key.Key_N, CONTROL)
    assert page.settings.seed == 1


def test_a_field_cannot_take_the_keys_of_a_menu_but_for_paste(window, page, qtbot):
    class Greedy(QLineEdit):
        def event(self, event):
            if event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
                return True
            return super().event(event)

    activate(qtbot, window)
    page.panel.addWidget(field := Greedy())
    field.show()
    field.setFocus()
    QApplication.clipboard().setText("8 8")
    for key in (Key.Key_T, Key.Key_V):
        qtbot.keyClick(field, key, CONTROL)
    assert page.timeline.isVisible() and field.text() == "8 8"


def test_keys_draw_and_erase_points(window, page, qtbot):
    activate(qtbot, window)
    view, counts = page.boundary, []
    view.setFocus()
    for key in (Key.Key_Left, Key.Key_Space, Key.Key_Delete):  # the first key shows the pointer
        qtbot.keyClick(view, key)
        counts.append(len(page.data))
    assert counts == [4, 5, 4]
    for _ in range(6):
        qtbot.keyClick(view, Key.Key_Up, SHIFT)
    assert len(page.data) > 6
    page.transport.train_button.setFocus()
    assert view.pointer.isHidden()


def test_keys_move_a_line_that_cannot_be_drawn_on(qtbot):
    qtbot.addWidget(view := LineView())
    view.show()
    view.show_plane((-1, 1, -1, 1), ("x", "y"))
    view.show_marks(Marks(np.array([0.0, 1, 0]), movable=True))
    assert view.focusPolicy() == Qt.FocusPolicy.TabFocus
    view.grab()
    view.pointer.at = QPointF(*view.overlay.handles().mean(axis=0))
    with qtbot.waitSignal(view.dragged) as dragged:
        qtbot.keyClick(view, Key.Key_Up, SHIFT)
    across, up, bias = dragged.args[0]
    assert abs(across) < 1e-9 and -bias / up > 0


def test_keys_scroll_the_boards(qtbot):
    qtbot.addWidget(gallery := GalleryView())
    gallery.show_boards(range(500), lambda _: ("", ""))
    qtbot.keyClick(gallery, Key.Key_PageDown)
    assert min(gallery.tiles()) > 0


def test_keys_read_a_weight_aloud(page, qtbot):
    page.weights.grab()
    for _ in range(5):
        qtbot.keyClick(page.weights, Key.Key_Left)
    assert page.weights.accessibleDescription().startswith("Layer 1: ")


def test_arrows_turn_a_deck_and_back(window, page, qtbot):
    activate(qtbot, window)
    page.deck.bars[0].setFocus()
    for key, front in ((Key.Key_Right, 1), (Key.Key_Left, 0)):
        qtbot.keyClick(window.focusWidget(), key)
        assert page.deck.currentIndex() == front
