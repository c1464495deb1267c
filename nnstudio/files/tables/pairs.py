"""Examples whose inputs and targets lie in two files."""

from dataclasses import replace
from pathlib import Path

from nnstudio.data.dataset import Dataset
from nnstudio.files.tables.matrices import join_targets
from nnstudio.files.tables.options import TableOptions
from nnstudio.files.tables.reading import read_table
from nnstudio.files.tables.selection import to_dataset
from nnstudio.files.tables.table import Progress


def load_pair(
    inputs: str | Path,
    targets: str | Path,
    options: TableOptions | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """What `options` say about sheet and header is meant for the inputs."""
    table = join_targets(read_table(inputs, progress, options), read_table(targets))
    data = to_dataset(table, options)
    return replace(data, origin={**data.origin, "targets": str(targets)})
