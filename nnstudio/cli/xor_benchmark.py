"""`nnstudio xor-benchmark`: how soon is XOR solved, by hidden size and learning rate?"""

import argparse
import time
from collections.abc import Iterator

import numpy as np

from nnstudio import api
from nnstudio.arrays import Ints
from nnstudio.cli.flags import add_settings, read_settings
from nnstudio.cli.outcome import Outcome, table
from nnstudio.cli.progress import progress_bar
from nnstudio.cli.training import add_training_flags, keep, prepare, results_file
from nnstudio.experiments import parallel
from nnstudio.experiments.mlp.xor_grid import NEVER, UNFINISHED, GridSettings, XorGrid
from nnstudio.files.archives import Archive
from nnstudio.files.csv_out import write_csv
from nnstudio.files.figures import save_figure
from nnstudio.files.saved_sweeps import grid_in, write_grid
from nnstudio.runs.executors import local_threads

COLUMNS = ("hidden", "lr", "trial", "epochs_to_converge")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, GridSettings)
    add_training_flags(parser, "FILE.csv")


def run(args: argparse.Namespace) -> Outcome:
    return _complete(args, read_settings(args, GridSettings), UNFINISHED)


def go_on(args: argparse.Namespace, archive: Archive) -> Outcome:
    """Do the trials that a saved grid still lacks."""
    return _complete(args, *grid_in(archive))


def _complete(args: argparse.Namespace, settings: GridSettings, so_far: Ints | int) -> Outcome:
    path = results_file(args, "xor_benchmark.csv")
    prepare(args, XorGrid, path)
    start = time.perf_counter()
    grid = measure(settings, so_far)
    rows = grid.rows()
    stop = "done" if len(rows) == settings.runs else "interrupted"
    report = {"rows": rows, "stop": stop, "seconds": time.perf_counter() - start}
    report |= keep(args, "xor-benchmark", stop, lambda file: write_grid(file, grid))
    if path and rows:
        write_csv(path, COLUMNS, ([row[name] for name in COLUMNS] for row in rows))
        if not args.no_plot:
            save_figure(path.with_suffix(".png"), grid.plots(), "XOR")
    return Outcome(report, _describe(grid))


def measure(settings: GridSettings, so_far: Ints | int = UNFINISHED) -> XorGrid:
    """Fill in the grid, or as much of it as is done by Ctrl-C."""
    grid = XorGrid(settings)
    grid.epochs[...] = so_far
    heats = [heat for heat in grid.heats() if UNFINISHED in grid.epochs[heat.size][:, heat.trials]]
    with (
        api.interruptible() as interrupted,
        progress_bar(settings.runs, "trial") as show,
        local_threads(parallel.threads()) as crew,
    ):

        def quit() -> bool:
            show(grid.finished)
            return interrupted.is_set()

        for _, future in crew.gather(XorGrid.run, grid, heats, quit):
            future.result()
    return grid


def _describe(grid: XorGrid) -> Iterator[str]:
    lines = [["hidden", "lr", "converged", "never", "mean epochs of those converged"]]
    for hidden, lr, epochs in grid.cells():
        solved, never = epochs[epochs > 0], np.count_nonzero(epochs == NEVER)
        mean = f"{solved.mean():.0f}" if len(solved) else "-"
        lines.append([str(hidden), f"{lr:g}", str(len(solved)), str(never), mean])
    yield from table(lines)
    if missing := grid.settings.runs - grid.finished:
        yield f"Interrupted. {missing:,} unfinished trials are left out, so the means are too low."
