"""Squares of a triangle in shared memory. Counting from the far end turns an upper triangle into a lower one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyblas.core.dtypes import DType
from pyblas.core.rules import divider, magnitude, times
from pyblas.core.storage import PACKED
from pyblas.cuda.card import Card
from pyblas.cuda.kernel import Kernel
from pyblas.cuda.ptx.basics import divide, opaque
from pyblas.cuda.ptx.memory import GLOBAL, SHARED, reader, writer
from pyblas.cuda.stored import (
    Columns,
    address_in,
    conjugator,
    entry_reader,
)
from pyblas.cuda.toolchain import cuda, device_function, for_kernels
from pyblas.jit.function import Code


@device_function
def in_order(a: Columns, p: int) -> int:
    """The row of the matrix that is the p-th to be solved."""
    return p if (a.below > 0) != a.flipped else a.rows - 1 - p


@dataclass(frozen=True)
class Squares(Kernel):
    """Shared memory holds a diagonal, its reciprocals, and then squares of that `side`."""

    dtype: DType
    aligned: bool
    form: int
    side: int

    @property
    def pitch(self) -> int:
        return (self.side + 1) * self.dtype.itemsize  # so that a column lies across the banks

    @property
    def start(self) -> int:
        return 2 * self.side * self.dtype.itemsize

    @property
    def share(self) -> int:
        """A thread's elements of a square."""
        return self.side * self.side // self.launch.threads

    def _stagers(self) -> tuple[Code, Code]:
        """`fetch(a, top, left, values)` loads a thread's elements of a square.

        `commit(a, values, square)` stores them. What is not under the diagonal, or not in the band, is 0.
        """
        read, write, zero = reader(self.dtype, GLOBAL, self.aligned), writer(self.dtype, SHARED), self.dtype.scalar(0)
        side, pitch, size, groups = self.side, self.pitch, self.dtype.itemsize, self.launch.threads // self.side
        count, packed, conjugate = self.share, self.form == PACKED, conjugator(self.dtype)

        def fetch(a: Columns, top: int, left: int, values: Any) -> None:
            slow, fast = divide(cuda.threadIdx.x, side)
            i, j = (left + fast, top + slow) if a.flipped else (top + fast, left + slow)
            low, high = i - a.below - a.above - j, i - j if i < a.rows else 0
            if a.flipped:
                low, high = i + 1 - j, min(i + 1 + a.below + a.above, a.rows) - j
            start = min(max(low, 0), side)
            length = np.uint32(max(min(high, side) - start, 0))
            at = address_in(a, in_order(a, i), in_order(a, j))
            hop = opaque((in_order(a, groups) - in_order(a, 0)) * a.step)
            for e in range(count):
                values[e] = read(at) if np.uint32(e * groups - start) < length else zero
                at = address_in(a, in_order(a, i), in_order(a, j + (e + 1) * groups)) if packed else opaque(at + hop)

        def commit(a: Columns, values: Any, square: int) -> None:
            slow, fast = divide(cuda.threadIdx.x, side)
            fine, coarse = (size, pitch) if a.flipped else (pitch, size)
            for e in range(count):
                write(square + fast * fine + (slow + e * groups) * coarse, conjugate(values[e], a.conj))

        return device_function(fetch), device_function(commit)

    def _diagonal(self) -> tuple[Code, Code]:
        """`stage(a, unit, top)` tells all threads if every reciprocal is safe, for `quotient(x, p, safe)`."""
        dtype, side, size, one = self.dtype, self.side, self.dtype.itemsize, self.dtype.scalar(1)
        entry, read, write = entry_reader(dtype, self.aligned), reader(dtype, SHARED), writer(dtype, SHARED)
        ratio, multiply, size_of = (for_kernels(make(dtype)) for make in (divider, times, magnitude))
        least = 4 * np.finfo(dtype.real.scalar).tiny
        most = 1 / least

        def stage(a: Columns, unit: int, top: int) -> bool:
            p, value = cuda.threadIdx.x, one
            if p < side:
                if top + p < a.rows and not unit:
                    value = entry(a, in_order(a, top + p), in_order(a, top + p))
                write(p * size, value)
                write((side + p) * size, ratio(one, value))
            return cuda.syncthreads_and(np.int32(least < size_of(value) < most)) != 0

        def quotient(x: Any, p: int, safe: bool) -> Any:
            return multiply(read((side + p) * size), x) if safe else ratio(x, read(p * size))

        return device_function(stage), device_function(quotient)


def largest_side(card: Card, dtype: DType, squares: int) -> int:
    """That for which so many squares, and a little more, fit in shared memory."""
    return next(n for n in (128, 64, 32) if (squares * n + 16) * n * dtype.itemsize <= card.shared_bytes)
