"""Loads and stores. An address in global memory is an integer, and one in shared memory is an offset in bytes."""

from collections.abc import Sequence
from functools import cache

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.dtypes import INT32, DType
from pyblas.core.lanes import I32, Value, reordered, vector_type
from pyblas.cuda.ptx.basics import number_of, operation, parts_of, statement
from pyblas.cuda.ptx.halves import narrowed, widened
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word

GLOBAL, SHARED = 1, 3  # address spaces
CHUNK = 16  # the bytes of the widest load


def _pointer(builder: ir.IRBuilder, space: int, address: Value, offset: int, kind: ir.Type) -> Value:
    if space == GLOBAL:
        return builder.inttoptr(builder.add(address, WORD(offset)), kind.as_pointer(GLOBAL))
    if "shared_bytes" not in builder.module.globals:
        memory = ir.GlobalVariable(builder.module, ir.ArrayType(ir.IntType(8), 0), "shared_bytes", SHARED)
        memory.linkage, memory.align = "external", 1024  # the period of a swizzle
    start = builder.gep(builder.module.globals["shared_bytes"], [I32(0), builder.trunc(address, I32)], inbounds=True)
    return builder.bitcast(builder.gep(start, [I32(offset)], inbounds=True), kind.as_pointer(SHARED))


def shared_location(builder: ir.IRBuilder, address: Value, offset: int = 0) -> Value:
    """A place in shared memory as inline PTX needs it."""
    return builder.ptrtoint(_pointer(builder, SHARED, address, offset, I32), I32)


prefetch = statement("prefetch.global.L2 [$1];", word)
locate_shared = operation(types.int32, [word], shared_location)


def load(builder: ir.IRBuilder, space: int, at: tuple[Value, int], dtype: DType, count: int, align: int) -> list[Value]:
    """The values of `count` elements at an address plus a constant."""
    kind, parts = vector_type(dtype, count), dtype.parts
    vector = builder.load(_pointer(builder, space, *at, kind), align=align)
    lanes = [reordered(builder, builder.extract_element(vector, I32(i)), dtype) for i in range(kind.count)]
    if dtype.is_half:
        return [widened(builder, dtype, lane) for lane in lanes]
    return [number_of(builder, lanes[i : i + parts]) for i in range(0, kind.count, parts)]


def store(
    builder: ir.IRBuilder, space: int, at: tuple[Value, int], dtype: DType, values: Sequence[Value], align: int
) -> None:
    vector = vector_type(dtype, len(values))(ir.Undefined)
    values = narrowed(builder, dtype, values) if dtype.is_half else values
    for i, lane in enumerate(lane for value in values for lane in parts_of(builder, value)):
        vector = builder.insert_element(vector, reordered(builder, lane, dtype), I32(i))
    if align >= dtype.itemsize * len(values) >= 4 > dtype.itemsize:  # NVVM would store them one by one
        vector = builder.bitcast(vector, vector_type(INT32, dtype.itemsize * len(values) // 4))
    builder.store(vector, _pointer(builder, space, *at, vector.type), align=align)


def _alignment(dtype: DType, count: int, aligned: bool) -> int:
    return min(count * dtype.itemsize, CHUNK) if aligned else 1


@cache
def reader(dtype: DType, space: int = GLOBAL, aligned: bool = True) -> Code:
    """`read(address)`: the value of one element."""
    align = _alignment(dtype, 1, aligned)
    return operation(dtype.numba, [word], lambda builder, at: load(builder, space, (at, 0), dtype, 1, align)[0])


@cache
def writer(dtype: DType, space: int = GLOBAL, aligned: bool = True) -> Code:
    """`write(address, value)`"""
    align = _alignment(dtype, 1, aligned)
    return operation(types.none, [word, dtype.numba], lambda b, at, x: store(b, space, (at, 0), dtype, [x], align))


@cache
def vector_reader(dtype: DType, count: int, space: int = GLOBAL, aligned: bool = True) -> Code:
    """`read(address)`: a tuple of `count` elements, in one load."""

    def emit(builder: ir.IRBuilder, address: Value) -> Value:
        values = load(builder, space, (address, 0), dtype, count, _alignment(dtype, count, aligned))
        return cgutils.pack_array(builder, values)

    return operation(types.UniTuple(dtype.numba, count), [word], emit)


@cache
def vector_writer(dtype: DType, count: int, space: int = GLOBAL, aligned: bool = True) -> Code:
    """`write(address, values)`: a tuple of `count` elements, in one store."""

    def emit(builder: ir.IRBuilder, address: Value, values: Value) -> None:
        align = _alignment(dtype, count, aligned)
        store(builder, space, (address, 0), dtype, cgutils.unpack_tuple(builder, values), align)

    return operation(types.none, [word, types.UniTuple(dtype.numba, count)], emit)
