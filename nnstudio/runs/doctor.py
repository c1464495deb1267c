"""Name what is wrong with an MLP run, from the run's own numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.experiments.mlp.snapshot import Snapshot


@dataclass(frozen=True)
class Finding:
    code: str
    message: str


def diagnose(snapshot: Snapshot, report: dict[str, Any]) -> list[Finding]:
    """The troubles of a run, the most serious first. `report` is the snapshot's."""
    if snapshot.stop == "diverged":
        return [_diverged(snapshot)]
    if not snapshot.epoch or not report["train"]:
        return []
    findings = (check(snapshot, report) for check in (_baseline, _never_predicted, _overfitting))
    return [finding for finding in findings if finding]


def _diverged(snapshot: Snapshot) -> Finding:
    scaling = ", standard scaling" if snapshot.settings.scale == "none" else ""
    return Finding(
        "diverged",
        f"The loss blew up in epoch {snapshot.epoch + 1}, so training stopped at the last finite"
        f" weights. Try a learning rate of {snapshot.settings.lr / 10:g} or less{scaling}, or"
        " gradient clipping.",
    )


def _baseline(snapshot: Snapshot, report: dict[str, Any]) -> Finding | None:
    scores, baseline = report["validation"] or report["train"], report["baseline"]
    if "accuracy" in scores:
        counts = np.array(scores["confusion"])
        share = counts.sum(axis=1).max() / counts.sum()
        if share == 1 or 1 - scores["accuracy"] < 0.95 * (1 - share):
            return None
        answer = f"always naming the largest class ({baseline:.1%})"
        score = f"An accuracy of {scores['accuracy']:.1%}"
    else:
        if not (np.isfinite(scores["r2"]) and scores["r2"] < 0.02):
            return None
        answer = f"always answering the mean ({baseline:.3g})"
        score = f"A loss of {scores['loss']:.3g}"
    return Finding("no-better-than-baseline", f"{score} is no better than {answer}.")


def _never_predicted(snapshot: Snapshot, report: dict[str, Any]) -> Finding | None:
    classes = snapshot.problem.data.schema.classes
    if not classes:
        return None
    counts = np.sum([s["confusion"] for s in (report["train"], report["validation"]) if s], axis=0)
    missed = np.flatnonzero((counts.sum(axis=0) == 0) & (counts.sum(axis=1) > 0))
    if not len(missed):
        return None
    names = ", ".join(f"“{classes[k]}”" for k in missed[:5]) + " and more" * (len(missed) > 5)
    return Finding("class-never-predicted", f"The network never answers {names}.")


def _overfitting(snapshot: Snapshot, report: dict[str, Any]) -> Finding | None:
    train, validation = report["train"], report["validation"]
    if not validation or not len(snapshot.curves):
        return None
    best = snapshot.curves[np.argmin(np.nan_to_num(snapshot.curves[:, 3], nan=np.inf))]
    rise = validation["loss"] - best[3]
    scale = snapshot.problem.baseline_loss(snapshot.settings.loss)
    if rise < max(0.25 * best[3], 0.1 * scale) or train["loss"] > 0.7 * validation["loss"]:
        return None
    return Finding(
        "overfitting",
        f"The validation loss has risen from {best[3]:.3g} in epoch {best[0]:.0f} to"
        f" {validation['loss']:.3g}: the network is memorising its training rows.",
    )
