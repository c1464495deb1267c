"""The window and the command line open each other's sweeps, finished or not."""

import pytest

from nnstudio.data.drawing import Stroke
from nnstudio.gui.explore import open_tool
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.tools.sweep import SweepTool
from nnstudio.runs.sweep import Sweep


def opened(qtbot, window, path):
    window.open(path)
    qtbot.waitUntil(lambda: path in window.run_files.recent, timeout=60_000)
    return window.page.findChild(SweepTool)


@pytest.mark.parametrize(
    ("words", "shape"),
    [
        ("--vary hidden=none,2x2 --vary lr=0.1,0.3,1", (2, 3)),
        ("--vary lr=0.1,1", (1, 2)),
        ("", (1, 1)),
    ],
)
def test_a_sweep_from_the_command_line_opens(qtbot, window, nnstudio, tmp_path, words, shape):
    flags = ["--seeds", 2, "--score", "train_loss", "--save-run", path := tmp_path / "a.nnrun"]
    rows = nnstudio("sweep", "iris", *words.split(), *flags)["rows"]
    tool = opened(qtbot, window, path)
    assert tool.isVisible() and tool.heatmap.values.shape == shape
    last_cell = [row["train_loss"] for row in rows[-2:]]
    assert tool.heatmap.values[-1, -1] == pytest.approx(sum(last_cell) / 2)
    assert window.page.data.name == "iris" and window.page.settings == tool.tally.sweep.settings


@pytest.mark.parametrize("command", [entry.command for entry in PAGES])
def test_a_cancelled_sweep_is_saved_opened_and_goes_on(
    qtbot, window, tmp_path, monkeypatch, command
):
    page = window.pages.open(command)
    qtbot.waitUntil(lambda: page.frame is not None, timeout=300_000)
    tool = open_tool(page, "sweep")
    tool.seeds.setValue(2000)
    tool.start()
    qtbot.waitUntil(lambda: bool(tool.tally.stops), timeout=60_000)
    tool.cancel()
    done = [case for case in tool.tally.sweep.cases() if tool.tally.result(case)]
    tool.save(path := tmp_path / "a.nnrun", "nnrun")
    qtbot.waitUntil(lambda: tool.messages.text.startswith("Saved"), timeout=60_000)
    tool.seeds.setValue(1)
    tool.across.values.clear()
    page.new_seed()

    started, run = [], Sweep.run
    monkeypatch.setattr(
        Sweep, "run", lambda s, case, stop: started.append(case) or run(s, case, stop)
    )
    assert opened(qtbot, window, path) is tool and "Start does the rest" in tool.messages.text
    tool.start_button.click()
    qtbot.waitUntil(lambda: tool.tally.stops.total() > len(done), timeout=60_000)
    assert all(map(tool.tally.result, done)) and not set(started) & set(done)


def test_the_command_line_opens_the_windows_sweep(qtbot, window, nnstudio, tmp_path):
    tool = open_tool(window.page, "sweep")
    tool.start()
    qtbot.waitUntil(lambda: not tool.sweeper, timeout=60_000)
    tool.save(path := tmp_path / "a.nnrun", "nnrun")
    qtbot.waitUntil(path.exists)
    losses = [row["train_loss"] for row in nnstudio("run", path)["rows"]]
    assert losses == [row["train_loss"] for row in tool.tally.rows()]


@pytest.mark.parametrize(
    "change",
    [lambda page: page.choose({"epochs": 7}), lambda page: page.add_stroke(Stroke(0.5, 0.5, 1))],
    ids=["setting", "data"],
)
def test_a_change_on_the_page_starts_the_sweep_afresh(qtbot, window, change):
    tool = open_tool(window.page, "sweep")
    tool.seeds.setValue(2000)
    tool.start()
    qtbot.waitUntil(lambda: bool(tool.tally.stops), timeout=60_000)
    tool.cancel()
    change(window.page)
    tool.start()
    assert not tool.tally.stops


def test_a_sweep_of_three_settings_is_refused(qtbot, window, nnstudio, tmp_path):
    varied = ["--vary", "epochs=1", "--vary", "lr=1", "--vary", "hidden=2"]
    nnstudio("sweep", "iris", *varied, "--save-run", path := tmp_path / "a.nnrun")
    window.open(path)
    qtbot.waitUntil(lambda: "3 settings vary" in window.page.messages.text)
    assert "nnstudio run" in window.page.messages.text and window.page.data.name != "iris"
