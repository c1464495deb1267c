"""A view that paints itself, and tells what is under the pointer."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnstudio.gui import theme
from nnstudio.gui.guard import guarded
from nnstudio.gui.views.pointer import KeyPointer
from nnstudio.gui.widgets import shorten


class Canvas(QWidget):
    """A subclass fills in `paint` and, for values on hover, `describe`."""

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.mouse: QPointF | None = None
        self.pointer = KeyPointer(self, self, "Arrows point, Space clicks")

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def describe(self, point: QPointF) -> str:
        return ""

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.paper())
            self.paint(painter)
            if self.mouse is not None and (text := self.describe(self.mouse)):
                self._paint_note(painter, self.mouse, text)

    def _paint_note(self, painter: QPainter, at: QPointF, text: str) -> None:
        """Painted with the frame, unlike a tooltip, so that its numbers move while training."""
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        box = painter.boundingRect(QRectF(self.rect()).adjusted(8, 0, -8, 0), flags, text)
        box.adjust(-5, -3, 5, 3)
        left = max(0, min(at.x() + 12, self.width() - box.width() - 1))
        below = at.y() + 18 + box.height() < self.height()
        box.moveTo(left, at.y() + 18 if below else max(0, at.y() - 8 - box.height()))
        painter.setPen(theme.faint())
        painter.setBrush(theme.paper())
        painter.drawRect(box)
        painter.setPen(theme.ink())
        painter.drawText(box, flags, text)

    def write(self, painter: QPainter, box: QRectF, text: str, align: Qt.AlignmentFlag) -> None:
        """One line, centred vertically and shortened to fit."""
        text = shorten(self, text, box.width() + 1)
        flags = align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
        painter.drawText(box, flags, text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.pointer.take(event)
        if self.mouse is not None:
            self.setAccessibleDescription(self.describe(self.mouse))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mouse = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.mouse = None
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 100)
