"""What a unit does with its weighted sum z, each function beside its derivative."""

from enum import IntEnum

from nnstudio.engine.compiler import inline
from nnstudio.engine.elementary import exp, sigmoid, tanh
from nnstudio.engine.simd import Vector, Vectors, like, where


class Activation(IntEnum):
    SIGMOID = 0
    TANH = 1
    RELU = 2
    LINEAR = 3
    SOFTMAX = 4  # of a whole output layer


@inline
def activate(kind: int, z: Vector) -> Vector:
    """a = g(z)"""
    if kind == Activation.SIGMOID:
        return sigmoid(z)  # 1 / (1 + e⁻ᶻ)
    if kind == Activation.TANH:
        return tanh(z)
    if kind == Activation.RELU:
        return where(z < 0, 0, z)
    return z


@inline
def slope(kind: int, a: Vector) -> Vector:
    """g′(z), written in terms of a = g(z)."""
    if kind == Activation.SIGMOID:
        return a * (1 - a)
    if kind == Activation.TANH:
        return 1 - a * a
    if kind == Activation.RELU:
        return where(a > 0, like(a, 1), 0)
    return like(a, 1)


@inline
def largest(z: Vectors, s: int) -> Vector:
    top = z[0, s]
    for j in range(1, len(z)):
        top = where(z[j, s] > top, z[j, s], top)
    return top


@inline
def softmax(a: Vectors, z: Vectors) -> None:
    """aⱼ = exp(zⱼ) / Σₖ exp(zₖ). Taking the largest z off first keeps exp from overflowing."""
    for s in range(z.shape[1]):
        top = largest(z, s)
        total = like(top, 0)
        for j in range(len(z)):
            a[j, s] = exp(z[j, s] - top)
            total += a[j, s]
        share = 1 / total
        for j in range(len(z)):
            a[j, s] *= share
