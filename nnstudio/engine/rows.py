"""The two operations of a perceptron, sixteen numbers at a time: w·ξ and w += a·ξ."""

from nnstudio.arrays import Floats
from nnstudio.engine.compiler import inline
from nnstudio.engine.simd import LANES, fma, load_some, total, vectors

EFFORT = 2**23  # numbers that these two get through in a few milliseconds


@inline
def dot(w: Floats, xi: Floats) -> float:
    """w·ξ. Numbers of w beyond the length of ξ are ignored."""
    whole, rest = len(xi) // LANES, len(xi) % LANES
    a, b = vectors(w, 0, whole), vectors(xi, 0, whole)
    sums = load_some(w, whole * LANES, rest) * load_some(xi, whole * LANES, rest)
    for i in range(whole):
        sums = fma(a[i], b[i], sums)
    return total(sums)


@inline
def add_multiple(w: Floats, factor: float, xi: Floats) -> None:
    """w += factor·ξ, where w is as long as `room_for` says."""
    whole, rest = len(xi) // LANES, len(xi) % LANES
    a, b = vectors(w, 0, whole + 1), vectors(xi, 0, whole)
    for i in range(whole):
        a[i] = fma(b[i], factor, a[i])
    a[whole] = fma(load_some(xi, whole * LANES, rest), factor, a[whole])


def room_for(inputs: int) -> int:
    return (inputs // LANES + 1) * LANES
