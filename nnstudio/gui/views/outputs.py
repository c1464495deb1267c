"""A network's outputs for one example, as bars from 0 to 1."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from nnstudio.gui import theme
from nnstudio.gui.views.canvas import Canvas


class OutputsView(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.bars: list[tuple[str, float]] = []

    def show_outputs(self, names: Sequence[str], values: Sequence[float]) -> None:
        self.bars = list(zip(names, values, strict=True))
        self.update()

    def paint(self, painter: QPainter) -> None:
        line = self.fontMetrics().height()
        for index, (name, value) in enumerate(self.bars):
            text = QRectF(0, 2 * line * index, self.width() - 1, line)
            painter.setPen(theme.ink())
            self.write(painter, text, name, Qt.AlignmentFlag.AlignLeft)
            self.write(painter, text, f"{value:.3f}", Qt.AlignmentFlag.AlignRight)
            bar = QRectF(0, text.bottom() + 1, text.width(), line // 2)
            painter.fillRect(bar, theme.rule())
            bar.setWidth(bar.width() * (value if value > 0 else 0))
            painter.fillRect(bar, theme.shade(0))

    def minimumSizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance("ongoing  0.000"), 6 * metrics.height())
