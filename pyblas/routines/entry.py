"""The native entry: compiled code that CPython calls as a built-in function.

An entry serves one routine and one list of view types. It binds plain arguments, keywords too, and
passes any other call on unchanged. It has no address built in: all come in its tuple of constants.
"""

import ctypes
from collections.abc import Sequence
from functools import cache
from typing import Any

from numba import types

from pyblas.core.events import report_start, report_stop
from pyblas.jit.compiler import Types, Unit, lower
from pyblas.jit.control import map_named, repeat
from pyblas.jit.errors import attempt, take_failure
from pyblas.jit.function import Code, jit, outlined
from pyblas.jit.library import provide
from pyblas.jit.system import callback, loader, spill, stack, word, words
from pyblas.ops.device import ALLOCATOR, COUNT, FRAME_WORDS, OWNERS, RELEASER
from pyblas.routines import objects as py
from pyblas.routines.operands import is_array_type
from pyblas.routines.parameters import ELEMENTS, MISMATCH, Kind

OTHERWISE, FAIL, NAMES, DEFAULTS, TOKENS = range(5)  # the constants
# The elements of an operand from which a call takes microseconds. Releasing the GIL costs a twentieth of one.
LONG_CALL, LONG_VECTOR_CALL = 4096, 65536
_FASTCALL_WITH_KEYWORDS = 0x82


def _binder(kinds: Sequence[Kind]) -> Code:
    """`bind(constants, args, count, keywords, slots)`: put each parameter's argument and token in `slots`."""
    total, nullable = len(kinds), sum(1 << i for i, kind in enumerate(kinds) if kind.lenient)

    @outlined
    def place_keywords(names: int, args: int, count: int, keywords: int, placed: int) -> bool:
        for i in range(total):
            words(placed)[i] = words(args)[i] if i < count else 0
        for j in range(py.length(keywords)):
            i = py.position(names, py.item(keywords, j))
            if i < count:
                return False
            words(placed)[i] = words(args)[count + j]
        return True

    @jit
    def settle(i: int, constants: int, args: int, count: int, slots: int) -> None:
        value = words(args)[i] if i < count else 0
        if value == 0 or (nullable >> i & 1 and value == py.none()):
            value = py.item(py.item(constants, DEFAULTS), i)  # no reader takes that of a required parameter
        words(slots)[2 * i], words(slots)[2 * i + 1] = value, py.item(py.item(constants, TOKENS), i)

    @jit
    def bind(constants: int, args: int, count: int, keywords: int, slots: int) -> bool:
        if count > total:
            return False
        if keywords:
            placed = stack(total)
            if not place_keywords(py.item(constants, NAMES), args, count, keywords, placed):
                return False
            args, count = placed, total
        repeat(total, settle, constants, args, count, slots)
        return True

    return bind


@jit
def _raise(constants: int, code: int, message: int) -> None:
    arguments = py.new_int(code), py.new_int(message)
    py.call_object(py.item(constants, FAIL), spill(arguments), 2, 0)
    for argument in arguments:
        py.decref(argument)


@jit
def _shared(instance: int) -> int:
    py.incref(instance)
    return instance


@jit
def _tuple_of(items: tuple[int, ...]) -> int:
    result: int = py.new_tuple(len(items))
    for index in range(len(items) if result else 0):
        py.set_item(result, index, items[index])
    return result


def _item_boxer(kind: types.Type) -> Code:
    box = _boxer(kind)
    return jit(lambda value, _: box(value))


@cache
def _boxer(result: types.Type) -> Code:
    if result == types.none:
        return jit(lambda _: _shared(py.none()))
    if is_array_type(result):
        return jit(lambda array: _shared(array.owner))
    if isinstance(result, types.BaseTuple):
        box_each = map_named([_item_boxer(kind) for kind in result], [""] * len(result))
        return jit(lambda values: _tuple_of(box_each(values)))
    if isinstance(result, types.Complex):
        return jit(lambda value: py.new_complex(types.float64(value.real), types.float64(value.imag)))
    if isinstance(result, types.Float):
        return jit(lambda value: py.new_float(types.float64(value)))
    new = py.new_int if result.signed else py.new_unsigned
    return jit(lambda value: new(word(value)))


def _unit(name: str, body: Any, kinds: Sequence[Kind], views: Types) -> Unit:
    readers = [kind.reader(view) for kind, view in zip(kinds, views, strict=True)]
    read = map_named(readers, [kind.name for kind in kinds])
    pairs, room = loader(types.UniTuple(types.UniTuple(word, 2), len(kinds))), 2 * len(kinds)
    bind, box = _binder(kinds), _boxer(body.resolve(views).result)
    long_call = LONG_VECTOR_CALL if any(kind.name == "x" for kind in kinds) else LONG_CALL

    def enter(constants: int, args: int, count: int, keywords: int) -> int:
        slots, frame, tally = stack(room), stack(FRAME_WORDS), spill((0, 0))
        if bind(constants, args, count, keywords, slots):
            values = read(pairs(slots), frame, tally)
            if not words(tally)[MISMATCH]:
                record = words(frame)
                record[ALLOCATOR], record[RELEASER], record[COUNT] = callback(py.allocate), callback(py.release), 0
                thread = py.release_gil() if words(tally)[ELEMENTS] >= long_call else 0
                report_start()
                code, message, result = attempt(body, *values)
                report_stop(name, code)
                if thread:
                    py.restore_gil(thread)
                answer = 0 if code else box(result)
                for i in range(record[COUNT]):
                    py.decref(record[OWNERS + i])
                if code:
                    _raise(constants, code, message)
                return answer
        return py.call_object(py.item(constants, OTHERWISE), args, count, keywords)

    return lower(enter, (word,) * 4)


class _MethodDef(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("call", ctypes.c_void_p), ("flags", ctypes.c_int), ("doc", ctypes.c_char_p))


_new_function = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)(
    ("PyCFunction_NewEx", ctypes.pythonapi)
)


def native_entry(
    name: str, body: Any, kinds: Sequence[Kind], views: Types, tokens: tuple[object, ...], otherwise: Code
) -> Any:
    """A built-in function that runs `body` on arguments with these views, and `otherwise` on all others."""

    def fail(code: int, message: int) -> None:
        raise take_failure(name, code, message)

    py.learn_dtypes()
    label = f"{name}, {body.__qualname__}, from Python({', '.join(map(str, views))})"
    symbol = provide(label, lambda: _unit(name, body, kinds, views), c_abi=True)
    definition = _MethodDef(name.encode(), symbol.address, _FASTCALL_WITH_KEYWORDS, None)
    names, defaults = tuple(kind.name for kind in kinds), tuple(kind.omitted for kind in kinds)
    constants = otherwise, fail, names, defaults, tokens, definition
    return _new_function(ctypes.addressof(definition), constants, None)
