"""`nnstudio gui`: open the window."""

import argparse
from pathlib import Path

from nnstudio.cli.outcome import Outcome


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a saved run, a table or a model"
    )


def run(args: argparse.Namespace) -> Outcome:
    from nnstudio.gui.app import run_studio

    run_studio(args.file, args.seed)
    return Outcome({})
