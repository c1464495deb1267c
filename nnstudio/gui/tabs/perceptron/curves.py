"""Capacity and Learn a rule: curves against α that fill in, and a closer look at one point."""

from typing import ClassVar

from nnstudio.experiments.perceptron.capacity import CapacityExperiment, CapacitySnapshot
from nnstudio.experiments.perceptron.curves import Point, typical
from nnstudio.experiments.perceptron.generalization import (
    GeneralizationExperiment,
    GeneralizationSnapshot,
)
from nnstudio.gui.page import Page
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.widgets import Card, Choice, above, beside
from nnstudio.plots import Plot

Snapshot = CapacitySnapshot | GeneralizationSnapshot


class CurvesPage(Page):
    titles: ClassVar[tuple[str, ...]]  # of the curves
    detail_title: ClassVar[str]
    invitation: ClassVar[str]

    def __init__(self) -> None:
        super().__init__()
        self.curves, self.detail = [CurveView() for _ in self.titles], CurveView()
        self.point_chooser = Choice("Point", "The point to look at in detail", 16)
        self.point_chooser.textActivated.connect(self._choose_point)
        self._chosen = ""
        self._listed: list[str] = []
        top = beside(*((Card(*card), 1) for card in zip(self.titles, self.curves, strict=True)))
        self.arrange(above((top, 2), (Card(self.detail_title, self.detail, self.point_chooser), 1)))

    def natural_pace(self, steps: int) -> float:
        return max(20, steps / 3)

    def _choose_point(self, name: str) -> None:
        self._chosen = name
        self.redraw()

    def draw(self, snapshot: Snapshot) -> None:
        for view, plot in zip(self.curves, snapshot.plots(), strict=True):
            view.show_plot(plot)

    def summarize(self, snapshot: Snapshot) -> tuple[str, bool]:
        point = self._list_points(snapshot.points)
        self.detail.show_plot(snapshot.detail(point) if point else Plot("", "", ()))
        return snapshot.summary(point) if point else self.invitation, False

    def _list_points(self, points: tuple[Point, ...]) -> Point | None:
        """Offer the points that there are so far, and return the chosen one."""
        names = [point.name for point in points]
        if names[: len(self._listed)] != self._listed:
            self.point_chooser.clear()
        self.point_chooser.addItems(names[self.point_chooser.count() :])
        self.point_chooser.setEnabled(bool(names))
        self._listed = names
        if not points:
            return None
        point = points[names.index(self._chosen)] if self._chosen in names else typical(points)
        self.point_chooser.setCurrentIndex(points.index(point))
        return point


class CapacityPage(CurvesPage):
    experiment_type = CapacityExperiment
    titles = ("Random labels that are learned, with 95% intervals",)
    detail_title = "Embedding strengths of one run"
    invitation = "Press Train to see how many random labels a perceptron with N inputs can store."

    def has_learned(self, snapshot: CapacitySnapshot) -> bool:
        first, last = snapshot.points[0], snapshot.points[-1]
        return first.means["q_ls"] > 0.9 and last.means["q_ls"] < 0.1


class GeneralizationPage(CurvesPage):
    experiment_type = GeneralizationExperiment
    titles = ("Generalization error", "Stability")
    detail_title = "Stabilities of the examples"
    invitation = "Press Train to let student perceptrons learn from a teacher's labels."

    def has_learned(self, snapshot: GeneralizationSnapshot) -> bool:
        return snapshot.points[-1].means["eps_g"] < 0.15
