"""The equations of Saad and Solla, integrated in step with a simulation and from its start."""

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Floats, Ints
from nnstudio.experiments.committee.problem import Committee
from nnstudio.experiments.committee.settings import CommitteeSettings

INTEGRAL_WORK = 300  # one I₄ takes about as long as this many products in a dot product


class Theory:
    def __init__(self, student: Committee, teacher: Committee, pairs: Ints) -> None:
        w = np.concatenate([student.w, teacher.w])
        self.state = np.vstack([w @ w.T, np.concatenate([student.v, -teacher.v])])
        self._pairs = pairs

    @staticmethod
    def work(s: CommitteeSettings) -> int:
        """The cost of an epoch at η·N = 1."""
        steps = engine.saad_solla.steps_for(s.p / s.n, 1.0, max(s.k, s.teacher_k))
        return steps * (s.k + 1) ** 2 * (s.k + s.teacher_k) ** 2 * INTEGRAL_WORK

    def advance(
        self,
        s: CommitteeSettings,
        plan: "engine.committee_training.Plan",
        ticks: tuple[int, int],
        epochs: int,
    ) -> Floats:
        """ε_g and the followed overlaps, for each of the epochs that end within these ticks."""
        log, spare = np.empty((epochs, 1 + len(self._pairs))), np.zeros((3, *self.state.shape))
        course = (s.p / s.n, s.eta * s.n)
        engine.saad_solla.integrate(plan, self.state, s.k, course, ticks, spare, self._pairs, log)
        return log
