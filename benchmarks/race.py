"""Time a workload's contenders in turn, each in a process of its own.

JAX reads its flags once, at start-up, so it enters once for each set of flags.
"""

import importlib
import multiprocessing
import os
import time
from dataclasses import dataclass

from benchmarks.workload import Workload

MODULES = ["mlp", "xor_grid", "capacity", "committee", "surface", "peak"]
_SMALL_LOOPS = "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000000"
_NO_FUSION = "--xla_cpu_experimental_ynn_fusion_type="
XLA_FLAGS = ["", _SMALL_LOOPS, _NO_FUSION, f"{_SMALL_LOOPS} {_NO_FUSION}"]
ENOUGH_SECONDS = 2.0  # a contender that has used this much in all sits out the remaining repeats


@dataclass(frozen=True)
class Result:
    seconds: float
    score: float


def workloads() -> dict[str, Workload]:
    modules = [importlib.import_module(f"benchmarks.{name}") for name in MODULES]
    return {name: workload for module in modules for name, workload in module.WORKLOADS.items()}


def _serve(pipe, name: str, contender: str) -> None:
    workload = workloads()[name]
    while pipe.recv():
        run = workload.contenders[contender]()
        start = time.perf_counter()
        result = run()
        seconds = time.perf_counter() - start
        pipe.send(Result(seconds, workload.score(result)))


def _start(name: str, contender: str, flags: str):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    os.environ["XLA_FLAGS"] = flags
    process = context.Process(target=_serve, args=(theirs, name, contender), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _time(pipe) -> Result:
    pipe.send(True)
    return pipe.recv()


def race(name: str, contenders: list[str], repeats: int) -> dict[str, Result]:
    """Each contender's best time. The first run, which compiles, is never the best."""
    entries = [(c, flags) for c in contenders for flags in (XLA_FLAGS if c == "jax" else [""])]
    servers = {entry: _start(name, *entry) for entry in entries}
    results = {entry: [_time(pipe)] for entry, (_, pipe) in servers.items()}
    for _ in range(repeats):
        for entry, (_, pipe) in servers.items():
            if sum(result.seconds for result in results[entry][1:]) < ENOUGH_SECONDS:
                results[entry].append(_time(pipe))
    for process, pipe in servers.values():
        pipe.send(False)
        process.join()
    return {
        contender: min(
            (r for (c, _), runs in results.items() if c == contender for r in runs),
            key=lambda result: result.seconds,
        )
        for contender in contenders
    }
