"""The network diagram with a number in each unit, whose units and edges can be clicked."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from nnstudio.arrays import Floats
from nnstudio.gui import theme
from nnstudio.gui.views.network import NetworkView

_ACTIVE = theme.GREEN


class NumberedNetworkView(NetworkView):
    most_units = 8

    clicked = Signal(int, int, int)  # layer, unit, and the unit that the edge leaves, or −1

    def __init__(self) -> None:
        super().__init__()
        self._numbers: Sequence[tuple[str, Floats] | None] = ()
        self._selected = (0, 0, -1)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_numbers(
        self, numbers: Sequence[tuple[str, Floats] | None], selected: tuple[int, int, int]
    ) -> None:
        """For each layer, a symbol and a value for each unit; None while they are unknown."""
        self._numbers, self._selected = numbers, selected
        self.update()

    def paint_units(self, painter: QPainter) -> None:
        active, chosen, source = self._selected
        if (active, chosen) in self._boxes and (active - 1, source) in self._boxes:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.ink(), 2, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(*self._edges[active - 1][chosen, source]))
        for (layer, j), box in self._boxes.items():
            painter.fillRect(box, theme.paper())
            painter.setBrush(theme.shade(_ACTIVE, 0.18 * (layer == active)))
            selected = (layer, j) == (active, chosen)
            painter.setPen(QPen(theme.shade(_ACTIVE), 3) if selected else QPen(theme.faint()))
            painter.drawRect(box)
            painter.setPen(theme.ink())
            if known := self._numbers[layer]:
                symbol, value = known[0], known[1][j]
                text = f"{value + 0.0:.{3 if 0.01 <= abs(value) < 1000 else 1}g}"
                roomy = box.height() >= 2 * self.fontMetrics().height()
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
                painter.drawText(box, flags, f"{symbol}\n{text}" if roomy else text)

    def describe_unit(self, layer: int, j: int, point: QPointF) -> str:
        known = self._numbers[layer]
        return f"{known[0]} = {known[1][j]:.6g}" if known else "not yet computed"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if unit := self.unit_at(event.position()):
            self.clicked.emit(*unit, -1)
        elif edge := self.edge_at(event.position()):
            self.clicked.emit(*edge)
