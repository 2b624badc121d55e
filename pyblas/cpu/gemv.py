"""Matrix times vector, along whichever axis of the matrix is contiguous."""

from typing import Any

from pyblas.core.dtypes import DType, sum_type, total_type
from pyblas.core.events import report_kernel
from pyblas.core.views import Matrix, Spec, block, ceil_div, dense, elements, round_up, transposed
from pyblas.cpu.elements import load, store
from pyblas.cpu.elementwise import update
from pyblas.cpu.microkernels import panel_multiplier
from pyblas.cpu.panels import from_line, in_place
from pyblas.cpu.target import Scheme
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.tiles import add_outer, update_tile, zeros
from pyblas.cpu.vectors import BYTES_PER_THREAD, RUN_BYTES, contiguous, inner_products, run_length, split_length
from pyblas.cpu.workspace import A_AREA, B_AREA, SUMS_AREA, workspace
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written
from pyblas.jit.machine import HOST
from pyblas.jit.system import repeat

ROWS = 4  # rows that share each load of x
COLUMNS = 8  # columns that share each update of the sums
FEW_ROWS = 512  # with no more than this, threads share the columns instead


@jit
def _add(totals: Matrix, row: int, value: Any, is_first: bool) -> None:
    offset = row * totals.dtype.itemsize
    old = load(totals.dtype, totals.address, offset)
    store(totals.dtype, totals.address, offset, value if is_first else old + value)


def by_rows(matrix: DType, vector: DType) -> Code:
    """`add(a, x, totals, is_first)`: add one run of a @ x to the totals, as inner products."""
    several = inner_products(Scheme(matrix, vector, ROWS, 1 if matrix.is_complex else 2))
    single = inner_products(Scheme(matrix, vector, 1, 4))

    @jit
    def add(a: Matrix, x: Matrix, totals: Matrix, is_first: bool) -> None:
        factors = contiguous(x, 0)
        grouped = a.rows // ROWS * ROWS if a.col_stride == matrix.itemsize else 0
        for i in range(0, grouped, ROWS):
            sums = several(a.address + i * a.row_stride, a.row_stride, a.conj, factors, x.conj, a.cols)
            for r, value in enumerate(sums):
                _add(totals, i + r, value, is_first)
        for i in range(grouped, a.rows):
            row = contiguous(transposed(block(a, i, 0, 1, a.cols)), 1)
            _add(totals, i, single(row, 0, a.conj, factors, x.conj, a.cols)[0], is_first)

    return add


def by_columns(matrix: DType, vector: DType) -> Code:
    """`by_rows` as a sum of columns: x is the only row of a GEMM's left factor."""
    scheme, sums = Scheme(vector, matrix, 1, 4), sum_type(matrix)
    multiply, empty, height = panel_multiplier(scheme), zeros(scheme), scheme.cols
    one, zero, cached = sums.scalar(1), sums.scalar(0), HOST.l1

    @jit
    def add_column(p: int, tile: Any, a: Matrix, x: Matrix, row: int) -> Any:
        column = a.address + p * a.col_stride
        return add_outer(tile, x.address + p * x.row_stride, 0, 0, 1, column, row * matrix.itemsize, None)

    @outlined
    def sweep(a: Matrix, x: Matrix, partial: int) -> None:
        """Add `COLUMNS` columns, in whole tiles."""
        for row in range(0, a.rows, height):
            tile = repeat(COLUMNS, add_column, empty(), a, x, row)
            update_tile(tile, one, x.conj, a.conj, one, partial + row * sums.itemsize, 0, 1, None, None)

    @jit
    def add(a: Matrix, x: Matrix, totals: Matrix, is_first: bool) -> None:
        partial = dense(sums, workspace() + B_AREA, 1, a.rows)
        depth = a.cols if abs(a.col_stride) * min(a.cols, 64) <= cached else COLUMNS
        for p in range(0, a.cols, depth):
            factors, columns = block(x, p, 0, depth, 1), block(a, 0, p, a.rows, depth)
            done = a.rows // height * height if p and columns.cols == COLUMNS else 0
            if done:
                sweep(block(columns, 0, 0, done, COLUMNS), factors, partial.address)
            left, right = in_place(transposed(factors)), from_line(in_place(columns), done)
            if done < a.rows:
                multiply(columns.cols, one, left, right, one if p else zero, block(partial, 0, done, 1, a.rows))
        for i in range(a.rows):
            _add(totals, i, load(sums, partial.address, i * sums.itemsize), is_first)

    return add


@exported_as_written
@generic
def totals_of(a: Spec, x: Spec, *_: Any) -> Code:
    """`totals_of(a, x, address, along_columns)`: a @ x as a row of totals at `address`."""
    rows, columns = by_rows(a.dtype, x.dtype), by_columns(a.dtype, x.dtype)
    run, total = run_length(a.dtype), total_type(a.dtype)

    def product(a: Matrix, x: Matrix, address: int, along_columns: bool) -> Matrix:
        totals = dense(total, address, a.rows, 1)
        for p in range(0, a.cols, run):
            if along_columns:
                columns(block(a, 0, p, a.rows, run), block(x, p, 0, run, 1), totals, p == 0)
            else:
                rows(block(a, 0, p, a.rows, run), block(x, p, 0, run, 1), totals, p == 0)
        return totals

    return product


@exported_as_written
@generic
def gemv(alpha: Any, a: Spec, *_: Any) -> Code:
    """`gemv(alpha, a, x, beta, y)`: y = alpha * a @ x + beta * y, for an a that is not empty."""
    total, itemsize = total_type(a.dtype), a.dtype.itemsize
    most_rows = RUN_BYTES // sum_type(a.dtype).itemsize

    @jit
    def share_rows(
        tasks: Tasks, alpha: Any, a: Matrix, x: Matrix, beta: Any, y: Matrix, rows: int, along: bool
    ) -> None:
        for task in tasks:
            totals = totals_of(block(a, task * rows, 0, rows, a.cols), x, workspace() + A_AREA, along)
            update(alpha, elements(totals), beta, elements(block(y, task * rows, 0, rows, 1)))

    @jit
    def share_columns(tasks: Tasks, a: Matrix, x: Matrix, cols: int, partials: int, along: bool) -> None:
        for task in tasks:
            address = partials + task * a.rows * total.itemsize
            totals_of(block(a, 0, task * cols, a.rows, cols), block(x, task * cols, 0, cols, 1), address, along)

    def multiply(alpha: Any, a: Matrix, x: Matrix, beta: Any, y: Matrix) -> None:
        report_kernel("gemv")
        along = a.rows > 1 and a.row_stride == itemsize and (a.col_stride != itemsize or a.cols == 1)
        threads = threads_for(float(a.rows) * a.cols * itemsize, BYTES_PER_THREAD)
        scratch = workspace() + SUMS_AREA
        if a.rows * a.cols * itemsize < 2 * BYTES_PER_THREAD and a.rows <= most_rows:
            totals = totals_of(a, x, scratch, along)
        elif a.rows <= FEW_ROWS and (along or a.rows < 64):
            cols = split_length(a.cols, round_up(BYTES_PER_THREAD // (a.rows * itemsize), 64))
            splits, totals = ceil_div(a.cols, cols), dense(total, scratch, a.rows, 1)
            run_job(share_columns, splits, threads, (a, x, cols, scratch, along))
            for split in range(1, splits):
                for i in range(a.rows):
                    _add(totals, i, load(total, scratch, (split * a.rows + i) * total.itemsize), False)
        else:
            # Whole groups of rows, so that the same rows are left over however many threads there are.
            parts = round_up(ceil_div(a.rows, most_rows), threads if along else 4 * threads)
            rows = round_up(ceil_div(a.rows, parts), 64 if along else ROWS)
            return run_job(share_rows, ceil_div(a.rows, rows), threads, (alpha, a, x, beta, y, rows, along))
        return update(alpha, elements(totals), beta, elements(y))

    return multiply
