"""How a perceptron and its examples are put on a plane."""

import numpy as np

from nnstudio.arrays import Floats, Ints
from nnstudio.data import plane
from nnstudio.data.drawing import DRAWN
from nnstudio.experiments.mlp.snapshot import thinned
from nnstudio.experiments.perceptron.line_snapshot import WIDEST_MARGIN, LineSnapshot
from nnstudio.gui import theme
from nnstudio.gui.views.curves import steady_range
from nnstudio.gui.views.line import LineView, Marks

MOST_POINTS, MOST_MOVING_POINTS, MOST_RINGS = 1500, 300, 100
SIDE = 96  # of the shaded field


class Projection:
    """Two features are drawn as they are, and the line moves. Any other data is seen along the
    hyperplane, so that every point is on its true side at its true distance, and the points move.
    """

    def __init__(self, snapshot: LineSnapshot) -> None:
        data, xi = snapshot.data, snapshot.examples.xi
        self.is_plane = data.schema.is_plane
        most = MOST_POINTS if self.is_plane else min(MOST_MOVING_POINTS, 300_000 // xi.shape[1])
        self._most = max(most, 10)
        self._drawn: object = None
        rows = thinned(np.arange(len(data)), self._most)
        if self.is_plane:
            points = data.x[rows[: 0 if data.name == DRAWN else None]]
            if 0 < len(points) <= 4:  # a truth table: leave room for a line that misses it
                points = np.vstack([points, 2 * points - points.mean(axis=0)])
            self._extent = plane.extent_around(points)
        else:
            self._centre = xi[rows].mean(axis=0)
            self._direction = plane.principal_directions(xi[rows] - self._centre)[0]

    def _place(self, snapshot: LineSnapshot, rows: Ints) -> Floats:
        if self.is_plane:
            return snapshot.data.x[rows]
        distance = snapshot.sums[rows] / (snapshot.length or 1)
        height = (snapshot.examples.xi[rows] - self._centre) @ self._direction
        return np.column_stack([distance, height])

    def draw(self, view: LineView, snapshot: LineSnapshot) -> None:
        data = snapshot.data
        if changed := self._drawn != (data, theme.paper()):
            self._drawn = (data, theme.paper())
            self._rows = thinned(np.arange(len(data)), self._most)
        points = self._place(snapshot, self._rows)
        if self.is_plane:
            extent = view.undistorted(self._extent)
            labels = data.schema.features[0].name, data.schema.features[1].name
        else:
            reach = 1.05 * steady_range(0, np.abs(points[:, 0]).max())[1]
            extent = (-reach, reach, *plane.extent_around(points)[2:])
            labels = "distance from the hyperplane", "principal component 1"
        view.show_plane(extent, labels)
        if changed or not self.is_plane:
            held = np.zeros(len(points), dtype=bool)
            view.show_points(points, data.y[self._rows, 0].astype(int), held, data.schema.classes)

        marks = self._marks(snapshot)
        z = (plane.grid(extent, SIDE) @ marks.line[:2] + marks.line[2]).reshape(SIDE, SIDE)
        soft = self.is_plane and snapshot.model.activation == "tanh"
        view.show_values(0.5 * np.tanh(z) if soft else np.where(z >= 0, 0.3, -0.3))
        view.show_marks(marks)

    def _marks(self, snapshot: LineSnapshot) -> Marks:
        model, update, s = snapshot.model, snapshot.update, snapshot.settings
        margin = snapshot.kappa if s.rule in WIDEST_MARGIN and snapshot.kappa > 0 else 0
        support = self._place(snapshot, snapshot.support[:MOST_RINGS])
        chosen = self._place(snapshot, np.array([update.row] if update else [], int))
        if not self.is_plane:
            return Marks(np.array([bool(snapshot.length), 0, 0.0]), None, margin, support, chosen)
        line = np.append(model.weights, model.bias)
        before = np.append(update.before, 0)[:3] if update and update.dx else None
        return Marks(line, before, margin * snapshot.length, support, chosen, True, not s.bias)
