"""What level 3 needs besides GEMM: the work on and around the diagonal."""

from typing import Any

from pyblas.core.rules import divider, times
from pyblas.core.storage import Blocks
from pyblas.core.views import Matrix, Spec, block, ceil_div, conjugated, dense, elements, op, transposed
from pyblas.cpu.arithmetic import element
from pyblas.cpu.elements import load, store
from pyblas.cpu.elementwise import fill
from pyblas.cpu.gemm import gemm
from pyblas.cpu.target import Scheme
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.tiles import add_outer, update_tile, zeros
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported
from pyblas.jit.system import WORD_BYTES, stack

TRIANGLE = 32  # the most rows that `apply_triangle` takes
SQUARE = 48  # a diagonal block of gemmt is computed whole. This is a multiple of every register tile


@jit
def block_sizes(a: Matrix) -> Blocks:
    """L1 holds a diagonal block of level 2, and a panel is about one block of k."""
    return Blocks(64, SQUARE, 384, TRIANGLE)


@jit
def _copy_run(source: Matrix, target: Matrix) -> None:
    itemsize = target.dtype.itemsize
    if source.row_stride == itemsize and target.row_stride == itemsize:
        for i in range(source.rows):
            store(target.dtype, target.address, i * itemsize, element(source, i * itemsize))
    else:
        for i in range(source.rows):
            store(target.dtype, target.address, i * target.row_stride, element(source, i * source.row_stride))


@outlined
def _copy(source: Matrix, target: Matrix) -> None:
    if abs(source.col_stride) < abs(source.row_stride) and source.cols > 1:
        source, target = transposed(source), transposed(target)
    for j in range(source.cols):
        _copy_run(block(source, 0, j, source.rows, 1), block(target, 0, j, source.rows, 1))


@exported
@generic
def _merge(square: Spec, *_: Any) -> Code:
    """`_merge(square, beta, c, lower, hermitian)`: c = square + beta * c in one triangle. square may be conjugated."""
    dtype, multiply, itemsize = square.dtype, times(square.dtype), square.dtype.itemsize

    @jit
    def loop(source: Matrix, source_step: int, beta: Any, target: int, step: int, count: int) -> None:
        if beta == 0:
            for i in range(count):
                store(dtype, target, i * step, element(source, i * source_step))
        else:
            for i in range(count):
                value = element(source, i * source_step) + multiply(beta, load(dtype, target, i * step))
                store(dtype, target, i * step, value)

    def add(square: Matrix, beta: Any, c: Matrix, lower: bool, hermitian: bool) -> None:
        if abs(c.col_stride) < abs(c.row_stride):
            square, c, lower = transposed(square), transposed(c), not lower
        for j in range(c.cols):
            start, count = (j, c.rows - j) if lower else (0, j + 1)
            source, target = block(square, start, j, count, 1), block(c, start, j, count, 1).address
            if square.row_stride == itemsize and c.row_stride == itemsize:
                loop(source, itemsize, beta, target, itemsize, count)
            else:
                loop(source, square.row_stride, beta, target, c.row_stride, count)
            if hermitian:
                diagonal = block(c, j, j, 1, 1).address
                store(dtype, diagonal, 0, load(dtype, diagonal, 0).real)

    return add


@generic
def gemm_triangle(alpha: Any, a: Spec, *_: Any) -> Code:
    """`gemm_triangle(alpha, a, b, beta, c, (lower, twice, hermitian))`: a small gemmt, whose k may be 0."""
    dtype, room = a.dtype, SQUARE * SQUARE * a.dtype.itemsize // WORD_BYTES + 8
    one, zero = dtype.scalar(1), dtype.scalar(0)

    def add(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, flags: tuple[bool, bool, bool]) -> None:
        lower, twice, hermitian = flags
        square = op(dense(dtype, stack(room) + 63 & -64, c.rows, c.rows), abs(c.row_stride) <= abs(c.col_stride), False)
        if alpha != 0 and a.cols:
            gemm(alpha, a, b, zero, square)
        else:
            fill(elements(square), zero)
        _merge(square, beta, c, lower, hermitian)
        if twice:
            _merge(op(square, True, hermitian), one, c, lower, hermitian)

    return add


@exported
@jit
def expand(a: Matrix, lower: bool, hermitian: bool, first: int, panel: Matrix) -> None:
    """Fill `panel` with whole columns of a symmetric or Hermitian matrix, from column `first` on."""
    mirror = conjugated(transposed(a), hermitian)
    above, below = (mirror, a) if lower else (a, mirror)
    for start in range(0, panel.cols, 16):  # a strip reads whole cache lines of either triangle
        j, cols = first + start, min(16, panel.cols - start)
        _copy(block(above, 0, j, j, cols), block(panel, 0, start, j, cols))
        _copy(block(below, j + cols, j, a.rows, cols), block(panel, j + cols, start, a.rows, cols))
        for q in range(j, j + cols):
            for i in range(j, j + cols):
                value = element(block(above if i < q else a if i == q else below, i, q, 1, 1), 0)
                target = block(panel, i, q - first, 1, 1).address
                store(panel.dtype, target, 0, value)
                if hermitian and i == q:
                    store(panel.dtype, target, 0, value.real)


@exported
@generic
def apply_triangle(t: Spec, *_: Any) -> Code:
    """`apply_triangle(t, lower, unit, inverse, b)`: b = t @ b or inv(t) @ b, for a small triangle.

    A row of the result is one register tile. It adds up only the rows that the triangle reaches, since
    padding with zeros would turn an infinity into NaN.
    """
    dtype, scheme = t.dtype, Scheme(t.dtype, t.dtype, 1, 4)
    width, itemsize, empty, divide = scheme.cols, dtype.itemsize, zeros(scheme), divider(dtype)
    one, pitch, room = dtype.scalar(1), width * itemsize, TRIANGLE * width * itemsize // WORD_BYTES + 8

    @jit
    def apply(t: Matrix, lower: bool, unit: bool, inverse: bool, rows: int) -> None:
        for index in range(t.rows):
            i = index if lower == inverse else t.rows - 1 - index
            row, factors, tile = rows + i * pitch, t.address + i * t.row_stride, empty()
            for p in range(0 if lower else i + 1, i if lower else t.rows):
                tile = add_outer(tile, factors, p * t.col_stride, 0, 1, rows, p * pitch, None)
            diagonal = one if unit else element(block(t, i, i, 1, 1), 0)
            if not inverse and not unit:
                for j in range(width):
                    store(dtype, row, j * itemsize, diagonal * load(dtype, row, j * itemsize))
            update_tile(tile, -one if inverse else one, t.conj, False, one, row, 0, 1, None)
            if inverse and not unit:
                for j in range(width):
                    store(dtype, row, j * itemsize, divide(load(dtype, row, j * itemsize), diagonal))

    @jit
    def share(tasks: Tasks, t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        rows = stack(room) + 63 & -64
        for task in tasks:
            part = block(b, 0, task * width, b.rows, width)
            for i in range(b.rows * width if part.cols < width else 0):
                store(dtype, rows, i * itemsize, 0)
            staged = block(dense(dtype, rows, b.rows, width), 0, 0, b.rows, part.cols)
            _copy(part, staged)
            apply(t, lower, unit, inverse, rows)
            _copy(staged, part)

    def run(t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        threads = threads_for(float(b.rows) * b.cols * itemsize, 32 << 10)
        run_job(share, ceil_div(b.cols, width), threads, (t, lower, unit, inverse, b))

    return run
