"""The window's ways in and out besides its file dialogs: dropping, pasting and exporting."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

from nnstudio.errors import InputError
from nnstudio.gui.data_picker import DataPicker

if TYPE_CHECKING:
    from nnstudio.gui.window import MainWindow


class Exchange(QObject):
    def __init__(self, window: "MainWindow", file_menu: QMenu) -> None:
        super().__init__(window)
        self._window = window
        window.setAcceptDrops(True)
        window.installEventFilter(self)
        add = window.add_action
        add(file_menu, "&Paste data", "Ctrl+V", self._paste)
        file_menu.addSeparator()
        self.views_menu = file_menu.addMenu("Export a &view")
        self.views_menu.aboutToShow.connect(self._list_views)
        add(file_menu, "Save repor&t…", "Ctrl+E", self._save_report)
        add(file_menu, "&Copy as command", "Ctrl+Shift+C", self._copy_command)
        add(file_menu, "Overla&y curves…", "", self._overlay)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QDropEvent) and (content := event.mimeData())):
            return False
        if not (content.hasUrls() or content.hasText()):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the sender deletes its own
        event.accept()
        if event.type() == QEvent.Type.Drop and (source := _source(content)):
            # Later, or the sender would wait for our dialogs.
            QTimer.singleShot(0, self, lambda: self._window.attempt(lambda: self._take(source)))
        return True

    def _paste(self) -> None:
        if (source := _source(QApplication.clipboard().mimeData())) is None:
            raise InputError("There is no table to paste. Copy some cells in a spreadsheet first.")
        self._take(source)

    def _take(self, source: list[Path] | str) -> None:
        if isinstance(source, list) and len(source) == 1:
            self._window.open(source[0])
        elif not (picker := self._window.page.findChild(DataPicker)):
            raise InputError("This page makes its own data. Bring tables to the MLP tab.")
        elif isinstance(source, list):
            picker.open_several(source)
        else:
            picker.open(source)

    def _list_views(self) -> None:
        from nnstudio.gui.exports import fill_views_menu

        fill_views_menu(self.views_menu, self._window.page)

    def _save_report(self) -> None:
        from nnstudio.gui.exports import ask_where, check_ready, save_report

        check_ready(page := self._window.page)
        if path := ask_where(page, "report", "html"):
            save_report(page, path, self._window.lessons.report_sections())

    def _copy_command(self) -> None:
        from nnstudio.gui.exports import copy_command

        copy_command(self._window.page)

    def _overlay(self) -> None:
        from nnstudio.gui.overlay_dialog import OverlayDialog

        (self._window.findChild(OverlayDialog) or OverlayDialog(self._window)).ask_for_folder()


def _source(content: QMimeData | None) -> list[Path] | str | None:
    """The files, or else the text, that was dropped or pasted."""
    if content is None:
        return None
    files = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
    return files or content.text() or None
