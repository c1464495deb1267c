"""The columns of a committee run's history."""

from dataclasses import dataclass

import numpy as np

from nnstudio.arrays import Floats, Ints
from nnstudio.experiments.committee.settings import CommitteeSettings

FOLLOWED_UNITS = 6  # of student and of teacher, whose overlaps are kept for every epoch
ERRORS = ("error", "generalization_error")
_STATISTICS = ("", "_min", "_max")


@dataclass(frozen=True)
class Overlap:
    matrix: str  # R: a student's unit with a teacher's; Q: with a student's
    row: int
    column: int

    @property
    def name(self) -> str:
        return f"{self.matrix}{self.row + 1}{self.column + 1}"


def followed(s: CommitteeSettings, has_teacher: bool) -> list[Overlap]:
    if not has_teacher:
        return []
    k, m = min(s.k, FOLLOWED_UNITS), min(s.teacher_k, FOLLOWED_UNITS)
    with_teacher = [Overlap("R", i, j) for i in range(k) for j in range(m)]
    return with_teacher + [Overlap("Q", i, j) for i in range(k) for j in range(i, k)]


def pairs(overlaps: list[Overlap], k: int) -> Ints:
    """The two units of each overlap, counting the student's k and then the teacher's."""
    units = [(each.row, each.column + k * (each.matrix == "R")) for each in overlaps]
    return np.array(units, np.int64).reshape(-1, 2)


def columns(s: CommitteeSettings, overlaps: list[Overlap]) -> tuple[str, ...]:
    """In the order of `summarise`, then the overlaps, then the theory."""
    names = ["epoch", "eta", *(error + statistic for statistic in _STATISTICS for error in ERRORS)]
    names += [f"{error}_{i}" for i in range(1, len(s.variants)) for error in ERRORS]
    names += [each.name for each in overlaps]
    if s.has_theory:
        names += [f"theory_{name}" for name in (ERRORS[1], *(each.name for each in overlaps))]
    return tuple(names)


def summarise(first_epoch: int, errors: Floats, eta: Floats) -> list[Floats]:
    """The first columns, from `errors[epoch, E or E_gen, variant, run]` and `eta[epoch, run]`."""
    own, epochs = errors[:, :, 0], np.arange(first_epoch, first_epoch + len(errors), dtype=float)
    others = [errors[:, :, variant].mean(axis=-1) for variant in range(1, errors.shape[2])]
    spread = [own.min(axis=-1), own.max(axis=-1)]
    return [epochs, eta.mean(axis=-1), own.mean(axis=-1), *spread, *others]
