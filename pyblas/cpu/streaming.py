"""A few rows times a B that is packed ahead, where reading B from memory is the cost.

Each panel of B meets every row while it is in L2. Meanwhile the next is fetched at an even rate, so that
memory is never idle.
"""

from dataclasses import replace
from typing import Any

from pyblas.core.views import Matrix, block, ceil_div
from pyblas.cpu.elements import prefetcher
from pyblas.cpu.microkernels import multiply_panels, starter
from pyblas.cpu.panels import Panels, from_line
from pyblas.cpu.target import CACHE_LINE, Scheme
from pyblas.cpu.tiles import add_outer, update_tile
from pyblas.jit.control import switch
from pyblas.jit.function import Code, generic, outlined
from pyblas.jit.library import exported_as_written

MOST_ROWS = 32  # with more, the arithmetic is the cost


def _fetching_tile(scheme: Scheme, a_step: int) -> Code:
    start, b_step, itemsize = starter(scheme), scheme.cols * scheme.right.word, scheme.sum.itemsize
    lines = ceil_div(b_step, CACHE_LINE)
    fetch = prefetcher(2, 1, lines)

    @outlined
    def multiply(steps: int, alpha: Any, a: Panels, b: int, beta: Any, c: Matrix, upcoming: int, rate: int) -> None:
        tile = start(a, b, b_step)
        for p in range(steps):
            fetch(upcoming, p * rate, rate // lines)
            tile = add_outer(tile, a.address, p * a_step, itemsize, c.rows, b, p * b_step, None)
        update_tile(tile, alpha, a.conj, False, beta, c.address, c.row_stride, c.rows, None, None)

    return multiply


@exported_as_written
@generic
def stream_panels(scheme: Scheme, *_: Any) -> Code:
    """`multiply_panels`, for packed factors."""
    rows, cols, group, grain = scheme.rows, scheme.cols, scheme.group, scheme.heights[0]
    a_step, b_step = rows * scheme.left.word, cols * scheme.right.word
    tiles = switch(*(_fetching_tile(replace(scheme, rows=height), a_step) for height in scheme.heights))

    def multiply(scheme: Scheme, k: int, alpha: Any, a: Panels, b: Panels, beta: Any, c: Matrix) -> None:
        steps, whole = ceil_div(k, group), c.cols // cols * cols if c.rows <= MOST_ROWS else 0
        for j in range(0, whole, cols):
            panel, upcoming = from_line(b, j).address, from_line(b, j + cols).address
            for i in range(0, c.rows, rows):
                out = block(c, i, j, rows, cols)
                rate = b_step * out.rows // c.rows
                tiles((out.rows - 1) // grain, steps, alpha, from_line(a, i), panel, beta, out, upcoming, rate)
                upcoming += steps * rate
        if whole < c.cols:
            multiply_panels(scheme, k, alpha, a, from_line(b, whole), beta, block(c, 0, whole, c.rows, c.cols))

    return multiply
