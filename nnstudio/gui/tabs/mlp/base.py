"""What all pages that train an MLP share: curves, weights, scores and model files."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox

from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.mlp.model import Model, output_count
from nnstudio.experiments.mlp.settings import unusable
from nnstudio.experiments.mlp.snapshot import Snapshot
from nnstudio.files.json_files import load_model
from nnstudio.gui.data_picker import invitation
from nnstudio.gui.tabs.remedies import RemedyPage
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.widgets import Card
from nnstudio.runs.doctor import Finding, diagnose

BUDGET = 30_000_000  # multiplications that one view may spend on a frame: about a millisecond

_ENDINGS = {
    "epochs": "Finished. ",
    "target": "Reached the target accuracy. ",
    "patience": "Stopped improving; these are the best weights. ",
}


def _affordable_rows(snapshot: Snapshot) -> int:
    return min(max(BUDGET // snapshot.model.weight_count, 32), 6000)


class NetworkPage(RemedyPage):
    trains_network = True
    data: Dataset

    def __init__(self, data: Dataset, skip: Collection[str] = ()) -> None:
        super().__init__(data, skip)
        self.loss, self.accuracy = CurveView(), CurveView()
        self.log_loss = QCheckBox("log")
        self.log_loss.setToolTip("A logarithmic axis shows progress once the loss is small")
        self.log_loss.toggled.connect(lambda: self.redraw())
        self.loss_card = Card("Loss", self.loss, self.log_loss)
        self.accuracy_card = Card("Accuracy", self.accuracy)
        self._opened: int | None = None  # the generation of a run that began from a model file

    def fixed(self) -> Mapping[str, tuple[Any, str]]:
        return unusable(self.data)

    def draw(self, snapshot: Snapshot) -> None:
        plots = snapshot.plots(self.log_loss.isChecked())
        self.accuracy_card.setVisible(len(plots) > 1)
        for view, plot in zip((self.loss, self.accuracy), plots, strict=False):
            view.show_plot(plot)

    def summarize(self, snapshot: Snapshot) -> tuple[str, bool]:
        self.offer_remedy([])
        if snapshot.stop == "no-data":
            return "Click on the plot to add points. Choose their class above it.", False
        most_rows = _affordable_rows(snapshot)
        report = snapshot.report(most_rows)
        self.show_report(snapshot, report)
        if not (snapshot.epoch or snapshot.stop or self._opened == self.worker.generation):
            return invitation(self), False

        form = "{accuracy:.1%} right" if snapshot.model.schema.classes else "R² {r2:.3f}"
        sides = [
            f"{name} {form.format(**scores)}, loss {scores['loss']:.3g}"
            + (f" (a sample of {most_rows:,} rows)" if len(rows) > most_rows else "")
            for name, scores, rows in (
                ("Training:", report["train"], snapshot.problem.training),
                ("Validation:", report["validation"], snapshot.problem.validation),
            )
            if scores
        ]
        text = _ENDINGS.get(snapshot.stop or "", "") + ". ".join(sides) + "."
        if not snapshot.stop or not (findings := diagnose(snapshot, report)):
            return text, False
        self.offer_remedy(findings)
        words = [] if snapshot.stop == "diverged" else [text]
        words += [finding.message for finding in findings[:2]]
        return " ".join(words + ["More in Explore > Doctor."] * (len(findings) > 2)), True

    def examine(self) -> list[Finding]:
        """What the doctor finds in the frame on screen, whether or not its run has ended."""
        assert self.frame
        snapshot = self.frame.snapshot
        return diagnose(snapshot, snapshot.report(_affordable_rows(snapshot)))

    def show_report(self, snapshot: Snapshot, report: dict[str, Any]) -> None:
        """Refresh the views that need scores."""

    def has_learned(self, snapshot: Snapshot) -> bool:
        scores = snapshot.scores(snapshot.problem.judged)
        return scores is not None and scores["accuracy"] > max(0.95, snapshot.baseline)

    def model(self) -> Mapping[str, Any]:
        if not self.frame:
            raise InputError("There is no model yet: the engine is still loading.")
        return self.frame.snapshot.model.to_dict()

    def open_model(self, path: Path) -> None:
        """Put a saved network on the current data, to look at it or to train it further."""
        model, schema = load_model(path, Model.from_dict), self.data.schema
        if not model.suits(schema) or model.sizes[-1] != output_count(schema):
            names = ", ".join(feature.name for feature in model.schema.features[:4])
            raise InputError(
                f"{path.name} was trained on other data ({len(model.schema.features)} features:"
                f" {names}). Open that data first, then the model."
            )
        shape: dict[str, Any] = {
            "hidden": model.sizes[1:-1],
            "activation": model.activation,
            "extras": model.preprocessing.extras,
        }
        if model.sizes[-1] > 1:
            shape["loss"] = "cross-entropy" if model.output == "softmax" else "mse"
        self.hold(shape)
        self.reset()
        self._opened = self.worker.generation
        self.edit(model=model.to_dict())
