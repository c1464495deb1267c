"""The kernels against NumPy, finite differences and Monte Carlo averages."""

import math

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import erf

from nnstudio.engine import committee, saad_solla
from nnstudio.engine.committee_training import Plan
from nnstudio.experiments.committee.problem import Committee, padded

G = {"tanh": np.tanh, "erf": lambda x: erf(x / math.sqrt(2))}


@numba.njit
def _descend(machine, work, examples, rows, eta):
    return committee.descend(machine, work, examples, rows, eta, True)


def descend(student, xi, tau, rows, eta):
    machine, examples = student.machine(), committee.Examples(padded(xi), tau)
    _descend(machine, committee.workspace(len(student.v)), examples, rows, eta)
    return machine.w[:, : xi.shape[1]], machine.v


def random_case(k, n, activation, examples=40):
    random = np.random.default_rng([k, n])
    student = Committee(random.normal(size=(k, n)) / n**0.5, random.normal(size=k), activation)
    return student, random.normal(size=(examples, n)), random.normal(size=examples)


sizes = given(st.integers(1, 19), st.integers(1, 70), st.sampled_from(list(G)))


@sizes
def test_outputs_match_numpy(k, n, activation):
    student, xi, _ = random_case(k, n, activation, examples=2 * n + k)
    expected = G[activation](xi @ student.w.T) @ student.v
    np.testing.assert_allclose(student.respond(xi), expected, atol=1e-13)


@pytest.mark.parametrize("activation", G)
@pytest.mark.parametrize(("k", "n"), [(1, 1), (2, 50), (3, 17)])
def test_a_step_is_minus_the_finite_difference_gradient(k, n, activation):
    student, xi, tau = random_case(k, n, activation)
    before = np.append(student.w, student.v)

    def error(theta):
        return 0.5 * (G[activation](theta[:-k].reshape(k, n) @ xi[3]) @ theta[-k:] - tau[3]) ** 2

    gradient = [(error(before + h) - error(before - h)) / 2e-6 for h in 1e-6 * np.eye(len(before))]
    after = np.append(*descend(student, xi, tau, np.array([3]), 1.0))
    np.testing.assert_allclose(before - after, gradient, atol=1e-8)


@given(st.integers(1, 19), st.integers(1, 70), st.lists(st.integers(0, 9), min_size=1, max_size=64))
def test_looking_ahead_gives_the_steps_of_plain_sgd(k, n, rows):
    student, xi, tau = random_case(k, n, "tanh")
    w, v, eta = student.w, student.v, 0.2 / (n * k)
    for mu in rows:
        a = np.tanh(w @ xi[mu])
        delta = v @ a - tau[mu]
        w, v = w - eta * delta * np.outer(v * (1 - a * a), xi[mu]), v - eta * delta * a
    result = np.append(*descend(student, xi, tau, np.array(rows), eta))
    np.testing.assert_allclose(result, np.append(w, v), atol=1e-12)


def test_the_quick_tanh_is_exact_to_the_last_digits():
    g = numba.njit(lambda x: committee.g(0, x))
    for x in [*np.linspace(-25, 25, 20_001), *np.geomspace(1e-300, 1e300, 601), 19.9999999]:
        assert abs(g(x) - math.tanh(x)) <= 1e-15 * abs(math.tanh(x))
    assert math.isnan(g(math.nan))


def test_the_equations_match_monte_carlo_averages():
    """Three students with uneven v, two overlapping teachers, and noise."""
    random, eta, noise = np.random.default_rng(0), 1.5, 0.4
    w, c = random.normal(size=(5, 5)) / 2, np.array([1.0, 0.5, -0.8, -1, -1])
    x = random.normal(size=(1_000_000, 5)) @ w.T
    a = G["erf"](x)
    delta = a @ c + noise * random.normal(size=len(x))
    step = -eta * delta[:, None] * c * math.sqrt(2 / math.pi) * np.exp(-x * x / 2)
    step[:, 3:] = 0
    expected_c = (step.T @ x + x.T @ step + step.T @ step) / len(x)
    expected_v = -eta * (delta @ a) / len(x) * [1, 1, 1, 0, 0]

    state, plan = np.vstack([w @ w.T, c]), Plan(1, 1, 1, 0, 1.0, True, True, noise)
    start, h, pairs, log = state.copy(), 1e-6, np.zeros((0, 2), np.int64), np.zeros((1, 1))
    saad_solla.integrate(plan, state, 3, (h, eta), (1, 2), np.zeros((3, 6, 5)), pairs, log)
    np.testing.assert_allclose((state - start) / h, np.vstack([expected_c, expected_v]), atol=0.01)
    assert log[0, 0] == pytest.approx(0.5 * np.mean(delta**2), rel=0.005)
