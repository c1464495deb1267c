"""`nnstudio inspect`: show what training would take from a table, and what it would leave."""

import argparse
from collections.abc import Iterator

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.cli.data_flags import add_data_arguments, read_data
from nnstudio.cli.outcome import Outcome
from nnstudio.data.dataset import Dataset
from nnstudio.files.tables.table import counted, listing

MOST_COLUMNS = 40  # to describe one by one


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> Outcome:
    data = read_data(args)
    schema = data.schema
    counts = [int(np.count_nonzero(data.y == k)) for k in range(len(schema.classes))]
    result = {
        "rows": len(data),
        "features": len(schema.features),
        "task": schema.task,
        "classes": list(schema.classes),
        "class_counts": dict(zip(schema.classes, counts, strict=True)),
        "dropped_rows": data.dropped_rows,
        "feature_names": [feature.name for feature in schema.features],
        "targets": list(schema.targets),
        "notes": list(data.notes),
    }
    return Outcome(result, _describe(data))


def _describe(data: Dataset) -> Iterator[str]:
    schema = data.schema
    features = schema.features[:MOST_COLUMNS]
    width = max(map(len, [*schema.targets, *(feature.name for feature in features)]))
    yield f"{data.name}: {counted(len(data), 'row')}, {counted(len(schema.features), 'input')}"
    yield from data.notes
    yield "\nInputs"
    for feature, values in zip(features, data.x.T, strict=False):
        yield f"  {feature.name:{width}}  {_summary(values, feature.categories)}"
    if more := len(schema.features) - len(features):
        yield f"  and {more:,} more"
    yield "Target" if len(schema.targets) == 1 else "Targets"
    for name, values in zip(schema.targets, data.y.T, strict=True):
        yield f"  {name:{width}}  {_summary(values, schema.classes)}"


def _summary(values: Floats, categories: tuple[str, ...]) -> str:
    if not categories:
        return f"{values.min():.6g} to {values.max():.6g}, mean {(values / len(values)).sum():.6g}"
    counts = np.bincount(values.astype(int), minlength=len(categories))
    return listing([f"{name} ({n:,})" for name, n in zip(categories, counts, strict=True)], 20)
