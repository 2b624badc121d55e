"""Calls to code that is compiled, or loaded, only when the call is first reached.

The caller holds a key, not an address, so it can be cached. Trading the key takes the GIL; that rules
out the jobs of a thread team, whose leader may be holding it.
"""

import ctypes
import pickle
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.jit.cache import FINGERPRINT
from pyblas.jit.compiler import Types
from pyblas.jit.errors import RAISED, emit_failure
from pyblas.jit.function import Call, Code, Context, primitive, runtime_types
from pyblas.jit.interpreter import python_call
from pyblas.jit.library import Exported
from pyblas.jit.system import WORD, WORD_BYTES


def _trade(key: int, length: int, _: int) -> int:
    version, _colon, call = ctypes.string_at(key, length).partition(b":")
    if version.decode() != FINGERPRINT:
        raise RuntimeError("a function that calls pyblas was cached with another version of it; clear that cache")
    provider, *args = pickle.loads(call)
    return provider(*args).address


_emit_trade = python_call("pyblas.trade", _trade)


def emit_address(
    context: Context, builder: ir.IRBuilder, signature: Any, provider: Code, *args: Any
) -> tuple[ir.Value, ir.Value]:
    """A pointer to the function whose symbol is `provider(*args)`, and 0; or else null, and what that raised."""
    key = f"{FINGERPRINT}:".encode() + pickle.dumps((provider, *args))
    slot = cgutils.add_global_variable(builder.module, WORD, builder.module.get_unique_name("pyblas.deferred"))
    slot.linkage, slot.initializer = "internal", WORD(0)
    known = builder.load_atomic(slot, "acquire", WORD_BYTES)
    address, error = (cgutils.alloca_once_value(builder, value) for value in (known, WORD(0)))
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, known)):
        constant = context.insert_const_bytes(builder.module, key)
        found, raised = _emit_trade(context, builder, constant, WORD(len(key)), WORD(0))
        builder.store_atomic(found, slot, "release", WORD_BYTES)
        builder.store(found, address)
        builder.store(raised, error)
    prototype = context.call_conv.get_function_type(signature.return_type, signature.args)
    return builder.inttoptr(builder.load(address), prototype.as_pointer()), builder.load(error)


def deferred(function: Any) -> Code:
    """An `exported` function that returns nothing, for a caller that may never need it."""

    def resolve(*given: types.Type) -> Call:
        args: Types = runtime_types(given)

        def emit(context: Context, builder: ir.IRBuilder, *values: ir.Value) -> None:
            callee, error = emit_address(context, builder, types.none(*args), Exported.symbol, function, args)
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, callee)):
                emit_failure(builder, RAISED, error)
            status, _ = context.call_conv.call_function(builder, callee, types.none, args, values)
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)

        return Call(types.none, args, emit)

    return primitive(resolve)
