"""GEMM's ladder: tiny products, vectors, and the blocked engine on the whole output or on pieces of it."""

from typing import Any

from pyblas.core.dtypes import sum_type
from pyblas.core.events import report_kernel
from pyblas.core.views import Matrix, Spec, block, ceil_div, dense, elements, has_contiguous_rows, transposed
from pyblas.cpu.blocked import Method, multiply_blocked
from pyblas.cpu.elementwise import update
from pyblas.cpu.gemv import gemv
from pyblas.cpu.methods import (
    SKINNY,
    Pieces,
    choose_method,
    choose_threads,
    corner,
    count_pieces,
    cut,
    prefers_transpose,
)
from pyblas.cpu.microkernels import multiply_panels
from pyblas.cpu.packing import STREAMS, packed_at
from pyblas.cpu.panels import in_place
from pyblas.cpu.target import Scheme, gemm_scheme
from pyblas.cpu.team import Tasks, run_job
from pyblas.cpu.workspace import B_AREA, SUMS_AREA, SUMS_BYTES, workspace
from pyblas.jit.deferred import deferred
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported_as_written
from pyblas.jit.machine import HOST

TINY = 32  # up to this in every dimension, choosing a method would cost more than it could save
SPLIT_AREA, SPLIT_DEPTH, MOST_SPLITS = 64 * 64, 2048, 64  # a small C with a long k is cut along k


def piece_multiplier(scheme: Scheme, b: Spec, output: Spec) -> Code:
    """`multiply(alpha, a, b, beta, c, method, threads, direct)` by independent pieces.

    Unless they go `direct` to c, the sums of a piece gather in the workspace first.
    """
    sums, can_split = scheme.sum, not b.dtype.packed
    one, zero, can_be_direct = sums.scalar(1), sums.scalar(0), output.dtype == sums
    cached_area, largest_area = HOST.l2 // 4 // sums.itemsize, SUMS_BYTES // sums.itemsize

    @jit
    def work(
        tasks: Tasks,
        product: tuple[Any, Matrix, Matrix, Any, Matrix],
        method: Method,
        pieces: Pieces,
        direct: bool,
        partials: int,
    ) -> None:
        alpha, a, b, beta, c = product
        rows, cols, depth = pieces
        for task in tasks:
            (i, j), p = ((0, 0), task * depth) if partials else (corner(c, pieces, task), 0)
            left, right, out = block(a, i, p, rows, depth), block(b, p, j, depth, cols), block(c, i, j, rows, cols)
            if can_be_direct:
                if direct and not partials:
                    multiply_blocked(scheme, alpha, left, right, beta, out, method, 1, None)
                    continue
            address = partials + task * rows * cols * sums.itemsize if partials else workspace() + SUMS_AREA
            stage = dense(sums, address, out.rows, out.cols)
            multiply_blocked(scheme, one, left, right, zero, stage, method, 1, None)
            if not partials:
                update(alpha, elements(stage), beta, elements(out))

    @jit
    def multiply(
        alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, method: Method, threads: int, direct: bool
    ) -> None:
        pieces = cut(scheme, c, a.cols, cached_area if method.depth == STREAMS else largest_area, threads)
        if can_split and c.rows * c.cols <= SPLIT_AREA and a.cols >= 2 * SPLIT_DEPTH:
            pieces = Pieces(c.rows, c.cols, max(SPLIT_DEPTH, ceil_div(a.cols, MOST_SPLITS)))
        splits = ceil_div(a.cols, pieces.depth)
        total = dense(sums, workspace() + SUMS_AREA, c.rows, c.cols)
        partials, product = total.address if splits > 1 else 0, (alpha, a, b, beta, c)
        run_job(work, splits * count_pieces(c, pieces), threads, (product, method, pieces, direct, partials))
        if partials:
            for split in range(1, splits):
                partial = dense(sums, partials + split * c.rows * total.row_stride, c.rows, c.cols)
                update(one, elements(partial), one, elements(total))
            update(alpha, elements(total), beta, elements(c))

    return multiply


@generic
def multiply_by(scheme: Scheme, alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec, method: Any) -> Code:
    """c = alpha * a @ b + beta * c, with this micro-kernel and this method."""
    by_pieces, can_be_direct, is_packed = piece_multiplier(scheme, b, c), c.dtype == scheme.sum, b.dtype.packed
    label = scheme.label + ", packed b" * is_packed

    def multiply(scheme: Scheme, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, method: Method) -> None:
        report_kernel(label)
        threads, direct = choose_threads(scheme, c, a.cols), can_be_direct and has_contiguous_rows(c)
        if can_be_direct:
            is_large = method.pack_a and min(c.rows, c.cols) > SKINNY and c.rows * c.cols > SPLIT_AREA
            if direct and (is_large or (is_packed and threads == 1)):
                return multiply_blocked(scheme, alpha, a, b, beta, c, method, threads, None)
        return by_pieces(alpha, a, b, beta, c, method, threads, direct)

    return multiply


@exported_as_written
@generic
def gemm_general(alpha: Any, a: Spec, b: Spec, *_: Any) -> Code:
    """`gemm` by the blocked engine, whatever the shape."""
    scheme = gemm_scheme(a.dtype, b.dtype)
    return lambda alpha, a, b, beta, c: multiply_by(scheme, alpha, a, b, beta, c, choose_method(scheme, a, b))


_by_vector, _by_method = deferred(gemv), deferred(gemm_general)


def reads_in_place(a: Spec, b: Spec, c: Spec) -> bool:
    """Whether a micro-kernel can take operands of these types as they are."""
    return a.dtype == b.dtype == c.dtype == sum_type(a.dtype)


@exported_as_written
@generic
def gemm(alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec) -> Code:
    """c = alpha * a @ b + beta * c, for factors that are not empty and do not overlap c."""
    if b.dtype.packed:
        return gemm_general
    scheme, can_be_tiny = gemm_scheme(a.dtype, b.dtype), reads_in_place(a, b, c)
    layout = scheme.right

    @jit
    def tiny(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        report_kernel("tiny")
        lines = transposed(b)
        panels = in_place(lines) if has_contiguous_rows(b) else packed_at(layout, lines, workspace() + B_AREA)
        multiply_panels(scheme, a.cols, alpha, in_place(a), panels, beta, c)

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        if can_be_tiny:
            if max(c.rows, c.cols, a.cols) <= TINY:
                if c.col_stride != c.dtype.itemsize:
                    a, b, c = transposed(b), transposed(a), transposed(c)
                if has_contiguous_rows(c):
                    return tiny(alpha, a, b, beta, c)
        if c.cols == 1:
            return _by_vector(alpha, a, b, beta, c)
        if c.rows == 1:
            return _by_vector(alpha, transposed(b), transposed(a), beta, transposed(c))
        if prefers_transpose(a, b, c):
            return _by_method(alpha, transposed(b), transposed(a), beta, transposed(c))
        return _by_method(alpha, a, b, beta, c)

    return multiply
