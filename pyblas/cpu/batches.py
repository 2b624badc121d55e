"""Batches of products. Threads share the batch, and tiny matrices have kernels of their own."""

from dataclasses import replace
from typing import Any

from pyblas.core.dtypes import DType, sum_type
from pyblas.core.events import report_kernel
from pyblas.core.views import (
    Matrix,
    Spec,
    Steps,
    Tensor,
    block,
    ceil_div,
    dense,
    flattened,
    has_contiguous_rows,
    is_dense,
    moved,
    round_up,
    transposed,
)
from pyblas.cpu.blocked import even_share
from pyblas.cpu.elements import prefetch_l1
from pyblas.cpu.elementwise import update
from pyblas.cpu.gemm import gemm
from pyblas.cpu.ladder import TINY
from pyblas.cpu.methods import STEPS_PER_THREAD
from pyblas.cpu.packing import packed_at
from pyblas.cpu.panels import Panels, from_line, in_place, line_bytes
from pyblas.cpu.registers import lanes_of
from pyblas.cpu.target import CACHE_LINE, Scheme, gemm_scheme
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.tiles import add_outer, update_tile, zeros
from pyblas.cpu.workspace import B_AREA, SUMS_AREA, workspace
from pyblas.jit.control import switch
from pyblas.jit.deferred import deferred
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written
from pyblas.jit.machine import HOST

GROUP_BYTES = 8 << 10  # of products that stay in L1, while each of their strips is computed or their b is packed
# A batch that may come from memory is prefetched, so many bytes ahead. L3 cannot be counted on: other cores share it.
FAR, AHEAD = 4 * HOST.l2, 4096
TASKS_PER_THREAD = 8
LEAST_STEPS = 16  # what a product costs, in vector multiply-adds, however small it is


@jit
def _rate(x: Matrix, step: int, tiles: int) -> int:
    """The bytes of x to prefetch with each of a product's tiles: none, unless the matrices lie close together."""
    return step // tiles if 0 < step <= 2 * x.rows * x.cols * x.dtype.itemsize else 0


@jit
def _fetch(address: int, length: int) -> int:
    """Prefetch a run of bytes, and give its end."""
    for offset in range(0, length, CACHE_LINE):
        prefetch_l1(address, offset)
    return address + length


@jit
def _along(places: Steps, steps: Steps, count: int) -> Steps:
    return places[0] + count * steps[0], places[1] + count * steps[1], places[2] + count * steps[2]


def _strip_of_each(scheme: Scheme) -> Code:
    """`multiply(count, k, alpha, a, b, beta, c, steps, ahead, rates)`: one column of tiles, of several products.

    It finishes a product before it starts the next, so that the hardware can follow its reads. The tiles that come
    first may be a row short.
    """
    empty, before_last, height = zeros(scheme), scheme.cols - scheme.lanes, scheme.rows

    @outlined
    def multiply(
        count: int,
        k: int,
        alpha: Any,
        a: Panels,
        b: Panels,
        beta: Any,
        c: Matrix,
        steps: Steps,
        ahead: Steps,
        rates: Steps,
    ) -> None:
        last, short_rows = c.cols - before_last, -c.rows % height * (height - 1)
        is_far = rates != (0, 0, 0)
        for index in range(count):
            i, (left, right, out) = 0, _along((a.address, b.address, c.address), steps, index)
            while i < c.rows:
                if is_far:
                    ahead = _fetch(ahead[0], rates[0]), _fetch(ahead[1], rates[1]), _fetch(ahead[2], rates[2])
                tile, rows = empty(), height - (i < short_rows)
                for p in range(k):
                    tile = add_outer(tile, left, p * a.step, a.stride, rows, right, p * b.step, last)
                update_tile(tile, alpha, a.conj, b.conj, beta, out, c.row_stride, rows, last, None)
                i, left, out = i + rows, left + rows * a.stride, out + rows * c.row_stride

    return multiply


def _tiles_of_each(scheme: Scheme) -> Code:
    """`multiply(alpha, a, b, beta, c, first, end, steps, is_far)`: a range of a batch's products."""
    widths, layout = [tile for tile in scheme.widths if tile.cols - tile.lanes < TINY], scheme.right
    strips = switch(*(_strip_of_each(replace(tile, rows=i + 1)) for i in range(scheme.rows) for tile in widths))
    limits, tallest, cols = tuple(tile.cols for tile in widths), scheme.rows, scheme.cols

    @jit
    def multiply(
        alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, first: int, end: int, steps: Steps, is_far: bool
    ) -> None:
        height, packs, last_width = even_share(c.rows, tallest, 1), not has_contiguous_rows(b), 0
        for limit in limits:
            last_width += (c.cols - 1) % cols >= limit
        down, across = ceil_div(c.rows, tallest), ceil_div(c.cols, cols)
        room = round_up(c.cols, cols) * line_bytes(layout, a.cols) if packs and steps[1] else 0
        size, is_grouped, tiles = _bytes(c, a.cols) + room, room > 0 or across > 1, down * across
        group, lead, rates = max(GROUP_BYTES // size, 1) if is_grouped else end - first, 0, (0, 0, 0)
        if is_far:
            lead = AHEAD // size + 1 + group * is_grouped
            rates = _rate(a, steps[0], tiles), _rate(b, steps[1], tiles), _rate(c, steps[2], tiles)
        hops = steps[0], room if packs else steps[1], steps[2]
        while first < end:
            left, out = in_place(moved(a, first * steps[0])), moved(c, first * steps[2])
            lines, count = transposed(moved(b, first * steps[1])), min(group, end - first)
            panels = packed_at(layout, lines, workspace() + B_AREA) if packs else in_place(lines)
            for index in range(1, count if room else 0):
                packed_at(layout, moved(lines, index * steps[1]), panels.address + index * room)
            ahead = _along((a.address, b.address, c.address), steps, first + lead)
            for j in range(0, c.cols, cols):
                shape = (height - 1) * len(limits) + (last_width if j + cols > c.cols else len(limits) - 1)
                right, strip = from_line(panels, j), block(out, 0, j, c.rows, cols)
                strips(shape, count, a.cols, alpha, left, right, beta, strip, hops, ahead, rates)
                ahead = _along(ahead, rates, count * down)
            first += count

    return multiply


@jit
def _bytes(c: Matrix, k: int) -> int:
    return c.dtype.itemsize * (c.rows * c.cols + k * (c.rows + c.cols))


@jit
def _shares(count: int, c: Matrix, k: int, lanes: int) -> tuple[int, int]:
    """The threads for a batch, and the products in one task."""
    steps = float(c.rows) * ceil_div(c.cols, lanes) * k + LEAST_STEPS
    threads = threads_for(count * steps, STEPS_PER_THREAD)
    return threads, ceil_div(count, TASKS_PER_THREAD * threads)


def _staged(tiles: Code, sums: DType) -> Code:
    """`tiles` for an output of another dtype. The sums of some products gather in the workspace first."""
    one, zero = sums.scalar(1), sums.scalar(0)

    @jit
    def multiply(
        alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, first: int, end: int, steps: Steps, is_far: bool
    ) -> None:
        stage = dense(sums, workspace() + SUMS_AREA, c.rows, c.cols)
        step = c.rows * stage.row_stride
        for start in range(first, end, GROUP_BYTES // step + 1):
            count = min(GROUP_BYTES // step + 1, end - start)
            left, right, shape = moved(a, start * steps[0]), moved(b, start * steps[1]), (count, c.rows, c.cols)
            tiles(one, left, right, zero, stage, 0, count, (steps[0], steps[1], step), False)
            source = Tensor(sums, stage.address, shape, (step, stage.row_stride, stage.col_stride))
            target = Tensor(c.dtype, c.address + start * steps[2], shape, (steps[2], c.row_stride, c.col_stride))
            if is_dense(target, False):
                update(alpha, flattened(source), beta, flattened(target))
            else:
                update(alpha, source, beta, target)

    return multiply


@exported_as_written
@generic
def _tiny_batch(alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec, *_: Any) -> Code:
    # Narrow factors are widened as they are loaded: packing them would cost more than their product.
    scheme = replace(gemm_scheme(sum_type(a.dtype), sum_type(b.dtype)), a=a.dtype, b=b.dtype)
    tiles, lanes = _tiles_of_each(scheme), scheme.lanes
    if c.dtype != scheme.sum:
        tiles = _staged(tiles, scheme.sum)

    @jit
    def share(
        tasks: Tasks, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, count: int, steps: Steps, length: int
    ) -> None:
        is_far = count * _bytes(c, a.cols) > FAR
        for task in tasks:
            tiles(alpha, a, b, beta, c, task * length, min((task + 1) * length, count), steps, is_far)

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, count: int, steps: Steps) -> None:
        report_kernel("tiny batch")
        threads, length = _shares(count, c, a.cols, lanes)
        run_job(share, ceil_div(count, length), threads, (alpha, a, b, beta, c, count, steps, length))

    return multiply


@exported_as_written
@generic
def _any_batch(alpha: Any, a: Spec, *_: Any) -> Code:
    lanes = lanes_of(sum_type(a.dtype))

    @jit
    def share(
        tasks: Tasks, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, count: int, steps: Steps, length: int
    ) -> None:
        for task in tasks:
            for index in range(1 + task * length, min(1 + (task + 1) * length, count)):
                gemm(alpha, moved(a, index * steps[0]), moved(b, index * steps[1]), beta, moved(c, index * steps[2]))

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, count: int, steps: Steps) -> None:
        gemm(alpha, a, b, beta, c)  # this compiles all that the others need, which a job cannot do
        threads, length = _shares(count, c, a.cols, lanes)
        if count < 4 * threads and float(c.rows) * c.cols * a.cols > float(STEPS_PER_THREAD) * lanes * threads:
            threads = 1  # a few large products share themselves out
        run_job(share, ceil_div(count - 1, length), threads, (alpha, a, b, beta, c, count, steps, length))

    return multiply


_by_tiles, _one_by_one = deferred(_tiny_batch), deferred(_any_batch)


@exported_as_written
@generic
def gemm_batch(alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec, *_: Any) -> Code:
    """`gemm_batch(alpha, a, b, beta, c, count, steps)`: `gemm` on matrices that are `steps` bytes apart."""
    can_be_tiny, can_swap = not b.dtype.packed, a.dtype == b.dtype

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, count: int, steps: Steps) -> None:
        if can_be_tiny:
            if max(c.rows, c.cols, a.cols) <= TINY:
                if has_contiguous_rows(c):
                    return _by_tiles(alpha, a, b, beta, c, count, steps)
                if can_swap:
                    if has_contiguous_rows(transposed(c)):
                        swapped = steps[1], steps[0], steps[2]
                        return _by_tiles(alpha, transposed(b), transposed(a), beta, transposed(c), count, swapped)
        return _one_by_one(alpha, a, b, beta, c, count, steps)

    return multiply
