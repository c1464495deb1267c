"""Random numbers inside kernels: SplitMix64, whose whole state is one 64-bit word in an array."""

import numpy as np

from nnstudio.arrays import Ints
from nnstudio.engine.compiler import inline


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
