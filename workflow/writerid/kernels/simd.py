"""A vector of 16 floats for numba kernels. LLVM maps it to AVX-512, AVX2 or NEON registers.

The compiler's own vectoriser gives up on the descriptor and posterior loops, so they are written with this type.
Offsets count elements from the start of a C-contiguous array, and are not checked.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from writerid.arrays import Array
from writerid.kernels.compiled import PROCESSOR_FEATURES

LANES = 16
# A matrix product's tile has as many rows as there are registers to hold their sums.
TILE_ROWS = 12 if "+avx512f" in PROCESSOR_FEATURES else 6

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_FLOATS = ir.VectorType(_FLOAT, LANES)
Emitter = Callable[..., Any]


class Vector(types.Type):
    pass


vector = Vector("writerid_vector")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def aligned_empty(*shape: int) -> Array:
    """A float32 array that starts on a cache line, so that no whole vector straddles two."""
    size = math.prod(shape)
    buffer = np.empty(size + LANES, np.float32)
    start = -buffer.ctypes.data % 64 // 4
    return buffer[start : start + size].reshape(shape)


def aligned_zeros(*shape: int) -> Array:
    array = aligned_empty(*shape)
    array.fill(0)
    return array


def round_up(size: int, multiple: int = LANES) -> int:
    return -(-size // multiple) * multiple


def _instruction(result: Any, *parameters: str) -> Callable[[Emitter], Any]:
    """Turn an emitter of LLVM instructions into a function for kernels.

    A "vector" parameter also takes a number, which fills every lane. An "array" arrives as its data pointer.
    """

    def decorate(emit: Emitter) -> Any:
        def convert(context: Any, builder: Any, kind: str, numba_type: Any, value: Any) -> Any:
            if kind == "array":
                return context.make_array(numba_type)(context, builder, value).data
            if kind == "index":
                return context.cast(builder, value, numba_type, types.intp)
            return (
                value
                if numba_type == vector
                else _splat(builder, context.cast(builder, value, numba_type, types.float32))
            )

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            given = zip(parameters, signature.args[0], cgutils.unpack_tuple(builder, arguments[0]), strict=True)
            return emit(builder, *(convert(context, builder, *argument) for argument in given))

        def type_call(_context: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        return intrinsic(type_call)

    return decorate


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT, len(lanes)), lanes))


def _splat(builder: Any, number: Any) -> Any:
    single = builder.insert_element(_FLOATS(ir.Undefined), number, _INT(0))
    return _shuffle(builder, single, single, [0] * LANES)


def _address(builder: Any, data: Any, offset: Any, count: int) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), ir.VectorType(data.type.pointee, count).as_pointer())


def _load(builder: Any, data: Any, offset: Any, count: int = LANES) -> Any:
    return builder.load(_address(builder, data, offset, count), align=1)


def _call(builder: Any, name: str, result: Any, *arguments: Any, flags: tuple[str, ...] = ()) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, arguments, fastmath=flags)


@_instruction(vector, "array", "index")
def load(builder: Any, data: Any, offset: Any) -> Any:
    """16 consecutive elements of a float32 or uint8 array."""
    values = _load(builder, data, offset)
    return values if values.type == _FLOATS else builder.uitofp(values, _FLOATS)


@_instruction(vector, "array", "index", "index")
def load_halves(builder: Any, data: Any, first: Any, second: Any) -> Any:
    """8 elements from each of two offsets."""
    return _shuffle(builder, _load(builder, data, first, 8), _load(builder, data, second, 8), list(range(LANES)))


@_instruction(vector, "array", "index")
def load_spread(builder: Any, data: Any, offset: Any) -> Any:
    """Two consecutive elements, each 8 times."""
    pair = _load(builder, data, offset, 2)
    return _shuffle(builder, pair, pair, [0] * 8 + [1] * 8)


@_instruction(types.none, "array", "index", "vector")
def store(builder: Any, data: Any, offset: Any, values: Any) -> None:
    builder.store(values, _address(builder, data, offset, LANES), align=1)


@_instruction(vector, "vector")
def splat(_builder: Any, values: Any) -> Any:
    return values


@_instruction(vector, "vector", "vector", "vector")
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, "fmuladd", _FLOATS, a, b, c)


@_instruction(vector, "vector", "vector", "vector", "vector")
def where_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


@_instruction(vector, "vector", "vector")
def minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@_instruction(vector, "vector", "vector")
def maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_instruction(vector, "vector")
def absolute(builder: Any, values: Any) -> Any:
    return _call(builder, "fabs", _FLOATS, values)


@_instruction(vector, "vector")
def square_root(builder: Any, values: Any) -> Any:
    return _call(builder, "sqrt", _FLOATS, values)


@_instruction(types.float32, "vector")
def lane_sum(builder: Any, values: Any) -> Any:
    return _call(builder, "vector.reduce.fadd", _FLOAT, _FLOAT(-0.0), values, flags=("reassoc",))


@_instruction(types.float32, "vector")
def lane_maximum(builder: Any, values: Any) -> Any:
    return _call(builder, "vector.reduce.fmax", _FLOAT, values, flags=("nnan", "nsz"))


@_instruction(types.int64, "vector", "vector")
def lanes_above(builder: Any, values: Any, threshold: Any) -> Any:
    """Bit i is set where lane i exceeds the threshold."""
    bits = builder.bitcast(builder.fcmp_ordered(">", values, threshold), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@_instruction(types.intp, "index")
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(0))


@_instruction(types.none, "array", "index", "index", "array", "index", "index", "array", "index", "index")
def multiply_tile(
    builder: Any,
    a: Any,
    a_offset: Any,
    depth: Any,
    b: Any,
    b_offset: Any,
    b_stride: Any,
    out: Any,
    offset: Any,
    stride: Any,
) -> None:
    """TILE_ROWS rows of `a` (each `depth` long) times 16 columns of `b`, whose row `depth` is the bias."""

    def step(start: Any, count: Any, size: Any) -> Any:
        return builder.add(start, builder.mul(count, size))

    bias = _load(builder, b, step(b_offset, depth, b_stride))
    sums = [cgutils.alloca_once_value(builder, bias) for _ in range(TILE_ROWS)]
    rows = [builder.gep(a, [step(a_offset, depth.type(row), depth)]) for row in range(TILE_ROWS)]
    with cgutils.for_range(builder, depth) as loop:
        weights = _load(builder, b, step(b_offset, loop.index, b_stride))
        for row, total in zip(rows, sums, strict=True):
            factor = _splat(builder, builder.load(builder.gep(row, [loop.index])))
            builder.store(_call(builder, "fmuladd", _FLOATS, factor, weights, builder.load(total)), total)
    for row, total in enumerate(sums):
        builder.store(
            builder.load(total), _address(builder, out, step(offset, depth.type(row), stride), LANES), align=1
        )


def _define_operator(operation: Callable[[Any, Any], Any], opcode: str) -> None:
    instruction = _instruction(vector, "vector", "vector")(lambda builder, a, b: getattr(builder, opcode)(a, b))
    overload(operation)(lambda a, b: (lambda a, b: instruction(a, b)) if vector in (a, b) else None)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
