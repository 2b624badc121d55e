"""Operands that touch a page which cannot be read or written, and that show any stray write."""

import mmap
from functools import cache

import numpy as np

from tests.places import guarded
from tests.stress.draws import chance, pick

MARGIN = 512  # the bytes that are watched at the end which has no such page


def any_strides(rng, a):
    """Strides for `a` in any order of its axes. They are often dense, or else padded, stepped, negative or odd."""
    axes, dense = pick(rng, range(a.ndim), range(a.ndim)[::-1]), chance(rng)
    if a.ndim > 2 and chance(rng):
        axes = rng.permutation(a.ndim)
    strides, step = [0] * a.ndim, a.itemsize if dense else pick(rng, *[a.itemsize] * 4, 2 * a.itemsize, a.itemsize + 1)
    for axis in axes:
        strides[axis] = step if dense else pick(rng, step, step, -step)
        step *= max(a.shape[axis], 1) + (0 if dense else pick(rng, 0, 1, 3))
    return tuple(strides)


@cache
def _arena(name, pages):
    return guarded(np.zeros(pages * mmap.PAGESIZE, np.uint8), "C", False)


class Placed:
    """A copy of `values` as `view`. It lasts until another is placed under the same name."""

    def __init__(self, name, values, strides, at_end):
        reaches = [(n - 1) * stride for n, stride in zip(values.shape, strides, strict=True)] if values.size else []
        span = sum(map(abs, reaches)) + values.itemsize * bool(values.size)
        arena = _arena(name, 1 << ((span + MARGIN) // mmap.PAGESIZE).bit_length())
        self._window = arena[-span - MARGIN :] if at_end else arena[: span + MARGIN]
        self._window[:] = 0xFF  # NaN, in every type of float
        offset = MARGIN * at_end - sum(min(reach, 0) for reach in reaches)
        self.view, self._values = np.ndarray(values.shape, values.dtype, self._window, offset, strides), values
        self.restore()
        self._before = self._window.tobytes()

    def restore(self):
        """Undo any writes to the elements themselves."""
        self.view[...] = self._values

    def is_intact(self):
        return self._window.tobytes() == self._before
