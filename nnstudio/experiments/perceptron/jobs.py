"""Work that can be put down at any moment: a generator that yields often and returns a result."""

import time
from collections.abc import Generator
from typing import Generic, TypeVar

import numpy as np

Result = TypeVar("Result")
Work = Generator[None, None, Result]

SLICE_SECONDS = 0.015


def stream_seed(*keys: int) -> np.uint64:
    """A seed for the kernels that has nothing in common with that of any other keys."""
    return np.random.SeedSequence(keys).generate_state(1, np.uint64)[0]


def soon() -> float:
    return time.perf_counter() + SLICE_SECONDS


class Job(Generic[Result]):
    result: Result  # once done

    def __init__(self, work: Work[Result]) -> None:
        self._work, self.done = work, False

    def work_until(self, deadline: float) -> bool:
        """Return whether it is done."""
        try:
            while not self.done and time.perf_counter() < deadline:
                next(self._work)
        except StopIteration as end:
            self.result, self.done = end.value, True
        return self.done
