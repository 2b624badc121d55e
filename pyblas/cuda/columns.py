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
from pyblas.core.storage import BANDED, GENERAL, HERMITIAN, UNIT, Stored, is_mirrored
from pyblas.core.views import ceil_div, dense
from pyblas.cuda.kernel import VIEW, WARP, Kernel, View, are_aligned, view
from pyblas.cuda.ptx.arithmetic import accumulator
from pyblas.cuda.ptx.basics import clamped, divide
from pyblas.cuda.ptx.memory import GLOBAL, SHARED, reader, writer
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
WARPS = 4  # to a tile
TILES_FROM = 512  # rows of a triangle. Under this, one launch beats two


@dataclass(frozen=True)
class TileSums(Kernel):
    """`kernel(a, x, hermitian, partials)`: a triangle without its diagonal, read once, by a block per square tile.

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
        resident = 4 if self.dtype.is_complex else 6
        return Launch(WARPS * WARP, WARPS * self.side * self.dtype.itemsize, resident=resident)

    @property
    def parameters(self) -> Sequence[types.Type]:
        return COLUMNS_TYPE, VIEW, types.int64, VIEW

    def _strip_adder(self, whole: bool) -> Code:
        """`add(a, x, top, left, flips, output)`: a warp's columns, of which a lane has rows from `top` on.

        What they scatter goes to shared memory, and what they gather to `output`. conj(a) * x is
        conj(a * conj(x)), so the two `flips` are applied to x and to the sums, and not to each element.
        """
        dtype, gathers, size, width = self.dtype, self.gathers, self.dtype.itemsize, self.side // WARPS
        read, write, keep = reader(dtype, GLOBAL, self.aligned), writer(dtype), writer(dtype, SHARED)
        add, exchange, conjugate = accumulator(dtype, dtype, False, False), exchanger(dtype), conjugator(dtype)
        zero, kind, count, take = dtype.scalar(0), dtype.numba, self.side // WARP, exchanger(dtype, "idx")
        batch = (128 if whole else 64) // (count * size)  # columns, for so many bytes in flight per lane

        @device_function
        def is_stored(j: int, e: int, bounds: Any) -> bool:
            (start, stop, rows, cols), place = bounds, types.int32(j - e * WARP)
            return (start <= place) & (place < stop) & (e * WARP < rows) & (types.int32(j) < cols)

        def add_strip(a: Columns, x: View, top: int, left: int, flips: Any, output: int) -> None:
            values, lane = cuda.local.array((batch, count), kind), top % WARP
            sums, beside, cols = cuda.local.array(count, kind), cuda.local.array(count, kind), clamped(a.cols - left)
            start, stop = (-a.rows, top - left) if a.below else (top + 1 - left, a.rows)
            bounds = clamped(start), clamped(stop), clamped(a.rows - top), cols
            for e in range(count):
                i = top + e * WARP
                sums[e], beside[e] = zero, conjugate(read(x.address + i * size), flips[1]) if i < a.rows else zero
            factors = conjugate(read(x.address + (left + lane) * size), flips[0]) if lane < cols else zero
            for first in range(0, width if whole else min(width, cols), batch):
                corner = address_in(a, top, left + first)
                for u in range(batch):
                    column, j = address_after(a, corner, left + first, u), first + u
                    for e in range(count):
                        values[u, e] = (
                            read(column + e * WARP * a.row_stride) if whole | is_stored(j, e, bounds) else zero
                        )
                for u in range(batch):
                    total, j, factor = zero, first + u, take(factors, first + u)
                    for e in range(count):
                        exists = whole | is_stored(j, e, bounds)
                        sums[e] = add(values[u, e], factor, sums[e]) if exists else sums[e]
                        total = add(values[u, e], beside[e], total) if exists else total
                    if gathers:
                        for bit in range(5):
                            total += exchange(total, 1 << bit)
                        if (whole or j < cols) and lane == 0:
                            write(output + (left + j) * size, conjugate(total, flips[1]))
            for e in range(count):
                place = (cuda.threadIdx.x // WARP * count + e) * WARP + lane
                keep(place * size, conjugate(sums[e], flips[0]))

        return device_function(add_strip)

    def define(self) -> Code:
        side, size, scatters = self.side, self.dtype.itemsize, self.scatters
        add_whole, add_ragged = self._strip_adder(True), self._strip_adder(False)
        read, write, zero = reader(self.dtype, SHARED), writer(self.dtype), self.dtype.scalar(0)

        def tile_sums(a: Columns, x: View, hermitian: int, partials: View) -> None:
            (j, i), lower, thread = divide(cuda.blockIdx.x, partials.rows - 1), int(a.below > 0), cuda.threadIdx.x
            if i < j if lower else i > j:
                return
            flips = a.conj != hermitian & a.flipped, a.conj != hermitian & ~a.flipped
            top, left = i * side + thread % WARP, j * side + thread // WARP * (side // WARPS)
            gathered = partials.address + (i + lower) * partials.row_stride
            if i != j and (max(i, j) + 1) * side <= a.rows:
                add_whole(a, x, top, left, flips, gathered)
            else:
                add_ragged(a, x, top, left, flips, gathered)
            cuda.syncthreads()
            if scatters and thread < min(side, a.rows - i * side):
                total = zero
                for warp in range(WARPS):
                    total += read((warp * side + thread) * size)
                write(partials.address + (j + 1 - lower) * partials.row_stride + (i * side + thread) * size, total)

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
        dtype, both = a.memory.dtype, is_mirrored(kind)
        lengths = (a.rows, a.cols) if a.flipped else (a.cols, a.rows)
        vectors = [vector(address, length, dtype) for address, length in zip((x, y), lengths, strict=True)]
        aligned = are_aligned(a.memory) and (x | y) % dtype.itemsize == 0
        fields = dtype, aligned, both or not a.flipped, both or a.flipped
        tiles, terms, side = TileSums(*fields), min(a.below + a.above + 1, lengths[0]), 0
        count = ceil_div(a.rows, tiles.side)
        size, partials = (count + 1) * a.rows * dtype.itemsize, dense(dtype, 0, 0, 0)
        if a.form != BANDED and a.rows >= TILES_FROM and size <= self.room:
            partials, terms, side = dense(dtype, self.workspace(size), count + 1, a.rows), count, tiles.side
            self.launch(tiles, count**2, columns(a), vectors[0], kind == HERMITIAN, view(partials))
        width = power_of_two(terms // 8, 8 if side else WARP)
        blocks = ceil_div(lengths[1] * width, THREADS)
        self.launch(RowSums(*fields, side), blocks, alpha, columns(a), kind, *vectors, view(partials), width)
