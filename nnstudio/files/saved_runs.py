"""The .nnrun file: a zip archive of `run.json` and plain .npy arrays. See docs/saved-runs.md."""

import json
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from pydantic import BaseModel, ConfigDict

from nnstudio import __version__
from nnstudio.arrays import Array
from nnstudio.data import builtin
from nnstudio.data.dataset import Dataset, Schema
from nnstudio.errors import InputError, validated
from nnstudio.experiments.registry import KINDS, experiment_type
from nnstudio.files.atomic import replacing
from nnstudio.files.places import RUN_INDEX, RUN_SUFFIX, data_folder
from nnstudio.runs.record import Record
from nnstudio.runs.run import Edit, Run

FORMAT, FORMAT_VERSION = "nnstudio run", 1
MAX_BYTES = 2_000_000_000  # of everything, unpacked
MAX_INDEX_BYTES = 400_000_000
MAX_MEMBERS = 1000
MAX_PACKED_BYTES = 4_000_000  # a larger array is stored as it is, since packing it would be slow
MOST_RESCUED = 20

_FOREIGN = "it is some other kind of file"
_NEWER = "it was saved by a newer nnstudio. Update nnstudio to open it"
# What zipfile, zlib, json and NumPy's header parser raise on bytes that are not as they were saved.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, TypeError, OverflowError, SyntaxError, TokenError),
)


class _DataIndex(BaseModel):
    model_config = ConfigDict(defer_build=True)

    name: str
    columns: Schema
    notes: tuple[str, ...]
    dropped_rows: int
    is_builtin: bool
    origin: dict[str, str | bool | int | float | tuple[str, ...]]


class _Index(BaseModel):
    model_config = ConfigDict(defer_build=True)

    format: str
    version: int
    saved_by: str
    command: str
    settings: dict[str, Any]
    data: _DataIndex | None
    edits: tuple[Edit, ...]


def write_record(path: Path, record: Record) -> None:
    index = _Index(
        format=FORMAT,
        version=FORMAT_VERSION,
        saved_by=__version__,
        command=record.kind.command,
        settings=record.first_settings.model_dump(),
        data=None if record.first_data is None else _describe(record.first_data),
        edits=record.edits,
    )
    text = json.dumps(index.model_dump(exclude_defaults=True), allow_nan=False).encode()
    if len(text) > MAX_INDEX_BYTES or len(text) + record.size > MAX_BYTES - 10**6:
        raise InputError(f"Cannot write {path}: the run is too large. Save its model instead.")
    with replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(RUN_INDEX, text)
        for name, array in record.arrays().items():
            _write_array(archive, f"{name}.npy", array)


def rescue(record: Record) -> Path:
    """Save a run that nobody has named a file for. Only the latest few are kept."""
    folder, name = data_folder() / "rescued", time.strftime("%Y%m%d-%H%M%S")
    path = folder / f"{name}-{time.time_ns() % 10**9:09}-{record.kind.command}{RUN_SUFFIX}"
    write_record(path, record)
    for old in sorted(set(folder.glob(f"*{RUN_SUFFIX}")) - {path})[: 1 - MOST_RESCUED]:
        with suppress(OSError):
            old.unlink()
    return path


def read_record(path: Path) -> Record:
    with _blaming(path):
        content, arrays = _unpack(path)
        index = validated(_Index, content)
        if index.command not in KINDS:
            raise InputError(f"this nnstudio has no experiment called {index.command!r}")
        kind = experiment_type(index.command)
        if index.settings.keys() - kind.settings_type.model_fields.keys():
            raise InputError(_NEWER)
        return Record(
            kind,
            kind.settings_type.make(**index.settings),
            _dataset(index.data, arrays) if index.data else None,
            index.edits,
            {key.removeprefix("state/"): a for key, a in arrays.items() if key[:6] == "state/"},
            arrays.get("history"),
        )


def resume(path: Path, record: Record) -> Run:
    """Take up the record that was read from `path`. Unlike reading, this needs the engine."""
    with _blaming(path):
        return record.resume()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except InputError as error:
        raise InputError(f"{path} is not a usable saved run: {str(error).rstrip('.')}.") from None


def _unpack(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    if path.exists() and not path.is_file():
        raise InputError("it is not a file")
    with path.open("rb") as file:
        if not (start := file.read(2)):
            raise InputError("it is empty")
        if not b"PK".startswith(start):
            raise InputError(_FOREIGN + (", perhaps a model" if start[:1] == b"{" else ""))
        try:
            with ZipFile(file) as archive:
                return _read_index(archive), {
                    name.removesuffix(".npy"): _read_array(archive, name)
                    for name in archive.namelist()
                    if name.endswith(".npy")
                }
        except _DAMAGE:
            raise InputError("it is damaged or cut short") from None


def _read_index(archive: ZipFile) -> dict[str, Any]:
    members = archive.infolist()
    if RUN_INDEX not in archive.namelist() or len(members) > MAX_MEMBERS:
        raise InputError(_FOREIGN)
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise InputError("it is packed in a way that nnstudio does not use")
    index_size = archive.getinfo(RUN_INDEX).file_size
    for size, limit, what in (
        (sum(member.file_size for member in members), MAX_BYTES, "it"),
        (index_size, MAX_INDEX_BYTES, f"its {RUN_INDEX}"),
    ):
        if size > limit:
            raise InputError(f"{what} unpacks to more than the limit of {limit // 10**6:,} MB")
    with archive.open(RUN_INDEX) as member:
        content = json.loads(member.read(index_size))
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(_FOREIGN)
    if isinstance(version := content.get("version"), int) and version > FORMAT_VERSION:
        raise InputError(_NEWER)
    return content


def _write_array(archive: ZipFile, name: str, array: Array) -> None:
    """`np.save` would copy a large array while holding the GIL, and so stall the window."""
    header = np.lib.format.header_data_from_array_1_0(array)
    archive.compression = ZIP_DEFLATED if array.nbytes < MAX_PACKED_BYTES else ZIP_STORED
    with archive.open(name, "w") as member:
        np.lib.format.write_array_header_1_0(member, header)
        member.write(array.ravel("F" if header["fortran_order"] else "C").view(np.uint8).data)


def _read_array(archive: ZipFile, name: str) -> Array:
    with archive.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        if member.read(1):  # zipfile compares the checksum only on reaching the end
            raise BadZipFile(name)
    return array


def _describe(data: Dataset) -> _DataIndex:
    """A run is handed in and passed around, so it names its table but not the owner's folders."""
    files = {
        key: PurePath(data.origin[key]).name for key in data.origin.keys() & {"data", "targets"}
    }
    return _DataIndex(
        name=data.name,
        columns=data.schema,
        notes=data.notes,
        dropped_rows=data.dropped_rows,
        is_builtin=data.is_builtin,
        origin={**data.origin, **files},
    )


def _dataset(index: _DataIndex, arrays: Mapping[str, Array]) -> Dataset:
    x, y, groups = (arrays.get(f"data/{name}") for name in ("x", "y", "groups"))
    if x is None or y is None:
        raise InputError("its data is missing")
    rest = index.model_dump(exclude={"columns"})
    data = Dataset(schema=index.columns, x=x, y=y, groups=groups, **rest)
    if not (_has_its_shape(data) and _has_its_values(data)):
        raise InputError("its data does not fit its columns")
    if data.is_builtin and data.name in builtin.SHAPES:
        shape = {key: value for key, value in data.origin.items() if key != "data"}
        validated(builtin.ShapeSettings, shape)
    return data


def _has_its_shape(data: Dataset) -> bool:
    schema, rows, groups = data.schema, data.x.shape[:1], data.groups
    is_gate = data.is_builtin and data.name in builtin.GATES
    return (
        min(len(schema.features), len(schema.targets)) > 0
        and data.x.shape == (*rows, len(schema.features))
        and data.y.shape == (*rows, 1 if schema.classes else len(schema.targets))
        and data.x.dtype == data.y.dtype == float
        and (groups is None or (groups.shape == rows and groups.dtype.kind in "iu"))
        and (not is_gate or data.x.shape == (4, 2))
    )


def _has_its_values(data: Dataset) -> bool:
    """Kernels use a class's number as an index, unchecked."""
    schema = data.schema
    coded = [(data.y[:, 0], schema.classes)]
    coded += zip(data.x.T, (feature.categories for feature in schema.features), strict=True)
    return all(np.isfinite(array).all() for array in (data.x, data.y)) and all(
        ((column >= 0) & (column < len(names)) & (column == np.floor(column))).all()
        for column, names in coded
        if names
    )
