"""trmm and trsm for a triangle whose side is at most `TRIANGLE`.

b is taken in panels that are one register tile wide and stay in L1. Down a panel, each tile adds up the rows
that all of its own rows reach, as in GEMM, and then takes its corner of the triangle without leaving the registers.
"""

from dataclasses import replace
from typing import Any

from pyblas.core.views import Matrix, Spec, block, ceil_div, dense
from pyblas.cpu.arithmetic import element, quick_inverter
from pyblas.cpu.corners import corner_finisher
from pyblas.cpu.elements import store
from pyblas.cpu.methods import choose_threads
from pyblas.cpu.registers import WHOLE, spread, write
from pyblas.cpu.staging import copy_block
from pyblas.cpu.target import TARGET, Scheme, gemm_scheme
from pyblas.cpu.team import Tasks, run_job
from pyblas.cpu.tiles import add_outer, zeros
from pyblas.cpu.workspace import A_AREA, B_AREA, workspace
from pyblas.jit.control import switch
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written
from pyblas.jit.machine import HOST

# A multiple of every register tile, for the sake of the GEMMs around it.
TRIANGLE = 48 * min(max(HOST.l1 // (48 * TARGET.vectors * TARGET.vector_bytes), 1), 5)


def _panel_kernel(scheme: Scheme, inverse: bool) -> Code:
    """`apply(t, diagonal, b, pitch)`, for a lower t. The tile that lacks rows is the first, which reaches no other."""
    mr, itemsize, empty, finish = scheme.rows, scheme.sum.itemsize, zeros(scheme), corner_finisher(inverse)

    @outlined
    def apply(t: Matrix, diagonal: int, b: int, pitch: int) -> None:
        tiles = ceil_div(t.rows, mr)
        for index in range(tiles):
            stop = t.rows - (tiles - 1 - index if inverse else index) * mr
            i, tile = max(stop - mr, 0), empty()
            line = t.address + i * t.row_stride
            for p in range(i):
                tile = add_outer(tile, line, p * t.col_stride, t.row_stride, mr, b, p * pitch, None)
            corner, factors = line + i * t.col_stride, diagonal + 2 * i * itemsize
            finish(tile, corner, t.row_stride, t.col_stride, t.conj, factors, b + i * pitch, pitch, stop - i)

    return apply


@exported_as_written
@generic
def apply_triangle(t: Spec, *_: Any) -> Code:
    """`apply_triangle(t, lower, unit, inverse, b)`: b = t @ b or inv(t) @ b."""
    dtype, itemsize, invert, scheme = t.dtype, t.dtype.itemsize, quick_inverter(t.dtype), gemm_scheme(t.dtype, t.dtype)
    lanes, most, one, zero, cached = scheme.lanes, scheme.vectors, dtype.scalar(1), dtype.scalar(0), HOST.l1
    shapes = [(replace(scheme, vectors=v + 1), inverse) for inverse in (False, True) for v in range(most)]
    kernels = switch(*(_panel_kernel(*shape) for shape in shapes))

    @jit
    def read_diagonal(t: Matrix, unit: bool, inverse: bool, target: int) -> None:
        for i in range(t.rows):
            factor = one if unit else element(t, i * (t.row_stride + t.col_stride))
            if inverse:
                factor, divisor = invert(factor)
                store(dtype, target, (2 * i + 1) * itemsize, divisor)
            store(dtype, target, 2 * i * itemsize, factor)

    @jit
    def share(tasks: Tasks, t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix, count: int) -> None:
        diagonal, vectors = workspace() + A_AREA, ceil_div(b.cols, lanes)
        read_diagonal(t, unit, inverse, diagonal)
        for task in tasks:
            first = vectors * task // count
            width = vectors * (task + 1) // count - first
            part = panel = block(b, 0, first * lanes, b.rows, width * lanes)
            is_staged = part.cols < width * lanes or b.col_stride != itemsize or abs(b.row_stride) * b.rows > cached
            if is_staged:
                panel = block(dense(dtype, workspace() + B_AREA, b.rows, width * lanes), 0, 0, b.rows, part.cols)
                for i in range(b.rows if part.cols < width * lanes else 0):  # stale values could be slow subnormals
                    write(spread(dtype, zero), block(panel, i, (width - 1) * lanes, 1, 1).address, 0, WHOLE)
                copy_block(part, panel)
            top, pitch = block(panel, 0 if lower else b.rows - 1, 0, 1, 1).address, panel.row_stride
            kernels(inverse * most + width - 1, t, diagonal, top, pitch if lower else -pitch)
            if is_staged:
                copy_block(panel, part)

    def run(t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        if not lower:  # an upper triangle is a lower one, seen from its last element
            last = block(t, t.rows - 1, t.rows - 1, 1, 1).address
            t = Matrix(dtype, last, t.rows, t.rows, -t.row_stride, -t.col_stride, t.conj)
        threads, vectors = choose_threads(scheme, b, t.rows), ceil_div(b.cols, lanes)
        count = ceil_div(vectors, most)
        if threads > 1:
            count = min(vectors, ceil_div(count, threads) * threads)
        run_job(share, count, threads, (t, lower, unit, inverse, b, count))

    return run
