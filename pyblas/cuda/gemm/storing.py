"""From a warp's sums to C, edges and epilogue included, for every instruction.

Each slab passes through shared memory, so that neighbouring lanes write neighbouring elements.
"""

from functools import cache
from typing import Any, NamedTuple

from numba import int32

from pyblas.core.views import ceil_div
from pyblas.cuda.epilogue import Epilogue, group_rule
from pyblas.cuda.gemm.feeds import Feed
from pyblas.cuda.gemm.panels import RUN
from pyblas.cuda.gemm.schedule import Grid, Task
from pyblas.cuda.gemm.tiles import Slabs
from pyblas.cuda.kernel import WARP
from pyblas.cuda.ptx.basics import clamped, fresh_thread, fresh_warp, unrolled
from pyblas.cuda.ptx.memory import GLOBAL, SHARED, prefetch, vector_reader, vector_writer
from pyblas.cuda.toolchain import cuda, device_function
from pyblas.jit.function import Code

BATCH = 4  # loads of old values that a lane has in flight. None can pass a store


class Window(NamedTuple):
    """A warp's tile of c. Counting from its corner, the task owns the rows top:bottom and the columns left:right."""

    address: int
    row_stride: int
    col_stride: int
    row: int
    col: int
    top: int
    bottom: int
    left: int
    right: int
    low: int  # and of those, the elements whose column less their row is from low to high
    high: int


@device_function
def _within(index: int, start: int, stop: int) -> bool:
    return (int32(start) <= int32(index)) & (int32(index) < int32(stop))


@cache
def _slab_storer(slabs: Slabs, epilogue: Epilogue, count: int, banded: bool) -> Code:
    """`store(parameters, area, lane, window, i, j, whole)`: the slab at (i, j), `count` elements at a time."""
    total, output, reads = epilogue.total, epilogue.output, epilogue.reading()
    finish = group_rule(epilogue, count, late=True)
    read_sums, read_old = vector_reader(total, count, SHARED), vector_reader(output, count, GLOBAL, epilogue.aligned)
    write, zero, kind = vector_writer(output, count, GLOBAL, epilogue.aligned), output.scalar(0), output.numba
    _, rows, cols, row_step, pitch = slabs
    turns, size, itemsize = ceil_div(rows * cols, WARP * count), total.itemsize, output.itemsize
    batch = min(BATCH * (2 if count * itemsize <= 4 and turns > 8 else 1), turns)
    is_even = rows * cols % (WARP * count) == 0

    @device_function
    def locate(turn: int, lane: int, c: Window, i: int, j: int, whole: bool) -> tuple[int, int, int, int, bool]:
        """The row, column and address in c, the offset in the slab, and whether the element is to be stored."""
        down = turn * WARP * count // cols + lane * count // cols
        across = turn * WARP * count % cols + lane * count % cols
        row, col = i + down * row_step, j + across
        address = c.address + row * c.row_stride + col * (c.col_stride if count == 1 else itemsize)
        inside = _within(row, c.top, c.bottom) & _within(col, c.left, c.right)
        owned = whole | inside & (not banded or _within(col - row, c.low, c.high + 1))
        return c.row + row, c.col + col, address, down * pitch + across * size, owned & (is_even | (down < rows))

    @device_function
    def read_turn(turn: int, _: None, args: Any) -> None:
        lane, c, i, j, whole, olds, first = args[2:]
        address, owned = locate(first + turn, lane, c, i, j, whole)[2::2]
        if owned:
            old = read_old(address)
            for e in range(count):
                olds[turn, e] = old[e]

    @device_function
    def write_turn(turn: int, _: None, args: Any) -> None:
        parameters, area, lane, c, i, j, whole, olds, first = args
        row, col, address, offset, owned = locate(first + turn, lane, c, i, j, whole)
        if owned:
            write(address, finish((parameters, read_sums(area + offset), olds[turn], row, col)))

    read_batch, write_batch = unrolled(batch, read_turn), unrolled(batch, write_turn)

    def store(parameters: Any, area: int, lane: int, c: Window, i: int, j: int, whole: bool) -> None:
        olds = cuda.local.array((batch, count), kind)
        for first in range(0, turns, batch):
            args = parameters, area, lane, c, i, j, whole, olds, first
            for turn in range(batch):
                for e in range(count):
                    olds[turn, e] = zero
            if reads(parameters):
                read_batch(None, args)
            write_batch(None, args)

    return device_function(store)


def announcer(feed: Feed, epilogue: Epilogue, count: int) -> Code:
    """`announce((parameters, c), grid, task)`: ask L2 for the old values of a tile, if they will be read."""
    if count == 1:
        return device_function(lambda result, grid, task: None)
    reads, size, threads = epilogue.reading(), epilogue.output.itemsize, feed.tile.warps * WARP
    rows, per_row = feed.tile.a.lines, ceil_div(feed.tile.b.lines // feed.tile.spread * size, RUN)

    def announce(result: Any, grid: Grid, task: Task) -> None:
        parameters, c = result
        for i in range(cuda.threadIdx.x, rows * per_row if reads(parameters) else 0, threads):
            row, offset = task.top + i // per_row, task.left * size + i % per_row * RUN
            if row < c.rows and offset < c.cols * size:
                prefetch(c.address + task.output * grid.c_step + row * c.row_stride + offset)

    return device_function(announce)


def storer(feed: Feed, epilogue: Epilogue, count: int) -> Code:
    """`store((parameters, c), grid, task, sums)`"""
    tile, slabs, reads, banded = feed.tile, feed.tile.slabs, epilogue.reading(), feed.banded
    corner, find, write_slab = tile.corner(), tile.slab_finder(), tile.slab_writer()
    store_slab, start, spread = _slab_storer(slabs, epilogue, count, banded), feed.slabs_start, tile.spread
    slab_count, slab_bytes, rows, cols = slabs.count, slabs.bytes, tile.rows, tile.cols // spread

    @device_function
    def pass_on(slab: int, _: None, args: Any) -> None:
        parameters, sums, window, area, lane, whole = args
        i, j, offset = find(slab, lane)
        write_slab(sums, slab, area + offset)
        cuda.syncwarp()
        store_slab(parameters, area, lane, window, i, j, whole)
        cuda.syncwarp()

    pass_all_on = unrolled(slab_count, pass_on)

    def store(result: Any, grid: Grid, task: Task, sums: Any) -> None:
        (parameters, c), warp = result, fresh_warp()
        (i, j), area = corner(warp), start + warp * slab_bytes
        row, col = task.row + i, task.col + j // spread
        address = c.address + task.output * grid.c_step + row * c.row_stride + col * c.col_stride
        top, bottom, left = clamped(task.top - row), clamped(c.rows - row), clamped(task.left - col)
        right = clamped(c.cols - col)
        low, high = clamped(grid.low + row - col), clamped(grid.high + row - col)
        window = Window(address, c.row_stride, c.col_stride, row, col, top, bottom, left, right, low, high)
        in_band = not banded or (low <= 1 - rows and high >= cols - 1)
        # The common case gets code of its own, with no test in it.
        if max(top, left) <= 0 and bottom >= rows and right >= cols and in_band and not reads(parameters):
            pass_all_on(None, (parameters, sums, window, area, fresh_thread() % WARP, True))
        elif bottom > 0 and right > 0:
            for slab in range(slab_count):
                pass_on(slab, None, (parameters, sums, window, area, fresh_thread() % WARP, False))

    return device_function(store)
