"""`nnstudio xor-benchmark`: how soon is XOR solved, by hidden size and learning rate?"""

import argparse
import time
from collections.abc import Iterator

import numpy as np

from nnstudio import api
from nnstudio.cli.flags import add_settings, read_settings
from nnstudio.cli.outcome import Outcome, table
from nnstudio.cli.training import add_training_flags, prepare, progress_bar, results_file
from nnstudio.experiments import parallel
from nnstudio.experiments.mlp.xor_grid import NEVER, GridSettings, XorGrid
from nnstudio.files.csv_out import write_csv
from nnstudio.files.figures import save_figure
from nnstudio.runs.executors import local_threads

COLUMNS = ("hidden", "lr", "trial", "epochs_to_converge")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, GridSettings)
    add_training_flags(parser, "FILE.csv", one_run=False)


def run(args: argparse.Namespace) -> Outcome:
    settings = read_settings(args, GridSettings)
    path = results_file(args, "xor_benchmark.csv")
    prepare(args, XorGrid)
    start = time.perf_counter()
    grid = measure(settings)
    rows = grid.rows()
    stop = "done" if len(rows) == settings.runs else "interrupted"
    report = {"rows": rows, "stop": stop, "seconds": time.perf_counter() - start}
    if path and rows:
        write_csv(path, COLUMNS, ([row[name] for name in COLUMNS] for row in rows))
        if not args.no_plot:
            save_figure(path.with_suffix(".png"), grid.plots(), "XOR")
    return Outcome(report, _describe(grid))


def measure(settings: GridSettings) -> XorGrid:
    """Fill in the grid, or as much of it as is done by Ctrl-C."""
    grid = XorGrid(settings)
    with (
        api.interruptible() as interrupted,
        progress_bar(settings.runs, "trial") as bar,
        local_threads(parallel.threads()) as crew,
    ):

        def quit() -> bool:
            if bar is not None:
                bar.update(grid.finished - bar.n)
            return interrupted.is_set()

        for _, future in crew.gather(XorGrid.run, grid, grid.heats(), quit):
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
