"""The PTX vocabulary: memory, arithmetic and shuffles, as functions that kernels call.

An address in global memory is an integer, and one in shared memory is an offset in bytes.
"""

import inspect
from collections.abc import Sequence
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.dtypes import INT8, INT32, DType, sum_type
from pyblas.core.lanes import I32, Value, lane_type, reordered, vector_type
from pyblas.core.rounding import HALVES, Dialect
from pyblas.cuda.toolchain import device_function, intrinsic
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word

GLOBAL, SHARED = 1, 3  # address spaces
CHUNK = 16  # the bytes of the widest load
_CONSTRAINTS = {"i32": "r", "i64": "l", "float": "f", "double": "d"}


def operation(result: types.Type, args: Sequence[types.Type], emit: Code) -> Code:
    """A function for kernels, defined by `emit(builder, *values)`."""

    def typer(*_: Any) -> Any:
        return result(*args), lambda context, builder, _, values: emit(builder, *values)

    names = ["context", *(f"x{i}" for i in range(len(args)))]
    typer.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
    )
    return intrinsic(typer)


def unrolled(count: int, body: Code) -> Code:
    """`loop(state, args)`: `state = body(i, state, args)` for each i. NVVM may leave a loop rolled."""
    if count == 0:
        return device_function(lambda state, args: state)
    earlier = unrolled(count - 1, body)
    return device_function(lambda state, args: body(count - 1, earlier(state, args), args))


def asm(builder: ir.IRBuilder, text: str, *args: Value, pure: bool = True) -> Value:
    """One instruction, whose result `$0` has the type of its first argument `$1`."""
    kinds = [arg.type for arg in args]
    constraints = "=" + ",".join(_CONSTRAINTS[str(kind)] for kind in (kinds[0], *kinds))
    code = ir.InlineAsm(ir.FunctionType(kinds[0], kinds), text, constraints, side_effect=not pure)
    return builder.call(code, args, attrs=() if pure else ("convergent",))


def _read_thread(builder: ir.IRBuilder) -> Value:
    index = builder.asm(ir.FunctionType(I32, []), "mov.u32 $0, %tid.x;", "=r", [], side_effect=True)
    return builder.zext(builder.and_(index, I32(1023)), WORD)


# threadIdx.x, read anew. What follows from it cannot be computed early and kept in scarce registers.
fresh_thread = operation(word, [], _read_thread)


def _pointer(builder: ir.IRBuilder, space: int, address: Value, offset: int, kind: ir.Type) -> Value:
    if space == GLOBAL:
        return builder.inttoptr(builder.add(address, WORD(offset)), kind.as_pointer(GLOBAL))
    if "shared_bytes" not in builder.module.globals:
        memory = ir.GlobalVariable(builder.module, ir.ArrayType(ir.IntType(8), 0), "shared_bytes", SHARED)
        memory.linkage, memory.align = "external", CHUNK
    start = builder.gep(builder.module.globals["shared_bytes"], [I32(0), builder.trunc(address, I32)], inbounds=True)
    return builder.bitcast(builder.gep(start, [I32(offset)], inbounds=True), kind.as_pointer(SHARED))


def lanes_of(builder: ir.IRBuilder, value: Value) -> list[Value]:
    """The real parts of a number: one, or two if it is complex."""
    is_complex = isinstance(value.type, ir.LiteralStructType)
    return [builder.extract_value(value, i) for i in range(2)] if is_complex else [value]


def number_of(builder: ir.IRBuilder, lanes: Sequence[Value]) -> Value:
    return cgutils.pack_struct(builder, lanes) if len(lanes) == 2 else lanes[0]


def load(builder: ir.IRBuilder, space: int, at: tuple[Value, int], dtype: DType, count: int, align: int) -> list[Value]:
    """`count` elements at an address plus a constant."""
    kind, parts = vector_type(dtype, count), 2 if dtype.is_complex else 1
    vector = builder.load(_pointer(builder, space, *at, kind), align=align)
    lanes = [reordered(builder, builder.extract_element(vector, I32(i)), dtype) for i in range(kind.count)]
    return [number_of(builder, lanes[i : i + parts]) for i in range(0, kind.count, parts)]


def store(
    builder: ir.IRBuilder, space: int, at: tuple[Value, int], dtype: DType, values: Sequence[Value], align: int
) -> None:
    vector = vector_type(dtype, len(values))(ir.Undefined)
    for i, lane in enumerate(lane for value in values for lane in lanes_of(builder, value)):
        vector = builder.insert_element(vector, reordered(builder, lane, dtype), I32(i))
    builder.store(vector, _pointer(builder, space, *at, vector.type), align=align)


def _alignment(dtype: DType, aligned: bool) -> int:
    return dtype.itemsize if aligned else 1


@cache
def reader(dtype: DType, space: int = GLOBAL, aligned: bool = True) -> Code:
    """`read(address)`: the value of one element."""
    align = _alignment(dtype, aligned)
    read = operation(dtype.stored, [word], lambda builder, at: load(builder, space, (at, 0), dtype, 1, align)[0])
    if not dtype.is_half:
        return read
    widen = device_function(HALVES[dtype.name][0])
    return device_function(lambda address: widen(read(address)))


@cache
def writer(dtype: DType, space: int = GLOBAL, aligned: bool = True) -> Code:
    """`write(address, value)`"""
    align = _alignment(dtype, aligned)
    write = operation(types.none, [word, dtype.stored], lambda b, at, x: store(b, space, (at, 0), dtype, [x], align))
    if not dtype.is_half:
        return write
    narrow = device_function(HALVES[dtype.name][1])
    return device_function(lambda address, value: write(address, narrow(value)))


@cache
def vector_reader(dtype: DType, count: int, aligned: bool = True) -> Code:
    """`read(address)`: a tuple of `count` elements of global memory, in one load."""
    align = count * _alignment(dtype, aligned)

    def emit(builder: ir.IRBuilder, address: Value) -> Value:
        return cgutils.pack_array(builder, load(builder, GLOBAL, (address, 0), dtype, count, align))

    return operation(types.UniTuple(dtype.numba, count), [word], emit)


def word_type(dtype: DType) -> DType:
    """What one instruction multiplies: an element, or four 8-bit ones."""
    return INT32 if dtype.is_8bit else dtype


def multiply_add(builder: ir.IRBuilder, a: DType, b: DType, conj: bool, x: Value, y: Value, z: Value) -> Value:
    """z + x * y for words of the factors a and b. With `conj`, y is conjugated."""
    if a.is_8bit:
        signs = ".".join("s32" if factor == INT8 else "u32" for factor in (a, b))
        return asm(builder, f"dp4a.{signs} $0, $1, $2, $3;", x, y, z)
    if a.is_integer:
        return builder.add(z, builder.mul(x, y))

    def fma(*args: Value) -> Value:
        kind = lane_type(a)
        return builder.call(
            builder.module.declare_intrinsic("llvm.fma", [kind], ir.FunctionType(kind, [kind] * 3)), args
        )

    if not a.is_complex:
        return fma(x, y, z)
    (xr, xi), (yr, yi), (zr, zi) = (lanes_of(builder, value) for value in (x, y, z))
    minus_yi = builder.fsub(yi.type(-0.0), yi)
    yi, minus_yi = (minus_yi, yi) if conj else (yi, minus_yi)
    return number_of(builder, [fma(xi, minus_yi, fma(xr, yr, zr)), fma(xi, yr, fma(xr, yi, zi))])


@cache
def accumulator(a: DType, b: DType, conj: bool, words: bool) -> Code:
    """`accumulate(x, y, sum)`: `multiply_add` of two words, or of two elements."""
    if a.is_8bit and not words:
        a = b = INT32
    kind = sum_type(a).numba
    return operation(kind, [kind] * 3, lambda builder, *values: multiply_add(builder, a, b, conj, *values))


@cache
def exchanger(dtype: DType) -> Code:
    """`exchange(value, mask)`: the value that the lane numbered `lane ^ mask` gave. All 32 must call it."""

    def emit(builder: ir.IRBuilder, value: Value, mask: Value) -> Value:
        def exchanged(lane: Value) -> Value:
            pieces = builder.bitcast(lane, ir.VectorType(I32, dtype.real.itemsize // 4))
            for i in map(I32, range(pieces.type.count)):
                piece = builder.extract_element(pieces, i)
                piece = asm(builder, "shfl.sync.bfly.b32 $0, $1, $2, 31, -1;", piece, mask, pure=False)
                pieces = builder.insert_element(pieces, piece, i)
            return builder.bitcast(pieces, lane.type)

        return number_of(builder, [exchanged(lane) for lane in lanes_of(builder, value)])

    return operation(dtype.numba, [dtype.numba, types.int32], emit)


@intrinsic
def _rounded_product(context: Any, x: types.Float, y: types.Float) -> Any:
    text = f"mul.rn.f{x.bitwidth} $0, $1, $2;"  # with a rounding mode, ptxas never fuses it
    return x(x, x), lambda context, builder, _, values: asm(builder, text, *values)


DIALECT = Dialect(device_function, _rounded_product)
