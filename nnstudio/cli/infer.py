"""`nnstudio infer`: run a saved MLP on one typed row or on a file of them."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.cli.outcome import Outcome
from nnstudio.errors import InputError
from nnstudio.experiments.mlp.model import Model, choose
from nnstudio.files.json_files import load_model
from nnstudio.files.tables import match_inputs, parse_inputs, read_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, required=True, metavar="FILE", help="a saved MLP")
    rows = parser.add_mutually_exclusive_group(required=True)
    rows.add_argument("--input", nargs="+", metavar="X", help="one value for each feature")
    rows.add_argument("--data", type=Path, metavar="FILE", help="a table, with or without targets")
    parser.add_argument("--labels", action="store_true", help="also print the name of the class")
    parser.add_argument(
        "--softmax", action="store_true", help="give probabilities that sum to 1, not sigmoids"
    )


def run(args: argparse.Namespace) -> Outcome:
    model = load_model(args.model, Model.from_dict)
    if args.softmax and not model.schema.classes:
        raise InputError(f"--softmax needs classes, and {args.model} predicts numbers.")
    if args.softmax and model.sizes[-1] > 1:  # one sigmoid is a probability already
        model = replace(model, output="softmax")
    if args.input:
        x = np.atleast_2d(parse_inputs(args.input, model.schema))
    else:
        x = match_inputs(read_table(args.data), model.schema)

    outputs = model.outputs(x)
    complete: Any = np.isfinite(outputs).all(axis=1).tolist()
    answers = outputs.tolist()
    if classes := model.schema.classes:
        answers = [classes[k] for k in choose(outputs)]
    elif outputs.shape[1] == 1:
        answers = outputs[:, 0].tolist()
    result = {
        "outputs": [
            row if ok else None for row, ok in zip(outputs.tolist(), complete, strict=True)
        ],
        "labels": [answer if ok else None for answer, ok in zip(answers, complete, strict=True)],
    }
    return Outcome(result, _describe(model, x, outputs, args.labels))


def _describe(model: Model, x: Floats, outputs: Floats, labels: bool) -> Iterator[str]:
    schema = model.schema
    for row, output, choice in zip(x.tolist(), outputs.tolist(), choose(outputs), strict=True):
        cells: list[Any] = [
            feature.categories[int(value)] if feature.categories and value == value else value
            for feature, value in zip(schema.features, row, strict=True)
        ]
        yield f"Input={cells}"
        if not np.isfinite(output).all():
            yield "No output: a value is missing or too large."
            continue
        yield f"Raw Output={output}"
        if schema.classes:
            binary = len(output) == 1
            yield f"Binary Thresholded={choice}" if binary else f"Argmax Class={choice}"
            if labels or schema.classes[choice] != str(choice):
                yield f"{'Label' if binary else 'Argmax Label'}={schema.classes[choice]}"
