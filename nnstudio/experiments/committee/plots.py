"""What there is to see of a committee run. The window and the command line draw the same plots."""

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.experiments.committee.curves import ERRORS, followed
from nnstudio.experiments.committee.snapshot import Snapshot
from nnstudio.plots import GREY, Plot, Series

LABELS = dict(zip(ERRORS, ("E", "E_gen"), strict=True))
MOST_BARS = 400
MOST_POINTS = 300
POINT_WORK = 10_000_000  # products to spend on the points of one side
SURFACE_AXIS = np.linspace(-3, 3, 64)


def _baseline(snapshot: Snapshot) -> tuple[tuple[str, float], ...]:
    return (("constant answer", snapshot.baseline),)


def errors(snapshot: Snapshot, log_x: bool = False, log_y: bool = True) -> Plot:
    """E and E_gen: the mean of the runs, in a band from the lowest to the highest."""
    curves, series = snapshot.curves, []
    for colour, (name, label) in enumerate(LABELS.items()):
        band = (curves[f"{name}_min"], curves[f"{name}_max"])
        several = snapshot.settings.runs > 1
        series.append(
            Series(label, curves["epoch"], curves[name], colour, band=band if several else None)
        )
    if (theory := curves.get("theory_generalization_error")) is not None:
        series.append(Series("theory", curves["epoch"], theory, 2, "dashed"))
    return Plot("epoch", "error", tuple(series), _baseline(snapshot), log_x, log_y)


def overlaps(snapshot: Snapshot, matrix: str, log_x: bool = False) -> Plot:
    """The entries of R or Q in the first run. On the plateau, all of R's lie together."""
    curves = snapshot.curves
    entries = [each for each in followed(snapshot.settings, True) if each.matrix == matrix]
    few = len(entries) <= 6  # then each has a colour and a name; if not, each row has
    series = []
    for i, each in enumerate(entries):
        row_label = f"unit {each.row + 1}" if i == 0 or entries[i - 1].row != each.row else ""
        label, colour = (each.name, i) if few else (row_label, each.row)
        series.append(Series(label, curves["epoch"], curves[each.name], colour))
    for i, each in enumerate(entries if snapshot.settings.has_theory else ()):
        theory = curves[f"theory_{each.name}"]
        series.append(Series("" if i else "theory", curves["epoch"], theory, GREY, "dashed"))
    name = {"R": "R = w·w*", "Q": "Q = w·w"}[matrix]
    return Plot("epoch", name, tuple(series), log_x=log_x)


def weights(snapshot: Snapshot) -> Plot:
    """Each unit's weights as bars, and as points those of the teacher's unit nearest to it."""
    w, teacher = snapshot.student.w, snapshot.problem.teacher
    n = min(w.shape[1], MOST_BARS // len(w))
    x = np.arange(1, n + 1) + (n + 1 + n // 10) * np.arange(len(w))[:, None]
    series = [
        Series(f"w{k + 1}" if len(w) <= 6 else "", x[k], w[k, :n], k, "bars") for k in range(len(w))
    ]
    if teacher:
        r = snapshot.overlaps["R"]
        nearest = abs(r).argmax(axis=1)
        sign = np.sign(r[np.arange(len(w)), nearest])[:, None]
        matched = sign * teacher.w[nearest, :n]
        series.append(Series("teacher", x.ravel(), matched.ravel(), GREY, "points"))
    which = "inputs" if n == w.shape[1] else f"first {n} inputs"
    return Plot(f"{which}, unit after unit", "weight", tuple(series))


def outputs(snapshot: Snapshot) -> Plot:
    """The first run's output against the target, for the first training and test examples."""
    s, problem = snapshot.settings, snapshot.problem
    most = min(MOST_POINTS, 1 + POINT_WORK // snapshot.student.w.size)
    undo, series = problem.preprocessing.targets.undo, []
    for colour, (label, start, count) in enumerate((("training", 0, s.p), ("test", s.p, s.q))):
        rows = slice(start, start + min(count, most))
        if label == "test" or not s.fresh:
            tau, sigma = problem.tau[rows], snapshot.student.respond(problem.xi[rows])
            series.append(Series(label, undo(tau), undo(sigma), colour, "points"))
    ends = np.array([min(each.x.min() for each in series), max(each.x.max() for each in series)])
    return Plot("target τ", "output σ", (*series, Series("", ends, ends, GREY, "dashed")))


def learning_curve(snapshot: Snapshot, log_y: bool = True) -> Plot:
    """The latest E and E_gen against P."""
    compared = snapshot.compared("p")
    p, scores = np.array(list(compared)), snapshot.errors[:, list(compared.values())]
    # A few examples are learned by heart, to an E so small that it would squash a logarithmic axis.
    floor = np.fmin.reduce(scores[1], axis=None) / 100 if log_y else 0
    series = []
    for colour, (label, runs) in enumerate(zip(LABELS.values(), scores, strict=True)):
        mean, seen = runs.mean(axis=1), np.maximum(runs, floor)
        band = (seen.min(axis=1), seen.max(axis=1)) if snapshot.settings.runs > 1 else None
        mean[mean < floor] = np.nan
        series.append(Series(label, p, mean, colour, "marked line", band))
    return Plot("training examples P", "error", tuple(series), _baseline(snapshot), True, log_y)


def rates(snapshot: Snapshot, log_x: bool = False, log_y: bool = True) -> Plot:
    """E_gen for each η."""
    curves, series = snapshot.curves, []
    for colour, (eta, variant) in enumerate(snapshot.compared("eta").items()):
        column = f"generalization_error_{variant}" if variant else "generalization_error"
        series.append(Series(f"η = {eta:g}", curves["epoch"], curves[column], colour))
    return Plot("epoch", "E_gen", tuple(series), _baseline(snapshot), log_x, log_y)


def surfaces(snapshot: Snapshot) -> dict[str, Floats]:
    """With N = 2, σ of the student and of any teacher on a grid: `surface[ξ₂, ξ₁]`."""
    side = len(SURFACE_AXIS)
    grid = np.stack(np.meshgrid(SURFACE_AXIS, SURFACE_AXIS), axis=-1).reshape(-1, 2)
    machines = {"Student": snapshot.student, "Teacher": snapshot.problem.teacher}
    return {name: m.respond(grid).reshape(side, side) for name, m in machines.items() if m}
