"""The learning curves of several CSV files in one plot."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.errors import InputError
from nnstudio.files.tables import Table, read_table
from nnstudio.files.tables.table import Progress, listing
from nnstudio.plots import Plot, Series
from nnstudio.settings import Settings, setting

STEPS = ("epoch", "phase")
UNEVEN = 20  # a curve this many times longer than another would squash it against the axis
# For each metric: the headings of the training curve, then those of the held-back curve.
HEADINGS = {
    "loss": (("loss", "error"), ("val_loss", "generalization_error")),
    "accuracy": (("accuracy", "avg_accuracy_percent"), ("val_accuracy",)),
}


class OverlaySettings(Settings):
    prefix: str = setting("", "Prefix", "Take only the files whose names begin with this.")
    metric: Literal["loss", "accuracy"] = setting("loss", "Metric", "Which curve to draw.")


@dataclass(frozen=True)
class Overlay:
    plot: Plot
    files: list[str]
    skipped: dict[str, str]  # each name, and a sentence that says why


def overlay(folder: Path, settings: OverlaySettings, progress: Progress | None = None) -> Overlay:
    paths = _csv_files(folder, settings.prefix)
    series: list[Series] = []
    files: list[str] = []
    colours: dict[str, int] = {}  # the files of one run share a colour
    skipped, steps = {}, set()
    for done, path in enumerate(paths):
        if progress:
            progress(done / len(paths))
        try:
            table = read_table(path)
            step, x = _steps(table)
            run = re.sub("_(curve|validation)$", "", path.stem)
            series += list(_curves(table, x, settings.metric, colours.get(run, len(colours))))
        except InputError as error:
            skipped[path.name] = str(error)
        else:
            files.append(path.name)
            colours.setdefault(run, len(colours))
            steps.add(step)
    if not files:
        reasons = " ".join(list(skipped.values())[:5])
        raise InputError(f"No CSV in {folder} has a curve of {settings.metric}. {reasons}")
    y_label, y_range = ("loss", None) if settings.metric == "loss" else ("accuracy (%)", (0, 100))
    plot = Plot(" or ".join(sorted(steps)), y_label, tuple(series), y_range=y_range)
    ends = [np.nanmax(each.x) for each in series]
    if max(ends) > UNEVEN * max(1, min(ends)):
        plot = _on_log_axis(plot)
    return Overlay(plot, files, skipped)


def _on_log_axis(plot: Plot) -> Plot:
    """A logarithmic axis has no 0, so steps that start there are all counted from 1."""
    if all(np.nanmin(each.x) > 0 for each in plot.series):
        return replace(plot, log_x=True)
    shifted = tuple(replace(each, x=each.x + 1) for each in plot.series)
    return replace(plot, x_label=f"1 + {plot.x_label}", series=shifted, log_x=True)


def _csv_files(folder: Path, prefix: str) -> list[Path]:
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".csv")
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    if chosen := [path for path in paths if path.name.casefold().startswith(prefix.casefold())]:
        return chosen
    beginning = f" whose name begins with {prefix!r}" if paths else ""
    raise InputError(f"{folder} has no CSV file{beginning}.")


def _first_of(table: Table, headings: tuple[str, ...]) -> tuple[str, Floats] | None:
    for heading in headings:
        if (index := table.named(heading)) is not None and not table.columns[index].is_empty:
            return heading, table.numbers(index)
    return None


def _steps(table: Table) -> tuple[str, Floats]:
    if found := _first_of(table, STEPS):
        return found
    raise InputError(f"{table.name} has no column of epochs or phases ({listing(table.names)}).")


def _curves(table: Table, x: Floats, metric: str, colour: int) -> Iterator[Series]:
    """A solid line for the training rows, and a dashed one for those held back."""
    training, held = (_first_of(table, headings) for headings in HEADINGS[metric])
    if not (training or held):
        raise InputError(f"{table.name} has no column of {metric} ({listing(table.names)}).")
    for found in filter(None, (training, held)):
        y = found[1]
        if metric == "accuracy" and not (y > 1).any():  # fractions, or cells such as 25%
            y = 100 * y
        name = Path(table.name).stem
        if found is training:
            yield Series(name, x, y, colour)
        else:
            yield Series(f"{name}, held back" if training else name, x, y, colour, "dashed")
