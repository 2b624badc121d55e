"""Matrix times vector, along whichever axis of the matrix is contiguous."""

from dataclasses import replace
from typing import Any

from pyblas.core.dtypes import DType, sum_type, total_type
from pyblas.core.events import report_kernel
from pyblas.core.views import Matrix, Spec, block, ceil_div, dense, elements, moved, round_up, transposed
from pyblas.cpu.elements import fetch_line, lead, load, store
from pyblas.cpu.elementwise import update
from pyblas.cpu.inner import inner_product, line_products
from pyblas.cpu.microkernels import panel_multiplier
from pyblas.cpu.panels import in_place
from pyblas.cpu.target import CACHE_LINE, Scheme
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.tiles import add_outer, update_tile, zeros
from pyblas.cpu.vectors import (
    BYTES_PER_THREAD,
    MOST_SPLITS,
    PARTIALS_PER_THREAD,
    RUN_BYTES,
    SHARED_BYTES,
    contiguous,
    run_length,
)
from pyblas.cpu.workspace import A_AREA, B_AREA, SUMS_AREA, SUMS_BYTES, workspace
from pyblas.cpu.knobs import knob
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written
from pyblas.jit.machine import HOST
from pyblas.jit.system import repeat, stack

ROWS = 8  # real rows that share each load of x, and the sums across their lanes
COLUMNS = 8  # columns that share each update of the sums
SLACK = 64  # bytes that `line_products` may write past the sums
GRAIN = 8  # rows that go to one thread together
# Threads share the columns instead if there are few rows, or if that leaves them longer runs of memory.
FEW_ROWS, SPLIT_COLUMNS = 64, 32
CACHED_SUMS = 32 << 10  # bytes, for the rows that are taken together, which stay in L1


@jit
def _period(stride: int, vector_bytes: int) -> int:
    """How many lines apart are those that lie alike against a vector's alignment; or 1 if they are short.

    Such lines are taken together, so that all their loads can be aligned.
    """
    return max(vector_bytes // (stride & -stride), 1) if abs(stride) >= knob(11) else 1


@jit
def _every(a: Matrix, first: int, period: int) -> Matrix:
    """a[first::period], as far as a kernel reads it."""
    address = a.address + first * a.row_stride
    return Matrix(a.dtype, address, ROWS, a.cols, period * a.row_stride, a.col_stride, a.conj)


def by_rows(matrix: DType, vector: DType) -> Code:
    """`multiply(a, x, sums)`: put one run of a @ x at the address `sums`, as inner products."""
    several, single = line_products(Scheme(matrix, vector, ROWS // matrix.parts, 1)), inner_product(matrix, vector)
    kind, vector_bytes = sum_type(matrix), Scheme(matrix, vector, 1, 1).lanes * matrix.itemsize

    @jit
    def multiply(a: Matrix, x: Matrix, sums: int) -> None:
        factors = Matrix(vector, contiguous(x, 0), 1, x.rows, 0, vector.itemsize, x.conj)
        stage = stack(32)
        if a.col_stride == matrix.itemsize and a.rows > 2:
            period, start = _period(a.row_stride, vector_bytes), 0
            while period > 1 and start + period * ROWS <= a.rows:
                for first in range(start, start + period):
                    several(_every(a, first, period), factors, stage, 0)
                    for i in range(ROWS):
                        store(kind, sums, (first + i * period) * kind.itemsize, load(kind, stage, i * kind.itemsize))
                start += period * ROWS
            return several(block(a, start, 0, a.rows, a.cols), factors, sums + start * kind.itemsize, 0)
        for i in range(a.rows):
            row = contiguous(transposed(block(a, i, 0, 1, a.cols)), 1)
            store(kind, sums, i * kind.itemsize, single(row, a.conj, factors.address, x.conj, a.cols))
        return None

    return multiply


def _column_adder(scheme: Scheme) -> Code:
    """`add(a, x, sums, row, count, ahead)`: add `COLUMNS` columns to one tile of the sums."""
    empty, one, itemsize, sum_size = zeros(scheme), scheme.sum.scalar(1), scheme.b.itemsize, scheme.sum.itemsize
    lines = ceil_div(scheme.cols * itemsize, CACHE_LINE)

    @jit
    def add_column(p: int, tile: Any, a: Matrix, x: Matrix, row: int, count: Any, ahead: int) -> Any:
        column = a.address + p * a.col_stride
        repeat(lines, fetch_line, column, row * itemsize + ahead)
        return add_outer(tile, x.address + p * x.row_stride, 0, 0, 1, column, row * itemsize, count)

    @jit
    def add(a: Matrix, x: Matrix, sums: int, row: int, count: Any, ahead: int) -> None:
        tile = repeat(COLUMNS, add_column, empty(), a, x, row, count, ahead)
        update_tile(tile, one, x.conj, a.conj, one, sums + row * sum_size, 0, 1, count, None)

    return add


def by_columns(matrix: DType, vector: DType) -> Code:
    """`by_rows` as a sum of columns: x is the only row of a GEMM's left factor."""
    scheme, kind, cached = Scheme(vector, matrix, 1, 4, is_doubled=True), sum_type(matrix), HOST.l1
    by_tiles, height, lanes, one, zero = (
        panel_multiplier(scheme),
        scheme.cols,
        scheme.lanes,
        kind.scalar(1),
        kind.scalar(0),
    )
    add_tile, add_vector = _column_adder(scheme), _column_adder(replace(scheme, vectors=1))

    itemsize, vector_bytes = matrix.itemsize, lanes * matrix.itemsize

    @jit
    def add_all(columns: Matrix, x: Matrix, sums: int, head: int, ahead: int) -> None:
        whole = head + (columns.rows - head) // height * height
        if head:
            add_vector(columns, x, sums, 0, head, ahead)
        for row in range(head, whole, height):
            add_tile(columns, x, sums, row, None, ahead)
        for row in range(whole, columns.rows, lanes):
            add_vector(columns, x, sums, row, columns.rows - row, ahead)

    @outlined
    def sweep(a: Matrix, x: Matrix, sums: int) -> None:
        """Read a few long columns at a time, from end to end."""
        most, start = _period(a.col_stride, vector_bytes), 0
        while start < a.cols:
            period = most if start + most * COLUMNS <= a.cols else 1
            for p in range(start, start + period):
                columns, factors = transposed(_every(transposed(a), p, period)), _every(x, p, period)
                head = -columns.address % vector_bytes // itemsize if columns.col_stride % vector_bytes == 0 else 0
                add_all(columns, factors, sums, min(head, a.rows), lead(COLUMNS * a.col_stride if period == 1 else a.col_stride))
            start += period * COLUMNS

    @jit
    def multiply(a: Matrix, x: Matrix, sums: int) -> None:
        first = a.cols if abs(a.col_stride) * min(a.cols, 64) <= cached else (a.cols - 1) % COLUMNS + 1
        by_tiles(first, one, in_place(transposed(x)), in_place(a), zero, dense(kind, sums, 1, a.rows))
        if first < a.cols:
            sweep(block(a, 0, first, a.rows, a.cols), block(x, first, 0, a.cols, 1), sums)

    return multiply


@exported_as_written
@generic
def sums_of(a: Spec, x: Spec, *_: Any) -> Code:
    """`sums_of(a, x, along_columns, address)`: put a @ x there, for one run of x."""
    rows, columns = by_rows(a.dtype, x.dtype), by_columns(a.dtype, x.dtype)
    return lambda a, x, along_columns, address: columns(a, x, address) if along_columns else rows(a, x, address)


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
        cols = min(round_up(ceil_div(a.cols, splits), COLUMNS), run)
        partials = Matrix(kind, workspace() + SUMS_AREA, a.rows, ceil_div(a.cols, cols), kind.itemsize, pitch, False)
        run_job(share_columns, partials.cols, threads, (a, x, cols, partials, along))
        count = min(threads, grains, threads_for(float(partials.cols) * pitch, PARTIALS_PER_THREAD))
        return run_job(add_partials, count, count, (alpha, partials, beta, y, count))

    return multiply
