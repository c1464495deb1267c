"""Name what is wrong with a committee run, from the run's own numbers."""

from typing import Any

from nnstudio.experiments.committee.snapshot import Snapshot
from nnstudio.runs.doctor import Finding

USEFUL = 0.8  # of the baseline: an E_gen above this has learned next to nothing

Cure = tuple[str, dict[str, Any]]  # a finding's advice and remedy


def diagnose(snapshot: Snapshot) -> list[Finding]:
    """The troubles of a run, the most serious first."""
    s, baseline = snapshot.settings, snapshot.baseline
    if snapshot.stop == "diverged":
        message = (
            f"The error blew up in epoch {snapshot.epoch}, so training stopped at the last finite"
            f" weights. Try η = {_gentle_eta(snapshot):g} or less."
        )
        return [Finding("diverged", message, *_slow_down(snapshot))]
    if not snapshot.epoch:
        return []
    error, test_error = snapshot.mean_errors
    overfits = not s.fresh and test_error > 2 * error and test_error - error > 0.1 * baseline > 0
    findings = []
    if test_error > USEFUL * baseline > 0:
        verdict = "no better" if test_error >= baseline else "hardly better"
        cure = ("", {}) if overfits else _cure(snapshot)
        message = (
            f"E_gen = {test_error:.3g} is {verdict} than always giving the same answer"
            f" ({baseline:.3g})."
        )
        advice = f" {cure[0]}." if cure[0] else ""
        findings.append(Finding("no-better-than-baseline", message + advice, *cure))
    if overfits:
        message = (
            f"E = {error:.3g} lies far below E_gen = {test_error:.3g}: the student is memorising"
            f" its {s.p:,} examples. Give it more."
        )
        findings.append(Finding("overfitting", message))
    return findings


def _usual_eta(snapshot: Snapshot) -> float:
    return 1 / (snapshot.problem.n * snapshot.settings.k)


def _gentle_eta(snapshot: Snapshot) -> float:
    """At least five times lower, and no higher than usually works."""
    return float(f"{min(snapshot.settings.eta / 5, _usual_eta(snapshot)):.2g}")


def _slow_down(snapshot: Snapshot) -> Cure:
    eta = _gentle_eta(snapshot)
    return f"Use η = {eta:g}", {"eta": eta}


def _cure(snapshot: Snapshot) -> Cure:
    """A smaller η helps only if it is large now."""
    s = snapshot.settings
    if s.eta > 1.5 * _usual_eta(snapshot):
        return _slow_down(snapshot)
    if not s.adaptive_v and s.eta > 0.2 * _usual_eta(snapshot):
        return "Let v learn", {"adaptive_v": True}
    return "", {}
