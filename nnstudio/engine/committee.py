"""The soft committee machine, σ(ξ) = Σₖ vₖ·g(wₖ·ξ), and one step of gradient descent on it.

The error on an example ξ with target τ is e = ½(σ − τ)². Everything is float64. Rows of w and ξ,
and v, are padded with zeros to whole vectors. `committee_training.py` repeats the step.
"""

import math
from enum import IntEnum
from typing import NamedTuple

from nnstudio.arrays import Floats
from nnstudio.engine.compiler import inline, kernel, view
from nnstudio.engine.elementary import exp, tanh
from nnstudio.engine.simd import (
    LANES,
    Vector,
    Vectors,
    aligned_zeros,
    fma,
    like,
    padded,
    total,
    vectors,
)


class Unit(IntEnum):
    TANH = 0
    ERF = 1  # erf(x/√2), for which the theory has a closed form


class Machine(NamedTuple):
    w: Floats  # (K, N)
    v: Floats  # (K,)
    unit: int


class Workspace(NamedTuple):
    x: Floats  # each unit's field xₖ = wₖ·ξ
    a: Floats  # aₖ = g(xₖ)
    delta: Floats  # δₖ = ∂e/∂xₖ


def workspace(k: int) -> Workspace:
    """Room for a machine of k units. Its padding must stay zero, so it serves no other machine."""
    return Workspace(*aligned_zeros(3 * padded(k), float).reshape(3, -1))


@view
def as_vectors(row: Floats) -> Vectors:
    return vectors(row, 0, len(row) // LANES)


@inline
def dot(a: Floats, b: Floats) -> float:
    left, right = as_vectors(a), as_vectors(b)
    summed = left[0] * right[0]
    for i in range(1, len(left)):
        summed = fma(left[i], right[i], summed)
    return total(summed)


@inline
def activate(unit: int, work: Workspace, count: int) -> None:
    """a = g(x), for the first `count` fields."""
    if unit == Unit.ERF:
        for k in range(count):
            work.a[k] = math.erf(work.x[k] / math.sqrt(2))
    else:
        x, a = as_vectors(work.x), as_vectors(work.a)
        for s in range((count + LANES - 1) // LANES):
            a[s] = tanh(x[s])


@inline
def slope(unit: int, x: Vector, a: Vector) -> Vector:
    """g′(x), where a = g(x)."""
    if unit == Unit.ERF:
        return math.sqrt(2 / math.pi) * exp(-0.5 * x * x)
    return 1 - a * a


@inline
def respond(machine: Machine, work: Workspace, xi: Floats) -> float:
    """σ = Σₖ vₖ·g(wₖ·ξ)"""
    for k in range(len(machine.w)):
        work.x[k] = dot(machine.w[k], xi)
    activate(machine.unit, work, len(machine.w))
    return dot(machine.v, work.a)


@inline
def learn(
    machine: Machine, work: Workspace, xi: Floats, tau: float, eta: float, adaptive_v: bool
) -> float:
    """Take one step down the gradient of e, and return e as it was before."""
    miss = respond(machine, work, xi) - tau

    v, x, a = as_vectors(machine.v), as_vectors(work.x), as_vectors(work.a)
    delta = as_vectors(work.delta)
    for s in range(len(v)):
        delta[s] = miss * (v[s] * slope(machine.unit, x[s], a[s]))  # δₖ = (σ − τ)·vₖ·g′(xₖ)
        if adaptive_v:  # ∂e/∂vₖ = (σ − τ)·aₖ
            v[s] -= eta * miss * a[s]

    inputs = as_vectors(xi)
    for k in range(len(machine.w)):  # ∂e/∂wₖ = δₖ·ξ
        w, step = as_vectors(machine.w[k]), -eta * work.delta[k]
        for i in range(len(w)):
            w[i] = fma(step, inputs[i], w[i])
    return 0.5 * miss * miss


@inline
def respond_to_many(machine: Machine, work: Workspace, xi: Floats, start: int, n: int) -> Vector:
    """σ for n ≤ 16 rows of ξ at once, one in each lane. The other lanes mean nothing."""
    a = as_vectors(work.a)
    sigma = like(a[0], 0)
    for k in range(len(machine.w)):
        for s in range(n):
            work.x[s] = dot(machine.w[k], xi[start + s])
        activate(machine.unit, work, n)
        sigma = fma(machine.v[k], a[0], sigma)
    return sigma


@kernel
def predict(machine: Machine, work: Workspace, xi: Floats, sigma: Floats) -> None:
    """σ for every row of ξ. `sigma` is padded to whole vectors."""
    for s, start in enumerate(range(0, len(xi), LANES)):
        n = min(LANES, len(xi) - start)
        as_vectors(sigma)[s] = respond_to_many(machine, work, xi, start, n)
