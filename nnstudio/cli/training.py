"""What all commands that train have in common: flags, timing, a progress bar and Ctrl-C."""

import argparse
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.experiments.base import Experiment
from nnstudio.files.atomic import check_writable
from nnstudio.files.figures import save_figure
from nnstudio.plots import Plot
from nnstudio.runs.run import Run
from nnstudio.settings import Seeded


def add_training_flags(parser: argparse.ArgumentParser, out: str = "DIR") -> None:
    parser.add_argument("--out", type=Path, metavar=out, help="where to write CSVs and plots")
    parser.add_argument("--no-plot", action="store_true", help="write the CSVs but no plots")
    parser.add_argument("--threads", type=int, default=0, metavar="N", help="default: all cores")


def train(
    args: argparse.Namespace, kind: Any, settings: Seeded, data: Dataset | None = None
) -> tuple[Run, dict[str, Any]]:
    """Run an experiment of the given class to its end. Return the run and its report."""
    prepare(args, kind)
    start = time.perf_counter()
    run = Run(kind(settings, data))
    return run, finish(args, run, start)


def prepare(args: argparse.Namespace, kind: type[Experiment[Any]]) -> None:
    """Refuse now what would otherwise fail after the training, and load the kernels."""
    if not 0 <= args.threads <= parallel.MAX_THREADS:
        raise InputError(f"--threads should be from 1 to {parallel.MAX_THREADS}, or 0 for all.")
    parallel.use_threads(args.threads)
    for flag in ("save", "save_model", "save_run"):
        if path := getattr(args, flag, None):
            check_writable(path)
    if args.out:
        check_writable(args.out if args.out.suffix == ".csv" else args.out / "results")
    kind.load_kernels()


def finish(args: argparse.Namespace, run: Run, start: float) -> dict[str, Any]:
    """Train to the end or to Ctrl-C. The report gains `seconds`, counted from `start`."""
    experiment = run.experiment
    with (
        interruptible() as interrupted,
        progress_bar(experiment.steps, experiment.step_name) as bar,
    ):
        while not experiment.stop and not interrupted.is_set():
            run.advance()
            if bar is not None:
                bar.update(experiment.step - bar.n)
    report = experiment.report()
    if not experiment.stop:
        report["stop"] = "interrupted"
    report["seconds"] = time.perf_counter() - start
    return report


@contextmanager
def interruptible() -> Iterator[threading.Event]:
    """Turn Ctrl-C into an event, so that it cannot land in the middle of a step."""
    interrupted = threading.Event()
    before = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Any]:
    """A tqdm bar on a terminal, and None anywhere else."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, delay=0.5, leave=False) as bar:
        yield bar


def write_plots(args: argparse.Namespace, name: str, plots: Sequence[Plot], title: str) -> None:
    if args.out and not args.no_plot:
        save_figure(args.out / name, plots, title)
