"""Step one example through backpropagation, with every formula and number in view."""

import math
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
)

from nnstudio.arrays import Floats
from nnstudio.experiments.mlp import formulas
from nnstudio.experiments.mlp.model import Model
from nnstudio.experiments.mlp.snapshot import Snapshot
from nnstudio.experiments.mlp.worksheet import Worksheet
from nnstudio.gui.fields import read_number
from nnstudio.gui.page import Page
from nnstudio.gui.tools.tool import Tool
from nnstudio.gui.views.formula import FormulaView, typeset
from nnstudio.gui.views.numbered_network import NumberedNetworkView
from nnstudio.gui.widgets import Card, Choice, above, beside, button, label
from nnstudio.gui.worker import Frame

_COLUMNS = ["weight (edit)", "input", "gradient", "new weight"]
_LARGEST = 1e6


class Stage(NamedTuple):
    phase: str
    layer: int


def stages(depth: int) -> dict[str, Stage]:
    layers = range(1, depth + 1)
    return {
        **{f"Forward, layer {layer}": Stage("forward", layer) for layer in layers},
        "Loss": Stage("loss", depth),
        **{f"Deltas, layer {layer}": Stage("delta", layer) for layer in reversed(layers)},
        "Gradients": Stage("gradient", 0),
        "Update": Stage("update", 0),
    }


def sheet_for(snapshot: Snapshot, row: int) -> Worksheet:
    x, y, _ = snapshot.problem.examples
    model, settings = snapshot.model, snapshot.settings
    target = y[row] if y.shape[1] == model.sizes[-1] else np.arange(model.sizes[-1]) == y[row, 0]
    return Worksheet(model, x[row], target.astype(float), settings.loss, settings.lr)


class WorksheetTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.sheet: Worksheet | None = None
        self.selected = (1, 0, 0)  # layer, unit, and which of its weights
        self._loaded = False

        self.example, self.unit = QSpinBox(minimum=1), QSpinBox(minimum=1)
        self.example.setAccessibleName("Example")
        if page.frame and len(x := page.frame.snapshot.problem.examples.x):
            self.example.setMaximum(len(x))
            self.example.setValue(int(x[:100].all(axis=1).argmax()) + 1)  # zeros hide gradients
        self.example.valueChanged.connect(self.refresh)
        self.unit.setAccessibleName("Unit")
        self.unit.valueChanged.connect(lambda j: self.select(self.selected[0], j - 1, -1))
        self.stage = Choice("Stage", "Where in backpropagation to look", 14)
        self.stage.activated.connect(self._go)
        self.back = button("Back", "The stage before", lambda: self._go(self._index - 1))
        self.next = button("Next", "The stage after", lambda: self._go(self._index + 1))
        self.apply = button("Apply update", "Give the network the new weights", self._apply)
        self.note = label("Loading the worksheet…", wrap=True)

        self.diagram, self.formula, self.check = NumberedNetworkView(), FormulaView(), FormulaView()
        self.diagram.clicked.connect(self.select)
        self.table = QTableWidget(0, len(_COLUMNS))
        self.table.setHorizontalHeaderLabels(_COLUMNS)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setTabKeyNavigation(False)
        self.table.cellChanged.connect(self._take_typed_weight)
        self.table.currentCellChanged.connect(lambda i, *_: self.select(*self.selected[:2], i))

        controls = QHBoxLayout()
        for widget in (
            label("Example"),
            self.example,
            self.back,
            self.stage,
            self.next,
            self.apply,
        ):
            controls.addWidget(widget)
        controls.addWidget(self.note, 1)
        working = above(
            (Card("Formula", self.formula), 5),
            (Card("Check by finite differences", self.check), 4),
            (Card("Weights into unit", self.table, self.unit), 6),
        )
        layout = QVBoxLayout(self)
        layout.addLayout(controls)
        self._views = beside((Card("Click a unit or a weight", self.diagram), 1), (working, 1))
        layout.addWidget(self._views, 1)
        self._offer(False)
        page.worker.ask(lambda _: self._load(), lambda _: self.refresh())

    def _load(self) -> None:
        """In the worker's thread, since the first use compiles the float64 kernels."""
        line = {"layer_sizes": [1, 1], "weights": [[[0]]], "biases": [[0]]}
        Worksheet(Model.from_dict(line), np.zeros(1), np.zeros(1), "mse", 1)
        typeset("x", 12, "black")
        self._loaded = True

    def showEvent(self, event: QShowEvent) -> None:
        self.page.play(False)
        super().showEvent(event)

    @property
    def _index(self) -> int:
        return self.stage.currentIndex()

    def draw(self, frame: Frame) -> None:
        snapshot = frame.snapshot
        rows = len(snapshot.problem.data)
        if not self._loaded:
            return
        self._offer(bool(rows) and not frame.playing)
        if frame.playing or not rows:
            self.sheet = None  # an edit of its weights would undo the training since
            self.note.setText(
                "Pause training to see the numbers." if rows else "There are no data."
            )
            return
        self.example.setMaximum(rows)
        self.sheet = sheet = sheet_for(snapshot, self.example.value() - 1)
        self.stage.offer(list(stages(sheet.depth)))
        self.diagram.show_weights(
            sheet.model.weights, sheet.model.biases, *sheet.model.unit_names()
        )
        target = ", ".join(f"{y:.4g}" for y in sheet.y[:10]) + ", …" * (len(sheet.y) > 10)
        self.note.setText(
            f"Target y = {target}. The update here is one plain gradient step on this example."
        )
        self.select(*self.selected)

    def _offer(self, usable: bool) -> None:
        for widget in (self.back, self.stage, self.next, self.apply, self._views):
            widget.setEnabled(usable)

    def _go(self, index: int) -> None:
        if self.sheet and 0 <= index < self.stage.count():
            self.stage.setCurrentIndex(index)
            layer = stages(self.sheet.depth)[self.stage.currentText()].layer
            self.select(*((layer, 0, 0) if layer not in (0, self.selected[0]) else self.selected))

    def select(self, layer: int, j: int, i: int) -> None:
        """Look at weight i of a unit; −1 is its bias. The stage follows to that layer."""
        if not (sheet := self.sheet):
            return
        layer = min(max(layer, 1), sheet.depth)
        units, weights = sheet.w[layer].shape
        self.selected = layer, j, i = layer, min(j, units - 1), min(i, weights - 1) % weights
        order = list(stages(sheet.depth).values())
        phase = order[self._index].phase
        if order[self._index].layer not in (0, layer):
            phase = "forward" if phase == "loss" else phase
            self.stage.setCurrentIndex(order.index(Stage(phase, layer)))

        self.back.setEnabled(self._index > 0)
        self.next.setEnabled(phase != "update")
        self.apply.setEnabled(phase == "update")
        self.diagram.show_numbers(self._known_numbers(sheet, phase, layer), self.selected)
        arguments = {"loss": (), "forward": (layer, j), "delta": (layer, j)}.get(
            phase, self.selected
        )
        self.formula.show_lines(getattr(formulas, phase)(sheet, *arguments))
        self.check.show_lines(formulas.check(sheet, *self.selected))
        self._fill_table(sheet)

    @staticmethod
    def _known_numbers(sheet: Worksheet, phase: str, layer: int) -> list[tuple[str, Floats] | None]:
        forward_to = layer if phase == "forward" else sheet.depth
        back_to = {"delta": layer, "gradient": 1, "update": 1}.get(phase, math.inf)
        return [
            None if k > forward_to else ("δ", sheet.delta[k]) if k >= back_to else ("a", sheet.a[k])
            for k in range(sheet.depth + 1)
        ]

    def _fill_table(self, sheet: Worksheet) -> None:
        layer, j, i = self.selected
        inputs = np.append(sheet.a[layer - 1], 1)
        columns = (sheet.w[layer][j], inputs, sheet.gradient[layer][j], sheet.updated[layer][j])
        names = [f"unit {k}" for k in range(1, len(inputs))]
        for widget in (self.table, self.unit):
            widget.blockSignals(True)
        self.unit.setMaximum(len(sheet.w[layer]))
        self.unit.setValue(j + 1)
        self.table.setRowCount(len(inputs))
        self.table.setVerticalHeaderLabels(
            [*(sheet.model.unit_names()[0] if layer == 1 else names), "bias"]
        )
        for (column, row), value in np.ndenumerate(columns):
            if not (item := self.table.item(row, column)):
                self.table.setItem(row, column, item := QTableWidgetItem())
                if column:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
            item.setText(f"{value + 0.0:.6g}")
        if self.table.currentRow() != i:
            self.table.setCurrentCell(i, 0)
        for widget in (self.table, self.unit):
            widget.blockSignals(False)

    def _take_typed_weight(self, row: int, column: int) -> None:
        item: Any = self.table.item(row, column)
        value = read_number(item.text(), float)
        if self.sheet and isinstance(value, float) and abs(value) <= _LARGEST:
            self.page.edit(model=self.sheet.model_where(*self.selected[:2], row, value).to_dict())
        else:
            self.note.setText(f"A weight must be a number within ±{_LARGEST:,.0f}.")
            self.select(*self.selected)

    def _apply(self) -> None:
        if self.sheet:
            self.page.edit(model=self.sheet.model_with(self.sheet.updated).to_dict())
            self._go(0)
