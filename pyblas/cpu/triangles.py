"""The diagonal blocks of symm and gemmt: triangles that stand for squares."""

from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.rules import times
from pyblas.core.storage import Blocks
from pyblas.core.views import Matrix, Spec, block, ceil_div, has_contiguous_rows, moved, op, round_up, transposed
from pyblas.cpu.arithmetic import element
from pyblas.cpu.blocked import multiply_blocked
from pyblas.cpu.elements import load, store
from pyblas.cpu.gemm import SPLIT_AREA, SPLIT_DEPTH, gemm
from pyblas.cpu.methods import choose_method, choose_threads
from pyblas.cpu.panels import FAR, Band
from pyblas.cpu.registers import WHOLE, add_scaled, between, conjugate, lanes_of, read, write
from pyblas.cpu.staging import copy_block
from pyblas.cpu.substitution import TRIANGLE
from pyblas.cpu.target import CACHE_LINE, gemm_scheme
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import BYTES_PER_THREAD
from pyblas.cpu.workspace import SQUARE_AREA, SQUARE_BYTES, workspace
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported_as_written
from pyblas.jit.system import spill

VECTOR_BLOCK = 256  # a smaller block of level 2 leaves gemv pieces that do not repay a call
SQUARE = 192  # a diagonal block of gemmt that is computed whole, if c has no contiguous axis
PANEL = 480  # a diagonal block of symm: about one block of k, and a multiple of every register tile
MIRRORED = 96  # up to this side, one whole product and its mirror image are quicker than two triangles
STRIP = 32  # columns that are mirrored together


@jit
def block_sizes(a: Matrix) -> Blocks:
    is_contiguous = has_contiguous_rows(a) or has_contiguous_rows(transposed(a))
    return Blocks(VECTOR_BLOCK, FAR if is_contiguous else SQUARE, PANEL, TRIANGLE)


@jit
def square(dtype: DType, side: int) -> Matrix:
    """Room that GEMM leaves alone. Its columns are an odd number of cache lines apart, to use every set of L1."""
    pitch = round_up(side * dtype.itemsize, CACHE_LINE) | CACHE_LINE
    return Matrix(dtype, workspace() + SQUARE_AREA, side, side, dtype.itemsize, pitch, False)


@jit
def _clear_imaginary_diagonal(c: Matrix, first: int, last: int) -> None:
    for j in range(first, last):
        offset = j * (c.row_stride + c.col_stride)
        store(c.dtype, c.address, offset, load(c.dtype, c.address, offset).real)


@exported_as_written
@generic
def _merge(source: Spec, *_: Any) -> Code:
    """`_merge(source, beta, c, lower, first, last)`: c = source + beta * c in those columns of one triangle."""
    dtype, multiply, itemsize, lanes = source.dtype, times(source.dtype), source.dtype.itemsize, lanes_of(source.dtype)

    @jit
    def add_part(source: Matrix, beta: Any, target: int, i: int, part: int) -> None:
        values = conjugate(read(dtype, source.address + i * itemsize, part), source.conj)
        if beta != 0:
            values = add_scaled(dtype, values, beta, read(dtype, target + i * itemsize, part))
        write(values, target + i * itemsize, part)

    @jit
    def in_vectors(source: Matrix, beta: Any, target: int, start: int, stop: int) -> None:
        i = start // lanes * lanes
        if i < start:
            add_part(source, beta, target, i, between(dtype, start - i, stop - i))
            i += lanes
        while i + lanes <= stop:
            add_part(source, beta, target, i, WHOLE)
            i += lanes
        if i < stop:
            add_part(source, beta, target, i, between(dtype, 0, stop - i))

    def add(source: Matrix, beta: Any, c: Matrix, lower: bool, first: int, last: int) -> None:
        for j in range(first, last):
            start, stop = (j, c.rows) if lower else (0, j + 1)
            column, target = block(source, 0, j, c.rows, 1), c.address + j * c.col_stride
            if source.row_stride == itemsize and c.row_stride == itemsize:
                in_vectors(column, beta, target, start, stop)
                continue
            for i in range(start, stop):
                value = element(column, i * source.row_stride)
                if beta != 0:
                    value += multiply(beta, load(dtype, target, i * c.row_stride))
                store(dtype, target, i * c.row_stride, value)

    return add


@jit
def _mirror_strip(a: Matrix, lower: bool, hermitian: bool, target: Matrix, j: int) -> None:
    """Put the mirror image of a in one triangle of a strip of `target`, and in the rest of its diagonal block."""
    i, rows = (j, a.rows) if lower else (0, j + STRIP)
    copy_block(block(op(a, True, hermitian), i, j, rows, STRIP), block(target, i, j, rows, STRIP))


@exported_as_written
@generic
def expand(a: Spec, *_: Any) -> Code:
    """`expand(a, lower, hermitian, whole)`: write out a symmetric or Hermitian matrix, column by column."""
    zero = a.dtype.scalar(0)

    @jit
    def share(tasks: Tasks, a: Matrix, lower: bool, hermitian: bool, whole: Matrix) -> None:
        for task in tasks:
            first, last = task * STRIP, min((task + 1) * STRIP, a.cols)
            _mirror_strip(a, not lower, hermitian, whole, first)
            _merge(a, zero, whole, lower, first, last)
            _clear_imaginary_diagonal(whole, first, last if hermitian else 0)

    def run(a: Matrix, lower: bool, hermitian: bool, whole: Matrix) -> None:
        if abs(a.col_stride) < abs(a.row_stride):
            a, lower = op(a, True, hermitian), not lower
        threads = threads_for(float(a.rows * a.cols * a.dtype.itemsize), 4 * BYTES_PER_THREAD)
        run_job(share, ceil_div(a.cols, STRIP), threads, (a, lower, hermitian, whole))

    return run


@generic
def gemm_triangle(alpha: Any, a: Spec, *_: Any) -> Code:
    """`gemm_triangle(alpha, a, b, beta, c, (lower, twice, hermitian))`: gemmt on a diagonal block. k may be 0."""
    dtype, scheme, one, zero = a.dtype, gemm_scheme(a.dtype, a.dtype), a.dtype.scalar(1), a.dtype.scalar(0)

    @jit
    def by_tiles(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, lower: bool) -> None:
        """The engine's vectors run along rows, so it computes the transpose."""
        left, right, band = transposed(b), transposed(a), Band(0, FAR) if lower else Band(-FAR, 0)
        method, threads = choose_method(scheme, left, right), choose_threads(scheme, c, a.cols // 2)
        multiply_blocked(scheme, alpha, left, right, beta, transposed(c), method, threads, band)

    @jit
    def by_square(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, flags: tuple[bool, bool, bool]) -> None:
        (lower, twice, hermitian), product = flags, square(dtype, c.rows)
        gemm(alpha, a, b, zero, product)
        if twice:
            mirror = moved(product, SQUARE_BYTES // 2)
            for j in range(0, c.cols, STRIP):
                _mirror_strip(product, lower, hermitian, mirror, j)
            _merge(mirror, one, product, lower, 0, c.cols)
        _merge(product, beta, c, lower, 0, c.cols)

    def add(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, flags: tuple[bool, bool, bool]) -> None:
        lower, twice, hermitian = flags
        if not has_contiguous_rows(transposed(c)):
            a, b, c, lower = transposed(b), transposed(a), transposed(c), not lower
        is_deep = c.rows * c.cols <= SPLIT_AREA and a.cols >= 2 * SPLIT_DEPTH  # gemm shares out its k
        if alpha == 0 or a.cols == 0:
            _merge(Matrix(dtype, spill(zero), c.rows, c.cols, 0, 0, False), beta, c, lower, 0, c.cols)
        elif is_deep or (twice and c.rows <= MIRRORED) or not has_contiguous_rows(transposed(c)):
            by_square(alpha, a, b, beta, c, (lower, twice, hermitian))
        else:
            for _ in range(1 + twice):
                by_tiles(alpha, a, b, beta, c, lower)
                alpha, beta = alpha.conjugate() if hermitian else alpha, one
                a, b = op(b, True, hermitian), op(a, True, hermitian)
        _clear_imaginary_diagonal(c, 0, c.cols if hermitian else 0)

    return add
