"""The timeline and the tool windows."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from nnstudio.errors import InputError
from nnstudio.gui.explore import open_tool
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.tools.compare import differences
from nnstudio.gui.transport import FLAT_OUT


def rewind(page, settle, step):
    page.timeline.slider.setValue(step)
    return settle(lambda frame: frame.step == step).snapshot


def test_the_first_screen_shows_no_tool(page):
    assert page.timeline.isHidden() and page.remedy.isHidden()


def test_a_rewind_shows_the_old_weights_and_settings(page, train, settle, nnstudio):
    train()
    page.choose({"lr": 0.5})
    end = train()
    then = rewind(page, settle, 300)
    assert then.outputs(np.arange(4))[:, 0].tolist() == nnstudio("xor", "--epochs", 300)["outputs"]
    assert page.form.fields["lr"].text() == "2" and len(page.loss.plot.series[0].x) == 300
    assert rewind(page, settle, 10_000).model.to_dict() == end.model.to_dict()
    assert page.settings.lr == 0.5 and not page.timeline.pins


def test_the_form_follows_a_rewind_however_soon_training_goes_on(page, train, settle):
    train()
    page.choose({"lr": 0.5})
    train()
    page.timeline.slider.setValue(0)
    page.step()
    frame = settle(lambda frame: frame.step < 10)
    assert frame.settings == page.settings and page.form.fields["lr"].text() == "2"


def test_the_form_keeps_a_live_edit_that_came_just_before_a_refusal(page, settle):
    def refuse():
        raise InputError("No good.")

    page.choose({"lr": 0.5})
    page.begin(refuse)
    settle(lambda frame: page.messages.text == "No good." and frame.settings == page.settings)
    assert page.settings.lr == 0.5


def test_a_branch_keeps_the_old_curve_for_comparison(page, train, settle):
    old = train().curves[:, 1]
    rewind(page, settle, 300)
    page.choose({"lr": 0.5})
    new = train().curves[:, 1]
    assert np.array_equal(old[:300], new[:300]) and new[-1] > old[-1]
    tool = open_tool(page, "compare")
    tool.which.setCurrentText("loss by epoch: training")
    tool.refresh()
    assert [series.y[-1] for series in tool.curves.plot.series] == [old[-1], new[-1]]
    assert differences(tool.gallery.pins) == {"Learning rate": [2, 0.5]}


@pytest.mark.parametrize("command", [entry.command for entry in PAGES])
def test_every_page_rewinds_and_compares(window, qtbot, command):
    page = window.pages.open(command)
    qtbot.waitUntil(lambda: page.frame is not None, timeout=300_000)
    page.transport.speed.setValue(FLAT_OUT)
    page.toggle_training()
    qtbot.waitUntil(lambda: bool(page.frame.stop), timeout=120_000)
    reports, last = [], page.frame.step
    for step in (last, last // 2, last):
        page.timeline.slider.setValue(step)
        qtbot.waitUntil(lambda step=step: page.frame.step == step, timeout=60_000)
        page.worker.ask(lambda run: run.experiment.report(), reports.append)
    qtbot.waitUntil(lambda: len(reports) == 3, timeout=60_000)
    assert repr(reports[0]) == repr(reports[2]) != repr(reports[1])
    page.timeline.pin()
    tool = open_tool(page, "compare")
    assert len(tool.gallery.pins) == 2 and not tool.grab().isNull()


def test_the_worksheet_steps_takes_typed_weights_and_applies_its_update(page, settle, qtbot):
    tool = open_tool(page, "worksheet")
    qtbot.waitUntil(lambda: tool.sheet is not None, timeout=300_000)
    tool.example.setValue(4)
    tool.grab()
    place = tool.diagram.box_of((1, 2)).center().toPoint()
    qtbot.mouseClick(tool.diagram, Qt.MouseButton.LeftButton, pos=place)
    qtbot.waitUntil(lambda: "".join(tool.formula.lines).startswith("z_{3}^{(1)}"))

    tool.table.item(1, 0).setText("0,75")
    settle(lambda frame: frame.snapshot.model.weights[0][2, 1] == 0.75)
    tool.table.item(1, 0).setText("lots")
    assert "must be a number" in tool.note.text() and tool.table.item(1, 0).text() == "0.75"

    while tool.next.isEnabled():
        tool.next.click()
    before, expected = tool.sheet.loss, tool.sheet.updated[2][0, -1]
    tool.apply.click()
    settle(lambda frame: frame.snapshot.model.biases[1][0] == np.float32(expected))
    assert tool.sheet.loss < before


def test_the_hidden_layer_makes_xor_separable_and_the_path_runs_downhill(page, train, qtbot):
    train()
    tool = open_tool(page, "inside")
    x, _ = tool.hidden.points.getData()
    assert max(x[[0, 3]]) < min(x[[1, 2]])
    assert len(tool.gradients.plot.series[0].y) == 2
    tool.map.click()
    qtbot.waitUntil(tool.surface.axes.isVisible, timeout=60_000)
    assert "epoch 5,000" in tool.caption.text()


def test_one_click_cures_a_network_that_is_too_simple(page, train, settle):
    page.choose({"hidden": ()})
    train()
    assert page.messages.is_warning and "straight lines" in page.messages.text
    assert len(open_tool(page, "doctor").findChildren(type(page.remedy))) >= 2
    page.remedy.click()
    frame = settle(lambda frame: frame.stop)
    assert frame.snapshot.report()["train"]["accuracy"] == 1 and page.remedy.isHidden()
