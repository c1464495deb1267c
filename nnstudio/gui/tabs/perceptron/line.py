"""Learn a line: one perceptron, down to the arithmetic of a single update."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from nnstudio.arrays import Floats
from nnstudio.data import builtin
from nnstudio.data.drawing import DRAWN
from nnstudio.errors import InputError
from nnstudio.experiments.perceptron.arithmetic import explain
from nnstudio.experiments.perceptron.jobs import soon
from nnstudio.experiments.perceptron.line import LineExperiment
from nnstudio.experiments.perceptron.line_snapshot import WIDEST_MARGIN, LineSnapshot
from nnstudio.experiments.perceptron.model import Perceptron, input_names
from nnstudio.files.json_files import load_model
from nnstudio.gui.pen import Pen
from nnstudio.gui.tabs.perceptron.projection import Projection
from nnstudio.gui.tabs.perceptron.two_classes import DATA, TwoClassPage
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.views.heatmap import HeatmapView, Panel
from nnstudio.gui.views.line import LineView
from nnstudio.gui.widgets import Card, above, beside, button, label
from nnstudio.runs.run import Run

HINT = "Present one example to see the arithmetic of its update."


def present(run: Run, until_change: bool) -> None:
    """Present one example or, for a moment at most, all up to one that changes the weights."""
    experiment, deadline = cast(LineExperiment, run.experiment), soon()
    run.advance(one_tick=True)
    while until_change and not (experiment.just_changed or experiment.stop):
        run.advance(one_tick=True)
        if time.perf_counter() > deadline:
            return


class LinePage(TwoClassPage):
    experiment_type = LineExperiment

    def __init__(self) -> None:
        super().__init__([*DATA, DRAWN])
        self.boundary, self.accuracy, self.weights = LineView(), CurveView(), HeatmapView()
        self.boundary.dragged.connect(self.move_line)
        self.boundary.resized.connect(lambda: self.redraw(summary=False))
        self.pen = Pen(self, self.boundary, most_classes=2)
        self._projection: tuple[int, Projection] | None = None  # and its run's generation

        self.arithmetic = label(HINT)
        self.arithmetic.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.arithmetic.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.arithmetic.setMinimumHeight(6 * self.fontMetrics().lineSpacing() + 4)
        self.example_button = button(
            "One example", "Present the next example", lambda: self.present(until_change=False)
        )
        self.change_button = button(
            "Next change",
            "Present examples until one changes the weights",
            lambda: self.present(until_change=True),
        )
        update = Card("Update", self.arithmetic, self.example_button, self.change_button)
        right = above(
            (update, 5), (Card("Accuracy", self.accuracy), 7), (Card("Weights", self.weights), 4)
        )
        views = beside((Card("Decision boundary", self.boundary, self.pen), 4), (right, 3))
        self.arrange(views, self.picker, self.class_chooser)

    @property
    def _rule(self) -> str:
        return self.choices.get("rule", "classic")

    def defaults(self) -> dict[str, Any]:
        """A gate gets a frame for each update. In 50 steps it would be learned unseen."""
        is_gate = self.data.is_builtin and self.data.name in builtin.GATES
        slowly = is_gate and self._rule not in WIDEST_MARGIN
        return {"steps": 1, "max_phases": 300} if slowly else {}

    def fixed(self) -> Mapping[str, tuple[Any, str]]:
        unused = {"lr": (1.0, "only the classic rule has a rate to choose")}
        return {**super().fixed(), **(unused if self._rule != "classic" else {})}

    def natural_pace(self, steps: int) -> float:
        return max(36, min(steps, 2000) / 10)

    def show_data(self) -> None:
        super().show_data()
        self.pen.show_data()
        if len(self.data.schema.classes) > 2:
            self.pen.hide()
            self.boundary.set_drawable(False)

    def present(self, until_change: bool) -> None:
        self.worker.play(False)
        self._make_room(1)
        self.worker.ask(lambda run: present(run, until_change))

    def move_line(self, line: Floats) -> None:
        """Keep |w|, so that the next update moves the line about as far as the last one did."""
        assert self.frame
        snapshot = self.frame.snapshot
        *weights, bias = (line * (snapshot.length or 1)).tolist()
        self.worker.play(False)
        self.edit(model={"weights": weights, "bias": bias})

    def draw(self, snapshot: LineSnapshot) -> None:
        assert self.frame
        if not self._projection or self._projection[0] != self.frame.generation:
            self._projection = self.frame.generation, Projection(snapshot)
        self._projection[1].draw(self.boundary, snapshot)
        self.accuracy.show_plot(snapshot.plots()[0])
        for each in (self.example_button, self.change_button):
            each.setEnabled(self.transport.isEnabled())  # a lesson may be holding the run
        self.arithmetic.setText("\n".join(explain(snapshot)) or HINT)
        model = snapshot.model
        names = [*input_names(model.schema), "bias"]
        title = ",  ".join(names) if len(names) <= 3 else "one for each input, then the bias"
        values = np.append(model.weights, model.bias)[None]
        self.weights.show_panels([Panel(title, values, ["weight"], names)])

    def summarize(self, snapshot: LineSnapshot) -> tuple[str, bool]:
        if snapshot.stop == "no-data":
            return "Click on the plot to add points. Choose their class above it.", False
        wrong, rows = len(snapshot.mistaken), len(snapshot.data)
        text = f"{rows - wrong:,} of {rows:,} right ({snapshot.accuracy:.1%}). {snapshot.verdict}"
        if len(snapshot.support):
            text += f" Its margin is {snapshot.kappa:.4g}."
        if not (snapshot.presented or snapshot.stop or self.guided):
            drag = ", or drag the line by its square handles" * snapshot.data.schema.is_plane
            text += f" Press Train{drag}."
        return text, snapshot.stop == "max-phases" and wrong > 0

    def has_learned(self, snapshot: LineSnapshot) -> bool:
        return snapshot.accuracy == 1

    def model(self) -> Mapping[str, Any]:
        if not self.frame:
            raise InputError("There is no model yet: the engine is still loading.")
        return self.frame.snapshot.model.to_dict()

    def open_model(self, path: Path) -> None:
        """Put a saved perceptron on the current data, to look at it or to train it further."""
        model = load_model(path, Perceptron.from_dict)
        model.weights_for(self.data.schema)  # or refuse it, while the run is still intact
        saved: dict[str, Any] = {"lr": model.learning_rate, "activation": model.activation}
        if model.bias:
            saved["bias"] = True
        if set(model.schema.classes) < set(self.data.schema.classes):
            saved["classes"] = model.schema.classes
        self.choices = self.choices | saved
        self.show_data()
        self.reset()
        self.edit(model=model.to_dict())
