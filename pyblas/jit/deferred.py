"""Calls to code that is compiled, or loaded, only when the call is first reached.

The caller holds a key, not an address, so it can be cached. Trading the key takes the GIL; that rules
out the jobs of a thread team, whose leader may be holding it.
"""

import ctypes
import pickle
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.jit.cache import FINGERPRINT
from pyblas.jit.compiler import Types
from pyblas.jit.errors import UNRESOLVED, pending
from pyblas.jit.function import Call, Code, Context, primitive, runtime_types
from pyblas.jit.library import Exported
from pyblas.jit.system import WORD, call_c


@ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_ssize_t)
def _resolve(address: int, length: int) -> int:
    """The address for a key, or 0. Users' functions cached under any version call this, so it must stay."""
    version, _, call = ctypes.string_at(address, length).partition(b":")
    try:
        if version.decode() != FINGERPRINT:
            raise RuntimeError("its caller was cached with another version of pyblas; clear that cache")
        provider, *args = pickle.loads(call)
        return provider(*args).address
    except BaseException as error:  # an interrupt too must reach the caller, through compiled code
        pending.error = error
        return 0


llvm.add_symbol("pyblas.resolve", ctypes.cast(_resolve, ctypes.c_void_p).value)


def emit_address(context: Context, builder: ir.IRBuilder, signature: Any, provider: Code, *args: Any) -> ir.Value:
    """A pointer to the function whose symbol is `provider(*args)`, or null if that raised."""
    key = f"{FINGERPRINT}:".encode() + pickle.dumps((provider, *args))
    slot = cgutils.add_global_variable(builder.module, WORD, builder.module.get_unique_name("pyblas.deferred"))
    slot.linkage, slot.initializer = "internal", WORD(0)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load_atomic(slot, "acquire", 8))):
        constant = builder.bitcast(context.insert_const_bytes(builder.module, key), cgutils.voidptr_t)
        builder.store_atomic(call_c(builder, "pyblas.resolve", constant, WORD(len(key))), slot, "release", 8)
    prototype = context.call_conv.get_function_type(signature.return_type, signature.args)
    return builder.inttoptr(builder.load_atomic(slot, "acquire", 8), prototype.as_pointer())


def deferred(function: Any) -> Code:
    """An `exported` function that returns nothing, for a caller that may never need it."""

    def resolve(*given: types.Type) -> Call:
        args: Types = runtime_types(given)

        def emit(context: Context, builder: ir.IRBuilder, *values: ir.Value) -> None:
            callee = emit_address(context, builder, types.none(*args), Exported.symbol, function, args)
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, callee)):
                builder.store(builder.function.args[1].type.pointee(None), builder.function.args[1])
                builder.ret(cgutils.int32_t(UNRESOLVED))
            status, _ = context.call_conv.call_function(builder, callee, types.none, args, values)
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)

        return Call(types.none, args, emit)

    return primitive(resolve)
