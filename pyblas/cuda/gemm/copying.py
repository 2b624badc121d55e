"""The feed for sm_80 and later: `cp.async` fills a ring of stages, and no value passes through a register."""

from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.views import ceil_div
from pyblas.cuda.gemm.feeds import REGISTERS, Feed
from pyblas.cuda.gemm.panels import Panel
from pyblas.cuda.kernel import WARP, View
from pyblas.cuda.ptx import CHUNK, locate_shared, statement, unrolled
from pyblas.cuda.toolchain import Launch, cuda, device_function
from pyblas.jit.function import Code

# It reads only as many bytes as its last argument says, and fills the rest of the chunk with zeros.
_copy_chunk = statement("cp.async.cg.shared.global [$1], [$2], 16, $3;", types.int32, types.int64, types.int32)
_commit = statement("cp.async.commit_group;")


def _copier(panel: Panel, threads: int) -> Code:
    """`copy(factor, k, stage)`: start to fill a stage from column k on."""
    size, along_k, locate = panel.dtype.itemsize, panel.along_k, device_function(panel.locator())
    per_chunk, plane_depth, plane_bytes = CHUNK // size, panel.plane_depth, panel.plane_bytes
    per_run, chunks = (plane_depth if along_k else panel.lines) // per_chunk, plane_bytes // CHUNK
    turns = ceil_div(chunks, threads)

    @device_function
    def copy_chunk(i: int, _: None, args: tuple[View, int, int, int]) -> None:
        factor, rows, cols, stage = args
        plane, first = i // turns, i % turns * threads
        run, place = first // per_run + cuda.threadIdx.x // per_run, cuda.threadIdx.x % per_run * per_chunk
        line, k = (run, plane * plane_depth + place) if along_k else (place, run)
        inside, left = (line < rows, cols - k) if along_k else (k < cols, rows - line)
        source = factor.address + run * (factor.row_stride if along_k else factor.col_stride) + (k if along_k else line) * size
        if first + threads <= chunks or first + cuda.threadIdx.x < chunks:
            target = locate_shared(stage + plane * plane_bytes + locate(line, k % plane_depth))
            _copy_chunk(target, source, max(min(left, per_chunk), 0) * size if inside else 0)

    copy_chunks = unrolled(panel.planes * turns, copy_chunk)

    def copy(factor: View, k: int, stage: int) -> None:
        rest = View(factor.address + k * factor.col_stride, 0, 0, factor.row_stride, factor.col_stride, 0)
        copy_chunks(None, (rest, min(factor.rows, 1 << 20), min(factor.cols - k, 1 << 20), stage))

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

        def product(a: View, b: View, at_a: int, at_b: int) -> Any:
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
