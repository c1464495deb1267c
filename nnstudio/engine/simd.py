"""`Vector`: sixteen floats that a kernel adds, multiplies and compares as if they were one.

This file teaches Numba the type; nothing in it is about neural networks. LLVM maps a vector to
whatever the CPU has: one AVX-512 register, two of AVX2 or four of NEON. Plain numbers mix freely
with vectors and take on their precision. Two loops do better with another length, so there are
also short and long vectors.
"""

import operator
import platform
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numba.np.arrayobj import populate_array

from nnstudio.arrays import Array

LANES = 16
SHORT, LONG = LANES // 2, LANES * 2
INT32 = ir.IntType(32)

Vector: TypeAlias = Any  # these exist only inside kernels
Vectors: TypeAlias = Any  # an array whose elements are vectors


def padded(count: int, lanes: int = LANES) -> int:
    """Round up to whole vectors."""
    return -(-count // lanes) * lanes


def aligned_zeros(count: int, dtype: Any) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + LANES, dtype)
    skip = -spare.ctypes.data % 64 // spare.itemsize
    return spare[skip : skip + count]


class VectorType(types.Type):
    def __init__(self, dtype: Any, lanes: int = LANES) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def shuffle(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    """Emit a vector of the given lanes of `a` followed by `b`."""
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(INT32, len(lanes)), lanes))


def broadcast(builder: Any, scalar: Any, lanes: int = LANES) -> Any:
    """Emit a vector with one number in every lane."""
    empty = ir.Constant(ir.VectorType(scalar.type, lanes), None)
    return shuffle(builder, builder.insert_element(empty, scalar, INT32(0)), empty, [0] * lanes)


def lanes_below(builder: Any, count: Any) -> Any:
    """Emit a mask that is true in the first `count` lanes."""
    lanes = ir.Constant(ir.VectorType(INT32, LANES), list(range(LANES)))
    return builder.icmp_signed("<", lanes, broadcast(builder, builder.trunc(count, INT32)))


def call_llvm(builder: Any, name: str, *vectors: Any) -> Any:
    """Emit a call of one of LLVM's lane-by-lane functions."""
    kind = vectors[0].type
    signature = ir.FunctionType(kind, [kind] * len(vectors))
    name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


def _lanewise(emit: Callable[..., Any], *operands: Any, result: Any = None) -> Any:
    """The signature and code of an operation on vectors. Numbers among them are broadcast."""
    candidates = (t for t in operands if isinstance(t, VectorType) and t.dtype != types.boolean)
    vector = next(candidates, None)
    if vector is None:
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = [
            value
            if isinstance(kind, VectorType)
            else broadcast(builder, context.cast(builder, value, kind, vector.dtype), vector.lanes)
            for value, kind in zip(values, signature.args, strict=True)
        ]
        return emit(builder, *vectors)

    return (result(vector) if result else vector)(*operands), generate


def _mask(vector: VectorType) -> VectorType:
    return VectorType(types.boolean, vector.lanes)


def _define(operators: list[Any], emit: Callable[..., Any], result: Any = None) -> None:
    """Give Python operators a meaning when either side is a vector."""

    def result_type(a: Any, b: Any) -> Any:
        operation = _lanewise(emit, a, b, result=result)
        return operation and operation[0].return_type

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _lanewise(emit, *signature.args)[1](context, builder, signature, values)

    for each in operators:
        type_callable(each)(lambda _: result_type)
        for sides in (
            (VectorType, VectorType),
            (VectorType, types.Number),
            (types.Number, VectorType),
        ):
            lower_builtin(each, *sides)(generate)


_define([operator.add, operator.iadd], ir.IRBuilder.fadd)
_define([operator.sub, operator.isub], ir.IRBuilder.fsub)
_define([operator.mul, operator.imul], ir.IRBuilder.fmul)
_define([operator.truediv, operator.itruediv], ir.IRBuilder.fdiv)
_define([operator.gt], lambda b, x, y: b.fcmp_ordered(">", x, y), _mask)
_define([operator.lt], lambda b, x, y: b.fcmp_ordered("<", x, y), _mask)


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c in one instruction."""
    return _lanewise(lambda builder, *abc: call_llvm(builder, "fmuladd", *abc), a, b, c)


@intrinsic
def sqrt(_: Any, x: Any) -> Any:
    return _lanewise(lambda builder, x: call_llvm(builder, "sqrt", x), x)


@intrinsic
def where(_: Any, condition: Any, a: Any, b: Any) -> Any:
    """In each lane, `a` if the condition holds and `b` if not. One of them must be a vector."""
    return _lanewise(ir.IRBuilder.select, condition, a, b)


@intrinsic
def like(_: Any, vector: Any, number: Any) -> Any:
    """A number in every lane, with the precision of `vector`."""
    return _lanewise(lambda builder, vector, number: number, vector, number)


@intrinsic
def total(_: Any, x: Any) -> Any:
    """The sum of the lanes."""

    def emit(builder: Any, x: Any) -> Any:
        while (half := x.type.count // 2) > 0:
            low, high = list(range(half)), list(range(half, 2 * half))
            x = builder.fadd(shuffle(builder, x, x, low), shuffle(builder, x, x, high))
        return builder.extract_element(x, INT32(0))

    return _lanewise(emit, x, result=lambda vector: vector.dtype)


def _float_format(vector: Any) -> tuple[Any, int, int]:
    """Integers as wide as the floats of `vector`, the floats' fraction bits and exponent bias."""
    bits, fraction, bias = (
        (32, 23, 127) if vector.type.element == ir.FloatType() else (64, 52, 1023)
    )
    return ir.VectorType(ir.IntType(bits), vector.type.count), fraction, bias


@intrinsic
def nearest_whole(_: Any, x: Any) -> Any:
    return _lanewise(lambda builder, x: call_llvm(builder, "rint", x), x)


@intrinsic
def power_of_two(_: Any, k: Any) -> Any:
    """2^k for whole k, made by writing k into a float's exponent."""

    def emit(builder: Any, k: Any) -> Any:
        integers, fraction, bias = _float_format(k)
        # Beside 2^fraction a float has no bits to spare, so k + bias lands in the lowest ones.
        low = builder.fadd(k, k.type(float(2**fraction + bias)))
        bits = builder.shl(builder.bitcast(low, integers), integers(fraction))
        return builder.bitcast(bits, k.type)

    return _lanewise(emit, k)


@intrinsic
def exponent(_: Any, x: Any) -> Any:
    """⌊log₂ x⌋ for positive x, read from the float's exponent."""

    def emit(builder: Any, x: Any) -> Any:
        integers, fraction, bias = _float_format(x)
        biased = builder.lshr(builder.bitcast(x, integers), integers(fraction))
        return builder.sitofp(builder.sub(biased, integers(bias)), x.type)

    return _lanewise(emit, x)


@intrinsic
def is_double(_: Any, x: Any) -> Any:
    """Whether the lanes are float64. The answer is known when the kernel is compiled."""
    answer = x.dtype == types.float64
    return types.boolean(x), lambda context, *_: context.get_constant(types.boolean, answer)


def _float_of(array: Any) -> Any:
    """The type of the numbers in an array of numbers or of vectors."""
    return array.dtype.dtype if isinstance(array.dtype, VectorType) else array.dtype


def _view(array: Any, element: Any, arguments: tuple[Any, ...]) -> Any:
    """Look at `array`'s memory from a float offset on, as C-ordered elements of another type."""
    dimensions = len(arguments) - 1
    result = types.Array(element, dimensions, "C", aligned=False)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(array)(context, builder, values[0])
        offset, *shape = values[1:]
        kind = context.get_data_type(element)
        size = cgutils.intp_t(context.get_abi_sizeof(kind))
        strides = [builder.mul(shape[1], size), size] if dimensions == 2 else [size]
        first = builder.bitcast(source.data, context.get_data_type(_float_of(array)).as_pointer())
        data = builder.bitcast(builder.gep(first, [offset]), kind.as_pointer())
        view = context.make_array(result)(context, builder)
        return populate_array(view, data, shape, strides, size, meminfo=None)._getvalue()

    return result(array, *[types.intp] * len(arguments)), generate


@intrinsic
def vectors(_: Any, array: Any, offset: Any, count: Any) -> Any:
    """The floats of `array` from `offset` on, seen as `count` vectors."""
    return _view(array, VectorType(array.dtype), (offset, count))


@intrinsic
def short_vectors(_: Any, array: Any, offset: Any, count: Any) -> Any:
    """Like `vectors`, with half the lanes: running sums of float64 then fit the registers."""
    return _view(array, VectorType(array.dtype, SHORT), (offset, count))


@intrinsic
def long_vectors(_: Any, array: Any, offset: Any, count: Any) -> Any:
    """Like `vectors`, with twice the lanes: a long chain of operations then keeps the CPU busy."""
    return _view(array, VectorType(_float_of(array), LONG), (offset, count))


@intrinsic
def vector_matrix(_: Any, array: Any, offset: Any, rows: Any, columns: Any) -> Any:
    """The floats of `array` from `offset` on, seen as rows × columns vectors."""
    return _view(array, VectorType(array.dtype), (offset, rows, columns))


@intrinsic
def numbers(_: Any, array: Any, offset: Any, count: Any) -> Any:
    """`array[offset : offset + count]`, without the checks that slicing makes."""
    return _view(array, _float_of(array), (offset, count))


@intrinsic
def load_some(_: Any, array: Any, offset: Any, count: Any) -> Any:
    """Up to `count` floats of `array` from `offset` on, and zeros in the remaining lanes."""
    vector = VectorType(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = context.get_value_type(vector)
        data = context.make_array(array)(context, builder, values[0]).data
        pointer = builder.bitcast(builder.gep(data, [values[1]]), kind.as_pointer())
        operands = [pointer, INT32(1), lanes_below(builder, values[2]), ir.Constant(kind, None)]
        function = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(kind, [operand.type for operand in operands]),
            f"llvm.masked.load.v{LANES}{kind.element.intrinsic_name}.p0",
        )
        return builder.call(function, operands)

    return vector(array, types.intp, types.intp), generate


@intrinsic
def flush_subnormals(_: Any, on: Any) -> Any:
    """Make this thread treat floats below 1e-38 as zero, or stop doing so.

    On x86, arithmetic on them is up to a hundred times slower, and a dead unit's momentum
    decays right through them.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        if platform.machine().lower() not in ("x86_64", "amd64"):
            return
        default, flushing = 0x1F80, 0x9FC0  # values of the MXCSR register
        mode = builder.select(values[0], INT32(flushing), INT32(default))
        slot = cgutils.alloca_once_value(builder, mode)
        kind = ir.FunctionType(ir.VoidType(), [slot.type])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.sse.ldmxcsr")
        builder.call(function, [slot])

    return types.none(types.boolean), generate
