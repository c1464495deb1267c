"""The DATA argument: a file or a built-in name."""

import argparse

from nnstudio import api
from nnstudio.cli.flags import add_settings, given
from nnstudio.cli.progress import reading_bar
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
