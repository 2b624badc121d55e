"""The feed for sm_80 and later: `cp.async` fills a ring of stages, and no value passes through a register."""

from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.views import ceil_div
from pyblas.cuda.gemm.feeds import REGISTERS, Feed
from pyblas.cuda.gemm.panels import RUN, SWIZZLE, Panel
from pyblas.cuda.gemm.schedule import Grid, Task
from pyblas.cuda.kernel import WARP, View
from pyblas.cuda.ptx.basics import clamped, statement, unrolled
from pyblas.cuda.ptx.memory import CHUNK, locate_shared
from pyblas.cuda.toolchain import Launch, cuda, device_function
from pyblas.jit.function import Code

# It reads only as many bytes as its last argument says, and fills the rest of the chunk with zeros.
_copy_chunk = statement("cp.async.cg.shared.global [$1], [$2], 16, $3;", types.int32, types.int64, types.int32)
_commit = statement("cp.async.commit_group;")


def _copier(panel: Panel, threads: int) -> Code:
    """`copy(factor, k, stage)`: start to fill a stage from column k on. A thread has one place in every few runs."""
    size, along_k, locate = panel.dtype.itemsize, panel.along_k, device_function(panel.locator())
    per_chunk, plane_depth, plane_bytes = CHUNK // size, panel.plane_depth, panel.plane_bytes
    length, runs = (plane_depth, panel.lines) if along_k else (panel.lines, plane_depth)
    hop = threads * per_chunk // length
    turns, column = ceil_div(runs, hop), device_function(panel.column_finder())

    @device_function
    def copy_chunk(i: int, _: None, args: tuple[int, int, int, int, int, int]) -> None:
        source, pitch, stage, place, runs_left, count = args
        plane, run = i // turns, i % turns * hop
        offset = locate(run, 0) if along_k else locate(0, run)
        if hop <= runs or cuda.threadIdx.x < runs * length // per_chunk:
            target = locate_shared(
                stage + (place ^ offset % SWIZZLE) + offset // SWIZZLE * SWIZZLE + plane * plane_bytes
            )
            _copy_chunk(target, source + run * pitch + plane * RUN, count if run < runs_left else 0)

    copy_chunks = unrolled(panel.planes * turns, copy_chunk)

    def copy(factor: View, k: int, stage: int) -> None:
        run, within = divmod(cuda.threadIdx.x * per_chunk, length)
        line, p, pitch = (run, within, factor.row_stride) if along_k else (within, run, factor.col_stride)
        lines, cols = clamped(factor.rows - line), clamped(factor.cols - k - p)
        source = factor.address + line * factor.row_stride + (column(k) + p) * factor.col_stride
        count = max(min(cols if along_k else lines, per_chunk), 0) * size
        copy_chunks(None, (source, pitch, stage, locate(line, p), lines if along_k else cols, count))

    return device_function(copy)


@dataclass(frozen=True)
class Copying(Feed):
    @property
    def launch(self) -> Launch:
        threads = self.tile.warps * WARP
        return Launch(threads, self.shared_bytes, max(1, REGISTERS // (threads * 256)))

    def product(self) -> Code:
        tile, stages, stage_bytes, depth = self.tile, self.stages, self.stage_bytes, self.tile.a.depth
        copy_a, copy_b = (_copier(panel, tile.warps * WARP) for panel in (tile.a, tile.b))
        zeros, multiply, b_start, end = tile.zeros(), tile.multiplier(), tile.a.bytes, stages * stage_bytes
        await_oldest = statement(f"cp.async.wait_group {stages - 2};")

        @device_function
        def fetch(a: View, b: View, k: int, stage: int) -> None:
            if k < a.cols:
                copy_a(a, k, stage)
                copy_b(b, k, stage + b_start)
            _commit()

        start = self.starter()

        def product(left: View, right: View, grid: Grid, task: Task) -> Any:
            a, b, at_a, at_b = start(left, right, grid, task)
            for ahead in range(stages - 1):
                fetch(a, b, ahead * depth, ahead * stage_bytes)
            sums, stage, vacant = zeros(), 0, end - stage_bytes
            for k in range(0, a.cols, depth):
                await_oldest()
                cuda.syncthreads()
                fetch(a, b, k + (stages - 1) * depth, vacant)
                sums = multiply(sums, stage, at_a, at_b)
                vacant, stage = stage, stage + stage_bytes if stage + stage_bytes < end else 0
            return sums

        return device_function(product)
