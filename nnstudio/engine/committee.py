"""The soft committee machine, σ(ξ) = Σₖ vₖ·g(wₖ·ξ), and stochastic gradient descent on it.

The error on an example ξ with target τ is e = ½(σ − τ)². Everything is float64, and the rows of w
and ξ are padded with zeros to whole short vectors. `committee_training.py` makes epochs of
the steps.
"""

import math
from enum import IntEnum
from typing import NamedTuple

from nnstudio.arrays import Floats, Ints
from nnstudio.engine.committee_primitives import fields, move_and_look_ahead, tanh_of_one
from nnstudio.engine.compiler import inline, kernel, subroutine
from nnstudio.engine.elementary import tanh
from nnstudio.engine.simd import SHORT, aligned_zeros, fma, like, padded, short_vectors

BLOCK = 64  # examples that are taken together


class Unit(IntEnum):
    TANH = 0
    ERF = 1  # erf(x/√2), for which the theory has a closed form


class Machine(NamedTuple):
    w: Floats  # (K, N)
    v: Floats  # (K,)
    unit: int


class Examples(NamedTuple):
    xi: Floats  # (rows, N)
    tau: Floats  # (rows,)


class Workspace(NamedTuple):
    x: Floats  # each unit's field xₖ = wₖ·ξ
    a: Floats  # aₖ = g(xₖ)
    step: Floats  # the multiple of ξ to add to each wₖ
    ahead: Floats  # the fields of the next example, but for that step
    block: Floats  # (K, BLOCK): the fields of many examples


def workspace(k: int) -> Workspace:
    """Room for any machine of at most k units."""
    x, a, step, ahead = aligned_zeros(4 * padded(k), float).reshape(4, -1)
    return Workspace(x, a, step, ahead, aligned_zeros(k * BLOCK, float).reshape(k, BLOCK))


@inline
def g(unit: int, x: float) -> float:
    return math.erf(x / math.sqrt(2)) if unit == Unit.ERF else tanh_of_one(x)


@inline
def slope(unit: int, x: float, a: float) -> float:
    """g′(x), where a = g(x)."""
    return math.sqrt(2 / math.pi) * math.exp(-x * x / 2) if unit == Unit.ERF else 1 - a * a


@inline
def learn(
    machine: Machine, work: Workspace, tau: float, likeness: float, eta: float, adaptive_v: bool
) -> float:
    """From one example's fields, find the step down the gradient of e. Return e."""
    v, x, a = machine.v, work.x, work.a
    delta = -tau  # δ = σ − τ
    for k in range(len(v)):
        a[k] = g(machine.unit, x[k])
        delta += v[k] * a[k]

    for k in range(len(v)):
        work.step[k] = -eta * v[k] * slope(machine.unit, x[k], a[k]) * delta  # ∂e/∂wₖ = vₖ·g′·δ·ξ
        x[k] = work.ahead[k] + work.step[k] * likeness  # see `descend`
        if adaptive_v:
            v[k] -= eta * a[k] * delta  # ∂e/∂vₖ = g·δ
    return 0.5 * delta * delta


@subroutine
def descend(
    machine: Machine, work: Workspace, examples: Examples, rows: Ints, eta: float, adaptive_v: bool
) -> float:
    """wₖ += stepₖ·ξ, for each of the rows in turn. Return Σe along the way.

    The fields of the next example ξ′ need not wait for the new weights, because
    (wₖ + stepₖ·ξ)·ξ′ = wₖ·ξ′ + stepₖ·(ξ·ξ′). So the weights follow one step behind, and the
    processor works out the dot products and g(x) at the same time.
    """
    for k in range(len(machine.v)):
        work.step[k] = 0.0
    error, final = 0.0, len(rows) - 1
    last = this = following = rows[0]
    for t in range(-1, len(rows) + 1):  # a first turn to find x, and a last for w to catch up
        later = rows[min(t + 2, final)]
        turn = (last, this, following, later)
        likeness = move_and_look_ahead(machine.w, work.step, examples.xi, turn, work.ahead)
        if t < 0:
            for k in range(len(machine.v)):
                work.x[k] = work.ahead[k]
        elif t <= final:
            error += learn(machine, work, examples.tau[this], likeness, eta, adaptive_v)
        last, this, following = this, following, later
    return error


@kernel
def predict(machine: Machine, work: Workspace, xi: Floats, sigma: Floats) -> None:
    """σ for every row of ξ, a vector at a time. `sigma` is padded to whole vectors."""
    for start in range(0, len(xi), BLOCK):
        count = min(BLOCK, len(xi) - start)
        fields(machine.w, xi[start : start + count], work.block)
        out = short_vectors(sigma, start, (count + SHORT - 1) // SHORT)
        for s in range(len(out)):
            out[s] = like(out[s], 0)
        for k, v in enumerate(machine.v):
            if machine.unit == Unit.TANH:
                x = short_vectors(work.block, k * BLOCK, len(out))
                for s in range(len(out)):
                    out[s] = fma(v, tanh(x[s]), out[s])
            else:
                for s in range(count):
                    sigma[start + s] += v * g(machine.unit, work.block[k, s])
