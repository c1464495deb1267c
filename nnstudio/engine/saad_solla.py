"""The order-parameter equations of Saad and Solla (Phys. Rev. E 52, 4225, 1995).

With Gaussian inputs the fields of all K student and M teacher units are jointly Gaussian, with
covariance C = [[Q, R], [Rᵀ, T]]. Let c hold the student's v, then −1 for each teacher unit, so
that σ − τ = Σₐ cₐ·g(xₐ). For g(x) = erf(x/√2) the averages I₂, I₃ and I₄ have closed forms. As N
grows, C and c follow differential equations in α = examples/N, whose rate η is N times the step's.

A state is one matrix: the rows of C, and then c.
"""

import math

from nnstudio.arrays import Floats, Ints
from nnstudio.engine.committee_training import Plan, rate, share
from nnstudio.engine.compiler import inline, kernel, subroutine

MAX_RATE = 5.0  # of η·N. Far beyond any rate that learns, and steps would have to be tiny.


@inline
def i2(cov: Floats, a: int, b: int) -> float:
    """⟨g(xₐ)·g(x_b)⟩"""
    return 2 / math.pi * math.asin(cov[a, b] / math.sqrt((1 + cov[a, a]) * (1 + cov[b, b])))


@inline
def determinant(cov: Floats, a: int, b: int) -> float:
    return (1 + cov[a, a]) * (1 + cov[b, b]) - cov[a, b] ** 2


@inline
def i3(cov: Floats, i: int, b: int, a: int) -> float:
    """⟨g′(xᵢ)·x_b·g(xₐ)⟩"""
    rest = cov[b, a] - cov[i, b] * cov[i, a] / (1 + cov[i, i])
    return 2 / math.pi * rest / math.sqrt(determinant(cov, i, a))


@inline
def narrowed(cov: Floats, i: int, k: int, a: int, b: int) -> float:
    """The covariance of xₐ and x_b once the Gaussians g′(xᵢ) and g′(xₖ) weigh the average."""
    explained = (
        (1 + cov[i, i]) * cov[k, a] * cov[k, b]
        + (1 + cov[k, k]) * cov[i, a] * cov[i, b]
        - cov[i, k] * (cov[i, a] * cov[k, b] + cov[i, b] * cov[k, a])
    )
    return cov[a, b] - explained / determinant(cov, i, k)


@inline
def j2(cov: Floats, i: int, k: int) -> float:
    """⟨g′(xᵢ)·g′(xₖ)⟩"""
    return 2 / math.pi / math.sqrt(determinant(cov, i, k))


@inline
def i4(cov: Floats, i: int, k: int, a: int, b: int) -> float:
    """⟨g′(xᵢ)·g′(xₖ)·g(xₐ)·g(x_b)⟩"""
    spreads = (1 + narrowed(cov, i, k, a, a)) * (1 + narrowed(cov, i, k, b, b))
    return j2(cov, i, k) * 2 / math.pi * math.asin(narrowed(cov, i, k, a, b) / math.sqrt(spreads))


@inline
def generalization_error(state: Floats, noise: float) -> float:
    """ε_g = ½⟨(σ − τ)²⟩"""
    c, mean_square = state[-1], noise**2
    for a in range(len(c)):
        for b in range(len(c)):
            mean_square += c[a] * c[b] * i2(state, a, b)
    return 0.5 * mean_square


@subroutine
def derivatives(plan: Plan, state: Floats, students: int, eta: float, out: Floats) -> None:
    """d(state)/dα. The entries of the teacher, which never change, are left alone."""
    c = state[-1]
    for i in range(students):
        for b in range(i, len(c)):
            drift = 0.0  # from the mean step of wᵢ and, if b is a student's unit, of w_b
            diffusion = 0.0  # from the product of their steps
            for a in range(len(c)):
                drift -= c[i] * c[a] * i3(state, i, b, a)
            if b < students:
                diffusion = plan.noise**2 * j2(state, i, b)
                for a in range(len(c)):
                    drift -= c[b] * c[a] * i3(state, b, i, a)
                    for d in range(a + 1):
                        diffusion += (1 if a == d else 2) * c[a] * c[d] * i4(state, i, b, a, d)
            out[i, b] = out[b, i] = eta * drift + eta**2 * c[i] * c[b] * diffusion
        out[-1, i] = 0.0
        for a in range(len(c) if plan.adaptive_v else 0):
            out[-1, i] -= eta * c[a] * i2(state, i, a)


@inline
def _move(out: Floats, start: Floats, distance: float, direction: Floats) -> None:
    for a in range(out.shape[0]):
        for b in range(out.shape[1]):
            out[a, b] = start[a, b] + distance * direction[a, b]


@inline
def runge_kutta(
    plan: Plan, state: Floats, students: int, eta: float, h: float, spare: Floats
) -> None:
    """One classical fourth-order step of length h."""
    start, trial, slope = spare[0], spare[1], spare[2]
    _move(start, state, 0.0, state)
    _move(trial, state, 0.0, state)
    for weight, reach in ((1 / 6, 0.5), (1 / 3, 0.5), (1 / 3, 1.0), (1 / 6, 0.0)):
        derivatives(plan, trial, students, eta, slope)
        _move(state, state, weight * h, slope)
        _move(trial, start, reach * h, slope)


@kernel
def steps_for(alpha: float, eta: float, units: int) -> int:
    """Runge–Kutta steps to cover α with, where the larger machine has so many units."""
    return math.ceil(alpha * eta * (1 + eta) * units)


@kernel
def integrate(
    plan: Plan,
    state: Floats,
    students: int,
    course: tuple[float, float],
    ticks: tuple[int, int],
    spare: Floats,
    pairs: Ints,
    log: Floats,
) -> None:
    """Keep pace with the simulation, given α per epoch and η. Log ε_g and C for each epoch."""
    alpha, first_eta = course
    for tick in range(ticks[0], ticks[1]):
        epoch = tick // plan.ticks_per_epoch
        eta = rate(plan, first_eta, epoch)
        if epoch > 0 and eta > MAX_RATE:
            _move(state, state, math.nan, state)
        elif epoch > 0:
            steps = steps_for(alpha, eta, max(students, state.shape[1] - students))
            for _ in share(plan, tick, steps, 0):
                runge_kutta(plan, state, students, eta, alpha / steps, spare)
        if (tick + 1) % plan.ticks_per_epoch == 0:
            row = log[epoch - ticks[0] // plan.ticks_per_epoch]
            row[0] = generalization_error(state, plan.noise)
            for column in range(len(pairs)):
                row[1 + column] = state[pairs[column, 0], pairs[column, 1]]
