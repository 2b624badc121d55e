"""Inline PTX, unrolling, and indices."""

import inspect
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.lanes import I32, Value
from pyblas.cuda.toolchain import device_function, intrinsic
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word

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

    @cache
    def run(length: int) -> Code:
        if length == 1:
            return device_function(lambda i, args: (body(i, args),))
        half, first, second = length // 2, run(length // 2), run(length - length // 2)
        return device_function(lambda i, args: first(i, args) + second(i + half, args))

    whole = run(count)
    return device_function(lambda args: whole(np.int64(0), args))


def asm(
    builder: ir.IRBuilder, text: str, *args: Any, result: Any = None, pure: bool = False, merged: bool = False
) -> Any:
    """Inline PTX, in which `$0` is the result and `$1` the first argument. A list stands for `{x, y, ...}`.

    `result` is a type, a list of types, or a list of values to update. Only `pure` code may be moved or dropped,
    and only pure code that is `merged` is run once for several calls with the same arguments.
    """
    operands: list[Any] = [[] if result is None else result, *args]
    groups = [group if isinstance(group, list) else [group] for group in operands]
    outputs, *inputs = groups
    kinds, values = [getattr(each, "type", each) for each in outputs], [value for group in inputs for value in group]
    constraints = [f"={_CONSTRAINTS[str(kind)]}" for kind in kinds] + [_CONSTRAINTS[str(x.type)] for x in values]
    if outputs != kinds:
        constraints, values = constraints + [*map(str, range(len(outputs)))], values + outputs

    def operand(match: re.Match[str]) -> str:
        index = int(match[1])
        first = sum(map(len, groups[:index]))
        names = ", ".join(f"${first + i}" for i in range(len(groups[index])))
        return f"{{{names}}}" if isinstance(operands[index], list) else names

    returns = ir.LiteralStructType(kinds) if len(kinds) > 1 else kinds[0] if kinds else ir.VoidType()
    prototype, clobbers = ir.FunctionType(returns, [x.type for x in values]), [] if pure else ["~{memory}"]
    code = ir.InlineAsm(prototype, re.sub(r"\$(\d)", operand, text), ",".join(constraints + clobbers), not pure)
    call = builder.call(code, values, attrs=("readnone", "nounwind") if merged else () if pure else ("convergent",))
    return [builder.extract_value(call, i) for i in range(len(kinds))] if len(kinds) > 1 else call


def statement(text: str, *args: types.Type) -> Code:
    """A function for kernels that is a piece of PTX with no result."""

    def emit(builder: ir.IRBuilder, *values: Value) -> None:
        asm(builder, text, *values)

    return operation(types.none, args, emit)


def _read_thread(builder: ir.IRBuilder) -> Value:
    index = builder.asm(ir.FunctionType(I32, []), "mov.u32 $0, %tid.x;", "=r", [], side_effect=True)
    return builder.zext(builder.and_(index, I32(1023)), WORD)


# threadIdx.x, read anew. What follows from it cannot be computed early and kept in scarce registers.
fresh_thread = operation(word, [], _read_thread)


def _read_warp(builder: ir.IRBuilder) -> Value:
    text = "{ .reg .b32 t; mov.u32 t, %tid.x; shr.u32 t, t, 5; shfl.sync.idx.b32 $0, t, 0, 31, -1; }"
    return builder.zext(builder.and_(asm(builder, text, result=I32), I32(31)), WORD)


# The warp's number. It comes through a shuffle, which tells ptxas that no branch on it divides a warp.
fresh_warp = operation(word, [], _read_warp)


# A number whose origin the compiler cannot see, so that it adds it as it is, and does not multiply it out anew.
opaque = operation(word, [word], lambda builder, x: asm(builder, "mov.b64 $0, $1;", x, result=WORD, pure=True))


def _divide(builder: ir.IRBuilder, x: Value, y: Value) -> Value:
    return cgutils.pack_array(builder, [builder.zext(part, WORD) for part in (builder.udiv(x, y), builder.urem(x, y))])


# divmod of numbers under 2^32. In 64 bits it is a call, ten times as slow.
divide = operation(types.UniTuple(word, 2), [types.uint32] * 2, _divide)


@device_function
def clamped(count: int) -> int:
    """A bound for small indices, in 32 bits. Each comparison with it is then one instruction, not two."""
    return types.int32(max(min(count, 1 << 30), -(1 << 30)))


def parts_of(builder: ir.IRBuilder, value: Value) -> list[Value]:
    """The real parts of a number: one, or two if it is complex."""
    is_complex = isinstance(value.type, ir.LiteralStructType)
    return [builder.extract_value(value, i) for i in range(2)] if is_complex else [value]


def number_of(builder: ir.IRBuilder, lanes: Sequence[Value]) -> Value:
    return cgutils.pack_struct(builder, lanes) if len(lanes) == 2 else lanes[0]
