"""One perceptron as a stepper. A tick presents one example; a step is a phase."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Array, Floats
from nnstudio.data import builtin
from nnstudio.data.dataset import Dataset
from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.history import History
from nnstudio.experiments.perceptron import separability
from nnstudio.experiments.perceptron.jobs import Job, soon, stream_seed
from nnstudio.experiments.perceptron.line_snapshot import WIDEST_MARGIN, LineSnapshot, Update
from nnstudio.experiments.perceptron.model import Perceptron, weighted_sums
from nnstudio.experiments.perceptron.problem import examples_of, two_classes
from nnstudio.experiments.perceptron.settings import LineSettings
from nnstudio.settings import Seeded

MAX_PHASES_AT_ONCE = 2**16  # bounds the log that one call of the kernel fills


class LineExperiment(Experiment[LineSettings]):
    command = "perceptron"
    settings_type: ClassVar[type[Seeded]] = LineSettings
    step_name = "phase"
    length_setting = "max_phases"
    data: Dataset
    history: History

    def __init__(self, settings: LineSettings, data: Dataset) -> None:
        super().__init__(settings, data)
        self.history = History(("phase", "accuracy"))
        self._progress = np.zeros(1, engine.phases.PROGRESS)
        self._use(two_classes(data, settings.classes))
        self._student = self._new_student()
        drawn = self._examples.xi.shape[1] if settings.rule == "classic" else 0
        engine.phases.start_at_random(self._student, drawn, stream_seed(settings.seed), 0)
        self._start_from(self._student.w)

    @property
    def _rule(self) -> "engine.perceptron.Rule":
        """But for the classic rule, η only scales w. With η = 1, whole numbers stay exact."""
        s = self.settings
        kind = int(engine.perceptron.Kind[s.rule.upper()])
        return engine.perceptron.Rule(kind, s.lr if s.rule == "classic" else 1.0, 0.0)

    def _use(self, data: Dataset) -> None:
        self.data, self._examples = data, examples_of(data, self.settings.bias)
        self._separable = Job(separability.decide(*self._examples, self.settings.bias))

    def _new_student(self) -> "engine.perceptron.Student":
        return engine.perceptron.new_student(self._rule.kind, *self._examples.xi.shape)

    def _start_from(self, w: Floats) -> None:
        """Go on from these weights, with no memory of how they came about."""
        student, (xi, s) = self._new_student(), self._examples
        student.w[: len(w)] = student.pocket[: len(w)] = w
        student.random[:] = self._student.random
        student.streaks["pocket_errors"] = np.count_nonzero(s * weighted_sums(student.w, xi) <= 0)
        self._student = student
        self._progress[["cursor", "turn", "chosen"]] = (0, 0, -1)
        engine.phases.assess(self._rule, self._examples, student, self._progress)
        if self.step == 0 and len(s):
            self.history.reset(np.array([[0, 1 - self._progress["mistakes"][0] / len(s)]]))

    @classmethod
    def load_kernels(cls) -> None:
        experiment = LineExperiment(LineSettings(), builtin.load("xor"))
        experiment.report()
        experiment.advance(1, 1)

    @property
    def ticks(self) -> int:
        return int(self._progress["steps"][0])

    @property
    def step(self) -> int:
        return int(self._progress["phase"][0])

    @property
    def steps(self) -> int:
        return self.settings.max_phases

    @property
    def stop(self) -> str | None:
        if not len(self.data):
            return "no-data"
        if self._progress["learned"][0]:
            return "converged"
        return "max-phases" if self.step >= self.steps else None

    def advance(self, ticks: int, until: int) -> None:
        if not self._separable.work_until(soon()):
            return  # so that the verdict is in by the time training ends
        if self.settings.rule in WIDEST_MARGIN and self._progress["chosen"][0] < 0:
            engine.perceptron.forget(self._student)  # they build w out of the examples alone
        first, rows = self.step, len(self.data)
        log = np.empty(min(until - first, ticks, MAX_PHASES_AT_ONCE), np.int64)
        plan = engine.phases.Plan(self._rule, self.settings.steps or rows, first + len(log))
        engine.phases.train(plan, self._examples, self._student, self._progress, ticks, log)
        phases = np.arange(first, self.step) + 1
        self.history.extend(np.column_stack([phases, 1 - log[: len(phases)] / rows]))

    @property
    def just_changed(self) -> bool:
        """Whether the last example changed the weights."""
        return bool(self._progress["dx"][0])

    @property
    def _answer(self) -> Floats:
        """The weights that the rule would hand over now."""
        w = self._student.pocket if self.settings.rule == "pocket" else self._student.w
        return w[: self._examples.xi.shape[1]]

    def model(self) -> Perceptron:
        s, w = self.settings, self._answer
        weights, bias = (w[:-1], float(w[-1])) if s.bias else (w, 0.0)
        return Perceptron(weights.copy(), bias, s.lr, s.activation, self.data.schema)

    def _last_update(self) -> Update | None:
        now, (xi, s) = self._progress[0], self._examples
        if (row := int(now["chosen"])) < 0:
            return None
        after = self._student.w[: xi.shape[1]].copy()
        return Update(row, xi[row], s[row], float(now["eta"]), float(now["dx"]), after)

    def snapshot(self) -> LineSnapshot:
        decided = len(self.data) > 0 and self._separable.work_until(soon())
        return LineSnapshot(
            self.settings,
            self.data,
            self._examples,
            self.model(),
            weighted_sums(self._answer, self._examples.xi),
            self._student.x.copy(),
            self._last_update(),
            self.step,
            self.ticks,
            self.stop,
            decided,
            self._separable.result if decided else None,
            self.history.rows,
        )

    def report(self) -> dict[str, Any]:
        if self.stop == "max-phases":
            self._separable.work_until(math.inf)  # already done, unless no phase was allowed
        return self.snapshot().report() | {"accuracy": self.history.complete()[:, 1].tolist()}

    def draw(self, stroke: Stroke) -> None:
        if stroke.label not in (None, 0, 1):
            raise InputError("A perceptron tells only two classes apart.")
        self._use(stroke.apply(self.data))
        self._start_from(self._answer)

    def adopt(self, model: Mapping[str, Any]) -> None:
        other = Perceptron.from_dict(model)
        if other.bias and not self.settings.bias:
            raise InputError("That model has a bias, and Bias (--bias) is switched off.")
        self._start_from(np.append(other.weights_for(self.data.schema), other.bias))

    def state(self) -> dict[str, Array]:
        arrays = self._student._asdict()
        del arrays["overlaps"], arrays["remembered"]  # they follow from the data
        return {"progress": self._progress, **arrays}

    def restore(self, state: Mapping[str, Array]) -> None:
        super().restore(state)
        now, rows = self._progress[0], len(self.data)
        if not (
            0 <= now["turn"] < max(rows, 1)
            and -1 <= now["chosen"] < rows
            and all(0 <= now[name] < 2**62 for name in ("steps", "phase", "cursor"))
        ):
            raise InputError("its place in the data does not fit the data")
