"""The two matrix operations of backpropagation: a product and a transpose.

A matrix here is an array of vectors, so each of its rows is padded to a multiple of 16 numbers.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnstudio.arrays import Floats
from nnstudio.engine.compiler import inline, subroutine
from nnstudio.engine.simd import LANES, Vectors, broadcast, call_llvm, lanes_below, numbers, shuffle
from nnstudio.engine.targets import has

# Sums stay in registers while a tile of the product is computed. AVX-512 has room for 24 vectors
# of sums; AVX2 and NEON have room for 6.
WIDE = has("avx512f")


class _Matrix:
    """Emits the loads and stores of one matrix."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        array = context.make_array(kind)(context, builder, value)
        self._builder, self._data = builder, array.data
        self.rows, self.stride = cgutils.unpack_tuple(builder, array.shape)
        self.vector_type = context.get_value_type(kind.dtype)

    def _address(self, row: Any, column: Any) -> Any:
        index = self._builder.add(self._builder.mul(row, self.stride), column)
        return self._builder.gep(self._data, [index])

    def load(self, row: Any, column: Any) -> Any:
        return self._builder.load(self._address(row, column), align=1)

    def store(self, row: Any, column: Any, vector: Any) -> None:
        self._builder.store(vector, self._address(row, column), align=1)

    def number(self, index: Any) -> Any:
        """A single number, counting through all rows."""
        return self._builder.load(self._number_address(index))

    def four_numbers(self, index: Any) -> Any:
        four = ir.VectorType(self.vector_type.element, 4)
        address = self._builder.bitcast(self._number_address(index), four.as_pointer())
        return self._builder.load(address, align=1)

    def _number_address(self, index: Any) -> Any:
        first = self._builder.bitcast(self._data, self.vector_type.element.as_pointer())
        return self._builder.gep(first, [index])


@contextmanager
def _plain_loop(builder: Any, count: Any) -> Iterator[Any]:
    """A loop that LLVM will not unroll: a tile is unrolled enough, and more spills registers."""
    with cgutils.for_range(builder, count) as loop:
        yield loop.index
        body = builder.block
    hint = builder.module.add_metadata(["llvm.loop.unroll.disable"])
    identity = builder.module.add_metadata([body.name, hint])
    identity.operands = (identity, hint)  # LLVM knows a loop's metadata by its naming itself
    body.terminator.set_metadata("llvm.loop", identity)


def _counting_from(builder: Any, start: Any, count: int) -> list[Any]:
    return [builder.add(start, start.type(step)) for step in range(count)]


@intrinsic(prefer_literal=True)
def _multiply_tile(_: Any, job: Any, top: Any, left: Any, height: Any, width: Any) -> Any:
    """One tile of C = A·B. Height and width are constants, so the loops over them are unrolled."""
    if not isinstance(height, types.Literal):
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        *matrices, bias, across, down, depth, add = cgutils.unpack_tuple(builder, values[0])
        c, a, b = (_Matrix(context, builder, job[i], m) for i, m in enumerate(matrices))
        bias = context.make_array(job[3])(context, builder, bias)
        zero = c.vector_type(None)
        rows = _counting_from(builder, values[1], height.literal_value)
        columns = _counting_from(builder, values[2], width.literal_value)
        sums = {(i, j): cgutils.alloca_once_value(builder, zero) for i in rows for j in columns}
        with builder.if_then(add):
            for (i, j), slot in sums.items():
                builder.store(c.load(i, j), slot)
        with builder.if_then(cgutils.is_not_null(builder, bias.nitems)):
            for (i, _), slot in sums.items():
                builder.store(broadcast(builder, builder.load(builder.gep(bias.data, [i]))), slot)
        with _plain_loop(builder, depth) as k:
            b_k = {j: b.load(k, j) for j in columns}
            for i in rows:
                index = builder.add(builder.mul(i, down), builder.mul(k, across))
                a_ik = broadcast(builder, a.number(index))
                for j in columns:
                    before = builder.load(sums[i, j])
                    builder.store(call_llvm(builder, "fmuladd", a_ik, b_k[j], before), sums[i, j])
        for (i, j), slot in sums.items():
            c.store(i, j, builder.load(slot))

    return types.none(job, types.intp, types.intp, height, width), generate


def _strip(tall: int, width: int) -> Any:
    """A function that fills a strip of C, `width` vectors wide, with the tallest tiles that fit."""

    @inline
    def multiply_strip(job: Any, left: int) -> None:
        top, rows = 0, len(job[0])
        while rows - top >= tall:
            _multiply_tile(job, top, left, tall, width)
            top += tall
        if rows - top >= 4:
            _multiply_tile(job, top, left, 4, width)
            top += 4
        if rows - top == 3:
            _multiply_tile(job, top, left, 3, width)
        elif rows - top == 2:
            _multiply_tile(job, top, left, 2, width)
        elif rows - top == 1:
            _multiply_tile(job, top, left, 1, width)

    return multiply_strip


_strip_of_4, _strip_of_2, _strip_of_1 = _strip(6, 4), _strip(8, 2), _strip(8 if WIDE else 6, 1)


@subroutine
def _multiply(
    c: Vectors, a: Vectors, b: Vectors, bias: Floats, across: Any, down: Any, add: Any
) -> None:
    """Aᵢₖ is number i·down + k·across of `a`, and `bias` may be empty.

    Each literal argument would compile this again.
    """
    job = (c, a, b, bias, across, down, len(b), add)
    left, columns = 0, c.shape[1]
    if WIDE:
        while columns - left >= 4:
            _strip_of_4(job, left)
            left += 4
        if columns - left >= 2:
            _strip_of_2(job, left)
            left += 2
    while left < columns:
        _strip_of_1(job, left)
        left += 1


@inline
def multiply(c: Vectors, a: Vectors, b: Vectors, add: bool) -> None:
    """C = A·B, or C += A·B."""
    _multiply(c, a, b, numbers(c, 0, 0), np.intp(1), a.shape[1] * LANES, np.bool_(add))


@inline
def affine(c: Vectors, a: Vectors, b: Vectors, bias: Floats) -> None:
    """C = A·B, plus biasᵢ all along row i."""
    _multiply(c, a, b, bias, np.intp(1), a.shape[1] * LANES, np.bool_(False))


@inline
def multiply_transposed(c: Vectors, a: Vectors, b: Vectors) -> None:
    """C = Aᵀ·B."""
    _multiply(c, a, b, numbers(c, 0, 0), a.shape[1] * LANES, np.intp(1), np.bool_(False))


def _joined(builder: Any, parts: list[Any]) -> Any:
    """Emit one vector that holds all the parts, end to end."""
    while len(parts) > 1:
        both = list(range(2 * parts[0].type.count))
        parts = [shuffle(builder, parts[n], parts[n + 1], both) for n in range(0, len(parts), 2)]
    return parts[0]


@intrinsic
def _transpose_tile(_: Any, target: Any, source: Any, down: Any, left: Any) -> Any:
    """Flip 16 rows of 4 numbers, as four blocks of 4 × 4 side by side.

    Every CPU shuffles quickly within four lanes, and two perfect shuffles transpose a block.
    """
    zips = [
        [q + n + side for q in range(0, LANES, 4) for n in pair for side in (0, LANES)]
        for pair in ((0, 1), (2, 3))
    ]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        to = _Matrix(context, builder, target, values[0])
        of = _Matrix(context, builder, source, values[1])
        down, left = values[2:]
        top, width = (builder.mul(n, n.type(LANES)) for n in (down, of.stride))
        pieces = [
            of.four_numbers(builder.add(builder.mul(row, width), left))
            for row in _counting_from(builder, top, LANES)
        ]
        rows = [_joined(builder, pieces[n::4]) for n in range(4)]
        for _ in range(2):
            rows = [shuffle(builder, rows[n], rows[n + 2], z) for n in range(2) for z in zips]
        inside = lanes_below(builder, builder.sub(of.rows, top))
        for row, vector in zip(_counting_from(builder, left, 4), rows, strict=True):
            to.store(row, down, builder.select(inside, vector, to.vector_type(None)))

    return types.none(target, source, types.intp, types.intp), generate


@subroutine
def transpose(target: Vectors, source: Vectors) -> None:
    """Both matrices must have memory for their rows rounded up to a multiple of 16."""
    for down in range(target.shape[1]):
        for left in range(0, len(target), 4):
            _transpose_tile(target, source, down, left)
