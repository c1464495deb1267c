"""`nnstudio run`: go on with a saved run, and report as the command that began it would."""

import argparse
import time
from pathlib import Path

from nnstudio import api
from nnstudio.cli.main import command_module
from nnstudio.cli.outcome import Outcome
from nnstudio.cli.training import add_training_flags, finish, prepare
from nnstudio.errors import InputError
from nnstudio.files.archives import read_archive
from nnstudio.files.saved_runs import BATCHES, record_in, resume


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a saved run; it is not changed")
    parser.add_argument(
        "--epochs",
        type=int,
        metavar="N",
        help="go on to epoch N, or a perceptron to phase N (default: to the planned end)",
    )
    parser.add_argument("--save-model", type=Path, metavar="FILE", help="write the model as JSON")
    add_training_flags(parser)


def run(args: argparse.Namespace) -> Outcome:
    archive = read_archive(args.file)
    if (command := archive.content.get("command")) in BATCHES:
        for flag in ("seed", "epochs", "save_model"):
            if vars(args)[flag] is not None:
                raise InputError(f"--{flag.replace('_', '-')} does not apply to a saved {command}.")
        return command_module(command).go_on(args, archive)
    record = record_in(archive)
    kind, seed = record.kind, record.first_settings.seed
    if args.seed not in (None, seed):
        raise InputError(f"--seed cannot change during a run, and {args.file} has seed {seed}.")
    if args.save_model and not hasattr(kind, "model"):
        raise InputError(f"--save-model does not apply: a {kind.command} run has no model file.")
    prepare(args, kind)
    resumed = resume(args.file, record)
    if args.epochs is not None:
        api.Training(resumed).plan(args.epochs)
    report = finish(args, resumed, time.perf_counter())
    return command_module(kind.command).present(args, resumed.experiment, report)
