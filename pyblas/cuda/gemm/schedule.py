"""The tasks of a product: one per tile of C, split of k and matrix of a batch."""

from functools import cache
from typing import NamedTuple

from pyblas.cuda.kernel import View
from pyblas.cuda.ptx.basics import divide
from pyblas.cuda.toolchain import device_function, for_kernels
from pyblas.jit.function import Code, jit

STRIP = 8  # tasks run down so many tiles before they move across, so that they share factors in L2


class Grid(NamedTuple):
    """The blocks of a cluster share one task, whose tile is as tall as theirs together."""

    rows: int
    cols: int
    depth: int
    low: int  # the band of C that is computed: see `Product`
    high: int
    down: int
    across: int
    splits: int
    length: int  # of a split
    tasks: int
    a_step: int  # the bytes from one matrix of a batch to the next
    b_step: int
    c_step: int  # each split has a matrix of its own


class Task(NamedTuple):
    """One block's work. Its tile starts at (row, col), but it stores only from (top, left) on."""

    matrix: int  # of the factors
    output: int
    start: int  # along k
    stop: int
    row: int
    col: int
    top: int
    left: int


@jit
def reached(rows: int, cols: int, low: int, high: int, top: int, height: int, width: int) -> tuple[int, int]:
    """The first tile that meets the band, and how many do, in the row of tiles that starts at `top`."""
    first = max(top + low, 0) // width
    return first, max(min(min(top + height, rows) + high, cols) + width - 1, first * width) // width - first


@cache
def task_finder(rows: int, cols: int, cluster: int, whole: bool, banded: bool) -> Code:
    """`find(grid, index, rank)`. For `whole` tiles, one that would cross an edge moves back.

    The tiles of a triangle fill a grid nearly, if each of its rows has one from the top and then one from the bottom.
    """
    height, span = rows * cluster, for_kernels(reached)

    @device_function
    def unfolded(grid: Grid, i: int, j: int) -> tuple[int, int]:
        last = (grid.rows - 1) // height
        first, count = span(grid.rows, grid.cols, grid.low, grid.high, i * height, height, cols)
        if j < count:
            return i, first + j
        start, more = span(grid.rows, grid.cols, grid.low, grid.high, (last - i) * height, height, cols)
        return (last - i, start + j - count) if j - count < more and 2 * i != last else (last + 1, 0)

    def find(grid: Grid, index: int, rank: int) -> Task:
        output, tile = divide(index, grid.down * grid.across)
        matrix, split = divide(output, grid.splits)
        strip, place = divide(tile, STRIP * grid.across)
        j, i = divide(place, min(STRIP, grid.down - strip * STRIP))
        i, j = unfolded(grid, strip * STRIP + i, j) if banded else (strip * STRIP + i, j)
        top, left, start = i * height + rank * rows, j * cols, split * grid.length
        stop = start if banded and i * height >= grid.rows else min(start + grid.length, grid.depth)
        row = max(min(top, grid.rows - rows), 0) if whole else top
        col = max(min(left, grid.cols - cols), 0) if whole else left
        return Task(matrix, output, start, stop, row, col, top, left)

    return device_function(find)


@device_function
def part(x: View, step: int, task: Task, line: int) -> View:
    """A task's columns of a factor, from that line on."""
    address = x.address + task.matrix * step + line * x.row_stride + task.start * x.col_stride
    return View(address, x.rows - line, task.stop - task.start, x.row_stride, x.col_stride, x.conj)
