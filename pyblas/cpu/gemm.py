"""GEMM, by the kernel of each rung of its ladder, on the whole output or on pieces of it."""

from typing import Any

from pyblas.core.events import report_kernel
from pyblas.core.views import Matrix, Spec, block, ceil_div, dense, elements, has_contiguous_rows, moved, transposed
from pyblas.cpu.blocked import Method, multiply_blocked
from pyblas.cpu.elementwise import update
from pyblas.cpu.gemv import gemv
from pyblas.cpu.inner import multiply_inner
from pyblas.cpu.ladder import INNER, NARROW, SMALL, STREAMED, TRIMMED, TURNED, VECTOR, choose_rung, reads_in_place
from pyblas.cpu.methods import SKINNY, Pieces, choose_method, choose_threads, corner, count_pieces, cut
from pyblas.cpu.microkernels import multiply_panels
from pyblas.cpu.packing import packed_at
from pyblas.cpu.panels import in_place
from pyblas.cpu.target import Scheme, gemm_scheme
from pyblas.cpu.team import Tasks, run_job
from pyblas.cpu.turned import multiply_turned
from pyblas.cpu.vectors import split_length
from pyblas.cpu.workspace import B_AREA, SUMS_AREA, SUMS_BYTES, workspace
from pyblas.jit.deferred import deferred
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported_as_written
from pyblas.jit.machine import HOST

SHARED_AREA = 128 * 128  # of C per thread, from which it pays to pack A together, and wait for each other
SPLIT_AREA, SPLIT_DEPTH = 64 * 64, 2048  # a small C with a long k is cut along k


def piece_multiplier(scheme: Scheme, b: Spec, output: Spec, engine: Code) -> Code:
    """`multiply(alpha, a, b, beta, c, method, threads, direct)`: `engine(alpha, a, b, beta, c, method)` on pieces.

    Unless they go `direct` to c, the sums of a piece gather in the workspace first.
    """
    sums, can_split = scheme.sum, not b.dtype.packed
    one, zero, can_be_direct = sums.scalar(1), sums.scalar(0), output.dtype == sums
    area = (HOST.l2 // 4 if scheme.streams else SUMS_BYTES) // sums.itemsize  # streams pass over it again and again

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
                    engine(alpha, left, right, beta, out, method)
                    continue
            address = partials + task * rows * cols * sums.itemsize if partials else workspace() + SUMS_AREA
            stage = dense(sums, address, out.rows, out.cols)
            engine(one, left, right, zero, stage, method)
            if not partials:
                update(alpha, elements(stage), beta, elements(out))

    @jit
    def multiply(
        alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, method: Method, threads: int, direct: bool
    ) -> None:
        is_split = can_split and c.rows * c.cols <= SPLIT_AREA and a.cols >= 2 * SPLIT_DEPTH
        if can_be_direct:
            if threads == 1 and direct and not is_split and c.rows * c.cols <= area:
                return engine(alpha, a, b, beta, c, method)
        pieces = cut(scheme, c, a.cols, area, threads)
        if is_split:
            pieces = Pieces(c.rows, c.cols, split_length(a.cols, SPLIT_DEPTH // 2))
        splits = ceil_div(a.cols, pieces.depth)
        total = dense(sums, workspace() + SUMS_AREA, c.rows, c.cols)
        partials, product = total.address if splits > 1 else 0, (alpha, a, b, beta, c)
        run_job(work, splits * count_pieces(c, pieces), threads, (product, method, pieces, direct, partials))
        if partials:
            flat = dense(sums, partials, 1, c.rows * c.cols)
            for split in range(1, splits):
                update(one, elements(moved(flat, split * flat.row_stride)), one, elements(flat))
            update(alpha, elements(total), beta, elements(c))

    return multiply


@generic
def _in_one_pass(scheme: Scheme, *_: Any) -> Code:
    """`_in_one_pass(scheme, alpha, a, b, beta, c, packs)`, for an a that is read in place and a b of one block."""
    layout = scheme.right

    def multiply(scheme: Scheme, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, packs: bool) -> None:
        panels = packed_at(layout, transposed(b), workspace() + B_AREA) if packs else in_place(transposed(b))
        multiply_panels(scheme, a.cols, alpha, in_place(a), panels, beta, c)

    return multiply


def _block_engine(scheme: Scheme, is_plain: bool) -> Code:
    """The blocked engine on one thread, less its loops where there is one block."""

    @jit
    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, method: Method) -> None:
        if is_plain:
            if not method.pack_a and a.cols <= method.depth and c.cols <= method.cols:
                return _in_one_pass(scheme, alpha, a, b, beta, c, method.pack_b)
        return multiply_blocked(scheme, alpha, a, b, beta, c, method, 1, None)

    return multiply


@generic
def multiply_by(scheme: Scheme, alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec, method: Any) -> Code:
    """c = alpha * a @ b + beta * c, with this micro-kernel and this method."""
    alone = _block_engine(scheme, a.dtype == b.dtype == scheme.sum)
    by_pieces, can_be_direct, is_packed = piece_multiplier(scheme, b, c, alone), c.dtype == scheme.sum, b.dtype.packed
    label = scheme.label + ", packed b" * is_packed

    def multiply(scheme: Scheme, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, method: Method) -> None:
        report_kernel(label)
        threads, direct = choose_threads(scheme, c, a.cols), can_be_direct and has_contiguous_rows(c)
        if can_be_direct:
            is_large = method.pack_a and min(c.rows, c.cols) > SKINNY and c.rows * c.cols > SPLIT_AREA
            is_large &= threads == 1 or c.rows * c.cols > threads * SHARED_AREA
            if direct and (is_large or (is_packed and threads == 1)):
                return multiply_blocked(scheme, alpha, a, b, beta, c, method, threads, None)
        return by_pieces(alpha, a, b, beta, c, method, threads, direct)

    return multiply


@exported_as_written
@jit
def gemm_tiled(scheme: Scheme, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
    """`gemm` by the blocked engine, whatever the shape."""
    multiply_by(scheme, alpha, a, b, beta, c, choose_method(scheme, a, b))


def _in_pieces(label: str, kernel: Code, b: Spec, c: Spec) -> Code:
    """`multiply(alpha, a, b, beta, c)`, where each thread gives its pieces to a kernel that takes the same."""
    scheme, engine = gemm_scheme(b.dtype, b.dtype), jit(lambda alpha, a, b, beta, c, _: kernel(alpha, a, b, beta, c))
    by_pieces = piece_multiplier(scheme, b, c, engine)

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        report_kernel(label)
        by_pieces(alpha, a, b, beta, c, Method(0, 0, 0, False, False), choose_threads(scheme, c, a.cols), True)

    return multiply


@exported_as_written
@generic
def gemm_inner(alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec) -> Code:
    """`gemm` on the rung `INNER`."""
    return _in_pieces("inner products", multiply_inner, b, c)


@exported_as_written
@generic
def gemm_turned(alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec) -> Code:
    """`gemm` on the rung `TURNED`."""
    return _in_pieces("turned", multiply_turned, b, c)


@exported_as_written
@generic
def gemm_trimmed(alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec) -> Code:
    """`gemm` on the rung `TRIMMED`."""
    scheme = gemm_scheme(a.dtype, b.dtype)
    by_blocks, lanes, label = _block_engine(scheme, True), scheme.lanes, f"{scheme.label}, trimmed"

    @jit
    def engine(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, method: Method) -> None:
        whole = c.cols // lanes * lanes
        if whole:
            by_blocks(alpha, a, block(b, 0, 0, b.rows, whole), beta, block(c, 0, 0, c.rows, whole), method)
        if whole < c.cols:
            b, c = block(b, 0, whole, b.rows, lanes), block(c, 0, whole, c.rows, lanes)
            if has_contiguous_rows(a):
                multiply_inner(alpha, a, b, beta, c)
            else:
                multiply_turned(alpha, a, b, beta, c)

    by_pieces = piece_multiplier(scheme, b, c, engine)

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        report_kernel(label)
        by_pieces(alpha, a, b, beta, c, choose_method(scheme, a, b), choose_threads(scheme, c, a.cols), True)

    return multiply


_by_vector, _by_tiles = map(deferred, (gemv, gemm_tiled))
_by_inner, _turned, _trimmed = map(deferred, (gemm_inner, gemm_turned, gemm_trimmed))


def _climber(scheme: Scheme, is_plain: bool) -> Code:
    """`multiply(rung, alpha, a, b, beta, c)`"""
    narrow, streamed = scheme.narrow, scheme.streamed

    @jit
    def multiply(rung: int, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        if is_plain:
            if rung == SMALL:
                report_kernel("small")
                return _in_one_pass(scheme, alpha, a, b, beta, c, not has_contiguous_rows(b))
            if rung == TURNED:
                return _turned(alpha, a, b, beta, c)
            if rung == TRIMMED:
                return _trimmed(alpha, a, b, beta, c)
            if rung == INNER:
                return _by_inner(alpha, a, b, beta, c)
            if rung == NARROW:
                return _by_tiles(narrow, alpha, a, b, beta, c)
            if rung == STREAMED:
                return _by_tiles(streamed, alpha, a, b, beta, c)
        if rung == VECTOR:
            return _by_vector(alpha, a, b, beta, c)
        return _by_tiles(scheme, alpha, a, b, beta, c)

    return multiply


@exported_as_written
@generic
def gemm(alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec) -> Code:
    """c = alpha * a @ b + beta * c, for factors that are not empty and do not overlap c."""
    scheme = gemm_scheme(a.dtype, b.dtype)
    if b.dtype.packed:
        return lambda alpha, a, b, beta, c: gemm_tiled(scheme, alpha, a, b, beta, c)
    straight, flipped = _climber(scheme, reads_in_place(a, b, c)), _climber(gemm_scheme(b.dtype, a.dtype), False)
    can_swap = a.dtype == b.dtype

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        rung, flips = choose_rung(a, b, c)
        if flips:
            if can_swap:
                a, b, c = transposed(b), transposed(a), transposed(c)
            else:
                return flipped(rung, alpha, transposed(b), transposed(a), beta, transposed(c))
        return straight(rung, alpha, a, b, beta, c)

    return multiply
