"""An experiment made of many independent cases, such as trials or data sets."""

import threading
import time
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from nnstudio.arrays import Array
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.experiments.base import Experiment, SettingsT
from nnstudio.experiments.perceptron.jobs import Job, Work, soon

Results = tuple[Array, ...]  # each with one row for each case of a batch


class Survey(Experiment[SettingsT]):
    """A case follows from its number and the seed, and cases are recorded strictly in order.

    The state is therefore just the record, whatever the number of threads. These work ahead on
    batches of cases, and `restore` throws that work away. A tick is one case. While a case takes
    longer than a frame, `advance` comes back in time with no tick done.
    """

    length_setting = None

    def __init__(self, settings: SettingsT, data: Dataset | None = None) -> None:
        super().__init__(settings, data)
        self._recorded = np.zeros(1, np.int64)
        self._lock = threading.Lock()
        self._drop_work()

    def _drop_work(self) -> None:
        self._begun = self.step
        self._desks: dict[int, tuple[int, Job[Results]]] = {}  # each thread's batch
        self._finished: dict[int, Results] = {}  # by their first case

    @abstractmethod
    def _batch(self, first: int) -> tuple[int, Work[Results]]:
        """How many cases from `first` on to do together, and the work that does them."""

    @abstractmethod
    def _record(self, first: int, results: Results) -> None:
        """Take in the results of some cases of one batch."""

    def _threads(self) -> int:
        return parallel.threads()

    @property
    def ticks(self) -> int:
        return self.step

    @property
    def step(self) -> int:
        return int(self._recorded[0])

    @property
    def stop(self) -> str | None:
        return "done" if self.step >= self.steps else None

    def advance(self, ticks: int, until: int) -> None:
        goal, deadline = min(self.step + ticks, until), soon()
        self._record_finished(goal)
        if self.step < goal:
            desks = sorted({*range(self._threads()), *self._desks})
            horizon = min(until + len(desks) - 1, self.steps)  # so that every thread has a case
            parallel.each(lambda desk: self._work(desk, horizon, deadline), desks)
            self._record_finished(goal)

    def _work(self, desk: int, until: int, deadline: float) -> None:
        while desk in self._desks or self._take_batch(desk, until):
            first, job = self._desks[desk]
            if job.work_until(deadline):
                self._finished[first] = job.result
                del self._desks[desk]
            if time.perf_counter() >= deadline:
                return

    def _take_batch(self, desk: int, until: int) -> bool:
        with self._lock:
            if self._begun >= until:
                return False
            count, work = self._batch(self._begun)
            self._desks[desk] = self._begun, Job(work)
            self._begun += count
            return True

    def _record_finished(self, goal: int) -> None:
        while (first := self.step) < goal and first in self._finished:
            results = self._finished.pop(first)
            count = min(len(results[0]), goal - first)
            self._record(first, tuple(array[:count] for array in results))
            if count < len(results[0]):
                self._finished[first + count] = tuple(array[count:] for array in results)
            self._recorded += count

    def state(self) -> dict[str, Array]:
        return {"recorded": self._recorded}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        if not 0 <= self.step <= self.steps:
            raise InputError(f"its number of {self.step_name}s does not fit its settings")
        self._drop_work()
