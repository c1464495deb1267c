"""A legend above a plot, where it can hide nothing."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.gui import theme

Entry = tuple[str, int, str]  # label, colour, and a style of Series, or "dotted" or "ring"
PEN_STYLES = {"dashed": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}
_SAMPLE, _GAP, _MOST_LINES, _LONGEST = 16, 10, 3, 150


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self._places: list[tuple[int, int, str]] = []
        self.setFixedHeight(0)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self._flow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def _flow(self) -> None:
        metrics, x, line = self.fontMetrics(), 0, 0
        self._places = []
        for name, _, _ in self.entries:
            text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, _LONGEST)
            width = _SAMPLE + 4 + metrics.horizontalAdvance(text)
            if x and x + width > self.width():
                x, line = 0, line + 1
            self._places.append((x, line * metrics.height(), text))
            x += width + _GAP
        self.setFixedHeight(min(line + 1, _MOST_LINES) * metrics.height() * bool(self.entries))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (_, colour, style), (x, y, text) in zip(self.entries, self._places, strict=True):
                middle, shade = QPointF(x + _SAMPLE / 2, y + height / 2), theme.shade(colour)
                painter.setPen(QPen(shade, 2, PEN_STYLES.get(style, Qt.PenStyle.SolidLine)))
                painter.setBrush(Qt.BrushStyle.NoBrush if style == "ring" else shade)
                if style in ("points", "ring"):
                    painter.drawEllipse(middle, 3.5, 3.5)
                elif style == "bars":
                    painter.drawRect(QRectF(middle.x() - 4, middle.y() - 4, 8, 8))
                else:
                    painter.drawLine(QPointF(x + 1, middle.y()), QPointF(x + _SAMPLE, middle.y()))
                painter.setPen(theme.ink())
                painter.drawText(x + _SAMPLE + 4, y + self.fontMetrics().ascent(), text)


def stack(view: QWidget, legend: Legend, plot: QWidget) -> None:
    layout = QVBoxLayout(view)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addWidget(legend)
    layout.addWidget(plot, 1)
