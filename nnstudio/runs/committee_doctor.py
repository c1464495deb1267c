"""Name what is wrong with a committee run, from the run's own numbers."""

from nnstudio.experiments.committee.snapshot import Snapshot
from nnstudio.runs.doctor import Finding

USEFUL = 0.8  # of the baseline: an E_gen above this has learned next to nothing


def diagnose(snapshot: Snapshot) -> list[Finding]:
    """The troubles of a run, the most serious first."""
    s, baseline = snapshot.settings, snapshot.baseline
    if snapshot.stop == "diverged":
        message = (
            f"The error blew up in epoch {snapshot.epoch}, so training stopped at the last finite"
            f" weights. Try η = {s.eta / 10:g} or less."
        )
        return [Finding("diverged", message)]
    if not snapshot.epoch:
        return []
    error, test_error = snapshot.mean_errors
    overfits = not s.fresh and test_error > 2 * error and test_error - error > 0.1 * baseline > 0
    findings = []
    if test_error > USEFUL * baseline > 0:
        verdict = "no better" if test_error >= baseline else "hardly better"
        advice = (
            "" if overfits else f" Try a smaller η{'' if s.adaptive_v else ', or let v learn'}."
        )
        message = (
            f"E_gen = {test_error:.3g} is {verdict} than always giving the same answer"
            f" ({baseline:.3g}).{advice}"
        )
        findings.append(Finding("no-better-than-baseline", message))
    if overfits:
        message = (
            f"E = {error:.3g} lies far below E_gen = {test_error:.3g}: the student is memorising"
            f" its {s.p:,} examples. Give it more."
        )
        findings.append(Finding("overfitting", message))
    return findings
