"""Packing: copying a factor into the order in which the micro-kernel reads it.

Packing absorbs every stride, and changes values to the layout's type. It fills a line's last word with
zeros. What lies past the last line of a panel is never part of a result.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import FLOAT32, FLOAT64, INT8, DType
from pyblas.core.lanes import Value, lane_type, vector_type
from pyblas.core.views import Matrix, Spec, ceil_div, round_up
from pyblas.cpu.elements import load, store
from pyblas.cpu.panels import Panels, panels_at
from pyblas.cpu.simd import Simd
from pyblas.cpu.target import INT16, STREAMS, Layout
from pyblas.jit.function import Call, Code, Context, generic, jit, primitive
from pyblas.jit.library import exported_as_written
from pyblas.jit.system import WORD, word


def shift_of(dtype: DType, layout: Layout) -> int:
    """What packing adds to 8-bit values, to give them the other sign."""
    if not layout.dtype.is_8bit or dtype == layout.dtype:
        return 0
    return 128 if dtype.name == "int8" else -128


def _read(simd: Simd, dtype: DType, layout: Layout, count: int, pointer: Value, valid: Value | None) -> Value:
    """`count` contiguous elements in the packed type. If `valid` is a number, only so many exist."""
    kind = vector_type(dtype, count)
    vector = simd.load(kind, pointer, simd.first(valid, kind, dtype) if valid and valid.type == WORD else None)
    if shift_of(dtype, layout):
        return simd.ir.xor(vector, kind(-128))
    return simd.widen(vector, dtype, lane_type(layout.dtype))


def _while_lines(builder: ir.IRBuilder, firsts: range, lines: Value) -> Iterator[int]:
    """The first line of each part of a panel. If `lines` is a number, the code for a part past those is skipped."""
    with ExitStack() as parts:
        for first in firsts:
            if first and lines.type == WORD:
                parts.enter_context(builder.if_then(builder.icmp_signed("<", WORD(first), lines)))
            yield first


def _operation(emit: Code) -> Code:
    return primitive(lambda *args: Call(types.none, [t if t == types.none else word for t in args], emit))


def step_copier(dtype: DType, layout: Layout) -> Code:
    """`copy(source, stride, target, lines, count)`: one step of a panel whose lines are side by side.

    At an edge, only so many `lines` exist, and `count` values of k; elsewhere both are None.
    """

    def emit(_: Context, builder: ir.IRBuilder, *values: Value) -> None:
        source, stride, target, lines, count = values
        simd = Simd(builder)

        def run(first: int, p: int) -> Value:
            valid = None
            if lines.type == WORD:
                valid = builder.select(
                    builder.icmp_signed("<", WORD(p), count), builder.sub(lines, WORD(first)), WORD(0)
                )
            start = simd.at(source, builder.mul(stride, WORD(p)), first * dtype.itemsize)
            return _read(simd, dtype, layout, min(layout.lanes, layout.width - first), start, valid)

        for first in _while_lines(builder, range(0, layout.width, layout.lanes), lines):
            parts = simd.weave([run(first, p) for p in range(layout.group)], layout.lanes * 4 // layout.dtype.itemsize)
            for i, part in enumerate(parts):
                simd.store(part, simd.at(target, first * layout.word + i * part.type.count * layout.dtype.itemsize))

    return _operation(emit)


def square_copier(dtype: DType, layout: Layout, side: int) -> Code:
    """`copy(source, stride, lines, target, count)`: `side` steps of a panel whose lines run along k."""
    unit = {1: INT8, 2: INT16, 4: FLOAT32}.get(layout.word, FLOAT64)  # shuffles move whole words, or parts of long ones
    units, width = layout.word // unit.itemsize, layout.width

    def emit(_: Context, builder: ir.IRBuilder, *values: Value) -> None:
        source, stride, lines, target, count = values
        simd = Simd(builder)

        def line(index: int) -> Value:
            exists = builder.icmp_signed("<", WORD(index), lines)
            start = simd.at(source, builder.mul(stride, builder.select(exists, WORD(index), WORD(0))))
            vector = _read(simd, dtype, layout, side * layout.group, start, count)
            return builder.bitcast(vector, vector_type(unit, side * units))

        for first in _while_lines(builder, range(0, width, side), lines):
            rows = [line(i) for i in range(first, min(first + side, width))]
            for p, step in enumerate(simd.transpose(rows + rows[:1] * (side - len(rows)))):
                used = simd.pick(step, step, range(len(rows) * units))
                simd.store(used, simd.at(target, (p * width + first) * layout.word))

    return _operation(emit)


@generic
def offset_in_panel(layout: Layout, *_: int) -> Code:
    """`offset_in_panel(layout, line, p)`: the bytes from the start of a panel to value p of one of its lines."""
    group, width, itemsize = layout.group, layout.width, layout.dtype.itemsize
    return lambda layout, line, p: ((p // group * width + line) * group + p % group) * itemsize


@exported_as_written
@generic
def pack(layout: Layout, lines: Spec, target: Any) -> Code:
    """Copy the rows of the matrix `lines` into the panels `target`."""
    dtype, packed, group, width = lines.dtype, layout.dtype, layout.group, layout.width
    step, side = width * layout.word, min(layout.lanes, layout.multiple // group, 16 if width >= 16 else 8)
    copy_step, copy_square = step_copier(dtype, layout), square_copier(dtype, layout, side)
    at_once, shift, cast = max(STREAMS // max(group, 2), 1), shift_of(dtype, layout), packed.scalar
    converted: Code = jit(lambda value: cast(value + shift)) if shift else jit(lambda value: value)

    @jit
    def by_steps(lines: Matrix, address: int, pitch: int) -> None:
        # A few steps of every panel at a time: the reads are then a few long runs.
        steps, stride = ceil_div(lines.cols, group), lines.col_stride
        for first in range(0, steps, at_once):
            for i in range(0, lines.rows, width):
                for p in range(first, min(first + at_once, steps)):
                    source, target = lines.address + i * dtype.itemsize + p * group * stride, address + i * pitch
                    if i + width <= lines.rows and (p + 1) * group <= lines.cols:
                        copy_step(source, stride, target + p * step, None, None)
                    else:
                        copy_step(source, stride, target + p * step, min(lines.rows - i, width), lines.cols - p * group)

    @jit
    def by_squares(lines: Matrix, address: int, pitch: int) -> None:
        whole = lines.cols // (side * group) * (side * group)
        for i in range(0, lines.rows, width):
            source, target = lines.address + i * lines.row_stride, address + i * pitch
            for _ in range(0, whole, side * group):
                copy_square(source, lines.row_stride, lines.rows - i, target, None)
                source, target = source + side * group * dtype.itemsize, target + side * step
            if whole < lines.cols:
                copy_square(source, lines.row_stride, lines.rows - i, target, lines.cols - whole)

    @jit
    def by_elements(lines: Matrix, address: int, pitch: int) -> None:
        for i in range(0, lines.rows, width):
            for p in range(round_up(lines.cols, group)):
                source, target = lines.address + i * lines.row_stride + p * lines.col_stride, address + i * pitch
                for r in range(min(width, lines.rows - i)):
                    value = converted(load(dtype, source, r * lines.row_stride)) if p < lines.cols else cast(0)
                    store(packed, target, offset_in_panel(layout, r, p), value)

    def copy(layout: Layout, lines: Matrix, target: Panels) -> None:
        if lines.col_stride == dtype.itemsize:
            by_squares(lines, target.address, target.pitch)
        elif lines.row_stride == dtype.itemsize:
            by_steps(lines, target.address, target.pitch)
        else:
            by_elements(lines, target.address, target.pitch)

    return copy


@jit
def packed_at(layout: Layout, lines: Matrix, address: int) -> Panels:
    """The rows of `lines`, as panels in the room at `address`."""
    panels: Panels = panels_at(layout, address, lines.cols, lines.conj, 0)
    pack(layout, lines, panels)
    return panels
