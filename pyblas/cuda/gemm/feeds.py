"""A feed brings stages of the factors into shared memory, and has a warp's tile multiply each."""

from dataclasses import dataclass
from typing import Any

from pyblas.core.dtypes import INT64
from pyblas.cuda.gemm.schedule import Grid, Task, part, task_finder
from pyblas.cuda.gemm.tiles import WarpTile
from pyblas.cuda.kernel import WARP, View
from pyblas.cuda.ptx.basics import fresh_thread
from pyblas.cuda.ptx.memory import SHARED, vector_reader, vector_writer
from pyblas.cuda.toolchain import Launch, cuda, device_function
from pyblas.jit.function import Code

REGISTERS = 1 << 16  # of a multiprocessor
TASK_BYTES = len(Task._fields) * INT64.itemsize


@dataclass(frozen=True)
class Feed:
    """Here a block does one task, and all its threads both copy and multiply."""

    tile: WarpTile
    stages: int
    banded: bool  # whether only a band of C is computed

    whole_tiles = False  # whether it is slow on a tile that crosses an edge

    @property
    def stage_bytes(self) -> int:
        return self.tile.a.bytes + self.tile.b.bytes

    @property
    def slabs_start(self) -> int:
        return 0

    @property
    def shared_bytes(self) -> int:
        slabs_end = self.slabs_start + self.tile.warps * self.tile.slabs.bytes
        return max(self.stages * self.stage_bytes, slabs_end) + TASK_BYTES

    @property
    def launch(self) -> Launch:
        raise NotImplementedError

    def task_finder(self) -> Code:
        tile = self.tile
        return task_finder(
            tile.a.lines, tile.b.lines // tile.spread, self.launch.cluster, self.whole_tiles, self.banded
        )

    def recaller(self) -> Code:
        """`recall()`: the block's task. It waits at the end of shared memory, since registers are scarce."""
        read, at = vector_reader(INT64, len(Task._fields), SHARED), self.shared_bytes - TASK_BYTES
        return device_function(lambda: Task(*read(at)))

    def starter(self) -> Code:
        """`start(a, b, grid, task)`: the block's part of each factor, and the thread's place in each one's stage."""
        place, spread = self.tile.placer(), self.tile.spread

        def start(a: View, b: View, grid: Grid, task: Task) -> tuple[View, View, int, int]:
            at_a, at_b = place(*divmod(fresh_thread(), WARP))
            return part(a, grid.a_step, task, task.row), part(b, grid.b_step, task, task.col * spread), at_a, at_b

        return device_function(start)

    def product(self) -> Code:
        """`product(a, b, grid, task)`: a thread's sums."""
        raise NotImplementedError

    def runner(self, announce: Code, store: Code) -> Code:
        """`run(a, b, grid, result)`: a block's tasks.

        Each begins with `announce(result, grid, task)`, and ends in `store(result, grid, task, sums)`.
        """
        find, recall, product = self.task_finder(), self.recaller(), self.product()
        is_alone = self.launch.resident == 1
        keep, at = vector_writer(INT64, len(Task._fields), SHARED), self.shared_bytes - TASK_BYTES

        def run(a: View, b: View, grid: Grid, result: Any) -> None:
            task = find(grid, cuda.blockIdx.x, 0)
            if cuda.threadIdx.x == 0:
                keep(at, task[:])
            if is_alone:  # or else the other blocks hide the wait
                announce(result, grid, task)
            cuda.syncthreads()
            sums = product(a, b, grid, task)
            cuda.syncthreads()
            store(result, grid, recall(), sums)

        return device_function(run)
