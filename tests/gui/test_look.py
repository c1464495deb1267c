"""What is on screen fits, can be read, and is never out of date."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from nnstudio.data import builtin
from nnstudio.errors import InputError
from nnstudio.gui import theme
from nnstudio.gui.explore import open_tool
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.tabs.mlp.page import MlpPage
from nnstudio.gui.tools import TOOLS
from nnstudio.gui.views.axes import Axes, power_of_ten
from nnstudio.gui.views.curves import CurveView, draw_path
from nnstudio.gui.views.legend import Legend
from nnstudio.gui.widgets import shorten
from nnstudio.plots import Plot, Series


@pytest.mark.parametrize("command", [entry.command for entry in PAGES])
def test_a_page_fits_a_small_screen_and_labels_its_axes(window, qtbot, command):
    page = window.pages.open(command)
    qtbot.waitUntil(lambda: page.frame is not None, timeout=300_000)
    page.timeline.show()
    page.form.more.setChecked(True)
    qtbot.wait(1)
    needed = window.minimumSizeHint()
    assert needed.width() <= 1280 and needed.height() <= 660
    assert page.sidebar.widget().minimumSizeHint().width() <= page.sidebar.viewport().width()
    rulers = [a.item.getAxis(side) for a in page.findChildren(Axes) for side in ("left", "bottom")]
    assert rulers and all(ruler.labelText for ruler in rulers if ruler.isVisible())


@pytest.mark.parametrize("name", TOOLS)
def test_a_tool_leaves_the_settings_in_sight(page, name):
    settings = page.sidebar.mapToGlobal(page.sidebar.rect().topRight())
    assert open_tool(page, name).geometry().left() > settings.x()


def test_a_legend_says_how_many_entries_it_leaves_out(qtbot):
    qtbot.addWidget(legend := Legend())
    legend.resize(300, 0)
    legend.show_entries([(f"class {k}", k, "points") for k in range(40)])
    *shown, last = (entry[0] for _, _, entry in legend.placed)
    assert last == f"+{40 - len(shown)} more" and "class 39" in legend.toolTip()
    assert legend.height() == 3 * legend.fontMetrics().height()


def test_long_names_keep_the_ends_by_which_they_differ(page):
    short = shorten(page, "the concentration of the sample on day 17", 140)
    assert short.startswith("the") and short.endswith("17") and "…" in short


@pytest.mark.parametrize("dark", [False, True])
def test_numbers_stand_out_from_every_cell_of_a_heatmap(qapp, dark):
    def luminance(colour):
        linear = np.array(colour.getRgbF()[:3]) ** 2.2
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    theme.apply(dark)
    for pixel in theme.signed_pixels(np.linspace(-1, 1, 41)).tolist():
        low, high = sorted(map(luminance, (QColor(pixel), theme.ink_on(pixel))))
        assert high / low > 3.4


@pytest.mark.parametrize(("x", "whole"), [((0, 1, 2), True), ((0, 0.5, 2), False)])
def test_an_axis_that_counts_has_no_fractions(qtbot, x, whole):
    qtbot.addWidget(view := CurveView())
    view.show_plot(Plot("phase", "accuracy", (Series("", np.array(x), np.ones(3)),)))
    levels = view.axes.item.getAxis("bottom").tickValues(0, 2, 400)
    assert ({tick for _, ticks in levels for tick in ticks} == {0, 1, 2}) == whole


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("x", [(20, 500), (1, 3), (0.5, 0.7), (1, 1e9), (1e-12, 1e12)])
def test_every_kind_of_axis_has_distinct_numbers(qtbot, x, log):
    qtbot.addWidget(view := CurveView())
    series = Series("", np.array(x), np.array(x), style="marked line")
    view.show_plot(Plot("x", "y", (series,), log_x=log, log_y=log))
    view.grab()
    for ruler in map(view.axes.item.getAxis, ("left", "bottom")):
        gap, ticks = ruler.tickValues(*ruler.range, 400)[0]
        assert len(set(ruler.tickStrings(ticks, 1, gap))) == len(ticks) > 0


def test_numbers_far_from_zero_differ_and_have_room(qtbot):
    qtbot.addWidget(axes := Axes())
    axes.set_extent(0, 1, 1_700_000_000, 1_700_000_400)
    ruler = axes.item.getAxis("left")
    texts = ruler.tickStrings([1_700_000_100, 1_700_000_200], 1, 100)
    assert [float(text) for text in texts] == [1_700_000_100, 1_700_000_200]
    assert ruler.fixedWidth > axes.fontMetrics().horizontalAdvance(texts[0] + "00")


def test_axes_are_drawn_afresh_when_the_window_grows(window, page, qtbot):
    window.grab()
    window.resize(1920, 1080)
    qtbot.wait(1)
    for axes in page.findChildren(Axes):
        shown = axes.grab().toImage()
        for item in axes.scene().items():
            item.update()
        assert axes.grab().toImage() == shown


def test_a_logarithmic_axis_has_short_numbers():
    values = (2e-5, 1e-4, 0.001, 0.5, 1, 5000, 1e4, 1e12)
    texts = ["2·10⁻⁵", "10⁻⁴", "0.001", "0.5", "1", "5000", "10⁴", "10¹²"]
    assert [power_of_ten(np.log10(value)) for value in values] == texts


@pytest.mark.parametrize("scale", [1, 2])
def test_a_curve_is_as_thick_on_a_dense_screen_and_breaks_at_nan(qapp, scale):
    image = QImage(40 * scale, 10 * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setPen(QPen(Qt.GlobalColor.black, 2))
        draw_path(painter, np.array([(0, 5), (10, 5), (np.nan, np.nan), (30, 5), (40, 5)]))
    inked = [
        sum(image.pixelColor(x * scale, y).black() > 127 for y in range(10 * scale))
        for x in (5, 20, 35)
    ]
    assert inked == [2 * scale, 0, 2 * scale]


def test_train_can_be_pressed_and_taken_back_before_the_engine_has_loaded(qtbot):
    qtbot.addWidget(page := MlpPage())  # never shown, so its worker has not started
    said = []
    for _ in range(2):
        page.toggle_training()
        said.append((page.transport.train_button.text(), page.transport.counter.accessibleName()))
    assert said == [("Pause", "Training starts once loaded…"), ("Train", "Loading…")]


def test_a_tool_says_what_it_waits_for(window, qtbot):
    page = window.pages.open("committee")
    tool = open_tool(page, "sweep")
    assert tool.childAt(tool.rect().center()).text().startswith("Loading the engine")
    qtbot.waitUntil(tool.curtain.isHidden, timeout=300_000)
    assert tool.across.name


def test_a_page_whose_first_run_is_refused_gets_its_usual_one(window, qtbot):
    def refuse():
        raise InputError("No good.")

    page = window.pages.open("committee")
    page.begin(refuse)
    qtbot.waitUntil(lambda: page.current_frame is not None, timeout=300_000)
    assert page.messages.text == "No good." and page.frame.settings == page.settings


def test_a_tool_follows_its_page_while_another_is_in_front(window, page, settle):
    open_tool(page, "compare")
    window.pages.open("perceptron")
    page.step()
    assert settle(lambda frame: frame.step).step == 1 and not page.isVisible()


def test_the_worksheet_opens_on_a_telling_example_and_waits_while_training(page, settle, qtbot):
    tool = open_tool(page, "worksheet")
    qtbot.waitUntil(lambda: tool.sheet is not None, timeout=300_000)
    assert tool.sheet.gradient[1].all()
    page.transport.speed.setValue(0)
    page.toggle_training()
    qtbot.waitUntil(lambda: tool.sheet is None, timeout=60_000)
    assert not tool.table.isEnabled() and not tool.next.isEnabled()


def test_the_loss_surface_goes_with_its_run(page, train, settle, qtbot):
    train()
    tool = open_tool(page, "inside")
    invitation = tool.caption.text()
    tool.map.click()
    qtbot.waitUntil(tool.surface.axes.isVisible, timeout=60_000)
    page.use_data(builtin.load("spiral"))
    settle()
    assert tool.surface.axes.isHidden() and tool.caption.text() == invitation
