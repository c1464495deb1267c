"""The tricks below `committee.py`: a quick tanh, and passes that use each loaded number twice.

Rows are padded to whole short vectors and taken in pairs. An odd one out is paired with itself.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnstudio.arrays import Floats
from nnstudio.engine.compiler import inline, view
from nnstudio.engine.simd import INT32, SHORT, Vectors, fma, like, short_vectors, total

_FLAT = 20  # beyond this, tanh is ±1 to the last bit
_GRID = 64
_TANH = np.tanh(np.arange(-_FLAT * _GRID, _FLAT * _GRID + 1) / _GRID)


@inline
def tanh_of_one(x: float) -> float:
    """tanh(c + r) = (tanh c + tanh r)/(1 + tanh c·tanh r), with c from a table and r tiny."""
    if not abs(x) < _FLAT:
        return x / abs(x)
    c = np.rint(x * _GRID)
    r = x - c / _GRID
    above, below = r * (15 + r * r), 15 + 6 * r * r  # Padé's fraction for tanh r
    t = _TANH[np.uint64(np.int64(c) + _FLAT * _GRID)]
    return (t * below + above) / (below + t * above)


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Have a short vector of float64 brought into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        first = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [first.type, INT32, INT32, INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [first, *map(INT32, (0, 3, 1))])  # to read, to keep, as data

    return types.none(array, types.intp), generate


@view
def row(matrix: Floats, index: int) -> Vectors:
    return short_vectors(matrix, index * matrix.shape[1], matrix.shape[1] // SHORT)


@inline
def dot(a: Vectors, b: Vectors) -> float:
    summed = a[0] * b[0]
    for i in range(1, len(a)):
        summed = fma(a[i], b[i], summed)
    return total(summed)


@inline
def _pair(number: int, count: int) -> tuple[int, int]:
    return 2 * number, 2 * number + (2 * number + 1 < count)


@inline
def fields(w: Floats, xi: Floats, x: Floats) -> None:
    """x[k, s] = wₖ·ξₛ"""
    for examples in range((len(xi) + 1) // 2):
        s, t = _pair(examples, len(xi))
        xi_s, xi_t = row(xi, s), row(xi, t)
        for units in range((len(w) + 1) // 2):
            j, k = _pair(units, len(w))
            w_j, w_k = row(w, j), row(w, k)
            js = jt = ks = kt = like(w_j[0], 0)
            later = row(xi, s + 2 + units % 2)  # only fetched, so it may lie past the end
            for i in range(len(w_j)):
                prefetch(later, i)
                js, jt = fma(w_j[i], xi_s[i], js), fma(w_j[i], xi_t[i], jt)
                ks, kt = fma(w_k[i], xi_s[i], ks), fma(w_k[i], xi_t[i], kt)
            x[j, s], x[j, t], x[k, s], x[k, t] = total(js), total(jt), total(ks), total(kt)


@inline
def move_and_look_ahead(
    w: Floats, step: Floats, xi: Floats, rows: tuple[int, int, int, int], ahead: Floats
) -> float:
    """Given four rows of ξ: wₖ += stepₖ·ξ₀, then aheadₖ = wₖ·ξ₂. Fetch ξ₃, and return ξ₁·ξ₂."""
    last, this = row(xi, rows[0]), row(xi, rows[1])
    following, later = row(xi, rows[2]), row(xi, rows[3])
    likeness = like(this[0], 0)
    for units in range((len(w) + 1) // 2):
        j, k = _pair(units, len(w))
        w_j, w_k, step_j, step_k = row(w, j), row(w, k), step[j], step[k]
        sum_j = sum_k = like(w_j[0], 0)
        for i in range(len(w_j)):
            moved_j, moved_k = fma(step_j, last[i], w_j[i]), fma(step_k, last[i], w_k[i])
            sum_j, sum_k = fma(moved_j, following[i], sum_j), fma(moved_k, following[i], sum_k)
            if units == 0:
                prefetch(later, i)
                likeness = fma(this[i], following[i], likeness)
            w_j[i], w_k[i] = moved_j, moved_k
        ahead[j], ahead[k] = total(sum_j), total(sum_k)
    return total(likeness)
