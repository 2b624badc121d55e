"""The micro-kernels: one row of register tiles at a time, on packed panels or on operands in place."""

from dataclasses import replace
from functools import cache
from typing import Any

from pyblas.core.views import Matrix, block, ceil_div
from pyblas.cpu.amx import tile_multiplier
from pyblas.cpu.elements import prefetch_l1, prefetch_l2
from pyblas.cpu.panels import Panels, from_line
from pyblas.cpu.target import CACHE_LINE, Scheme
from pyblas.cpu.tiles import add_outer, repeated_row, update_tile, zeros
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written
from pyblas.jit.system import repeat, switch

_excess, _unmasked = jit(lambda count, start: count - start), jit(lambda count, start: None)


def starter(scheme: Scheme) -> Code:
    """`start(a, panel, step)`: the tile to which the products with a panel of B are added."""
    if scheme.group < 4:
        empty = zeros(scheme)
        return jit(lambda a, panel, step: empty())
    from_sums = repeated_row(scheme)
    return jit(lambda a, panel, step: from_sums(panel - step, -a.shift))  # the header is one step long


@cache
def strided_strip(scheme: Scheme, masked: bool) -> Code:
    """c = alpha * a @ b + beta * c, where c is one tile high. If `masked`, it is one tile wide too."""
    cols, itemsize, start = scheme.cols, scheme.sum.itemsize, starter(scheme)
    before_last, last_vector = cols - scheme.lanes, _excess if masked else _unmasked

    @outlined
    def strip(steps: int, alpha: Any, a: Panels, b: Panels, beta: Any, c: Matrix) -> None:
        count = last_vector(c.cols, before_last)
        for j in range(0, 1 if masked else c.cols, cols):
            panel = b.address + j * b.pitch
            tile = start(a, panel, b.step)
            for p in range(steps):
                tile = add_outer(tile, a.address, p * a.step, a.stride, c.rows, panel, p * b.step, count)
            update_tile(tile, alpha, a.conj, b.conj, beta, c.address + j * itemsize, c.row_stride, c.rows, count)

    return strip


UNROLL = 4  # steps per turn of the packed loop
AHEAD = 16  # steps between the prefetch of a row of B from L2 and its use


def packed_strip(scheme: Scheme) -> Code:
    """`strided_strip` for whole tiles of packed factors, whose strides are constants."""
    rows, cols, itemsize, start = scheme.rows, scheme.cols, scheme.sum.itemsize, starter(scheme)
    a_step, b_step, c_bytes = rows * itemsize, cols * scheme.right.word, cols * itemsize
    # One line a step the hardware fetches in time. A wider tile outruns it.
    b_lines = b_step // CACHE_LINE if b_step > CACHE_LINE else 0
    c_lines = ceil_div(c_bytes, CACHE_LINE) + 1

    @jit
    def fetch_b(line: int, panel: int, offset: int) -> None:
        prefetch_l1(panel, offset + line * CACHE_LINE)

    @jit
    def fetch_c(line: int, row: int) -> None:
        prefetch_l1(row, min(line * CACHE_LINE, c_bytes - 1))

    @jit
    def step(u: int, tile: Any, a: int, b: int, p: int) -> Any:
        repeat(b_lines, fetch_b, b, (p + u + AHEAD) * b_step)
        return add_outer(tile, a, (p + u) * a_step, itemsize, rows, b, (p + u) * b_step, None)

    @outlined
    def strip(steps: int, alpha: Any, a: Panels, b: Panels, beta: Any, c: Matrix) -> None:
        # The next panel of A is far away, in L3. Each tile fetches its share of it.
        upcoming = a.address + rows * a.pitch
        share = ceil_div(steps * a_step, c.cols // cols * CACHE_LINE)
        turns = steps // UNROLL
        for j in range(0, c.cols, cols):
            panel, corner = b.address + j * b.pitch, c.address + j * itemsize
            tile = start(a, panel, b_step)
            for i in range(rows):
                repeat(c_lines, fetch_c, corner + i * c.row_stride)
            for turn in range(turns):
                prefetch_l2(upcoming, min(turn, share) * CACHE_LINE)
                tile = repeat(UNROLL, step, tile, a.address, panel, turn * UNROLL)
            for p in range(turns * UNROLL, steps):
                tile = step(0, tile, a.address, panel, p)
            update_tile(tile, alpha, a.conj, b.conj, beta, corner, c.row_stride, rows, None)
            upcoming += share * CACHE_LINE

    return strip


def panel_multiplier(scheme: Scheme) -> Code:
    """c = alpha * a @ b + beta * c for a c of any size with contiguous rows, by the best strips."""
    rows, cols, lanes, vectors = scheme.rows, scheme.cols, scheme.lanes, scheme.vectors
    grain, heights = scheme.heights[0], [replace(scheme, rows=height) for height in scheme.heights]
    wide = switch(*(strided_strip(tile, masked=False) for tile in heights))
    widths = range(1, vectors + 1)
    edge = switch(*(strided_strip(replace(tile, vectors=v), masked=True) for tile in heights for v in widths))
    itemsize, group, b_step = scheme.sum.itemsize, scheme.group, cols * scheme.right.word
    packed = packed_strip(scheme) if rows > 1 else strided_strip(heights[0], masked=False)

    def multiply(k: int, alpha: Any, a: Panels, b: Panels, beta: Any, c: Matrix) -> None:
        steps, whole = ceil_div(k, group), c.cols // cols * cols
        both_packed = a.stride == itemsize and a.step == rows * itemsize and b.step == b_step
        for i in range(0, c.rows, rows):
            panel, strip = from_line(a, i), block(c, i, 0, rows, whole)
            height = (strip.rows - 1) // grain
            if both_packed and strip.rows == rows and whole:
                packed(steps, alpha, panel, b, beta, strip)
            elif whole:
                wide(height, steps, alpha, panel, b, beta, strip)
            if whole < c.cols:
                shape = height * vectors + (c.cols - whole - 1) // lanes
                edge(shape, steps, alpha, panel, from_line(b, whole), beta, block(c, i, whole, rows, cols))

    return jit(multiply)


@exported_as_written
@generic
def multiply_panels(scheme: Scheme, *_: Any) -> Code:
    """`multiply_panels(scheme, k, alpha, a, b, beta, c)`: c = alpha * a @ b + beta * c."""
    multiply = tile_multiplier(scheme) if scheme.instruction == "amx" else panel_multiplier(scheme)
    return lambda _, k, alpha, a, b, beta, c: multiply(k, alpha, a, b, beta, c)
