"""Pictures, curves, commands and reports, taken from the real pages."""

import base64
import csv
import json
import re
import shlex
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAction, QImage, QImageReader
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.data import builtin
from nnstudio.files.curves import plotted_sheet
from nnstudio.files.json_files import strict
from nnstudio.files.report import Figure, Section
from nnstudio.gui import exports, theme
from nnstudio.gui.overlay_dialog import OverlayDialog
from nnstudio.gui.pinned import pinned_section
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.timeline import Pin
from nnstudio.gui.transport import FLAT_OUT
from nnstudio.plots import Plot, Series

SVG = "{http://www.w3.org/2000/svg}"
NASTY = "<b>$x$</b>"
SHORT = {"capacity": {"sets": 2}, "generalization": {"sets": 2}}  # these cannot end part way


def ask(qtbot, page, job):
    answers = []
    page.worker.ask(job, answers.append)
    qtbot.waitUntil(lambda: bool(answers))
    return answers[0]


def settle(qtbot, page, condition=lambda frame: True):
    def ready():
        frame = page.frame
        return bool(frame and frame.generation == page.worker.generation and condition(frame))

    qtbot.waitUntil(ready, timeout=300_000)


def steps(qtbot, page, count):
    settle(qtbot, page)
    for step in range(page.frame.step, page.frame.step + count):
        page.step()
        settle(qtbot, page, lambda frame, step=step: frame.step > step)


def trained(qtbot, window, command):
    page = window.pages.open(command)
    if short := SHORT.get(command):
        page.choose(short)
        page.transport.speed.setValue(FLAT_OUT)
        page.toggle_training()
        settle(qtbot, page, lambda frame: frame.stop)
    else:
        steps(qtbot, page, 2)
    return page


def card_of(page, title):
    return next(card for card in exports.cards_of(page) if card.heading.text() == title)


def written(qtbot, save, subject, path, *more):
    save(subject, path, *more)
    qtbot.waitUntil(path.exists, timeout=60_000)
    return path


class Document(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.images, self.texts = set(), {}, []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            source = dict(attributes)["src"].removeprefix("data:image/png;base64,")
            self.images[dict(attributes)["alt"]] = QImage.fromData(base64.b64decode(source))

    def handle_data(self, text):
        self.texts.append(text)


@pytest.fixture
def nasty(window, qtbot):
    """The MLP page on pasted data whose names look like markup, maths and formulas."""
    rows = "".join(f"{k / 7},{k * k % 5},{'<script>' if k % 2 else '=1+1'}\n" for k in range(30))
    window.page.picker.open(f"{NASTY},b,kind\n{rows}")
    settle(qtbot, window.page, lambda frame: len(frame.snapshot.problem.data) == 30)
    steps(qtbot, window.page, 1)
    return window.page


@pytest.mark.parametrize("command", [entry.command for entry in PAGES])
def test_every_page_gives_its_command_and_its_report(command, window, qtbot, nnstudio, tmp_path):
    page = trained(qtbot, window, command)
    QApplication.clipboard().setText("")
    exports.copy_command(page)
    ours = json.loads(json.dumps(strict(ask(qtbot, page, lambda run: run.experiment.report()))))
    line = QApplication.clipboard().text()
    theirs = nnstudio(*shlex.split(line)[1:])
    del ours["stop"]
    assert {key: theirs[key] for key in ours} == ours

    report = Document(written(qtbot, exports.save_report, page, tmp_path / "report.html"))
    assert {line, page.messages.text, "Seed", "Metrics"} <= set(report.texts)
    assert {card.heading.text() for card in exports.cards_of(page)} <= report.images.keys()
    assert all(image.width() > 400 for image in report.images.values())


@pytest.mark.parametrize(
    ("command", "title", "name"),
    [
        ("train", "Loss", "xor_mlp_curve.csv"),
        ("perceptron-trials", "Phases to converge", "and_gate_trials.csv"),
        ("perceptron-trials", "Mean accuracy", "and_gate_accuracy_curve.csv"),
        ("generalization", "Stability", "generalization.csv"),
    ],
)
def test_a_curve_is_the_commands_csv(command, title, name, window, qtbot, nnstudio, tmp_path):
    page = trained(qtbot, window, command)
    ours = written(qtbot, exports.save_curve, card_of(page, title), tmp_path / "ours.csv")
    nnstudio(*ask(qtbot, page, exports.command_for).words, "--out", tmp_path, "--no-plot")
    assert ours.read_text() == (tmp_path / name).read_text()


def test_reports_of_an_untrained_and_of_a_diverged_run(window, qtbot, tmp_path):
    settle(qtbot, page := window.pages.open("committee"))
    report = Document(written(qtbot, exports.save_report, page, tmp_path / "a.html"))
    assert "Error" in report.images
    page = window.pages.open("train")
    page.picker.pick("surface")
    page.choose({"optimizer": "sgd", "lr": 1e6})
    page.toggle_training()
    settle(qtbot, page, lambda frame: frame.stop == "diverged")
    report = Document(written(qtbot, exports.save_report, page, tmp_path / "b.html"))
    assert page.messages.is_warning and page.messages.text in report.texts


def test_a_report_has_the_courses_words_and_only_what_applies(window, qtbot, tmp_path):
    page = window.pages.open("committee")
    page.use_data(builtin.load("surface"))
    page.choose({"epochs": 1})
    steps(qtbot, page, 2)  # the second is past the planned end
    texts = set(Document(written(qtbot, exports.save_report, page, tmp_path / "r.html")).texts)
    assert {"E_gen", "Student units K"} <= texts
    assert not texts & {"Teacher units M", "spread of E", "At the start", "Changes on the way"}


def test_a_report_compares_with_pinned_runs(window, qtbot, tmp_path):
    page = trained(qtbot, window, "train")
    page.timeline.pin()
    page.choose({"hidden": (3, 2)})
    steps(qtbot, page, 2)
    report = Document(written(qtbot, exports.save_report, page, tmp_path / "r.html"))
    assert "Run 1|Now|Hidden layers|4|3 2" in "|".join(filter(str.strip, report.texts))
    assert "loss by epoch: training" in report.images


def test_a_curve_that_pinned_runs_have_alike_gets_no_figure():
    def pin(name, y):
        x = np.arange(2)
        curves = Series("same", x, x), Series("other", x, np.array(y))
        return Pin(name, {"Rate": y[0]}, [Plot("epoch", "E", curves)], None)

    parts = pinned_section([pin("Run 1", [1, 2]), pin("Now", [3, 4])]).parts
    (figure,) = (part for part in parts if isinstance(part, Figure))
    assert "other" in figure.title


def test_suggested_names_keep_pieces_of_work_apart(window, monkeypatch):
    monkeypatch.setattr(exports, "ask_where_to_save", lambda parent, title, name, kinds: name)
    assert exports.ask_where(window.page.loss_card, "Loss", "png").name == "xor_loss.png"
    capacity = window.pages.open("capacity")
    assert exports.ask_where(capacity, "report", "html").name == "capacity_report.html"


def test_no_name_is_asked_for_a_report_that_cannot_be_made(window, monkeypatch):
    monkeypatch.setattr(exports, "ask_where", lambda *_: pytest.fail("asked for a name"))
    window.page.restart()
    next(a for a in window.findChildren(QAction) if a.shortcut() == "Ctrl+E").trigger()
    assert "still loading" in window.page.messages.text


def test_other_plots_give_their_points():
    x, y = np.array([1, 2]), np.array([0.5, 0.25])
    series = Series("a", x, y, band=(y - 1, y + 1)), Series("b", x, 2 * y), Series("", y[:1], x[:1])
    header, rows = plotted_sheet(Plot("P", "E", series))
    assert header == ["P", "E: a", "E: a (low)", "E: a (high)", "E: b", "P", "E"]
    assert rows == [(1, 0.5, -0.5, 1.5, 1, 0.5, 1), (2, 0.25, -0.75, 1.25, 0.5, None, None)]


def test_svg_and_pdf_are_vectors_with_labelled_axes(nasty, qtbot, tmp_path):
    card = card_of(nasty, "Decision boundary")
    svg = ElementTree.parse(written(qtbot, exports.save_picture, card, tmp_path / "a.svg"))
    texts = {text.text.strip() for text in svg.iter(f"{SVG}text")}
    assert {"Decision boundary", NASTY, "b", "<script>", "2"} <= texts
    assert len(list(svg.iter(f"{SVG}image"))) == 1  # the field of colour, and nothing else
    assert len(list(svg.iter(f"{SVG}path"))) > 30
    pdf = written(qtbot, exports.save_picture, card, tmp_path / "a.pdf").read_bytes()
    assert len(re.findall(rb"/Subtype /Image", pdf)) == 1 and b"/Font" in pdf


def test_points_in_a_png_look_like_their_vectors(window, qtbot, tmp_path):
    def pixels(image):
        """The middle of the plot, which has no text."""
        middle = QRect(QPoint(image.width() // 4, image.height() // 4), image.size() / 2)
        image = image.copy(middle).convertToFormat(QImage.Format.Format_RGB32)
        return np.frombuffer(image.constBits(), np.uint8).astype(int)

    window.page.picker.pick("moons")
    steps(qtbot, window.page, 1)
    card = card_of(window.page, "Decision boundary")
    png = QImage(written(qtbot, exports.save_picture, card, tmp_path / "a.png"))
    svg = QImageReader(str(written(qtbot, exports.save_picture, card, tmp_path / "a.svg")))
    svg.setScaledSize(png.size())
    assert np.mean(abs(pixels(png) - pixels(svg.read())) > 100) < 0.002


@pytest.mark.parametrize("title", ["Decision boundary", "Network", "Weights", "Loss"])
def test_the_dark_theme_exports_the_same_picture(title, window, qtbot, tmp_path):
    page = trained(qtbot, window, "train")
    light = QImage(written(qtbot, exports.save_picture, card_of(page, title), tmp_path / "a.png"))
    window.dark.trigger()
    qtbot.wait(30)
    paper = theme.paper()
    dark = QImage(written(qtbot, exports.save_picture, card_of(page, title), tmp_path / "b.png"))
    assert dark == light and dark.pixelColor(1, 1).name() == "#ffffff"
    assert theme.paper() == paper and paper.lightness() < 50


def test_the_report_keeps_text_as_text_and_lists_edits(nasty, qtbot, tmp_path):
    nasty.choose({"lr": 0.125})
    answers = [Section("My <i>answers</i>", ["1 < 2"])]
    report = Document(written(qtbot, exports.save_report, nasty, tmp_path / "r.html", answers))
    assert not report.tags & {"script", "b", "i", "link", "a"}
    expected = {"My <i>answers</i>", "1 < 2", "<script>", "Learning rate set to 0.125"}
    assert expected <= set(report.texts) and "Confusion" in report.images
    assert any(NASTY in text for text in report.texts)
    assert nasty.deck.currentIndex() == 0


def test_no_command_leaves_the_clipboard_alone_and_says_why(nasty, qtbot):
    QApplication.clipboard().setText("mine")
    exports.copy_command(nasty)
    qtbot.waitUntil(lambda: "Save the run" in nasty.messages.text)
    assert QApplication.clipboard().text() == "mine"


def test_menus_offer_each_card_and_the_eraser_keeps_its_button(window, qtbot):
    def right_click(view):
        at = view.mapTo(window, QPoint(90, 60))
        QTest.mouseClick(window.windowHandle(), Qt.MouseButton.RightButton, pos=at)
        return QApplication.activePopupWidget()

    assert right_click(window.page.boundary) is None
    menu = right_click(window.page.loss)
    assert [action.text() for action in menu.actions()][-1] == "Save &numbers as CSV…"
    menu.actions()[0].trigger()
    menu.close()
    qtbot.waitUntil(lambda: QApplication.clipboard().image().width() > 1000, timeout=60_000)
    (views := window.exchange.views_menu).aboutToShow.emit()
    assert [action.text() for action in views.actions()][:2] == ["Decision boundary", "Network"]


def test_a_picture_that_cannot_be_written_is_reported(window, qtbot, tmp_path):
    (tmp_path / "file").touch()
    exports.save_picture(card_of(window.page, "Network"), tmp_path / "file" / "a.png")
    qtbot.waitUntil(lambda: "Cannot write" in window.page.messages.text)


def test_overlay_in_the_window(window, qtbot, tmp_path):
    (tmp_path / "=a.csv").write_text("epoch,loss,accuracy\n1,0.5,0.25\n2,0.4,1\n")
    (tmp_path / "b.csv").write_text("x,y\n1,2\n")
    dialog = OverlayDialog(window)
    dialog.show_folder(tmp_path)
    dialog.metric_box.setCurrentText("accuracy")
    qtbot.waitUntil(lambda: "Skipped: b.csv" in dialog.notes.toPlainText())
    path = written(qtbot, exports.save_curve, dialog.card, tmp_path / "all.csv")
    rows = list(csv.reader(path.read_text().splitlines()))
    assert rows == [["epoch", "accuracy (%): =a"], ["1", "25"], ["2", "100"]]
    dialog.prefix_box.setText("z")
    qtbot.waitUntil(lambda: "begins with 'z'" in dialog.notes.toPlainText())
    assert not dialog.curves.plot.series
