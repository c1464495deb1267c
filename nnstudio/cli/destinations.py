"""Check where a command will write, before it does the work."""

import argparse
from itertools import product
from pathlib import Path

from nnstudio.errors import InputError
from nnstudio.files.atomic import check_writable

# The arguments that name a file to read, and what that file holds.
_SOURCES = {"data": "data", "targets": "data", "model": "model", "load": "model", "file": "run"}
# Those that name a file to write. It may replace a source only with a newer one of its kind.
_DESTINATIONS = {"save_model": "model", "save_run": "run", "onnx": "ONNX graph", "out": "results"}


def check_destinations(args: argparse.Namespace) -> None:
    sources, destinations = (
        [(Path(vars(args)[name]), kind) for name, kind in kinds.items() if vars(args).get(name)]
        for kinds in (_SOURCES, _DESTINATIONS)
    )
    files = [path for path, kind in destinations if kind != "results"]  # --out may be a folder
    for path in files:
        check_writable(path)
    for (source, old), (path, new) in product(sources, destinations):
        if old != new and is_same_file(source, path):
            raise InputError(f"The {new} would replace the {old} in {path}. Choose another name.")
    if len({path.resolve() for path in files}) < len(files):
        raise InputError("The model and the run need a file each, not the same one.")


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.is_file() and one.samefile(other)
    except OSError:
        return False
