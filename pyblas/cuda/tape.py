"""A tape: calls to the driver that are recorded once, and played by compiled code for any addresses and stream.

While it is recorded, an address is symbolic: the number of a *base* in its top bits, and an offset below.
Playing copies the tape and adds the real bases, as a loader does. So several threads can play one at once.
"""

import ctypes
import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import types

from pyblas.cuda.card import Card, checked, entry_point
from pyblas.jit.compiler import lower
from pyblas.jit.function import jit
from pyblas.jit.library import provide
from pyblas.jit.system import WORD_BYTES, c_function, call_address, loader, stack, word, words

NULL, TAPE, WORKSPACE, STREAM, FIRST_ARRAY = range(5)  # the bases
_SHIFT = 52  # no two addresses are half as far apart
_ARGUMENTS = 12  # every call passes so many. C functions ignore those that they do not take
_ALIGNMENT = 128  # of the copy, for the tensor maps in it
_OUT_OF_MEMORY, _NO_WORKSPACE = 2, -1


class Address(int):
    """A word that holds a symbolic address."""


def symbolic(base: int, offset: int = 0) -> Address:
    return Address((base << _SHIFT) + offset)


class _Header(NamedTuple):
    """It is followed by the places of the addresses, by those of the calls, and by the words."""

    push: int
    pop: int
    allocate: int
    release: int
    context: int
    pool: int
    workspace_bytes: int
    addresses: int
    calls: int
    words: int


_HEADER_BYTES = WORD_BYTES * len(_Header._fields)
_read_header = loader(types.NamedUniTuple(word, len(_Header._fields), _Header))
_read_call = loader(types.UniTuple(word, 1 + _ARGUMENTS))
_allocate, _copy, _free = map(c_function, ("aligned_alloc", "memcpy", "free"))


@jit
def _status(returned: int) -> int:
    return returned & 0xFFFFFFFF


@jit
def _make_calls(header: _Header, tape: int, bases: int, workspace: int) -> int:
    places, size = words(tape + _HEADER_BYTES), header.words * WORD_BYTES
    copy = _allocate(_ALIGNMENT, size)
    if not copy:
        return _OUT_OF_MEMORY
    _copy(copy, tape + _HEADER_BYTES + (header.addresses + header.calls) * WORD_BYTES, size)
    for i in range(header.addresses):
        address = words(copy)[places[i]]
        base = address + (1 << _SHIFT - 1) >> _SHIFT
        start = copy if base == TAPE else workspace if base == WORKSPACE else words(bases)[base]
        words(copy)[places[i]] = start + address - (base << _SHIFT)
    status = 0
    for i in range(header.addresses, header.addresses + header.calls):
        if not status:
            status = _status(call_address(*_read_call(copy + places[i] * WORD_BYTES)))
    _free(copy)
    return status


def _play(tape: int, bases: int) -> int:
    header, stream, slot = _read_header(tape), words(bases)[STREAM], stack(1)
    status: int = _status(call_address(header.push, header.context))
    if status:
        return status
    if not header.workspace_bytes:
        status = _make_calls(header, tape, bases, 0)
    elif _status(call_address(header.allocate, slot, header.workspace_bytes, header.pool, stream)):
        status = _NO_WORKSPACE
    else:
        status = _make_calls(header, tape, bases, words(slot)[0])
        call_address(header.release, words(slot)[0], stream)
    call_address(header.pop, slot)
    return status


@cache
def _player() -> Callable[[bytes, bytes], int]:
    symbol = provide(f"{__name__}.play", lambda: lower(_play, (word, word)), c_abi=True)
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p, ctypes.c_char_p)(symbol.address)


def play(tape: bytes, stream: int, arrays: Sequence[int]) -> bool:
    """Make the calls, given the bases of the arrays. If there is no memory for workspace, make none and say so."""
    status = _player()(tape, struct.pack(f"24x{1 + len(arrays)}Q", stream, *arrays))
    if status > 0:
        checked(status)
    return status == 0


class Recorder:
    def __init__(self, card: Card) -> None:
        self.card, self.workspace_bytes = card, 0
        self._words: list[int] = []
        self._calls: list[int] = []

    def put(self, *values: int | bytes, alignment: int = WORD_BYTES) -> Address:
        """The address of these words and bytes, laid end to end on the tape."""
        self._words += [0] * (-len(self._words) % (alignment // WORD_BYTES))
        start = symbolic(TAPE, len(self._words) * WORD_BYTES)
        for value in values:
            if isinstance(value, bytes):
                self._words += np.frombuffer(value + bytes(-len(value) % WORD_BYTES), np.int64).tolist()
            else:
                self._words.append(value)
        return start

    def call(self, name: str, *args: int) -> None:
        self._calls.append(len(self._words))
        self.put(entry_point(name), *args, *[0] * (_ARGUMENTS - len(args)))

    def tape(self) -> bytes:
        self.put(0), self.put(alignment=_ALIGNMENT)
        names = "cuCtxPushCurrent", "cuCtxPopCurrent", "cuMemAllocFromPoolAsync", "cuMemFreeAsync"
        places = [i for i, value in enumerate(self._words) if isinstance(value, Address)]
        sizes = self.workspace_bytes, len(places), len(self._calls), len(self._words)
        header = (*map(entry_point, names), self.card.context, self.card.pool, *sizes)
        return np.array([*header, *places, *self._calls, *self._words], np.int64).tobytes()
