"""The committee machine as a stepper: every run of every variant, advanced side by side."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Array, Floats, Ints
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.committee import curves
from nnstudio.experiments.committee.problem import Committee, padded_zeros, prepare, unit_vectors
from nnstudio.experiments.committee.settings import PRESETS, CommitteeSettings
from nnstudio.experiments.committee.snapshot import Snapshot
from nnstudio.experiments.committee.theory import Theory
from nnstudio.experiments.history import History
from nnstudio.settings import Seeded

MAX_WEIGHTS = 2_000_000  # of all students together
MAX_LOGGED = 2**18  # epochs × students in one call of the kernel

# Work is counted in the products of a dot product.
TICK_WORK = 5_000_000  # about a millisecond
UNIT_WORK = 100  # for g(x)
DEVIATE_WORK = 30  # for one component of a fresh example


class CommitteeExperiment(Experiment[CommitteeSettings]):
    """Without data, a teacher makes the examples. All students share the same ones."""

    command = "committee"
    settings_type: ClassVar[type[Seeded]] = CommitteeSettings
    history: History

    def __init__(self, settings: CommitteeSettings, data: Dataset | None = None) -> None:
        super().__init__(settings, data)
        s = settings
        if s.fresh and data is not None:
            raise InputError("Fresh examples (--fresh) come from a teacher, not from a table.")
        if s.fresh and s.compare_p:
            raise InputError("With fresh examples there is no training set whose size P to vary.")
        self.problem = prepare(s, data)
        self._students = self._enrol()
        self._ticks = np.zeros(1, np.int64)
        self._errors = np.full(
            (2, len(s.variants), s.runs), np.nan
        )  # E and E_gen, as last measured
        self._diverged = np.zeros(1, bool)

        teacher = self.problem.teacher
        overlaps = curves.followed(s, teacher is not None)
        self._pairs = curves.pairs(overlaps, s.k)
        self.history = History(curves.columns(s, overlaps))
        self._teacher = (teacher or self._student()).machine()  # unused with a table
        self._theory = None
        if teacher and s.has_theory:
            self._theory = Theory(self._student(), teacher, self._pairs)
        self._ticks_per_epoch = 1 + self._work_per_epoch() // TICK_WORK

    def _enrol(self) -> "engine.committee_training.Students":
        """Run r starts alike in every variant, so that the variants differ only in P or η."""
        s, n, training = self.settings, self.problem.n, engine.committee_training
        count = len(s.variants) * s.runs
        if (weights := count * s.k * engine.simd.padded(n)) > MAX_WEIGHTS:
            raise InputError(
                f"{count:,} students of {s.k} units and {n:,} inputs need room for {weights:,}"
                f" weights. The limit is {MAX_WEIGHTS:,}; ask for fewer runs."
            )
        w, sound_w = padded_zeros(2, count, s.k, n)
        v, sound_v = padded_zeros(2, count, s.k)
        random = padded_zeros(count, 1).view(np.uint64)  # padded, to keep threads apart
        for_weights, for_order = np.random.default_rng([s.seed, 2]).spawn(2)
        starts = unit_vectors(s.runs * s.k, n, for_weights).reshape(s.runs, s.k, n)
        w[..., :n] = sound_w[..., :n] = np.tile(starts, (len(s.variants), 1, 1))
        v[:, : s.k] = sound_v[:, : s.k] = 1
        random[:, 0] = np.tile(
            for_order.integers(2**64, size=s.runs, dtype=np.uint64), count // s.runs
        )
        tally = np.zeros(count, training.TALLY)
        tally["error"], tally["boost"] = np.inf, 1
        p, eta = (np.repeat(values, s.runs) for values in zip(*s.variants, strict=True))
        return training.Students(p, eta, w, v, sound_w, sound_v, tally, random)

    def _work_per_epoch(self) -> int:
        s, n = self.settings, self._students.w.shape[2]
        response = s.k * (n + UNIT_WORK)
        step = 3 * response + s.fresh * (n * DEVIATE_WORK + s.teacher_k * (n + UNIT_WORK))
        work = sum(p * step + s.q * response for p, _ in s.variants) * s.runs
        return work + (Theory.work(s) if self._theory else 0)

    @classmethod
    def load_kernels(cls) -> None:
        settings = CommitteeSettings.make(**PRESETS["theory"] | {"n": 2, "p": 1, "q": 1})
        CommitteeExperiment(settings).advance(1, 1)

    @property
    def ticks(self) -> int:
        return int(self._ticks[0])

    @property
    def step(self) -> int:
        return max(self.ticks // self._ticks_per_epoch - 1, 0)

    @property
    def steps(self) -> int:
        return self.settings.epochs

    @property
    def stop(self) -> str | None:
        if self._diverged[0]:
            return "diverged"
        return "epochs" if self.step >= self.steps else None

    def advance(self, ticks: int, until: int) -> None:
        per_epoch, start = self._ticks_per_epoch, self.ticks
        first = start // per_epoch
        last = min(until, first + MAX_LOGGED // self._errors.size)
        end = min(start + ticks, (last + 1) * per_epoch)
        before = {name: array.copy() for name, array in self.state().items()}
        rows, errors = self._train(start, end)
        blown = np.flatnonzero(np.isnan(errors[:, 0, 0]).any(axis=-1))
        if len(blown):  # the others have run on past that epoch: do it again, and stop there
            super().restore(before)
            rows, errors = self._train(start, (first + int(blown[0]) + 1) * per_epoch)
            self._diverged[0] = True
        if len(rows):
            if first == 0:  # after a rewind to step 0, its row may be there already
                self.history.reset(rows[:0])
            self._errors[...] = errors[-1]
            self.history.extend(rows)

    def _train(self, start: int, end: int) -> tuple[Floats, Floats]:
        """For each epoch that ends: a row of history, and `errors[E or E_gen, variant, run]`."""
        s, problem, training = self.settings, self.problem, engine.committee_training
        per_epoch, count = self._ticks_per_epoch, len(self._students.p)
        epochs = end // per_epoch - start // per_epoch
        schedule = int(training.Schedule[s.schedule.upper()])
        plan = training.Plan(
            s.q,
            per_epoch,
            self._teacher.unit,
            schedule,
            s.half_life,
            s.adaptive_v,
            s.fresh,
            s.noise,
        )
        examples = engine.committee.Examples(problem.xi, problem.tau)
        overlaps = np.empty((epochs, len(self._pairs)))
        log = training.Log(np.empty((epochs, 3, count)), overlaps, self._pairs)

        def teach(chosen: Ints) -> None:
            desk = training.desk(s.k, len(self._teacher.w), problem.n)
            training.train(
                plan, self._students, chosen, examples, self._teacher, desk, (start, end), log
            )

        threads = min(parallel.threads(), count)
        parallel.each(teach, [np.arange(first, count, threads) for first in range(threads)])
        theory = [self._theory.advance(s, plan, (start, end), epochs)] if self._theory else []
        self._ticks[0] = end

        figures = log.figures.reshape(epochs, 3, len(s.variants), s.runs)
        errors = figures[:, :2] * problem.error_unit
        summary = curves.summarise(start // per_epoch, errors, figures[:, 2, 0])
        return np.column_stack([*summary, overlaps, *theory]), errors

    def _student(self) -> Committee:
        """The first run's, after its last epoch with a finite error."""
        s, students = self.settings, self._students
        w, v = students.sound_w[0, :, : self.problem.n], students.sound_v[0, : s.k]
        return Committee(w.copy(), v.copy(), s.activation)

    def snapshot(self) -> Snapshot:
        named = dict(zip(self.history.columns, self.history.rows.T, strict=True))
        errors = self._errors.copy()
        return Snapshot(
            self.settings, self.problem, self._student(), self.step, self.stop, errors, named
        )

    def report(self) -> dict[str, Any]:
        return self.snapshot().report()

    def adjust(self, settings: CommitteeSettings) -> None:
        self.settings, students = settings, self._students
        students.eta[:] = np.repeat([eta for _, eta in settings.variants], settings.runs)
        if self._diverged[0]:
            self._diverged[0] = False
            students.w[...], students.v[...] = students.sound_w, students.sound_v

    def state(self) -> dict[str, Array]:
        state = self._students._asdict()
        del state["p"], state["eta"]  # these follow from the settings
        state |= {"ticks": self._ticks, "errors": self._errors, "diverged": self._diverged}
        return state | ({"theory": self._theory.state} if self._theory else {})

    def restore(self, state: Mapping[str, Array]) -> None:
        super().restore(state)
        if not 0 <= self.ticks < 2**62:
            raise InputError("its place in the training does not fit its settings")
