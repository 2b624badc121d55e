"""GEMM's ladder: from the shapes and strides to a method, and to a division of the work."""

from typing import Any, NamedTuple

from pyblas.core.dtypes import DType, sum_type
from pyblas.core.views import (
    Matrix,
    Spec,
    block,
    ceil_div,
    dense,
    elements,
    has_contiguous_rows,
    transposed,
)
from pyblas.cpu.blocked import Method, even_share, multiply_blocked
from pyblas.cpu.elementwise import update
from pyblas.cpu.gemv import gemv
from pyblas.cpu.microkernels import in_place, multiply_panels
from pyblas.cpu.packing import STEP_MULTIPLE, pack_b
from pyblas.cpu.target import B_BLOCK_BYTES, Scheme, gemm_scheme, packed_type, steps_per_block
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.workspace import B_AREA, SUMS_AREA, SUMS_BYTES, workspace
from pyblas.jit.deferred import deferred
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported_as_written
from pyblas.jit.machine import HOST

TINY = 32  # up to this in every dimension, choosing a method would cost more than it could save
SKINNY = 32  # a factor that meets no more lines than this of the other is not worth packing
STREAMS = 16  # rows of a wide B that are read at once: as many as hardware prefetchers follow
STEPS_PER_THREAD = 1 << 15  # vector multiply-adds, about 5 microseconds: several times a launch
SPLIT_AREA, SPLIT_DEPTH, MOST_SPLITS = 64 * 64, 2048, 64  # a small C with a long k is cut along k


class Pieces(NamedTuple):
    """Independent tasks: blocks of `rows` x `cols` of C, each over a `depth` of k."""

    rows: int
    cols: int
    depth: int


@jit
def _prefers_transpose(a: Matrix, b: Matrix, c: Matrix) -> bool:
    """Whether to compute the transpose of c. Vectors run along the rows of b and of c."""
    if a.cols > 4 * SKINNY and min(c.rows, c.cols) <= SKINNY:
        # Reading the larger factor is then the whole cost. As A it is read along k, as B across.
        if c.rows > c.cols:
            return abs(a.row_stride) < abs(a.col_stride)
        return abs(b.row_stride) < abs(b.col_stride)
    return abs(c.row_stride) < abs(c.col_stride)


def method_chooser(scheme: Scheme, factor: DType) -> Code:
    """`choose(a, b)`: the method, which depends on shapes and strides alone."""
    nr, group, itemsize = scheme.cols, scheme.group, scheme.sum.itemsize
    steps, always_packs = steps_per_block(scheme), factor != scheme.sum
    l1, l2 = HOST.l1, HOST.l2

    @jit
    def choose(a: Matrix, b: Matrix) -> Method:
        m, n, k = a.rows, b.cols, a.cols
        depth = even_share(k, steps * group, STEP_MULTIPLE * group)
        if always_packs:
            return Method(depth, True, True)
        b_in_place = has_contiguous_rows(b) and (m <= SKINNY or abs(b.row_stride) * k <= l1 // 2)
        if b_in_place and abs(b.row_stride) > 4 * nr * itemsize and abs(b.row_stride) * k > l2 // 2:
            return Method(STREAMS, False, False)
        if has_contiguous_rows(a):
            if n <= SKINNY:  # long runs of A, for the prefetchers
                longest = B_BLOCK_BYTES // 2 // (ceil_div(n, nr) * nr * itemsize)
                depth = depth if b_in_place else even_share(k, longest, STEP_MULTIPLE)
            a_in_place = n * depth * itemsize <= 2 * B_BLOCK_BYTES
        else:
            a_in_place = m <= SKINNY or abs(a.col_stride) * k <= l2 // 2
        return Method(depth, not a_in_place, not b_in_place)

    return choose


def piece_multiplier(scheme: Scheme, output: Spec) -> Code:
    """`multiply(alpha, a, b, beta, c, method, threads, direct)` by independent pieces.

    Unless they go `direct` to c, the sums of a piece gather in the workspace first.
    """
    mr, nr, sums = scheme.rows, scheme.cols, scheme.sum
    one, zero, can_be_direct = sums.scalar(1), sums.scalar(0), output.dtype == sums
    cached_area, largest_area = HOST.l2 // 4 // sums.itemsize, SUMS_BYTES // sums.itemsize

    @jit
    def cut(c: Matrix, k: int, area: int, threads: int) -> Pieces:
        if c.rows * c.cols <= SPLIT_AREA and k >= 2 * SPLIT_DEPTH:
            return Pieces(c.rows, c.cols, max(SPLIT_DEPTH, ceil_div(k, MOST_SPLITS)))
        rows, cols, down, across = c.rows, c.cols, 1, 1
        while (rows * cols > area or down * across < threads) and (rows > mr or cols > nr):
            if cols <= nr or rows > max(cols, mr):
                down *= 2
            else:
                across *= 2
            rows = min(c.rows, ceil_div(c.rows, down * mr) * mr)
            cols = min(c.cols, ceil_div(c.cols, across * nr) * nr)
        return Pieces(rows, cols, k)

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
            across = ceil_div(c.cols, cols)
            i, j, p = (0, 0, task * depth) if partials else (task // across * rows, task % across * cols, 0)
            left, right, out = block(a, i, p, rows, depth), block(b, p, j, depth, cols), block(c, i, j, rows, cols)
            if can_be_direct:
                if direct and not partials:
                    multiply_blocked(alpha, left, right, beta, out, method, 1)
                    continue
            address = partials + task * rows * cols * sums.itemsize if partials else workspace() + SUMS_AREA
            stage = dense(sums, address, out.rows, out.cols)
            multiply_blocked(one, left, right, zero, stage, method, 1)
            if not partials:
                update(alpha, elements(stage), beta, elements(out))

    @jit
    def multiply(
        alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, method: Method, threads: int, direct: bool
    ) -> None:
        area = cached_area if method.depth == STREAMS else largest_area
        pieces = cut(c, a.cols, area, threads)
        splits = ceil_div(a.cols, pieces.depth)
        total = dense(sums, workspace() + SUMS_AREA, c.rows, c.cols)
        tasks = splits * ceil_div(c.rows, pieces.rows) * ceil_div(c.cols, pieces.cols)
        partials = total.address if splits > 1 else 0
        run_job(work, tasks, threads, ((alpha, a, b, beta, c), method, pieces, direct, partials))
        if partials:
            for split in range(1, splits):
                partial = dense(sums, partials + split * c.rows * total.row_stride, c.rows, c.cols)
                update(one, elements(partial), one, elements(total))
            update(alpha, elements(total), beta, elements(c))

    return multiply


@exported_as_written
@generic
def _gemm_general(alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec) -> Code:
    scheme = gemm_scheme(packed_type(a.dtype))
    choose, by_pieces = method_chooser(scheme, a.dtype), piece_multiplier(scheme, c)
    can_be_direct, nr = c.dtype == scheme.sum, scheme.cols
    per_thread = float(STEPS_PER_THREAD * scheme.lanes * scheme.group // scheme.parts)

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        method, direct = choose(a, b), can_be_direct and has_contiguous_rows(c)
        # A thin dimension still costs a pass over memory.
        threads = threads_for(float(max(c.rows, 8)) * max(c.cols, nr) * max(a.cols, 8), per_thread)
        if can_be_direct:
            if direct and method.pack_a and min(c.rows, c.cols) > SKINNY and c.rows * c.cols > SPLIT_AREA:
                return multiply_blocked(alpha, a, b, beta, c, method, threads)
        return by_pieces(alpha, a, b, beta, c, method, threads, direct)

    return multiply


_by_vector, _by_method = deferred(gemv), deferred(_gemm_general)


@exported_as_written
@generic
def gemm(alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec) -> Code:
    """c = alpha * a @ b + beta * c, for factors that are not empty and do not overlap c."""
    packed = a.dtype
    reads_in_place = a.dtype == c.dtype == sum_type(a.dtype)

    @jit
    def tiny(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        lines = transposed(b)
        panels = in_place(lines) if has_contiguous_rows(b) else pack_b(lines, workspace() + B_AREA)
        multiply_panels(packed, a.cols, alpha, in_place(a), panels, beta, c)

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        if reads_in_place:
            if max(c.rows, c.cols, a.cols) <= TINY:
                if c.col_stride != c.dtype.itemsize:
                    a, b, c = transposed(b), transposed(a), transposed(c)
                if has_contiguous_rows(c):
                    return tiny(alpha, a, b, beta, c)
        if c.cols == 1:
            return _by_vector(alpha, a, b, beta, c)
        if c.rows == 1:
            return _by_vector(alpha, transposed(b), transposed(a), beta, transposed(c))
        if _prefers_transpose(a, b, c):
            return _by_method(alpha, transposed(b), transposed(a), beta, transposed(c))
        return _by_method(alpha, a, b, beta, c)

    return multiply
