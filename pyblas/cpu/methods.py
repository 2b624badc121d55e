"""From the shapes and strides of a product to its blocks, and to a division of the work."""

from typing import Any, NamedTuple

from pyblas.core.views import Matrix, Spec, ceil_div, has_contiguous_rows, round_up
from pyblas.cpu.blocked import Method, even_share
from pyblas.cpu.panels import line_bytes
from pyblas.cpu.streaming import MOST_ROWS
from pyblas.cpu.target import A_BLOCK_BYTES, B_BLOCK_BYTES, Scheme, block_depth
from pyblas.cpu.team import threads_for
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.machine import HOST

SKINNY = 32  # a factor that meets no more lines than this of the other is not worth packing
PAGE = 4096  # lines that are a multiple of this apart share a set of L1
LINE_COST = 32  # fetching a line of a factor takes about as long as summing so many elements of C
STEPS_PER_THREAD = 3 << 10  # vector multiply-adds: about half a microsecond
LONGEST_PANEL = 256 << 10  # bytes of a B that is packed ahead, which a few rows of A read from end to end


class Pieces(NamedTuple):
    """Independent tasks: blocks of `rows` x `cols` of C, each over a `depth` of k."""

    rows: int
    cols: int
    depth: int


@generic
def choose_method(scheme: Scheme, a: Spec, b: Spec) -> Code:
    """The method, which depends on shapes and strides alone."""
    nr, itemsize, left, right = scheme.cols, scheme.sum.itemsize, scheme.left, scheme.right
    deepest, multiple, l1, l2 = block_depth(scheme), right.multiple, HOST.l1, HOST.l2
    longest_panel = LONGEST_PANEL // (nr * right.dtype.itemsize)
    converts = a.dtype != scheme.sum

    @jit
    def blocks(depth: int, pack_a: bool, pack_b: bool) -> Method:
        rows, cols = A_BLOCK_BYTES // line_bytes(left, depth), B_BLOCK_BYTES // line_bytes(right, depth)
        return Method(rows, cols, depth, pack_a, pack_b)

    def packed_ahead(scheme: Scheme, a: Matrix, b: Matrix) -> Method:
        depth = even_share(max(a.cols, 1), longest_panel if a.rows <= MOST_ROWS else deepest, multiple)
        return blocks(depth, True, False)

    def converted(scheme: Scheme, a: Matrix, b: Matrix) -> Method:
        return blocks(even_share(max(a.cols, 1), deepest, multiple), True, True)

    def choose(scheme: Scheme, a: Matrix, b: Matrix) -> Method:
        m, n, k = a.rows, b.cols, a.cols
        depth = even_share(k, deepest, multiple)
        b_in_place = has_contiguous_rows(b) and (
            m <= SKINNY or abs(b.row_stride) * k <= (l1 // 2 if m > 4 * SKINNY else l2 // 4)
        )
        if has_contiguous_rows(a):
            if n <= SKINNY:  # long runs of A, for the prefetchers
                longest = max(B_BLOCK_BYTES // 2 // (round_up(n, nr) * itemsize), deepest)
                depth = depth if b_in_place else even_share(k, longest, multiple)
            a_in_place = n * depth * itemsize <= 2 * B_BLOCK_BYTES
        else:
            is_brief = max(n, k) <= SKINNY and min(n, k) <= SKINNY // 2  # too few steps and tiles to repay it
            collides = n > SKINNY and min(a.col_stride & -a.col_stride, PAGE) * k > l1
            a_in_place = m <= SKINNY or is_brief or (abs(a.col_stride) * k <= l2 // 2 and not collides)
        method = blocks(depth, not a_in_place, not b_in_place)
        if m <= SKINNY and k <= SKINNY:  # its few tiles of rows then find b in L1
            return Method(method.rows, l1 // 3 // (k * itemsize), depth, method.pack_a, method.pack_b)
        return method

    if streams := scheme.streams:
        return lambda scheme, a, b: blocks(streams, False, not has_contiguous_rows(b))
    return packed_ahead if b.dtype.packed else converted if converts else choose


@generic
def choose_threads(scheme: Scheme, *_: Any) -> Code:
    """`choose_threads(scheme, c, k)`. A thin dimension still costs a pass over memory."""
    nr, per_thread = scheme.cols, float(STEPS_PER_THREAD * scheme.products)
    return lambda scheme, c, k: threads_for(float(max(c.rows, 8)) * max(c.cols, nr) * max(k, 8), per_thread)


@generic
def cut(scheme: Scheme, *_: Any) -> Code:
    """`cut(scheme, c, k, area, threads)`: pieces of whole tiles, each of up to `area` elements."""
    mr, nr = scheme.rows, scheme.cols

    @jit
    def piece(c: Matrix, down: int, across: int) -> tuple[int, int]:
        return min(c.rows, ceil_div(c.rows, down * mr) * mr), min(c.cols, ceil_div(c.cols, across * nr) * nr)

    def divide(scheme: Scheme, c: Matrix, k: int, area: int, threads: int) -> Pieces:
        rows, cols, down, across = c.rows, c.cols, 1, 1
        for trial in range(1, min(threads, ceil_div(c.cols, nr)) + 1 if threads > 1 else 0):
            height, width = piece(c, threads // trial, trial)
            if height * width + LINE_COST * (height + width) < rows * cols + LINE_COST * (rows + cols):
                rows, cols, down, across = height, width, threads // trial, trial
        while rows * cols > area and (rows > mr or cols > nr):
            if cols <= nr or rows > max(cols, mr):
                down *= 2
            else:
                across *= 2
            rows, cols = piece(c, down, across)
        return Pieces(rows, cols, k)

    return divide


@jit
def count_pieces(c: Matrix, pieces: Pieces) -> int:
    return ceil_div(c.rows, pieces.rows) * ceil_div(c.cols, pieces.cols)


@jit
def corner(c: Matrix, pieces: Pieces, index: int) -> tuple[int, int]:
    """The first row and column of a piece."""
    across = ceil_div(c.cols, pieces.cols)
    return index // across * pieces.rows, index % across * pieces.cols
