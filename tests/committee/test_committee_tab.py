"""The committee tab, driven through its own controls."""

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from nnstudio.data import builtin
from nnstudio.gui.transport import FLAT_OUT


@pytest.fixture
def page(window):
    page = window.pages.open("committee")
    page.transport.speed.setValue(FLAT_OUT)
    return page


@pytest.fixture
def finish(qtbot, page):
    """Press a button, and return the snapshot at the end of the run that follows."""

    def current():
        return page.frame and page.frame.generation == page.worker.generation

    def press(button=page.transport.train_button):
        qtbot.waitUntil(current, timeout=120_000)
        button.click()
        qtbot.waitUntil(lambda: bool(current() and page.frame.stop), timeout=60_000)
        return page.frame.snapshot

    return press


def pick(box, name):
    box.setCurrentIndex(index := box.findData(name))
    box.activated.emit(index)


def labels(view):
    return [series.label for series in view.plot.series if series.label]


def test_the_defaults_learn_and_the_units_specialise(page, finish):
    assert page.has_learned(finish())
    r = page.views.overlaps.panels[0].values
    np.testing.assert_allclose(np.sort(r), [[0, 1], [0, 1]], atol=0.01)
    assert labels(page.views.overlap_curves) == ["R11", "R12", "R21", "R22"]
    page.views.matrix.setCurrentText("Q")
    assert labels(page.views.overlap_curves) == ["Q11", "Q12", "Q22"]
    page.views.log_y.click()
    assert not page.views.errors.plot.log_y
    page.views.style_chooser.setCurrentText("heatmap")
    assert page.views.heatmap.isVisible() and page.views.heatmap.panels[0].values.shape == (2, 50)


def test_each_comparison_takes_one_click(page, finish):
    finish(page.comparisons["compare_p"])
    test_error = page.views.learning_curve.plot.series[1]
    assert page.views.learning_curve.isVisible() and test_error.y[-1] < test_error.y[0] / 100
    finish(page.comparisons["compare_eta"])
    assert len(labels(page.views.rates)) == 5 and page.views.learning_curve.isVisible()
    page.comparisons["compare_p"].click()
    finish()
    assert page.views.rates.isVisible() and not page.views.learning_curve.isVisible()


def test_presets_show_surfaces_theory_and_overfitting(page, finish):
    pick(page.presets, "surfaces")
    finish()
    student, teacher = (panel.values for panel in page.views.surfaces.panels)
    assert abs(teacher).max() > 1 and abs(student - teacher).max() < 0.01

    pick(page.presets, "theory")
    page.choose({"epochs": 2})
    finish()
    assert "theory" in labels(page.views.errors) and "theory" in labels(page.views.overlap_curves)

    pick(page.presets, "overfitting")
    text, warning = page.summarize(finish())
    assert warning and "memorising" in text and page.views.errors.plot.series[0].band


def test_inputs_and_targets_open_from_two_files(qtbot, page, finish, tmp_path, monkeypatch):
    xi = np.random.default_rng(0).normal(size=(4, 500))
    np.savetxt(tmp_path / "xi.csv", xi, delimiter=",")
    np.savetxt(tmp_path / "tau.csv", np.tanh(xi[:2]).sum(axis=0)[None], delimiter=",")
    answers = [(str(tmp_path / name), "") for name in ("tau.csv", "xi.csv")]
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: answers.pop())
    page.choose({"p": 3000})
    pick(page.picker.source, "pair")
    qtbot.waitUntil(lambda: page.data is not None)
    assert page.has_learned(finish()) and (page.settings.p, page.settings.q) == (400, 100)
    assert not page.form.fields["n"].isVisible()

    page.choose({"p": 450, "q": 100})
    qtbot.waitUntil(lambda: page.settings.p == 400)
    pick(page.picker.source, "teacher")
    assert page.data is None and page.picker.source.currentText() == "Teacher"


def test_the_courses_files_keep_the_preset_and_a_remedy_is_one_click(qtbot, page, finish, shared):
    pick(page.presets, "course")
    page.picker.open_several([shared / "course/tau.csv", shared / "course/xi.csv"])
    qtbot.waitUntil(lambda: page.data is not None, timeout=60_000)
    page.choose({"epochs": 30})
    failed = finish()
    assert (failed.settings.p, failed.settings.q, failed.problem.n) == (2000, 100, 50)
    assert page.messages.is_warning and page.remedy.isVisible()
    assert page.messages.text.startswith(f"E = {failed.mean_errors[0]:.3g}. E_gen = ")
    cured = finish(page.remedy)
    assert cured.mean_errors[1] < cured.baseline / 10 and not page.remedy.isVisible()


def test_a_table_that_does_not_suit_leaves_the_run_alone(qtbot, page, finish):
    before = finish()
    page.use_data(builtin.load("iris"))
    qtbot.waitUntil(lambda: page.data is None)
    assert page.settings == before.settings and page.frame.step == before.epoch


def test_a_diverging_run_is_drawn_and_named(page, finish):
    page.choose({"adaptive_v": True, "eta": 3.0, "compare_p": (10,)})
    assert "blew up" in page.summarize(finish())[0]
    assert not page.grab().isNull()
