"""A b that is packed once and used many times.

Its view has a packed dtype, and strides that find the corner of any block of whole panels and steps.
"""

from typing import Any

from pyblas.core.dtypes import INT32, DType
from pyblas.core.views import Matrix, Spec, block, ceil_div, round_up, transposed
from pyblas.cpu.elements import load, store
from pyblas.cpu.packing import offset_in_panel, pack
from pyblas.cpu.panels import from_line, line_bytes, panels_at
from pyblas.cpu.target import CACHE_LINE, packed_layout
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import BYTES_PER_THREAD
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported

PANELS_PER_TASK = 8


@exported
@generic
def line_sums(lines: Spec, first: int, count: int, total: DType, address: int) -> Code:
    """Put at `address` the sums of `count` rows of an 8-bit matrix, from row `first` on."""
    dtype, width, cast = lines.dtype, total.itemsize, total.scalar
    nr = packed_layout(dtype).width

    def from_headers(lines: Matrix, first: int, count: int, total: DType, address: int) -> None:
        for i in range(count):
            place = (first + i) % nr
            header = lines.address + (first + i - place) * lines.row_stride - 4 * nr
            store(total, address, i * width, load(INT32, header, 4 * place) if lines.cols else 0)

    def add_up(lines: Matrix, first: int, count: int, total: DType, address: int) -> None:
        start, across = lines.address + first * lines.row_stride, lines.row_stride == 1 and lines.col_stride != 1
        for i in range(count):
            value = cast(0)
            if lines.col_stride == 1:  # the same, but LLVM can vectorise it
                for p in range(lines.cols):
                    value = cast(value + load(dtype, start + i * lines.row_stride, p))
            elif not across:
                for p in range(lines.cols):
                    value = cast(value + load(dtype, start + i * lines.row_stride, p * lines.col_stride))
            store(total, address, i * width, value)
        for p in range(lines.cols if across else 0):
            for i in range(count):
                value = load(total, address, i * width) + load(dtype, start + p * lines.col_stride, i)
                store(total, address, i * width, value)

    return from_headers if dtype.packed else add_up


@generic
def packed_bytes(b: Spec) -> Code:
    """The room that `pack_ahead` needs."""
    layout = packed_layout(b.dtype)
    nr = layout.width
    return lambda b: round_up(b.cols, nr) * line_bytes(layout, b.rows) + CACHE_LINE


@exported
@generic
def pack_ahead(b: Spec, address: int) -> Code:
    """Pack b into the room at `address`, and return its view there."""
    layout, dtype, real = packed_layout(b.dtype), b.dtype.as_packed, b.dtype.real
    nr, has_header, is_complex = layout.width, layout.has_header, dtype.is_complex

    @jit
    def share(tasks: Tasks, lines: Matrix, panels: Any) -> None:
        for task in tasks:
            first = task * PANELS_PER_TASK * nr
            part = block(lines, first, 0, PANELS_PER_TASK * nr, lines.cols)
            pack(layout, part, from_line(panels, first))
            for j in range(0, part.rows, nr):
                panel = from_line(panels, first + j).address
                if has_header:
                    line_sums(part, j, min(nr, part.rows - j), INT32, panel - 4 * nr)
                if is_complex:
                    for i in range(real.itemsize, nr * panels.pitch if lines.conj else 0, dtype.itemsize):
                        store(real, panel, i, -load(real, panel, i))

    def copy(b: Matrix, address: int) -> Matrix:
        panels = panels_at(layout, round_up(address, CACHE_LINE), b.rows, False, 0)
        threads = threads_for(float(b.cols) * panels.pitch, BYTES_PER_THREAD)
        run_job(share, ceil_div(b.cols, PANELS_PER_TASK * nr), threads, (transposed(b), panels))
        return Matrix(dtype, panels.address, b.rows, b.cols, nr * dtype.itemsize, panels.pitch, False)

    return copy


@exported
@generic
def unpack(b: Spec, plain: Spec) -> Code:
    """Copy a whole packed matrix to one of its own dtype."""
    layout = packed_layout(b.dtype)
    nr, bits = layout.width, DType("uint16") if b.dtype.is_half else b.dtype.native

    def copy(b: Matrix, plain: Matrix) -> None:
        for first in range(0, b.cols, nr):
            for p in range(b.rows):
                for j in range(min(nr, b.cols - first)):
                    value = load(bits, b.address + first * b.col_stride, offset_in_panel(layout, j, p))
                    store(bits, plain.address, p * plain.row_stride + (first + j) * plain.col_stride, value)

    return copy
