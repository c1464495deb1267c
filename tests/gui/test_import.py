"""Tables on their way into the window: the dialog, dropping and pasting."""

import threading

import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

from nnstudio.files.tables import TableOptions, imports
from nnstudio.gui.import_dialog import ImportDialog
from nnstudio.gui.import_models import IGNORE, READ_AS, TARGET

CLEAN = "a,b,kind\n" + "".join(
    f"{k / 7},{k * k % 5},{'no' if k % 2 else 'yes'}\n" for k in range(30)
)
BIRDS = "id,species,beak,wing,mass\n" + "".join(
    f"{k + 1},{'tern' if k % 2 else 'gull'},{'NA' if k == 3 else k / 3},{k % 7 + 0.5},{k * 1.5}\n"
    for k in range(30)
)


@pytest.fixture
def bring(window, qtbot, tmp_path):
    """Open text as a file. Return the dialog, or None if the data went straight to the page."""

    def bring(text, name="table.csv"):
        before = window.page.data
        if text:
            (tmp_path / name).write_text(text)
        window.open(tmp_path / name)
        qtbot.waitUntil(lambda: dialog_of(window) is not None or window.page.data is not before)
        return dialog_of(window)

    return bring


def dialog_of(window):
    return next((d for d in window.findChildren(ImportDialog) if d.isVisible()), None)


def tick(qtbot, dialog, column, role):
    before, cell = dialog.found, dialog.columns.visualRect(dialog.roles.index(column, role))
    spot = QPoint(cell.left() + 9, cell.center().y())
    qtbot.mouseClick(dialog.columns.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    qtbot.waitUntil(lambda: dialog.found is not before)


def choose(qtbot, dialog, name, value):
    before, box = dialog.found, dialog.boxes[name]
    box.setCurrentIndex(index := box.findData(value))
    box.activated.emit(index)
    qtbot.waitUntil(lambda: dialog.found is not before)


def paste(window):
    actions = [action for menu in window.findChildren(QMenu) for action in menu.actions()]
    next(action for action in actions if action.text() == "&Paste data").trigger()


def drop(widget, content):
    how = (Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, content)
    state = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(9, 9), *how, *state))
    QApplication.sendEvent(widget, event := QDropEvent(QPointF(9, 9), *how, *state))
    return event


def test_a_likelier_target_is_one_click_away(window, bring, qtbot):
    dialog = bring(BIRDS)
    assert dialog.headline.text() == "To predict: mass"
    assert dialog.other_button.text() == "&Predict species instead"
    dialog.other_button.click()
    qtbot.waitUntil(lambda: dialog.headline.text() == "To predict: species")
    assert not dialog.other_button.isVisible()
    dialog.use_button.click()
    qtbot.waitUntil(lambda: window.page.messages.text.startswith("Press Train. Predicting species"))
    assert window.page.messages.text.endswith("(gull, tern). Rows left out for their gaps: 1.")


def test_a_clear_file_opens_at_once_and_columns_brings_the_dialog(window, bring, qtbot):
    page = window.page
    assert not page.picker.columns_button.isVisible()
    assert bring(CLEAN) is None and page.data.schema.classes == ("no", "yes")
    page.picker.columns_button.click()
    tick(qtbot, dialog := dialog_of(window), 0, IGNORE)
    dialog.use_button.click()
    assert [feature.name for feature in page.data.schema.features] == ["b"]
    page.picker.pick("iris")
    assert not page.picker.columns_button.isVisible()


def test_the_dialog_shows_what_was_dropped_and_takes_another_target(window, bring, qtbot):
    dialog = bring(BIRDS)
    notes = dialog.notes.toPlainText()
    assert "Dropped 1 row" in notes and "The target may be species." in notes
    assert dialog.roles.index(0, READ_AS).data() == "left out"
    greyed = [dialog.cells.index(row, 3).data(Qt.ItemDataRole.ForegroundRole) for row in range(30)]
    assert [row for row, colour in enumerate(greyed) if colour] == [3]
    tick(qtbot, dialog, 1, TARGET)
    tick(qtbot, dialog, 2, IGNORE)
    assert window.page.data.name == "xor"
    dialog.use_button.click()
    data = window.page.data
    assert (len(data), data.schema.classes) == (30, ("gull", "tern"))
    assert (data.origin["target_column"], data.origin["ignore"]) == (("species",), ("beak",))


def test_several_targets_a_refused_task_and_cancelling(window, bring, qtbot):
    dialog = bring(BIRDS)
    tick(qtbot, dialog, 3, TARGET)
    tick(qtbot, dialog, 4, TARGET)
    assert dialog.found.data.schema.targets == ("wing", "mass")
    choose(qtbot, dialog, "task", "classify")
    assert not dialog.use_button.isEnabled() and "one target" in dialog.notes.toPlainText()
    dialog.reject()
    assert window.page.data.name == "xor"


def test_a_refused_default_target_can_be_mended(window, bring, qtbot):
    dialog = bring("x,kind,same\n" + "".join(f"{k / 3},{k % 2},1\n" for k in range(9)))
    assert not dialog.use_button.isEnabled() and "only one class" in dialog.notes.toPlainText()
    tick(qtbot, dialog, 2, IGNORE)
    dialog.use_button.click()
    assert window.page.data.schema.targets == ("kind",)


def test_a_target_that_the_page_refuses_brings_the_dialog(window, qtbot, tmp_path):
    page = window.pages.open("perceptron")
    qtbot.waitUntil(lambda: page.frame is not None, timeout=300_000)
    (path := tmp_path / "t.csv").write_text("a,b,c\n0.5,1,0.1\n1.5,0,0.7\n2.5,1,0.3\n")
    window.open(path)
    qtbot.waitUntil(lambda: dialog_of(window) is not None)
    assert "needs two classes" in dialog_of(window).notes.toPlainText()
    tick(qtbot, dialog_of(window), 1, TARGET)
    dialog_of(window).use_button.click()
    qtbot.waitUntil(lambda: page.frame.snapshot.data.schema.targets == ("b",))


def test_sheet_and_header(window, bring, qtbot, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, 9), (book.create_sheet("Other"), 5)):
        for k in range(rows):
            sheet.append([k * k + 0.5, k % 2])
    book.save(tmp_path / "book.xlsx")
    dialog = bring(None, "book.xlsx")
    choose(qtbot, dialog, "sheet", "Other")
    choose(qtbot, dialog, "header", "yes")
    dialog.use_button.click()
    assert len(window.page.data) == 4 and window.page.data.origin["sheet"] == "Other"


def test_cells_pasted_from_a_spreadsheet(window, qtbot):
    QApplication.clipboard().setText("")
    paste(window)
    assert "no table to paste" in window.page.messages.text
    QApplication.clipboard().setText(
        "größe\tgewicht\tja\r\n1,5\t2\tx\r\n2,5\t1\ty\r\n0,5\t3\tx\r\n"
    )
    paste(window)
    qtbot.waitUntil(lambda: window.page.data.name != "xor")
    assert window.page.data.x.tolist() == [[1.5, 2], [2.5, 1], [0.5, 3]]
    assert window.page.picker.source.currentText() == "The pasted table"


def test_a_dropped_file_is_opened_and_never_moved(window, qtbot, tmp_path):
    (path := tmp_path / "my #1.csv").write_text(CLEAN)
    (content := QMimeData()).setUrls([QUrl.fromLocalFile(path)])
    assert drop(window, content).dropAction() == Qt.DropAction.CopyAction
    qtbot.waitUntil(lambda: window.page.data.name == "my #1")
    content.setUrls([QUrl.fromLocalFile(path)] * 2)
    drop(window, content)
    qtbot.waitUntil(lambda: "one at a time" in window.page.messages.text)


def test_a_slow_read_neither_blocks_nor_overrules_a_later_choice(window, qtbot, monkeypatch):
    go, parse = threading.Event(), imports.parse_table
    monkeypatch.setattr(imports, "parse_table", lambda *given: go.wait(20) and parse(*given))
    idle = len(window.threads())
    window.page.picker.open(CLEAN)
    window.page.picker.pick("iris")
    qtbot.waitUntil(lambda: window.page.frame.snapshot.problem.data.name == "iris")
    go.set()
    qtbot.waitUntil(lambda: len(window.threads()) == idle)
    assert window.page.data.name == "iris"


def test_which_real_files_leave_something_to_decide(shared):
    clear = {
        path.name
        for path in (shared / "tables").iterdir()
        if not imports.Import.read(path, TableOptions(), lambda _: None).is_in_doubt
    }
    assert clear == {"iris.data", "sonar.csv", "ex2data2.txt", "ex6data2.mat"}
