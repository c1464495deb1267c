"""The MLP tab, driven through its own controls."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from nnstudio.data.drawing import Stroke
from nnstudio.experiments.mlp.settings import MlpSettings, suggested
from nnstudio.files.json_files import save_model
from nnstudio.gui import theme
from nnstudio.gui.transport import FLAT_OUT
from nnstudio.gui.views.curves import reduce


def pick(page, name):
    page.picker.source.setCurrentIndex(index := page.picker.source.findData(name))
    page.picker.source.activated.emit(index)


def type_into(qtbot, page, name, text):
    field = page.form.fields[name]
    field.selectAll()
    qtbot.keyClicks(field, text + "\r")


def pixel_of(view, x, y):
    return view.axes.mapFromScene(view.axes.item.getViewBox().mapViewToScene(QPointF(x, y)))


def is_orange(colour):
    return QColor(colour).red() > QColor(colour).blue()


def test_xor_in_the_window_equals_the_command_and_reset_repeats_it(page, train, settle, nnstudio):
    first = train()
    assert first.outputs(np.arange(4))[:, 0].tolist() == nnstudio("xor")["outputs"]
    assert page.messages.text.startswith("Finished. Training: 100.0% right")
    page.transport.reset_button.click()
    assert settle().step == 0
    assert train().model.to_dict() == first.model.to_dict()
    page.transport.seed_button.click()
    assert train().model.to_dict() != first.model.to_dict()


def test_a_file_is_opened_and_fitted(window, page, train, qtbot, shared):
    window.open(shared / "tables/ex2data2.txt")
    qtbot.waitUntil(lambda: len(page.data) == 118, timeout=10_000)
    assert train().report()["train"]["accuracy"] > 0.85
    assert len(page.boundary.points.data) == 118


def test_a_bad_file_or_setting_loses_nothing(window, page, train, settle, qtbot, tmp_path):
    model = train().model.to_dict()
    (tmp_path / "ragged.csv").write_text("1,2,0\n3,4,1\n5,6,7,1\n2,2,0\n")
    window.open(tmp_path / "ragged.csv")
    qtbot.waitUntil(lambda: "line 3" in page.messages.text)
    type_into(qtbot, page, "lr", "fast")
    assert "Learning rate" in page.messages.text and page.form.fields["lr"].text() == "2"
    type_into(qtbot, page, "hidden", "4000 4000")
    qtbot.waitUntil(lambda: "limit" in page.messages.text)
    assert page.form.fields["hidden"].text() == "4"
    assert settle().snapshot.model.to_dict() == model


def test_step_pause_and_a_live_learning_rate(page, settle, qtbot):
    page.transport.step_button.click()
    first = settle(lambda frame: frame.step)
    assert (first.step, first.playing) == (1, False)
    page.transport.train_button.click()
    settle(lambda frame: frame.step > 5)
    type_into(qtbot, page, "lr", "0,25")
    frame = settle(lambda frame: frame.snapshot.settings.lr == 0.25)
    assert frame.generation == first.generation and frame.playing
    page.transport.train_button.click()
    settle(lambda frame: not frame.playing)
    drawn = page.frames_drawn
    qtbot.wait(100)
    assert page.frames_drawn == drawn, "a paused page does nothing"


def test_check_boxes_change_their_settings(page, settle):
    page.form.fields["class_weights"].click()
    page.form.fields["extras"].boxes["xy"].click()
    frame = settle()
    assert frame.settings.class_weights and frame.snapshot.model.sizes[0] == 3


def test_train_more_goes_on_from_a_finished_run(train):
    assert [train().epoch, train().epoch] == [5000, 10_000]


def test_drawing_and_training_more_leave_the_next_data_its_own_defaults(page, train, settle):
    page.add_stroke(Stroke(0.5, 0.5, 0))
    train(), train()
    pick(page, "spiral")
    assert settle().settings == MlpSettings(**suggested(page.data))


def test_drawing_and_erasing_while_training(page, settle, qtbot):
    pick(page, "drawn")
    generation = settle().generation
    page.transport.train_button.click()
    canvas = page.boundary.axes.viewport()
    for label, (x, y) in enumerate([(-2, -2), (2, 2), (-2, 2)]):
        page.pen.setCurrentIndex(page.pen.findData(label))
        qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=pixel_of(page.boundary, x, y))
        settle(lambda frame, n=label + 1: len(frame.snapshot.problem.data) == n)
    frame = settle(lambda frame: frame.snapshot.report()["train"]["accuracy"] == 1)
    np.testing.assert_allclose(page.data.x, [(-2, -2), (2, 2), (-2, 2)], atol=0.05)
    assert frame.generation == generation and frame.playing and frame.snapshot.model.sizes[-1] == 3
    qtbot.mouseClick(canvas, Qt.MouseButton.RightButton, pos=pixel_of(page.boundary, 2, 2))
    frame = settle(lambda frame: len(frame.snapshot.problem.data) == 2)
    assert frame.snapshot.problem.data.labels.tolist() == [0, 2]


def test_pictures_are_the_right_way_up(window, page, settle, tmp_path):
    model = {"layer_sizes": [2, 1], "weights": [[[9.0, 9.0]]], "biases": [[-13.0]]}  # x1 AND x2
    save_model(tmp_path / "and.json", model)
    window.open(tmp_path / "and.json")
    settle(lambda frame: frame.snapshot.model.biases[0][0] == -13)
    assert page.messages.text.startswith("Training: 25.0% right"), "an opened model is scored"
    corners = [(0, 0), (0, 1), (1, 0), (1, 1)]

    picture = page.boundary.axes.grab().toImage()
    seen = [
        picture.pixel(pixel_of(page.boundary, 1.3 * x - 0.15, 1.3 * y - 0.15)) for x, y in corners
    ]
    assert list(map(is_orange, seen)) == [False, False, False, True]

    picture, box = page.network.grab().toImage(), page.network.box_of((1, 0)).adjusted(5, 5, -5, -5)
    places = [box.bottomLeft() + QPointF(x * box.width(), -y * box.height()) for x, y in corners]
    assert [is_orange(picture.pixel(p.toPoint())) for p in places] == [False, False, False, True]
    assert float(page.network.describe(places[3]).split()[-1]) > 0.95
    edge = (page.network.box_of((0, 0)).center() + box.center()) / 2
    assert page.network.describe(edge).endswith("weight 9")


def test_an_opened_model_leaves_the_next_data_its_own_defaults(window, page, settle, tmp_path):
    save_model(tmp_path / "m.json", {"layer_sizes": [2, 1], "weights": [[[1, 1]]], "biases": [[0]]})
    window.open(tmp_path / "m.json")
    assert settle().settings.hidden == ()
    pick(page, "spiral")
    assert settle().settings == MlpSettings(**suggested(page.data))


def test_every_built_in_data_set_trains_and_draws(page, train):
    for index in range(page.picker.source.count() - 2):  # not the canvas, nor "Open a file…"
        pick(page, page.picker.source.itemData(index))
        page.choose({"epochs": 2})
        page.reset()
        assert train().epoch == 2
        assert len(page.loss.plot.series[0].y) == 2 and len(page.boundary.points.data) > 0
        assert not page.grab().isNull()


def test_divergence_says_what_to_try(page, settle):
    pick(page, "surface")
    page.choose({"optimizer": "sgd", "lr": 1000.0})
    page.transport.train_button.click()
    settle(lambda frame: frame.stop == "diverged")
    assert page.messages.is_warning and "learning rate of 0.1" in page.messages.text


def test_closing_mid_run_ends_the_worker(window, page, settle):
    page.choose({"epochs": 10**12})
    page.transport.speed.setValue(FLAT_OUT)
    page.transport.train_button.click()
    settle(lambda frame: frame.playing)
    assert window.close() and page.worker.wait(10_000)


def test_the_layout_fits_a_small_laptop_and_settings_explain_themselves(window, page):
    page.form.more.click()
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700
    assert all(field.toolTip() and field.accessibleName() for field in page.form.fields.values())


def test_the_dark_theme_reaches_the_plots(window, page, qtbot):
    window.dark.trigger()
    qtbot.waitUntil(lambda: page.loss.axes.grab().toImage().pixelColor(1, 1).lightness() < 60)
    window.dark.trigger()
    assert theme.paper().lightness() > 200


def test_a_reduced_curve_keeps_its_spikes_and_its_end():
    x, y = np.arange(100_000.0), np.zeros(100_000)
    y[[123, 77_777, -1]] = 5, -3, 1
    xs, ys = reduce(x, y, 200)
    assert len(xs) <= 401 and (ys.max(), ys.min(), ys[-1], xs[-1]) == (5, -3, 1, x[-1])


def open_table(window, qtbot, path, lines):
    path.write_text("\n".join(lines))
    window.open(path)
    qtbot.waitUntil(lambda: window.page.data.name == path.stem, timeout=30_000)


def test_one_feature_is_drawn_against_the_target(window, page, train, qtbot, tmp_path):
    rows = [f"{x:.3f},{100 + 10 * x * x:.3f}" for x in np.linspace(-2, 2, 60)]
    open_table(window, qtbot, tmp_path / "bowl.csv", ["dose,effect", *rows])
    train()
    assert page.boundary_card.heading.text() == "Prediction"
    points = page.boundary.points.data
    np.testing.assert_allclose(points["y"], 100 + 10 * points["x"] ** 2, atol=0.05)
    assert page.boundary.axes.item.getAxis("left").labelText == "effect"
    pick(page, "moons")
    assert page.boundary_card.heading.text() == "Decision boundary"


def test_a_slice_says_that_it_is_one(page, settle):
    pick(page, "iris")
    settle()
    assert "4 features" in page.boundary.note
    pick(page, "moons")
    settle()
    assert not page.boundary.note
