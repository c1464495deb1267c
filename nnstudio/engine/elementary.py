"""exp, log and tanh for whole vectors, accurate to a few units in the last place.

The C library's versions take one number at a time, which would undo the vectors. NaN stays NaN.
"""

import math

from nnstudio.engine.compiler import inline
from nnstudio.engine.simd import (
    Vector,
    exponent,
    fma,
    is_double,
    like,
    nearest_whole,
    power_of_two,
    where,
)

LN2 = math.log(2)
SQRT2 = math.sqrt(2)
INVERSE_FACTORIALS = tuple(1 / math.factorial(n) for n in range(14))


@inline
def clamp(x: Vector, limit: float) -> Vector:
    x = where(x > limit, limit, x)
    return where(x < -limit, -limit, x)


@inline
def _split_exp(x: Vector, rate: float) -> tuple[Vector, Vector]:
    """Write e^(rate·x) as 2^k·e^r with r small. Return 2^k, and the Taylor series of e^r − 1."""
    x = clamp(x, (700.0 if is_double(x) else 80.0) / abs(rate))
    k = nearest_whole(x * (rate / LN2))
    u = fma(k, -LN2 / rate, x)  # r = rate·u
    degree = 13 if is_double(x) else 6
    series = like(x, rate**degree * INVERSE_FACTORIALS[degree])
    for n in range(degree - 1, 0, -1):
        series = fma(series, u, rate**n * INVERSE_FACTORIALS[n])
    return power_of_two(k), series * u


@inline
def exp(x: Vector) -> Vector:
    scale, rest = _split_exp(x, 1.0)
    return fma(scale, rest, scale)


@inline
def tanh(x: Vector) -> Vector:
    """(e^2x − 1) / (e^2x + 1), arranged so that no digits cancel near 0."""
    scale, rest = _split_exp(x, 2.0)
    less_one = fma(scale, rest, scale - 1)
    return less_one / (less_one + 2)


@inline
def log(x: Vector) -> Vector:
    """Write x = 2^k·m with m near 1. Then ln m = 2(s + s³/3 + …), where s = (m − 1)/(m + 1)."""
    k = exponent(x * SQRT2)
    m = x * power_of_two(0 - k)
    s = (m - 1) / (m + 1)
    series = like(x, 0)
    for n in range(21 if is_double(x) else 9, 0, -2):
        series = fma(series, s * s, 2 / n)
    return fma(k, LN2, series * s)
