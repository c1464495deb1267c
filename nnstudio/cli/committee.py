"""`nnstudio committee`: a soft committee machine learns from a teacher or from files."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from nnstudio.cli.data_flags import read_data
from nnstudio.cli.flags import add_settings, given, read_settings
from nnstudio.cli.outcome import Outcome
from nnstudio.cli.training import add_training_flags, train, write_plots
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.committee import plots
from nnstudio.experiments.committee.experiment import CommitteeExperiment
from nnstudio.experiments.committee.settings import (
    PRESETS,
    TABLE_ONLY,
    TEACHER_ONLY,
    CommitteeSettings,
    suggested,
)
from nnstudio.experiments.committee.snapshot import Snapshot
from nnstudio.files.csv_out import write_csv, write_curves
from nnstudio.files.tables import TableOptions
from nnstudio.files.tables.pairs import load_pair
from nnstudio.runs.committee_doctor import diagnose

_DEFAULTS = {
    "p": "10·N for each unit, or the rows that Q leaves",
    "q": "1000, or a fifth of a smaller table",
    "eta": "1/(N·K)",
    "scale": "what the table needs",
    "shuffle": "if the table is sorted",
}
_ENDINGS = {"epochs": "Trained for", "diverged": "Diverged after", "interrupted": "Stopped after"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", nargs="?", help="a file; without one, a teacher")
    parser.add_argument("targets", metavar="TARGETS", nargs="?", help="a file of targets for DATA")
    parser.add_argument(
        "--preset",
        choices=PRESETS,
        type=str.lower,
        help="a set of values for other flags: course has η = 0.05, theory adds Saad and Solla",
    )
    add_settings(parser, CommitteeSettings, _DEFAULTS)
    add_settings(parser, TableOptions, skip=["task"])
    add_training_flags(parser)


def _read(args: argparse.Namespace) -> Dataset | None:
    if args.targets is None:
        return None if args.data is None else read_data(args)
    return load_pair(args.data, args.targets, read_settings(args, TableOptions))


def run(args: argparse.Namespace) -> Outcome:
    chosen = PRESETS.get(args.preset, {}) | given(args, CommitteeSettings)
    if args.data is None:
        unused, subject = [*given(args, TableOptions), *chosen.keys() & TABLE_ONLY], "a table"
    else:
        unused, subject = list(chosen.keys() & TEACHER_ONLY), "a generated teacher"
    if unused:
        name = min(unused)
        flag = f"--preset {args.preset}" if vars(args)[name] is None else f"--{name}"
        raise InputError(f"{flag.replace('_', '-')} applies only to {subject}.")
    data = _read(args)
    settings = CommitteeSettings.make(**suggested(data, chosen) | chosen)
    finished, report = train(args, CommitteeExperiment, settings, data)
    return present(args, finished.experiment, report)


def present(args: argparse.Namespace, experiment: Any, report: dict[str, Any]) -> Outcome:
    snapshot = experiment.snapshot()
    report = report | {
        "warnings": [asdict(finding) for finding in diagnose(snapshot)],
        "notes": snapshot.problem.notes,
        "settings": experiment.settings.model_dump(),
    }
    if args.out:
        history = experiment.history
        write_curves(args.out / "committee_curve.csv", history.columns, history.complete())
        _write_results(args, snapshot, report)
    return Outcome(report, list(_describe(snapshot, report)))


def _write_results(args: argparse.Namespace, snapshot: Snapshot, report: dict[str, Any]) -> None:
    header = ["unit", "v", *(f"w{i + 1}" for i in range(snapshot.problem.n))]
    units = enumerate(zip(report["v"], report["weights"], strict=True), 1)
    write_csv(args.out / "committee_weights.csv", header, ([k, v, *w] for k, (v, w) in units))
    figures = {
        "learning": [plots.errors(snapshot), plots.outputs(snapshot)],
        "weights": [plots.weights(snapshot)],
    }
    if snapshot.problem.teacher:
        figures["overlaps"] = [plots.overlaps(snapshot, matrix) for matrix in "RQ"]
    for name, plot in (("learning_curve", plots.learning_curve), ("rates", plots.rates)):
        if rows := report.get(name):
            write_csv(
                args.out / f"committee_{name}.csv", list(rows[0]), [[*r.values()] for r in rows]
            )
            figures[name] = [plot(snapshot)]
    for name, figure in figures.items():
        write_plots(args, f"committee_{name}.png", figure, _title(snapshot))


def _title(snapshot: Snapshot) -> str:
    s = snapshot.settings
    return f"N = {snapshot.problem.n}, K = {s.k}, P = {s.p}, Q = {s.q}, eta = {s.eta:g}"


def _describe(snapshot: Snapshot, report: dict[str, Any]) -> Iterator[str]:
    runs = snapshot.settings.runs

    def scores(row: dict[str, Any]) -> str:
        return ", ".join(
            f"{label} = {row[name]:.4g}" + f" ± {row[name + '_std']:.2g}" * (runs > 1)
            for name, label in plots.LABELS.items()
        )

    yield from report["notes"]
    yield f"{_title(snapshot)}. {_ENDINGS[report['stop']]} {report['epochs']} epochs."
    if report["stop"] != "diverged":
        yield scores(report) + f" (mean and standard deviation of {runs} runs)" * (runs > 1)
    yield f"Baseline (the best constant answer): {report['baseline']:.4g}"
    if "theory_generalization_error" in report:
        yield f"Theory: E_gen = {report['theory_generalization_error']:.4g}"
    if snapshot.settings.adaptive_v:
        yield "v = " + ", ".join(f"{v:.4g}" for v in report["v"])
    for key, by, label in (("learning_curve", "p", "P"), ("rates", "eta", "eta")):
        for row in report.get(key, ()):
            yield f"  {label} = {row[by]:<7g} {scores(row).replace('nan', 'diverged')}"
    for warning in report["warnings"]:
        yield f"Warning ({warning['code']}): {warning['message']}"
