"""What every tool window has: a page to watch, and a place beside it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nnstudio.gui.page import Page
from nnstudio.gui.worker import Frame


class Tool(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__(page, Qt.WindowType.Window)
        self.page = page
        room = self.screen().availableGeometry()
        self.resize(min(1180, room.width() - 40), min(640, room.height() - 80))
        page.summarized.connect(self.refresh)

    def draw(self, frame: Frame) -> None:
        """Called while the window is open: a few times a second, and whenever training rests."""

    def refresh(self) -> None:
        if self.isVisible() and self.page.frame:
            self.draw(self.page.frame)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
