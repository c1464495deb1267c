"""Degenerate data and extreme settings, under every view and tool."""

import pytest

from nnstudio.data import builtin, drawing
from nnstudio.data.drawing import Stroke
from nnstudio.gui.explore import open_tool
from nnstudio.gui.tools import TOOLS
from nnstudio.gui.transport import FLAT_OUT

DRAWINGS = {
    "no points": [],
    "one point": [(0, 0, 0)],
    "one class": [(x, x * x, 0) for x in (-0.5, 0, 0.5)],
    "identical points": [(0.5, 0.5, label) for label in (0, 1) * 5],
}
SETTINGS = {
    "diverging": {"lr": 1000, "optimizer": "sgd", "hidden": (8, 8)},
    "no hidden layer": {"hidden": ()},
    "one unit": {"hidden": (1,)},
    "deep": {"hidden": (2,) * 8},
    "wide": {"hidden": (100,)},
}


def paint_everything(page, settle, qtbot):
    """An exception in any view fails the test."""
    page.choose({"epochs": 20})
    page.transport.speed.setValue(FLAT_OUT)
    settle()
    page.toggle_training()
    settle(lambda frame: frame.stop)
    assert page.messages.text and not page.grab().isNull()
    page.timeline.pin()
    for name in TOOLS:
        tool = open_tool(page, name)
        if name == "worksheet":
            qtbot.waitUntil(lambda tool=tool: "Loading" not in tool.note.text(), timeout=300_000)
        if name == "seeds":
            qtbot.waitUntil(lambda tool=tool: "Setting" not in tool.messages.text, timeout=60_000)
        assert not tool.grab().isNull()
        tool.close()


@pytest.mark.parametrize("name", DRAWINGS)
def test_degenerate_points(page, settle, qtbot, name):
    page.use_data(drawing.blank())
    for point in DRAWINGS[name]:
        page.add_stroke(Stroke(*point))
    paint_everything(page, settle, qtbot)
    assert len(page.frame.data) == len(DRAWINGS[name])


@pytest.mark.parametrize("name", SETTINGS)
def test_extreme_settings(page, settle, qtbot, name):
    page.use_data(builtin.load("surface" if name == "diverging" else "xor"))
    page.choose(SETTINGS[name])
    paint_everything(page, settle, qtbot)
    assert page.frame.settings.hidden == SETTINGS[name]["hidden"]
    assert (page.frame.stop == "diverged") == (name == "diverging")
