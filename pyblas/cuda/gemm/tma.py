"""Hopper's feed: one thread has TMA fill a ring of stages, and the other warps only multiply.

Each stage has two barriers, `full` and `empty`. A block stays for many tasks, so that the next
one's stages arrive while the last one is stored. The two blocks of a cluster each fetch half of B for both.
"""

from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.views import Matrix
from pyblas.cuda.gemm.feeds import Feed
from pyblas.cuda.gemm.panels import RUN, Panel
from pyblas.cuda.gemm.schedule import Grid
from pyblas.cuda.kernel import WARP, View
from pyblas.cuda.ptx.basics import asm, fresh_warp, operation, statement
from pyblas.cuda.ptx.memory import CHUNK, locate_shared
from pyblas.cuda.queue import TensorMap
from pyblas.cuda.toolchain import AWAIT_EARLIER, TENSOR_MAP_BYTES, Launch, cuda, device_function
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word

i32 = types.int32
BARRIER = 8  # bytes

await_earlier, _prefetch_map = statement(AWAIT_EARLIER), statement("prefetch.tensormap [$1];", word)
_initialise = statement("mbarrier.init.shared::cta.b64 [$1], $2;", i32, i32)
_publish = statement("fence.mbarrier_init.release.cluster; fence.proxy.async;")
# An arrival does not wait for a warp's earlier loads, and TMA can overtake them.
_end_reads = statement("fence.proxy.async.shared::cta;")
_expect = statement("mbarrier.arrive.expect_tx.shared::cta.b64 _, [$1], $2;", i32, i32)
_await = statement(
    "{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [$1], $2; @!p bra again; }", i32, i32
)
_arrive = statement("mbarrier.arrive.shared::cta.b64 _, [$1];", i32, i32)
_arrive_at = statement(
    "{ .reg .b32 r; mapa.shared::cluster.u32 r, $1, $2; mbarrier.arrive.shared::cluster.b64 _, [r]; }", i32, i32
)
_meet_cluster, _meet_block = statement("barrier.cluster.arrive; barrier.cluster.wait;"), statement("bar.sync 0;")
_FETCH = (
    "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes{} [$1], [$2, {{$3, $4, $5}}], [$6]{};"
)
_fetch, _fetch_for_both = (
    statement(_FETCH.format(*options), i32, word, i32, i32, i32, i32)
    for options in (("", ""), (".multicast::cluster", ", 3"))
)
# Of a block's 384 x 168 registers, the warps that multiply take nearly all.
_shed_registers = statement("setmaxnreg.dec.sync.aligned.u32 56;")
_claim_registers = statement("setmaxnreg.inc.sync.aligned.u32 224;")
_tensor_maps = operation(
    word, [], lambda builder: asm(builder, "cvta.param.u64 $0, tensor_maps;", result=WORD, pure=True)
)


def _box(panel: Panel, sharers: int) -> tuple[int, int]:
    """The bytes in a run, and the runs, that one instruction fetches."""
    return (panel.run, panel.lines // sharers) if panel.along_k else (RUN, panel.plane_depth)


def _fetcher(panel: Panel, sharers: int, index: int) -> Code:
    """`fetch(stage, barrier, matrix, line, k, rank)`: start to fill this block's share of a stage."""
    size, along_k, run, plane_bytes = panel.dtype.itemsize, panel.along_k, panel.run, panel.plane_bytes
    share, fetch_box = panel.lines // sharers, _fetch_for_both if sharers > 1 else _fetch
    boxes, box_bytes = (panel.planes, plane_bytes) if along_k else (share * size // RUN, RUN * panel.plane_depth)
    column = device_function(panel.column_finder())

    def fetch(stage: int, barrier: int, matrix: int, line: int, k: int, rank: int) -> None:
        first, tensor_map = line + rank * share, _tensor_maps() + index * TENSOR_MAP_BYTES
        x, y = (column(k) * size, first) if along_k else (first * size, k)
        for box in range(boxes):
            fetch_box(stage + rank * share * run + box * box_bytes, tensor_map, x + box * RUN, y, matrix, barrier)

    return device_function(fetch)


@dataclass(frozen=True)
class Tma(Feed):
    cluster: int
    resident: int

    @property
    def _moves_registers(self) -> bool:
        return self.tile.warps == 8 and self.tile.registers >= 128

    @property
    def slabs_start(self) -> int:
        return self.stages * (self.stage_bytes + 2 * BARRIER)

    @property
    def launch(self) -> Launch:
        threads = (self.tile.warps + (4 if self._moves_registers else 1)) * WARP
        return Launch(threads, self.shared_bytes, self.resident, self.cluster, tensor_maps=2, waits_itself=True)

    def tensor_maps(self, a: Matrix, b: Matrix, grid: Grid, count: int) -> list[TensorMap]:
        def describe(x: Matrix, panel: Panel, step: int, sharers: int) -> TensorMap:
            length, runs, pitch = (x.cols, x.rows, x.row_stride) if panel.along_k else (x.rows, x.cols, x.col_stride)
            extents = length * x.dtype.itemsize, runs, count if step else 1
            return TensorMap(x.address, extents, (pitch, step or CHUNK), _box(panel, sharers))

        return [describe(a, self.tile.a, grid.a_step, 1), describe(b, self.tile.b, grid.b_step, self.cluster)]

    def _advancer(self) -> Code:
        """`advance(slot, phase)`: the next place in the ring. The phase flips with each turn."""
        last = self.stages - 1
        return device_function(lambda slot, phase: (0, phase ^ 1) if slot == last else (slot + 1, phase))

    def _producer(self) -> Code:
        tile, cluster, stage_bytes, depth = self.tile, self.cluster, self.stage_bytes, self.tile.a.depth
        fetch_a, fetch_b = _fetcher(tile.a, 1, 0), _fetcher(tile.b, cluster, 1)
        find, advance, b_start, spread = self.task_finder(), self._advancer(), tile.a.bytes, tile.spread

        def produce(grid: Grid, full: int, empty: int) -> None:
            slot, phase, rank = 0, 1, cuda.blockIdx.x % cluster
            _prefetch_map(_tensor_maps())
            _prefetch_map(_tensor_maps() + TENSOR_MAP_BYTES)
            for index in range(cuda.blockIdx.x // cluster, grid.tasks, cuda.gridDim.x // cluster):
                task = find(grid, index, rank)
                await_earlier()
                for k in range(task.start, task.stop, depth):
                    stage, barrier = locate_shared(slot * stage_bytes), full + slot * BARRIER
                    _await(empty + slot * BARRIER, phase)
                    _expect(barrier, stage_bytes)
                    fetch_a(stage, barrier, task.matrix if grid.a_step else 0, task.row, k, 0)
                    fetch_b(stage + b_start, barrier, task.matrix if grid.b_step else 0, task.col * spread, k, rank)
                    slot, phase = advance(slot, phase)

        return device_function(produce)

    def _consumer(self, announce: Code, store: Code) -> Code:
        tile, cluster, stage_bytes, depth = self.tile, self.cluster, self.stage_bytes, self.tile.a.depth
        lag = self.tile.lag
        zeros, place, multiply, settle = tile.zeros(), tile.placer(), tile.multiplier(), tile.settler()
        find, advance, arrive = self.task_finder(), self._advancer(), _arrive_at if cluster > 1 else _arrive

        reads_itself = tile.reads_stages

        @device_function
        def release(barrier: int) -> None:
            if reads_itself:
                _end_reads()
            cuda.syncwarp()
            if cuda.threadIdx.x % WARP < cluster:
                arrive(barrier, cuda.threadIdx.x % WARP)

        def consume(grid: Grid, result: Any, warp: int, full: int, empty: int) -> None:
            slot, phase, (at_a, at_b) = 0, 0, place(warp, cuda.threadIdx.x % WARP)
            for index in range(cuda.blockIdx.x // cluster, grid.tasks, cuda.gridDim.x // cluster):
                task, sums, previous = find(grid, index, cuda.blockIdx.x % cluster), zeros(), -1
                await_earlier()
                announce(result, grid, task)
                for _ in range(task.start, task.stop, depth):
                    _await(full + slot * BARRIER, phase)
                    sums = multiply(sums, slot * stage_bytes, at_a, at_b)
                    if previous >= 0 or not lag:
                        release(empty + (previous if lag else slot) * BARRIER)
                    previous = slot
                    slot, phase = advance(slot, phase)
                sums = settle(sums)
                if lag and previous >= 0:
                    release(empty + previous * BARRIER)
                store(result, grid, task, sums)

        return device_function(consume)

    def runner(self, announce: Code, store: Code) -> Code:
        produce, consume, moves_registers = self._producer(), self._consumer(announce, store), self._moves_registers
        stages, warps, cluster, barriers = self.stages, self.tile.warps, self.cluster, self.stages * self.stage_bytes
        meet = _meet_cluster if cluster > 1 else _meet_block

        def run(a: View, b: View, grid: Grid, result: Any) -> None:
            full, empty = locate_shared(barriers), locate_shared(barriers + stages * BARRIER)
            if cuda.threadIdx.x < stages:
                _initialise(full + cuda.threadIdx.x * BARRIER, 1)
                _initialise(empty + cuda.threadIdx.x * BARRIER, warps * cluster)
                _publish()
            meet()
            warp = fresh_warp()
            if warp >= warps:
                if moves_registers:
                    _shed_registers()
                if cuda.threadIdx.x == warps * WARP:
                    produce(grid, full, empty)
            else:
                if moves_registers:
                    _claim_registers()
                consume(grid, result, warp, full, empty)
            if cluster > 1:
                meet()  # no block may leave while its partner can still signal it

        return device_function(run)
