"""Small pieces that every part of the window uses."""

import html
from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)


def tip(text: str) -> str:
    """A tooltip that wraps, and in which a user's text cannot act as markup."""
    return f"<p>{html.escape(text)}</p>".replace("\n", "<br>") if text else ""


def label(text: str = "", *, bold: bool = False, wrap: bool = False) -> QLabel:
    """A label that shows its text as it is, whatever it contains."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setWordWrap(wrap)
    if bold:
        font = result.font()
        font.setBold(True)
        result.setFont(font)
    return result


def shorten(widget: QWidget, text: str, width: float) -> str:
    """Long names tend to differ at their ends, so it is the middle that goes, if there is room."""
    metrics, modes = widget.fontMetrics(), Qt.TextElideMode
    roomy = width > 10 * metrics.averageCharWidth()
    return metrics.elidedText(text, modes.ElideMiddle if roomy else modes.ElideRight, int(width))


def button(text: str, help: str, action: Callable[[], object]) -> QPushButton:
    result = QPushButton(text)
    result.setToolTip(tip(help))
    result.clicked.connect(lambda: action())
    return result


class Choice(QComboBox):
    """A combo box that does not change when the panel scrolls past it, nor widen the panel."""

    def __init__(self, name: str, help: str = "", characters: int = 8) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tip(help))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setMaxVisibleItems(20)

    def offer(self, texts: list[str]) -> None:
        """Replace the items, keeping the chosen one if it is still among them."""
        if texts != [self.itemText(index) for index in range(self.count())]:
            chosen = self.currentText()
            self.clear()
            self.addItems(texts)
            self.setCurrentText(chosen)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TabBar(QTabBar):
    """With a stripe on the tab in front, which is otherwise hard to tell in the dark."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        tab = self.tabRect(self.currentIndex())
        with QPainter(self) as painter:
            painter.fillRect(tab.x() + 1, tab.y(), tab.width() - 2, 3, self.palette().highlight())


class Readout(QWidget):
    """A bold line at the right that changes with every frame. Each new text in a QLabel would
    have the window laid out and painted again."""

    def __init__(self) -> None:
        super().__init__()
        self.setFont(label(bold=True).font())

    def show_text(self, text: str) -> None:
        if text != self.accessibleName():
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.drawText(self.rect(), align, self.accessibleName())


class Notes(QPlainTextEdit):
    """A few lines of plain text, to read and to copy from."""

    def __init__(self, name: str, lines: int) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)

    def show_lines(self, lines: list[str], warning: bool = False) -> None:
        self.setPlainText("\n".join(lines))
        self.setStyleSheet("QPlainTextEdit { border: 2px solid #d55e00 }" * warning)


class Card(QFrame):
    """A view under a heading, with room for a few controls beside the heading."""

    def __init__(self, title: str, view: QWidget, *controls: QWidget) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setBackgroundRole(self.palette().ColorRole.Base)
        self.setAutoFillBackground(True)
        self.view, self.heading = view, label(title, bold=True)
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.heading.setMinimumHeight(self.fontMetrics().height() + 6)
        for part in (view, *view.findChildren(QWidget)):
            if not (part.accessibleName() or isinstance(part, QAbstractButton)):
                part.setAccessibleName(title)
        header = QHBoxLayout()
        header.addWidget(self.heading, 1)
        more = QToolButton(autoRaise=True)
        more.setText("…")
        more.setAccessibleName(f"Export {title}")
        more.setToolTip("Copy or save this view")
        more.setFixedSize(20, self.heading.minimumHeight())
        more.clicked.connect(lambda: self.show_menu(more.mapToGlobal(more.rect().bottomLeft())))
        for control in (*controls, more):
            header.addWidget(control)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 6, 4)
        layout.setSpacing(2)
        layout.addLayout(header)
        layout.addWidget(view, 1)

    def show_menu(self, at: QPoint) -> None:
        from nnstudio.gui.exports import fill_card_menu

        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fill_card_menu(menu, self)
        menu.popup(at)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.show_menu(event.globalPos())


def _splitter(direction: Qt.Orientation, parts: tuple[tuple[QWidget, int], ...]) -> QSplitter:
    splitter = QSplitter(direction)
    splitter.setChildrenCollapsible(False)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([1000 * share for _, share in parts])
    return splitter


def beside(*parts: tuple[QWidget, int]) -> QSplitter:
    """(widget, share of the width) pairs from left to right."""
    return _splitter(Qt.Orientation.Horizontal, parts)


def above(*parts: tuple[QWidget, int]) -> QSplitter:
    """(widget, share of the height) pairs from top to bottom."""
    return _splitter(Qt.Orientation.Vertical, parts)
