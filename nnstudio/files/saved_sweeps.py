"""A sweep or an XOR grid as a .nnrun file: its plan, and the results of the finished runs."""

import math
from pathlib import Path
from typing import Any

from nnstudio.arrays import Ints
from nnstudio.errors import InputError, validated
from nnstudio.experiments.mlp.xor_grid import UNFINISHED, GridSettings, XorGrid
from nnstudio.files.archives import Archive, Index, blaming, write_archive
from nnstudio.files.json_files import strict
from nnstudio.files.saved_data import DataIndex, describe_data, restore_data
from nnstudio.files.saved_runs import known_experiment
from nnstudio.runs import axes
from nnstudio.runs.record import data_arrays
from nnstudio.runs.sweep import Result, Sweep, Tally


class _SweepIndex(Index):
    experiment: str
    data: DataIndex | None
    axes: dict[str, list[Any]]
    seeds: int
    score: str
    # For each of `Sweep.cases`: its stop, scores and message, or None if it is still to do.
    results: list[tuple[str, dict[str, bool | int | float | None], str] | None]


def write_sweep(path: Path, tally: Tally, score: str) -> None:
    sweep = tally.sweep
    results = map(tally.result, sweep.cases())
    index = _SweepIndex(
        command="sweep",
        settings=sweep.settings.model_dump(),
        experiment=sweep.kind.command,
        data=None if sweep.data is None else describe_data(sweep.data),
        axes={name: list(values) for name, values in sweep.axes.items()},
        seeds=sweep.seeds,
        score=score,
        results=[r and (r.stop, strict(r.scores), r.message) for r in results],
    )
    write_archive(path, index, data_arrays(sweep.data))


def sweep_in(archive: Archive) -> tuple[Tally, str]:
    """The sweep as far as it got, and the score that was chosen."""
    with blaming(archive.path):
        index = validated(_SweepIndex, archive.content)
        kind, settings = known_experiment(index.experiment, index.settings)
        data = restore_data(index.data, archive.arrays) if index.data else None
        varied = {}
        for name, values in index.axes.items():
            declared = axes.declaration(settings, name)
            varied[declared.name] = axes.checked_values(settings, declared, values)
        sweep = Sweep(kind, settings, data, varied, index.seeds)
        if len(index.results) != sweep.runs:
            raise InputError("its results do not fit its settings")
    tally = Tally(sweep)
    for case, saved in zip(sweep.cases(), index.results, strict=True):
        if saved:
            stop, scores, message = saved
            scores = {name: math.nan if value is None else value for name, value in scores.items()}
            tally.add(Result(case, stop, scores, message))
    return tally, index.score


def write_grid(path: Path, grid: XorGrid) -> None:
    index = Index(command="xor-benchmark", settings=grid.settings.model_dump())
    write_archive(path, index, {"state/epochs": grid.epochs})


def grid_in(archive: Archive) -> tuple[GridSettings, Ints]:
    """The grid's settings, and its `epochs` so far."""
    with blaming(archive.path):
        s = GridSettings.make(**validated(Index, archive.content).settings)
        epochs = archive.arrays.get("state/epochs")
        if (
            epochs is None
            or (epochs.shape, epochs.dtype.kind) != ((len(s.hidden), len(s.lr), s.trials), "i")
            or not UNFINISHED <= epochs.min() <= epochs.max() <= s.epochs
        ):
            raise InputError("its results do not fit its settings")
    return s, epochs
