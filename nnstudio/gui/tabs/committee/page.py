"""The committee-machine tab: a student learns from a teacher or a table, one example at a time."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.committee.experiment import CommitteeExperiment
from nnstudio.experiments.committee.settings import (
    PRESETS,
    TABLE_ONLY,
    TEACHER_ONLY,
    CommitteeSettings,
    rates_to_compare,
    sizes_to_compare,
    suggested,
)
from nnstudio.experiments.committee.snapshot import Snapshot
from nnstudio.files.tables.imports import without_flags
from nnstudio.gui.data_picker import invitation
from nnstudio.gui.form import add_row, form_layout
from nnstudio.gui.tabs.committee.picker import SourcePicker
from nnstudio.gui.tabs.committee.views import CommitteeViews
from nnstudio.gui.tabs.remedies import RemedyPage
from nnstudio.gui.widgets import Choice, button
from nnstudio.runs.committee_doctor import diagnose
from nnstudio.settings import Seeded

SLOW_MOTION = 10  # a teacher's suggested η is divided by this, so that the plateau can be watched
_TITLES = {
    "course": "Course: η = 0.05",
    "overfitting": "Overfitting: P = 100",
    "plateau": "A long plateau",
    "theory": "Saad–Solla theory",
    "surfaces": "Surfaces: N = 2",
}
_SIZES = ("p", "q", "compare_p")


class CommitteePage(RemedyPage):
    experiment_type = CommitteeExperiment
    views: CommitteeViews

    def __init__(self) -> None:
        super().__init__()
        self.picker, self.views = SourcePicker(self), CommitteeViews()
        self.views.changed.connect(lambda: self.redraw())
        self.presets = Choice("Preset", "Settings that show something worth seeing")
        self.presets.addItem("Defaults")
        for name, title in _TITLES.items():
            self.presets.addItem(title, name)
        self.presets.activated.connect(lambda index: self.use_preset(self.presets.itemData(index)))
        self.presets.setPlaceholderText("Your own")
        self.comparisons = {
            "compare_p": self._comparison("compare_p", "Learning curve", "several values of P"),
            "compare_eta": self._comparison("compare_eta", "Compare η", "several learning rates"),
        }

        controls, buttons = QWidget(), QHBoxLayout()
        layout = form_layout(controls)
        add_row(layout, "Preset", self.presets)
        for each in self.comparisons.values():
            buttons.addWidget(each)
        layout.addRow(buttons)
        self.arrange(self.views, self.picker, controls)

    def _comparison(self, name: str, text: str, what: str) -> QPushButton:
        help = f"Train with {what} side by side. Press again to go back to one."
        result = button(text, help, lambda: self.compare(name))
        result.setCheckable(True)
        return result

    def defaults(self) -> dict[str, Any]:
        try:
            values = suggested(self.data, self.choices) | {"epochs": 200}
        except InputError:  # a bad choice or an unfit table, which is refused further on
            return {}
        if self.data is None:
            values["eta"] = float(f"{values['eta'] / SLOW_MOTION:.2g}")
        return values

    def fixed(self) -> Mapping[str, tuple[Any, str]]:
        usual = CommitteeSettings()
        if self.data is not None:
            return {name: (getattr(usual, name), "there is no teacher") for name in TEACHER_ONLY}
        fixed = {name: (getattr(usual, name), "it is for tables") for name in TABLE_ONLY}
        if self.choices.get("fresh"):
            fixed["compare_p"] = ((), "fresh examples make no training set")
        return fixed

    def natural_pace(self, steps: int) -> float:
        return max(1, min(steps, 2000) / 5)

    def show_data(self) -> None:
        self.picker.show_data()
        self.form.show_only_if(self.data is None, TEACHER_ONLY)
        self.form.show_only_if(self.data is not None, TABLE_ONLY)

    def open_data(self, path: Path) -> None:
        self.picker.open(path)

    def use_data(self, data: Dataset | None) -> None:
        """P and Q, of a preset for instance, stay if the new table has that many examples."""
        s = self.settings
        fits = data is not None and s.largest_p + s.q <= len(data)
        stale = TABLE_ONLY if fits and self.data is None else (*TABLE_ONLY, *_SIZES)
        self.choices = {name: value for name, value in self.choices.items() if name not in stale}
        super().use_data(data)

    def follow(self, settings: Seeded, data: Dataset | None) -> None:
        super().follow(settings, data)
        if data is not None:  # the suggestions for P and Q each depend on the other
            self.choices |= settings.model_dump(include={"p", "q"})
            self._work_out_settings()

    def use_preset(self, name: str | None) -> None:
        preset = PRESETS[name] if name else {}
        self.choices = {"seed": self.settings.seed} | preset
        super().use_data(None if preset.keys() & TEACHER_ONLY else self.data)

    def compare(self, name: str) -> None:
        """Start the comparison that the named setting holds, or end it."""
        s = self.settings
        if getattr(s, name):
            self.choose({name: ()})
            return
        values = sizes_to_compare(s, self.data) if name == "compare_p" else rates_to_compare(s)
        self.choose({name: values})
        self.worker.play(True)

    def draw(self, snapshot: Snapshot) -> None:
        self.views.show_snapshot(snapshot)
        for name, each in self.comparisons.items():
            each.setChecked(bool(getattr(snapshot.settings, name)))
        self.comparisons["compare_p"].setEnabled(not snapshot.settings.fresh)
        own = {name: value for name, value in self.choices.items() if name != "seed"}
        presets = [{}, *(PRESETS[name] for name in _TITLES)]
        self.presets.setCurrentIndex(presets.index(own) if own in presets else -1)

    def summarize(self, snapshot: Snapshot) -> tuple[str, bool]:
        # Every student starts out worse than the baseline.
        settled = snapshot.stop or snapshot.epoch >= snapshot.settings.epochs / 4
        findings = diagnose(snapshot) if settled else []
        self.offer_remedy(findings if snapshot.stop else [])
        if findings:
            words = [finding.message for finding in findings]
            if [finding.code for finding in findings] == ["no-better-than-baseline"]:
                words.insert(0, f"E = {snapshot.mean_errors[0]:.3g}.")  # it names only E_gen
            return " ".join(words), True
        if not snapshot.epoch:
            of_table = self.data.notes if self.data is not None else ()
            notes = (without_flags(n) for n in snapshot.problem.notes if n not in of_table)
            return " ".join((invitation(self), *notes)).strip(), False
        (error, test_error), s = snapshot.mean_errors, snapshot.settings
        text = f"E = {error:.3g} and E_gen = {test_error:.3g}"
        text += f", as means of {s.runs} runs" * (s.runs > 1)
        text += f"; a constant answer scores {snapshot.baseline:.3g}."
        if s.adaptive_v:
            text += " v = " + ", ".join(f"{v:.3g}" for v in snapshot.student.v[:8])
            text += ", …" if s.k > 8 else "."
        return "Finished. " * bool(snapshot.stop) + text, False

    def has_learned(self, snapshot: Snapshot) -> bool:
        return snapshot.mean_errors[1] < 0.01 * snapshot.baseline
