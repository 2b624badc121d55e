"""Kernels that write a stored matrix: rank updates, and the expansion of a triangle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.rules import times
from pyblas.core.storage import Stored, triangle
from pyblas.core.views import Matrix, as_matrix, ceil_div
from pyblas.cuda.columns import THREADS, power_of_two
from pyblas.cuda.kernel import VIEW, Kernel, View, are_aligned, view
from pyblas.cuda.ptx.arithmetic import accumulator
from pyblas.cuda.ptx.basics import clamped, divide
from pyblas.cuda.ptx.memory import GLOBAL, reader, writer
from pyblas.cuda.queue import Queue
from pyblas.cuda.stored import (
    COLUMNS_TYPE,
    Columns,
    address_after,
    address_in,
    columns,
    conjugator,
    element_reader,
    entry_reader,
)
from pyblas.cuda.toolchain import cuda, device_function, for_kernels
from pyblas.jit.function import Code

WIDTH = 8  # that a thread takes side by side, in the kernels that write a matrix


@device_function
def _place(rows: int, width: int) -> tuple[int, int]:
    """A thread's row and first column, if a block is `width` threads tall."""
    across, down = divide(cuda.blockIdx.x, (rows + width - 1) // width)
    group, lane = divide(cuda.threadIdx.x, width)
    return down * width + lane, (across * (THREADS // width) + group) * WIDTH


@dataclass(frozen=True)
class AddOuter(Kernel):
    """`kernel(alpha, u, v, hermitian, a, width)`: a += alpha * u @ v.T, and if `twice` its mirror image too."""

    dtype: DType
    aligned: bool
    twice: bool

    @property
    def parameters(self) -> Sequence[types.Type]:
        return self.dtype.numba, VIEW, VIEW, types.int64, COLUMNS_TYPE, types.int64

    def define(self) -> Code:
        dtype, twice, kind = self.dtype.native, self.twice, self.dtype.numba
        read, write = reader(self.dtype, GLOBAL, self.aligned), writer(self.dtype, GLOBAL, self.aligned)
        element, conjugate, zero = element_reader(dtype, self.aligned), conjugator(dtype), dtype.scalar(0)
        add, multiply = accumulator(dtype, dtype, False, False), for_kernels(times(dtype))

        def add_outer(alpha: Any, u: View, v: View, hermitian: int, a: Columns, width: int) -> None:
            (i, first), values = _place(a.rows, width), cuda.local.array((WIDTH, 3), kind)
            start, stop = clamped(i - a.below - first), clamped(min(i + a.above + 1, a.cols) - first)
            if i >= a.rows or max(start, 0) >= min(stop, WIDTH):
                return
            corner, u_i, v_i = address_in(a, i, first), element(u, i), element(v, i) if twice else zero
            for e in range(WIDTH):
                j = min(first + e, a.cols - 1)
                values[e, 0] = read(address_after(a, corner, first, e)) if (start <= e) & (e < stop) else zero
                values[e, 1], values[e, 2] = element(v, j), element(u, j) if twice else zero
            for e in range(WIDTH):
                value = add(multiply(alpha, values[e, 1]), u_i, values[e, 0])
                if twice:
                    value = add(conjugate(multiply(alpha, values[e, 2]), hermitian), conjugate(v_i, hermitian), value)
                if hermitian and i == first + e:
                    value = zero + value.real
                if (start <= e) & (e < stop):
                    write(address_after(a, corner, first, e), value)

        return add_outer


@dataclass(frozen=True)
class Expand(Kernel):
    """`kernel(a, hermitian, panel, width)`: the whole of a mirrored triangle."""

    dtype: DType
    aligned: bool

    @property
    def parameters(self) -> Sequence[types.Type]:
        return COLUMNS_TYPE, types.int64, VIEW, types.int64

    def define(self) -> Code:
        entry, write, conjugate = entry_reader(self.dtype, self.aligned), writer(self.dtype), conjugator(self.dtype)
        zero, kind = self.dtype.scalar(0), self.dtype.numba

        def expand(a: Columns, hermitian: int, panel: View, width: int) -> None:
            (i, left), values = _place(panel.rows, width), cuda.local.array(WIDTH, kind)
            count = panel.cols - left if i < panel.rows else 0
            for e in range(WIDTH):
                j = left + e
                mirrored = i < j if a.below else i > j
                values[e] = entry(a, j if mirrored else i, i if mirrored else j) if e < count else zero
            for e in range(WIDTH):
                j = left + e
                value = conjugate(values[e], hermitian != 0 and (i < j if a.below else i > j) != a.flipped)
                if e < count:
                    at = panel.address + i * panel.row_stride + j * panel.col_stride
                    write(at, zero + value.real if hermitian and i == j else value)

        return expand


class Updates(Queue):
    def _over_matrix(self, kernel: Kernel, rows: int, cols: int, *args: Any) -> None:
        width = power_of_two(rows, THREADS)
        self.launch(kernel, ceil_div(rows, width) * ceil_div(cols, THREADS // width * WIDTH), *args, width)

    def add_outer(self, alpha: Any, u: Matrix, v: Matrix, a: Stored, twice: bool, hermitian: bool) -> None:
        u, v = (v, u) if a.flipped else (u, v)
        kernel = AddOuter(a.memory.dtype, are_aligned(u, v, a.memory), twice)
        self._over_matrix(kernel, a.rows, a.cols, alpha, view(u), view(v), hermitian, columns(a))

    def square(self, dtype: DType, side: int) -> Matrix:
        return as_matrix(self.allocate(dtype, (side, side), True, "a diagonal block"))

    def expand(self, a: Matrix, lower: bool, hermitian: bool, panel: Matrix) -> None:
        arguments = columns(triangle(a, lower)), hermitian, view(panel)
        self._over_matrix(Expand(a.dtype, are_aligned(a)), panel.rows, panel.cols, *arguments)
