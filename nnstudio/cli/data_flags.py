"""The DATA argument: a file or a built-in name."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nnstudio.cli.flags import add_settings, given, read_settings
from nnstudio.cli.training import progress_bar
from nnstudio.data import builtin
from nnstudio.data.builtin import ShapeSettings
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.files.tables import TableOptions, load_dataset
from nnstudio.settings import Seeded


def add_data_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    names = ", ".join(builtin.NAMES)
    parser.add_argument(
        "data", metavar="DATA", nargs="?" if optional else None, help=f"a file, or one of: {names}"
    )
    add_settings(parser, TableOptions)
    add_settings(parser, ShapeSettings)


def read_data(args: argparse.Namespace) -> Dataset:
    path, name = Path(args.data), args.data.lower()
    is_builtin = name in builtin.NAMES and not path.is_file()
    if not is_builtin and not path.suffix and not path.exists():
        names = ", ".join(builtin.NAMES)
        raise InputError(f"{args.data} is neither a file nor a built-in data set ({names}).")
    for options, applies, subject in (
        (TableOptions, not is_builtin, "files"),
        (ShapeSettings, is_builtin and name in builtin.SHAPES, "the generated 2-D shapes"),
    ):
        for setting in () if applies else given(args, options):
            raise InputError(f"{options.declarations()[setting].flag} applies only to {subject}.")
    if is_builtin:
        return builtin.load(
            name, read_settings(args, ShapeSettings), read_settings(args, Seeded).seed
        )
    with reading_bar() as progress:
        return load_dataset(path, read_settings(args, TableOptions), progress)


@contextmanager
def reading_bar() -> Iterator[Callable[[float], object] | None]:
    """On a terminal, a function that shows what share of a file has been read."""
    with progress_bar(100, "%") as bar:
        yield None if bar is None else lambda done: bar.update(int(100 * done) - bar.n)
