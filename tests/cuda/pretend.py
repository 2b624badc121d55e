"""A GPU that is not there: arrays in host memory, and a driver that only takes notes."""

import ctypes
from typing import NamedTuple

import numpy as np

from pyblas.cuda import libraries, plans, queue, tape
from pyblas.cuda.card import Card
from pyblas.cuda.toolchain import Target
from pyblas.routines import gpu, recording

STREAM, POOL, CONTEXT, WORKSPACE = 7, 8, 9, 1 << 40
CARDS = {
    chip: Card(0, CONTEXT, Target(chip, chip), multiprocessors, kibibytes << 10, POOL)
    for chip, multiprocessors, kibibytes in [
        ((7, 5), 40, 64),
        ((8, 0), 108, 163),
        ((8, 9), 128, 99),
        ((9, 0), 132, 227),
    ]
}


class Pretend:
    is_cuda = True

    def __init__(self, host):
        self.host = host

    def __getattr__(self, name):
        return Pretend(self.host.T) if name == "T" else getattr(self.host, name)

    def __getitem__(self, index):
        return Pretend(self.host[index])


def empty(shape, dtype="float32", order="C"):
    """Its memory is never touched, so it may be large."""
    return Pretend(np.empty(shape, dtype, order))


class PretendLibrary(libraries.Library):
    name = "pretend"

    def ordinal(self, array):
        return 0

    def layout(self, array):
        return libraries.Layout(array.dtype.name, False, array.ctypes.data, array.shape, array.strides)

    def stream(self, ordinal, operands):
        return STREAM

    def empty(self, ordinal, stream, dtype, shape, fortran):
        return empty(shape, dtype, "F" if fortran else "C")

    def strided(self, array, shape, strides):
        return Pretend(np.lib.stride_tricks.as_strided(array.host, shape, strides))

    def to_host(self, array, stream):
        return array.host


def words(address, count):
    return (ctypes.c_int64 * count).from_address(address)[:]


class Launched(NamedTuple):
    kernel: object
    blocks: int
    stream: int
    arguments: list  # a word for each scalar


def _count(kind):
    return sum(map(_count, kind)) if isinstance(kind, tuple) or hasattr(kind, "types") else 1 + ("complex" in str(kind))


class Driver:
    """Tapes are really played, by compiled code that calls back into this object."""

    def __init__(self, monkeypatch):
        self.card, self.has_memory, self.launch_status = CARDS[9, 0], True, 0
        self.launched, self.maps, self.taken, self.held, self.contexts, self.recordings = [], [], [], 0, 0, 0
        self._kernels, self._callbacks, library = [], {}, PretendLibrary()
        monkeypatch.setattr(tape, "entry_point", self._entry_point)
        monkeypatch.setattr(queue, "loaded", lambda kernel, *_: self._kernels.append(kernel) or len(self._kernels) - 1)
        monkeypatch.setattr(recording, "card", self._card)
        monkeypatch.setattr(plans, "card", self._card)
        for module in (gpu, recording, libraries):
            monkeypatch.setattr(module, "library_of", {Pretend: library}.get)
        forget_calls()

    @property
    def names(self):
        return [type(each.kernel).__name__ for each in self.launched]

    def _card(self, ordinal):
        self.recordings += 1
        return self.card

    def _entry_point(self, name):
        method = getattr(self, name)
        prototype = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_int64] * (method.__code__.co_argcount - 1))
        callback = self._callbacks.setdefault(name, prototype(lambda *args: method(*args) or 0))
        return ctypes.cast(callback, ctypes.c_void_p).value

    def cuCtxPushCurrent(self, context):
        self.contexts += context == CONTEXT

    def cuCtxPopCurrent(self, result):
        self.contexts -= 1

    def cuMemAllocFromPoolAsync(self, result, size, pool, stream):
        if not self.has_memory or (pool, stream) != (POOL, STREAM):
            return 2
        ctypes.c_int64.from_address(result).value = WORKSPACE
        self.taken.append(size)
        self.held += 1

    def cuMemFreeAsync(self, address, stream):
        self.held -= (address, stream) == (WORKSPACE, STREAM)

    def cuTensorMapEncodeTiled(self, result, kind, rank, address, extents, strides):
        self.maps.append((result % 64, address, words(extents, rank), words(strides, rank - 1)))

    def cuLaunchKernelEx(self, configuration, function, pointers):
        kernel, sizes = self._kernels[function], words(configuration, 5)
        arguments = [words(pointer, 1)[0] for pointer in words(pointers, _count(tuple(kernel.parameters)))]
        self.launched.append(Launched(kernel, sizes[0] % 2**32, sizes[4], arguments))
        return self.launch_status


def forget_calls():
    gpu._slot.cache_clear()
    gpu._identifier.cache_clear()
