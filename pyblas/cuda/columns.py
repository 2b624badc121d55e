"""Products of full, banded and packed matrices with a vector.

A stored element (i, j) *scatters* if it multiplies x[j] into y[i], and *gathers* if it multiplies x[i] into
y[j]. In a symmetric matrix it does both. What is not stored is skipped, not taken as 0, since 0 * Inf is NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.rules import times
from pyblas.core.storage import BANDED, GENERAL, HERMITIAN, SYMMETRIC, UNIT, Stored
from pyblas.core.views import ceil_div, dense
from pyblas.cuda.kernel import VIEW, WARP, Kernel, View, are_aligned, view
from pyblas.cuda.ptx.arithmetic import accumulator
from pyblas.cuda.ptx.basics import clamped, divide
from pyblas.cuda.ptx.memory import GLOBAL, reader, writer
from pyblas.cuda.ptx.messages import exchanger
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
    stored_rows,
    vector,
)
from pyblas.cuda.toolchain import Launch, cuda, device_function, for_kernels
from pyblas.jit.function import Code

THREADS = 256
TILES_FROM = 512  # rows of a triangle. Under this, one launch beats two


@dataclass(frozen=True)
class TileSums(Kernel):
    """`kernel(a, x, hermitian, partials)`: a triangle without its diagonal, read once, by a warp per square tile.

    Row t of `partials` gets each output's sum over the t-th tile on its way through the matrix.
    """

    dtype: DType
    aligned: bool
    scatters: bool
    gathers: bool

    @property
    def side(self) -> int:
        return 64 if self.dtype.itemsize == 16 else 128

    @property
    def launch(self) -> Launch:
        return Launch(4 * WARP, resident=4)

    @property
    def parameters(self) -> Sequence[types.Type]:
        return COLUMNS_TYPE, VIEW, types.int64, VIEW

    def define(self) -> Code:
        dtype, side, scatters, gathers = self.dtype, self.side, self.scatters, self.gathers
        read, write, add = reader(dtype, GLOBAL, self.aligned), writer(dtype), accumulator(dtype, dtype, False, False)
        exchange, conjugate, zero, kind = exchanger(dtype), conjugator(dtype), dtype.scalar(0), dtype.numba
        size = dtype.itemsize
        count = side // WARP
        batch = 128 // (count * size)  # columns, for 128 bytes in flight per lane

        @device_function
        def add_tile(a: Columns, x: View, top: int, left: int, flips: Any, outputs: Any, whole: bool) -> None:
            """conj(a) * x is conj(a * conj(x)), which spares a conjugation per element."""
            values, factors = cuda.local.array((batch, count), kind), cuda.local.array(batch, kind)
            sums, beside = cuda.local.array(count, kind), cuda.local.array(count, kind)
            start, stop = clamped(-side if a.below else top + 1 - left), clamped(top - left if a.below else side)
            rows = clamped(a.rows - top)
            for e in range(count):
                i = top + e * WARP
                sums[e], beside[e] = zero, conjugate(read(x.address + i * size), flips[1]) if i < a.rows else zero
            for turn in range(0, side if whole else min(side, a.cols - left), batch):
                first = left + turn
                corner, cols = address_in(a, top, first), clamped(a.cols - first)
                for u in range(batch):
                    column, j = address_after(a, corner, first, u), types.int32(turn + u)
                    factors[u] = (
                        conjugate(read(x.address + (first + u) * size), flips[0]) if whole | (u < cols) else zero
                    )
                    for e in range(count):
                        exists = whole | (start <= types.int32(j - e * WARP)) & (types.int32(j - e * WARP) < stop) & (
                            e * WARP < rows
                        ) & (u < cols)
                        values[u, e] = read(column + e * WARP * a.row_stride) if exists else zero
                for u in range(batch):
                    total, j = zero, types.int32(turn + u)
                    for e in range(count):
                        exists = whole | (start <= types.int32(j - e * WARP)) & (types.int32(j - e * WARP) < stop) & (
                            e * WARP < rows
                        ) & (u < cols)
                        sums[e] = add(values[u, e], factors[u], sums[e]) if exists else sums[e]
                        total = add(values[u, e], beside[e], total) if exists else total
                    if gathers:
                        for bit in range(5):
                            total += exchange(total, 1 << bit)
                        if (whole or u < cols) and top % WARP == 0:
                            write(outputs[1] + (first + u) * size, conjugate(total, flips[1]))
            for e in range(count):
                if scatters and top + e * WARP < a.rows:
                    write(outputs[0] + (top + e * WARP) * size, conjugate(sums[e], flips[0]))

        def tile_sums(a: Columns, x: View, hermitian: int, partials: View) -> None:
            tiles, lower = (a.rows + side - 1) // side, int(a.below > 0)
            j, i = divide(cuda.grid(1) // WARP, tiles)
            if j < tiles and (i >= j if lower else i <= j):
                flips = a.conj != hermitian & a.flipped, a.conj != hermitian & ~a.flipped
                outputs = (
                    partials.address + (j + 1 - lower) * partials.row_stride,
                    partials.address + (i + lower) * partials.row_stride,
                )
                top = i * side + cuda.threadIdx.x % WARP
                if i != j and (max(i, j) + 1) * side <= a.rows:
                    add_tile(a, x, top, j * side, flips, outputs, True)
                else:
                    add_tile(a, x, top, j * side, flips, outputs, False)

        return tile_sums


@dataclass(frozen=True)
class RowSums(Kernel):
    """`kernel(alpha, a, kind, x, y, partials, width)`: y += alpha * a @ x, by `width` threads for each element of y.

    Off the diagonal they read the matrix themselves, or else the partial sums of tiles of that `side`.
    """

    dtype: DType
    aligned: bool
    scatters: bool
    gathers: bool
    side: int = 0

    @property
    def parameters(self) -> Sequence[types.Type]:
        return self.dtype.numba, COLUMNS_TYPE, types.int64, VIEW, VIEW, VIEW, types.int64

    def _off_diagonal(self) -> Code:
        """`add(a, kind, x, partials, row, lane, width)`: a lane's share."""
        dtype, side, scatters, gathers, zero = self.dtype, self.side, self.scatters, self.gathers, self.dtype.scalar(0)
        entry, element = entry_reader(dtype, self.aligned), element_reader(dtype, self.aligned)
        add, conjugate, read = accumulator(dtype, dtype, False, False), conjugator(dtype), reader(dtype)

        def from_matrix(a: Columns, kind: int, x: View, partials: View, row: int, lane: int, width: int) -> Any:
            total, hermitian = zero, kind == HERMITIAN
            if scatters:
                for j in range(max(row - a.below, 0) + lane, min(row + a.above + 1, a.cols), width):
                    if j != row or kind == GENERAL:
                        total = add(conjugate(entry(a, row, j), hermitian and a.flipped != 0), element(x, j), total)
            if gathers:
                start, stop = stored_rows(a, row, kind == GENERAL)
                for i in range(start + lane, stop, width):
                    total = add(conjugate(entry(a, i, row), hermitian and a.flipped == 0), element(x, i), total)
            return total

        def from_partials(a: Columns, kind: int, x: View, partials: View, row: int, lane: int, width: int) -> Any:
            before, after = (scatters, gathers) if a.below else (gathers, scatters)
            total, start, stop = zero, 0 if before else row // side + 1, partials.rows if after else row // side + 1
            for first in range(start + lane, stop, 4 * width):
                for e in range(4):
                    t = first + e * width
                    total += (
                        read(partials.address + t * partials.row_stride + row * partials.col_stride)
                        if t < stop
                        else zero
                    )
            return total

        return device_function(from_partials if side else from_matrix)

    def define(self) -> Code:
        dtype, off_diagonal, multiply = self.dtype, self._off_diagonal(), for_kernels(times(self.dtype))
        entry, element = entry_reader(dtype, self.aligned), element_reader(dtype, self.aligned)
        write, exchange, zero = writer(dtype, GLOBAL, self.aligned), exchanger(dtype), dtype.scalar(0)

        def row_sums(alpha: Any, a: Columns, kind: int, x: View, y: View, partials: View, width: int) -> None:
            row, lane = divmod(cuda.blockIdx.x * THREADS + cuda.threadIdx.x, width)
            total, mask = off_diagonal(a, kind, x, partials, row, lane, width) if row < y.rows else zero, width // 2
            while mask:
                total, mask = total + exchange(total, mask), mask // 2
            if row < y.rows and lane == 0:
                if kind == UNIT:
                    total += element(x, row)
                elif kind == HERMITIAN:
                    total += multiply(zero + entry(a, row, row).real, element(x, row))
                elif kind != GENERAL:
                    total += entry(a, row, row) * element(x, row)
                write(y.address + row * y.row_stride, element(y, row) + multiply(alpha, total))

        return row_sums


def power_of_two(count: int, most: int) -> int:
    return min(1 << max(count - 1, 0).bit_length(), most)


class ColumnProducts(Queue):
    def add_product(self, alpha: Any, a: Stored, kind: int, x: int, y: int) -> None:
        dtype, both = a.memory.dtype, kind in (SYMMETRIC, HERMITIAN)
        lengths = (a.rows, a.cols) if a.flipped else (a.cols, a.rows)
        vectors = [vector(address, length, dtype) for address, length in zip((x, y), lengths, strict=True)]
        fields = (
            dtype,
            are_aligned(a.memory) and (x | y) % dtype.itemsize == 0,
            both or not a.flipped,
            both or a.flipped,
        )
        tiles, terms, side = TileSums(*fields), min(a.below + a.above + 1, lengths[0]), 0
        count = ceil_div(a.rows, tiles.side)
        partials = dense(dtype, 0, count + 1, a.rows)
        if a.form != BANDED and a.rows >= TILES_FROM and partials.rows * partials.row_stride <= self.room:
            partials, terms, side = (
                partials._replace(address=self.workspace(partials.rows * partials.row_stride)),
                count,
                tiles.side,
            )
            self.launch(
                tiles,
                ceil_div(count**2 * WARP, tiles.launch.threads),
                columns(a),
                vectors[0],
                kind == HERMITIAN,
                view(partials),
            )
        width = power_of_two(terms // 8, 8 if side else WARP)
        blocks = ceil_div(lengths[1] * width, THREADS)
        self.launch(RowSums(*fields, side), blocks, alpha, columns(a), kind, *vectors, view(partials), width)
