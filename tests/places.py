"""Operands in awkward places: at odd strides, beside unmapped pages, or in a GPU."""

import ctypes
import importlib.util
import mmap
from functools import cache, wraps

import numpy as np
from numpy.lib.array_utils import byte_bounds

from pyblas.routines.routine import Routine

if HAS_EXTRA := bool(importlib.util.find_spec("numba_cuda")):  # Python 3.15 lacks it
    from pyblas.cuda.toolchain import cuda


def _inside(a, buffer, offset, strides):
    view = np.ndarray(a.shape, a.dtype, buffer, offset, strides)
    view[...] = a
    return view


def _spaced(a, itemsize, offset=0):
    strides = [stride * itemsize for stride in np.empty(a.shape, np.uint8).strides]
    return _inside(a, np.full(a.size * itemsize + offset, 0xFF, np.uint8), offset, strides)


def _padded(a):
    """Part of a wider array, whose rows start at multiples of 64 bytes."""
    wide = np.full((*a.shape[:-1], (a.shape[-1] // 64 + 1) * 64), 99, a.dtype)
    return _inside(a, wide, 0, wide.strides)


LAYOUTS = {
    "C": np.ascontiguousarray,
    "F": np.asfortranarray,
    "padded": _padded,
    "padded F": lambda a: _padded(a.T).T,
    "every other": lambda a: _spaced(a, 2 * a.itemsize),
    "reversed": lambda a: np.flip(np.flip(a).copy()),
    "rows reversed": lambda a: a[::-1].copy()[::-1],
    "unaligned": lambda a: _spaced(a, a.itemsize, offset=1),
    "record field": lambda a: _spaced(a, a.itemsize + 1, offset=1),
}


def guarded(a, order, at_end):
    """A copy of `a` that touches a page which cannot be read or written."""
    page = mmap.PAGESIZE
    room = -(-a.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, room + 2 * page), np.uint8)
    for start in (0, page + room):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + start), page, 0) == 0
    return _inside(a, memory, page + (room - a.nbytes) * at_end, np.empty_like(a, order=order).strides)


@cache
def has_gpu():
    return HAS_EXTRA and cuda.is_available()


def _root(a):
    return _root(a.base) if isinstance(a.base, np.ndarray) else a


def call_on_gpu(routine, *args, **keywords):
    """Mirror each operand's whole buffer in a GPU, call the routine there, and copy everything back."""
    mirrors, originals = {}, {}

    def mirror(a):
        if not isinstance(a, np.ndarray):
            return a
        low, high = byte_bounds(
            a if isinstance(getattr(_root(a).base, "obj", None), mmap.mmap) else _root(a)
        )  # see `guarded`
        if low not in mirrors:
            host = np.frombuffer((ctypes.c_uint8 * max(high - low, 1)).from_address(low), np.uint8)
            mirrors[low] = host, cuda.to_device(host)
        memory = mirrors[low][1].gpu_data.view(a.ctypes.data - low if a.size else 0)
        there = cuda.devicearray.DeviceNDArray(a.shape, a.strides, a.dtype, gpu_data=memory)
        originals[id(there)] = a, there
        return there

    try:
        result = routine(*map(mirror, args), **{name: mirror(value) for name, value in keywords.items()})
    finally:
        for host, there in mirrors.values():
            there.copy_to_host(host)

    def back(result):
        if isinstance(result, tuple):
            return tuple(map(back, result))
        if id(result) in originals:
            return originals[id(result)][0]
        if not isinstance(result, cuda.devicearray.DeviceNDArray):
            return result
        return result.copy_to_host() if result.ndim else result.copy_to_host().item()

    return back(result)


class OnGpu:
    """A public module whose routines go through `call_on_gpu`. A list becomes an array first."""

    def __init__(self, module):
        self._module = module

    def __getattr__(self, name):
        routine = getattr(self._module, name)
        if not isinstance(routine, Routine):
            return routine

        def plain(value):
            dtype = routine.kinds[0].dtype
            return np.array(value, dtype and dtype.name) if isinstance(value, list) else value

        @wraps(routine, updated=())
        def call(*args, **keywords):
            return call_on_gpu(routine, *map(plain, args), **{key: plain(value) for key, value in keywords.items()})

        return call
