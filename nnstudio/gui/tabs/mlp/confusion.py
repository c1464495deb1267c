"""The confusion matrix of a run, and the rows that lie behind each of its cells."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Signal

from nnstudio.arrays import Ints
from nnstudio.data.dataset import Dataset
from nnstudio.experiments.mlp.model import choose
from nnstudio.experiments.mlp.snapshot import Snapshot, thinned
from nnstudio.gui.views.confusion import ConfusionView
from nnstudio.gui.widgets import Card, Choice


class Verdicts(NamedTuple):
    """Some rows of the data, each with its true class and the one that the network gave it."""

    title: str
    data: Dataset
    rows: Ints
    true: Ints
    predicted: Ints


class ConfusionCard(Card):
    changed = Signal()  # the user has picked another cell, or the other side of the split

    def __init__(self) -> None:
        self.matrix = ConfusionView()
        self.side = Choice("Rows", "Which rows to count")
        self.side.addItems(["validation", "training"])
        super().__init__("Confusion", self.matrix, self.side)
        self._shown: tuple[Snapshot, dict[str, Any]] | None = None
        self._rows: Ints = np.arange(0)
        self._wants_training = False
        self.side.activated.connect(self._change_side)
        self.matrix.clicked.connect(self.changed)

    def show_report(self, snapshot: Snapshot, report: dict[str, Any]) -> None:
        self._shown = snapshot, report
        training = self._wants_training or not report["validation"]
        self.side.setCurrentIndex(int(training))
        self.side.setEnabled(bool(report["validation"]))
        scores = report["train" if training else "validation"]
        if not scores or "confusion" not in scores:
            self.matrix.show_scores(None)
            return
        rows = snapshot.problem.training if training else snapshot.problem.validation
        self._rows = thinned(rows, scores["rows"])  # the very rows that the report counted
        sampled = len(self._rows) < len(rows)
        self.matrix.show_scores(scores, f"sample of {len(self._rows):,}" if sampled else "")

    def verdicts(self) -> Verdicts:
        """The rows of the selected cell or, with none selected, all that are misclassified."""
        assert self._shown
        snapshot, rows = self._shown[0], self._rows
        data = snapshot.problem.data
        true, predicted = data.y[rows, 0].astype(int), choose(snapshot.outputs(rows))
        title, wanted = "Misclassified", true != predicted
        if cell := self.matrix.selected:
            title = "“{}” predicted as “{}”".format(*(data.schema.classes[k] for k in cell))
            wanted = (true == cell[0]) & (predicted == cell[1])
        title = f"{title}: {np.count_nonzero(wanted):,}"
        return Verdicts(title, data, rows[wanted], true[wanted], predicted[wanted])

    def _change_side(self, index: int) -> None:
        self._wants_training = bool(index)
        if self._shown:
            self.show_report(*self._shown)
            self.changed.emit()
