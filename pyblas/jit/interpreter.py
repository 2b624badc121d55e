"""Calling Python from compiled code, on any thread, and whether or not that holds the GIL.

A ctypes callback would not do. A pending Ctrl-C is raised at its first instruction, where nothing can catch it,
and it then returns garbage.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.jit.function import Call, Context, primitive
from pyblas.jit.system import WORD, address_of_object, c_function, call_c

_ARGUMENTS = 3


def _emit_take_gil(context: Context, builder: ir.IRBuilder) -> ir.Value:
    """A daemon thread that outlives the interpreter stops here, since it would crash in making a thread state."""
    is_over = cgutils.is_null(builder, call_c(builder, "Py_IsInitialized", returns=cgutils.int32_t))
    with cgutils.if_unlikely(builder, is_over):
        is_forgotten = cgutils.is_null(builder, call_c(builder, "PyGILState_GetThisThreadState"))
        with builder.if_then(is_forgotten), cgutils.for_range(builder, WORD(2**62)):
            call_c(builder, "pause", returns=cgutils.int32_t)
    return call_c(builder, "PyGILState_Ensure", returns=cgutils.int32_t)


# return_gil(take_gil())
take_gil = primitive(lambda: Call(types.int32, (), _emit_take_gil))
return_gil = c_function("PyGILState_Release")


def _emit_catch(api: Any, builder: ir.IRBuilder) -> ir.Value:
    """Clear the exception that is set, and give the address of a reference to it."""
    parts = [cgutils.alloca_once(builder, api.pyobj) for _ in range(3)]
    api.err_fetch(*parts)
    call_c(builder, "PyErr_NormalizeException", *parts, returns=ir.VoidType())
    kind, error, traceback = map(builder.load, parts)
    with builder.if_then(cgutils.is_not_null(builder, traceback)):
        call_c(builder, "PyException_SetTraceback", error, traceback, returns=cgutils.int32_t)
    api.decref(kind)
    api.decref(traceback)
    return builder.ptrtoint(error, WORD)


def _caller(context: Context, module: ir.Module) -> ir.Function:
    """The module's own `call(function, *words)`, which gives (result, 0) or (0, exception)."""
    outcome = ir.ArrayType(WORD, 2)
    prototype = ir.FunctionType(outcome, [WORD] * (1 + _ARGUMENTS))
    caller = cgutils.get_or_insert_function(module, prototype, "pyblas.call_python")
    if not caller.is_declaration:
        return caller
    caller.linkage = "internal"
    caller.attributes.add("noinline")
    builder, (function, *args) = ir.IRBuilder(caller.append_basic_block()), caller.args
    api, state = context.get_python_api(builder), _emit_take_gil(context, builder)
    call = cgutils.get_or_insert_function(
        module, ir.FunctionType(api.pyobj, [api.pyobj, api.cstring], var_arg=True), "PyObject_CallFunction"
    )
    formats = context.insert_const_string(module, "n" * _ARGUMENTS)
    returned = builder.call(call, [builder.inttoptr(function, api.pyobj), formats, *args])
    result, error = (cgutils.alloca_once_value(builder, WORD(0)) for _ in range(2))
    with builder.if_else(cgutils.is_null(builder, returned)) as (raised, otherwise):
        with raised:
            builder.store(_emit_catch(api, builder), error)
        with otherwise:
            builder.store(api.long_as_longlong(returned), result)
            api.decref(returned)
    # Numba's own wrapper of this has no symbol in a process where Numba has compiled nothing.
    call_c(builder, "PyGILState_Release", state)
    builder.ret(cgutils.pack_array(builder, [builder.load(result), builder.load(error)]))
    return caller


def python_call(name: str, function: Callable[[int, int, int], int]) -> Callable[..., list[ir.Value]]:
    """`emit(context, builder, *words)`, which gives the result and 0, or 0 and the address of what was raised.

    Users' cached functions find `function` by `name`, so neither that nor its parameters may ever change.
    """
    address: Any = address_of_object(name, function)

    def emit(context: Context, builder: ir.IRBuilder, *args: ir.Value) -> list[ir.Value]:
        words = [builder.ptrtoint(arg, WORD) if arg.type.is_pointer else arg for arg in args]
        callee = address.resolve(()).emit(context, builder)
        return cgutils.unpack_tuple(builder, builder.call(_caller(context, builder.module), [callee, *words]))

    return emit
