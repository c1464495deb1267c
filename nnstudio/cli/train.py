"""`nnstudio train`, and the parts of it that the classic MLP commands share."""

import argparse
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from nnstudio import api
from nnstudio.cli.data_flags import add_data_arguments, read_data
from nnstudio.cli.flags import add_settings, given
from nnstudio.cli.outcome import Outcome
from nnstudio.cli.training import add_training_flags, train, write_plots
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.settings import MlpSettings
from nnstudio.files.csv_out import write_curves

_ENDINGS = {
    "epochs": "Trained for {} epochs.",
    "target": "Reached the target accuracy after {} epochs.",
    "patience": "Stopped improving after {} epochs; kept the best weights.",
    "diverged": "Diverged after {} epochs; no model was saved.",
    "interrupted": "Interrupted after {} epochs.",
    "no-data": "No rows to train on after {} epochs.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Flags that are left out are fitted to the data's size and task, so they may differ from"
        " the defaults above. --json lists the values used."
    )
    add_data_arguments(parser)
    add_network_arguments(parser)


def add_network_arguments(
    parser: argparse.ArgumentParser,
    defaults: Mapping[str, Any] | None = None,
    skip: Collection[str] = (),
    settings: type[MlpSettings] = MlpSettings,
) -> None:
    add_settings(parser, settings, defaults, skip)
    parser.add_argument("--save-model", type=Path, metavar="FILE", help="write the model as JSON")
    add_training_flags(parser)


def run(args: argparse.Namespace) -> Outcome:
    data = read_data(args)
    settings = api.choose_settings(data, **given(args, MlpSettings))
    finished, report = train(args, MlpExperiment, settings, data)
    return present(args, finished.experiment, report)


def present(args: argparse.Namespace, experiment: Any, report: dict[str, Any]) -> Outcome:
    data, snapshot, history = experiment.data, experiment.snapshot(), experiment.history
    stem, table = Path(data.name).stem, []
    if data.is_builtin and data.name == "xor":
        outputs = snapshot.outputs(np.arange(4))[:, 0].tolist()
        table = [f"{a:g} {b:g} -> {out:.4f}" for (a, b), out in zip(data.x, outputs, strict=True)]
        stem, report = "xor_mlp", report | {"outputs": outputs}
    outcome = conclude(args, experiment, report)
    if args.out:
        write_curves(args.out / f"{stem}_curve.csv", history.columns, history.complete())
        write_plots(args, f"{stem}_learning.png", snapshot.plots(), data.name)
    return Outcome(outcome.result, [*outcome.lines, *table])


def conclude(
    args: argparse.Namespace, experiment: MlpExperiment, report: dict[str, Any]
) -> Outcome:
    """Save the model if that was asked for, and put the report into words."""
    snapshot, data = experiment.snapshot(), experiment.data
    report = report | {
        "task": data.schema.task,
        "classes": data.schema.classes,
        "notes": data.notes,
        "settings": experiment.settings.model_dump(),
    }
    if args.save_model and report["stop"] != "diverged":
        api.save_model(snapshot.model, args.save_model)
    return Outcome(report, list(_describe(report, snapshot.model.sizes)))


def _describe(report: dict[str, Any], sizes: tuple[int, ...]) -> Iterator[str]:
    yield from report["notes"]
    ending = _ENDINGS[report["stop"]].format(report["epochs"])
    yield f"Network {'-'.join(map(str, sizes))}. {ending}"
    classify = report["task"] == "classify"
    form = "accuracy {accuracy:.2%}" if classify else "R2 {r2:.4f}, RMSE {rmse:.4g}"
    for side, label in (("train", "Training"), ("validation", "Validation")):
        if scores := report[side]:
            yield f"{label} ({scores['rows']} rows): loss {scores['loss']:.4g}, " + form.format(
                **scores
            )
    if not classify:
        yield f"Baseline (always the mean): loss {report['baseline']:.4g}"
    else:
        yield f"Baseline (always the largest class): accuracy {report['baseline']:.2%}"
        if scores := report["validation"]:
            width = max(map(len, report["classes"]))
            for name in report["classes"]:
                figures = (
                    f"{key} {scores[key][name]:.3f}" for key in ("precision", "recall", "f1")
                )
                yield f"  {name:<{width}}  " + "  ".join(figures)
    for warning in report["warnings"]:
        yield f"Warning ({warning['code']}): {warning['message']}"
