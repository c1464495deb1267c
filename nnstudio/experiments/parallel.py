"""Share independent jobs among the cores. Kernels release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_THREADS = 1024
_threads = 0


def use_threads(count: int) -> None:
    """0 stands for one thread for each core."""
    global _threads
    _threads = count


def threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _threads or cores or 1


@cache
def _pool(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count)


def each(function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """Results in the order of the jobs. If each job has its own seed, threads cannot matter."""
    if threads() == 1 or len(jobs) == 1:
        return [function(job) for job in jobs]
    return list(_pool(threads()).map(function, jobs))
