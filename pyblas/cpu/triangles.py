"""The diagonal blocks of symm and gemmt: triangles that stand for squares."""

from typing import Any

from pyblas.core.dtypes import PRECISIONS
from pyblas.core.rules import times
from pyblas.core.storage import Blocks
from pyblas.core.views import Matrix, Spec, block, has_contiguous_rows, moved, op, transposed
from pyblas.cpu.arithmetic import element
from pyblas.cpu.blocked import multiply_blocked
from pyblas.cpu.elements import load, store
from pyblas.cpu.gemm import SPLIT_AREA, SPLIT_DEPTH, gemm
from pyblas.cpu.methods import SKINNY, Pieces, choose_method, choose_threads, corner, count_pieces, cut
from pyblas.cpu.panels import FAR, Band
from pyblas.cpu.registers import add_scaled, conjugate, lanes_of, read, walker
from pyblas.cpu.staging import copy_block
from pyblas.cpu.target import TARGET, block_depth, gemm_scheme
from pyblas.cpu.team import Tasks, run_job
from pyblas.cpu.workspace import SCRATCH_BYTES, scratch
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported_as_written
from pyblas.jit.system import spill

VECTOR_BLOCK = 256  # a smaller block of level 2 leaves gemv pieces that do not repay a call
SQUARE = 192  # a diagonal block of gemmt that is computed whole, if c has no contiguous axis
# A diagonal block of symm is one block of k, so that the shape of a thread's piece changes no rounding.
PANEL = min(480, *(block_depth(gemm_scheme(dtype, dtype)) for dtype in PRECISIONS.values()))
# Up to this side, one whole product and its mirror image are quicker than two triangles, whose edges are masked.
MIRRORED = 48 if TARGET.free_masks else SQUARE
JOINED = 48  # past this side, joining the two products into one is quicker still, if k is short
STRIP = 32  # columns that are mirrored together


@jit
def _is_contiguous(a: Matrix) -> bool:
    return has_contiguous_rows(a) or has_contiguous_rows(transposed(a))


@jit
def block_sizes(a: Matrix) -> Blocks:
    return Blocks(VECTOR_BLOCK, FAR if _is_contiguous(a) else SQUARE, PANEL)


@jit
def repays_joining(a: Matrix, c: Matrix) -> bool:
    """`gemm_triangle` must then go by tiles, since its other way needs the scratch that holds the factors."""
    is_thin = a.rows > JOINED and a.cols <= min(SKINNY, a.rows // 4)
    return is_thin and _is_contiguous(c) and 3 * a.cols * scratch(a.dtype, a.rows, 1).col_stride <= SCRATCH_BYTES


@jit
def _clear_imaginary_diagonal(c: Matrix, hermitian: bool) -> None:
    for j in range(c.cols if hermitian else 0):
        offset = j * (c.row_stride + c.col_stride)
        store(c.dtype, c.address, offset, load(c.dtype, c.address, offset).real)


@exported_as_written
@generic
def _merge(source: Spec, *_: Any) -> Code:
    """`_merge(source, beta, c, lower)`: c = source + beta * c in one triangle."""
    dtype, multiply, itemsize, lanes = source.dtype, times(source.dtype), source.dtype.itemsize, lanes_of(source.dtype)

    @jit
    def merged(offset: int, part: int, arguments: tuple[Matrix, Any, int]) -> Any:
        source, beta, target = arguments
        values = conjugate(read(dtype, source.address, offset, part), source.conj)
        return add_scaled(values, beta, read(dtype, target, offset, part)) if beta != 0 else values

    walk = walker(dtype, merged)

    def add(source: Matrix, beta: Any, c: Matrix, lower: bool) -> None:
        for j in range(c.cols):
            start, stop = (j, c.rows) if lower else (0, j + 1)
            column, target = block(source, 0, j, c.rows, 1), c.address + j * c.col_stride
            if source.row_stride == itemsize and c.row_stride == itemsize:
                walk(target, start, stop, start % lanes, (column, beta, target))
                continue
            for i in range(start, stop):
                value = element(column, i * source.row_stride)
                if beta != 0:
                    value += multiply(beta, load(dtype, target, i * c.row_stride))
                store(dtype, target, i * c.row_stride, value)

    return add


@jit
def _mirror(a: Matrix, lower: bool, hermitian: bool, target: Matrix) -> None:
    """Put the mirror image of a in one triangle of `target`, and a little past its diagonal."""
    for j in range(0, a.cols, STRIP):
        i, rows = (j, a.rows) if lower else (0, j + STRIP)
        copy_block(block(op(a, True, hermitian), i, j, rows, STRIP), block(target, i, j, rows, STRIP))


@exported_as_written
@generic
def _expand(a: Spec, *_: Any) -> Code:
    """`_expand(a, lower, hermitian, first, count)`: some whole rows of a symmetric or Hermitian matrix, in scratch."""
    dtype, zero = a.dtype, a.dtype.scalar(0)

    def run(a: Matrix, lower: bool, hermitian: bool, first: int, count: int) -> Matrix:
        if abs(a.col_stride) < abs(a.row_stride):
            a, lower = op(a, True, hermitian), not lower
        rows, last, mirror = scratch(dtype, count, a.cols), first + count, op(a, True, hermitian)
        if count < a.rows:
            copy_block(block(a if lower else mirror, first, 0, count, first), block(rows, 0, 0, count, first))
            copy_block(block(mirror if lower else a, first, last, count, a.cols), block(rows, 0, last, count, a.cols))
        diagonal, square = block(a, first, first, count, count), block(rows, 0, first, count, count)
        _mirror(diagonal, not lower, hermitian, square)
        _merge(diagonal, zero, square, lower)
        _clear_imaginary_diagonal(square, hermitian)
        return rows

    return run


@generic
def gemm_mirrored(alpha: Any, a: Spec, *_: Any) -> Code:
    """`gemm_mirrored(alpha, a, lower, hermitian, b, beta, c)`: symm on a diagonal block.

    Each thread writes out the rows of a that it needs. One shared copy would take longer to reach them than to use.
    """
    scheme = gemm_scheme(a.dtype, a.dtype)

    @jit
    def share(tasks: Tasks, product: Any, pieces: Pieces, flips: bool) -> None:
        alpha, a, lower, hermitian, b, beta, c = product
        for task in tasks:
            i, j = corner(op(c, flips, False), pieces, task)
            i, j, rows, cols = (j, i, pieces.cols, pieces.rows) if flips else (i, j, pieces.rows, pieces.cols)
            out, right = block(c, i, j, rows, cols), block(b, 0, j, b.rows, cols)
            left = _expand(a, lower, hermitian, i, out.rows)
            if flips:
                left, right, out = transposed(right), transposed(left), transposed(out)
            multiply_blocked(scheme, alpha, left, right, beta, out, choose_method(scheme, left, right), 1, None)

    def multiply(alpha: Any, a: Matrix, lower: bool, hermitian: bool, b: Matrix, beta: Any, c: Matrix) -> None:
        flips = not has_contiguous_rows(c)
        out = op(c, flips, False)
        if a.rows <= SKINNY or not has_contiguous_rows(out):
            return gemm(alpha, _expand(a, lower, hermitian, 0, a.rows), b, beta, c)
        threads = choose_threads(scheme, out, a.cols)
        pieces = cut(scheme, out, a.cols, c.rows * c.cols, threads)
        product = alpha, a, lower, hermitian, b, beta, c
        return run_job(share, count_pieces(out, pieces), threads, (product, pieces, flips))

    return multiply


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
        (lower, twice, hermitian), product = flags, scratch(dtype, c.rows, c.cols)
        gemm(alpha, a, b, zero, product)
        if twice:
            mirror = moved(product, SCRATCH_BYTES // 2)
            _mirror(product, lower, hermitian, mirror)
            _merge(mirror, one, product, lower)
        _merge(product, beta, c, lower)

    def add(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, flags: tuple[bool, bool, bool]) -> None:
        lower, twice, hermitian = flags
        if not has_contiguous_rows(transposed(c)):
            a, b, c, lower = transposed(b), transposed(a), transposed(c), not lower
        is_deep = c.rows * c.cols <= SPLIT_AREA and a.cols >= 2 * SPLIT_DEPTH  # gemm shares out its k
        takes_tiles = has_contiguous_rows(transposed(c)) and not is_deep
        if alpha == 0 or a.cols == 0:
            _merge(Matrix(dtype, spill(zero), c.rows, c.cols, 0, 0, False), beta, c, lower)
        elif not takes_tiles or (twice and c.rows <= MIRRORED):
            by_square(alpha, a, b, beta, c, (lower, twice, hermitian))
        else:
            for _ in range(1 + twice):
                by_tiles(alpha, a, b, beta, c, lower)
                alpha, beta = alpha.conjugate() if hermitian else alpha, one
                a, b = op(b, True, hermitian), op(a, True, hermitian)
        _clear_imaginary_diagonal(c, hermitian)

    return add
