"""The line under the views that says how the run is doing, or what went wrong."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from nnstudio.gui import theme
from nnstudio.gui.widgets import tip

_WARNING = theme.VERMILION


class MessageBar(QWidget):
    """Two lines of plain text. Its size is fixed, so that news never moves the views."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.is_warning = "", False
        self.setAccessibleName("Messages")
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 8)

    def add_button(self, button: QWidget) -> None:
        """A button at the right end, which its owner shows and hides."""
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 6, 0)
        layout.addStretch()
        layout.addWidget(button)
        button.hide()

    def show_text(self, text: str, warning: bool = False) -> None:
        if (text, warning) != (self.text, self.is_warning):
            self.text, self.is_warning = text, warning
            self.setToolTip(tip(text))
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.is_warning:
                painter.fillRect(self.rect(), theme.shade(_WARNING, 0.15))
                painter.fillRect(0, 0, 4, self.height(), theme.shade(_WARNING))
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
            taken = sum(b.width() + 6 for b in self.findChildren(QWidget) if b.isVisible())
            box = self.rect().adjusted(10, 4, -6 - taken, -4)
            if painter.boundingRect(box, flags, self.text).height() > box.height():
                flags = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
            painter.drawText(box, flags, self.text)
