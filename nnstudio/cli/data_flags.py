"""The DATA argument: a file or a built-in name."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nnstudio import api
from nnstudio.cli.flags import add_settings, given
from nnstudio.cli.training import progress_bar
from nnstudio.data import builtin
from nnstudio.data.builtin import ShapeSettings
from nnstudio.data.dataset import Dataset
from nnstudio.files.tables import TableOptions


def add_data_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    names = ", ".join(builtin.NAMES)
    parser.add_argument(
        "data", metavar="DATA", nargs="?" if optional else None, help=f"a file, or one of: {names}"
    )
    add_settings(parser, TableOptions)
    add_settings(parser, ShapeSettings)


def read_data(args: argparse.Namespace) -> Dataset:
    options = given(args, TableOptions) | given(args, ShapeSettings)
    with reading_bar() as progress:
        return api.load_data(args.data, seed=args.seed or 0, progress=progress, **options)


@contextmanager
def reading_bar() -> Iterator[Callable[[float], object] | None]:
    """On a terminal, a function that shows what share of a file has been read."""
    with progress_bar(100, "%") as bar:
        yield None if bar is None else lambda done: bar.update(int(100 * done) - bar.n)
