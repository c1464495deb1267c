"""A hundred seeds and the sweep, alone and in their windows."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from nnstudio import api
from nnstudio.data import builtin
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.gui.explore import open_tool
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.transport import FLAT_OUT
from nnstudio.runs import seeds
from nnstudio.runs.run import Run


def finished_seeds(name, **chosen):
    data = builtin.load(name)
    run = Run(seeds.Seeds(MlpExperiment, api.choose_settings(data, **chosen), data))
    run.finish()
    return run.experiment.snapshot()


def test_slow_pictures_do_not_cut_a_round_to_one_epoch(monkeypatch):
    clock, take = SimpleNamespace(now=0.0), seeds.Portraits.take

    def take_slowly(*arguments):
        clock.now += 1
        return take(*arguments)

    monkeypatch.setattr(seeds, "SEEDS", 3)
    monkeypatch.setattr(seeds, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    monkeypatch.setattr(seeds.parallel, "threads", lambda: 1)
    monkeypatch.setattr(seeds.Portraits, "take", take_slowly)
    finished_seeds("xor", epochs=2000)
    assert clock.now < 3 * 110


@pytest.mark.parametrize(("name", "score"), [("iris", "accuracy"), ("surface", "r2")])
def test_each_seed_scores_what_it_does_alone(monkeypatch, name, score):
    monkeypatch.setattr(seeds, "SEEDS", 5)
    snapshot = finished_seeds(name, epochs=6, seed=3)
    alone = [api.train(name, epochs=6, seed=seed) for seed in range(3, 8)]
    assert snapshot.scores[-1].tolist() == [each.report()["validation"][score] for each in alone]
    assert snapshot.losses[-1].tolist() == sorted(each.curves["loss"][-1] for each in alone)
    if name == "iris":
        counts = np.array(alone[2].report()["validation"]["confusion"])
        assert np.allclose(snapshot.standings[2].portrait[0], counts / counts.sum(1)[:, None])


def test_diverged_seeds_have_no_loss_and_have_not_solved_it():
    snapshot = finished_seeds("moons", lr=1e12)
    assert {standing.stop for standing in snapshot.standings} == {"diverged"}
    assert np.isnan(snapshot.losses[-1]).all() and not snapshot.solved(0.01).any()


def test_fewer_seeds_run_where_a_hundred_would_not_fit(monkeypatch):
    monkeypatch.setattr(seeds, "MAX_BYTES", 10_000_000)
    assert 2 <= len(finished_seeds("digits", epochs=1).standings) < 10**7 / (1797 * 64 * 4)


def wait(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)


def click(qtbot, view, index):
    view.grab()
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.boxes[index].center().toPoint())


def ended_run(qtbot, page):
    wait(qtbot, lambda: page.frame.generation == page.worker.generation and page.frame.stop)
    return page.frame.snapshot


def open_page(qtbot, window, command):
    page = window.pages.open(command)
    wait(qtbot, lambda: page.frame)
    return page


def run_seeds(qtbot, page):
    tool = open_tool(page, "seeds")
    tool.transport.speed.setValue(FLAT_OUT)
    wait(qtbot, lambda: tool.frame and tool.frame.stop)
    return tool


def test_two_hidden_units_show_local_minima_and_a_click_opens_one(qtbot, window):
    page = window.page
    page.choose({"hidden": (2,)})
    tool = run_seeds(qtbot, page)
    solved = tool.frame.snapshot.solved(0.95)
    assert 60 < solved.sum() < 92 and f"{solved.sum()} of 100" in tool.messages.text

    stuck, shown = int(np.flatnonzero(~solved)[1]), tool.frame
    click(qtbot, tool.mosaic, stuck)
    snapshot = ended_run(qtbot, page)
    assert page.settings.seed == stuck and snapshot.report()["train"]["accuracy"] < 1
    assert snapshot.curves[-1, 1] == shown.snapshot.standings[stuck].loss
    assert tool.frame.generation == shown.generation

    page.choose({"hidden": (6,)})
    wait(qtbot, lambda: tool.frame and tool.frame.settings.hidden == (6,))
    assert tool.frame.settings.seed == 0


@pytest.mark.parametrize("command", ["train", "tictactoe"])
def test_an_opened_seed_has_its_own_points_and_split(qtbot, window, command):
    page = open_page(qtbot, window, command)
    if command == "train":
        page.use_data(builtin.load("spiral"))
    page.choose({"epochs": 1, "hidden": (4,)})
    tool = run_seeds(qtbot, page)
    tool.transport.train_button.click()  # Train more
    wait(qtbot, lambda: tool.frame.step == 2)
    click(qtbot, tool.mosaic, 37)
    snapshot, standing = ended_run(qtbot, page), tool.frame.snapshot.standings[37]
    assert snapshot.curves[-1, 1] == standing.loss
    assert snapshot.report()["validation"]["accuracy"] == standing.score


def test_seeds_pause_step_and_end_with_their_window(qtbot, window):
    window.page.choose({"epochs": 10**12})
    tool = open_tool(window.page, "seeds")
    tool.transport.speed.setValue(FLAT_OUT)
    wait(qtbot, lambda: tool.frame and tool.frame.step > 20_000)
    tool.transport.train_button.click()
    wait(qtbot, lambda: not tool.frame.playing)
    for _ in range(2):  # the first may have a round to finish
        before = tool.frame.step
        tool.transport.step_button.click()
        wait(qtbot, lambda before=before: tool.frame.step > before)
    assert {standing.epoch for standing in tool.frame.snapshot.standings} == {before + 1}

    worker = tool.worker
    tool.close()
    assert worker.wait(10_000)
    tool.show()  # and the fixture checks that the main window ends this one
    wait(qtbot, lambda: tool.frame and tool.frame.playing)


def test_the_heatmap_counts_failures_and_a_cell_opens_its_runs(qtbot, window, tmp_path):
    page = window.page
    page.use_data(builtin.load("moons"))
    page.choose({"epochs": 5})
    page.transport.speed.setValue(FLAT_OUT)
    tool = open_tool(page, "sweep")
    tool.across.values.setText("0.01, -1")
    tool.start_button.click()
    assert tool.messages.is_warning and "Learning rate" in tool.messages.text

    tool.across.values.setText("0.01, 0.1, 1e12")
    tool.down.values.setText("2, 4x4")
    tool.seeds.setValue(2)
    tool.start_button.click()
    wait(qtbot, lambda: not tool.sweeper)
    assert tool.heatmap.remarks == ["", "", "2 diverged"] * 2
    assert np.isnan(tool.heatmap.values).tolist() == [[False, False, True]] * 2

    accuracies = []
    for seed in range(2):
        click(qtbot, tool.heatmap, 3)
        accuracies.append(ended_run(qtbot, page).report()["validation"]["accuracy"])
        assert (page.settings.hidden, page.settings.lr, page.settings.seed) == ((4, 4), 0.01, seed)
    assert tool.heatmap.values[1, 0] == pytest.approx(np.mean(accuracies))
    tool.save(tmp_path / "sweep.csv", "csv")
    wait(qtbot, lambda: tool.messages.text.startswith("Saved"))
    assert len((tmp_path / "sweep.csv").read_text().splitlines()) == 13


@pytest.mark.parametrize("command", [entry.command for entry in PAGES])
def test_every_page_sweeps_and_cancel_keeps_what_is_done(qtbot, window, command):
    page = open_page(qtbot, window, command)
    tool = open_tool(page, "sweep")
    tool.seeds.setValue(2000)
    tool.start_button.click()
    wait(qtbot, lambda: np.isfinite(tool.heatmap.values).any())
    sweeper = tool.sweeper
    tool.start_button.click()
    assert sweeper.wait(10_000) and tool.start_button.text() == "Start"
    assert 0 < len(tool.tally.rows()) < tool.tally.sweep.runs and not tool.tally.stops["failed"]

    tool.open_cell(0)
    wait(qtbot, lambda: page.frame.generation == page.worker.generation)
    assert page.settings == page.frame.settings == tool.tally.sweep.set_up(tool._opened)[0]
