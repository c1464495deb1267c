"""Where the parts of a page go: a sidebar on the left, and beside it rows of the full width."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QVBoxLayout, QWidget

_SIDEBAR_DIGITS = 36


class Sidebar(QScrollArea):
    def __init__(self, parts: Sequence[QWidget]) -> None:
        super().__init__(widgetResizable=True)
        sheet = QWidget()
        self.column = QVBoxLayout(sheet)
        self.column.setContentsMargins(2, 2, 6, 2)
        for part in parts:
            self.column.addWidget(part)
        self.column.addStretch()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * _SIDEBAR_DIGITS)
        self.setWidget(sheet)


class PageLayout(QGridLayout):
    def __init__(
        self, page: QWidget, sidebar: QWidget, rows: Sequence[QWidget], tallest: QWidget
    ) -> None:
        super().__init__(page)
        self._left = sidebar
        self.setContentsMargins(6, 6, 6, 2)
        self.addWidget(sidebar, 0, 0, len(rows), 1)
        for index, row in enumerate(rows):
            self.addWidget(row, index, 1)
        self.setRowStretch(rows.index(tallest), 1)

    def put_on_the_left(self, widget: QWidget) -> None:
        self._left.hide()
        self.replaceWidget(self._left, widget)
        widget.show()
        self._left = widget
