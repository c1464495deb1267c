"""Many trials: how long the perceptron takes, from one random start to another."""

from typing import Any

from nnstudio.experiments.perceptron.trials import TrialsExperiment, TrialsSnapshot
from nnstudio.gui.tabs.perceptron.two_classes import DATA, TwoClassPage
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.widgets import Card, beside


class TrialsPage(TwoClassPage):
    experiment_type = TrialsExperiment

    def __init__(self) -> None:
        super().__init__(DATA)
        self.histogram, self.accuracy = CurveView(), CurveView()
        cards = Card("Phases to converge", self.histogram), Card("Mean accuracy", self.accuracy)
        self.arrange(beside(*((card, 1) for card in cards)), self.picker, self.class_chooser)

    def defaults(self) -> dict[str, Any]:
        """Short phases spread the histogram of a gate over more than two bars."""
        return {"trials": 500} | ({"steps": 10} if len(self.data) <= 4 else {})

    def natural_pace(self, steps: int) -> float:
        return max(5, steps / 3)

    def draw(self, snapshot: TrialsSnapshot) -> None:
        for view, plot in zip((self.histogram, self.accuracy), snapshot.plots(), strict=True):
            view.show_plot(plot)

    def summarize(self, snapshot: TrialsSnapshot) -> tuple[str, bool]:
        if not snapshot.trials:
            return "Press Train to run the trials, each from new random weights.", False
        return snapshot.summary(), snapshot.converged < snapshot.trials

    def has_learned(self, snapshot: TrialsSnapshot) -> bool:
        return snapshot.converged == snapshot.settings.trials
