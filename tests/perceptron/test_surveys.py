"""Trials, capacity and generalization against theory and independently measured values."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from nnstudio import engine
from nnstudio.data import builtin
from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.experiments.perceptron.capacity import CapacityExperiment, wilson_interval
from nnstudio.experiments.perceptron.cover import separable_share
from nnstudio.experiments.perceptron.generalization import GeneralizationExperiment
from nnstudio.experiments.perceptron.trials import TrialsExperiment
from nnstudio.runs.run import Run


def start(kind, data=None, **settings):
    return kind(kind.settings_type(**settings), data and builtin.load(data))


def finished(kind, data=None, **settings):
    run = Run(start(kind, data, **settings))
    run.finish()
    return run.experiment


def column(name, kind=CapacityExperiment, **settings):
    return np.array([row[name] for row in finished(kind, **settings).report()["rows"]])


def assert_shares(measured, expected, sets):
    """Within three standard errors, and the rounding of the expected values."""
    expected = np.array(expected)
    assert (abs(measured - expected) <= 3 * np.sqrt(expected * (1 - expected) / sets) + 0.01).all()


@given(st.integers(1, 400), st.integers(1, 200))
def test_covers_formula_against_whole_numbers(p, n):
    exact = sum(math.comb(p - 1, i) for i in range(n)) / 2 ** (p - 1)
    assert separable_share(p, n) == pytest.approx(exact, rel=1e-9)


@pytest.mark.parametrize("p", [19_000, 20_000, 20_300, 10**6])
def test_covers_formula_does_not_overflow(p):
    assert separable_share(p, 10_000) == pytest.approx(stats.binom.cdf(9_999, p - 1, 0.5))


@pytest.mark.parametrize(("wins", "sets"), [(0, 50), (13, 50), (7, 7)])
def test_the_confidence_interval_is_wilsons(wins, sets):
    expected = stats.binomtest(wins, sets).proportion_ci(method="wilson")
    assert wilson_interval(wins / sets, sets) == pytest.approx(expected, abs=1e-6)


def test_inputs_are_independent_gaussians():
    rule = engine.perceptron.Rule(int(engine.perceptron.Kind.ROSENBLATT), 1.0, 0.0)
    plan = engine.random_sets.Plan(rule, 1, 0.5, False, np.uint64(0), 0)
    bench = engine.random_sets.new_bench(rule.kind, 1, 300, 300)
    while not engine.random_sets.study(plan, bench):
        pass
    assert stats.kstest(bench.data.xi.ravel(), "norm").pvalue > 0.01
    assert np.abs(np.corrcoef(bench.data.xi.T) - np.eye(300)).max() < 0.3


@pytest.mark.parametrize(
    ("n", "q_ls", "p_ls"),
    [
        (20, [0.98, 0.84, 0.53, 0.24, 0.08], [0.9992, 0.9693, 0.8042, 0.5, 0.2257]),
        (40, [0.99, 0.86, 0.44, 0.11, 0.015], [1, 0.9957, 0.8858, 0.5, 0.1445]),
    ],
)
def test_the_capacity_curve(n, q_ls, p_ls):
    settings = {"n": (n,), "alpha": (1.25, 1.5, 1.75, 2, 2.25)}
    assert_shares(column("q_ls", sets=1000, **settings), q_ls, 1000)
    assert column("p_ls", sets=1, **settings) == pytest.approx(p_ls, abs=5e-5)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"alpha": (2,), "sweeps": 1000}, 0.44),
        ({"alpha": (2,), "bias": True}, 0.33),
        ({"alpha": (1.5,), "margin": 0.1}, 0.80),
        ({"alpha": (1.5,), "margin": 0.5}, 0.66),
        ({"alpha": (1.5,), "margin": 1}, 0.55),
    ],
)
def test_sweeps_bias_and_margin(settings, expected):
    assert_shares(column("q_ls", n=(20,), sets=1000, **settings), [expected], 1000)


@pytest.mark.parametrize(("bias", "theory"), [(False, 0.5), (True, 0.625)])
def test_the_exactly_separable_share_is_covers(bias, theory):
    settings = {"n": (20,), "alpha": (2,), "sets": 400, "bias": bias}
    (row,) = finished(CapacityExperiment, exact=True, **settings).report()["rows"]
    assert row["p_ls"] == pytest.approx(theory, abs=1e-3)
    assert_shares(row["separable"], theory, 400)
    assert row["q_ls"] == column("q_ls", **settings)[0]  # the very same data sets


def test_sixteen_data_sets_at_once_are_trained_like_one(monkeypatch):
    settings = {"n": (7, 20), "alpha": (1, 2), "sets": 21, "margin": 0.2, "bias": True}
    together = finished(CapacityExperiment, **settings).state()
    monkeypatch.setattr(engine.capacity, "MAX_NUMBERS", 0)
    for name, array in finished(CapacityExperiment, **settings).state().items():
        assert np.array_equal(array, together[name]), name


@pytest.mark.parametrize("rule", ["minover", "adatron"])
def test_learning_a_rule(rule):
    rows = finished(GeneralizationExperiment, rule=rule, sets=100, sweeps=300).report()["rows"]
    expected = {
        "eps_g": [0.367, 0.327, 0.259, 0.217, 0.188, 0.142, 0.107, 0.089],
        "kappa": [1.87, 1.27, 0.78, 0.57, 0.46, 0.32, 0.24, 0.19],
    }
    for name, values in expected.items():
        for row, value in zip(rows, values, strict=True):
            assert abs(row[name] - value) < 3 * row[f"{name}_error"] + 0.015 * value, row


def test_with_noisy_labels_the_pocket_beats_rosenblatt():
    settings = {"alpha": (10,), "noise": 0.1, "sets": 40, "sweeps": 50}
    pocket, rosenblatt = (
        finished(GeneralizationExperiment, rule=rule, **settings).report()["rows"][0]
        for rule in ("pocket", "rosenblatt")
    )
    assert pocket["kappa"] < 0
    assert 0.05 < pocket["training_error"] < rosenblatt["training_error"] - 0.03
    assert pocket["eps_g"] < rosenblatt["eps_g"]


def test_and_takes_little_more_than_one_phase():
    report = finished(TrialsExperiment, "and", trials=3000, steps=40).report()
    assert report["converged"] == 3000
    assert report["mean_phases"] == pytest.approx(1.2, abs=0.04)
    assert report["accuracy"][0] == 0.25
    assert (np.diff(report["accuracy"]) > 0).all()  # converged trials stay in the mean


def test_trials_that_never_converge_are_counted_apart():
    snapshot = finished(TrialsExperiment, "and", trials=200, steps=20, max_phases=1).snapshot()
    converged, never = snapshot.plots()[0].series
    assert 0 < converged.y.sum() == snapshot.converged == 200 - never.y.sum() < 200
    assert snapshot.report()["mean_phases"] == 1


@pytest.mark.parametrize(
    ("kind", "data", "settings"),
    [
        (TrialsExperiment, "or", {"trials": 90, "steps": 3, "max_phases": 9}),
        (CapacityExperiment, None, {"n": (5, 130), "alpha": (1, 2), "sets": 18, "sweeps": 9}),
        (GeneralizationExperiment, None, {"rule": "pocket", "noise": 0.1, "sets": 9, "sweeps": 9}),
    ],
)
def test_threads_chunks_and_a_restored_state_change_nothing(kind, data, settings, monkeypatch):
    monkeypatch.setattr(parallel, "_threads", 1)
    whole, pieces = finished(kind, data, **settings), start(kind, data, **settings)
    monkeypatch.setattr(parallel, "_threads", 3)
    while not pieces.stop:
        until = min(pieces.step + 13, pieces.steps)
        pieces.advance(5, until)
        pieces.advance(100, until)
        assert pieces.step <= until
        saved, pieces = pieces.state(), start(kind, data, **settings)
        pieces.restore(saved)
    for name, array in whole.state().items():
        assert array.tobytes() == pieces.state()[name].tobytes(), name
    assert whole.report() != finished(kind, data, seed=1, **settings).report()


def test_a_run_that_is_cut_short_keeps_its_points():
    run = Run(start(CapacityExperiment, n=(20,), alpha=(1, 2, 3), sets=10))
    run.finish(until=14)
    assert [(row["alpha"], row["sets"]) for row in run.experiment.report()["rows"]] == [
        (1, 10),
        (2, 4),
    ]


def test_a_state_with_too_many_data_sets_is_refused():
    experiment = start(CapacityExperiment)
    with pytest.raises(InputError, match="does not fit"):
        experiment.restore(experiment.state() | {"recorded": np.array([10**6])})
