"""`nnstudio sweep`: repeat a run over values of its settings and over seeds."""

import argparse
import math
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nnstudio import api
from nnstudio.cli.data_flags import add_data_arguments, read_data
from nnstudio.cli.destinations import is_same_file
from nnstudio.cli.flags import given
from nnstudio.cli.outcome import Outcome, table
from nnstudio.cli.progress import progress_bar
from nnstudio.cli.training import add_training_flags, keep, prepare, results_file
from nnstudio.data.builtin import ShapeSettings
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.files import sweeps
from nnstudio.files.archives import Archive
from nnstudio.files.figures import save_figure
from nnstudio.files.places import is_saved_run
from nnstudio.files.saved_sweeps import sweep_in, write_sweep
from nnstudio.files.tables import TableOptions
from nnstudio.runs import axes
from nnstudio.runs.executors import dask_cluster, local_threads
from nnstudio.runs.sweep import MAX_RUNS, Sweep, Tally
from nnstudio.settings import Seeded

CSV = "sweep.csv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "DATA is a saved run of any experiment, or anything that 'nnstudio train' takes."
        f" A sweep has at most {MAX_RUNS:,} runs."
    )
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="a setting and the values to try, as in lr=0.1,0.3 or hidden=4,8,8x8; repeatable",
    )
    parser.add_argument(
        "--seeds", type=int, default=1, metavar="N", help="runs for each combination (default: 1)"
    )
    parser.add_argument("--score", help="the result to tabulate and plot, as in validation_loss")
    parser.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    add_training_flags(parser)
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> Outcome:
    kind, settings, data = _base(args)
    sweep = Sweep(kind, settings, data, _axes(settings, args.vary), args.seeds)
    if (path := results_file(args, CSV)) and is_same_file(Path(args.data), path):
        raise InputError(f"--out would replace the data in {args.data}.")
    return _complete(args, Tally(sweep), args.score or "", args.dask)


def go_on(args: argparse.Namespace, archive: Archive) -> Outcome:
    """Do the runs that a saved sweep still lacks."""
    return _complete(args, *sweep_in(archive))


def _complete(
    args: argparse.Namespace, tally: Tally, score: str, dask: str | None = None
) -> Outcome:
    sweep = tally.sweep
    prepare(args, sweep.kind, results_file(args, CSV))
    if dask is None:
        workplace = local_threads(parallel.threads())
    else:
        workplace = dask_cluster(dask, sweep.kind.load_kernels)
    with workplace as crew, api.interruptible() as quit, progress_bar(sweep.runs, "run") as show:
        start = time.perf_counter()
        for result in sweep.results(crew, quit.is_set, tally.missing()):
            tally.add(result)
            show(tally.stops.total())
        seconds = time.perf_counter() - start
        stop = "done" if tally.is_complete else "interrupted"
        if stop != "done" and not quit.is_set():
            print("nnstudio: the Dask scheduler was lost. Finished runs are kept.", file=sys.stderr)
    kept = keep(args, "sweep", stop, lambda path: write_sweep(path, tally, score))
    return _present(args, tally, score, {"stop": stop, "seconds": seconds, **kept})


def _base(args: argparse.Namespace) -> tuple[type[Experiment[Any]], Seeded, Dataset | None]:
    if not is_saved_run(Path(args.data)):
        data = read_data(args)
        return MlpExperiment, api.choose_settings(data, **given(args, Seeded)), data
    for options in (TableOptions, ShapeSettings):
        for name in given(args, options):
            flag = options.declarations()[name].flag
            raise InputError(f"{flag} does not apply to a saved run, which brings its own data.")
    saved = api.load_run(args.data).experiment
    return type(saved), saved.settings.change(**given(args, Seeded)), saved.data


def _axes(settings: Seeded, requests: list[str]) -> dict[str, tuple[Any, ...]]:
    found = {}
    for request in requests:
        name, equals, text = request.partition("=")
        if not equals:
            raise InputError(f"--vary takes NAME=VALUES, as in lr=0.1,0.3; got {request!r}.")
        declared = axes.declaration(settings, name)
        if declared.name in found:
            raise InputError(f"--vary names {declared.name} twice. List its values together.")
        found[declared.name] = axes.read_values(settings, declared, text)
    return found


def _present(
    args: argparse.Namespace, tally: Tally, wanted: str, ending: dict[str, Any]
) -> Outcome:
    sweep, rows, scores = tally.sweep, tally.rows(), tally.scores
    asked = wanted.lower().replace("-", "_")
    score = asked if asked in scores else next(iter(scores), "score")
    notes = list(sweep.data.notes) if sweep.data is not None else []
    if asked and scores and asked != score:  # only the runs can tell, and they are worth keeping
        notes.append(f"These runs have no score {wanted!r}. They have: {', '.join(scores)}.")
    if (path := results_file(args, CSV)) and rows:
        sweeps.write_rows(path, tally)
        if scores and not args.no_plot:
            save_figure(path.with_suffix(".png"), [sweeps.plot(tally, score)], tally.counts())
    report = {
        "rows": rows,
        "stops": dict(tally.stops),
        "command": sweep.kind.command,
        "settings": sweep.settings.model_dump(),
        "notes": notes,
        **ending,
    }
    lines = [*notes, *table(list(_summary(tally, score))), tally.progress()]
    return Outcome(report, lines, failed=tally.stops["failed"] == sweep.runs)


def _summary(tally: Tally, score: str) -> Iterator[list[str]]:
    yield [*tally.sweep.axes, f"mean {score}", "of runs", "left out"]
    for values, cell in tally.cells.items():
        mean = cell.mean(score)
        shown = "-" if math.isnan(mean) else f"{mean:.4g}"
        yield [*map(axes.show, values), shown, str(cell.count(score)), cell.left_out(score)]
