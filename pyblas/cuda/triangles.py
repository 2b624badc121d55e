"""The diagonal blocks of trmm and trsm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import types

from pyblas.core.rules import times
from pyblas.core.storage import FULL, triangle
from pyblas.core.views import Matrix, ceil_div
from pyblas.cuda.kernel import VIEW, WARP, View, are_aligned, view
from pyblas.cuda.ptx.arithmetic import accumulator
from pyblas.cuda.ptx.basics import clamped, divide, opaque, unrolled
from pyblas.cuda.ptx.memory import CHUNK, GLOBAL, SHARED, reader, vector_reader, writer
from pyblas.cuda.ptx.messages import exchanger
from pyblas.cuda.queue import Queue
from pyblas.cuda.squares import Squares, in_order, largest_side
from pyblas.cuda.stored import COLUMNS_TYPE, Columns, columns
from pyblas.cuda.toolchain import Launch, cuda, device_function, for_kernels
from pyblas.jit.function import Code

LANES, WIDTH = 8, 2  # so many lanes share so many columns. A *group* is a row for each of those lanes
ACROSS = WARP // LANES  # such sets of lanes in a warp
PER_WARP, WARPS = ACROSS * WIDTH, 8  # the columns of a warp, and the warps of a block
TOGETHER = 3  # groups that are updated with no branch between them, so that their loads overlap


@dataclass(frozen=True)
class ApplyTriangle(Squares):
    """`kernel(t, unit, b, width)`: b = t @ b, or inv(t) @ b, with only the squares on t's diagonal.

    A block takes one square and `width` columns, whose sums stay in its registers. Each step finishes the first
    group and moves the others up, so that all steps are the same few instructions.
    """

    inverse: bool

    @property
    def pitch(self) -> int:
        return self.side * self.dtype.itemsize + CHUNK  # so that the chunks of a group lie across the banks

    @property
    def launch(self) -> Launch:
        return Launch(WARPS * WARP, self.start + (self.side + (TOGETHER - 1) * LANES) * self.pitch)

    @property
    def parameters(self) -> Sequence[types.Type]:
        return COLUMNS_TYPE, types.int64, VIEW, types.int64

    def _corner(self, quotient: Code) -> Code:
        """`finish(sums, given, known, row, at, safe)`: put the first group's results in `sums`.

        Each lane gets all that the later rows need of it in `known`. Its row of the corner is `at` that offset.
        """
        dtype, inverse, size = self.dtype, self.inverse, self.dtype.itemsize
        read, read_row = reader(dtype, SHARED), vector_reader(dtype, LANES, SHARED)
        add, take = accumulator(dtype, dtype, False, False), exchanger(dtype, "idx")
        multiply = for_kernels(times(dtype))

        def finish(sums: Any, given: Any, known: Any, row: int, at: int, safe: bool) -> None:
            factors, (lane, neighbour) = read_row(at), divide(cuda.threadIdx.x & (WARP - 1), ACROSS)
            for e in range(LANES):
                for c in range(WIDTH):
                    value = take(quotient(sums[0, c], row, safe) if inverse else given[0, c], e * ACROSS + neighbour)
                    known[e, c] = -value if inverse else value
                    sums[0, c] = add(factors[e], known[e, c], sums[0, c]) if lane > e else sums[0, c]
            for c in range(WIDTH):
                total = sums[0, c]
                sums[0, c] = quotient(total, row, safe) if inverse else total + multiply(read(row * size), given[0, c])

        return device_function(finish)

    def _updater(self) -> Code:
        """`update(sums, known, at, later)`: add the terms of `known` to so many groups, and move each up by one."""
        height, hop = self.side // LANES, LANES * self.pitch
        read_row, add = vector_reader(self.dtype, LANES, SHARED), accumulator(self.dtype, self.dtype, False, False)

        @device_function
        def update_some(index: int, _: None, args: Any) -> None:
            sums, known, at, later = args
            if index * TOGETHER < later:
                for g in range(index * TOGETHER, min((index + 1) * TOGETHER, height - 1)):
                    factors = read_row(at + (g + 1) * hop)
                    for c in range(WIDTH):
                        total = sums[g + 1, c]
                        for e in range(LANES):
                            total = add(factors[e], known[e, c], total)
                        sums[g, c] = total

        update_all = unrolled(ceil_div(height - 1, TOGETHER), update_some)
        return device_function(lambda sums, known, at, later: update_all(None, (sums, known, at, np.int32(later))))

    def define(self) -> Code:
        dtype, side, pitch, size = self.dtype, self.side, self.pitch, self.dtype.itemsize
        square, inverse, share = self.start, self.inverse, self.share
        height, kind, zero = side // LANES, dtype.numba, dtype.scalar(0)
        (fetch, commit), (stage_diagonal, quotient) = self._stagers(), self._diagonal()
        finish, update = self._corner(quotient), self._updater()
        read_b, write_b = reader(dtype, GLOBAL, self.aligned), writer(dtype, GLOBAL, self.aligned)

        def apply_triangle(t: Columns, unit: int, b: View, width: int) -> None:
            sums, given = cuda.local.array((height, WIDTH), kind), cuda.local.array((height, WIDTH), kind)
            known, incoming = cuda.local.array((LANES, WIDTH), kind), cuda.local.array(share, kind)
            index, across = divide(cuda.blockIdx.x, (b.cols + width - 1) // width)
            warp, thread = divide(cuda.threadIdx.x, WARP)
            lane, neighbour = divide(thread, ACROSS)
            top, left = index * side, across * width + warp * PER_WARP + neighbour
            rows, cols = clamped(min(b.rows - top, side)), clamped(min(b.cols, (across + 1) * width) - left)
            place = b.address + in_order(t, top + lane) * b.row_stride + left * b.col_stride
            hop = opaque((in_order(t, LANES) - in_order(t, 0)) * b.row_stride)
            fetch(t, top, top, incoming)
            for c in range(WIDTH):
                at, count = place + c * ACROSS * b.col_stride, clamped(rows - lane if c * ACROSS < cols else 0)
                for g in range(height):
                    given[g, c], at = read_b(at) if g * LANES < count else zero, opaque(at + hop)
                    sums[g, c] = given[g, c] if inverse else zero
            safe = stage_diagonal(t, unit, top)
            commit(t, incoming, square)
            cuda.syncthreads()
            groups = (rows + LANES - 1) // LANES if cols + neighbour > 0 else 0  # the same for a whole warp
            for h in range(groups):
                row = h * LANES + lane
                at = square + row * pitch + h * LANES * size
                if safe or not inverse:
                    finish(sums, given, known, row, at, True)
                else:
                    finish(sums, given, known, row, at, False)
                for c in range(WIDTH):
                    if (row < rows) & (c * ACROSS < cols):
                        write_b(place + h * hop + c * ACROSS * b.col_stride, sums[0, c])
                    for g in range(height - 1):
                        given[g, c] = given[g + 1, c]
                update(sums, known, at, groups - 1 - h)

        return apply_triangle


class Triangles(Queue):
    def square_side(self, b: Matrix) -> int:
        return largest_side(self.card, b.dtype, 1)

    def apply_squares(self, t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        """A block's warps hold each other up, so while multiprocessors are free, some only help to load the square."""
        kernel = ApplyTriangle(t.dtype, are_aligned(t, b), FULL, self.square_side(b), inverse)
        squares = ceil_div(b.rows, kernel.side)
        parts = max(self.card.multiprocessors // squares, 1)
        width = min(ceil_div(b.cols, parts * PER_WARP), WARPS) * PER_WARP
        self.launch(kernel, squares * ceil_div(b.cols, width), columns(triangle(t, lower)), unit, view(b), width)
