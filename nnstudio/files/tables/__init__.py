"""The one reader of data files. A file becomes a `Table`, and a table a `Dataset` or inputs."""

from pathlib import Path

from nnstudio.data.dataset import Dataset
from nnstudio.files.tables.matching import match_inputs, parse_inputs
from nnstudio.files.tables.matrices import join_targets
from nnstudio.files.tables.options import ReadOptions, TableOptions
from nnstudio.files.tables.reading import parse_table, read_table
from nnstudio.files.tables.selection import to_dataset
from nnstudio.files.tables.table import Column, Progress, Table

__all__ = [
    "Column",
    "ReadOptions",
    "Table",
    "TableOptions",
    "join_targets",
    "load_dataset",
    "match_inputs",
    "parse_inputs",
    "parse_table",
    "read_table",
    "to_dataset",
]


def load_dataset(
    path: str | Path, options: TableOptions | None = None, progress: Progress | None = None
) -> Dataset:
    """Read a file and take from it the examples to learn from."""
    return to_dataset(read_table(path, progress, options), options)
