"""The cache-blocked GEMM engine, for an output whose rows are contiguous and hold the sums' type.

    for each block of rows, for each block of k:    pack A; all threads share it, from L3
        for each block of columns:                  pack B; each thread keeps its own, in L2
            for each panel of A:                    it stays in L1
                for each panel of B:                one register tile

Only the blocks of k decide how a sum is rounded, so the other two are free to suit the threads.
"""

from typing import Any, NamedTuple

from pyblas.core.views import Matrix, Spec, block, ceil_div, round_up, transposed
from pyblas.cpu.microkernels import Panels, from_line, in_place, multiply_panels
from pyblas.cpu.packing import STEP_MULTIPLE, pack_a, pack_b
from pyblas.cpu.target import A_BLOCK_BYTES, B_BLOCK_BYTES, gemm_scheme, packed_type
from pyblas.cpu.team import Tasks, run_job
from pyblas.cpu.workspace import A_AREA, B_AREA, workspace
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported_as_written

PANELS_PER_TASK = 8  # rows of A: few enough to even out the threads, enough to be worth claiming


class Method(NamedTuple):
    """The length of a block of k, and which factors are packed. The others are read in place."""

    depth: int
    pack_a: bool
    pack_b: bool


@jit
def even_share(count: int, most: int, multiple: int) -> int:
    """The size, a multiple of `multiple`, that cuts `count` evenly into parts of about `most` or less."""
    return round_up(ceil_div(count, ceil_div(count, max(most // multiple, 1) * multiple)), multiple)


@exported_as_written
@generic
def multiply_blocked(alpha: Any, a: Spec, *_: Any) -> Code:
    """`multiply_blocked(alpha, a, b, beta, c, method, threads)`: c = alpha * a @ b + beta * c."""
    packed = packed_type(a.dtype)
    scheme = gemm_scheme(packed)
    mr, nr, group, itemsize = scheme.rows, scheme.cols, scheme.group, scheme.sum.itemsize
    task_rows, one = PANELS_PER_TASK * mr, scheme.sum.scalar(1)

    @jit
    def pack_rows(tasks: Tasks, a: Matrix, rows: int, target: Panels) -> None:
        for task in tasks:
            pack_a(block(a, task * rows, 0, rows, a.cols), from_line(target, task * rows).address)

    @jit
    def multiply_columns(
        tasks: Tasks, alpha: Any, a: Panels, b: Matrix, beta: Any, c: Matrix, nc: int, packs: bool
    ) -> None:
        steps, tasks_per_block = ceil_div(b.rows, group), ceil_div(c.rows, task_rows)
        held, panels = -1, a
        for task in tasks:
            i, j = task % tasks_per_block * task_rows, task // tasks_per_block * nc
            if j != held:
                held, lines = j, transposed(block(b, 0, j, b.rows, nc))
                panels = pack_b(lines, workspace() + B_AREA) if packs else in_place(lines)
            multiply_panels(packed, steps, alpha, from_line(a, i), panels, beta, block(c, i, j, task_rows, nc))

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, method: Method, threads: int) -> None:
        line_bytes = round_up(ceil_div(method.depth, group), STEP_MULTIPLE) * itemsize
        mc = even_share(c.rows, A_BLOCK_BYTES // line_bytes, mr) if method.pack_a else c.rows
        # Narrower blocks spare threads from packing the same columns, but A is read once per block.
        widest = min(B_BLOCK_BYTES // line_bytes, max(ceil_div(c.cols, threads) + nr - 1, 4 * nr))
        nc = even_share(c.cols, widest, nr)
        for i in range(0, c.rows, mc):
            out = block(c, i, 0, mc, c.cols)
            tasks = ceil_div(out.rows, task_rows) * ceil_div(out.cols, nc)
            for p in range(0, a.cols, method.depth):
                lines = block(a, i, p, mc, method.depth)
                panels = in_place(lines)
                if method.pack_a:
                    pitch = round_up(ceil_div(lines.cols, group), STEP_MULTIPLE) * itemsize
                    panels = Panels(workspace() + A_AREA, pitch, itemsize, mr * itemsize, a.conj)
                    rows = round_up(ceil_div(lines.rows, 2 * threads - 1), mr)
                    run_job(pack_rows, ceil_div(lines.rows, rows), threads, (lines, rows, panels))
                right, scale = block(b, p, 0, method.depth, b.cols), one if p else beta
                run_job(multiply_columns, tasks, threads, (alpha, panels, right, scale, out, nc, method.pack_b))

    return multiply
