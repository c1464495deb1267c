"""One moment of a committee run, and the results that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.experiments.committee.curves import ERRORS
from nnstudio.experiments.committee.problem import Committee, Problem
from nnstudio.experiments.committee.settings import CommitteeSettings


@dataclass(frozen=True, eq=False)
class Snapshot:
    settings: CommitteeSettings
    problem: Problem
    student: Committee  # of the first run
    epoch: int
    stop: str | None
    errors: Floats  # [E or E_gen, variant, run]
    curves: Mapping[str, Floats]  # the history, by column

    @cached_property
    def baseline(self) -> float:
        """The E_gen of the best constant answer."""
        s = self.settings
        return 0.5 * float(self.problem.tau[s.p : s.p + s.q].var()) * self.problem.error_unit

    @property
    def mean_errors(self) -> tuple[float, float]:
        """E and E_gen, as means over the runs."""
        training, test = self.errors[:, 0].mean(axis=-1)
        return float(training), float(test)

    @cached_property
    def overlaps(self) -> dict[str, Floats]:
        """Q = w·w and, with a teacher, R = w·w* and T = w*·w*."""
        w, teacher = self.student.w, self.problem.teacher
        with np.errstate(over="ignore", invalid="ignore"):
            own = {"Q": w @ w.T}
            return own | ({"R": w @ teacher.w.T, "T": teacher.w @ teacher.w.T} if teacher else {})

    def compared(self, by: str) -> dict[float, int]:
        """Each value of `by`, which is p or eta, in rising order, and the variant that has it."""
        s = self.settings
        first = 1 if by == "p" else 1 + len(s.compare_p)
        found = {value: i for i, value in enumerate(getattr(s, f"compare_{by}"), first)}
        return dict(sorted((found | {getattr(s, by): 0}).items())) if found else {}

    def _scores(self, variant: int) -> dict[str, float]:
        errors = dict(zip(ERRORS, self.errors[:, variant], strict=True))
        means = {name: float(runs.mean()) for name, runs in errors.items()}
        return means | {f"{name}_std": float(runs.std()) for name, runs in errors.items()}

    def report(self) -> dict[str, Any]:
        report = {
            "epochs": self.epoch,
            "stop": self.stop,
            **self._scores(0),
            "baseline": self.baseline,
            "weights": self.student.w.tolist(),
            "v": self.student.v.tolist(),
            "overlaps": {name: matrix.tolist() for name, matrix in self.overlaps.items()},
        }
        if self.settings.scale != "none":
            report["scaling"] = self.problem.preprocessing.model_dump(exclude={"extras"})
        if (theory := self.curves.get("theory_generalization_error")) is not None and len(theory):
            report["theory_generalization_error"] = float(theory[-1])
        for by, key in (("p", "learning_curve"), ("eta", "rates")):
            if compared := self.compared(by):
                report[key] = [{by: value, **self._scores(i)} for value, i in compared.items()]
        return report
