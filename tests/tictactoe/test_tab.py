"""The tic-tac-toe tab and the MLP tab's confusion matrix, driven through their own controls."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from nnstudio.data import builtin
from nnstudio.data import tictactoe as rules
from nnstudio.data.dataset import Dataset, Schema
from nnstudio.errors import InputError
from nnstudio.gui.tabs.tictactoe import game
from nnstudio.gui.transport import FLAT_OUT
from nnstudio.gui.views.board import square_box


@pytest.fixture
def page(qtbot, window, monkeypatch):
    monkeypatch.setattr(game, "THINKING_MS", 1)
    page = window.pages.open("tictactoe")
    settle(qtbot, page)
    return page


def settle(qtbot, page, condition=lambda frame: True):
    def ready():
        frame = page.frame
        return bool(frame and frame.generation == page.worker.generation and condition(frame))

    qtbot.waitUntil(ready, timeout=60_000)
    return page.frame.snapshot


def train(qtbot, page):
    settle(qtbot, page)
    page.transport.speed.setValue(FLAT_OUT)
    page.transport.train_button.click()
    return settle(qtbot, page, lambda frame: frame.stop)


def pick(choice, text):
    choice.setCurrentText(text)
    choice.textActivated.emit(text)
    choice.activated.emit(choice.currentIndex())


def click(qtbot, view, box, button=Qt.MouseButton.LeftButton):
    qtbot.mouseClick(view, button, pos=box.center().toPoint())


def test_it_learns_and_judges_the_board_that_is_clicked(qtbot, window, page):
    snapshot = train(qtbot, page)
    assert page.has_learned(snapshot) and min(snapshot.report()["validation"]["recall"].values())
    view = page.game.squares
    for square in (0, 1, 2):
        click(qtbot, view, square_box(view.box, square))
    assert "No game reaches this board" in page.game.status.text()
    for square in (3, 7):
        click(qtbot, view, square_box(view.box, square), Qt.MouseButton.RightButton)
    assert rules.BOARDS[view.board].tolist() == [1, 1, 1, -1, 0, 0, 0, -1, 0]
    assert page.game.verdict.text() == "Says: win ✓\nTrue: win"
    assert dict(page.game.outputs.bars)["win"] > 0.5
    this_board = page.importance.panels[1].values
    assert this_board[0].min() > this_board[1:].mean()
    assert len(page.units.panels) == 96
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 728


def test_the_preset_shown_is_the_one_in_use(qtbot, page):
    for change, name in [
        ({"mode": "binary"}, "modern"),
        ({"lr": 0.5}, ""),
        ({"lr": 0.02}, "modern"),
    ]:
        page.choose(change)
        settle(qtbot, page, lambda frame: frame.settings == page.settings)
        assert page.preset.currentText() == name


def test_a_preset_has_its_own_length_after_train_more(qtbot, page):
    train(qtbot, page)
    page.step()
    pick(page.preset, "recipe-multi")
    assert page.settings.epochs == 80


def test_a_recipe_is_shown_up_and_a_cell_lists_its_boards(qtbot, page):
    pick(page.preset, "recipe-binary")
    train(qtbot, page)
    assert page.messages.is_warning and "never answers “win”" in page.messages.text
    matrix = page.confusion.matrix
    assert matrix.counts.tolist() == [[907, 0], [189, 0]]
    assert len(page.gallery.boards) == 189 and rules.WINNER[page.gallery.boards].all()
    click(qtbot, matrix, matrix.box_of((0, 0)))
    assert len(page.gallery.boards) == 907 and not rules.WINNER[page.gallery.boards].any()
    pick(page.confusion.side, "training")
    assert len(page.gallery.boards) == 4536 - 907
    page.gallery.scroll_bar.setValue(100)
    index, tile = page.gallery.tiles().popitem()
    click(qtbot, page.gallery, tile)
    assert index > 100 and page.game.board == page.gallery.boards[index]


@pytest.mark.parametrize(("role", "mark"), [("Play as X", 1), ("Play as O", -1)])
def test_the_network_beats_a_careless_player(qtbot, page, role, mark):
    pick(page.form.fields["mode"], "minimax")
    train(qtbot, page)
    assert "Its move is optimal in" in page.messages.text
    pick(page.game.role, role)
    view = page.game.squares

    def my_turn_or_over():
        return bool(rules.TURN[view.board] == mark or rules.STATUS[view.board])

    while qtbot.waitUntil(my_turn_or_over) or not rules.STATUS[view.board]:
        free = np.flatnonzero(rules.BOARDS[view.board] == 0).tolist()
        assert sorted(view.notes) == free
        qtbot.keyClicks(view, str(next(k for k in (1, 7, 3, 5, *free) if k in free) + 1))
    assert page.game.status.text() == "The network has won."


def test_a_model_brings_its_mode_and_coding(qtbot, page, nnstudio, tmp_path):
    path = tmp_path / "model.json"
    flags = ["--mode", "minimax", "--one-hot", "--epochs", 3, "--save-model", path]
    accuracy = nnstudio("tictactoe", *flags)["validation"]["accuracy"]
    page.open_model(path)
    settle(qtbot, page, lambda f: f.snapshot.report()["validation"]["accuracy"] == accuracy)
    assert page.data is page.frame.snapshot.problem.data
    assert page.mark.isVisible() and page.settings.mode == "minimax"
    nnstudio("xor", "--epochs", 1, "--save-model", path)
    with pytest.raises(InputError, match="not a tic-tac-toe model"):
        page.open_model(path)


@pytest.mark.parametrize(
    "values",
    [
        {"hidden": (), "val": 0.0, "mode": "binary"},
        {"hidden": (300, 300), "mode": "minimax", "symmetry": "reduce"},
        {"optimizer": "sgd", "lr": 1e9, "mode": "minimax"},
    ],
)
def test_unusual_runs_are_drawn(qtbot, page, values):
    page.choose(values | {"epochs": 1})
    page.lines_first.click()
    snapshot = train(qtbot, page)
    page.grab()
    assert page.confusion.matrix.counts.sum() > 0
    assert len(page.units.panels) == min(128, snapshot.model.sizes[1])


def test_the_mlp_tab_lists_the_rows_of_a_cell(qtbot, window):
    page = window.pages.open("train")
    page.use_data(builtin.load("iris"))
    train(qtbot, page)
    page.deck.bars[0].setCurrentIndex(1)
    matrix = page.confusion.matrix
    qtbot.waitUntil(matrix.isVisible)
    click(qtbot, matrix, matrix.box_of((0, 0)))
    table = page.rows.table.model()
    assert page.rows.isVisible() and table.rowCount() == matrix.counts[0, 0] == 10
    row = int(table.headerData(0, Qt.Orientation.Vertical)) - 1
    assert page.data.labels[row] == 0
    assert [float(table.index(0, k).data()) for k in range(4)] == page.data.x[row].tolist()

    x = np.linspace(0, 1, 60).reshape(30, 2)
    page.use_data(Dataset("line", Schema.of_numbers("ab"), x, x[:, :1]))
    settle(qtbot, page)
    assert not page.rows.isVisible() and not matrix.isVisible()
