"""Load data, train and predict from Python. The commands call these same functions.

Each name in `nnstudio.API` can be used as `nnstudio.load_data` and so on. See docs/python.md.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.arrays import Floats
from nnstudio.data import builtin
from nnstudio.data.builtin import ShapeSettings
from nnstudio.data.dataset import Dataset, Schema
from nnstudio.errors import InputError as InputError
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.model import Model as Model
from nnstudio.experiments.mlp.model import choose
from nnstudio.experiments.mlp.settings import MlpSettings, suggested
from nnstudio.files import json_files, tables
from nnstudio.files.tables import ReadOptions, TableOptions
from nnstudio.files.tables.matrices import from_arrays
from nnstudio.files.tables.table import Progress
from nnstudio.runs.doctor import diagnose
from nnstudio.runs.record import Record
from nnstudio.runs.run import Run
from nnstudio.settings import Seeded

File = str | os.PathLike[str]


def load_data(
    source: File, *, seed: int = 0, progress: Progress | None = None, **options: Any
) -> Dataset:
    """Read a file, or make a built-in data set. `options` are the flags of `nnstudio inspect`."""
    path, name = Path(source), os.fspath(source).lower()
    is_builtin = name in builtin.NAMES and not path.is_file()
    if not is_builtin and not path.suffix and not path.exists():
        names = ", ".join(builtin.NAMES)
        raise InputError(f"{source} is neither a file nor a built-in data set ({names}).")
    for kind, applies, subject in (
        (TableOptions, not is_builtin, "files"),
        (ShapeSettings, is_builtin and name in builtin.SHAPES, "the generated 2-D shapes"),
    ):
        for option, declared in kind.declarations().items():
            if option in options and not applies:
                raise InputError(f"{declared.flag} applies only to {subject}.")
    if is_builtin:
        return builtin.load(name, ShapeSettings.make(**options), Seeded.make(seed=seed).seed)
    for option in options.keys() & {"target_column", "ignore"}:  # a name, a number, or several
        options[option] = [str(column) for column in np.atleast_1d(options[option])]
    return tables.load_dataset(path, TableOptions.make(**options), progress)


def make_data(x: ArrayLike, y: ArrayLike, names: Sequence[str] = (), task: str = "auto") -> Dataset:
    """A data set from one row of `x` and of `y` for each example, by the rules for a file."""
    return tables.to_dataset(from_arrays(x, y, names), TableOptions.make(task=task))


def choose_settings(data: Dataset, **settings: Any) -> MlpSettings:
    """The given settings, and for the others the values that suit the data."""
    if isinstance(settings.get("hidden"), int):
        settings["hidden"] = [settings["hidden"]]
    return MlpSettings.make(**suggested(data) | settings)


def train(data: Dataset | File, **settings: Any) -> "Training":
    """Train an MLP. `settings` are the flags of `nnstudio train`, and have the same defaults."""
    if not isinstance(data, Dataset):
        data = load_data(data, seed=settings.get("seed", 0))
    return Training(Run(MlpExperiment(choose_settings(data, **settings), data))).go_on()


def load_run(path: File) -> "Training":
    """Open a saved run of any experiment, as it stood when it was saved."""
    from nnstudio.files.saved_runs import read_record, resume

    return Training(resume(Path(path), read_record(Path(path))))


@dataclass(frozen=True)
class Training:
    """A run, finished or not."""

    run: Run

    def __repr__(self) -> str:
        e = self.experiment
        note = ", diverged" if e.stop == "diverged" else ""
        return f"<Training: {e.command}, {e.step_name} {e.step} of {e.steps}{note}>"

    @property
    def experiment(self) -> Experiment[Any]:
        return self.run.experiment

    def plan(self, epochs: int) -> None:
        """Move the end of the run to this epoch or, for a perceptron, this phase."""
        e = self.experiment
        if not e.length_setting:
            raise InputError(f"A {e.command} run has no epochs: it just goes on to its end.")
        if epochs < e.step:
            raise InputError(f"The run is already at {e.step_name} {e.step:,}, beyond {epochs:,}.")
        if e.stop != "diverged" and epochs != e.steps:  # any edit would revive a diverged run
            self.run.edit(settings={e.length_setting: epochs})

    def go_on(
        self, epochs: int | None = None, progress: Callable[[int], object] | None = None
    ) -> Self:
        """Train to the planned end, or to epoch `epochs`. Ctrl-C stops early and loses nothing.

        `progress` is told the number of steps done, about fifty times a second.
        """
        if epochs is not None:
            self.plan(epochs)
        with interruptible() as interrupted:
            while not self.experiment.stop and not interrupted.is_set():
                self.run.advance()
                if progress:
                    progress(self.experiment.step)
        return self

    def report(self) -> dict[str, Any]:
        """The scores and, for an MLP, the warnings, as `--json` prints them."""
        e = self.experiment
        report = e.report()
        if isinstance(e, MlpExperiment):
            report["warnings"] = [asdict(finding) for finding in diagnose(e.snapshot(), report)]
        return report if e.stop else report | {"stop": "interrupted"}

    @property
    def curves(self) -> dict[str, Floats]:
        """Each column of the history, by name."""
        if not (history := self.experiment.history):
            return {}
        return dict(zip(history.columns, history.complete().T.copy(), strict=True))

    @property
    def model(self) -> Any:
        """The trained MLP or perceptron."""
        if not hasattr(self.experiment, "model"):
            raise InputError(f"A {self.experiment.command} run has no model file.")
        return self.experiment.model()

    def save(self, path: File) -> None:
        from nnstudio.files.saved_runs import write_record

        write_record(Path(path), Record.of(self.run))


@contextmanager
def interruptible() -> Iterator[threading.Event]:
    """Turn Ctrl-C into an event, so that it cannot land in the middle of a step."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield interrupted
        return
    before = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)


def save_model(model: Model, path: File) -> None:
    json_files.save_model(Path(path), model.to_dict())


def load_model(path: File) -> Model:
    """Read an MLP from a model file, ours or a classic one."""
    return json_files.load_model(Path(path), _with_class_names)


def _with_class_names(content: Mapping[str, Any]) -> Model:
    """A classic file names no classes. With 9 inputs and 3 outputs, it is about tic-tac-toe."""
    model = Model.from_dict(content)
    if content.get("data") is None and (model.sizes[0], model.sizes[-1]) == (9, 3):
        from nnstudio.data import tictactoe

        return replace(model, schema=tictactoe.schema("multi"))
    return model


def export_onnx(model: Model, path: File) -> None:
    """Write a graph that takes raw rows and gives the outputs that `predict` gives."""
    from nnstudio.files.onnx_export import write_onnx

    write_onnx(Path(path), _mlp(model))


@dataclass(frozen=True)
class Prediction:
    """One entry for each row, in order."""

    inputs: Floats  # as they were read; a text is its position among its feature's categories
    outputs: Floats  # NaN for a row with a gap
    labels: list[Any]  # a class's name, or the predicted numbers; None for a row with a gap


def predict(
    model: Model, rows: Any, progress: Progress | None = None, **options: Any
) -> Prediction:
    """Run an MLP on a file, a data set, rows of raw values, or one such row.

    `options` say where in a file the table is: `sheet` and `header`.
    """
    schema, where = _mlp(model).schema, ReadOptions.make(**options)
    if isinstance(rows, str | os.PathLike):
        x = tables.match_inputs(tables.read_table(Path(rows), progress, where), schema)
    elif options:
        raise InputError(f"--{min(options)} applies only to files.")
    else:
        x = _inputs(model, rows)
    outputs = model.outputs(x)
    if classes := schema.classes:
        labels: list[Any] = [classes[k] for k in choose(outputs)]
    else:
        labels = (outputs[:, 0] if outputs.shape[1] == 1 else outputs).tolist()
    for row in np.flatnonzero(~np.isfinite(outputs).all(axis=1)):
        labels[row] = None
    return Prediction(x, outputs, labels)


def _mlp(model: object) -> Model:
    if not isinstance(model, Model):
        raise InputError(
            f"This needs an MLP, from load_model or Training.model; got {type(model).__name__}."
        )
    return model


def _inputs(model: Model, rows: Any) -> Floats:
    schema = model.schema
    if isinstance(rows, Dataset):
        if not model.suits(rows.schema):
            raise InputError(f"{rows.name} has other features or classes than the model has.")
        return rows.x
    try:
        cells = np.atleast_2d(rows)
    except ValueError:
        raise InputError("The rows differ in length.") from None
    if cells.ndim > 2:
        raise InputError(f"The rows should have two dimensions, not {cells.ndim}.")
    if cells.dtype.kind in "biuf" and not any(f.categories for f in schema.features):
        return np.where(np.isfinite(cells), cells, np.nan).astype(float)
    x = [_parse(row, schema) for row in np.atleast_2d(np.asarray(rows, object)).tolist()]
    return np.reshape(x, (len(x), len(schema.features)))


def _parse(row: list[Any], schema: Schema) -> Floats:
    if any(cell is None or cell != cell for cell in row):
        return np.full((1, len(schema.features)), np.nan)
    return tables.parse_inputs([str(cell) for cell in row], schema)
