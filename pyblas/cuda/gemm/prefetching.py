"""The feed for any card and any strides: while one stage is multiplied, the next is on its way into registers."""

from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.cuda.gemm.feeds import REGISTERS, Feed
from pyblas.cuda.gemm.schedule import Grid, Task
from pyblas.cuda.kernel import WARP, View
from pyblas.cuda.toolchain import Launch, cuda, device_function
from pyblas.jit.function import Code


@dataclass(frozen=True)
class Prefetching(Feed):
    whole_tiles = True

    @property
    def launch(self) -> Launch:
        tile, threads = self.tile, self.tile.warps * WARP
        # Beside its sums, a thread holds fragments and the next stage, which take more if the elements are wide.
        others = {4: 128, 8: 128 if tile.warps >= 8 or tile.sum.is_complex else 168, 16: 256}[tile.sum.itemsize]
        if tile.warps >= 8 and tile.a.dtype.is_8bit and not tile.a.along_k:
            others = 168  # its bytes are transposed in registers
        registers = max(2 * tile.registers, others)
        return Launch(threads, self.shared_bytes, max(1, REGISTERS // (threads * registers)))

    def product(self) -> Code:
        a_stage, b_stage = self.tile.a, self.tile.b
        zeros, multiply, depth = self.tile.zeros(), self.tile.multiplier(), a_stage.depth
        (fetch_a, commit_a), (fetch_b, commit_b) = a_stage.chunk_copiers(), b_stage.chunk_copiers()
        copy_a, copy_b = a_stage.element_copier(), b_stage.element_copier()
        a_fits, b_fits = a_stage.chunk_test(), b_stage.chunk_test()
        find_a, find_b = a_stage.chunk_finder(), b_stage.chunk_finder()
        a_shape, b_shape = (a_stage.chunks, 4), (b_stage.chunks, 4)
        b_start, both = a_stage.bytes, self.stage_bytes

        start, recall = self.starter(), self.recaller()
        in_chunks = device_function(lambda a, b: a.cols // depth * depth if a_fits(a) and b_fits(b) else 0)

        def product(left: View, right: View, grid: Grid, task: Task) -> Any:
            a, b, at_a, at_b = start(left, right, grid, task)
            sums, stage = zeros(), 0
            from_a, from_b = cuda.local.array(a_shape, types.int32), cuda.local.array(b_shape, types.int32)
            whole = in_chunks(a, b)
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
                sums = multiply(sums, stage, at_a, at_b)
                stage = both - stage
            a, b, at_a, at_b = start(left, right, grid, recall())
            for k in range(in_chunks(a, b), a.cols, depth):
                copy_a(a, k, stage)
                copy_b(b, k, stage + b_start)
                cuda.syncthreads()
                sums = multiply(sums, stage, at_a, at_b)
                stage = both - stage
            return sums

        return device_function(product)
