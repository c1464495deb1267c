"""The lesson panel among the rest of the window."""

import subprocess
import sys

from PySide6.QtGui import QAction

from nnstudio.data.drawing import Stroke
from nnstudio.experiments.mlp.settings import MlpSettings, suggested
from nnstudio.files.lessons import reading
from nnstudio.files.lessons.reading import shipped
from nnstudio.gui import documents, exports
from nnstudio.gui.window import MainWindow


def test_the_documented_example_plays_and_its_answers_reach_the_report(
    student, written, example, tmp_path, monkeypatch
):
    student.open(written(example.replace("What valid", "<i>What</i> valid")))
    assert student.panel.question.toPlainText().startswith("<i>What</i>")
    student.predict("12,5")
    student.train()
    assert "Not what you expected" in student.status
    student.click(student.panel.next_button)
    student.train(hidden=(8,))
    assert student.panel.work.done

    monkeypatch.setattr(exports, "ask_where", lambda *_: tmp_path / "report.html")
    student.window.exchange._save_report()
    student.wait((tmp_path / "report.html").exists)
    report = (tmp_path / "report.html").read_text("utf-8")
    for words in ("Lesson: Two moons", "2 of 2 steps done", "<td>12.5%</td>", "&lt;i&gt;What"):
        assert words in report


def test_the_first_launch_offers_lesson_1_and_the_next_goes_on_with_it(student):
    def launch():
        student.window.preferences.sync()
        student.qtbot.addWidget(later := MainWindow())
        return later.lessons

    lessons = student.window.lessons
    assert lessons.offer.isVisible() and lessons.accept_button.text() == "Start lesson 1"
    lessons.accept_button.click()
    student.wait(lambda: student.panel and student.panel.isVisible())
    assert student.panel.ready.path == shipped()[0] and not lessons.offer.isVisible()
    student.click(student.panel.next_button)
    student.predict("-0.3")

    later = launch()
    assert later.accept_button.text() == "Go on with it"
    assert later.record.of(student.panel.ready.lesson)[1].predicted == "−0.3"
    student.click(student.panel.close_button)
    assert launch().offer.isHidden()


def test_the_window_appears_without_reading_or_typesetting_a_lesson():
    code = "import sys, nnstudio.gui.window; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "gui.lessons.menu" in loaded
    assert "ziamath" not in loaded and "files.lessons" not in loaded


def test_a_step_shows_only_its_controls_and_closing_brings_back_the_rest(student, written, example):
    student.open(written(example.replace('"activation"]', '"init", "data"]')))
    student.click(student.panel.next_button)
    page, fields = student.page, student.panel.stage.form.fields
    usual = (page.form, page.pen, page.transport.seed_button)
    assert [name for name, field in fields.items() if field.isVisible()] == ["hidden", "init"]
    assert page.picker.isVisible() and not any(widget.isVisible() for widget in usual)
    student.click(student.panel.back_button)  # to a step that holds the transport
    assert not page.picker.isVisible()
    student.click(student.panel.close_button)
    assert all(widget.isVisible() for widget in (*usual, page.picker))
    assert page.transport.isEnabled() and not student.panel.isVisible()


def test_the_page_does_not_give_away_a_prediction(student):
    student.open(shipped()[1])
    student.click(student.panel.next_button)
    assert "No line separates" not in student.page.messages.text
    student.predict("50")
    assert "No line separates" in student.page.messages.text


def test_a_prediction_takes_the_keys_and_holds_the_pages_own_buttons(student, qtbot):
    student.open(shipped()[0])
    assert "Press Train" not in student.page.messages.text  # this step is to be done by hand
    student.click(student.panel.next_button)
    next(a for a in student.window.findChildren(QAction) if a.shortcut() == "F5").trigger()
    student.settle()
    assert student.page.frame.step == 0 and not student.page.change_button.isEnabled()
    qtbot.keyClicks(student.window.focusWidget(), "-0.3\r")
    assert student.panel.work.answer == -0.3 and student.page.change_button.isEnabled()
    student.click(student.panel.next_button)
    qtbot.keyClicks(student.window.focusWidget(), " \r")
    assert student.panel.work.answer == "Negative"


def test_a_new_value_after_the_end_is_a_new_try(student):
    student.open(shipped()[5])
    student.click(student.panel.next_button)
    student.train()
    student.click(student.page.transport.train_button)
    assert student.page.frame.step == 1000
    student.set(lr=10.0)
    assert (student.page.frame.step, student.page.frame.steps) == (0, 500)
    student.click(student.page.transport.train_button)
    assert student.panel.work.done


def test_a_closed_lesson_leaves_the_next_data_its_own_defaults(student):
    student.open(shipped()[5])
    page, settings = student.page, student.page.settings
    student.click(student.panel.close_button)
    page.reset()
    assert page.settings == settings
    page.picker.pick("iris")
    assert page.settings == MlpSettings(**suggested(page.data))


def test_a_step_asks_before_it_replaces_drawn_points(student, monkeypatch):
    page, asked = student.page, []
    page.add_stroke(Stroke(0.5, 0.5, 1))
    monkeypatch.setattr(documents, "ask", lambda *a: asked.append(a) or documents.Answer.Cancel)
    student.window.open(shipped()[3])
    student.wait(lambda: asked)
    assert len(page.data) == 5 and page.form.isVisible() and not student.panel.isVisible()


def test_a_run_with_other_settings_or_data_does_not_count(student, written, example):
    student.open(written(example))
    student.click(student.panel.next_button)
    for stray in (student.page.new_seed, lambda: student.page.picker.pick("blobs")):
        stray()
        student.train(hidden=(8,))
        assert not student.panel.work.done and "Set up again" in student.status
        student.click(student.panel.again_button)
    student.train(hidden=(8,))
    assert student.panel.work.done


def test_the_menu_lists_progress_and_a_broken_lesson_says_why(
    student, written, example, monkeypatch
):
    path = written(example)
    (broken := path.with_name("zz.toml")).write_text("title = 3")
    monkeypatch.setattr(reading, "resource", lambda _: path.parent)
    student.open(path)
    student.predict("90")
    student.train()
    menu = student.window.lessons.menu
    menu.aboutToShow.emit()
    first, second, *_, forget, _ = menu.actions()
    assert (first.text(), second.text()) == ("1. Two moons\t1 of 2", "2. zz.toml\tcannot be read")
    second.trigger()
    student.wait(lambda: student.page.messages.text.startswith(f"{broken.name}, title:"))
    forget.trigger()
    assert student.panel.work.answer is None and student.panel.answer_box
