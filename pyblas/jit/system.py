"""Raw memory, atomics and C functions for compiled code. An address is a plain integer."""

import ctypes
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.jit.compiler import define_c_wrapper
from pyblas.jit.function import Call, Code, Context, Handle, jit, primitive, primitive_for, runtime_types

word = types.intp
WORD = cgutils.intp_t
WORD_BYTES = 8


def call_c(builder: ir.IRBuilder, name: str, *args: ir.Value, returns: ir.Type = WORD) -> ir.Value:
    """Call a C function or an LLVM intrinsic, whose prototype follows from the arguments."""
    prototype = ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), args)


def c_function(name: str, result: types.Type = word) -> Code:
    """The C function `name`. Its pointer and integer arguments are all passed as words."""

    @primitive
    def call(*args: types.Type) -> Call:
        def emit(context: Context, builder: ir.IRBuilder, *values: ir.Value) -> ir.Value:
            return call_c(builder, name, *values, returns=context.get_value_type(result))

        return Call(result, [word if t == types.boolean else t for t in runtime_types(args)], emit)

    return call


def address_of(name: str, address: int | None = None) -> Code:
    """A function that gives the address of a global symbol, which is defined here if it is given.

    Cached code must find addresses by name, since they differ from one process to the next.
    """
    if address is not None:
        llvm.add_symbol(name, address)

    def emit(context: Context, builder: ir.IRBuilder) -> ir.Value:
        module = builder.module
        return builder.ptrtoint(module.globals.get(name) or ir.GlobalVariable(module, WORD, name), WORD)

    return primitive(lambda: Call(word, (), emit))


def address_of_object(name: str, value: object) -> Code:
    """`address_of` a Python object. It is never freed, since daemon threads run on while the interpreter exits."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(value))
    return address_of(name, id(value))


def address_of_variable(name: str, variable: Any) -> Code:
    """`address_of` the memory of a ctypes object, which is never freed either."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(variable))
    return address_of(name, ctypes.addressof(variable))


def thread_key(name: str) -> Code:
    """A function that gives a key for pthread_getspecific. What a thread stores there is freed when it exits."""
    libc, key = ctypes.CDLL(None), ctypes.c_size_t()
    libc.pthread_key_create(ctypes.byref(key), libc.free)
    address = address_of_variable(name, key)
    return jit(lambda: words(address())[0])


def _pointer_cast(element: types.Type) -> Code:
    kind = types.CPointer(element)
    call = Call(kind, [word], lambda c, b, address: b.inttoptr(address, c.get_value_type(kind)))
    return primitive(lambda _: call)


# words(address)[i] reads or writes the i-th word there.
words, ints, chars = map(_pointer_cast, (word, types.int32, types.uint8))


@primitive
def stack(size: types.IntegerLiteral) -> Call:
    """The address of `size` words, which are not cleared, and last until the calling function returns."""

    def emit(context: Context, builder: ir.IRBuilder, _: Any) -> ir.Value:
        with builder.goto_entry_block():
            room = builder.alloca(ir.ArrayType(WORD, size.literal_value))
        return builder.ptrtoint(room, WORD)

    return Call(word, [word], emit)


@primitive
def spill(value: types.Type) -> Call:
    """The address of a copy of `value` on the calling function's stack."""
    return Call(word, [value], lambda c, b, v: b.ptrtoint(cgutils.alloca_once_value(b, v), WORD))


def loader(kind: types.Type) -> Code:
    """A function that reads back a spilled value of the type `kind`."""

    def emit(context: Context, builder: ir.IRBuilder, address: ir.Value) -> ir.Value:
        return builder.load(builder.inttoptr(address, context.get_value_type(kind).as_pointer()))

    return primitive(lambda _: Call(kind, [word], emit))


@primitive_for(lambda items, index, value: (*items[:index], value, *items[index + 1 :]))
def replaced(items: types.UniTuple, *_: types.Type) -> Call:
    """The tuple of integers `items` with `value` at `index`."""
    items = types.UniTuple(word, len(items))

    def emit(context: Context, builder: ir.IRBuilder, old: Any, index: Any, value: Any) -> ir.Value:
        new = [
            builder.select(builder.icmp_signed("==", index, WORD(i)), value, item)
            for i, item in enumerate(cgutils.unpack_tuple(builder, old))
        ]
        return context.make_tuple(builder, items, new)

    return Call(items, [items, word, items.dtype], emit)


@primitive
def callback(function: Handle) -> Call:
    """The address at which C code, or `call_address`, can call a function from words to a word."""
    unit = function.function.unit((word,) * function.function.python.__code__.co_argcount)

    def emit(context: Context, builder: ir.IRBuilder, _: Any) -> ir.Value:
        context.add_linking_libs([unit])
        wrapper = define_c_wrapper(builder.module, unit, builder.module.get_unique_name("callback"))
        wrapper.linkage = "internal"
        return builder.ptrtoint(wrapper, WORD)

    return Call(word, [function], emit)


@primitive
def call_address(*args: types.Type) -> Call:
    """Call the C function at the first argument with the others."""

    def emit(context: Context, builder: ir.IRBuilder, address: ir.Value, *values: ir.Value) -> ir.Value:
        prototype = ir.FunctionType(WORD, [WORD] * len(values))
        return builder.call(builder.inttoptr(address, prototype.as_pointer()), values)

    return Call(word, [word] * len(args), emit)


def _atomic(emit: Code) -> Code:
    def on_word(context: Context, builder: ir.IRBuilder, address: ir.Value, *values: ir.Value) -> Any:
        return emit(builder, builder.inttoptr(address, WORD.as_pointer()), *values)

    return primitive(lambda *args: Call(word, [word] * len(args), on_word))


# Each takes an address, is sequentially consistent, and returns the word that was there.
atomic_load = _atomic(lambda b, at: b.load_atomic(at, "seq_cst", WORD_BYTES))
atomic_add = _atomic(lambda b, at, value: b.atomic_rmw("add", at, value, "seq_cst"))
atomic_max = _atomic(lambda b, at, value: b.atomic_rmw("max", at, value, "seq_cst"))
atomic_swap = _atomic(lambda b, at, value: b.atomic_rmw("xchg", at, value, "seq_cst"))
