"""Tic-tac-toe boards: a large one to click on, and a gallery of small ones."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollBar

from nnstudio.data.tictactoe import BOARDS, O, X, winning_lines
from nnstudio.gui import theme
from nnstudio.gui.views.canvas import Canvas

_CENTRE = Qt.AlignmentFlag.AlignHCenter
_SHADES = {X: theme.ORANGE, O: theme.BLUE}  # +1 and −1, as in the heatmaps


def square_box(box: QRectF, square: int) -> QRectF:
    (row, column), side = divmod(square, 3), box.width() / 3
    return QRectF(box.x() + column * side, box.y() + row * side, side, side)


def paint_board(painter: QPainter, box: QRectF, board: int) -> None:
    side = box.width() / 3
    for square in set(winning_lines(board).ravel().tolist()):
        painter.fillRect(square_box(box, square), theme.shade(_SHADES[BOARDS[board, square]], 0.2))
    painter.setPen(theme.faint())
    for offset in (side, 2 * side):
        painter.drawLine(QLineF(box.x() + offset, box.top(), box.x() + offset, box.bottom()))
        painter.drawLine(QLineF(box.left(), box.y() + offset, box.right(), box.y() + offset))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for square, mark in enumerate(BOARDS[board].tolist()):
        if mark:
            inner = square_box(box, square).adjusted(side / 4, side / 4, -side / 4, -side / 4)
            painter.setPen(QPen(theme.shade(_SHADES[mark]), max(1.6, side / 12)))
            if mark == X:
                painter.drawLine(inner.topLeft(), inner.bottomRight())
                painter.drawLine(inner.topRight(), inner.bottomLeft())
            else:
                painter.drawEllipse(inner)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


class BoardView(Canvas):
    """The keys 1 to 9 stand for clicks on the squares, row by row."""

    clicked = Signal(int, bool)  # the square, and whether with the right button

    def __init__(self) -> None:
        super().__init__()
        self.board = 0
        self.notes: dict[int, str] = {}
        self.favourite: int | None = None
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_board(self, board: int, notes: dict[int, str], favourite: int | None) -> None:
        """`notes` are written in their squares, and the `favourite` square is tinted."""
        if (board, notes, favourite) != (self.board, self.notes, self.favourite):
            self.board, self.notes, self.favourite = board, notes, favourite
            self.update()

    @property
    def box(self) -> QRectF:
        side = min(self.width(), self.height()) - 8
        return QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side)

    def paint(self, painter: QPainter) -> None:
        if self.favourite is not None:
            painter.fillRect(square_box(self.box, self.favourite), theme.shade(theme.GREEN, 0.25))
        paint_board(painter, self.box, self.board)
        painter.setPen(theme.ink())
        for square, note in self.notes.items():
            self.write(painter, square_box(self.box, square), note, _CENTRE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for square in range(9):
            if square_box(self.box, square).contains(event.position()):
                self.clicked.emit(square, event.button() == Qt.MouseButton.RightButton)
                break

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if Qt.Key.Key_1 <= event.key() <= Qt.Key.Key_9:
            self.clicked.emit(event.key() - Qt.Key.Key_1, False)
        else:
            super().keyPressEvent(event)


class GalleryView(Canvas):
    """Any number of boards, each above two lines of text. Only those in sight are painted."""

    clicked = Signal(int)  # a board

    def __init__(self) -> None:
        super().__init__()
        self.boards: Sequence[int] = ()
        self._caption: Callable[[int], tuple[str, str]] = lambda index: ("", "")
        font = self.font()
        font.setPointSizeF(0.85 * font.pointSizeF())
        self.setFont(font)
        self.scroll_bar = QScrollBar()
        self.scroll_bar.valueChanged.connect(lambda: self.update())
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.scroll_bar, alignment=Qt.AlignmentFlag.AlignRight)

    def show_boards(self, boards: Sequence[int], caption: Callable[[int], tuple[str, str]]) -> None:
        """`caption` gives the text for a position in `boards`."""
        self.boards, self._caption = boards, caption
        self._fit()
        self.update()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    @property
    def _grid(self) -> tuple[int, int]:
        """Rows and columns in sight."""
        metrics = self.fontMetrics()
        rows = self.height() // (6 * metrics.height())
        return max(1, rows), max(1, self._room // metrics.horizontalAdvance("said ongoing "))

    @property
    def _room(self) -> int:
        return self.width() - self.scroll_bar.sizeHint().width()

    def _fit(self) -> None:
        rows, columns = self._grid
        self.scroll_bar.setRange(0, max(0, math.ceil(len(self.boards) / columns) - rows))
        self.scroll_bar.setPageStep(rows)
        self.scroll_bar.setVisible(self.scroll_bar.maximum() > 0)

    def tiles(self) -> dict[int, QRectF]:
        """The place of each board in sight, by its position in `boards`."""
        rows, columns = self._grid
        width, height = self._room / columns, self.height() / rows
        first = self.scroll_bar.value() * columns
        return {
            first + k: QRectF(k % columns * width, k // columns * height, width, height)
            for k in range(min(rows * columns, len(self.boards) - first))
        }

    def paint(self, painter: QPainter) -> None:
        line = self.fontMetrics().height()
        if not len(self.boards):
            painter.setPen(theme.faint())
            self.write(painter, QRectF(self.rect()), "No boards to show", _CENTRE)
        for index, tile in self.tiles().items():
            side = int(min(tile.width() - 16, tile.height() - 2 * line - 10))
            box = QRectF(int(tile.center().x() - side / 2), int(tile.y()) + 4, side, side)
            paint_board(painter, box, self.boards[index])
            for k, text in enumerate(self._caption(index)):
                painter.setPen(theme.faint() if k else theme.ink())
                place = QRectF(tile.x(), box.bottom() + 2 + k * line, tile.width(), line)
                self.write(painter, place, text, _CENTRE)

    def _index_at(self, point: QPointF) -> int | None:
        return next((index for index, tile in self.tiles().items() if tile.contains(point)), None)

    def describe(self, point: QPointF) -> str:
        return "" if self._index_at(point) is None else "Click to put it on the board"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._index_at(event.position())) is not None:
            self.clicked.emit(self.boards[index])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.scroll_bar.event(event)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_bar.event(event)
