"""The micro-kernels: one row of register tiles at a time, on packed panels or on operands in place."""

from dataclasses import replace
from functools import cache
from typing import Any

from pyblas.core.views import Matrix, block, ceil_div
from pyblas.cpu.amx import tile_multiplier
from pyblas.cpu.elements import prefetch_l2, prefetcher
from pyblas.cpu.panels import Band, Panels, band_from, from_line
from pyblas.cpu.target import CACHE_LINE, Scheme
from pyblas.cpu.tiles import add_outer, add_tiles, repeated_row, update_tile, zeros
from pyblas.jit.control import repeat, switch
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written

LONG_CHAIN = 20  # with fewer steps, the processor overlaps one tile with the next
SHORT_CHAIN = 32  # with no more, a call costs about as much as a tile
TALL = 16  # tiles that one call takes down a slim C, so that the next call finds their rows of A in L1


_excess, _unmasked = jit(lambda count, start: count - start), jit(lambda count, start: None)


def starter(scheme: Scheme) -> Code:
    """`start(a, panel, step)`: the tile to which the products with a panel of B are added."""
    if scheme.group < 4:
        return zeros(scheme)
    from_sums = repeated_row(scheme)
    return jit(lambda a, panel, step: from_sums(panel - step, -a.shift))  # the header is one step long


@jit
def _add_pairs(even: Any, steps: int, a: Panels, b: Panels, rows: int, last: Any) -> Any:
    """Add an even number of steps to a tile of zeros, the odd ones by way of a second tile."""
    odd = even
    for p in range(0, steps, 2):
        even = add_outer(even, a.address, p * a.step, a.stride, rows, b.address, p * b.step, last)
        odd = add_outer(odd, a.address, (p + 1) * a.step, a.stride, rows, b.address, (p + 1) * b.step, last)
    return add_tiles(even, odd)


@cache
def strided_tiles(scheme: Scheme, is_edge: bool) -> Code:
    """`multiply(steps, alpha, a, b, beta, c, count, band)`: c = alpha * a @ b + beta * c, for `count` tiles.

    Whole tiles lie side by side. At an edge they lie one below another, and their last vectors may be short.
    """
    start, itemsize, is_doubled, streams = starter(scheme), scheme.sum.itemsize, scheme.is_doubled, scheme.streams
    down, across, last_vector = (scheme.rows, 0, _excess) if is_edge else (0, scheme.cols, _unmasked)
    before_last, lines = scheme.cols - scheme.lanes, ceil_div(scheme.cols * itemsize, CACHE_LINE)
    fetch_b, fetch_c = prefetcher(2, lines if streams else 0), prefetcher(1, 0 if is_edge else lines, scheme.rows)

    @outlined
    def multiply(steps: int, alpha: Any, a: Panels, b: Panels, beta: Any, c: Matrix, count: int, band: Any) -> None:
        last, out = last_vector(c.cols, before_last), c.address
        for _ in range(count):
            fetch_c(out, across * itemsize, c.row_stride)
            tile, paired = start(a, b.address, b.step), 0
            if is_doubled:
                paired = steps & -2 if steps >= LONG_CHAIN else 0
                tile = _add_pairs(tile, paired, a, b, c.rows, last) if paired else tile
            for p in range(paired, steps):
                fetch_b(b.address, (p + streams) * b.step)
                tile = add_outer(tile, a.address, p * a.step, a.stride, c.rows, b.address, p * b.step, last)
            update_tile(tile, alpha, a.conj, b.conj, beta, out, c.row_stride, c.rows, last, band)
            a, b, out = from_line(a, down), from_line(b, across), out + down * c.row_stride + across * itemsize

    return multiply


def edge_multiplier(scheme: Scheme) -> Code:
    """`multiply(steps, alpha, a, b, beta, c, count, band)`, by the smallest tile that holds c."""
    grain, lanes, vectors = scheme.heights[0], scheme.lanes, scheme.vectors
    shapes = (replace(scheme, rows=rows, vectors=v + 1) for rows in scheme.heights for v in range(vectors))
    columns = switch(*(strided_tiles(shape, is_edge=True) for shape in shapes))
    return jit(
        lambda steps, alpha, a, b, beta, c, count, band: columns(
            (c.rows - 1) // grain * vectors + (c.cols - 1) // lanes, steps, alpha, a, b, beta, c, count, band
        )
    )


UNROLL = 4  # steps per turn of the packed loop
AHEAD = 16  # steps between the prefetch of a row of B from L2 and its use


def packed_strip(scheme: Scheme) -> Code:
    """`strip(steps, alpha, a, b, beta, c)`: a row of whole tiles, from packed factors, whose strides are constants."""
    rows, cols, itemsize, start = scheme.rows, scheme.cols, scheme.sum.itemsize, starter(scheme)
    a_step, b_step, c_bytes = rows * itemsize, cols * scheme.right.word, cols * itemsize
    # One line a step the hardware fetches in time. A wider tile outruns it.
    fetch_b = prefetcher(1, b_step // CACHE_LINE if b_step > CACHE_LINE else 0)
    fetch_c, fetch_ends = prefetcher(1, ceil_div(c_bytes, CACHE_LINE), rows), prefetcher(1, 1, rows)

    @jit
    def step(u: int, tile: Any, a: int, b: int, p: int) -> Any:
        fetch_b(b, (p + u + AHEAD) * b_step)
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
            fetch_c(corner, 0, c.row_stride)
            fetch_ends(corner, c_bytes - 1, c.row_stride)
            for turn in range(turns):
                prefetch_l2(upcoming, min(turn, share) * CACHE_LINE)
                tile = repeat(UNROLL, step, tile, a.address, panel, turn * UNROLL)
            for p in range(turns * UNROLL, steps):
                tile = step(0, tile, a.address, panel, p)
            update_tile(tile, alpha, a.conj, b.conj, beta, corner, c.row_stride, rows, None, None)
            upcoming += share * CACHE_LINE

    return strip


def panel_multiplier(scheme: Scheme) -> Code:
    """c = alpha * a @ b + beta * c for a c of any size with contiguous rows, by the best strips."""
    rows, cols, lanes, grain = scheme.rows, scheme.cols, scheme.lanes, scheme.heights[0]
    wide = switch(*(strided_tiles(replace(scheme, rows=height), is_edge=False) for height in scheme.heights))
    edge, itemsize, group = edge_multiplier(scheme), scheme.sum.itemsize, scheme.group
    packed, b_step, can_even = packed_strip(scheme), cols * scheme.right.word, scheme.vectors > 2
    has_packed = not (scheme.is_doubled or scheme.streams)

    def multiply(k: int, alpha: Any, a: Panels, b: Panels, beta: Any, c: Matrix) -> None:
        steps, whole, width, i = ceil_div(k, group), c.cols // cols * cols, cols, 0
        both_packed = a.stride == itemsize and a.step == rows * itemsize and b.step == b_step
        # A tile of one vector waits for its loads. Where b has no panels, the tile before can spare it another.
        if can_even and whole and whole < c.cols <= whole + lanes and b.pitch == b.stride and b.step != b_step:
            whole, width = whole - cols, cols - lanes
        is_slim = c.cols <= 4 * cols and width == cols and steps <= SHORT_CHAIN and c.rows > TALL * rows
        if (is_slim or c.cols == cols) and not both_packed:  # calls then go down c, and not across
            whole = 0
        while i < c.rows:
            # So does a tile of few rows. Where a has no panels, the last two tiles share the rows that are left.
            evens = a.pitch == a.stride and rows < c.rows - i < rows + rows // 2
            height = (c.rows - i + grain) // (2 * grain) * grain if evens else rows
            panel, strip, j = from_line(a, i), block(c, i, 0, height, whole), whole
            count = 1 if whole or width < cols else min(max((c.rows - i) // rows - 1, 1), TALL)
            is_packed = False
            if has_packed:
                is_packed = both_packed and strip.rows == rows
                if is_packed and whole:
                    packed(steps, alpha, panel, b, beta, strip)
            if whole and not is_packed:
                wide((strip.rows - 1) // grain, steps, alpha, panel, b, beta, strip, whole // cols, None)
            while j < c.cols:
                edge(steps, alpha, panel, from_line(b, j), beta, block(c, i, j, height, width), count, None)
                j += width
            i += count * height

    return jit(multiply)


@exported_as_written
@generic
def multiply_panels(scheme: Scheme, *_: Any) -> Code:
    """`multiply_panels(scheme, k, alpha, a, b, beta, c)`: c = alpha * a @ b + beta * c."""
    multiply = tile_multiplier(scheme) if scheme.instruction == "amx" else panel_multiplier(scheme)
    return lambda _, k, alpha, a, b, beta, c: multiply(k, alpha, a, b, beta, c)


@exported_as_written
@generic
def multiply_band(scheme: Scheme, *_: Any) -> Code:
    """`multiply_band(scheme, k, alpha, a, b, beta, c, band)`: `multiply_panels` in a band of c that has one edge."""
    rows, cols, lanes, itemsize, edge = (
        scheme.rows,
        scheme.cols,
        scheme.lanes,
        scheme.sum.itemsize,
        edge_multiplier(scheme),
    )

    def multiply(scheme: Scheme, k: int, alpha: Any, a: Panels, b: Panels, beta: Any, c: Matrix, band: Band) -> None:
        for i in range(0, c.rows, rows):
            panel, last = from_line(a, i), min(i + rows, c.rows) - 1
            j, stop = max(i + band.low, 0) // lanes * lanes, min(last + band.high + 1, c.cols)
            inner_stop = min(i + band.high + 1, c.cols) // cols * cols
            while j < stop:
                start = j // cols * cols
                right, width = from_line(b, start), min(start + cols, stop) - j
                if j == start and last + band.low <= j < inner_stop:
                    width = inner_stop - j
                    multiply_panels(scheme, k, alpha, panel, right, beta, block(c, i, j, rows, width))
                else:
                    right = Panels(right.address + (j - start) * itemsize, b.pitch, b.stride, b.step, b.conj, 0)
                    edge(k, alpha, panel, right, beta, block(c, i, j, rows, width), 1, band_from(band, i, j))
                j += width

    return multiply
