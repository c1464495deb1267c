"""Write a file whole or not at all."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from nnstudio.errors import InputError

STALE_SECONDS = 24 * 3600  # nobody is still writing a draft as old as this

_written: ContextVar[list[Path]] = ContextVar("written")


@contextmanager
def noting_writes() -> Iterator[list[Path]]:
    """A list that grows by each file that this thread writes."""
    token = _written.set(paths := list[Path]())
    try:
        yield paths
    finally:
        _written.reset(token)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` once it is complete and on the disk."""
    check_writable(path)
    target = path.resolve()
    draft = target.parent / f".nnstudio-{secrets.token_hex(4)}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_stale_drafts(target.parent)
        with draft.open("xb") as file:
            with suppress(OSError):  # a private file stays private
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
        _written.get([]).append(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_stale_drafts(folder: Path) -> None:
    """A program that is killed while saving leaves its draft behind."""
    for draft in folder.glob(".nnstudio-????????.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > STALE_SECONDS:
                draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def check_writable(path: Path, is_folder: bool = False) -> None:
    """Refuse a hopeless destination before the work that would fill it."""
    try:
        file = path / "result" if is_folder else path
        folder = next(parent for parent in file.resolve().parents if parent.exists())
        if path.is_dir() and not is_folder:
            raise InputError(f"Cannot write {path}: it is a folder.")
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError(f"Cannot write {path}: it is a device or a pipe, not a file.")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
        if not folder.is_dir():
            raise InputError(f"Cannot write {path}: {folder} is a file, not a folder.")
        if not os.access(folder, os.W_OK):
            raise InputError(f"Cannot write {path}: {folder} is read-only.")
    except (OSError, RuntimeError, StopIteration, ValueError):
        raise InputError(f"Cannot write {path}: that is not a usable file name.") from None
