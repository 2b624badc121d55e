"""The tiled GEMM kernel, on FMA, dp4a or integer instructions.

A block computes one tile of C. While its warps multiply one stage of A and B from shared memory, the
next is on its way from global memory into registers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numba import types

from pyblas.core.dtypes import DType, sum_type
from pyblas.cuda.epilogue import epilogue, factor_type
from pyblas.cuda.kernel import VIEW, WARP, Kernel, View
from pyblas.cuda.ptx import CHUNK, SHARED, fresh_thread, reader
from pyblas.cuda.staging import Stage
from pyblas.cuda.tiles import LANES_ACROSS, LANES_DOWN, ThreadTile, Tiling
from pyblas.cuda.toolchain import cuda, device_function
from pyblas.jit.function import Code

BAND = 8  # blocks run down so many tiles before they move across, so that they share factors in L2
REGISTERS = 1 << 16  # of a multiprocessor


@device_function
def _from(x: View, row: int, col: int) -> View:
    """x[row:, col:]"""
    address = x.address + row * x.row_stride + col * x.col_stride
    return View(address, x.rows - row, x.cols - col, x.row_stride, x.col_stride, x.conj)


def _prefetching(stage: Stage) -> tuple[Code, Code]:
    """`fetch(factor, address, chunks)` loads a thread's part of a stage; `commit(factor, chunks, offset)` stores it."""
    find, read, write, count = stage.chunk_finder(), stage.chunk_reader(), stage.chunk_writer(), stage.chunks

    def fetch(factor: View, address: int, chunks: Any) -> None:
        for i in range(count):
            chunk = read(address + find(factor, 0, i)[0], factor.col_stride)
            chunks[i, 0], chunks[i, 1], chunks[i, 2], chunks[i, 3] = chunk

    def commit(factor: View, chunks: Any, offset: int) -> None:
        for i in range(count):
            write(offset + find(factor, 0, i)[1], (chunks[i, 0], chunks[i, 1], chunks[i, 2], chunks[i, 3]))

    return device_function(fetch), device_function(commit)


@dataclass(frozen=True)
class Gemm(Kernel):
    """`kernel(alpha, a, b, beta, c)`: c = alpha * a @ b.T + beta * c."""

    a: DType
    b: DType
    c: DType
    along_k: tuple[bool, bool]  # for a and for b
    opposite: bool  # whether just one of the factors is conjugated
    aligned: bool  # whether every element is
    tiling: Tiling
    alignment: int = CHUNK  # that of the factors' lines

    @property
    def threads(self) -> int:
        return self.tiling.threads

    @cached_property
    def share(self) -> ThreadTile:
        (m, n, k), (rows, cols, _) = self.tiling
        a = Stage(self.a, m, k, self.threads, self.along_k[0], self.alignment)
        b = Stage(self.b, n, k, self.threads, self.along_k[1], self.alignment)
        return ThreadTile(a, b, self.opposite, rows // LANES_DOWN, cols // LANES_ACROSS)

    @property
    def blocks_per_multiprocessor(self) -> int:
        sums = self.share.rows * self.share.cols * self.share.sum.itemsize // 4
        registers = 2 * max(sums, 64) if self.share.sum.itemsize < CHUNK else 256  # wide fragments need more
        return max(1, REGISTERS // (self.threads * registers))

    @property
    def shared_bytes(self) -> int:
        rows = self.threads * self.share.cols * self.share.sum.itemsize
        return max(2 * (self.share.a.bytes + self.share.b.bytes), rows)

    @property
    def parameters(self) -> Sequence[types.Type]:
        return factor_type(self.c), VIEW, VIEW, factor_type(self.c), VIEW

    def _product(self) -> Code:
        """`product(a, b, at_a, at_b)`: this thread's sums, given where its chunks lie in a stage."""
        a_stage, b_stage = self.share.a, self.share.b
        zeros, multiply, depth = self.share.zeros(), self.share.multiplier(), a_stage.depth
        (fetch_a, commit_a), (fetch_b, commit_b) = _prefetching(a_stage), _prefetching(b_stage)
        copy_a, copy_b = a_stage.element_copier(self.aligned), b_stage.element_copier(self.aligned)
        a_fits, b_fits = a_stage.chunk_test(), b_stage.chunk_test()
        find_a, find_b = a_stage.chunk_finder(), b_stage.chunk_finder()
        a_shape, b_shape = (a_stage.chunks, 4), (b_stage.chunks, 4)
        b_start, both = a_stage.bytes, a_stage.bytes + b_stage.bytes

        def product(a: View, b: View, at_a: int, at_b: int) -> Any:
            sums, stage = zeros(), 0
            from_a, from_b = cuda.local.array(a_shape, types.int32), cuda.local.array(b_shape, types.int32)
            whole = a.cols // depth * depth if a_fits(a) and b_fits(b) else 0
            (source_a, to_a), (source_b, to_b) = find_a(a, cuda.threadIdx.x, 0), find_b(b, cuda.threadIdx.x, 0)
            source_a, source_b = source_a + a.address, source_b + b.address
            if whole:
                fetch_a(a, source_a, from_a)
                fetch_b(b, source_b, from_b)
            for k in range(0, whole, depth):
                commit_a(a, from_a, stage + to_a)
                commit_b(b, from_b, stage + b_start + to_b)
                cuda.syncthreads()
                advance = depth if k + depth < whole else 0  # a needless last fetch spares a branch
                source_a, source_b = source_a + advance * a.col_stride, source_b + advance * b.col_stride
                fetch_a(a, source_a, from_a)
                fetch_b(b, source_b, from_b)
                sums = multiply(sums, stage + at_a, stage + b_start + at_b)
                stage = both - stage
            for k in range(whole, a.cols, depth):
                copy_a(a, k, stage)
                copy_b(b, k, stage + b_start)
                cuda.syncthreads()
                sums = multiply(sums, stage + at_a, stage + b_start + at_b)
                stage = both - stage
            return sums

        return device_function(product)

    def _storer(self) -> Code:
        """`store(alpha, sums, conj, beta, c, top, left)`: a block's tile, whose corner may lie before that of c.

        Each row of a warp's lanes passes through shared memory, so that lanes write side by side.
        """
        total, rows, per_chunk = sum_type(self.a), self.share.rows, self.share.a.chunk_words
        write_row, read, itemsize = self.share.row_writer(), reader(total, SHARED), total.itemsize
        finish, corner, cols = epilogue(total, self.c, self.aligned), self._corner(), self.tiling.tile[1]

        def store(alpha: Any, sums: Any, conj: int, beta: Any, c: View, top: int, left: int) -> None:
            for i in range(rows):
                thread = fresh_thread()
                lane, area, (row, col) = thread % WARP, thread // WARP * (LANES_DOWN * cols * itemsize), corner(thread)
                write_row(sums, i, area + lane // LANES_ACROSS * cols * itemsize + lane % LANES_ACROSS * CHUNK)
                cuda.syncwarp()
                for turn in range(LANES_DOWN * cols // WARP):
                    down, across = divmod(turn * WARP + lane, cols)
                    r, s = (
                        top + row + (i // per_chunk * LANES_DOWN + down) * per_chunk + i % per_chunk,
                        left + col + across,
                    )
                    if 0 <= r < c.rows and 0 <= s < c.cols:
                        value = read(area + (turn * WARP + lane) * itemsize)
                        finish(alpha, value, conj, beta, c.address + r * c.row_stride + s * c.col_stride)
                cuda.syncwarp()

        return device_function(store)

    def _corner(self) -> Code:
        """`corner(thread)`: where its warp's tile starts in the block's."""
        (_, n, _), (rows, cols, _) = self.tiling
        return device_function(
            lambda thread: (thread // WARP // (n // cols) * rows, thread // WARP % (n // cols) * cols)
        )

    def define(self) -> Code:
        (m, n, _), word_bytes = self.tiling.block, self.share.a.word_bytes
        product, store, corner = self._product(), self._storer(), self._corner()

        def gemm(alpha: Any, a: View, b: View, beta: Any, c: View) -> None:
            down, across = (c.rows + m - 1) // m, (c.cols + n - 1) // n
            band, place = divmod(cuda.blockIdx.x, BAND * across)
            j, i = divmod(place, min(BAND, down - band * BAND))
            rest = _from(c, (band * BAND + i) * m, j * n)
            # A tile at an edge moves back to be whole. It stores only what is its own.
            top, left = max(min(rest.rows - m, 0), rest.rows - c.rows), max(min(rest.cols - n, 0), rest.cols - c.cols)
            (row, col), lane = corner(cuda.threadIdx.x), cuda.threadIdx.x % WARP
            at_a = row * word_bytes + lane // LANES_ACROSS * CHUNK
            at_b = col * word_bytes + lane % LANES_ACROSS * CHUNK
            sums = product(_from(a, c.rows - rest.rows + top, 0), _from(b, c.cols - rest.cols + left, 0), at_a, at_b)
            cuda.syncthreads()
            # conj(a) * b is conj(a * conj(b)), so one factor's conjugation can wait until here.
            store(alpha, sums, a.conj, beta, rest, top, left)

        return gemm
