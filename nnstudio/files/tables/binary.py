"""The arrays in NumPy and MATLAB files."""

import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from nnstudio.arrays import Array
from nnstudio.errors import InputError
from nnstudio.files.tables import limits

MAT_HEADER = 128
MAT_COMPRESSED = 15


def read_numpy(path: Path) -> dict[str, Array]:
    """The arrays of an .npy or .npz file. Python objects in it are never unpickled."""
    try:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                return {path.stem: np.load(path, mmap_mode="r", allow_pickle=False)}
        with ZipFile(path) as archive:
            return {
                member.removesuffix(".npy"): np.lib.format.read_array(archive.open(member))
                for member in archive.namelist()
                if member.endswith(".npy")
            }
    except Exception as error:  # a damaged file can fail in any way
        if "object" in str(error).lower():
            raise InputError(
                f"{path.name} holds Python objects, which could run code when opened. "
                "Save arrays of numbers or text."
            ) from None
        raise InputError(f"{path.name} is damaged or cut short ({error}).") from None


def read_mat(path: Path) -> dict[str, Array]:
    """The matrices of a MATLAB file, those in structures included."""
    from mat4py import loadmat

    limits.check_bytes(path.name, path.stat().st_size, limits.MAX_MAT_BYTES)
    data = path.read_bytes()
    try:
        size = 0
        for piece in _unpacked_sizes(data):
            size += piece
            limits.check_bytes(path.name, size, limits.MAX_MAT_BYTES)
        return dict(_matrices(loadmat(BytesIO(data))))
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail in any way
        raise InputError(
            f"Cannot read {path.name} ({str(error).rstrip('.')}). "
            "In MATLAB, save plain matrices with save('data.mat', 'X', 'y', '-v7')."
        ) from None


def _unpacked_sizes(data: bytes) -> Iterator[int]:
    """The sizes of the pieces that the compressed variables unpack to."""
    tag = struct.Struct("<II" if data[MAT_HEADER - 2 : MAT_HEADER] == b"IM" else ">II")
    start = MAT_HEADER
    while start + tag.size <= len(data) and not data.startswith(b"MATLAB 7.3"):
        kind, length = tag.unpack_from(data, start)
        start += tag.size + length
        if kind == MAT_COMPRESSED:
            stream, rest = zlib.decompressobj(), data[start - length : start]
            while rest and not stream.eof:
                yield len(stream.decompress(rest, limits.MEGABYTE))
                rest = stream.unconsumed_tail


def _matrices(variables: Mapping[str, Any]) -> Iterator[tuple[str, Array]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _matrices(value)
        elif isinstance(value, list) and value:
            with suppress(ValueError):  # a cell array of uneven shape
                # mat4py gives a matrix of one row as a flat list.
                rows = value if isinstance(value[0], list) else [value]
                yield name, np.array([np.array(row) for row in rows])
