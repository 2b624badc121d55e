"""The cache-blocked GEMM engine, for an output whose rows are contiguous and hold the sums' type.

    for each block of rows, for each block of k:    pack A; all threads share it, from L3
        for each block of columns:                  pack B; each thread keeps its own, in L2
            for each panel of A:                    it stays in L1
                for each panel of B:                one register tile

Only the blocks of k decide how a sum is rounded, so the other two are free to suit the threads.
"""

from typing import Any, NamedTuple

from pyblas.core.dtypes import INT32
from pyblas.core.views import Matrix, Spec, block, ceil_div, dense, round_up, transposed
from pyblas.cpu.microkernels import multiply_band, multiply_panels
from pyblas.cpu.packing import pack, packed_at, shift_of
from pyblas.cpu.panels import Panels, band_from, from_line, in_place, panels_at
from pyblas.cpu.streaming import stream_panels
from pyblas.cpu.target import Scheme
from pyblas.cpu.team import Tasks, run_job, run_long_job
from pyblas.cpu.workspace import A_AREA, B_AREA, workspace
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported_as_written
from pyblas.jit.system import spill

PANELS_PER_TASK = 8  # rows of A: few enough to even out the threads, enough to be worth claiming
MOST_TASK_ROWS, TASKS_PER_THREAD = 64, 4
LONG_JOB = 1 << 19  # vector multiply-adds per thread, about 100 microseconds, from which threads help each other


class Method(NamedTuple):
    """The most rows and columns of a block, its length along k, and which plain factors get packed."""

    rows: int
    cols: int
    depth: int
    pack_a: bool
    pack_b: bool


class Grid(NamedTuple):
    """The most rows and columns of a task, and the band of the output that is wanted, or None."""

    rows: int
    cols: int
    band: Any


@jit
def even_share(count: int, most: int, multiple: int) -> int:
    """The size, a multiple of `multiple`, that cuts `count` evenly into parts of about `most` or less."""
    most = max(most // multiple, 1) * multiple
    return round_up(count if count <= most else ceil_div(count, ceil_div(count, most)), multiple)


def _b_reader(scheme: Scheme, is_packed: bool, needs_sums: bool) -> Code:
    """`read(lines, packs)`: a block's columns as panels."""
    layout, nr, word, step = scheme.right, scheme.cols, scheme.right.word, scheme.cols * scheme.right.word
    one, zero = INT32.scalar(1), INT32.scalar(0)
    if is_packed:
        return jit(lambda lines, packs: Panels(lines.address, lines.row_stride, word, step, False, 0))
    if not needs_sums:
        return jit(lambda lines, packs: packed_at(layout, lines, workspace() + B_AREA) if packs else in_place(lines))

    @jit
    def with_sums(lines: Matrix, packs: bool) -> Panels:
        panels, ones = packed_at(layout, lines, workspace() + B_AREA), Panels(spill(0x01010101), 0, 0, 0, False, 0)
        for j in range(0, lines.rows, nr):
            panel = from_line(panels, j)
            multiply_panels(scheme, lines.cols, one, ones, panel, zero, dense(INT32, panel.address - 4 * nr, 1, nr))
        return panels

    return with_sums


@generic
def _rows_met(band: Any, *_: Any) -> Code:
    """`_rows_met(band, c, j, cols, mr)`: the start and stop of the rows that some columns have in a band, if any."""
    if band is None:
        return lambda band, c, j, cols, mr: (0, c.rows)
    return lambda band, c, j, cols, mr: (
        max(j - band.high, 0) // mr * mr,
        min(min(j + cols, c.cols) - band.low, c.rows),
    )


@exported_as_written
@generic
def multiply_blocked(scheme: Scheme, alpha: Any, a: Spec, b: Spec, *rest: Any) -> Code:
    """`multiply_blocked(scheme, alpha, a, b, beta, c, method, threads, band)`: c = alpha * a @ b + beta * c.

    Unless `band` is None, only the elements in it are computed.
    """
    mr, nr, left, one = scheme.rows, scheme.cols, scheme.left, scheme.sum.scalar(1)
    task_rows, shift = min(PANELS_PER_TASK * mr, round_up(MOST_TASK_ROWS, mr)), shift_of(a.dtype, left)
    read_b = _b_reader(scheme, b.dtype.packed, shift != 0)
    later_shift = 0 if b.dtype.packed else shift  # the sums of a b that is packed ahead cover all of k
    long_job = float(LONG_JOB * scheme.products)
    if rest[-1] is None:
        whole = stream_panels if b.dtype.packed and scheme.instruction != "amx" else multiply_panels
        by_panels: Code = jit(lambda scheme, k, alpha, a, b, beta, c, band: whole(scheme, k, alpha, a, b, beta, c))
        shifted: Code = jit(lambda band, i, j: None)
    else:
        by_panels, shifted = multiply_band, band_from

    @jit
    def pack_rows(tasks: Tasks, a: Matrix, rows: int, target: Panels) -> None:
        for task in tasks:
            pack(left, block(a, task * rows, 0, rows, a.cols), from_line(target, task * rows))

    @jit
    def tasks_at(c: Matrix, j: int, grid: Grid) -> tuple[int, int, int]:
        """The start and stop of the rows of a block of columns, and how many tasks they make."""
        start, stop = _rows_met(grid.band, c, j, grid.cols, mr)
        return start, stop, ceil_div(max(stop - start, 0), grid.rows)

    @jit
    def multiply_columns(
        tasks: Tasks, alpha: Any, a: Panels, b: Matrix, beta: Any, c: Matrix, grid: Grid, packs: bool
    ) -> None:
        j, first, start, stop, count, panels = -grid.cols, 0, 0, 0, 0, a
        for task in tasks:
            if task < first:
                j, first, count = -grid.cols, 0, 0
            while task >= first + count:
                j, first = j + grid.cols, first + count
                start, stop, count = tasks_at(c, j, grid)
                if task < first + count:
                    panels = read_b(transposed(block(b, 0, j, b.rows, grid.cols)), packs)
            i = start + (task - first) * grid.rows
            out = block(c, i, j, min(grid.rows, stop - i), grid.cols)
            by_panels(scheme, b.rows, alpha, from_line(a, i), panels, beta, out, shifted(grid.band, i, j))

    def multiply(
        scheme: Scheme, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, method: Method, threads: int, band: Any
    ) -> None:
        mc = even_share(c.rows, method.rows, mr) if method.pack_a else c.rows
        # Narrower blocks spare threads from packing the same columns, but A is read once per block.
        nc = even_share(c.cols, min(method.cols, max(ceil_div(c.cols, threads) + nr - 1, 4 * nr)), nr)
        area = float(mc) * c.cols / threads
        rows = mc if threads == 1 else min(task_rows, round_up(int(area / nc / TASKS_PER_THREAD) + 1, mr))
        for i in range(0, c.rows, mc):
            out, grid, tasks = block(c, i, 0, mc, c.cols), Grid(rows, nc, shifted(band, i, 0)), 0
            for j in range(0, c.cols, nc):
                tasks += tasks_at(out, j, grid)[2]
            for p in range(0, a.cols, method.depth):
                lines = block(a, i, p, mc, method.depth)
                panels = in_place(lines)
                if method.pack_a:
                    panels = panels_at(left, workspace() + A_AREA, lines.cols, a.conj, later_shift if p else shift)
                    share = round_up(ceil_div(lines.rows, threads), mr)
                    run_job(pack_rows, ceil_div(lines.rows, share), threads, (lines, share, panels))
                right, scale = block(b, p, 0, method.depth, b.cols), one if p else beta
                arguments = alpha, panels, right, scale, out, grid, method.pack_b
                run_long_job(multiply_columns, tasks, threads, arguments, area * lines.cols > long_job)

    return multiply
