"""The four pages, driven through their own controls."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from nnstudio.files.json_files import save_model
from nnstudio.gui.transport import FLAT_OUT

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def settle(qtbot):
    """Wait until the page shows the outcome of everything asked of it, and return that."""

    def wait(page):
        answered = []
        page.worker.ask(lambda run: None, answered.append)
        qtbot.waitUntil(lambda: bool(answered), timeout=300_000)
        qtbot.wait(60)
        qtbot.waitUntil(lambda: page.frame.generation == page.worker.generation)
        qtbot.waitUntil(lambda: not page.frame.playing, timeout=60_000)
        return page.frame.snapshot

    return wait


@pytest.fixture
def open_page(window, settle):
    def opened(command):
        page = window.pages.open(command)
        settle(page)
        page.transport.speed.setValue(FLAT_OUT)
        return page

    return opened


@pytest.fixture
def train(settle):
    def run(page):
        settle(page)
        page.transport.train_button.click()
        return settle(page)

    return run


def pixel(view, x, y):
    return view.axes.mapFromScene(view.axes.item.getViewBox().mapViewToScene(QPointF(x, y)))


def drag(qtbot, view, start, end):
    canvas = view.axes.viewport()
    qtbot.mousePress(canvas, LEFT, pos=start)
    qtbot.mouseMove(canvas, (start + end) / 2)
    qtbot.mouseMove(canvas, end)
    qtbot.mouseRelease(canvas, LEFT, pos=end)


def handle(view, index):
    return QPoint(*map(round, view.overlay.handles()[index]))


@pytest.mark.parametrize(
    "command", ["perceptron", "perceptron-trials", "capacity", "generalization"]
)
def test_each_page_learns_with_its_defaults(open_page, train, command):
    page = open_page(command)
    assert page.has_learned(train(page))
    assert not page.messages.is_warning


def test_xor_ends_with_the_news_that_no_line_exists(open_page, train):
    page = open_page("perceptron")
    page.picker.pick("xor")
    assert train(page).stop == "max-phases"
    assert page.messages.is_warning and "No line separates" in page.messages.text


def test_one_example_at_a_time(open_page, settle):
    page = open_page("perceptron")
    page.choose({"steps": 50})
    settle(page)
    page.example_button.click()
    snapshot = settle(page)
    assert (snapshot.presented, snapshot.phase) == (1, 0)
    assert page.arithmetic.text().startswith(f"Row {snapshot.update.row + 1}:")
    page.change_button.click()
    snapshot, marks = settle(page), page.boundary.overlay.marks
    assert "error = y − ŷ = −1" in page.arithmetic.text()
    assert marks.chosen.tolist() == [snapshot.data.x[snapshot.update.row].tolist()]
    assert marks.line - marks.before == pytest.approx(-0.1 * np.append(marks.chosen, 1))


def test_dragging_the_line_solves_and_by_hand(open_page, settle, qtbot):
    page = open_page("perceptron")
    view = page.boundary
    page.edit(model={"weights": [1, 1], "bias": -0.5})
    assert settle(page).accuracy == 0.5
    drag(qtbot, view, pixel(view, 0.25, 0.25), pixel(view, 0.75, 0.75))
    snapshot = settle(page)
    assert (snapshot.accuracy, len(snapshot.data)) == (1, 4)
    assert [*snapshot.model.weights, snapshot.model.bias] == pytest.approx([1, 1, -1.5], abs=0.03)

    drag(qtbot, view, handle(view, 0), pixel(view, -0.5, 0))
    assert settle(page).model.sums(np.array([[-0.5, 0]])) == pytest.approx(0, abs=0.03)


def test_without_a_bias_the_line_turns_about_the_origin(open_page, settle, qtbot):
    page = open_page("perceptron")
    page.choose({"bias": False})
    page.edit(model={"weights": [0, 1], "bias": 0})
    settle(page)
    drag(qtbot, page.boundary, handle(page.boundary, 1), pixel(page.boundary, 1.5, 1.5))
    model = settle(page).model
    assert [*model.weights, model.bias] == pytest.approx([-0.707, 0.707, 0], abs=0.02)


def test_drawn_points_get_a_margin_and_support_vectors(open_page, settle, train, qtbot):
    page = open_page("perceptron")
    page.picker.pick("drawn")
    page.choose({"rule": "adatron"})
    settle(page)
    for label, x, y in ((0, -1, -1), (0, -2, -2.5), (1, 1, 1), (1, 2.5, 2)):
        page.pen.setCurrentIndex(label)
        qtbot.mouseClick(page.boundary.axes.viewport(), LEFT, pos=pixel(page.boundary, x, y))
    assert train(page).kappa == pytest.approx(2**0.5, abs=0.03)
    assert page.boundary.overlay.marks.support.round().tolist() == [[-1, -1], [1, 1]]


def test_two_classes_of_iris_can_be_chosen_saved_and_loaded(open_page, settle, train, tmp_path):
    page = open_page("perceptron")
    page.picker.pick("iris")
    page.class_boxes[1].setCurrentText("virginica")
    page.class_boxes[1].activated.emit(2)
    learned = train(page)
    assert (learned.data.schema.classes, learned.accuracy) == (("setosa", "virginica"), 1)
    save_model(tmp_path / "m.json", page.model())
    page.forget_choices()
    page.open_model(tmp_path / "m.json")
    loaded = settle(page)
    assert (loaded.phase, loaded.accuracy) == (0, 1)
    assert loaded.model.to_dict() == learned.model.to_dict()


def test_a_long_job_pauses_keeps_its_points_and_survives_a_refusal(open_page, settle, qtbot):
    page = open_page("capacity")
    page.choose({"n": (50,), "alpha": (0.5, 3), "sets": 4, "sweeps": 10**9})
    settle(page)
    page.transport.train_button.click()
    qtbot.waitUntil(lambda: page.frame.step == 4 and page.frame.playing)
    page.transport.train_button.click()
    assert [row["q_ls"] for row in settle(page).rows()] == [1]
    assert page.curves[0].plot.series[0].y.tolist() == [1]

    page.choose({"n": (10_000,)})
    qtbot.waitUntil(lambda: "limit is 500 MB" in page.messages.text)
    assert page.settings.n == (50,)
