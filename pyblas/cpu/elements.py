"""Reading and writing one element of any dtype, at any alignment and in either byte order."""

import itertools
from typing import Any

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.lanes import Value, lane_type, reordered
from pyblas.core.rounding import HALVES
from pyblas.cpu.simd import Simd
from pyblas.cpu.target import CACHE_LINE
from pyblas.jit.constants import ConstantType
from pyblas.jit.function import Call, Code, Context, generic, jit, primitive
from pyblas.jit.system import WORD, word

_NO_STRIDE = WORD(0)


@primitive
def _read(kind: ConstantType, *_: types.Type) -> Call:
    dtype = kind.value
    lane = lane_type(dtype)

    def emit(context: Context, builder: ir.IRBuilder, _: Any, address: Value, offset: Value) -> Value:
        simd = Simd(builder)
        starts = (0, dtype.itemsize // 2) if dtype.is_complex else (0,)
        parts = [reordered(builder, simd.load(lane, simd.at(address, offset, i)), dtype) for i in starts]
        return context.make_tuple(builder, dtype.numba, parts) if dtype.is_complex else parts[0]

    return Call(dtype.stored, (kind, word, word), emit)


@primitive
def _write(kind: ConstantType, *_: types.Type) -> Call:
    dtype = kind.value

    def emit(context: Context, builder: ir.IRBuilder, _: Any, address: Value, offset: Value, x: Value) -> None:
        simd = Simd(builder)
        parts = [builder.extract_value(x, i) for i in range(2)] if dtype.is_complex else [x]
        for i, part in enumerate(parts):
            simd.store(reordered(builder, part, dtype), simd.at(address, offset, i * dtype.itemsize // 2))

    return Call(types.none, (kind, word, word, dtype.stored), emit)


@generic
def load(dtype: DType, address: int, offset: int) -> Code:
    """The value of the element at `address + offset`."""
    if not dtype.is_half:
        return _read
    widen = jit(HALVES[dtype.name][0])
    return lambda dtype, address, offset: widen(_read(dtype, address, offset))


@generic
def store(dtype: DType, address: int, offset: int, value: Any) -> Code:
    """Set the element at `address + offset`."""
    if not dtype.is_half:
        return _write
    narrow = jit(HALVES[dtype.name][1])
    return lambda dtype, address, offset, value: _write(dtype, address, offset, narrow(value))


def prefetcher(level: int, lines: int, rows: int = 1) -> Code:
    """`fetch(address, offset)`: prefetch so many lines into that cache. With several rows, their stride follows."""

    def emit(
        context: Context, builder: ir.IRBuilder, address: Value, offset: Value, stride: Value = _NO_STRIDE
    ) -> None:
        simd = Simd(builder)
        for i, line in itertools.product(range(rows), range(lines)):
            simd.prefetch(simd.at(address, offset, builder.mul(stride, WORD(i)), line * CACHE_LINE), level)

    return primitive(lambda *args: Call(types.none, [word] * len(args), emit))


prefetch_l1, prefetch_l2 = prefetcher(1, 1), prefetcher(2, 1)
