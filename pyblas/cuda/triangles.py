"""The diagonal blocks of trmm and trsm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.rules import times
from pyblas.core.storage import FULL, triangle
from pyblas.core.views import Matrix, ceil_div
from pyblas.cuda.kernel import VIEW, WARP, View, are_aligned, view
from pyblas.cuda.ptx.arithmetic import accumulator
from pyblas.cuda.ptx.basics import unrolled
from pyblas.cuda.ptx.memory import GLOBAL, SHARED, reader, writer
from pyblas.cuda.ptx.messages import exchanger
from pyblas.cuda.queue import Queue
from pyblas.cuda.squares import Squares, in_order, largest_side
from pyblas.cuda.stored import (
    COLUMNS_TYPE,
    Columns,
    columns,
)
from pyblas.cuda.toolchain import Launch, cuda, device_function, for_kernels
from pyblas.jit.function import Code

LANES, WIDTH = 8, 2  # in `ApplyTriangle`, so many lanes share so many columns


@dataclass(frozen=True)
class ApplyTriangle(Squares):
    """`kernel(t, unit, b)`: b = t @ b, or inv(t) @ b, for a triangle of `side` rows at most. b stays in registers."""

    inverse: bool

    @property
    def launch(self) -> Launch:
        return Launch(256, self.start + self.side * self.pitch)

    @property
    def columns(self) -> int:
        return self.launch.threads // LANES * WIDTH

    @property
    def parameters(self) -> Sequence[types.Type]:
        return COLUMNS_TYPE, types.int64, VIEW

    def define(self) -> Code:
        dtype, side, pitch, size = self.dtype, self.side, self.pitch, self.dtype.itemsize
        square, inverse = self.start, self.inverse
        per_thread, height, across = side * side // self.launch.threads, side // LANES, WARP // LANES
        kind, zero = dtype.numba, dtype.scalar(0)
        batch, columns = min(per_thread, (128 if dtype.is_complex else 256) // size), self.columns
        (fetch, commit), (stage_diagonal, divide) = self._stagers(batch), self._diagonal()
        read, add, take = reader(dtype, SHARED), accumulator(dtype, dtype, False, False), exchanger(dtype, "idx")
        read_b, write_b = reader(dtype, GLOBAL, self.aligned), writer(dtype, GLOBAL, self.aligned)
        multiply = for_kernels(times(dtype))

        @device_function
        def take_steps(index: int, _: None, args: Any) -> None:
            """The steps for one row of every lane. A product undoes those of a solve, from the last to the first."""
            values, rows, safe = args
            h, (lane, neighbour) = index if inverse else height - 1 - index, divmod(cuda.threadIdx.x % WARP, across)
            known, count = cuda.local.array(WIDTH, kind), min(rows - h * LANES, LANES)
            for turn in range(count):
                owner = turn if inverse else count - 1 - turn
                q = h * LANES + owner
                for c in range(WIDTH):
                    value = take(values[h, c], owner * across + neighbour)
                    scaled = divide(value, q, safe) if inverse else multiply(read(q * size), value)
                    known[c], values[h, c] = -scaled if inverse else value, scaled if lane == owner else values[h, c]
                for g in range(h, height):
                    factor = read(square + (g * LANES + lane) * pitch + q * size)
                    for c in range(WIDTH):
                        values[g, c] = add(factor, known[c], values[g, c]) if g > h or lane > owner else values[g, c]

        take_all_steps = unrolled(height, take_steps)

        def apply_triangle(t: Columns, unit: int, b: View) -> None:
            values, incoming = cuda.local.array((height, WIDTH), kind), cuda.local.array(batch, kind)
            lane, neighbour = divmod(cuda.threadIdx.x % WARP, across)
            left = cuda.blockIdx.x * columns + cuda.threadIdx.x // WARP * across * WIDTH + neighbour
            corner = b.address + in_order(t, lane) * b.row_stride + left * b.col_stride
            hop = (in_order(t, LANES) - in_order(t, 0)) * b.row_stride
            for g in range(height):
                for c in range(WIDTH):
                    exists = (g * LANES + lane < b.rows) & (left + c * across < b.cols)
                    values[g, c] = read_b(corner + g * hop + c * across * b.col_stride) if exists else zero
            for first in range(0, per_thread, batch):
                fetch(t, 0, 0, first, incoming)
                commit(t, first, incoming, square)
            if stage_diagonal(t, unit, 0) or not inverse:
                take_all_steps(None, (values, b.rows, True))
            else:
                take_all_steps(None, (values, b.rows, False))
            for g in range(height):
                for c in range(WIDTH):
                    if (g * LANES + lane < b.rows) & (left + c * across < b.cols):
                        write_b(corner + g * hop + c * across * b.col_stride, values[g, c])

        return apply_triangle


class Triangles(Queue):
    def triangle_side(self, t: Matrix) -> int:
        return largest_side(self.card, t.dtype, 1)

    def apply_triangle(self, t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        kernel = ApplyTriangle(t.dtype, are_aligned(t, b), FULL, self.triangle_side(t), inverse)
        self.launch(kernel, ceil_div(b.cols, kernel.columns), columns(triangle(t, lower)), unit, view(b))
