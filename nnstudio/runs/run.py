"""A run: an experiment, what was changed on the way, and the loop that paces it."""

import time
from typing import Any

from pydantic import BaseModel, ConfigDict

from nnstudio.arrays import Floats
from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.experiments.base import Experiment
from nnstudio.runs.checkpoints import Checkpoint, Checkpoints

CHUNK_SECONDS = 0.02


class Edit(BaseModel):
    """One change made while training, and the tick at which it was made."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    ticks: int
    settings: dict[str, Any] = {}
    stroke: Stroke | None = None
    model: dict[str, Any] | None = None

    def apply(self, experiment: Experiment[Any]) -> None:
        if self.settings:
            settings = experiment.settings.change(**self.settings)
            for name in self.settings:
                if not (declared := settings.declarations()[name]).live:
                    raise InputError(f"{declared.label} cannot change during a run.")
            experiment.adjust(settings)
        if self.stroke:
            experiment.draw(self.stroke)
        if self.model:
            experiment.adopt(self.model)


class Run:
    """The first settings, the first data and the edits are enough to repeat a run exactly.

    So a rewind needs no record of each step: it goes back to a checkpoint and replays.
    """

    def __init__(self, experiment: Experiment[Any]) -> None:
        self.experiment = experiment
        self.first_settings = experiment.settings
        self.first_data = experiment.data
        self.edits: list[Edit] = []
        self.checkpoints: Checkpoints | None = None  # without them, a rewind replays from the start
        self._chunk = 1  # ticks that take about CHUNK_SECONDS

        # After a rewind, what lies ahead until the run branches.
        self._future_edits: list[Edit] = []
        self._future_history: Floats | None = None
        self._future_step = 0

    @property
    def furthest(self) -> int:
        """The last step that this line of the run has reached."""
        return max(self._future_step, self.experiment.step)

    def edit(self, **change: Any) -> None:
        """Change `settings`, draw a `stroke` or take over a `model`, and keep a note of it."""
        self.branch()
        self.repeat(Edit(ticks=self.experiment.ticks, **change))

    def repeat(self, edit: Edit) -> None:
        edit.apply(self.experiment)
        self.edits.append(edit)

    def advance(self, until: int | None = None, one_tick: bool = False) -> None:
        """Train for about CHUNK_SECONDS or just `one_tick`, and not past step `until`."""
        experiment, ticks = self.experiment, 1 if one_tick else self._chunk
        until = experiment.steps if until is None else min(until, experiment.steps)
        if experiment.stop or experiment.step >= until:
            return
        if self._future_edits:
            ticks = min(ticks, self._future_edits[0].ticks - experiment.ticks)
        ticks_before, start = experiment.ticks, time.perf_counter()
        experiment.advance(ticks, until)
        done, seconds = experiment.ticks - ticks_before, time.perf_counter() - start

        if done >= self._chunk or seconds > CHUNK_SECONDS:
            affordable = int(done * CHUNK_SECONDS / max(seconds, 1e-6))
            self._chunk = max(1, min(affordable, 16 * self._chunk))
        if self.checkpoints is not None and self.checkpoints.is_due(seconds, experiment.ticks):
            state = {name: array.copy() for name, array in experiment.state().items()}
            now = Checkpoint(experiment.step, experiment.ticks, len(self.edits), state)
            self.checkpoints.add(now)
        self._repeat_due_edits()

    def finish(self, until: int | None = None) -> None:
        """Train until the experiment stops, or to step `until`."""
        while not self.experiment.stop and (until is None or self.experiment.step < until):
            self.advance(until)

    def rewind(self, step: int) -> None:
        """Jump to the nearest known moment before `step`. Advancing from there replays the run,
        edits included."""
        old = self.experiment
        nearest = self.checkpoints.before(step) if self.checkpoints else None
        if old.step < step and (nearest is None or nearest.ticks <= old.ticks):
            return
        if old.step >= self._future_step:
            self._future_step = old.step
            self._future_history = old.history.complete() if old.history else None

        edits, done = self.edits + self._future_edits, nearest.edits if nearest else 0
        self.experiment = type(old)(self.first_settings, self.first_data)
        self.edits, self._future_edits = [], edits[done:]
        for edit in edits[:done]:
            self.repeat(edit)
        if nearest:
            self.experiment.restore(nearest.state)
            if self.experiment.history and (rows := self._future_history) is not None:
                self.experiment.history.reset(rows[rows[:, 0] <= nearest.step])
        self._repeat_due_edits()

    def replay(self) -> "Run":
        """The same run at its start, ready to make the same edits as it advances."""
        twin = Run(type(self.experiment)(self.first_settings, self.first_data))
        twin._future_edits = list(self.edits)
        twin._repeat_due_edits()
        return twin

    def branch(self) -> None:
        """Forget what lay ahead of a rewound run."""
        if self.checkpoints is not None and self._future_step:
            self.checkpoints.drop_from(self.experiment.ticks)
        self._future_edits, self._future_history, self._future_step = [], None, 0

    def _repeat_due_edits(self) -> None:
        """Back at the furthest step, edits made in the unfinished step after it are due too."""
        ticks, at_the_end = self.experiment.ticks, 0 < self._future_step <= self.experiment.step
        while self._future_edits and (self._future_edits[0].ticks <= ticks or at_the_end):
            self.repeat(self._future_edits.pop(0).model_copy(update={"ticks": ticks}))
