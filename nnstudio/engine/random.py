"""Random numbers inside kernels: SplitMix64, whose whole state is one 64-bit word in an array."""

import math

import numpy as np

from nnstudio.arrays import Floats, Ints
from nnstudio.engine.compiler import inline, subroutine
from nnstudio.engine.elementary import log
from nnstudio.engine.simd import LANES, Vector, fma, like, sqrt, vectors

NORMAL_BLOCK = 2 * LANES
_SINE_TERMS = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(11))
_COSINE_TERMS = tuple((-1) ** k / math.factorial(2 * k) for k in range(11))


@inline
def next_bits(state: Ints) -> np.uint64:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def below(state: Ints, n: int) -> np.int64:
    """A whole number from 0 to n − 1, for n far below 2³²."""
    return np.int64(((next_bits(state) >> np.uint64(32)) * np.uint64(n)) >> np.uint64(32))


@inline
def branch(state: Ints, seed: np.uint64, number: int) -> None:
    """Start the stream with the given number, out of the many that belong to one seed."""
    state[0] = seed + np.uint64(number)
    state[0] = next_bits(state)


@inline
def uniform(state: Ints) -> float:
    """A number strictly between 0 and 1."""
    return (np.int64(next_bits(state) >> np.uint64(12)) + 0.5) * 2.0**-52


@inline
def _sine_and_cosine(x: Vector) -> tuple[Vector, Vector]:
    """Taylor series, for |x| ≤ π/2."""
    sine = cosine = like(x, 0)
    for k in range(len(_SINE_TERMS) - 1, -1, -1):
        sine, cosine = fma(sine, x * x, _SINE_TERMS[k]), fma(cosine, x * x, _COSINE_TERMS[k])
    return sine * x, cosine


@subroutine
def fill_normal(state: Ints, out: Floats) -> None:
    """Gaussian numbers with mean 0 and variance 1, for a length divisible by NORMAL_BLOCK.

    Box and Muller's method: the coordinates of a point at a random radius and angle.
    """
    for i in range(len(out)):
        out[i] = uniform(state)
    u = vectors(out, 0, len(out) // LANES)
    for i in range(0, len(u), 2):
        radius = sqrt(-2 * log(u[i]))
        sine, cosine = _sine_and_cosine((u[i + 1] - 0.5) * math.pi)  # of half the angle
        u[i], u[i + 1] = radius * (cosine * cosine - sine * sine), radius * 2 * sine * cosine
