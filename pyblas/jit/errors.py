"""Failing a check, with the same message from compiled code and from Python."""

import ctypes
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.jit.compiler import Types
from pyblas.jit.function import Call, Code, Context, Handle, describe, primitive, primitive_for, runtime_types, text
from pyblas.jit.system import WORD, call_c

# Compiled code fails by returning one of these codes, and a message from malloc where Numba keeps its exception.
# For RAISED, the message is a reference to what Python code raised. Numba's own codes are 1 and below.
BAD_VALUE, BAD_TYPE, NO_MEMORY, RAISED = 2, 3, 4, 5
EXCEPTIONS = {BAD_VALUE: ValueError, BAD_TYPE: TypeError, NO_MEMORY: MemoryError}
MESSAGE_BYTES = 512


class Refusal(Exception):
    """A failed check on its way up to the routine, which adds its name."""

    def __init__(self, kind: type[Exception], message: str) -> None:
        super().__init__(message)
        self.kind = kind

    def by(self, routine: str) -> Exception:
        return self.kind(f"{routine}: {self}")


_free = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(("free", ctypes.CDLL(None)))


def take_failure(routine: str, code: int, message: int) -> BaseException:
    """The exception for a failure in compiled code. The message is freed."""
    if code == RAISED:
        error: BaseException = ctypes.cast(message, ctypes.py_object).value
        ctypes.pythonapi.Py_DecRef(ctypes.py_object(error))
        return error
    reason = ctypes.string_at(message).decode(errors="replace") if message else "internal error"
    _free(message)
    return Refusal(EXCEPTIONS.get(code, SystemError), reason).by(routine)


def emit_failure(builder: ir.IRBuilder, code: int, message: ir.Value) -> None:
    """Return from the function with that code, and the address of its message."""
    slot = builder.function.args[1]
    builder.store(builder.inttoptr(message, slot.type.pointee), slot)
    builder.ret(cgutils.int32_t(code))


def _conversion(kind: types.Type) -> str:
    """How printf shows a value as Python would."""
    if isinstance(kind, types.BaseAnonymousTuple):
        return "(" + ", ".join(map(_conversion, kind)) + ("," if len(kind) == 1 else "") + ")"
    if isinstance(kind, types.Number):
        return "%g" if isinstance(kind, types.Float) else "%lld"
    return "%s" if kind == text else str(describe(kind))


def _printed(builder: ir.IRBuilder, kind: types.Type, value: ir.Value) -> list[ir.Value]:
    if isinstance(kind, types.BaseAnonymousTuple):
        return list(cgutils.unpack_tuple(builder, value, len(kind)))
    return [value] if kind in (types.int64, types.float64, text) else []


def _checker(code: int) -> Code:
    def check(condition: bool, template: str, *values: Any) -> None:
        if not condition:
            shown = (f"{value:g}" if isinstance(value, float) else value for value in values)
            raise Refusal(EXCEPTIONS[code], template.format(*shown))

    @primitive_for(check)
    def emit_check(_: types.Type, template: types.StringLiteral, *args: types.Type) -> Call:
        kinds = runtime_types(args)
        pattern = template.literal_value.format(*map(_conversion, kinds))

        def emit(context: Context, builder: ir.IRBuilder, holds: ir.Value, _: Any, *values: Any) -> None:
            with cgutils.if_unlikely(builder, builder.not_(holds)):
                size = WORD(MESSAGE_BYTES)
                message = builder.inttoptr(call_c(builder, "malloc", size), cgutils.voidptr_t)
                shown = [v for pair in zip(kinds, values, strict=True) for v in _printed(builder, *pair)]
                with builder.if_then(cgutils.is_not_null(builder, message)):
                    cgutils.snprintf(builder, message, size, pattern, *shown)
                emit_failure(builder, code, builder.ptrtoint(message, WORD))

        return Call(types.none, (types.boolean, text, *kinds), emit)

    return emit_check


# require(condition, "a has {} rows", rows): the template is a literal; the values are integers,
# floats, strings, shapes or dtypes.
require = _checker(BAD_VALUE)
require_type = _checker(BAD_TYPE)
require_memory = _checker(NO_MEMORY)


@primitive
def attempt(function: Handle, *args: types.Type) -> Call:
    """Call `function`, and return (its error code or 0, the address of the message, its result)."""
    call = function.function.attempt(args)  # type: ignore[attr-defined]
    outcome: Types = types.intp, types.intp, call.result

    def emit(context: Context, builder: ir.IRBuilder, _: Any, *values: ir.Value) -> ir.Value:
        status, result = call.emit(context, builder, *values)
        return context.make_tuple(builder, types.Tuple(outcome), [*_failure(builder, status), result])

    return Call(types.Tuple(outcome), (function, *call.args), emit)


def _failure(builder: ir.IRBuilder, status: Any) -> tuple[ir.Value, ir.Value]:
    """The error code and the message's address in a Numba call status. Both may be 0."""
    code = builder.sext(status.code, WORD)
    ours = builder.icmp_signed(">=", code, WORD(BAD_VALUE))
    message = builder.select(ours, builder.ptrtoint(status.excinfoptr, WORD), WORD(0))
    return builder.select(status.is_error, code, WORD(0)), message
