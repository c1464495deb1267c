"""How wrong the outputs are, and where backpropagation starts: δ = ∂L/∂z of the output layer.

Each function handles vector `s` of the batch, fills in its δ and returns its loss. An example's
`weight` is normally 1, and 0 in the lanes that only pad the batch.
"""

from enum import IntEnum

from nnstudio.engine.activations import largest, slope
from nnstudio.engine.compiler import inline
from nnstudio.engine.elementary import log
from nnstudio.engine.simd import Vector, Vectors, like, where


class Loss(IntEnum):
    MSE = 0
    CROSS_ENTROPY = 1


def code(name: str) -> int:
    return int(Loss[name.upper().replace("-", "_")])


@inline
def squared_error(
    delta: Vectors, a: Vectors, y: Vectors, weight: Vector, s: int, activation: int
) -> Vector:
    """L = Σⱼ ½(aⱼ − yⱼ)², so δⱼ = (aⱼ − yⱼ)·g′(zⱼ)."""
    loss = like(weight, 0)
    for j in range(len(a)):
        error = a[j, s] - y[j, s]
        loss += 0.5 * error * error
        delta[j, s] = weight * error * slope(activation, a[j, s])
    return weight * loss


@inline
def cross_entropy(
    delta: Vectors, z: Vectors, a: Vectors, y: Vectors, weight: Vector, s: int
) -> Vector:
    """L = −ln(probability given to the true class), so δⱼ = aⱼ − yⱼ.

    That probability can round to 0. The largest cannot, so we start from its logarithm and
    subtract how far the true class's z lies below the largest z.
    """
    z_true = like(weight, 0)
    for j in range(len(a)):
        z_true += y[j, s] * z[j, s]
        delta[j, s] = weight * (a[j, s] - y[j, s])
    z_top, a_top = largest(z, s), largest(a, s)
    if len(a) == 1:  # one sigmoid is a softmax over two classes, the other having z = 0
        a_top = where(z_top < 0, 1 - a_top, a_top)
        z_top = where(z_top < 0, 0, z_top)
    return weight * (z_top - z_true - log(a_top))


@inline
def is_right(z: Vectors, y: Vectors, s: int) -> Vector:
    """1 where the class is right, else 0. One output is cut at a = ½; of several, the top wins."""
    if len(z) == 1:
        return where(z[0, s] < 0, 1 - y[0, s], y[0, s])
    top, right = z[0, s], y[0, s]
    for j in range(1, len(z)):
        right = where(z[j, s] > top, y[j, s], right)
        top = where(z[j, s] > top, z[j, s], top)
    return right
