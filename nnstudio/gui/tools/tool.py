"""What every tool window has: a page to watch, and a place beside it."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from nnstudio.data.dataset import Dataset
from nnstudio.gui.page import COMPILING, Page
from nnstudio.gui.widgets import label
from nnstudio.gui.worker import Frame
from nnstudio.runs.run import Run
from nnstudio.settings import Seeded

_TITLE_BAR = 28  # pixels


class Tool(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__(page, Qt.WindowType.Window)
        self.page = page
        # It covers the page's views, so that the settings and the transport stay within reach.
        corner = page.views.mapToGlobal(QPoint(0, _TITLE_BAR))
        self.setGeometry(QRect(corner, page.mapToGlobal(page.rect().bottomRight())))
        page.summarized.connect(self.refresh)
        self.curtain = label(COMPILING, wrap=True)  # until the page has a run to look at
        self.curtain.setParent(self)
        self.curtain.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.curtain.setAutoFillBackground(True)

    def draw(self, frame: Frame) -> None:
        """Called while the window is open: a few times a second, and whenever training rests."""

    def toggle_training(self) -> None:
        """What F5 does in this window."""
        self.page.transport.press("train")

    def step(self) -> None:
        """What F6 does in this window."""
        self.page.transport.press("step")

    def open_run(self, settings: Seeded, data: Dataset | None) -> bool:
        """Begin this very run on the page, unless the user would rather keep their points."""
        page = self.page
        if data is not page.data and not page.may_drop_data():
            return False
        page.worker.play(False)
        page.begin(lambda: Run(page.experiment_type(settings, data)))
        page.follow(settings, data)
        return True

    def refresh(self) -> None:
        self.curtain.setVisible(not self.page.frame)
        if self.isVisible() and self.page.frame:
            self.draw(self.page.frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.curtain.setGeometry(self.rect())

    def showEvent(self, event: QShowEvent) -> None:
        self.curtain.raise_()
        self.refresh()
