"""The menus' shortcuts work wherever the keyboard is."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget


class MenuKeys(QObject):
    """On Linux a text field would take Ctrl+D, Ctrl+E and Ctrl+K for editing. It keeps Ctrl+V."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and focused.window() is self._window:
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        keys, actions = QKeySequence(event.keyCombination()), self._window.findChildren(QAction)
        is_paste = event.matches(QKeySequence.StandardKey.Paste)
        return not is_paste and any(action.shortcut() == keys for action in actions)
