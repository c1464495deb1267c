"""`nnstudio tictactoe`: train an MLP to judge positions."""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np

from nnstudio.cli.flags import read_settings
from nnstudio.cli.outcome import Outcome
from nnstudio.cli.train import add_network_arguments, conclude
from nnstudio.cli.training import train, write_plots
from nnstudio.data.tictactoe import BOARDS, POSITIONS
from nnstudio.experiments.mlp.model import choose
from nnstudio.experiments.mlp.snapshot import Snapshot, thinned
from nnstudio.experiments.tictactoe.experiment import TicTacToeExperiment
from nnstudio.experiments.tictactoe.settings import PRESET_HELP, PRESETS, TicTacToeSettings
from nnstudio.files.csv_out import write_curves

SAMPLES_PER_CLASS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = f"{PRESET_HELP} Default: classic."
    parser.add_argument("--preset", choices=PRESETS, type=str.lower, default="classic", help=help)
    add_network_arguments(parser, PRESETS["classic"], ["extras"], TicTacToeSettings)


def run(args: argparse.Namespace) -> Outcome:
    settings = read_settings(args, TicTacToeSettings, PRESETS[args.preset])
    finished, report = train(args, TicTacToeExperiment, settings)
    return present(args, finished.experiment, report)


def present(args: argparse.Namespace, experiment: Any, report: dict[str, Any]) -> Outcome:
    snapshot, stem = experiment.snapshot(), f"tictactoe_{experiment.settings.mode}"
    report = report | {"samples": list(_samples(snapshot))}
    outcome = conclude(args, experiment, report)
    if args.out:  # the classic curve file has three columns, so validation gets its own
        names, rows = experiment.history.columns, experiment.history.complete()
        write_curves(args.out / f"{stem}_curve.csv", names[:3], rows[:, :3])
        if report["validation"]:
            columns = (names[0], *names[3:])
            write_curves(args.out / f"{stem}_validation.csv", columns, rows[:, [0, 3, 4]])
        write_plots(args, f"{stem}_learning.png", snapshot.plots(), experiment.data.name)

    total = ", ".join(f"{count} {name}" for name, count in report["counts"].items())
    opening = f"{len(POSITIONS)} positions: {total}."
    return Outcome(outcome.result, [opening, *outcome.lines, *_describe(report)])


def _samples(snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    """A few boards of each class: a sample of all boards would hardly show a win."""
    data, judged = snapshot.problem.data, snapshot.problem.judged
    for label, name in enumerate(data.schema.classes):
        rows = thinned(judged[data.labels[judged] == label], SAMPLES_PER_CLASS)
        outputs = snapshot.outputs(rows)
        for row, output, choice in zip(rows, outputs.tolist(), choose(outputs), strict=True):
            yield {
                "board": BOARDS[POSITIONS[row]].tolist(),
                "true": name,
                "predicted": data.schema.classes[choice],
                "outputs": output,
            }


def _describe(report: dict[str, Any]) -> Iterator[str]:
    if "optimal_moves" in report:
        yield (
            f"Its move is optimal in {report['optimal_moves']:.2%} of unfinished positions"
            f" (a random move: {report['optimal_moves_by_chance']:.2%})."
        )
    yield "Importance of each square:"
    for row in np.reshape(report["importance"], (3, 3)):
        yield "  " + " ".join(f"{value:.3f}" for value in row)
    yield f"Sample {'validation' if report['validation'] else 'training'} predictions:"
    for sample in report["samples"]:
        marks = "".join(".XO"[mark] for mark in sample["board"])
        outputs = " ".join(f"{value:.3f}" for value in sample["outputs"])
        yield (
            f"  {marks[:3]}/{marks[3:6]}/{marks[6:]}  true {sample['true']:<7}"
            f"  predicted {sample['predicted']:<7}  outputs {outputs}"
        )
