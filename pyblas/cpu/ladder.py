"""GEMM's ladder: from the shapes and strides of a product to the kind of kernel that suits it."""

from typing import Any

from pyblas.core.dtypes import sum_type
from pyblas.core.views import Matrix, Spec, has_contiguous_rows, round_up, transposed
from pyblas.cpu.methods import SKINNY, STEPS_PER_THREAD
from pyblas.cpu.target import Scheme, block_depth, gemm_scheme
from pyblas.cpu.team import FEWEST_SHARES
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.machine import HOST

(
    SMALL,  # one pass of the micro-kernels, on one thread
    VECTOR,  # gemv
    INNER,  # vectors run along k
    TURNED,  # vectors run down the few columns of c
    NARROW,  # the blocked engine, with vectors of half the length
    STREAMED,  # the same with whole ones, while it fetches long rows of b from beyond L2
    TRIMMED,  # the blocked engine, with `INNER` or `TURNED` for a few last columns that would waste most of a vector
    TILED,  # the blocked engine as it is
) = range(8)

TINY = 32  # up to this in every dimension, choosing a method would cost more than it could save
SMALL_SIDE = 4 * TINY  # and up to this, if there is too little work for two threads
FEW_LINES, LONG_LINE = 16, 256  # where inner products pay, though each ends in a sum across lanes
TURN_COST = 4  # of turning a vector of a factor, in vector multiply-adds
TRIM_COST, TRIMMED_ELEMENT_COST = 400, 8  # likewise, of a second pass over c and of each element that it stores
TRIM_SHARE = 12  # that pass must save one part in so many


def reads_in_place(a: Spec, b: Spec, c: Spec) -> bool:
    """Whether a micro-kernel can take operands of these types as they are."""
    return a.dtype == b.dtype == c.dtype == sum_type(a.dtype)


@generic
def prefers_transpose(a: Spec, *_: Any) -> Code:
    """`prefers_transpose(a, b, c)`: whether to compute the transpose of c. Vectors run along the rows of b and c."""
    is_8bit = a.dtype.is_8bit

    def prefers(a: Matrix, b: Matrix, c: Matrix) -> bool:
        if a.cols > 4 * SKINNY and min(c.rows, c.cols) <= SKINNY:
            # Reading the larger factor is then the whole cost. As A it is read along k, as B across.
            if is_8bit:  # it is packed either way, and as B it fills the vectors
                return c.rows > c.cols
            if c.rows > c.cols:
                return abs(a.row_stride) < abs(a.col_stride)
            return abs(b.row_stride) < abs(b.col_stride)
        return abs(c.row_stride) < abs(c.col_stride)

    return prefers


def _smallness_test(scheme: Scheme) -> Code:
    itemsize, most = scheme.sum.itemsize, FEWEST_SHARES * STEPS_PER_THREAD * scheme.products

    @jit
    def is_small(c: Matrix, k: int) -> bool:
        longest = max(c.rows, c.cols, k)
        if longest > TINY and (longest > SMALL_SIDE or c.rows * c.cols * k >= most or min(c.rows, c.cols) == 1):
            return False
        return c.col_stride == itemsize or has_contiguous_rows(transposed(c))

    return is_small


def _inner_test(scheme: Scheme) -> Code:
    """`prefers(a, b)`: whether vectors should run along k, with b as the factor of few lines."""
    itemsize, lanes = scheme.sum.itemsize, scheme.lanes

    @jit
    def prefers(a: Matrix, b: Matrix) -> bool:
        if a.cols < LONG_LINE or b.cols > min(a.rows, FEW_LINES) or a.col_stride != itemsize:
            return False
        if a.rows <= SKINNY:  # turning b must cost less than the lanes that its rows would leave empty
            return b.row_stride == itemsize or a.rows * (lanes - b.cols) >= TURN_COST * lanes
        return 4 * b.cols <= 3 * round_up(b.cols, lanes)

    return prefers


def _tile_chooser(scheme: Scheme) -> Code:
    """`choose(a, b, c)`: one of the rungs from `TURNED` on."""
    itemsize, lanes, is_real = scheme.sum.itemsize, scheme.lanes, not scheme.sum.is_complex
    narrow = scheme.narrow.cols if scheme.narrow.cols < lanes else 0
    short_row, cached, deepest = 4 * scheme.cols * itemsize, HOST.l2 // 2, block_depth(scheme)

    @jit
    def repays_trimming(a: Matrix, cols: int) -> bool:
        vectors, rest, steps = cols // lanes + 1, cols % lanes, a.rows * a.cols
        if not 0 < rest <= narrow or steps * itemsize > cached:
            return False
        cost = TRIM_COST + rest * (steps // lanes + TRIMMED_ELEMENT_COST * a.rows)
        has_kernel = a.col_stride == itemsize or (a.row_stride == itemsize and a.cols <= deepest)
        return has_kernel and TRIM_SHARE * (steps - cost) > vectors * steps

    @jit
    def choose(a: Matrix, b: Matrix, c: Matrix) -> int:
        is_direct = is_real and c.col_stride == itemsize
        if c.cols <= narrow:
            is_dense = is_direct and c.row_stride == c.cols * itemsize
            return TURNED if is_dense and a.row_stride == itemsize and a.cols <= 4 * SKINNY < c.rows else NARROW
        if a.rows <= SKINNY and has_contiguous_rows(b) and abs(b.row_stride) > max(short_row, cached // a.cols):
            return STREAMED
        return TRIMMED if is_direct and repays_trimming(a, c.cols) else TILED

    return choose


@generic
def choose_rung(a: Spec, b: Spec, c: Spec) -> Code:
    """The rung, and whether it is to compute the transpose of c. The number of threads plays no part."""
    scheme, is_plain = gemm_scheme(a.dtype, b.dtype), reads_in_place(a, b, c)
    is_small, prefers_inner, choose_tiles = _smallness_test(scheme), _inner_test(scheme), _tile_chooser(scheme)

    def choose(a: Matrix, b: Matrix, c: Matrix) -> tuple[int, bool]:
        if is_plain:
            if is_small(c, a.cols):
                return SMALL, c.col_stride != c.dtype.itemsize
        if c.cols == 1 or c.rows == 1:
            return VECTOR, c.cols != 1
        flips = prefers_transpose(a, b, c)
        if is_plain:
            if prefers_inner(a, b):
                return INNER, False
            if prefers_inner(transposed(b), transposed(a)):
                return INNER, True
            if flips:
                a, b, c = transposed(b), transposed(a), transposed(c)
            return choose_tiles(a, b, c), flips
        return TILED, flips

    return choose
