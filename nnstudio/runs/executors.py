"""Where many independent jobs run: on this computer's threads, or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from nnstudio.errors import InputError

Job = TypeVar("Job")

CONNECT_SECONDS = 10
POLL_SECONDS = 0.03


@dataclass(frozen=True)
class Crew:
    executor: Executor
    width: int  # how many jobs it runs at once
    dismissed: Any  # an event, for long jobs to check, that is set once nobody waits for them
    share: Callable[[Any], Any] = lambda value: value  # hands over what every job needs, once
    is_lost: Callable[[], bool] = lambda: False

    def gather(
        self, work: Callable[..., Any], common: Any, jobs: Iterable[Job], quit: Callable[[], bool]
    ) -> Iterator[tuple[Job, Future[Any]]]:
        """Do `work(common, job, cancelled)` for each job, and yield each as it ends.

        Only a few are submitted ahead, so that a long list costs no memory and ends at once.
        """
        common, waiting = self.share(common), iter(jobs)
        running: dict[Future[Any], Job] = {}
        while not (quit() or self.is_lost()):
            for job in islice(waiting, 4 * self.width - len(running)):
                try:
                    running[self.executor.submit(_do, work, common, job, self.dismissed)] = job
                except Exception:
                    if not self.is_lost():
                        raise
            if not running:
                return
            for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                if not future.cancelled():
                    yield running[future], future
                del running[future]


def _do(work: Callable[..., Any], common: Any, job: Any, dismissed: Any) -> Any:
    return None if dismissed.is_set() else work(common, job, dismissed.is_set)


@contextmanager
def local_threads(count: int) -> Iterator[Crew]:
    """Kernels release the GIL, so threads use every core."""
    with ThreadPoolExecutor(count) as executor:
        crew = Crew(executor, count, threading.Event())
        try:
            yield crew
        finally:
            crew.dismissed.set()


@contextmanager
def dask_cluster(address: str, warm_up: Callable[[], None]) -> Iterator[Crew]:
    """The workers of a scheduler that is already running. Each first calls `warm_up`."""
    try:
        from distributed import Client, Event
    except ImportError:
        raise InputError("--dask needs Dask: pip install 'nnstudio[dask]'.") from None
    if not address.strip():
        raise InputError("--dask needs the address of a scheduler, as in tcp://HOST:8786.")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {cause}.") from None
    with client:
        if not (width := sum(client.nthreads().values())):
            raise InputError(f"The Dask scheduler at {address} has no workers.")
        try:
            client.run(warm_up)
        except ImportError as error:
            raise InputError(f"Every Dask worker needs this nnstudio installed: {error}.") from None

        def share(value: Any) -> Any:
            return client.scatter([value], broadcast=True, hash=False)[0]

        def is_lost() -> bool:
            return client.status != "running"

        crew = Crew(client.get_executor(pure=False), width, Event(client=client), share, is_lost)
        try:
            yield crew
        finally:
            if not is_lost():
                with suppress(OSError):
                    crew.dismissed.set()
