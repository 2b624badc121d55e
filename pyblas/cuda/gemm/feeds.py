"""A feed brings stages of the factors into shared memory, and has a warp's tile multiply each."""

from dataclasses import dataclass
from typing import Any

from pyblas.cuda.gemm.schedule import Grid, part, task_finder
from pyblas.cuda.gemm.tiles import WarpTile
from pyblas.cuda.kernel import WARP, View
from pyblas.cuda.ptx.basics import fresh_block, fresh_thread
from pyblas.cuda.toolchain import Launch, cuda, device_function
from pyblas.jit.function import Code

REGISTERS = 1 << 16  # of a multiprocessor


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
        return max(self.stages * self.stage_bytes, self.slabs_start + self.tile.warps * self.tile.slabs.bytes)

    @property
    def launch(self) -> Launch:
        raise NotImplementedError

    def task_finder(self) -> Code:
        tile = self.tile
        return task_finder(
            tile.a.lines, tile.b.lines // tile.spread, self.launch.cluster, self.whole_tiles, self.banded
        )

    def starter(self) -> Code:
        """`start(a, b, grid)`: the block's part of each factor, and the thread's place in each one's stage.

        A second call works them out anew, so that they need not be kept in registers.
        """
        find, place, spread = self.task_finder(), self.tile.placer(), self.tile.spread

        def start(a: View, b: View, grid: Grid) -> tuple[View, View, int, int]:
            task, (at_a, at_b) = find(grid, fresh_block(), 0), place(*divmod(fresh_thread(), WARP))
            return part(a, grid.a_step, task, task.row), part(b, grid.b_step, task, task.col * spread), at_a, at_b

        return device_function(start)

    def product(self) -> Code:
        """`product(a, b, grid)`: a thread's sums."""
        raise NotImplementedError

    def runner(self, store: Code) -> Code:
        """`run(a, b, grid, result)`: a block's tasks, each of which ends in `store(result, grid, task, sums)`."""
        find, product = self.task_finder(), self.product()

        def run(a: View, b: View, grid: Grid, result: Any) -> None:
            sums = product(a, b, grid)
            cuda.syncthreads()
            store(result, grid, find(grid, fresh_block(), 0), sums)

        return device_function(run)
