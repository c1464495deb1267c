"""Name what is wrong with an MLP run, from the run's own numbers, and say what to change.

Symptoms, such as a score no better than the baseline, are always reported. Their causes are
looked for only in a run that struggles: a healthy network also has some dead or saturated units.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nnstudio.experiments.mlp.snapshot import Snapshot
from nnstudio.runs.vitals import Vitals


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    advice: str = ""  # the remedy in a few words
    remedy: Mapping[str, Any] = field(default_factory=dict)  # the settings to start again with


def diagnose(snapshot: Snapshot, report: dict[str, Any]) -> list[Finding]:
    """The troubles of a run: causes, then symptoms. `report` is the snapshot's."""
    if not report["train"] or not (snapshot.epoch or snapshot.stop == "diverged"):
        return []
    run = Vitals(snapshot, report)
    with np.errstate(all="ignore"):
        if snapshot.stop == "diverged":
            return [_diverged(run), *filter(None, [_unscaled(run)])]
        causes = []
        if run.is_struggling:
            checks = (_unscaled, _rate_too_high, _dead_units, _saturated, _vanishing)
            causes = [finding for check in checks if (finding := check(run))]
            causes = causes or list(filter(None, [_too_simple(run) or _local_minimum(run)]))
        symptoms = [f for check in (_baseline, _never_predicted, _overfitting) if (f := check(run))]
    # A symptom is best treated at its cause.
    cure = causes[0] if causes else symptoms[0] if symptoms else None
    return causes + [
        replace(f, advice=cure.advice, remedy=cure.remedy)
        if cure and f.code != "overfitting"
        else f
        for f in symptoms
    ]


def _gentle_rate(run: Vitals) -> float:
    """A rate at least ten times lower, and no higher than usually works."""
    usual = 0.01 if run.settings.optimizer == "adam" else 0.1
    return float(f"{min(run.settings.lr / 10, usual):.1g}")


def _diverged(run: Vitals) -> Finding:
    rate = _gentle_rate(run)
    return Finding(
        "diverged",
        f"The loss blew up in epoch {run.snapshot.epoch + 1}, so training stopped at the last"
        f" finite weights. Try a learning rate of {rate:g}, or gradient clipping.",
        f"Use rate {rate:g} and clipping",
        {"lr": rate, "clip": 1.0},
    )


def _unscaled(run: Vitals) -> Finding | None:
    x, y, _ = run.problem.examples
    arrays = [x] if run.model.schema.classes else [x, y]
    largest = max(
        np.sqrt(np.mean(np.square(a[run.rows], dtype=float), axis=0)).max() for a in arrays
    )
    if run.settings.scale != "none" or 0.01 < largest < 20:
        return None
    return Finding(
        "unscaled-inputs",
        f"The largest column has values of about {largest:.2g}. Networks learn best near 1.",
        "Scale the data",
        {"scale": "standard"},
    )


def _rate_too_high(run: Vitals) -> Finding | None:
    losses = run.recent_losses
    jumps = np.abs(np.diff(losses)).mean() if len(losses) > 2 else 0
    overshoot = run.snapshot.curves[:, 1].max(initial=0) / run.constant_loss
    if not (jumps > 0.05 * run.constant_loss or (overshoot > 1.5 and _is_steep(run))):
        return None
    if not _is_steep(run) and run.settings.scale == "none":  # the inputs are to blame
        return None
    rate = _gentle_rate(run)
    return Finding(
        "learning-rate-too-high",
        "The loss jumps up as well as down: each step overshoots.",
        f"Use rate {rate:g}",
        {"lr": rate},
    )


def _is_steep(run: Vitals) -> bool:
    return run.settings.lr > (0.05 if run.settings.optimizer == "adam" else 1)


def _worst_layer(shares: list[Any]) -> tuple[int, float]:
    return (int(np.argmax(shares)) + 1, float(max(shares))) if shares else (0, 0)


def _dead_units(run: Vitals) -> Finding | None:
    if run.settings.activation != "relu":
        return None
    layer, share = _worst_layer([np.mean(a.max(axis=0) <= 0) for a in run.hidden])
    if share < 0.5:
        return None
    remedy = {"activation": "tanh", "init": "xavier"}
    return Finding(
        "dead-units",
        f"{share:.0%} of the ReLU units in layer {layer} never fire, so no gradient reaches them.",
        "Use tanh units" + " and a lower rate" * _is_steep(run),
        remedy | ({"lr": _gentle_rate(run)} if _is_steep(run) else {}),
    )


def _saturated(run: Vitals) -> Finding | None:
    if run.settings.activation not in ("sigmoid", "tanh"):
        return None
    centred = run.hidden if run.settings.activation == "tanh" else [2 * a - 1 for a in run.hidden]
    layer, share = _worst_layer([np.mean(np.abs(a) > 0.99) for a in centred])
    if share < 0.8:
        return None
    return Finding(
        "saturated",
        f"{share:.0%} of the activations in layer {layer} lie on the flat ends of the"
        f" {run.settings.activation}, where the slope is almost 0.",
        "Start small and step gently",
        {"init": "xavier", "scale": "standard"}
        | ({"lr": _gentle_rate(run)} if _is_steep(run) else {}),
    )


def _vanishing(run: Vitals) -> Finding | None:
    if len(run.settings.hidden) < 3 or run.settings.activation == "relu":
        return None
    first, *_, last = run.snapshot.gradient_sizes(run.rows)
    if not first < last / 30:
        return None
    return Finding(
        "vanishing-gradients",
        f"The gradient is {first:.1g} in the first layer and {last:.1g} in the last: it fades on"
        " its way back.",
        "Use ReLU units",
        {"activation": "relu", "init": "he", "lr": min(run.settings.lr, 0.1)},
    )


def _too_simple(run: Vitals) -> Finding | None:
    if run.settings.hidden and run.settings.activation != "linear":
        return None
    return Finding(
        "too-simple",
        "Without a layer of nonlinear units the network can only draw straight lines, and these"
        " data need more.",
        "Use a tanh layer",
        {"hidden": run.settings.hidden or (16,), "activation": "tanh"},
    )


def _local_minimum(run: Vitals) -> Finding | None:
    if not run.has_stalled or run.report["train"]["loss"] > 0.95 * run.constant_loss:
        return None
    return Finding(
        "local-minimum",
        f"The loss has stalled at {run.report['train']['loss']:.3g}, short of what these data"
        " allow. More units give more ways down; another seed may also find one.",
        "Use more units",
        {"hidden": tuple(min(max(3 * units, 8), 4096) for units in run.settings.hidden)},
    )


def _baseline(run: Vitals) -> Finding | None:
    side = "validation" if run.report["validation"] else "train"
    if run.beats_baseline(side):
        return None
    scores, baseline = run.report[side], run.report["baseline"]
    if "accuracy" in scores:
        message = (
            f"An accuracy of {scores['accuracy']:.1%} is no better than always naming the largest"
            f" class ({baseline:.1%})."
        )
    else:
        message = (
            f"A loss of {scores['loss']:.3g} is no better than always answering the mean"
            f" ({baseline:.3g})."
        )
    if run.beats_baseline("train"):
        return Finding("no-better-than-baseline", message, *_restraint(run))
    remedy = {"optimizer": "adam", "lr": 0.01, "activation": "relu", "init": "he", "batch": 32}
    remedy |= {"epochs": max(run.settings.epochs, 100), "lr_decay": 0.0}
    remedy |= {"loss": "cross-entropy"} if "accuracy" in scores else {}
    return Finding("no-better-than-baseline", message, "Use Adam and ReLU units", remedy)


def _never_predicted(run: Vitals) -> Finding | None:
    if not (classes := run.model.schema.classes):
        return None
    sides = filter(None, (run.report["train"], run.report["validation"]))
    counts = np.sum([scores["confusion"] for scores in sides], axis=0)
    missed = np.flatnonzero((counts.sum(axis=0) == 0) & (counts.sum(axis=1) > 0))
    if not len(missed):
        return None
    names = ", ".join(f"“{classes[k]}”" for k in missed[:5]) + " and more" * (len(missed) > 5)
    message = f"The network never answers {names}."
    return Finding("class-never-predicted", message, "Use class weights", {"class_weights": True})


def _restraint(run: Vitals) -> tuple[str, dict[str, Any]]:
    return "Stop at the best epoch", {"patience": max(10, run.snapshot.epoch // 10)}


def _overfitting(run: Vitals) -> Finding | None:
    train, validation, curves = run.report["train"], run.report["validation"], run.snapshot.curves
    if not validation or not len(curves):
        return None
    best = curves[np.argmin(np.nan_to_num(curves[:, 3], nan=np.inf))]
    rise = validation["loss"] - best[3]
    if not (rise > max(0.5 * best[3], 0.3 * run.constant_loss) and train["loss"] < best[3]):
        return None
    return Finding(
        "overfitting",
        f"The validation loss has risen from {best[3]:.3g} in epoch {best[0]:.0f} to"
        f" {validation['loss']:.3g}: the network is memorising its training rows.",
        *_restraint(run),
    )
