"""A pointer that the keyboard moves, so that whatever the mouse does in a view, keys can do."""

from PySide6.QtCore import QEvent, QLineF, QObject, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QWidget

from nnstudio.gui import theme

STEP, FINE_STEP = 10, 2  # pixels, without and with Ctrl

Key, Modifier = Qt.Key, Qt.KeyboardModifier
Button = Qt.MouseButton
Event = QEvent.Type
_MOVES: dict[int, QPointF] = {
    Key.Key_Left: QPointF(-1, 0),
    Key.Key_Right: QPointF(1, 0),
    Key.Key_Up: QPointF(0, -1),
    Key.Key_Down: QPointF(0, 1),
}
_CLICKS: dict[int, Button] = {
    **dict.fromkeys((Key.Key_Space, Key.Key_Return, Key.Key_Enter), Button.LeftButton),
    **dict.fromkeys((Key.Key_Delete, Key.Key_Backspace), Button.RightButton),
}


class KeyPointer(QWidget):
    """Lies over a view while the keyboard is in it, and sends mouse events to its `surface`,
    which is the view itself or a part of it.

    The view hands it the keys for which it has no use of its own.
    """

    def __init__(self, view: QWidget, surface: QWidget, help: str) -> None:
        super().__init__(view)
        self._view, self._surface, self.help = view, surface, help
        self.at: QPointF | None = None  # on the surface; None until the first key
        self._held = Button.NoButton
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        view.installEventFilter(self)

    def take(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        if key not in _MOVES and key not in _CLICKS:
            event.ignore()
            return
        if self.at is None or not self._surface.rect().contains(self.at.toPoint()):
            self.at = QRectF(self._surface.rect()).center()
        elif key in _CLICKS:
            for button in (Button.NoButton, _CLICKS[key], Button.NoButton):
                self._hold(button)
        else:
            self._hold(Button.LeftButton if modifiers & Modifier.ShiftModifier else Button.NoButton)
            step = FINE_STEP if modifiers & Modifier.ControlModifier else STEP
            if self._surface.rect().contains((to := self.at + _MOVES[key] * step).toPoint()):
                self.at = to
        self._send(Event.MouseMove, Button.NoButton)
        self._appear()

    def _hold(self, button: Button) -> None:
        if button != self._held:
            changed, self._held = button | self._held, button
            pressed = button != Button.NoButton
            self._send(Event.MouseButtonPress if pressed else Event.MouseButtonRelease, changed)

    def _send(self, kind: Event, button: Button) -> None:
        assert self.at is not None
        on_screen = self._surface.mapToGlobal(self.at)
        event = QMouseEvent(kind, self.at, on_screen, button, self._held, Modifier.NoModifier)
        QApplication.sendEvent(self._surface, event)

    def _appear(self) -> None:
        corner = self._view.mapFromGlobal(self._surface.mapToGlobal(QPoint()))
        self.setGeometry(QRect(corner, self._surface.size()))
        self.show()
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.gotFocus():
            tabbed = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            if tabbed and event.reason() != Qt.FocusReason.MouseFocusReason:
                self._appear()
        elif event.type() == Event.FocusOut:
            self._hold(Button.NoButton)
            self.hide()
            QApplication.sendEvent(self._surface, QEvent(Event.Leave))
        elif event.type() == Event.Resize and self.isVisible():
            self._appear()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if (at := self.at) is not None:
                arms = [QLineF(at + way * 4, at + way * 13) for way in _MOVES.values()]
                for colour, width in ((theme.paper(), 4), (theme.ink(), 2)):
                    painter.setPen(QPen(colour, width))
                    painter.drawLines(arms)
            elif self.help:
                flags = Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
                box = painter.boundingRect(self.rect().adjusted(6, 0, -6, -4), flags, self.help)
                painter.fillRect(0, box.top() - 3, self.width(), self.height(), theme.paper())
                painter.drawText(box, flags, self.help)
            painter.setPen(QPen(self.palette().highlight(), 4))
            painter.drawRect(self.rect())
