"""Find the command, run it, and print its outcome or its one error message.

A command is a module of this package with `add_arguments(parser)` and `run(args) -> Outcome`.
Only the chosen one is imported.
"""

import argparse
import importlib
import io
import json
import os
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain
from typing import Any, NoReturn

from nnstudio import __version__
from nnstudio.cli.destinations import check_destinations
from nnstudio.cli.outcome import Outcome
from nnstudio.errors import InputError
from nnstudio.files.atomic import noting_writes
from nnstudio.files.json_files import strict

COMMANDS = {
    "gui": "open the window (the default)",
    "inspect": "show what is taken from a data file, and what is left",
    "train": "train an MLP on a file or a built-in data set",
    "xor": "train an MLP on the XOR table",
    "xor-benchmark": "count the epochs that XOR needs, by hidden size and learning rate",
    "tictactoe": "train an MLP to judge tic-tac-toe positions",
    "infer": "run a saved MLP on new inputs",
    "export": "write a saved MLP as ONNX",
    "run": "go on with a saved run",
    "sweep": "repeat a run over values of its settings and over seeds",
    "perceptron": "train one perceptron in phases, or predict with it",
    "perceptron-trials": "train many perceptrons, and count the phases that they need",
    "capacity": "measure how many random labels a perceptron can store",
    "generalization": "measure how well a perceptron learns a teacher's rule",
    "committee": "train a soft committee machine on a teacher or on files",
    "overlay": "draw the curves of several CSV files in one plot",
    "selftest": "check an installation by training in the real window",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Before Python 3.14, argparse takes -1e-3 and -1,5 for flags.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def command_module(name: str) -> Any:
    return importlib.import_module(f"nnstudio.cli.{name.replace('-', '_')}")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="nnstudio", description="Watch neural networks learn.")
    parser.add_argument("--version", action="version", version=f"nnstudio {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == argv[0]:
            command_module(name).add_arguments(command)
            command.add_argument("--seed", type=int, help="fixes every random choice (default: 0)")
            command.add_argument("--json", action="store_true", help="print one JSON object")
    args, unknown = parser.parse_known_args(argv)
    if unknown:
        commands.choices[args.command].error(f"unrecognized arguments: {' '.join(unknown)}")
    return args


@contextmanager
def _killed_gently() -> Iterator[None]:
    """Take `kill`, or a cluster's time limit, as Ctrl-C, so that the training is kept."""

    def interrupt(number: int, frame: Any) -> None:
        handler = signal.getsignal(signal.SIGINT)  # a background job has none
        (handler if callable(handler) else signal.default_int_handler)(number, frame)

    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _run(args: argparse.Namespace) -> Outcome:
    check_destinations(args)
    command = command_module(args.command)
    if "save_run" not in args:  # it does not train
        return command.run(args)
    try:
        with _killed_gently(), noting_writes() as written:
            outcome = command.run(args)
    except InputError as error:
        message = str(error)
        if "rescue" in args:  # the training is done, and a full disk must not cost it
            with suppress(InputError):
                message += f' The run is kept: nnstudio run "{args.rescue()}"'
        raise InputError(message) from None
    return replace(outcome, lines=chain(outcome.lines, (f"Wrote {path}" for path in written)))


def _print(outcome: Outcome, as_json: bool) -> None:
    lines = [json.dumps(strict(outcome.result), allow_nan=False)] if as_json else outcome.lines
    try:
        sys.stdout.writelines(line + "\n" for line in lines)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes on exit
        if not isinstance(error, BrokenPipeError):  # as in `nnstudio infer ... | head`
            raise InputError(f"Cannot write the output: {error.strerror}.") from None


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every terminal has λ or −. A file must keep them, and Windows would not see to that.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        args = _parse(list(sys.argv[1:] if argv is None else argv) or ["gui"])
        outcome = _run(args)
        _print(outcome, args.json)
    except InputError as error:
        print(f"nnstudio: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return outcome.status
