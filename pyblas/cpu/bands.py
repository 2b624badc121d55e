"""Level 2 on bands that are too narrow to fill vectors down their columns."""

from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.rules import times
from pyblas.core.storage import BANDED, HERMITIAN, UNIT, Stored, column_steps, is_mirrored
from pyblas.core.views import Matrix, Spec, block, ceil_div, conjugated, dense, round_up
from pyblas.cpu.arithmetic import element, multiply_add, quick_divider
from pyblas.cpu.elements import load, prefetch_l1, store
from pyblas.cpu.registers import WHOLE, add_real_times, add_scaled, add_times, lanes_of, read, spread, write
from pyblas.cpu.staging import copy_block
from pyblas.cpu.target import CACHE_LINE
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import BYTES_PER_THREAD
from pyblas.cpu.workspace import B_AREA, workspace
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written

# The most diagonals, and the most bytes in a column, of a product that runs along them. Beyond, groups were faster.
NARROW, NARROW_BYTES = 25, 160
LONG = 8  # its band is at least so many times as long as it is high, since the ends are scalar work
STAGED_BYTES = 16 << 10  # of diagonals at a time, which stay in L1 beside the band's own lines
NARROW_SOLVE = 16  # the most diagonals, besides the main one, of a solve that runs along the rows

Span = tuple[int, int]  # a start and a stop among the diagonals, the highest of which is 0


@jit
def is_narrow(a: Stored) -> bool:
    height, most = a.below + a.above + 1, min(NARROW, NARROW_BYTES // a.memory.dtype.itemsize)
    return a.form == BANDED and height <= most and min(a.rows, a.cols) >= LONG * height


@jit
def _roles(a: Stored, kind: int) -> tuple[Span, Span, bool, bool]:
    """The diagonals that act as they are stored, those that act transposed, and whether each lot is conjugated."""
    height, hermitian = a.below + a.above + 1, kind == HERMITIAN
    off = (1, height) if a.below else (0, height - 1)
    used = off if hermitian or kind == UNIT else (0, height)
    if is_mirrored(kind):
        conj = a.memory.conj != (hermitian and a.flipped)
        return used, off, conj, conj != hermitian
    return (0, 0) if a.flipped else used, used if a.flipped else (0, 0), a.memory.conj, a.memory.conj


def _end_adder(dtype: DType) -> Code:
    """`add(alpha, a, kind, x, y, first, last)`: some elements of the result, for which diagonals may be missing."""
    itemsize, multiply, zero = dtype.itemsize, times(dtype), dtype.scalar(0)

    @outlined
    def add(alpha: Any, a: Stored, kind: int, x: int, y: int, first: int, last: int) -> None:
        plain, mirrored, plain_conj, mirrored_conj = _roles(a, kind)
        band, down, across = conjugated(a.memory, a.memory.conj), a.memory.row_stride, a.memory.col_stride
        for i in range(first, last):
            total, shift = load(dtype, x, i * itemsize) if kind == UNIT else zero, i + a.above
            if kind == HERMITIAN:
                total = multiply(zero + element(band, a.above * down + i * across).real, load(dtype, x, i * itemsize))
            for d in range(max(plain[0], shift - a.cols + 1), min(plain[1], shift + 1)):
                entry = element(conjugated(band, plain_conj), d * down + (shift - d) * across)
                total = multiply_add(entry, load(dtype, x, (shift - d) * itemsize), total)
            for d in range(max(mirrored[0], a.above - i), min(mirrored[1], a.rows + a.above - i)):
                entry = element(conjugated(band, mirrored_conj), d * down + i * across)
                total = multiply_add(entry, load(dtype, x, (i + d - a.above) * itemsize), total)
            store(dtype, y, i * itemsize, load(dtype, y, i * itemsize) + multiply(alpha, total))

    return add


@exported_as_written
@generic
def add_band_product(alpha: Any, a: Spec, *_: Any) -> Code:
    """`add_product` for a band that `is_narrow`.

    A stretch of the band is turned so that its diagonals are contiguous. Each vector of y is then one sum
    over the diagonals, so it is written once, and threads share y.
    """
    dtype, itemsize, lanes, zero = a.dtype, a.dtype.itemsize, lanes_of(a.dtype), a.dtype.scalar(0)
    add_ends = _end_adder(dtype)

    @jit
    def add_stretch(alpha: Any, a: Stored, kind: int, x: int, y: int, first: int, count: int) -> None:
        plain, mirrored, plain_conj, mirrored_conj = _roles(a, kind)
        before, after = (a.below, a.above) if plain[1] else (0, 0)
        top, bottom = (0, a.below + a.above + 1) if kind != UNIT else mirrored if a.flipped else plain
        cols = before + count + after
        staged = dense(dtype, workspace() + B_AREA, bottom, round_up(cols, lanes) | lanes)
        band = Matrix(dtype, a.memory.address, bottom, a.cols, a.memory.row_stride, a.memory.col_stride, False)
        copy_block(block(band, top, first - before, bottom, cols), block(staged, top, 0, bottom, cols))
        pitch, origin = staged.row_stride, staged.address - (first - before) * itemsize
        # The next stretch is fetched during the sums, or else memory would be idle for half of the time.
        ahead, across = band.address + (first + count + after) * band.col_stride, band.col_stride
        fetched = lanes * across if 0 < across <= 2 * NARROW * itemsize and band.row_stride == itemsize else 0
        for i in range(first * itemsize, (first + count) * itemsize, lanes * itemsize):
            for line in range(0, fetched, CACHE_LINE):
                prefetch_l1(ahead, line)
            ahead += fetched
            total = read(dtype, x, i, WHOLE) if kind == UNIT else spread(dtype, zero)
            if kind == HERMITIAN:
                total = add_real_times(total, read(dtype, origin + a.above * pitch, i, WHOLE), read(dtype, x, i, WHOLE))
            for d in range(plain[0], plain[1]):
                j = i + (a.above - d) * itemsize
                entries = read(dtype, origin + d * pitch, j, WHOLE)
                total = add_times(total, read(dtype, x, j, WHOLE), entries, plain_conj, WHOLE)
            for d in range(mirrored[0], mirrored[1]):
                j, entries = i + (d - a.above) * itemsize, read(dtype, origin + d * pitch, i, WHOLE)
                total = add_times(total, read(dtype, x, j, WHOLE), entries, mirrored_conj, WHOLE)
            write(add_scaled(read(dtype, y, i, WHOLE), alpha, total), y, i, WHOLE)

    @jit
    def share(
        tasks: Tasks, arguments: tuple[Any, Stored, int, int, int], first: int, last: int, span: int, width: int
    ) -> None:
        for task in tasks:
            stop = min(first + (task + 1) * span, last)
            for start in range(first + task * span, stop, width):
                add_stretch(*arguments, start, min(width, stop - start))

    def add(alpha: Any, a: Stored, kind: int, x: int, y: int) -> None:
        margin, arguments = a.below + a.above, (alpha, a, kind, x, y)
        count = max(min(a.rows, a.cols) - 2 * margin, 0) // lanes * lanes
        length = min(a.cols, a.rows + a.above) if a.flipped else min(a.rows, a.cols + a.below)
        add_ends(*arguments, 0, margin)
        add_ends(*arguments, margin + count, length)
        if count:
            threads = threads_for(float(count) * (margin + 3) * itemsize, BYTES_PER_THREAD)
            width = round_up(max(STAGED_BYTES // ((margin + 3) * itemsize), 4 * margin), lanes)
            span = round_up(ceil_div(count, threads), lanes)
            run_job(share, ceil_div(count, span), threads, (arguments, margin, margin + count, span, width))

    return add


@exported_as_written
@generic
def solve_band(a: Spec, *_: Any) -> Code:
    """`solve` for a band, row by row.

    A row takes its oldest unknowns first, and the newest three from registers. So it waits for the row
    before during one multiply-add only, and not for a store to reach a load.
    """
    dtype, itemsize, divide, zero = a.dtype, a.dtype.itemsize, quick_divider(a.dtype), a.dtype.scalar(0)
    is_complex = dtype.is_complex

    @jit
    def substitute(t: Matrix, k: int, unit: bool, x: int, step: int) -> None:
        """t is lower, and its address is that of its first diagonal element."""
        newest = second = third = zero
        for i in range(t.rows):
            diagonal, here = i * (t.row_stride + t.col_stride), x + i * step
            value, reach = load(dtype, here, 0), min(i, k)
            for d in range(-reach, -3):
                value = multiply_add(-element(t, diagonal + d * t.col_stride), load(dtype, here, d * step), value)
            if reach > 2:
                value = multiply_add(-element(t, diagonal - 3 * t.col_stride), third, value)
            if reach > 1:
                value = multiply_add(-element(t, diagonal - 2 * t.col_stride), second, value)
            if reach > 0:
                value = multiply_add(-element(t, diagonal - t.col_stride), newest, value)
            second, third = newest, second
            newest = value if unit else divide(value, element(t, diagonal))
            store(dtype, here, 0, newest)

    def solve(a: Stored, unit: bool, x: int) -> None:
        (origin, across, _), down, step = column_steps(a), a.memory.row_stride, itemsize
        if a.flipped:
            down, across = across, down
        if (a.below > 0) == a.flipped:  # an upper triangle is a lower one, seen from its last element
            origin, x = origin + (a.cols - 1) * (down + across), x + (a.cols - 1) * itemsize
            down, across, step = -down, -across, -step
        if is_complex and a.memory.conj:
            substitute(Matrix(dtype, origin, a.cols, a.cols, down, across, True), a.below + a.above, unit, x, step)
        else:
            substitute(Matrix(dtype, origin, a.cols, a.cols, down, across, False), a.below + a.above, unit, x, step)

    return solve
