"""What all commands that train have in common: flags, timing, a progress bar and Ctrl-C."""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nnstudio import api
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.files.atomic import check_writable
from nnstudio.files.figures import save_figure
from nnstudio.plots import Plot
from nnstudio.runs.record import Record
from nnstudio.runs.run import Run
from nnstudio.settings import Seeded


def add_training_flags(
    parser: argparse.ArgumentParser, out: str = "DIR", one_run: bool = True
) -> None:
    parser.add_argument("--out", type=Path, metavar=out, help="where to write CSVs and plots")
    parser.add_argument("--no-plot", action="store_true", help="write the CSVs but no plots")
    parser.set_defaults(one_run=one_run)
    if one_run:
        parser.add_argument(
            "--save-run", type=Path, metavar="FILE", help="save the whole run, as in run.nnrun"
        )
    parser.add_argument("--threads", type=int, default=0, metavar="N", help="default: all cores")


def train(
    args: argparse.Namespace, kind: Any, settings: Seeded, data: Dataset | None = None
) -> tuple[Run, dict[str, Any]]:
    """Run an experiment of the given class to its end. Return the run and its report."""
    prepare(args, kind)
    start = time.perf_counter()
    run = Run(kind(settings, data))
    return run, finish(args, run, start)


def prepare(args: argparse.Namespace, kind: Any) -> None:
    """Refuse now what would otherwise fail after the training, and load the kernels."""
    if not 0 <= args.threads <= parallel.MAX_THREADS:
        raise InputError(f"--threads should be from 1 to {parallel.MAX_THREADS}, or 0 for all.")
    parallel.use_threads(args.threads)
    if args.out and args.one_run:  # otherwise `results_file` knows what --out means
        check_writable(args.out / "results")
    kind.load_kernels()


def finish(args: argparse.Namespace, run: Run, start: float) -> dict[str, Any]:
    """Train to the end or to Ctrl-C. The report gains `seconds`, counted from `start`."""
    training, experiment = api.Training(run), run.experiment
    with progress_bar(experiment.steps, experiment.step_name) as bar:
        training.go_on(progress=None if bar is None else lambda step: bar.update(step - bar.n))
    trained = time.perf_counter()
    args.rescue = lambda: _rescue(run)  # for `main` to call if a result cannot be written
    with api.interruptible():  # a second Ctrl-C must not cost the work
        kept = _keep(training, args.save_run)
    start += time.perf_counter() - trained
    return training.report() | kept | {"seconds": time.perf_counter() - start}


def _keep(training: api.Training, path: Path | None) -> dict[str, str]:
    """Save the run where it was asked for. An interrupted one is saved even unasked."""
    stop = training.experiment.stop
    if path and stop == "diverged" and path.exists():
        print(f"nnstudio: the run diverged, so {path} was not replaced.", file=sys.stderr)
    elif path:
        training.save(path)
    elif not stop:
        try:
            rescued = _rescue(training.run)
        except InputError as error:  # the files that were asked for may still be written
            print(f"nnstudio: the interrupted run was not kept. {error}", file=sys.stderr)
            return {}
        print(f'nnstudio: interrupted. To go on: nnstudio run "{rescued}"', file=sys.stderr)
        return {"recovery_file": str(rescued)}
    return {}


def _rescue(run: Run) -> Path:
    from nnstudio.files.saved_runs import rescue

    return rescue(Record.of(run))


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Any]:
    """A tqdm bar on a terminal, and None anywhere else."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, delay=0.5, leave=False) as bar:
        yield bar


def results_file(args: argparse.Namespace, name: str) -> Path | None:
    """For a command with one CSV, --out is that file or its folder."""
    if not args.out:
        return None
    path = args.out if args.out.suffix.lower() == ".csv" else args.out / name
    check_writable(path)
    return path


def write_plots(args: argparse.Namespace, name: str, plots: Sequence[Plot], title: str) -> None:
    if args.out and not args.no_plot:
        save_figure(args.out / name, plots, title)
