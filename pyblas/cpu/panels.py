"""A factor as the micro-kernels read it: the rows of A, or the columns of B, in panels."""

from typing import NamedTuple

from pyblas.core.views import Matrix, round_up
from pyblas.cpu.target import Layout
from pyblas.jit.function import Code, generic, jit


class Panels(NamedTuple):
    """Step p of line r of the panel that starts at line i is at `address + i * pitch + r * stride + p * step`.

    The lines of B are always contiguous.
    """

    address: int
    pitch: int
    stride: int
    step: int
    conj: bool
    shift: int  # what was added to each value of A, for the kernel to take off again


class Band(NamedTuple):
    """The elements (i, j) of an output with `low` <= j - i <= `high`."""

    low: int
    high: int


FAR = 1 << 30  # a diagonal that no square output reaches. Twice it fits the 32 bits of a mask's lanes


@jit
def band_from(band: Band, i: int, j: int) -> Band:
    """The same elements, counted from (i, j)."""
    return Band(band.low + i - j, band.high + i - j)


@jit
def in_place(lines: Matrix) -> Panels:
    return Panels(lines.address, lines.row_stride, lines.row_stride, lines.col_stride, lines.conj, 0)


@jit
def from_line(panels: Panels, line: int) -> Panels:
    address, pitch, stride, step, conj, shift = panels
    return Panels(address + line * pitch, pitch, stride, step, conj, shift)


@generic
def line_bytes(layout: Layout, k: int) -> Code:
    """The room for a line of k values."""
    multiple, itemsize, header = layout.multiple, layout.dtype.itemsize, layout.header
    return lambda layout, k: round_up(k, multiple) * itemsize + header


@generic
def panels_at(layout: Layout, *_: int) -> Code:
    """`panels_at(layout, address, k, conj, shift)`: the panels in the room that starts at `address`."""
    word, step, header = layout.word, layout.width * layout.word, layout.width * layout.header
    return lambda layout, address, k, conj, shift: Panels(
        address + header, line_bytes(layout, k), word, step, conj, shift
    )
