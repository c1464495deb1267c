"""`nnstudio perceptron`: train one perceptron in phases, or use one to predict."""

import argparse
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.cli.data_flags import add_data_arguments, read_data
from nnstudio.cli.flags import add_settings, read_settings
from nnstudio.cli.outcome import Outcome
from nnstudio.cli.training import add_training_flags, finish, prepare, write_plots
from nnstudio.data.dataset import Dataset, Schema
from nnstudio.errors import InputError
from nnstudio.experiments.perceptron.line import LineExperiment
from nnstudio.experiments.perceptron.line_snapshot import LineSnapshot
from nnstudio.experiments.perceptron.model import Perceptron, classic_schema, input_names
from nnstudio.experiments.perceptron.settings import LineSettings
from nnstudio.files.csv_out import write_curves
from nnstudio.files.json_files import load_model, save_model
from nnstudio.files.tables import ReadOptions, match_inputs, read_table
from nnstudio.files.tables.cells import number
from nnstudio.files.tables.table import Table, counted
from nnstudio.runs.run import Run

MAX_NEW_INPUTS = 100_000
MOST_PHASES = 40  # to list one by one


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--new", type=int, metavar="N", help="a new perceptron with N inputs")
    start.add_argument("--load", type=Path, metavar="FILE", help="a saved perceptron")
    parser.add_argument("--train", action="store_true", help="learn DATA, instead of predicting")
    add_settings(parser, LineSettings)
    parser.add_argument(
        "--save",
        "--save-model",
        dest="save_model",
        type=Path,
        metavar="FILE",
        help="write the perceptron as JSON",
    )
    add_training_flags(parser)


def run(args: argparse.Namespace) -> Outcome:
    if args.new is not None and not 1 <= args.new <= MAX_NEW_INPUTS:
        raise InputError(f"--new should be from 1 to {MAX_NEW_INPUTS:,} inputs; got {args.new}.")
    model = load_model(args.load, Perceptron.from_dict) if args.load else None
    saved = {"lr": model.learning_rate, "activation": model.activation} if model else {}
    settings = read_settings(args, LineSettings, saved)
    if args.save_run and not args.train:
        raise InputError("--save-run needs --train: predicting makes no run.")
    if not args.train:
        return _predict(args, settings, model or _untrained(args.new, settings))

    data = read_data(args)
    if args.new not in (None, inputs := len(input_names(data.schema))):
        raise InputError(f"--new asks for {args.new} inputs, and {data.name} has {inputs}.")
    prepare(args, LineExperiment)
    start = time.perf_counter()
    training = Run(LineExperiment(settings, data))
    if model:
        training.edit(model=model.to_dict())
    return present(args, training.experiment, finish(args, training, start))


def present(args: argparse.Namespace, experiment: Any, report: dict[str, Any]) -> Outcome:
    snapshot, history = experiment.snapshot(), experiment.history
    data = snapshot.data
    if args.save_model:
        save_model(args.save_model, snapshot.model.to_dict())
    if args.out:
        stem = f"{Path(data.name).stem}_perceptron"
        write_curves(args.out / f"{stem}_curve.csv", history.columns, history.complete())
        write_plots(args, f"{stem}_learning.png", snapshot.plots(), data.name)
    report = report | {"classes": data.schema.classes, "notes": data.notes}
    return Outcome(report, list(_describe(snapshot, history.complete(), report["stop"])))


def _describe(snapshot: LineSnapshot, curve: Floats, stop: str) -> Iterator[str]:
    yield from snapshot.data.notes
    lines = [f"Phase {phase:.0f}: accuracy {accuracy:.2%}" for phase, accuracy in curve]
    if len(lines) > MOST_PHASES:
        lines[MOST_PHASES - 10 : -10] = ["..."]
    yield from lines
    ending = {"converged": "Converged", "interrupted": "Interrupted"}.get(stop, "Stopped")
    yield f"{ending} after {counted(snapshot.phase, 'phase')}. {snapshot.verdict}"
    weights = ", ".join(f"{w:.6g}" for w in snapshot.model.weights)
    yield f"Weights [{weights}], bias {snapshot.model.bias:.6g}"
    if snapshot.kappa > 0:
        support = f", {counted(len(snapshot.support), 'support vector')}"
        yield f"Margin {snapshot.kappa:.4g}" + support * bool(len(snapshot.support))


def _untrained(inputs: int | None, settings: LineSettings) -> Perceptron:
    if inputs is None:
        raise InputError("Add --train to learn from the data, or --load FILE to predict it.")
    nothing = Dataset("", classic_schema(inputs), np.empty((0, inputs)), np.empty((0, 1)))
    return LineExperiment(settings, nothing).model()


def _predict(args: argparse.Namespace, settings: LineSettings, model: Perceptron) -> Outcome:
    model = replace(model, learning_rate=settings.lr, activation=settings.activation)
    classes = model.schema.classes
    if Path(args.data).is_file():
        table = read_table(args.data, options=read_settings(args, ReadOptions))
        x = match_inputs(table, model.schema)
        classes = ("-1", "1") if _is_bipolar(table, model.schema) else classes
    elif (x := read_data(args).x).shape[1] != (inputs := len(model.schema.features)):
        raise InputError(f"The model has {inputs} inputs, and {args.data} has {x.shape[1]}.")
    if args.save_model:
        save_model(args.save_model, model.to_dict())

    z, forms = model.sums(x), _as_written(classes)
    answers = [None if np.isnan(one) else forms[one >= 0] for one in z.tolist()]
    outputs = model.output(z).tolist()
    lines = (
        f"{_cells(row, model.schema)} -> "
        + ("no answer: a value is missing or too large" if answer is None else str(answer))
        + f" (tanh {output:.4f})" * (model.activation == "tanh" and answer is not None)
        for row, answer, output in zip(x.tolist(), answers, outputs, strict=True)
    )
    return Outcome({"predictions": answers, "outputs": outputs}, lines)


def _is_bipolar(table: Table, schema: Schema) -> bool:
    """A classic model file does not say what its labels were, but a table labelled −1/+1 does."""
    inputs = len(schema.features)
    if schema != classic_schema(inputs) or len(table.columns) != inputs + 1:
        return False
    labels = set(table.columns[-1].numbers.tolist())
    return -1 in labels and labels <= {-1, 1}


def _as_written(classes: tuple[str, ...]) -> list[Any]:
    """The labels as numbers, if that is what they were."""
    values = [value for name in classes if (value := number(name)) is not None]
    if len(values) < len(classes):
        return list(classes)
    return [int(value) if value.is_integer() else value for value in values]


def _cells(row: list[float], schema: Schema) -> str:
    return " ".join(
        feature.categories[int(value)] if feature.categories and value == value else f"{value:g}"
        for feature, value in zip(schema.features, row, strict=True)
    )
