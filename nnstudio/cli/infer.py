"""`nnstudio infer`: run a saved MLP on one typed row or on a file of them."""

import argparse
import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nnstudio import api
from nnstudio.arrays import Floats
from nnstudio.cli.flags import add_settings, given
from nnstudio.cli.outcome import Outcome
from nnstudio.cli.progress import reading_bar
from nnstudio.data import tictactoe
from nnstudio.data.dataset import Schema
from nnstudio.errors import InputError
from nnstudio.experiments.mlp.model import Model, choose
from nnstudio.files.tables import ReadOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, required=True, metavar="FILE", help="a saved MLP")
    rows = parser.add_mutually_exclusive_group(required=True)
    rows.add_argument("--input", nargs="+", metavar="X", help="one value for each feature")
    rows.add_argument("--data", type=Path, metavar="FILE", help="a table, with or without targets")
    add_settings(parser, ReadOptions)
    parser.add_argument("--labels", action="store_true", help="also print the name of the class")
    parser.add_argument(
        "--ttt-gt", action="store_true", help="also judge each tic-tac-toe board by the rules"
    )
    parser.add_argument(
        "--softmax", action="store_true", help="give probabilities that sum to 1, not sigmoids"
    )


def run(args: argparse.Namespace) -> Outcome:
    model = api.load_model(args.model)
    if args.ttt_gt and (count := len(model.schema.features)) != 9:
        raise InputError(f"--ttt-gt needs a board of 9 inputs, and {args.model} takes {count}.")
    if args.softmax and not model.schema.classes:
        raise InputError(f"--softmax needs classes, and {args.model} predicts numbers.")
    if args.softmax and model.sizes[-1] > 1:  # one sigmoid is a probability already
        model = replace(model, output="softmax")
    with reading_bar() as progress:
        prediction = api.predict(
            model, args.input or args.data, progress, **given(args, ReadOptions)
        )

    x, outputs, labels = prediction.inputs, prediction.outputs, prediction.labels
    rows = zip(outputs.tolist(), labels, strict=True)
    result = {"outputs": [None if label is None else row for row, label in rows], "labels": labels}
    boards: list[int | None] = [None] * len(x)
    if args.ttt_gt:
        boards = _boards(model.schema, x)
        names, status = tictactoe.CLASSES["multi"], tictactoe.STATUS
        result["ground_truth"] = [None if b is None else names[status[b]] for b in boards]
        result["reachable"] = [None if b is None else bool(tictactoe.REACHABLE[b]) for b in boards]
    return Outcome(result, _describe(model, x, outputs, boards, args.labels))


def _cells(schema: Schema, row: list[float]) -> list[Any]:
    return [
        feature.categories[int(value)] if feature.categories and value == value else value
        for feature, value in zip(schema.features, row, strict=True)
    ]


def _boards(schema: Schema, x: Floats) -> list[int | None]:
    """The number of each row's board, or None for a row with a gap."""
    gaps: Any = np.isnan(x)
    marks = np.where(gaps, 0, x)
    if schema.features == tictactoe.schema("multi", one_hot=True).features:
        marks = np.take(tictactoe.MARKS, marks.astype(int))
    elif any(feature.categories for feature in schema.features):
        raise InputError("--ttt-gt needs squares that are 1, -1 or 0, and this model reads text.")
    for row, square in np.argwhere(~np.isin(marks, tictactoe.MARKS))[:1]:
        place = f"Row {row + 1}, input" if len(x) > 1 else "Input"
        raise InputError(
            f"{place} {square + 1} is {x[row, square]:g}, but for --ttt-gt a square should be"
            " 1 (X), -1 (O) or 0 (empty)."
        )
    numbers = tictactoe.number(marks).tolist()
    return [None if gap else n for n, gap in zip(numbers, gaps.any(axis=1), strict=True)]


def _describe(
    model: Model, x: Floats, outputs: Floats, boards: list[int | None], labels: bool
) -> Iterator[str]:
    schema = model.schema
    classic = schema.classes in tictactoe.CLASSES.values()  # its names wait for --labels
    has_text = any(feature.categories for feature in schema.features)
    rows = zip(x, outputs.tolist(), choose(outputs).tolist(), boards, strict=True)
    for row, output, choice, board in rows:
        yield f"Input={_cells(schema, row.tolist()) if has_text else row.tolist()}"
        if not all(map(math.isfinite, output)):
            yield "No output: a value is missing or too large."
            continue
        yield f"Raw Output={output}"
        if schema.classes:
            binary = len(output) == 1
            yield f"Binary Thresholded={choice}" if binary else f"Argmax Class={choice}"
            if labels or not (classic or schema.classes[choice] == str(choice)):
                yield f"{'Label' if binary else 'Argmax Label'}={schema.classes[choice]}"
        if board is not None:
            yield from _ground_truth(board, schema)


def _ground_truth(board: int, schema: Schema) -> Iterator[str]:
    def line(title: str, mode: tictactoe.Mode) -> str:
        label, names = tictactoe.LABELS[mode][board], tictactoe.CLASSES[mode]
        key = ",".join(f"{k}={name}" for k, name in enumerate(names))
        return f"{title} Class={label} Label={names[label]} ({key})"

    yield line("GroundTruth", "multi")
    if rule := tictactoe.why_unreachable(board):
        yield f"No game reaches this board: {rule}."
    elif schema.classes == tictactoe.CLASSES["minimax"]:
        yield line("Minimax", "minimax")
