"""The .nnrun file: a zip archive of `run.json` and plain .npy arrays. See docs/saved-runs.md."""

import json
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from pydantic import BaseModel, ConfigDict

from nnstudio import __version__
from nnstudio.arrays import Array
from nnstudio.errors import InputError
from nnstudio.files.atomic import replacing
from nnstudio.files.places import RUN_INDEX, RUN_SUFFIX, data_folder

FORMAT, FORMAT_VERSION = "nnstudio run", 1
MAX_BYTES = 2_000_000_000  # of everything, unpacked
MAX_INDEX_BYTES = 400_000_000
MAX_MEMBERS = 1000
MAX_PACKED_BYTES = 4_000_000  # a larger array is stored as it is, since packing it would be slow
MOST_RESCUED = 20

_FOREIGN = "it is some other kind of file"
NEWER = "it was saved by a newer nnstudio. Update nnstudio to open it"
# What zipfile, zlib, json and NumPy's header parser raise on bytes that are not as they were saved.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, TypeError, OverflowError, SyntaxError, TokenError),
)


class Index(BaseModel):
    """What every `run.json` has beside its format and version. A subclass adds the rest."""

    model_config = ConfigDict(defer_build=True)

    command: str
    settings: dict[str, Any]


class Archive(NamedTuple):
    """A file that has been unpacked, but not yet checked against its command."""

    path: Path
    content: dict[str, Any]
    arrays: dict[str, Array]


def write_archive(path: Path, index: Index, arrays: Mapping[str, Array]) -> None:
    stamp = {"format": FORMAT, "version": FORMAT_VERSION, "saved_by": __version__}
    text = json.dumps(stamp | index.model_dump(exclude_defaults=True), allow_nan=False).encode()
    size = len(text) + sum(array.nbytes for array in arrays.values())
    if len(text) > MAX_INDEX_BYTES or size > MAX_BYTES - 10**6:
        raise InputError(f"Cannot write {path}: the run is too large. Save its model instead.")
    with replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(RUN_INDEX, text)
        for name, array in arrays.items():
            _write_array(archive, f"{name}.npy", array)


def write_rescued(command: str, save: Callable[[Path], None]) -> Path:
    """Save a run that nobody has named a file for. Only the latest few are kept."""
    folder, name = data_folder() / "rescued", time.strftime("%Y%m%d-%H%M%S")
    path = folder / f"{name}-{time.time_ns() % 10**9:09}-{command}{RUN_SUFFIX}"
    save(path)
    for old in sorted(set(folder.glob(f"*{RUN_SUFFIX}")) - {path})[: 1 - MOST_RESCUED]:
        with suppress(OSError):
            old.unlink()
    return path


def read_archive(path: Path) -> Archive:
    with blaming(path):
        return Archive(path, *_unpack(path))


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Make a sentence about the file of whatever goes wrong in reading it."""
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
        raise InputError(NEWER)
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
