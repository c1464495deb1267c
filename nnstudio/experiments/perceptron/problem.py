"""A data set made ready for a perceptron: two classes, inputs ξ and labels S = ±1."""

from dataclasses import replace

import numpy as np

from nnstudio import engine
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.mlp.problem import MAX_MAGNITUDE
from nnstudio.experiments.perceptron.model import input_names, inputs_of

MAX_SET_BYTES = 500 * 10**6  # one pass over this many still lets a pause act at once


def check_size(subject: str, rows: int, inputs: int) -> None:
    if (size := 8 * rows * inputs) > MAX_SET_BYTES:
        raise InputError(
            f"{subject} has {rows:,} examples of {inputs:,} inputs, which need {size / 1e6:,.0f} MB"
            f" of memory. The limit is {MAX_SET_BYTES // 10**6} MB."
        )


def two_classes(data: Dataset, wanted: tuple[str, ...]) -> Dataset:
    """The rows of the two wanted classes, or all rows if there are only two classes."""
    classes = data.schema.classes
    if not classes:
        raise InputError(f"A perceptron needs two classes, and {data.name} has numbers to predict.")
    names = ", ".join(classes[:10]) + ", …" * (len(classes) > 10)
    if not wanted and len(classes) != 2:
        raise InputError(
            f"A perceptron tells two classes apart, and {data.name} has {len(classes)} ({names})."
            " Name two of them (--classes)."
        )
    folded = {name.casefold() for name in wanted or classes}
    chosen = [k for k, name in enumerate(classes) if name.casefold() in folded]
    if len(chosen) != 2:
        raise InputError(f"Two classes (--classes) should name two of these: {names}.")
    if len(classes) == 2:
        return data
    rows = np.isin(data.labels, chosen)
    schema = data.schema.model_copy(update={"classes": tuple(classes[k] for k in chosen)})
    note = f"Kept the {rows.sum():,} rows of {' and '.join(schema.classes)}."
    y = (data.y[rows] == chosen[1]).astype(float)
    return replace(data, schema=schema, x=data.x[rows], y=y, groups=None, notes=(*data.notes, note))


def examples_of(data: Dataset, bias: bool) -> "engine.perceptron.Examples":
    check_size(data.name, len(data), len(input_names(data.schema)) + bias)
    if len(data) and max(data.x.max(), -data.x.min()) > MAX_MAGNITUDE:
        raise InputError(f"{data.name} has a number beyond ±{MAX_MAGNITUDE:g}. Use larger units.")
    return engine.perceptron.Examples(inputs_of(data.schema, data.x, bias), 2 * data.y[:, 0] - 1)
