"""The MLP / XOR tab: any data, its decision boundary, and the network that draws it."""

from pathlib import Path
from typing import Any

import numpy as np

from nnstudio.data import builtin
from nnstudio.data.drawing import DRAWN
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.model import Model
from nnstudio.experiments.mlp.settings import suggested
from nnstudio.experiments.mlp.snapshot import Snapshot
from nnstudio.gui import theme
from nnstudio.gui.data_picker import DataPicker
from nnstudio.gui.deck import Deck
from nnstudio.gui.pen import Pen
from nnstudio.gui.tabs.mlp.base import NetworkPage
from nnstudio.gui.tabs.mlp.confusion import ConfusionCard
from nnstudio.gui.tabs.mlp.rows import RowsWindow
from nnstudio.gui.tabs.mlp.slice import AxisChooser, Slice
from nnstudio.gui.views.boundary import BoundaryView
from nnstudio.gui.views.heatmap import HeatmapView, Panel
from nnstudio.gui.views.network import NetworkView
from nnstudio.gui.widgets import Card, above, beside


def weight_panels(model: Model) -> list[Panel]:
    """A matrix for each layer: a row for each unit, a column for each of its inputs."""
    inputs, outputs = model.unit_names()
    last = len(model.weights)
    return [
        Panel(
            "Output" if layer == last else f"Layer {layer}",
            weights,
            outputs if layer == last else (),
            inputs if layer == 1 else (),
        )
        for layer, weights in enumerate(model.weights, start=1)
    ]


class MlpPage(NetworkPage):
    experiment_type = MlpExperiment

    def __init__(self) -> None:
        super().__init__(builtin.load("xor"))
        self.picker = DataPicker(self, ["xor", *builtin.SHAPES, *builtin.TABLES, DRAWN])
        self.boundary, self.network, self.weights = BoundaryView(), NetworkView(), HeatmapView()
        self.weights.labels = ("from input or unit", "to unit")
        self.pen, self.axis_chooser = Pen(self, self.boundary), AxisChooser()
        self.axis_chooser.changed.connect(lambda: self.redraw())
        self._slice: Slice | None = None
        self._slice_for: object = None
        self._points_for: object = None

        self.boundary_card = Card("Decision boundary", self.boundary, self.axis_chooser, self.pen)
        top = beside((self.boundary_card, 1), (Card("Network", self.network), 1))
        self.confusion, self.rows = ConfusionCard(), RowsWindow(self)
        self.confusion.changed.connect(self._list_rows)
        self.rows.rejected.connect(self.confusion.matrix.deselect)
        self.deck = Deck(Card("Weights", self.weights), self.confusion)
        bottom = beside((self.loss_card, 5), (self.accuracy_card, 5), (self.deck, 6))
        self.arrange(above((top, 8), (bottom, 5)), self.picker)

    def defaults(self) -> dict[str, Any]:
        return suggested(self.data)

    def show_data(self) -> None:
        self.picker.show_data()
        self.pen.show_data()
        title = "Decision boundary" if self.data.schema.classes else "Prediction"
        self.boundary_card.heading.setText(title)

    def open_data(self, path: Path) -> None:
        self.picker.open(path)

    def draw(self, snapshot: Snapshot) -> None:
        super().draw(snapshot)
        assert self.frame
        problem, model = snapshot.problem, snapshot.model
        self.axis_chooser.show_schema(model.schema)
        key = (self.frame.generation, id(problem.preprocessing), self.axis_chooser.axes)
        if not self._slice or key != self._slice_for:
            self._slice, self._slice_for = Slice(problem, self.axis_chooser.axes), key
        if (points_key := (self._slice, problem, theme.paper())) != self._points_for:
            self._points_for = points_key
            self._slice.draw_points(self.boundary, problem)
        with np.errstate(all="ignore"):  # a diverging network overflows
            self._slice.draw_field(self.boundary, model)
            self._slice.draw_network(self.network, model)
        self.weights.show_panels(weight_panels(model))
        countable = bool(model.schema.classes and len(problem.training))
        self.deck.offer(self.confusion, countable)
        if not countable:
            self.rows.close()

    def show_report(self, snapshot: Snapshot, report: dict[str, Any]) -> None:
        self.confusion.show_report(snapshot, report)
        self._list_rows()

    def _list_rows(self) -> None:
        if self.confusion.matrix.selected:
            self.rows.show_verdicts(self.confusion.verdicts())
        else:
            self.rows.hide()
