"""What a hidden layer makes of the data, how the gradient fares, and the loss surface."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.arrays import Floats, Ints
from nnstudio.data.plane import extent_around, grid, principal_directions
from nnstudio.experiments.mlp.model import Model
from nnstudio.experiments.mlp.snapshot import Snapshot, thinned
from nnstudio.gui.background import BackgroundJob
from nnstudio.gui.page import Page
from nnstudio.gui.tabs.mlp.base import BUDGET
from nnstudio.gui.tools.tool import Tool
from nnstudio.gui.views.boundary import BoundaryView
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.views.surface import SurfaceView
from nnstudio.gui.widgets import Card, Choice, above, beside, button, label
from nnstudio.gui.worker import Frame
from nnstudio.plots import Plot, Series
from nnstudio.runs.landscape import Landscape, survey
from nnstudio.runs.run import Run

_UNMAPPED = "Train, then press Map to see the path that the weights took."


def viewpoint(a: Floats, onward: Floats) -> tuple[Floats, Floats, tuple[str, str]]:
    """A centre, two directions and their names, from which to look at a layer's activations.

    If one unit reads the layer, its weights are the first direction, so that the picture shows
    the classes exactly as separable as that unit finds them.
    """
    if a.shape[1] <= 2:
        names = ("unit 1", "unit 2" if a.shape[1] == 2 else "")
        return np.zeros(a.shape[1]), np.eye(2, a.shape[1]), names
    centre = a.mean(axis=0)
    if len(onward) > 1 or not onward.any():
        names = ("principal component 1", "principal component 2")
        return centre, principal_directions(a - centre), names
    along = onward[0] / np.linalg.norm(onward[0])
    across = principal_directions(a - centre - np.outer((a - centre) @ along, along))[0]
    return centre, np.array([along, across]), ("along the output's weights", "across them")


class InsideTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.hidden, self.gradients, self.surface = BoundaryView(), CurveView(), SurfaceView()
        self.layer = Choice("Layer", "Whose view of the data to show")
        self.layer.activated.connect(self.refresh)
        self.map = button("Map", "Replay the run so far, and map the loss around it", self._survey)
        self.caption = label(_UNMAPPED, wrap=True)
        self._surveyed = 0  # the generation on the map, if there is one

        surface = QWidget()
        layout = QVBoxLayout(surface)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.caption)
        layout.addWidget(self.surface, 1)
        right = above(
            (Card("Loss surface", surface, self.map), 3),
            (Card("Gradient size by layer", self.gradients), 2),
        )
        left = Card("The data as a layer sees them", self.hidden, self.layer)
        QVBoxLayout(self).addWidget(beside((left, 1), (right, 1)))

    def draw(self, frame: Frame) -> None:
        snapshot, model = frame.snapshot, frame.snapshot.model
        rows = thinned(snapshot.problem.training, min(500, max(16, BUDGET // model.weight_count)))
        self.map.setEnabled(frame.step > 0)
        if self._surveyed not in (0, frame.generation):
            self._surveyed = 0
            self.surface.clear()
            self.caption.setText(_UNMAPPED)
        if not len(rows) or frame.stop == "diverged":
            return
        depth = len(model.weights)
        self.layer.offer([*(f"layer {k}" for k in range(depth - 1, 0, -1)), "input"])
        self._draw_hidden(snapshot, rows, depth - 1 - self.layer.currentIndex())
        sizes = np.array(snapshot.gradient_sizes(rows))
        curve = Series("", np.arange(1, depth + 1), sizes, style="marked line")
        self.gradients.show_plot(Plot("layer", "length of gradient", (curve,), log_y=True))

    def _draw_hidden(self, snapshot: Snapshot, rows: Ints, layer: int) -> None:
        model: Model = snapshot.model
        a = model.layer_outputs(snapshot.problem.examples.x[rows], layer).astype(float)
        centre, directions, names = viewpoint(a, model.weights[layer])
        points = (a - centre) @ directions.T
        extent, side = (
            extent_around(points),
            int(np.clip((BUDGET / model.weight_count) ** 0.5, 8, 64)),
        )
        rest = replace(model, weights=model.weights[layer:], biases=model.biases[layer:])
        outputs = rest.respond((centre + grid(extent, side) @ directions).astype(np.float32))
        field, y = outputs.T.reshape(-1, side, side), snapshot.problem.examples.y[rows, 0]

        self.hidden.show_plane(extent, names)
        held = np.zeros(len(rows), dtype=bool)
        if classes := model.schema.classes:
            self.hidden.show_classes(field)
            self.hidden.show_points(points, y.astype(int), held, classes)
        else:
            middle, reach = (y.max() + y.min()) / 2, np.ptp(y) / 2 or 1
            self.hidden.show_values((field[0] - middle) / reach)
            self.hidden.show_valued_points(
                points, (y - middle) / reach, held, ("lowest", "highest")
            )

    def _survey(self) -> None:
        generation = self.page.worker.generation

        def start(copy: tuple[Run, int]) -> None:
            title = "Mapping the loss surface"
            BackgroundJob(
                self, title, lambda progress: survey(*copy, progress), show, self.caption.setText
            )

        def show(landscape: Landscape) -> None:
            if generation != self.page.worker.generation:
                return
            self._surveyed = generation
            self.surface.show_surface(landscape.extent, landscape.losses, landscape.path)
            self.caption.setText(
                f"From the start (ring) to epoch {landscape.epoch:,} (dot), seen on the plane that"
                f" holds {landscape.share:.0%} of the weights' movement."
            )

        self.page.worker.ask(lambda run: (run.replay(), run.experiment.step), start)
