"""A run: an experiment, what was changed on the way, and the loop that paces it."""

import time
from typing import Any

from pydantic import BaseModel, ConfigDict

from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.experiments.base import Experiment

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
    """The first settings, the first data and the edits are enough to repeat a run exactly."""

    def __init__(self, experiment: Experiment[Any]) -> None:
        self.experiment = experiment
        self.first_settings = experiment.settings
        self.first_data = experiment.data
        self.edits: list[Edit] = []
        self._chunk = 1  # ticks that take about CHUNK_SECONDS

    def edit(self, **change: Any) -> None:
        """Change `settings`, draw a `stroke` or take over a `model`, and keep a note of it."""
        edit = Edit(ticks=self.experiment.ticks, **change)
        edit.apply(self.experiment)
        self.edits.append(edit)

    def advance(self, until: int | None = None) -> None:
        """Train for about CHUNK_SECONDS, and not past step `until`."""
        experiment = self.experiment
        until = experiment.steps if until is None else min(until, experiment.steps)
        if experiment.stop or experiment.step >= until:
            return
        ticks_before, start = experiment.ticks, time.perf_counter()
        experiment.advance(self._chunk, until)
        done, seconds = experiment.ticks - ticks_before, time.perf_counter() - start
        if done >= self._chunk or seconds > CHUNK_SECONDS:
            affordable = int(done * CHUNK_SECONDS / max(seconds, 1e-6))
            self._chunk = max(1, min(affordable, 16 * self._chunk))

    def finish(self, until: int | None = None) -> None:
        """Train until the experiment stops, or to step `until`."""
        while not self.experiment.stop and (until is None or self.experiment.step < until):
            self.advance(until)
