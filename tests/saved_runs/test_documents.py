"""Opening and saving in the window, and the questions that guard a student's work."""

import numpy as np
import onnxruntime
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication
from saved_examples import fingerprint, halfway

from nnstudio import api
from nnstudio.gui.documents import Answer, ask
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.transport import FLAT_OUT

COMMANDS = [entry.command for entry in PAGES]


@pytest.fixture
def saved(tmp_path):
    api.Training(halfway("train")).save(tmp_path / "saved.nnrun")
    return tmp_path / "saved.nnrun"


@pytest.mark.parametrize("command", COMMANDS)
def test_the_window_goes_on_with_a_run_and_hands_it_back(window, user, nnstudio, tmp_path, command):
    unbroken, path = api.Training(halfway(command)), tmp_path / "no extension"
    unbroken.save(path)
    window.open(path)
    frame = user.settle(lambda frame: frame.step)
    assert window.page.experiment_type.command == command
    assert frame.step == unbroken.experiment.step and not frame.playing
    assert window.page.settings.seed == 3 and not window.run_files.current.has_unsaved_work

    user.train()
    user.choose("Save run")
    nnstudio("run", path, "--save-run", tmp_path / "again.nnrun")
    again = api.load_run(tmp_path / "again.nnrun")
    assert api.load_run(path).experiment.stop
    assert fingerprint(again.run) == fingerprint(unbroken.go_on().run)
    assert window.close()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_command_line_ends_what_the_window_began(window, user, nnstudio, tmp_path, command):
    page, path = window.pages.open(command), tmp_path / "a.nnrun"
    short = {"capacity": {"sets": 2}, "generalization": {"sets": 2}, "tictactoe": {"epochs": 3}}
    page.choose(short.get(command, {}))
    user.settle()
    page.step()
    user.settle(lambda frame: frame.step)
    user.replies = [path]
    user.choose("Save run")
    nnstudio("run", path, "--save-run", path)
    user.train()
    assert user.look(fingerprint) == fingerprint(api.load_run(path).run)


def test_saving_at_full_speed_tears_nothing(window, user, tmp_path):
    page = window.page
    page.picker.pick("spiral")
    page.choose({"epochs": 10**9})
    page.transport.speed.setValue(FLAT_OUT)
    page.transport.train_button.click()
    user.settle(lambda frame: frame.step)
    assert window.run_files.current.save_to(tmp_path / "a.nnrun")
    reopened = api.load_run(tmp_path / "a.nnrun")
    end = reopened.experiment.step + 2
    assert user.settle(lambda frame: frame.step > end).playing
    page.worker.play(False)
    assert reopened.go_on(end).model.to_dict() == api.train("spiral", epochs=end).model.to_dict()


def test_settings_alone_raise_no_question(window, user, saved):
    window.page.choose({"lr": 0.3})
    window.page.choose({"hidden": (3,)})
    window.page.picker.pick("moons")
    user.settle()
    window.open(saved)
    user.settle(lambda frame: frame.step)
    assert window.close() and not user.questions


def test_quitting_asks_until_the_work_is_safe(window, user, tmp_path, qtbot):
    user.train()
    qtbot.waitUntil(window.isWindowModified)
    (tmp_path / "file").touch()
    for replies in ([Answer.Cancel], [Answer.Save, None], [Answer.Save, tmp_path / "file" / "a"]):
        user.replies = replies
        assert not window.close() and window.page.worker.isRunning()
    assert "Cannot write" in window.page.messages.text
    user.replies = [Answer.Save, tmp_path / "a.nnrun"]
    assert window.close()
    assert api.load_run(tmp_path / "a.nnrun").experiment.step == 5000
    assert window.windowTitle().startswith("a.nnrun") and not window.isWindowModified()


def test_quitting_asks_about_pages_out_of_sight(window, user):
    user.train()
    window.pages.open("perceptron")
    user.train()
    window.pages.open("capacity")
    user.replies = [Answer.Discard, Answer.Cancel]
    assert not window.close()
    assert sorted("MLP" in question for question in user.questions) == [False, True]
    user.replies = [Answer.NoToAll]
    assert window.close()


def test_opening_asks_first_and_a_bad_file_costs_nothing(window, user, saved, tmp_path):
    trained = user.train()
    (tmp_path / "cut.nnrun").write_bytes(saved.read_bytes()[:500])
    window.open(tmp_path / "cut.nnrun")
    assert user.settle().generation == trained.generation
    assert "cut short" in window.page.messages.text

    user.replies = [Answer.Cancel, Answer.Discard]
    window.open(saved)
    assert user.settle().generation == trained.generation
    window.open(saved)
    assert user.settle().step == 6
    assert window.page.settings.lr == 0.02 and len(window.page.data.schema.classes) == 3


def test_drawn_points_outlive_settings_and_are_asked_about(window, user, tmp_path):
    page = window.page
    user.draw()
    page.choose({"hidden": (3,)})
    user.settle()
    user.replies = [Answer.Cancel]
    page.picker.pick("spiral")
    assert len(page.data) == 3 and page.picker.source.currentData() == "drawn"
    assert "points that you drew" in user.questions[0]

    user.replies = [Answer.Save, tmp_path / "a.nnrun"]
    page.picker.pick("spiral")
    assert len(user.settle().data) == 500
    user.choose(str(tmp_path), window.run_files.recent_menu)
    assert user.settle().data.x.tolist() == [[0, 1], [0.5, 0], [1, -1]]
    page.picker.pick("moons")  # they are in a file now


def test_a_new_or_rewound_run_does_not_replace_the_old_file_unasked(window, user, saved):
    before = saved.read_bytes()
    window.open(saved)
    user.settle(lambda frame: frame.step)
    window.page.rewind(2)
    user.settle(lambda frame: frame.step == 2)
    assert not window.run_files.current.has_unsaved_work
    user.replies = [None, None]
    user.choose("Save run")
    window.page.new_seed()
    user.choose("Save run")
    assert saved.read_bytes() == before


def test_training_that_a_setting_replaced_can_be_brought_back(window, user):
    user.train()
    before = user.look(fingerprint)
    window.page.choose({"hidden": (2,)})
    assert user.settle().step == 0
    user.choose("MLP / XOR, xor, epoch 5,000", window.run_files.replaced_menu)
    user.settle(lambda frame: frame.step)
    assert user.look(fingerprint) == before and window.page.settings.hidden == (4,)
    assert window.run_files.current.has_unsaved_work


def test_recent_files_are_the_latest_ten(window, tmp_path):
    for name in "abcdefghijklc":
        window.run_files.remember(tmp_path / name)
    assert "".join(path.name for path in window.run_files.recent) == "clkjihgfed"


def test_the_menu_exports_the_network_on_screen(window, user, tmp_path):
    model, x = user.train().snapshot.model, np.array([[0, 0], [0, 1]], np.float32)
    user.replies = [tmp_path / "m.onnx"]
    user.choose("Export model to ONNX")
    user.settle()
    (outputs,) = onnxruntime.InferenceSession(tmp_path / "m.onnx").run(None, {"rows": x})
    np.testing.assert_allclose(outputs, model.outputs(x), rtol=1e-6)

    window.pages.open("perceptron")
    user.settle()
    user.choose("Export model to ONNX")
    assert "Only an MLP" in window.page.messages.text


@pytest.mark.parametrize(
    ("key", "answer"), [(Qt.Key.Key_Return, Answer.Save), (Qt.Key.Key_Escape, Answer.Cancel)]
)
def test_the_keyboard_never_discards_by_accident(qtbot, key, answer):
    QTimer.singleShot(0, lambda: qtbot.keyClick(QApplication.activeModalWidget(), key))
    answers = {Answer.Save: "Save", Answer.Discard: "Don't save", Answer.Cancel: "Cancel"}
    assert ask(None, "Save?", answers) == answer
