"""The PTX vocabulary: memory, arithmetic and shuffles, as functions that kernels call.

An address in global memory is an integer, and one in shared memory is an offset in bytes.
"""

import inspect
import re
from collections.abc import Sequence
from functools import cache, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.dtypes import INT8, INT32, DType, sum_type
from pyblas.core.lanes import I32, Value, lane_type, reordered, vector_type
from pyblas.core.rounding import Dialect
from pyblas.cuda.toolchain import device_function, intrinsic
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, call_c, word

GLOBAL, SHARED = 1, 3  # address spaces
CHUNK = 16  # the bytes of the widest load
FLOAT, SHORT = ir.FloatType(), ir.IntType(16)
_CONSTRAINTS = {"i16": "h", "i32": "r", "i64": "l", "float": "f", "double": "d"}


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

    @cache
    def run(length: int) -> Code:
        if length == 1:
            return body
        half, first, second = length // 2, run(length // 2), run(length - length // 2)
        return device_function(lambda i, state, args: second(i + half, first(i, state, args), args))

    whole = run(count)
    return device_function(lambda state, args: whole(np.int64(0), state, args))


def tabulated(count: int, body: Code) -> Code:
    """`table(args)`: the tuple of `body(i, args)` for each i."""
    if count == 1:
        return device_function(lambda args: (body(0, args),))
    earlier = tabulated(count - 1, body)
    return device_function(lambda args: earlier(args) + (body(count - 1, args),))


def asm(builder: ir.IRBuilder, text: str, *args: Any, result: Any = None, pure: bool = False) -> Any:
    """Inline PTX, in which `$0` is the result and `$1` the first argument. A list stands for `{x, y, ...}`.

    `result` is a type, a list of types, or a list of values to update. Only `pure` code may be moved or dropped.
    """
    groups = [group if isinstance(group, list) else [group] for group in ([] if result is None else result, *args)]
    outputs, *inputs = groups
    kinds, values = [getattr(each, "type", each) for each in outputs], [value for group in inputs for value in group]
    constraints = [f"={_CONSTRAINTS[str(kind)]}" for kind in kinds] + [_CONSTRAINTS[str(x.type)] for x in values]
    if outputs != kinds:
        constraints, values = constraints + [*map(str, range(len(outputs)))], values + outputs

    def operand(match: re.Match[str]) -> str:
        index = int(match[1])
        first = sum(map(len, groups[:index]))
        names = ", ".join(f"${first + i}" for i in range(len(groups[index])))
        return f"{{{names}}}" if isinstance((result, *args)[index], list) else names

    returns = ir.LiteralStructType(kinds) if len(kinds) > 1 else kinds[0] if kinds else ir.VoidType()
    prototype, clobbers = ir.FunctionType(returns, [x.type for x in values]), [] if pure else ["~{memory}"]
    code = ir.InlineAsm(prototype, re.sub(r"\$(\d)", operand, text), ",".join(constraints + clobbers), not pure)
    call = builder.call(code, values, attrs=() if pure else ("convergent",))
    return [builder.extract_value(call, i) for i in range(len(kinds))] if len(kinds) > 1 else call


def statement(text: str, *args: types.Type) -> Code:
    """A function for kernels that is a piece of PTX with no result."""

    def emit(builder: ir.IRBuilder, *values: Value) -> None:
        asm(builder, text, *values)

    return operation(types.none, args, emit)


def _fresh(register: str, mask: int) -> Code:
    def emit(builder: ir.IRBuilder) -> Value:
        index = builder.asm(ir.FunctionType(I32, []), f"mov.u32 $0, %{register};", "=r", [], side_effect=True)
        return builder.zext(builder.and_(index, I32(mask)), WORD)

    return operation(word, [], emit)


# threadIdx.x and blockIdx.x, read anew. What follows from them cannot be computed early and kept in scarce registers.
fresh_thread, fresh_block = _fresh("tid.x", 1023), _fresh("ctaid.x", 2**31 - 1)


def _read_warp(builder: ir.IRBuilder) -> Value:
    text = "{ .reg .b32 t; mov.u32 t, %tid.x; shr.u32 t, t, 5; shfl.sync.idx.b32 $0, t, 0, 31, -1; }"
    return builder.zext(builder.and_(asm(builder, text, result=I32), I32(31)), WORD)


# The warp's number. It comes through a shuffle, which tells ptxas that no branch on it divides a warp.
fresh_warp = operation(word, [], _read_warp)


def _divide(builder: ir.IRBuilder, x: Value, y: Value) -> Value:
    return cgutils.pack_array(builder, [builder.zext(part, WORD) for part in (builder.udiv(x, y), builder.urem(x, y))])


# divmod of numbers under 2^32. In 64 bits it is a call, ten times as slow.
divide = operation(types.UniTuple(word, 2), [types.uint32] * 2, _divide)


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


locate_shared = operation(types.int32, [word], shared_location)


def widened(builder: ir.IRBuilder, dtype: DType, bits: Value) -> Value:
    """A 16-bit float as a float32."""
    if dtype.name == "float16":
        return asm(builder, "cvt.f32.f16 $0, $1;", bits, result=FLOAT, pure=True)
    return builder.bitcast(builder.shl(builder.zext(bits, I32), I32(16)), FLOAT)


def _narrowed_singly(builder: ir.IRBuilder, dtype: DType, x: Value) -> Value:
    text = "cvt.rn.f16.f32 $0, $1;"
    if dtype.name == "bfloat16":
        text = """{ .reg .b32 b, t; .reg .pred p; mov.b32 b, $1; bfe.u32 t, b, 16, 1; add.s32 t, t, 0x7FFF;
            add.s32 b, b, t; shr.u32 b, b, 16; setp.nan.f32 p, $1, $1; @p mov.b32 b, 0x7FFF; cvt.u16.u32 $0, b; }"""
    return asm(builder, text, x, result=SHORT, pure=True)


def narrowed(builder: ir.IRBuilder, dtype: DType, values: Sequence[Value]) -> list[Value]:
    """float32 values, rounded to 16-bit floats. From sm_80 on, one quick instruction rounds two."""
    name = cgutils.make_bytearray(b"__CUDA_ARCH\0")
    text = builder.module.globals.get("architecture") or cgutils.global_constant(builder.module, "architecture", name)
    architecture = call_c(builder, "__nvvm_reflect", builder.bitcast(text, cgutils.voidptr_t), returns=I32)
    slots = [cgutils.alloca_once(builder, SHORT) for _ in values]
    with builder.if_else(builder.icmp_signed(">=", architecture, I32(800))) as (in_pairs, singly):
        with in_pairs:
            for i in range(0, len(values), 2):
                pair, kind = values[i : i + 2], dtype.name.replace("loat", "")
                bits = asm(builder, f"cvt.rn.{kind}x2.f32 $0, $2, $1;", pair[0], pair[-1], result=I32, pure=True)
                for lane, slot in enumerate(slots[i : i + 2]):
                    builder.store(
                        builder.extract_element(builder.bitcast(bits, ir.VectorType(SHORT, 2)), I32(lane)), slot
                    )
        with singly:
            for value, slot in zip(values, slots, strict=True):
                builder.store(_narrowed_singly(builder, dtype, value), slot)
    return [builder.load(slot) for slot in slots]


def lanes_of(builder: ir.IRBuilder, value: Value) -> list[Value]:
    """The real parts of a number: one, or two if it is complex."""
    is_complex = isinstance(value.type, ir.LiteralStructType)
    return [builder.extract_value(value, i) for i in range(2)] if is_complex else [value]


def number_of(builder: ir.IRBuilder, lanes: Sequence[Value]) -> Value:
    return cgutils.pack_struct(builder, lanes) if len(lanes) == 2 else lanes[0]


def load(builder: ir.IRBuilder, space: int, at: tuple[Value, int], dtype: DType, count: int, align: int) -> list[Value]:
    """The values of `count` elements at an address plus a constant."""
    kind, parts = vector_type(dtype, count), 2 if dtype.is_complex else 1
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
    for i, lane in enumerate(lane for value in values for lane in lanes_of(builder, value)):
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
def vector_writer(dtype: DType, count: int, aligned: bool = True) -> Code:
    """`write(address, values)`: a tuple of `count` elements to global memory, in one store."""

    def emit(builder: ir.IRBuilder, address: Value, values: Value) -> None:
        align = _alignment(dtype, count, aligned)
        store(builder, GLOBAL, (address, 0), dtype, cgutils.unpack_tuple(builder, values), align)

    return operation(types.none, [word, types.UniTuple(dtype.numba, count)], emit)


def word_type(dtype: DType) -> DType:
    """What one `multiply_add` takes: an element's value, or four 8-bit ones."""
    return INT32 if dtype.is_8bit else dtype.value


def negated(builder: ir.IRBuilder, x: Value) -> Value:
    return builder.fsub(x.type(-0.0), x)  # NVVM has no fneg


def multiply_add(builder: ir.IRBuilder, a: DType, b: DType, conj: bool, x: Value, y: Value, z: Value) -> Value:
    """z + x * y for words of the factors a and b. With `conj`, y is conjugated."""
    if a.is_8bit:
        signs = ".".join("s32" if factor == INT8 else "u32" for factor in (a, b))
        return asm(builder, f"dp4a.{signs} $0, $1, $2, $3;", x, y, z, result=I32, pure=True)
    if a.is_integer:
        return builder.add(z, builder.mul(x, y))

    def fma(*args: Value) -> Value:
        kind = lane_type(a.value)
        return builder.call(
            builder.module.declare_intrinsic("llvm.fma", [kind], ir.FunctionType(kind, [kind] * 3)), args
        )

    if not a.is_complex:
        return fma(x, y, z)
    (xr, xi), (yr, yi), (zr, zi) = (lanes_of(builder, value) for value in (x, y, z))
    minus_yi = negated(builder, yi)
    yi, minus_yi = (minus_yi, yi) if conj else (yi, minus_yi)
    return number_of(builder, [fma(xi, minus_yi, fma(xr, yr, zr)), fma(xi, yr, fma(xr, yi, zi))])


@cache
def accumulator(a: DType, b: DType, conj: bool, words: bool) -> Code:
    """`accumulate(x, y, sum)`: `multiply_add` of two words, or of two elements."""
    if a.is_8bit and not words:
        a = b = INT32
    kind = sum_type(a).numba
    return operation(kind, [kind] * 3, lambda builder, *values: multiply_add(builder, a, b, conj, *values))


def _words(builder: ir.IRBuilder, value: Value, dtype: DType) -> list[Value]:
    """A number's bits, 32 at a time."""
    kind = ir.VectorType(I32, dtype.real.itemsize // 4)
    parts = [builder.bitcast(lane, kind) for lane in lanes_of(builder, value)]
    return [builder.extract_element(part, I32(i)) for part in parts for i in range(kind.count)]


def _from_words(builder: ir.IRBuilder, words: Sequence[Value], dtype: DType) -> Value:
    count = dtype.real.itemsize // 4
    parts = [ir.VectorType(I32, count)(ir.Undefined)] * (len(words) // count)
    for i, bits in enumerate(words):
        parts[i // count] = builder.insert_element(parts[i // count], bits, I32(i % count))
    return number_of(builder, [builder.bitcast(part, lane_type(dtype)) for part in parts])


@cache
def exchanger(dtype: DType, mode: str = "bfly") -> Code:
    """`exchange(value, n)`: the value that lane `lane ^ n` gave; or, in mode "idx", lane n. All 32 must call it."""

    def emit(builder: ir.IRBuilder, value: Value, other: Value) -> Value:
        text, words = f"shfl.sync.{mode}.b32 $0, $1, $2, 31, -1;", _words(builder, value, dtype)
        return _from_words(builder, [asm(builder, text, bits, other, result=I32) for bits in words], dtype)

    return operation(dtype.numba, [dtype.numba, types.int32], emit)


@cache
def mailbox(dtype: DType) -> tuple[Code, Code]:
    """`send(address, value)`, and `receive(address)`, which waits for it. The box is zeros, of twice the value's size.

    Each 32 bits travel with a flag in one 64-bit word, so no fence is needed.
    """

    def send(builder: ir.IRBuilder, address: Value, value: Value) -> None:
        for i, bits in enumerate(_words(builder, value, dtype)):
            asm(
                builder,
                f"st.volatile.global.b64 [$1+{8 * i}], $2;",
                address,
                builder.or_(builder.zext(bits, WORD), WORD(1 << 32)),
            )

    def receive(builder: ir.IRBuilder, address: Value) -> Value:
        loop, done = builder.append_basic_block(), builder.append_basic_block()
        builder.branch(loop)
        builder.position_at_end(loop)
        offsets = range(0, 2 * dtype.itemsize, 8)
        words = [asm(builder, f"ld.volatile.global.b64 $0, [$1+{at}];", address, result=WORD) for at in offsets]
        builder.cbranch(builder.icmp_unsigned(">=", reduce(builder.and_, words), WORD(1 << 32)), done, loop)
        builder.position_at_end(done)
        return _from_words(builder, [builder.trunc(each, I32) for each in words], dtype)

    return operation(types.none, [word, dtype.numba], send), operation(dtype.numba, [word], receive)


# The int64 at an address, which then grows by one.
take_ticket = operation(
    word, [word], lambda builder, at: asm(builder, "atom.global.add.u64 $0, [$1], 1;", at, result=WORD)
)


@intrinsic
def _rounded_product(context: Any, x: types.Float, y: types.Float) -> Any:
    text = f"mul.rn.f{x.bitwidth} $0, $1, $2;"  # with a rounding mode, ptxas never fuses it
    return x(x, x), lambda context, builder, _, values: asm(builder, text, *values, result=values[0].type, pure=True)


DIALECT = Dialect(device_function, _rounded_product)
