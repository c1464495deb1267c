"""The five rules, against plain NumPy, scikit-learn and published values."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.svm import LinearSVC

from nnstudio.data import builtin, drawing
from nnstudio.data.dataset import Dataset
from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.experiments.perceptron import separability
from nnstudio.experiments.perceptron.arithmetic import explain
from nnstudio.experiments.perceptron.jobs import Job
from nnstudio.experiments.perceptron.line import LineExperiment
from nnstudio.experiments.perceptron.model import classic_schema
from nnstudio.experiments.perceptron.settings import LineSettings
from nnstudio.files.tables import load_dataset
from nnstudio.runs.run import Run

RULES = ["classic", "rosenblatt", "pocket", "minover", "adatron"]


def taught(rows, inputs, noise=0.0, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, inputs))
    y = x @ random.normal(size=inputs) + noise * random.normal(size=rows) > 0
    return Dataset("taught", classic_schema(inputs), x, y[:, None].astype(float))


def start(data, **settings):
    return LineExperiment(
        LineSettings(**settings), builtin.load(data) if isinstance(data, str) else data
    )


def trained(data, **settings):
    run = Run(start(data, **settings))
    run.finish()
    return run.experiment


def weights(experiment):
    model = experiment.model()
    return np.append(model.weights, model.bias)


def decide(xi, s, clamped=False):
    job = Job(separability.decide(xi, s, clamped))
    job.work_until(np.inf)
    return job.result


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("gate", ["and", "or", "nand"])
def test_every_rule_learns_the_separable_gates(rule, gate):
    experiment = trained(gate, rule=rule)
    model, data = experiment.model(), experiment.data
    assert ((data.x @ model.weights + model.bias >= 0) == data.labels).all()
    assert experiment.stop == "converged"


@pytest.mark.parametrize("rule", RULES)
def test_training_on_xor_ends_and_says_that_no_line_exists(rule):
    experiment = trained("xor", rule=rule, max_phases=200)
    report = experiment.report()
    assert (report["converged"], report["separable"], report["phases"]) == (False, False, 200)
    assert max(report["accuracy"]) <= 0.75
    assert experiment.snapshot().verdict.startswith("No line")


@pytest.mark.parametrize("inputs", [2, 15, 16, 37])
def test_each_classic_step_is_the_textbook_update(inputs):
    data = taught(30, inputs, noise=2)
    experiment, changes = start(data, lr=0.3), 0
    assert ((weights(experiment) >= 0) & (weights(experiment) < 1)).all()
    for _ in range(45):
        before = weights(experiment)
        experiment.advance(1, experiment.steps)
        row = experiment.snapshot().update.row
        x = np.append(data.x[row], 1)
        error = data.labels[row] - (before @ x >= 0)
        changes += error != 0
        assert weights(experiment) == pytest.approx(before + 0.3 * error * x)
    assert changes


@pytest.mark.parametrize("rule", ["rosenblatt", "minover"])
def test_rules_without_luck_match_plain_numpy(rule):
    data = taught(40, 19, noise=3)
    s_xi, w = data.x * (2 * data.y - 1), np.zeros(19)
    for step in range(200):
        mu = np.argmin(s_xi @ w) if rule == "minover" else step % 40
        w += s_xi[mu] * (rule == "minover" or s_xi[mu] @ w <= 0)
    experiment = trained(data, rule=rule, bias=False, steps=200, max_phases=1)
    assert experiment.model().weights == pytest.approx(w)


@pytest.mark.parametrize("rule", ["minover", "adatron"])
def test_the_widest_margin_is_that_of_a_support_vector_machine(rule):
    data = taught(40, 5)
    svm = LinearSVC(loss="hinge", C=1e4, fit_intercept=False, tol=1e-9, max_iter=10**6)
    w = svm.fit(data.x, data.labels).coef_[0]
    potentials = (2 * data.labels - 1) * (data.x @ w)
    snapshot = trained(data, rule=rule, bias=False, max_phases=10**5).snapshot()
    assert snapshot.stop == "converged"
    assert snapshot.kappa == pytest.approx(potentials.min() / np.linalg.norm(w), rel=1.1e-3)
    assert snapshot.support.tolist() == np.flatnonzero(potentials < 1.001).tolist()


@pytest.mark.parametrize("rule", ["minover", "adatron"])
def test_the_largest_stability_on_iris(rule):
    report = trained("iris", rule=rule, bias=False, classes=("setosa", "versicolor")).report()
    assert report["kappa"] == pytest.approx(0.7431, abs=8e-4)


def test_the_pocket_never_gets_worse_and_beats_the_last_weights():
    data = taught(200, 4, noise=1)
    kept, last = (trained(data, rule=r).report()["accuracy"] for r in ("pocket", "rosenblatt"))
    assert (np.diff(kept[1:]) >= 0).all()
    assert kept[-1] >= np.quantile(last, 0.95)


def test_sonar_is_separable_although_training_does_not_get_there(shared):
    experiment = trained(load_dataset(shared / "tables" / "sonar.csv"))
    report = experiment.report()
    assert (report["converged"], report["separable"]) == (False, True)
    assert "not been found yet" in experiment.snapshot().verdict


@given(st.integers(1, 8), st.integers(1, 300), st.floats(0, 0.3), st.integers(0, 99))
def test_separability_agrees_with_a_plain_feasibility_program(inputs, rows, noise, seed):
    data = taught(rows, inputs, noise, seed)
    s = 2 * data.y[:, 0] - 1
    plain = linprog(np.zeros(inputs), -s[:, None] * data.x, -np.ones(rows), bounds=(None, None))
    assert decide(data.x, s) is (plain.status == 0)


@pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_separability_does_not_depend_on_units(scale, offset):
    for gate, answer in (("and", True), ("xor", False)):
        data = builtin.load(gate)
        xi = np.column_stack([data.x * (scale, 1) + offset, np.ones(4)])
        assert decide(xi, 2 * data.y[:, 0] - 1, clamped=True) is answer


@pytest.mark.parametrize("rule", RULES)
def test_chunks_and_a_restored_state_change_nothing(rule):
    data, settings = taught(25, 3, noise=1), {"rule": rule, "steps": 7, "max_phases": 30}
    whole, pieces = trained(data, **settings), start(data, **settings)
    while not pieces.stop:
        pieces.advance(11, pieces.steps)
        saved, pieces = pieces.state(), start(data, **settings)
        pieces.restore(saved)
    for name, array in whole.state().items():
        assert array.tobytes() == pieces.state()[name].tobytes(), name


def test_a_state_that_points_outside_the_data_is_refused():
    experiment = start("and", rule="rosenblatt")
    state = {name: array.copy() for name, array in experiment.state().items()}
    state["progress"]["turn"] = 4
    with pytest.raises(InputError, match="place in the data"):
        experiment.restore(state)


@pytest.mark.parametrize("rule", RULES)
def test_training_goes_on_as_points_are_drawn_and_erased(rule):
    run = Run(start(drawing.blank(), rule=rule, max_phases=5000))
    assert run.experiment.stop == "no-data"
    for stroke in (Stroke(1, 1, 1), Stroke(-1, -1, 0), Stroke(2, 2, 0)):
        run.edit(stroke=stroke)
        run.finish(run.experiment.step + 100)
    assert run.experiment.report()["separable"] is False
    run.edit(stroke=Stroke(2, 2))
    run.finish()
    assert run.experiment.report()["converged"]


def test_the_arithmetic_of_an_update_is_written_out():
    experiment = start("and")
    experiment.adopt({"weights": [0.25, 0.25], "bias": -0.75})  # only 1 AND 1 is wrong
    while not experiment.just_changed:
        experiment.advance(1, experiment.steps)
    assert explain(experiment.snapshot()) == [
        "Row 4:  x = (1, 1),  y = 1",
        "z = 0.25·1 + 0.25·1 + (−0.75) = −0.25",
        "ŷ = 0,  error = y − ŷ = 1",
        "w₁ ← 0.25 + 0.1·1·1 = 0.35",
        "w₂ ← 0.25 + 0.1·1·1 = 0.35",
        "b ← −0.75 + 0.1·1 = −0.65",
    ]
