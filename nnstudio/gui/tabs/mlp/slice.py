"""Which plane through the data to draw, and the network's response on it."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from nnstudio.arrays import Floats
from nnstudio.data import plane
from nnstudio.data.dataset import Schema
from nnstudio.experiments.mlp import planes
from nnstudio.experiments.mlp.model import Model
from nnstudio.experiments.mlp.problem import Problem
from nnstudio.experiments.mlp.snapshot import thinned
from nnstudio.gui import theme
from nnstudio.gui.tabs.mlp.base import BUDGET
from nnstudio.gui.views.boundary import BoundaryView
from nnstudio.gui.views.network import NetworkView
from nnstudio.gui.widgets import Choice

MOST_POINTS = 1500
CLASSES, COMPONENTS = "Classes apart", "Components"
Axes = tuple[int, int] | str  # two features, or one of those planes


class AxisChooser(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        help = "The plot is a slice: features that are not on an axis stay at their typical value."
        self.across, self.up = (
            Choice("Horizontal axis", help, 10),
            Choice("Vertical axis", help, 10),
        )
        self._schema: Schema | None = None
        self._planes: list[str] = []  # they come before the features
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for box in (self.across, self.up):
            layout.addWidget(box)
            box.activated.connect(self._choose)
        self.hide()

    def show_schema(self, schema: Schema) -> None:
        if schema == self._schema:
            return
        self._schema = schema
        self._planes = [CLASSES, COMPONENTS] if schema.classes else [COMPONENTS]
        names = [feature.name for feature in schema.features]
        self.setVisible(len(names) > 2)
        self.across.clear()
        self.across.addItems([*self._planes, *names])
        self.across.setCurrentIndex(0 if len(names) > 2 else len(self._planes))
        self.up.clear()
        self.up.addItems(names)
        self.up.setCurrentIndex(min(1, len(names) - 1))
        self.up.hide()

    def _choose(self) -> None:
        if self.across.currentIndex() - len(self._planes) == self.up.currentIndex():
            self.up.setCurrentIndex((self.up.currentIndex() + 1) % self.up.count())
        self.up.setVisible(self.axes not in self._planes)
        self.changed.emit()

    @property
    def axes(self) -> Axes:
        across = self.across.currentIndex() - len(self._planes)
        return (across, self.up.currentIndex()) if across >= 0 else self.across.currentText()


class Slice:
    """One plane through one problem. It stays put while points are drawn and erased."""

    def __init__(self, problem: Problem, axes: Axes) -> None:
        data, steps = problem.data, problem.preprocessing
        width = len(steps.input_names(data.schema))
        self._most = min(MOST_POINTS, max(50, 100_000 // width))
        rows = thinned(np.arange(len(data)), self._most)
        schema = data.schema
        self._has_one_feature = len(schema.features) == 1
        self._ticks: list[Sequence[str]] = [(), ()]
        if self._has_one_feature:
            self.plane = planes.against_target(data, steps, rows)
            self._ticks = [schema.features[0].categories, schema.classes]
        elif isinstance(axes, tuple):
            self.plane = plane.of_features(data, steps, rows, axes)
            self._ticks = [schema.features[axis].categories for axis in axes]
        elif axes == CLASSES:
            self.plane = planes.of_classes(data, steps, rows, thinned(problem.training, self._most))
        else:
            self.plane = plane.of_components(data, steps, rows)
        self._inputs = cache(self.plane.inputs)
        targets = data.y[rows, 0] if len(rows) else np.zeros(1)
        self._low, self._high = float(targets.min()), float(targets.max())

    def _signed(self, targets: Floats) -> Floats:
        return 2 * (targets - self._low) / (self._high - self._low or 1) - 1

    def respond(
        self, model: Model, most_side: int, units: list[tuple[int, int]] | None = None
    ) -> Floats:
        """Maps of the outputs, or of `units`, as fine as the size of the network allows."""
        cost = model.weight_count + 30 * sum(model.sizes) + 300 * model.sizes[-1]
        side = int(np.clip((BUDGET / cost) ** 0.5, 8, most_side))
        return model.respond(self._inputs(side), units or ()).T.reshape(-1, side, side)

    def draw_points(self, view: BoundaryView, problem: Problem) -> None:
        data, count = problem.data, len(problem.data)
        training, validation = (
            thinned(side, -(-self._most * len(side) // max(count, 1)))
            for side in (problem.training, problem.validation)
        )
        rows = np.concatenate([training, validation])
        points, held = self.plane.project(data.x[rows]), np.arange(len(rows)) >= len(training)
        if self._has_one_feature:
            points = np.column_stack([points[:, 0], data.y[rows, 0]])
        features = len(data.schema.features)
        view.note = f"Shading: one slice through {features:,} features" * (features > 2)
        view.axes.name_ticks(*self._ticks)
        view.show_plane(self.plane.extent, self.plane.labels)
        if data.schema.classes:
            view.show_points(points, data.y[rows, 0].astype(int), held, data.schema.classes)
        elif self._has_one_feature:
            view.note = "Line: the network's answer"
            view.show_points(points, np.zeros(len(rows), int), held, ["training"])
        else:
            low, high = (f"{data.schema.targets[0]} = {v:.3g}" for v in (self._low, self._high))
            view.show_valued_points(points, self._signed(data.y[rows, 0]), held, (low, high))

    def draw_field(self, view: BoundaryView, model: Model) -> None:
        outputs = self.respond(model, 160)
        if model.schema.classes:
            view.show_classes(outputs)
            return
        answers = model.preprocessing.targets.undo(outputs.T).T[0]
        if self._has_one_feature:  # the curve is where the answer equals the height
            heights = np.linspace(*self.plane.extent[2:], len(answers))[:, None]
            view.show_field(np.full(answers.shape, theme.paper().rgb()), [answers - heights])
        else:
            view.show_values(self._signed(answers))

    def draw_network(self, view: NetworkView, model: Model) -> None:
        units = view.units_to_show(model.sizes)
        maps = np.nan_to_num(self.respond(model, 24, units))
        kinds = ["linear", *[model.activation] * (len(model.sizes) - 2), model.output]
        kind = np.array([kinds[layer] for layer, _ in units])[:, None, None]
        largest = np.maximum(np.abs(maps).max(axis=(1, 2), keepdims=True), 1e-6)
        unbounded = np.where(kind == "tanh", maps, maps / largest)
        probability = np.clip(maps, 0, 1) * 2 - 1
        shading = np.where((kind == "sigmoid") | (kind == "softmax"), probability, unbounded)
        view.show_weights(model.weights, model.biases, *model.unit_names())
        view.show_maps(maps, shading)
