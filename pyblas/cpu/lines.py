"""A matrix times one run of a vector, along whichever lines of the matrix are contiguous.

A load that spans two cache lines comes from L2 at as little as half the rate. So the lines that are read together
are not neighbours, but lie alike against a vector's alignment. They are also far apart, so that each is followed by
its neighbour, and the prefetchers see a few long runs in place of many short ones.
"""

from dataclasses import replace
from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.views import Matrix, Spec, block, dense, transposed
from pyblas.cpu.elements import load, store
from pyblas.cpu.inner import inner_product, line_products
from pyblas.cpu.microkernels import panel_multiplier
from pyblas.cpu.panels import in_place
from pyblas.cpu.target import TARGET, Scheme
from pyblas.cpu.tiles import add_outer, update_tile, zeros
from pyblas.cpu.vectors import contiguous
from pyblas.jit.control import repeat
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written
from pyblas.jit.machine import HOST
from pyblas.jit.system import stack

LINES = 8  # that are read together: rows share each load of x, and columns each update of the sums
SHORT = 256  # bytes of a line that has too few vectors to repay their alignment
STRETCH = 64  # short columns that stay in L1 while each tile of rows passes over them
SLACK = 64  # bytes that may be written past the sums


@jit
def _period(stride: int, vector_bytes: int, lines: int) -> int:
    """How far apart to take `LINES` of so many lines. An odd multiple keeps them in different sets of a cache."""
    if abs(stride) < SHORT:
        return 1
    alike = max(vector_bytes // (stride & -stride), 1)
    return max((lines // (LINES * alike) - 1 | 1) * alike, 1)


@jit
def _every(a: Matrix, first: int, period: int) -> Matrix:
    """a[first::period][:LINES]"""
    return Matrix(a.dtype, a.address + first * a.row_stride, LINES, a.cols, period * a.row_stride, a.col_stride, a.conj)


def _by_rows(matrix: DType, vector: DType) -> Code:
    scheme = Scheme(matrix, vector, LINES // matrix.parts, 1)
    several, single = line_products(scheme), inner_product(matrix, vector)
    kind, vector_bytes = scheme.sum, scheme.lanes * matrix.itemsize

    @jit
    def in_groups(a: Matrix, x: Matrix, sums: int) -> None:
        period, start, stage = _period(a.row_stride, vector_bytes, a.rows), 0, stack(32)
        while period > 1:
            for first in range(start, start + period):
                several(_every(a, first, period), x, stage, 0)
                for i in range(LINES):
                    store(kind, sums, (first + i * period) * kind.itemsize, load(kind, stage, i * kind.itemsize))
            start += period * LINES
            period = _period(a.row_stride, vector_bytes, a.rows - start)
        several(block(a, start, 0, a.rows, a.cols), x, sums + start * kind.itemsize, 0)

    @jit
    def multiply(a: Matrix, x: Matrix, sums: int) -> None:
        factors = contiguous(x, 0)
        if a.col_stride == matrix.itemsize and a.rows > 2:
            in_groups(a, Matrix(vector, factors, 1, x.rows, 0, vector.itemsize, x.conj), sums)
            return
        for i in range(a.rows):
            row = contiguous(transposed(block(a, i, 0, 1, a.cols)), 1)
            store(kind, sums, i * kind.itemsize, single(row, a.conj, factors, x.conj, a.cols))

    return multiply


def _column_adder(scheme: Scheme) -> Code:
    """`add(a, x, sums, row, count)`: add `LINES` columns to one tile of the sums."""
    empty, one, itemsize, sum_size = zeros(scheme), scheme.sum.scalar(1), scheme.b.itemsize, scheme.sum.itemsize

    @jit
    def add_column(p: int, tile: Any, a: Matrix, x: Matrix, row: int, count: Any) -> Any:
        column = a.address + p * a.col_stride
        return add_outer(tile, x.address + p * x.row_stride, 0, 0, 1, column, row * itemsize, count)

    @jit
    def add(a: Matrix, x: Matrix, sums: int, row: int, count: Any) -> None:
        tile = repeat(LINES, add_column, empty(), a, x, row, count)
        update_tile(tile, one, x.conj, a.conj, one, sums + row * sum_size, 0, 1, count, None)

    return add


def _by_columns(matrix: DType, vector: DType) -> Code:
    """x is the only row of a GEMM's left factor."""
    scheme, itemsize, cached = Scheme(vector, matrix, 1, 4), matrix.itemsize, HOST.l1
    scheme = replace(scheme, is_doubled=2 * scheme.vectors * scheme.parts <= TARGET.accumulators)
    kind, height, lanes, vector_bytes = scheme.sum, scheme.cols, scheme.lanes, scheme.lanes * itemsize
    by_tiles, one, zero = panel_multiplier(scheme), kind.scalar(1), kind.scalar(0)
    add_tile, add_vector = _column_adder(scheme), _column_adder(replace(scheme, vectors=1))

    @jit
    def add_columns(a: Matrix, x: Matrix, sums: int) -> None:
        head = min(-a.address % vector_bytes // itemsize, a.rows) if a.col_stride % vector_bytes == 0 else 0
        whole = head + (a.rows - head) // height * height
        if head:
            add_vector(a, x, sums, 0, head)
        for row in range(head, whole, height):
            add_tile(a, x, sums, row, None)
        for row in range(whole, a.rows, lanes):
            add_vector(a, x, sums, row, min(a.rows - row, lanes))

    @outlined
    def sweep(a: Matrix, x: Matrix, sums: int) -> None:
        """Read a few long columns at a time, from end to end."""
        start = 0
        while start < a.cols:
            period = _period(a.col_stride, vector_bytes, a.cols - start)
            for p in range(start, start + period):
                add_columns(transposed(_every(transposed(a), p, period)), _every(x, p, period), sums)
            start += period * LINES

    @jit
    def multiply(a: Matrix, x: Matrix, sums: int) -> None:
        first = a.cols if abs(a.col_stride) * min(a.cols, STRETCH) <= cached else a.cols % LINES
        step, out = STRETCH if abs(a.col_stride) > height * itemsize else a.cols, dense(kind, sums, 1, a.rows)
        for p in range(0, max(first, 1), step):
            left, right = in_place(transposed(block(x, p, 0, step, 1))), in_place(block(a, 0, p, a.rows, step))
            by_tiles(min(step, first - p), one, left, right, one if p else zero, out)
        if first < a.cols:
            sweep(block(a, 0, first, a.rows, a.cols), block(x, first, 0, a.cols, 1), sums)

    return multiply


@exported_as_written
@generic
def sums_of(a: Spec, x: Spec, *_: Any) -> Code:
    """`sums_of(a, x, along_columns, address)`: put a @ x there."""
    rows, columns = _by_rows(a.dtype, x.dtype), _by_columns(a.dtype, x.dtype)
    return lambda a, x, along_columns, address: columns(a, x, address) if along_columns else rows(a, x, address)
