"""Many tiny networks at once, one in each lane of a vector.

A truth table of four rows fills only a quarter of a vector. So here the lanes hold *networks*,
and even a weight is a vector. These are the classic networks: two inputs, any number of hidden
units and one output, all sigmoid, with squared error and plain descent on the whole table. Every
sum runs in the order that `mlp.py` gives it, so each lane learns exactly as it would alone.
"""

from typing import NamedTuple

from nnstudio.arrays import Floats
from nnstudio.engine.activations import Activation, activate, slope
from nnstudio.engine.compiler import inline, kernel, view
from nnstudio.engine.losses import is_right, squared_error
from nnstudio.engine.network import flat
from nnstudio.engine.simd import (
    LANES,
    Vector,
    Vectors,
    flush_subnormals,
    fma,
    like,
    vector_matrix,
    vectors,
    where,
)

ROWS = 4  # the inputs x₁x₂ are 00, 01, 10 and 11, so a product with an input is a choice
TEAM = 4  # vectors of networks that take turns, so that the CPU need not wait for any one of them
SIGMOID = int(Activation.SIGMOID)


class Work(NamedTuple):
    """Each has shape (…, ROWS, LANES)."""

    y: Floats
    values: Floats  # for each vector of a team: the output's z, a and δ, then each hidden a


@view
def unit(values: Floats, row: int) -> Vectors:
    """One unit's values for the rows of the table, as the matrix that `losses.py` expects."""
    return vector_matrix(values, row * ROWS * LANES, 1, ROWS)


@inline
def weighted(delta: Vectors, a: Vectors) -> Vector:
    """A weight's gradient, Σ δ·a over the rows."""
    gradient = delta[0] * a[0, 0]
    for s in range(1, ROWS):
        gradient = fma(delta[s], a[0, s], gradient)
    return gradient


@inline
def summed(delta: Vectors) -> Vector:
    """A bias's gradient, Σ δ over the rows."""
    return (delta[0] + delta[2]) + (delta[1] + delta[3])


@inline
def hidden_layer(theta: Vectors, work: Work, at: int, hidden: int) -> None:
    """aⱼ = g(wⱼ₁·x₁ + wⱼ₂·x₂ + bⱼ)"""
    for j in range(hidden):
        w1, w2, b = theta[3 * j], theta[3 * j + 1], theta[3 * j + 2]
        z = unit(work.values, at + 3 + j)
        z[0, 0], z[0, 1], z[0, 2], z[0, 3] = b, b + w2, b + w1, b + w1 + w2
    a = vector_matrix(work.values, (at + 3) * ROWS * LANES, hidden, ROWS)
    squash(a, a)


@inline
def output_sum(theta: Vectors, work: Work, at: int, hidden: int) -> None:
    """z = Σⱼ vⱼ·aⱼ + c"""
    z = unit(work.values, at)
    z0 = z1 = z2 = z3 = theta[4 * hidden]
    for j in range(hidden):
        v, h = theta[3 * hidden + j], unit(work.values, at + 3 + j)
        z0, z1 = fma(v, h[0, 0], z0), fma(v, h[0, 1], z1)
        z2, z3 = fma(v, h[0, 2], z2), fma(v, h[0, 3], z3)
    z[0, 0], z[0, 1], z[0, 2], z[0, 3] = z0, z1, z2, z3


@inline
def squash(a: Vectors, z: Vectors) -> None:
    """a = g(z)"""
    every_a, every_z = flat(a), flat(z)
    for k in range(len(every_z)):
        every_a[k] = activate(SIGMOID, every_z[k])


@inline
def compare(work: Work, at: int) -> Vector:
    """Set the output's δ. Return 1 for each network with every row right, else 0."""
    z, a, delta = unit(work.values, at), unit(work.values, at + 1), unit(work.values, at + 2)
    y = unit(work.y, 0)
    all_right = one = like(y[0, 0], 1)
    for s in range(ROWS):
        squared_error(delta, a, y, one, s, SIGMOID)
        all_right *= is_right(z, y, s)
    return all_right


@inline
def descend(theta: Vectors, work: Work, at: int, hidden: int, lr: Vector) -> None:
    """δⱼ = vⱼ·δ·g′(zⱼ). Each weight then falls by lr times the mean of its δ·a."""
    out = unit(work.values, at + 2)
    delta, rate = (out[0, 0], out[0, 1], out[0, 2], out[0, 3]), lr * (-1 / ROWS)
    for j in range(hidden):
        v, a = theta[3 * hidden + j], unit(work.values, at + 3 + j)
        delta_j = (
            v * delta[0] * slope(SIGMOID, a[0, 0]),
            v * delta[1] * slope(SIGMOID, a[0, 1]),
            v * delta[2] * slope(SIGMOID, a[0, 2]),
            v * delta[3] * slope(SIGMOID, a[0, 3]),
        )
        theta[3 * hidden + j] = fma(rate, weighted(delta, a), v)
        theta[3 * j] = fma(rate, delta_j[2] + delta_j[3], theta[3 * j])
        theta[3 * j + 1] = fma(rate, delta_j[1] + delta_j[3], theta[3 * j + 1])
        theta[3 * j + 2] = fma(rate, summed(delta_j), theta[3 * j + 2])
    theta[4 * hidden] = fma(rate, summed(delta), theta[4 * hidden])


@view
def networks(crowd: Floats, index: int) -> Vectors:
    return vectors(crowd, index * crowd.shape[1] * LANES, crowd.shape[1])


@kernel
def train(crowd: Floats, work: Work, epochs: int) -> None:
    """Train every network, and note the first epoch in which it has all rows right.

    `crowd[v, :, lane]` is a network: each hidden unit's w₁, w₂ and b, the output's weights v and
    bias c, the learning rate, and last that epoch, which is 0 until it comes.
    """
    hidden = (crowd.shape[1] - 3) // 4
    lr, solved_in, rows = 4 * hidden + 1, 4 * hidden + 2, hidden + 3
    flush_subnormals(True)
    for first in range(0, len(crowd), TEAM):
        team = min(TEAM, len(crowd) - first)
        for epoch in range(1, epochs + 1):
            for t in range(team):
                hidden_layer(networks(crowd, first + t), work, t * rows, hidden)
            for t in range(team):
                output_sum(networks(crowd, first + t), work, t * rows, hidden)
            for t in range(team):
                squash(unit(work.values, t * rows + 1), unit(work.values, t * rows))
            for t in range(team):
                theta = networks(crowd, first + t)
                now = compare(work, t * rows) * epoch
                theta[solved_in] = where(theta[solved_in] > 0, theta[solved_in], now)
            for t in range(team):
                theta = networks(crowd, first + t)
                descend(theta, work, t * rows, hidden, theta[lr])
    flush_subnormals(False)
