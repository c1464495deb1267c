"""One run of an experiment as a .nnrun file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nnstudio.errors import InputError, validated
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.registry import KINDS, experiment_type
from nnstudio.files import archives
from nnstudio.files.archives import Archive, Index, blaming
from nnstudio.files.saved_data import DataIndex, describe_data, restore_data
from nnstudio.runs.record import Record
from nnstudio.runs.run import Edit, Run
from nnstudio.settings import Seeded

BATCHES = ("sweep", "xor-benchmark")  # commands that save many runs: see `saved_sweeps`


class _RunIndex(Index):
    data: DataIndex | None
    edits: tuple[Edit, ...]


def write_record(path: Path, record: Record) -> None:
    index = _RunIndex(
        command=record.kind.command,
        settings=record.first_settings.model_dump(),
        data=None if record.first_data is None else describe_data(record.first_data),
        edits=record.edits,
    )
    archives.write_archive(path, index, record.arrays())


def rescue(record: Record) -> Path:
    """Save a run that nobody has named a file for."""
    return archives.write_rescued(record.kind.command, lambda path: write_record(path, record))


def read_record(path: Path) -> Record:
    return record_in(archives.read_archive(path))


def record_in(archive: Archive) -> Record:
    path, content, arrays = archive
    if (command := content.get("command")) in BATCHES:
        raise InputError(f"{path} holds a whole {command}. Open it with 'nnstudio run'.")
    with blaming(path):
        index = validated(_RunIndex, content)
        return Record(
            *known_experiment(index.command, index.settings),
            restore_data(index.data, arrays) if index.data else None,
            index.edits,
            {key.removeprefix("state/"): a for key, a in arrays.items() if key[:6] == "state/"},
            arrays.get("history"),
        )


def known_experiment(
    command: str, settings: Mapping[str, Any]
) -> tuple[type[Experiment[Any]], Seeded]:
    """The experiment and the settings that a file names."""
    if command not in KINDS:
        raise InputError(f"this nnstudio has no experiment called {command!r}")
    kind = experiment_type(command)
    if settings.keys() - kind.settings_type.model_fields.keys():
        raise InputError(archives.NEWER)
    return kind, kind.settings_type.make(**settings)


def resume(path: Path, record: Record) -> Run:
    """Take up the record that was read from `path`. Unlike reading, this needs the engine."""
    with blaming(path):
        return record.resume()
