"""A network as a diagram: edges show weights, and each unit shows its own response map."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from nnstudio.arrays import Floats
from nnstudio.gui import theme
from nnstudio.gui.views.canvas import Canvas

Unit = tuple[int, int]  # layer, and position in it; layer 0 is the input
_STRENGTHS = 6
_MOST_WIDE_EDGES = 40  # wide lines are slow, so a larger network shows strength by colour alone


class NetworkView(Canvas):
    most_units = 16  # drawn of one layer

    def __init__(self) -> None:
        super().__init__()
        self._weights: Sequence[Floats] = ()
        self._biases: Sequence[Floats] = ()
        self._names: tuple[Sequence[str], Sequence[str]] = ((), ())
        self._maps: dict[Unit, Floats] = {}
        self._shading: Floats = np.empty((0, 1, 1))
        self._boxes: dict[Unit, QRectF] = {}
        self._edges: list[Floats] = []  # for each layer: [to, from] = x1, y1, x2, y2
        self._laid_out_for: object = None

    def units_to_show(self, sizes: Sequence[int]) -> list[Unit]:
        most = max(2, min(self.most_units, int((1100 / len(sizes)) ** 0.5)))
        return [(layer, j) for layer, size in enumerate(sizes) for j in range(min(size, most))]

    def show_weights(
        self,
        weights: Sequence[Floats],
        biases: Sequence[Floats],
        inputs: Sequence[str],
        outputs: Sequence[str],
    ) -> None:
        self._weights, self._biases, self._names = weights, biases, (inputs, outputs)
        self.update()

    def show_maps(self, maps: Floats, shading: Floats) -> None:
        """`maps[k]` is the response of the k-th of `units_to_show` over a plane, with row 0 at the
        bottom. `shading[k]` is the same, scaled to run from −1 (blue) to 1 (orange)."""
        self._maps = dict(zip(self.units_to_show(self._sizes), maps, strict=True))
        self._shading = shading

    @property
    def _sizes(self) -> list[int]:
        return [self._weights[0].shape[1], *map(len, self._biases)]

    def box_of(self, unit: Unit) -> QRectF:
        return self._boxes[unit]

    def _lay_out(self) -> None:
        sizes, metrics = self._sizes, self.fontMetrics()
        if (key := (sizes, self._names, self.size())) == self._laid_out_for:
            return
        self._laid_out_for = key
        units = self.units_to_show(sizes)
        counts = np.bincount([layer for layer, _ in units]).tolist()
        left, right = (
            min(max(map(metrics.horizontalAdvance, names[: self.most_units])) + 8, self.width() / 5)
            for names in self._names
        )
        width, height = self.width() - left - right, self.height() - 2 * metrics.height() - 6
        largest = max(56, height / 7)
        sides = [max(3, min(largest, 0.88 * height / n, 0.45 * width / len(sizes))) for n in counts]
        columns = np.linspace(left + sides[0] / 2, left + width - sides[-1] / 2, len(sizes))
        rows = [
            self.height() / 2 + (np.arange(n) - (n - 1) / 2) * min(height / n, 1.6 * side)
            for n, side in zip(counts, sides, strict=True)
        ]
        self._boxes = {
            (k, j): QRectF(columns[k] - sides[k] / 2, rows[k][j] - sides[k] / 2, sides[k], sides[k])
            for k, j in units
        }
        self._edges = []
        for k in range(1, len(sizes)):
            start, end = columns[k - 1] + sides[k - 1] / 2, columns[k] - sides[k] / 2
            ends = np.broadcast_arrays(start, rows[k - 1][None, :], end, rows[k][:, None])
            self._edges.append(np.stack(ends, axis=-1))

    def paint(self, painter: QPainter) -> None:
        if not self._weights:
            return
        self._lay_out()
        self._paint_edges(painter)
        self.paint_units(painter)
        self._paint_names(painter)
        self._paint_key(painter)

    def paint_units(self, painter: QPainter) -> None:
        side = self._shading.shape[1]
        atlas = theme.image(theme.signed_pixels(self._shading[:, ::-1].reshape(-1, side)))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for index, box in enumerate(self._boxes.values()):
            painter.drawImage(box, atlas, QRectF(0, index * side, side, side))
        painter.setPen(theme.faint())
        painter.drawRects(list(self._boxes.values()))

    def _paint_edges(self, painter: QPainter) -> None:
        pairs = zip(self._weights, self._edges, strict=True)
        values = np.concatenate([w[: len(e), : e.shape[1]].ravel() for w, e in pairs])
        lines = np.concatenate([edges.reshape(-1, 4) for edges in self._edges])
        strengths = theme.levels(np.abs(values) / max(1, np.abs(values).max()), _STRENGTHS)
        wide = len(values) <= _MOST_WIDE_EDGES
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for strength in range(_STRENGTHS):
            share = (strength + 1) / _STRENGTHS
            for positive in (0, 1):
                chosen = lines[(strengths == strength) & ((values > 0) == positive)]
                if len(chosen):
                    painter.setPen(self._edge_pen(positive, share, wide))
                    painter.drawLines([QLineF(*line) for line in chosen.tolist()])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _edge_pen(self, colour: int, share: float, wide: bool) -> QPen:
        if wide:
            return QPen(theme.shade(colour, 0.3 + 0.7 * share), 0.5 + 4 * share)
        if share > 0.5:
            return QPen(theme.shade(colour, share), 1)
        return QPen(theme.shade(colour, min(1, share * self.devicePixelRatioF())), 0)  # a hairline

    def _paint_names(self, painter: QPainter) -> None:
        sizes, line, align = self._sizes, self.fontMetrics().height(), Qt.AlignmentFlag
        room = self.width() / len(sizes)
        for (layer, j), box in self._boxes.items():
            painter.setPen(theme.ink())
            if layer == 0:
                place = QRectF(0, box.y(), box.x() - 4, box.height())
                self.write(painter, place, self._names[0][j], align.AlignRight)
            elif layer == len(sizes) - 1:
                place = QRectF(
                    box.right() + 4, box.y(), self.width() - box.right() - 4, box.height()
                )
                self.write(painter, place, self._names[1][j], align.AlignLeft)
            if (layer, j + 1) not in self._boxes and j + 1 < sizes[layer]:
                painter.setPen(theme.faint())
                place = QRectF(box.center().x() - room / 2, self.height() - line, room, line)
                self.write(painter, place, f"+{sizes[layer] - j - 1} more", align.AlignHCenter)

    def _paint_key(self, painter: QPainter) -> None:
        metrics, x = self.fontMetrics(), 0
        for colour, text in enumerate(("negative weight", "positive weight")):
            painter.fillRect(x, metrics.height() // 2 - 1, 16, 3, theme.shade(colour))
            painter.setPen(theme.ink())
            painter.drawText(x + 20, metrics.ascent(), text)
            x += 30 + metrics.horizontalAdvance(text)

    def _name(self, layer: int, j: int) -> str:
        if layer == len(self._weights):
            return f"output {self._names[1][j]}"
        return f"unit {j + 1} of layer {layer}" if layer else self._names[0][j]

    def unit_at(self, point: QPointF) -> Unit | None:
        return next((unit for unit, box in self._boxes.items() if box.contains(point)), None)

    def edge_at(self, point: QPointF) -> tuple[int, int, int] | None:
        """The layer that the nearest edge enters, the unit it enters and the unit it leaves."""
        for layer, edges in enumerate(self._edges, start=1):
            x1, y1, x2, y2 = np.moveaxis(edges, -1, 0)
            if x1[0, 0] < point.x() < x2[0, 0]:
                distance = np.abs(y1 + (y2 - y1) * (point.x() - x1) / (x2 - x1) - point.y())
                j, i = np.unravel_index(distance.argmin(), distance.shape)
                return (layer, int(j), int(i)) if distance.min() < 6 else None
        return None

    def describe_unit(self, layer: int, j: int, point: QPointF) -> str:
        box, response = self._boxes[layer, j], self._maps[layer, j]
        place = np.array([box.bottom() - point.y(), point.x() - box.x()]) / box.width()
        row, column = theme.levels(place, len(response))
        return f"value here: {response[row, column]:.3g}"

    def describe(self, point: QPointF) -> str:
        if not self._weights:
            return ""
        if unit := self.unit_at(point):
            layer, j = unit
            bias = f", bias {self._biases[layer - 1][j]:.3g}" if layer else ""
            return f"{self._name(layer, j)}{bias}\n{self.describe_unit(layer, j, point)}"
        if edge := self.edge_at(point):
            layer, j, i = edge
            weight = self._weights[layer - 1][j, i]
            return f"{self._name(layer - 1, i)} → {self._name(layer, j)}\nweight {weight:.4g}"
        return ""
