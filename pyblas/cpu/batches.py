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
from pyblas.cpu.elements import prefetch_l2
from pyblas.cpu.elementwise import update
from pyblas.cpu.gemm import TINY, gemm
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

GROUP_BYTES = 8 << 10  # of matrices that are multiplied tile by tile together: they stay in L1
# A batch that may come from memory is prefetched, since the hardware loses the thread when tiles hop about.
# L3 cannot be counted on: other cores share it.
FAR, AHEAD = 4 * HOST.l2, 4096
TASKS_PER_THREAD = 8
LEAST_STEPS = 16  # what a product costs, in vector multiply-adds, however small it is


def _tile_of_each(scheme: Scheme) -> Code:
    """`multiply(count, k, alpha, a, b, beta, c, steps)`: the same register tile of several products."""
    empty, before_last = zeros(scheme), scheme.cols - scheme.lanes

    @outlined
    def multiply(count: int, k: int, alpha: Any, a: Panels, b: Panels, beta: Any, c: Matrix, steps: Steps) -> None:
        last = c.cols - before_last
        for index in range(count):
            tile, left, right = empty(), a.address + index * steps[0], b.address + index * steps[1]
            for p in range(k):
                tile = add_outer(tile, left, p * a.step, a.stride, c.rows, right, p * b.step, last)
            update_tile(
                tile, alpha, a.conj, b.conj, beta, c.address + index * steps[2], c.row_stride, c.rows, last, None
            )

    return multiply


@jit
def _fetch(x: Matrix, step: int, count: int, start: float, stop: float) -> None:
    """Prefetch the fraction from `start` to `stop` of the `count` matrices ahead, if they lie close together."""
    if 0 < step <= 2 * x.rows * x.cols * x.dtype.itemsize:
        length = count * step
        for offset in range(int(start * length), int(stop * length), CACHE_LINE):
            prefetch_l2(x.address + max(AHEAD, length), offset)


def _tiles_of_each(scheme: Scheme) -> Code:
    """`multiply(alpha, a, b, beta, c, first, end, steps, is_far)`: a range of a batch's products."""
    widths, layout = scheme.widths, scheme.right
    tiles = switch(*(_tile_of_each(replace(tile, rows=rows)) for rows in scheme.heights for tile in widths))
    limits, tallest, grain, cols = tuple(tile.cols for tile in widths), scheme.rows, scheme.heights[0], scheme.cols

    @jit
    def multiply(
        alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, first: int, end: int, steps: Steps, is_far: bool
    ) -> None:
        rows, packs, last_width = even_share(c.rows, tallest, grain), not has_contiguous_rows(b), 0
        for limit in limits:
            last_width += (c.cols - 1) % cols >= limit
        share = 1 / (ceil_div(c.rows, rows) * ceil_div(c.cols, cols))
        room = round_up(c.cols, cols) * line_bytes(layout, a.cols) if packs and steps[1] else 0
        group = max((AHEAD if is_far else GROUP_BYTES) // (_bytes(c, a.cols) + room), 1)
        hops = steps[0], room if packs else steps[1], steps[2]
        while first < end:
            left, right, out = moved(a, first * steps[0]), moved(b, first * steps[1]), moved(c, first * steps[2])
            lines, count, fetched = transposed(right), min(group, end - first), 0.0
            panels = packed_at(layout, lines, workspace() + B_AREA) if packs else in_place(lines)
            for index in range(1, count if room else 0):
                packed_at(layout, moved(lines, index * steps[1]), panels.address + index * room)
            for j in range(0, c.cols, cols):
                width, i = last_width if j + cols > c.cols else len(limits) - 1, 0
                while i < c.rows:  # a range would divide by its step
                    if is_far:
                        _fetch(left, steps[0], count, fetched, fetched + share)
                        _fetch(right, steps[1], count, fetched, fetched + share)
                        _fetch(out, steps[2], count, fetched, fetched + share)
                    part, lines_of_a = block(out, i, j, rows, cols), from_line(in_place(left), i)
                    shape = (part.rows - 1) // grain * len(limits) + width
                    tiles(shape, count, a.cols, alpha, lines_of_a, from_line(panels, j), beta, part, hops)
                    i, fetched = i + rows, fetched + share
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
