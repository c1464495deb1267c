"""What all commands that train have in common: flags, timing, and keeping the work."""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nnstudio import api
from nnstudio.cli.progress import progress_bar
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.files.atomic import check_writable
from nnstudio.files.figures import save_figure
from nnstudio.plots import Plot
from nnstudio.runs.run import Run
from nnstudio.settings import Seeded


def add_training_flags(parser: argparse.ArgumentParser, out: str = "DIR") -> None:
    parser.add_argument("--out", type=Path, metavar=out, help="where to write CSVs and plots")
    parser.add_argument("--no-plot", action="store_true", help="write the CSVs but no plots")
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


def prepare(args: argparse.Namespace, kind: Any, csv: Path | None = None) -> None:
    """Refuse now what would otherwise fail after the training, and load the kernels.

    --out is a folder, unless the command has made it the name of its one `csv`.
    """
    if not 0 <= args.threads <= parallel.MAX_THREADS:
        raise InputError(f"--threads should be from 1 to {parallel.MAX_THREADS}, or 0 for all.")
    parallel.use_threads(args.threads)
    if csv:
        check_writable(csv)
    elif args.out:
        check_writable(args.out, is_folder=True)
    kind.load_kernels()


def finish(args: argparse.Namespace, run: Run, start: float) -> dict[str, Any]:
    """Train to the end or to Ctrl-C. The report gains `seconds`, counted from `start`."""
    training, experiment = api.Training(run), run.experiment
    with progress_bar(experiment.steps, experiment.step_name) as show:
        training.go_on(progress=show)
    trained = time.perf_counter()
    kept = keep(args, experiment.command, experiment.stop or "interrupted", training.save)
    start += time.perf_counter() - trained
    return training.report() | kept | {"seconds": time.perf_counter() - start}


def keep(
    args: argparse.Namespace, command: str, stop: str, save: Callable[[Path], None]
) -> dict[str, str]:
    """Save the work where --save-run says. Interrupted work is saved even unasked."""

    def rescue() -> Path:
        from nnstudio.files.archives import write_rescued

        return write_rescued(command, save)

    args.rescue = rescue  # for `main` to call if a result cannot be written
    with api.interruptible():  # a second Ctrl-C must not cost the work
        if (path := args.save_run) and stop == "diverged" and path.exists():
            print(f"nnstudio: the run diverged, so {path} was not replaced.", file=sys.stderr)
        elif path:
            save(path)
        elif stop == "interrupted":
            try:
                rescued = rescue()
            except InputError as error:  # the files that were asked for may still be written
                print(f"nnstudio: the interrupted run was not kept. {error}", file=sys.stderr)
                return {}
            print(f'nnstudio: interrupted. To go on: nnstudio run "{rescued}"', file=sys.stderr)
            return {"recovery_file": str(rescued)}
    return {}


def results_file(args: argparse.Namespace, name: str) -> Path | None:
    """For a command with one CSV, --out is that file or its folder."""
    if not args.out:
        return None
    return args.out if args.out.suffix.lower() == ".csv" else args.out / name


def write_plots(args: argparse.Namespace, name: str, plots: Sequence[Plot], title: str) -> None:
    if args.out and not args.no_plot:
        save_figure(args.out / name, plots, title)
