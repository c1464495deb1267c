"""A legend above a plot, where it can hide nothing."""

from collections.abc import Sequence

from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPaintEvent, QPalette, QPen, QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.gui import theme
from nnstudio.gui.widgets import shorten, tip
from nnstudio.plots import GREY

# A label, a colour and a style: one of Series or SYMBOLS, "dotted", "faint", "ring" or "note".
Entry = tuple[str, int, str]
PEN_STYLES = {"dashed": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}
SYMBOLS = {  # with pyqtgraph's letter for each
    "points": "o",
    "squares": "s",
    "diamonds": "d",
    "triangles": "t",
    "pentagons": "p",
    "hexagons": "h",
}
FAINT = 0.22  # the opacity of another run's curves
_SAMPLE, _GAP, _MOST_LINES, _LONGEST = 20, 10, 3, 190


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.placed: list[tuple[int, int, Entry]] = []  # those that fit, at their x and y
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.setFixedHeight(0)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self._flow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def _flow(self) -> None:
        """If three lines are too few, the last place says how many are left out."""
        line = self.fontMetrics().height()
        self.placed = self._place(self.entries)
        marks = [entry for entry in self.entries if entry[2] != "note"]
        fitting = min(len(marks), sum(y < _MOST_LINES * line for _, y, _ in self.placed))
        while self.placed and self.placed[-1][1] >= _MOST_LINES * line:
            more = [(f"+{len(marks) - fitting} more", GREY, "note")] * (fitting < len(marks))
            self.placed = self._place(marks[:fitting] + more)
            fitting -= 1
        is_whole = [entry for _, _, entry in self.placed] == list(self.entries)
        self.setToolTip("" if is_whole else tip(", ".join(name for name, _, _ in marks[:60])))
        self.setFixedHeight(self.placed[-1][1] + line if self.placed else 0)
        self.update()

    def _place(self, entries: Sequence[Entry]) -> list[tuple[int, int, Entry]]:
        metrics, x, y, placed = self.fontMetrics(), 0, 0, []
        for name, colour, style in entries:
            text = shorten(self, name, self.width() if style == "note" else _LONGEST)
            width = _SAMPLE * (style != "note") + metrics.horizontalAdvance(text)
            if x and x + width > self.width():
                x, y = 0, y + metrics.height()
            placed.append((x, y, (text, colour, style)))
            x += width + _GAP
        return placed

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for x, y, (text, colour, style) in self.placed:
                if style == "note":
                    painter.setPen(theme.faint())
                    painter.drawText(x, y + metrics.ascent(), text)
                    continue
                painter.save()
                painter.translate(x + 8, y + metrics.height() / 2)
                _paint_sample(painter, colour, style)
                painter.restore()
                painter.setPen(theme.ink())
                painter.drawText(x + _SAMPLE, y + metrics.ascent(), text)


def _paint_sample(painter: QPainter, colour: int, style: str) -> None:
    shade = theme.shade(colour, 2 * FAINT if style == "faint" else 1)
    painter.setPen(QPen(shade, 2, PEN_STYLES.get(style, Qt.PenStyle.SolidLine)))
    if style in SYMBOLS:
        drawSymbol(painter, SYMBOLS[style], 10, QPen(Qt.PenStyle.NoPen), QBrush(shade))
    elif style == "ring":
        painter.drawEllipse(QPointF(), 3.5, 3.5)
    elif style == "bars":
        painter.fillRect(QRectF(-5, -5, 10, 10), shade)
    else:
        painter.drawLine(-7, 0, 8, 0)


def stack(view: QWidget, legend: Legend, plot: QWidget) -> None:
    layout = QVBoxLayout(view)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addWidget(legend)
    layout.addWidget(plot, 1)
