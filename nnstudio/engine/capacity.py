"""Rosenblatt's rule on sixteen small random data sets at once, one in each lane of a vector.

With one data set, the processor mostly waits to hear whether an example needs a step. Here every
example gets one, of size 0 in the lanes that have it right. The data sets and the results are those
of `random_sets.study`, but for ε_g and the stabilities, which are not measured.
"""

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.engine.compiler import inline, kernel
from nnstudio.engine.random_sets import GAUSSIAN_EFFORT, Bench, Plan, draw, label
from nnstudio.engine.rows import EFFORT
from nnstudio.engine.simd import (
    LANES,
    Vector,
    Vectors,
    aligned_zeros,
    fma,
    like,
    total,
    vector_matrix,
    vectors,
    where,
)

MAX_NUMBERS = 2**14  # in one data set; sixteen larger ones would not fit the processor's cache
MIN_SETS = 6  # below this, too many lanes would be idle


def new_lanes(p: int, n: int) -> Floats:
    """Room for P × N vectors of S·ξ, then N of w, P of x, and one of the last sweep with a step."""
    return aligned_zeros((p * n + n + p + 1) * LANES, np.float64)


@inline
def sweep(w: Vectors, x: Vectors, s_xi: Vectors, eta: float, margin: float) -> Vector:
    """Present every example once. Return how many had E ≤ c."""
    failures = like(w[0], 0)
    for mu in range(len(x)):
        potential = like(w[0], 0)
        for i in range(len(w)):
            potential = fma(w[i], s_xi[mu, i], potential)
        dx = where(potential > margin, like(potential, 0), 1)
        failures += dx
        if eta and total(dx):
            x[mu] += dx
            for i in range(len(w)):
                w[i] = fma(s_xi[mu, i], eta * dx, w[i])
    return failures


@inline
def deal(plan: Plan, bench: Bench, lanes: Floats, first: int, count: int) -> None:
    """Put a new data set in each of `count` lanes, and start from w = 0."""
    xi, s = bench.data
    p, n = xi.shape
    for lane in range(count):
        filled = 0
        while filled < len(bench.gaussians):
            filled = draw(plan, bench, first + lane, filled)
        label(plan, bench)
        for mu in range(p):
            for i in range(n):
                lanes[(mu * n + i) * LANES + lane] = s[mu] * xi[mu, i]
    for i in range(p * n * LANES, len(lanes)):
        lanes[i] = 0


@kernel
def study(plan: Plan, bench: Bench, lanes: Floats) -> bool:
    """Go on for a few milliseconds. True once every data set has its results."""
    now, (p, n) = bench.progress[0], bench.data.xi.shape
    x_at, last_at = (p * n + n) * LANES, len(lanes) - LANES
    s_xi, w = vector_matrix(lanes, 0, p, n), vectors(lanes, p * n * LANES, n)
    x, last = vectors(lanes, x_at, p), vectors(lanes, last_at, 1)

    effort = 0
    while now.set < len(bench.outcomes) and effort < EFFORT:
        count = min(LANES, len(bench.outcomes) - now.set)
        if now.sweep == 0:
            deal(plan, bench, lanes, now.set, count)
            effort += GAUSSIAN_EFFORT * count * p * n
        now.sweep += 1
        only_checking = now.sweep > plan.sweeps
        failures = sweep(w, x, s_xi, 0.0 if only_checking else plan.rule.eta, plan.rule.margin)
        last[0] = where(failures > 0, now.sweep, last[0])
        effort += LANES * p * (n + 4)

        busy = False
        for lane in range(count):
            busy |= lanes[last_at + lane] == now.sweep
        if only_checking or not busy:
            for lane in range(count):
                outcome, sweeps = bench.outcomes[now.set + lane], lanes[last_at + lane]
                outcome[0], outcome[1] = sweeps <= plan.sweeps, min(sweeps, plan.sweeps)
                for mu in range(p):
                    bench.strengths[now.set + lane, mu] = lanes[x_at + mu * LANES + lane]
            now.set, now.sweep = now.set + count, 0
    return now.set == len(bench.outcomes)
