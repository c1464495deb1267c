"""The cards of the committee tab. Each is shown when the run has something to put in it."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QVBoxLayout, QWidget

from nnstudio.experiments.committee import plots
from nnstudio.experiments.committee.snapshot import Snapshot
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.views.heatmap import HeatmapView, Panel
from nnstudio.gui.widgets import Card, Choice, above, beside


def _numbered(word: str, count: int) -> list[str]:
    return [f"{word} {number + 1}" for number in range(count)]


def weight_panels(snapshot: Snapshot) -> list[Panel]:
    machines = {"Student": snapshot.student, "Teacher": snapshot.problem.teacher}
    return [Panel(name, m.w, _numbered("unit", len(m.w))) for name, m in machines.items() if m]


def overlap_panels(snapshot: Snapshot) -> list[Panel]:
    students, panels = _numbered("student unit", snapshot.settings.k), []
    for name, whose in (("R", "teacher unit"), ("Q", "student unit")):
        if (matrix := snapshot.overlaps.get(name)) is not None:
            panels.append(Panel(name, matrix, students, _numbered(whose, matrix.shape[1])))
    return panels


def surface_panels(snapshot: Snapshot) -> list[Panel]:
    across = [f"ξ₁ = {value:.2f}" for value in plots.SURFACE_AXIS]
    down = [f"ξ₂ = {value:.2f}" for value in plots.SURFACE_AXIS[::-1]]
    surfaces = plots.surfaces(snapshot).items()
    return [Panel(name, sigma[::-1], down, across) for name, sigma in surfaces]


class CommitteeViews(QWidget):
    changed = Signal()  # the user wants the same run shown in another way

    def __init__(self) -> None:
        super().__init__()
        self.errors, self.overlap_curves, self.bars = CurveView(), CurveView(), CurveView()
        self.learning_curve, self.rates, self.outputs = CurveView(), CurveView(), CurveView()
        self.heatmap = HeatmapView()
        self.overlaps, self.surfaces = (HeatmapView(square_cells=True) for _ in range(2))
        self.heatmap.labels = ("input", "unit")
        self.surfaces.labels = ("ξ₁", "ξ₂")
        self._weights = QStackedWidget()
        self._weights.addWidget(self.bars)
        self._weights.addWidget(self.heatmap)

        self.log_x = self._switch("log t", "A logarithmic time axis spreads out the early epochs")
        self.log_y = self._switch("log E", "A logarithmic axis shows progress once E is small")
        self.log_y.setChecked(True)
        self.matrix = self._choice(
            "Overlap", "R is with the teacher, Q within the student", "R", "Q"
        )
        self.style_chooser = self._choice("Weights as", "How to draw them", "bars", "heatmap")
        self.style_chooser.currentIndexChanged.connect(self._weights.setCurrentIndex)

        self._optional = {
            self.overlap_curves: Card("Specialisation", self.overlap_curves, self.matrix),
            self.surfaces: Card("Output over the two inputs", self.surfaces),
            self.learning_curve: Card("Learning curve", self.learning_curve),
            self.rates: Card("Learning rates", self.rates),
        }
        cards = (Card("Error", self.errors, self.log_x, self.log_y), *self._optional.values())
        top = beside(*((card, 5 if card.view is self.surfaces else 4) for card in cards))
        bottom = beside(
            (Card("Weights", self._weights, self.style_chooser), 4),
            (Card("Output against target", self.outputs), 3),
            (Card("Overlaps", self.overlaps), 3),
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(above((top, 6), (bottom, 5)))
        for view in (self.surfaces, self.learning_curve, self.rates):
            self._optional[view].hide()

    def _switch(self, text: str, help: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setToolTip(help)
        box.clicked.connect(lambda: self.changed.emit())
        return box

    def _choice(self, name: str, help: str, *items: str) -> Choice:
        choice = Choice(name, help, max(map(len, items)))
        choice.addItems(items)
        choice.currentIndexChanged.connect(lambda: self.changed.emit())
        return choice

    def _wanted(self, view: QWidget, wanted: object) -> bool:
        self._optional[view].setVisible(bool(wanted))
        return bool(wanted)

    @np.errstate(all="ignore")  # the weights of a run that is about to diverge are huge
    def show_snapshot(self, snapshot: Snapshot) -> None:
        s, log_x, log_y = snapshot.settings, self.log_x.isChecked(), self.log_y.isChecked()
        self.errors.show_plot(plots.errors(snapshot, log_x, log_y))
        if self._wanted(self.overlap_curves, snapshot.problem.teacher and len(s.variants) == 1):
            matrix = self.matrix.currentText()
            self.overlap_curves.show_plot(plots.overlaps(snapshot, matrix, log_x))
        if self._wanted(self.surfaces, snapshot.problem.n == 2):
            self.surfaces.show_panels(surface_panels(snapshot))
        if self._wanted(self.learning_curve, s.compare_p):
            self.learning_curve.show_plot(plots.learning_curve(snapshot, log_y))
        if self._wanted(self.rates, s.compare_eta):
            self.rates.show_plot(plots.rates(snapshot, log_x, log_y))

        if self.style_chooser.currentText() == "bars":
            self.bars.show_plot(plots.weights(snapshot))
        else:
            self.heatmap.show_panels(weight_panels(snapshot))
        self.outputs.show_plot(plots.outputs(snapshot))
        panels = overlap_panels(snapshot)
        across = "teacher's (R) or student's (Q) unit" if len(panels) > 1 else "student's unit"
        self.overlaps.labels = (across, "student's unit")
        self.overlaps.show_panels(panels, max(1, *(abs(panel.values).max() for panel in panels)))
