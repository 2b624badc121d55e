"""The listener that times calls on the host. It is compiled when the first profile starts."""

import ctypes
import struct
import time
from functools import cache

from pyblas.core.dtypes import DType
from pyblas.core.events import KERNEL, MOST_AXES, START, WORK, Work
from pyblas.jit.compiler import lower
from pyblas.jit.function import jit
from pyblas.jit.interpreter import return_gil, take_gil
from pyblas.jit.library import provide
from pyblas.jit.system import WORD_BYTES, address_of_object, c_function, chars, spill, stack, thread_key, word, words
from pyblas.routines import objects as py

# The words of a thread's notes on its current call. All but the last are the key of its totals.
_ROUTINE, _KERNEL, _DTYPE, _WEIGHT, _SHAPE = range(5)
_STARTED = _SHAPE + MOST_AXES
_KEY = struct.Struct(f"3Pd{MOST_AXES}n")

totals: dict[bytes, bytearray] = {}  # two words each: the calls, and their nanoseconds
_totals, _notes = address_of_object("pyblas.totals", totals), thread_key("pyblas.notes")
_get, _set, _allocate, _clock = map(
    c_function, ("pthread_getspecific", "pthread_setspecific", "calloc", "clock_gettime")
)
_new_bytes, _new_bytearray, _content, _get_or_set = map(
    c_function,
    ("PyBytes_FromStringAndSize", "PyByteArray_FromStringAndSize", "PyByteArray_AsString", "PyDict_SetDefault"),
)
_MONOTONIC = time.CLOCK_MONOTONIC


@jit
def _now() -> int:
    moment = stack(2)
    _clock(_MONOTONIC, moment)
    return words(moment)[0] * 10**9 + words(moment)[1]


@jit
def _count(notes: int, nanoseconds: int) -> None:
    """It runs no bytecode, where an interrupt would be lost."""
    state = take_gil()
    key, fresh = _new_bytes(notes, _STARTED * WORD_BYTES), _new_bytearray(spill((0, 0)), 2 * WORD_BYTES)
    entry = _get_or_set(_totals(), key, fresh) if key and fresh else 0
    if entry:
        words(_content(entry))[0] += 1
        words(_content(entry))[1] += nanoseconds
    else:
        py.clear_error()
    py.decref(key)
    py.decref(fresh)
    return_gil(state)


def _listen(event: int, address: int) -> int:
    notes, given = _get(_notes()), words(address)
    if event == START and not notes:
        notes = _allocate(_STARTED + 1, WORD_BYTES)
        _set(_notes(), notes)
    if not notes:  # a worker, or a call that began before the profile did
        return 0
    record = words(notes)
    if event == START:
        record[_KERNEL], record[_STARTED] = 0, _now()
    elif event == WORK:
        for i in range(0 if record[_KERNEL] else _STARTED - _KERNEL):
            record[_KERNEL + i] = given[i]
    elif event == KERNEL:
        if record[_KERNEL] and not chars(record[_KERNEL])[0]:
            record[_KERNEL] = given[0]
    else:
        record[_ROUTINE], failed = given[0], given[1]
        if record[_STARTED] and record[_KERNEL] and not failed:
            _count(notes, _now() - record[_STARTED])
        record[_STARTED] = 0
    return 0


@cache
def listener_address() -> int:
    return provide("the profiler's listener", lambda: lower(_listen, (word, word)), c_abi=True).address


def take_totals() -> list[tuple[str, Work, int, float]]:
    """Each kind of call since the last time: its routine, its work, how many there were, and their seconds."""
    rows = []
    while totals:
        key, entry = totals.popitem()
        (*names, weight), shape = _KEY.unpack(key)[:_SHAPE], _KEY.unpack(key)[_SHAPE:]
        routine, kernel, dtype = (ctypes.string_at(address).decode() for address in names)
        calls, nanoseconds = struct.unpack("2n", entry)
        work = Work(kernel, DType(dtype), weight, tuple(size for size in shape if size >= 0))
        rows.append((routine, work, calls, nanoseconds / 1e9))
    return rows
