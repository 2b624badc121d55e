"""The tasks of a product: one per tile of C, split of k and matrix of a batch."""

from functools import cache
from typing import NamedTuple

from pyblas.cuda.kernel import View
from pyblas.cuda.ptx import divide
from pyblas.cuda.toolchain import device_function
from pyblas.jit.function import Code

BAND = 8  # tasks run down so many tiles before they move across, so that they share factors in L2


class Grid(NamedTuple):
    """The blocks of a cluster share one task, whose tile is as tall as theirs together."""

    rows: int
    cols: int
    depth: int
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


@cache
def task_finder(rows: int, cols: int, cluster: int, whole: bool) -> Code:
    """`find(grid, index, rank)`. For `whole` tiles, one that would cross an edge moves back."""

    def find(grid: Grid, index: int, rank: int) -> Task:
        output, tile = divide(index, grid.down * grid.across)
        matrix, split = divide(output, grid.splits)
        band, place = divide(tile, BAND * grid.across)
        j, i = divide(place, min(BAND, grid.down - band * BAND))
        top, left, start = ((band * BAND + i) * cluster + rank) * rows, j * cols, split * grid.length
        row = max(min(top, grid.rows - rows), 0) if whole else top
        col = max(min(left, grid.cols - cols), 0) if whole else left
        return Task(matrix, output, start, min(start + grid.length, grid.depth), row, col, top, left)

    return device_function(find)


@device_function
def part(x: View, step: int, task: Task, line: int) -> View:
    """A task's columns of a factor, from that line on."""
    address = x.address + task.matrix * step + line * x.row_stride + task.start * x.col_stride
    return View(address, x.rows - line, task.stop - task.start, x.row_stride, x.col_stride, x.conj)
