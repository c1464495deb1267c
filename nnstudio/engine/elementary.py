"""exp, log, tanh and the sigmoid for whole vectors, accurate to a few units in the last place.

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
FACTORIALS = tuple(float(math.factorial(n)) for n in range(15))


@inline
def clamp(x: Vector, limit: float) -> Vector:
    x = where(x > limit, limit, x)
    return where(x < -limit, -limit, x)


@inline
def _pade(n: int, degree: int, rate: float) -> float:
    """The coefficient of uⁿ in p, where p(u)/p(−u) is Padé's fraction for e^(rate·u)."""
    whole = FACTORIALS[2 * degree - n] / (FACTORIALS[n] * FACTORIALS[degree - n])
    return whole / rate ** (degree - n)


@inline
def _split_exp(x: Vector, rate: float) -> tuple[Vector, Vector, Vector]:
    """e^(rate·x) = 2^k·e^(rate·u) with u small, and that is 2^k·(even + odd)/(even − odd).

    Return 2^k and the two parts of the polynomial. A function of e^x that is itself a fraction
    then needs only one division.
    """
    x = clamp(x, (680.0 if is_double(x) else 80.0) / abs(rate))
    k = nearest_whole(x * (rate / LN2))
    u = fma(k, -LN2 / rate, x)
    degree = 7 if is_double(x) else 3
    odd, even = like(x, 1), like(x, _pade(degree - 1, degree, rate))
    for n in range(degree - 2, 0, -2):
        odd = fma(odd, u * u, _pade(n, degree, rate))
        even = fma(even, u * u, _pade(n - 1, degree, rate))
    return power_of_two(k), even, odd * u


@inline
def exp(x: Vector) -> Vector:
    scale, even, odd = _split_exp(x, 1.0)
    return scale * (even + odd) / (even - odd)


@inline
def sigmoid(x: Vector) -> Vector:
    """1 / (1 + e^−x)"""
    scale, even, odd = _split_exp(x, -1.0)
    return (even - odd) / fma(scale, even + odd, even - odd)


@inline
def tanh(x: Vector) -> Vector:
    """(e^2x − 1) / (e^2x + 1), arranged so that no digits cancel near 0."""
    scale, even, odd = _split_exp(x, 2.0)
    return fma(scale - 1, even + odd, odd + odd) / fma(scale, even + odd, even - odd)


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
