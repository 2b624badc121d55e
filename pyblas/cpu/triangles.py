"""What level 3 needs besides GEMM: the work on and around the diagonal."""

from typing import Any

from pyblas.core.rules import divider, times
from pyblas.core.storage import Blocks
from pyblas.core.views import Matrix, Spec, block, ceil_div, conjugated, dense, elements, op, transposed
from pyblas.cpu.arithmetic import element
from pyblas.cpu.elements import load, store
from pyblas.cpu.elementwise import fill
from pyblas.cpu.gemm import gemm
from pyblas.cpu.staging import copy_block
from pyblas.cpu.target import Scheme
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.tiles import add_outer, update_tile, zeros
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported
from pyblas.jit.system import WORD_BYTES, stack

VECTOR_BLOCK = 256  # a smaller block of level 2 leaves gemv pieces that do not repay a call
TRIANGLE = 32  # the most rows that `apply_triangle` takes
BAND = 4  # the rows of a triangle that share each load of b
SQUARE = 48  # the largest diagonal block of gemmt, which is computed whole. It is a multiple of every register tile


@jit
def block_sizes(a: Matrix) -> Blocks:
    """A panel is about one block of k. Wider elements have narrower tiles, so their square can waste less."""
    return Blocks(VECTOR_BLOCK, SQUARE if a.dtype.itemsize <= 4 else SQUARE // 2, 384, TRIANGLE)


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


@jit
def _mirror_square(lower: Matrix, hermitian: bool, square: Matrix) -> None:
    dtype, down, across = square.dtype, square.row_stride, square.col_stride
    for j in range(square.cols):
        source, target = j * (lower.row_stride + lower.col_stride), square.address + j * (down + across)
        for d in range(square.rows - j):
            value = element(lower, source + d * lower.row_stride)
            store(dtype, target, d * across, value.conjugate() if hermitian else value)
            store(dtype, target, d * down, value)
        if hermitian:
            store(dtype, target, 0, load(dtype, target, 0).real)


@exported
@jit
def expand(a: Matrix, lower: bool, hermitian: bool, first: int, panel: Matrix) -> None:
    """Fill `panel` with whole columns of a symmetric or Hermitian matrix, from column `first` on."""
    mirror = conjugated(transposed(a), hermitian)
    above, below = (mirror, a) if lower else (a, mirror)
    for start in range(0, panel.cols, 16):  # a strip reads whole cache lines of either triangle
        j, cols = first + start, min(16, panel.cols - start)
        copy_block(block(above, 0, j, j, cols), block(panel, 0, start, j, cols))
        copy_block(block(below, j + cols, j, a.rows, cols), block(panel, j + cols, start, a.rows, cols))
        _mirror_square(block(below, j, j, cols, cols), hermitian, block(panel, j, start, cols, cols))


@exported
@generic
def apply_triangle(t: Spec, *_: Any) -> Code:
    """`apply_triangle(t, lower, unit, inverse, b)`: b = t @ b or inv(t) @ b, for a small triangle.

    A row of the result adds up only the rows that the triangle reaches, since padding with zeros would turn an
    infinity into NaN. So `BAND` rows share a register tile for those that they all reach, and take the rest one by one.
    """
    dtype, single, several = t.dtype, Scheme(t.dtype, t.dtype, 1, 2), Scheme(t.dtype, t.dtype, BAND, 2)
    width, itemsize, divide = single.cols, dtype.itemsize, divider(dtype)
    one, pitch, room = dtype.scalar(1), width * itemsize, TRIANGLE * width * itemsize // WORD_BYTES + 8
    empty_row, empty_rows = zeros(single), zeros(several)

    @jit
    def add_rows(tile: Any, t: Matrix, i: int, count: int, sources: tuple[int, int], sign: Any, rows: int) -> None:
        """Add `sign` times the `sources` columns of t, times those rows, to `count` rows from row i on."""
        for p in range(sources[0], sources[1]):
            tile = add_outer(
                tile, t.address + i * t.row_stride, p * t.col_stride, t.row_stride, count, rows, p * pitch, None
            )
        update_tile(tile, sign, t.conj, False, one, rows + i * pitch, pitch, count, None)

    @jit
    def apply_corner(t: Matrix, lower: bool, unit: bool, inverse: bool, rows: int) -> None:
        for index in range(t.rows):
            i = index if lower == inverse else t.rows - 1 - index
            row, diagonal = rows + i * pitch, one if unit else element(block(t, i, i, 1, 1), 0)
            if not inverse and not unit:
                for j in range(width):
                    store(dtype, row, j * itemsize, diagonal * load(dtype, row, j * itemsize))
            sources = (0, i) if lower else (i + 1, t.rows)
            if sources[0] < sources[1]:
                add_rows(empty_row(), t, i, 1, sources, -one if inverse else one, rows)
            if inverse and not unit:
                for j in range(width):
                    store(dtype, row, j * itemsize, divide(load(dtype, row, j * itemsize), diagonal))

    @jit
    def square_at(t: Matrix, i: int) -> Matrix:
        """Unlike `block`'s, its size is a constant, so that its loops unroll."""
        return Matrix(dtype, block(t, i, i, 1, 1).address, BAND, BAND, t.row_stride, t.col_stride, t.conj)

    @jit
    def apply(t: Matrix, lower: bool, unit: bool, inverse: bool, rows: int) -> None:
        """The band that lacks rows is the one that reaches no other."""
        bands, rest, sign = t.rows // BAND, t.rows % BAND, -one if inverse else one
        spare = 0 if lower else t.rows - rest
        if inverse:
            apply_corner(block(t, spare, spare, rest, rest), lower, unit, True, rows + spare * pitch)
        for index in range(bands):
            i = (index if lower == inverse else bands - 1 - index) * BAND + (rest if lower else 0)
            corner, sources = square_at(t, i), (0, i) if lower else (i + BAND, t.rows)
            if not inverse:
                apply_corner(corner, lower, unit, False, rows + i * pitch)
            add_rows(empty_rows(), t, i, BAND, sources, sign, rows)
            if inverse:
                apply_corner(corner, lower, unit, True, rows + i * pitch)
        if not inverse:
            apply_corner(block(t, spare, spare, rest, rest), lower, unit, False, rows + spare * pitch)

    @jit
    def share(tasks: Tasks, t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        rows = stack(room) + 63 & -64
        for task in tasks:
            part = block(b, 0, task * width, b.rows, width)
            for i in range(b.rows * width if part.cols < width else 0):
                store(dtype, rows, i * itemsize, 0)
            staged = block(dense(dtype, rows, b.rows, width), 0, 0, b.rows, part.cols)
            copy_block(part, staged)
            apply(t, lower, unit, inverse, rows)
            copy_block(staged, part)

    def run(t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        threads = threads_for(float(b.rows) * b.cols * itemsize, 32 << 10)
        run_job(share, ceil_div(b.cols, width), threads, (t, lower, unit, inverse, b))

    return run
