"""Matrix times vector: how it is cut into runs, and shared among threads."""

from typing import Any

from pyblas.core.dtypes import sum_type, total_type
from pyblas.core.events import report_kernel
from pyblas.core.views import Matrix, Spec, block, ceil_div, dense, elements, round_up
from pyblas.cpu.elementwise import update
from pyblas.cpu.lines import LINES, SLACK, sums_of
from pyblas.cpu.target import CACHE_LINE
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import (
    BYTES_PER_THREAD,
    MOST_SPLITS,
    PARTIALS_PER_THREAD,
    RUN_BYTES,
    SHARED_BYTES,
    run_length,
)
from pyblas.cpu.workspace import A_AREA, B_AREA, SUMS_AREA, SUMS_BYTES, workspace
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written

GRAIN = 8  # rows that go to one thread together
# Threads share the columns instead if there are few rows, or if that leaves them longer runs of memory.
FEW_ROWS, SPLIT_COLUMNS = 64, 32
CACHED_SUMS = 32 << 10  # bytes, for the rows that are taken together, which stay in L1


@exported_as_written
@generic
def gemv(alpha: Any, a: Spec, *_: Any) -> Code:
    """`gemv(alpha, a, x, beta, y)`: y = alpha * a @ x + beta * y, for an a that is not empty."""
    kind, total, itemsize, run = sum_type(a.dtype), total_type(a.dtype), a.dtype.itemsize, run_length(a.dtype)
    most_rows, parts = CACHED_SUMS // kind.itemsize, kind.parts
    narrow, wide = kind.real, total.real
    one, zero = wide.scalar(1), wide.scalar(0)

    @jit
    def add_sums(address: int, rows: int, is_first: bool) -> Matrix:
        """Add them to this thread's totals. Complex ones are taken as twice as many reals, which is quicker."""
        totals = dense(wide, workspace() + A_AREA, rows * parts, 1)
        update(one, elements(dense(narrow, address, rows * parts, 1)), zero if is_first else one, elements(totals))
        return dense(total, totals.address, rows, 1)

    @outlined
    def serial(alpha: Any, a: Matrix, x: Matrix, beta: Any, y: Matrix, along: bool) -> None:
        sums = dense(kind, workspace() + B_AREA + 2 * RUN_BYTES, a.rows, 1)
        for p in range(0, a.cols, run):
            sums_of(block(a, 0, p, a.rows, run), block(x, p, 0, run, 1), along, sums.address)
            if a.cols <= run:
                return update(alpha, elements(sums), beta, elements(y))
            totals = add_sums(sums.address, a.rows, p == 0)
        return update(alpha, elements(totals), beta, elements(y))

    @jit
    def rows_of(a: Matrix, task: int, count: int) -> Matrix:
        start = a.rows // GRAIN * task // count * GRAIN
        stop = a.rows // GRAIN * (task + 1) // count * GRAIN if task + 1 < count else a.rows
        return block(a, start, 0, stop - start, a.cols)

    @jit
    def share_rows(
        tasks: Tasks, alpha: Any, a: Matrix, x: Matrix, beta: Any, y: Matrix, count: int, along: bool
    ) -> None:
        for task in tasks:
            serial(alpha, rows_of(a, task, count), x, beta, rows_of(y, task, count), along)

    @jit
    def share_columns(tasks: Tasks, a: Matrix, x: Matrix, cols: int, partials: Matrix, along: bool) -> None:
        for task in tasks:
            sums = partials.address + task * partials.col_stride
            sums_of(block(a, 0, task * cols, a.rows, cols), block(x, task * cols, 0, cols, 1), along, sums)

    @jit
    def add_partials(tasks: Tasks, alpha: Any, partials: Matrix, beta: Any, y: Matrix, count: int) -> None:
        for task in tasks:
            part = rows_of(partials, task, count)
            for split in range(part.cols):
                totals = add_sums(part.address + split * part.col_stride, part.rows, split == 0)
            update(alpha, elements(totals), beta, elements(rows_of(y, task, count)))

    def multiply(alpha: Any, a: Matrix, x: Matrix, beta: Any, y: Matrix) -> None:
        report_kernel("gemv")
        along = a.rows > 1 and a.row_stride == itemsize and (a.col_stride != itemsize or a.cols == 1)
        work, grains = float(a.rows) * a.cols * itemsize, max(a.rows // GRAIN, 1)
        if work < SHARED_BYTES and a.rows <= most_rows:
            return serial(alpha, a, x, beta, y, along)
        threads, pitch = threads_for(work, BYTES_PER_THREAD), round_up(a.rows * kind.itemsize + SLACK, CACHE_LINE)
        if a.rows > (min(most_rows, 2 * a.cols) if along else FEW_ROWS) or ceil_div(a.cols, run) * pitch > SUMS_BYTES:
            count = min(round_up(ceil_div(a.rows, most_rows - 2 * GRAIN), threads), grains)
            return run_job(share_rows, count, threads, (alpha, a, x, beta, y, count, along))
        most = MOST_SPLITS if a.rows <= FEW_ROWS or a.cols > MOST_SPLITS * 8 * SPLIT_COLUMNS else MOST_SPLITS // 4
        splits = min(int(work / BYTES_PER_THREAD / 2), ceil_div(a.cols, SPLIT_COLUMNS), most)
        cols = min(round_up(ceil_div(a.cols, splits), LINES), run)
        partials = Matrix(kind, workspace() + SUMS_AREA, a.rows, ceil_div(a.cols, cols), kind.itemsize, pitch, False)
        run_job(share_columns, partials.cols, threads, (a, x, cols, partials, along))
        count = min(threads, grains, threads_for(float(partials.cols) * pitch, PARTIALS_PER_THREAD))
        return run_job(add_partials, count, count, (alpha, partials, beta, y, count))

    return multiply
