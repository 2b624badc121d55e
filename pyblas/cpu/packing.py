"""Packing: copying a factor into the order in which the micro-kernel reads it.

A panel holds `width` lines (rows of A, or columns of B), step by step along k. Packing absorbs
every stride, and widens 8-bit values and 16-bit floats. What lies past the last line of a panel is never read.
"""

from typing import Any

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import FLOAT32, FLOAT64, DType
from pyblas.core.lanes import Value, lane_type, vector_type
from pyblas.core.views import Matrix, Spec, ceil_div, round_up
from pyblas.cpu.elements import load, store
from pyblas.cpu.microkernels import Panels
from pyblas.cpu.simd import Simd
from pyblas.cpu.target import PAIRS, Scheme, gemm_scheme, packed_type
from pyblas.jit.function import Call, Code, Context, generic, jit, primitive
from pyblas.jit.library import exported_as_written
from pyblas.jit.system import WORD, word

STEP_MULTIPLE = 8  # a panel has room for a multiple of this many steps, the side of the largest square


def _read(simd: Simd, dtype: DType, count: int, pointer: Value, valid: Value) -> Value:
    """`count` contiguous elements in the packed type. If `valid` is a number, only so many exist."""
    kind = vector_type(dtype, count)
    vector = simd.load(kind, pointer, simd.first(valid, kind, dtype) if valid.type == WORD else None)
    return simd.widen(vector, dtype, lane_type(packed_type(dtype)))


def _operation(emit: Code) -> Code:
    return primitive(lambda *args: Call(types.none, [t if t == types.none else word for t in args], emit))


def step_copier(dtype: DType, width: int) -> Code:
    """`copy(source, second, target, lines)`: one step of a panel whose lines are side by side.

    A step of 8-bit values also takes the next value of k, from `second`.
    """

    def emit(_: Context, builder: ir.IRBuilder, source: Value, second: Value, target: Value, lines: Value) -> None:
        simd = Simd(builder)
        step = _read(simd, dtype, width, simd.at(source), lines)
        if dtype.is_8bit:
            step = simd.interleave(step, _read(simd, dtype, width, simd.at(second), lines))
        simd.store(step, simd.at(target))

    return _operation(emit)


def square_copier(dtype: DType, scheme: Scheme, width: int, side: int) -> Code:
    """`copy(source, stride, lines, target, count)`: `side` steps of a panel whose lines run along k."""
    itemsize = scheme.sum.itemsize
    unit = FLOAT32 if itemsize == 4 else FLOAT64  # shuffles move whole elements, or pairs
    units = itemsize // unit.itemsize

    def emit(_: Context, builder: ir.IRBuilder, *values: Value) -> None:
        source, stride, lines, target, count = values
        simd = Simd(builder)

        def line(index: int) -> Value:
            exists = builder.icmp_signed("<", WORD(index), lines)
            start = simd.at(source, builder.mul(stride, builder.select(exists, WORD(index), WORD(0))))
            vector = _read(simd, dtype, side * scheme.group, start, count)
            return builder.bitcast(vector, vector_type(unit, side * units))

        for first in range(0, width, side):
            rows = [line(i) for i in range(first, min(first + side, width))]
            for p, step in enumerate(simd.transpose(rows + rows[:1] * (side - len(rows)))):
                used = simd.pick(step, step, range(len(rows) * units))
                simd.store(used, simd.at(target, (p * width + first) * itemsize))

    return _operation(emit)


def packer(dtype: DType, scheme: Scheme, width: int) -> Code:
    """`pack(lines, address)`: the rows of the matrix `lines`, as panels at `address`."""
    packed, group, itemsize = scheme.a, scheme.group, scheme.sum.itemsize
    step, side = width * itemsize, min(scheme.lanes, STEP_MULTIPLE)
    copy_step, copy_square = step_copier(dtype, width), square_copier(dtype, scheme, width, side)
    is_paired = packed == PAIRS

    @jit
    def by_steps(lines: Matrix, address: int, pitch: int) -> None:
        # A few steps of every panel at a time: the reads are then a few long runs.
        steps = lines.cols // group
        for first in range(0, steps, STEP_MULTIPLE):
            for i in range(0, lines.rows, width):
                for p in range(first, min(first + STEP_MULTIPLE, steps)):
                    source = lines.address + i * dtype.itemsize + p * group * lines.col_stride
                    second, target = source + lines.col_stride, address + i * pitch + p * step
                    if i + width <= lines.rows:
                        copy_step(source, second, target, None)
                    else:
                        copy_step(source, second, target, lines.rows - i)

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
    def by_elements(lines: Matrix, address: int, pitch: int, start: int) -> None:
        for i in range(0, lines.rows, width):
            for k in range(start, round_up(lines.cols, group)):
                source = lines.address + i * lines.row_stride + k * lines.col_stride
                target = address + i * pitch + k // group * step + k % group * packed.itemsize
                for r in range(min(width, lines.rows - i)):
                    if is_paired and k == lines.cols:
                        store(packed, target, r * itemsize, 0)
                    else:
                        store(packed, target, r * itemsize, load(dtype, source, r * lines.row_stride))

    @jit
    def pack(lines: Matrix, address: int) -> Panels:
        pitch = round_up(ceil_div(lines.cols, group), STEP_MULTIPLE) * itemsize
        done = 0
        if lines.col_stride == dtype.itemsize:
            by_squares(lines, address, pitch)
            done = round_up(lines.cols, group)
        elif lines.row_stride == dtype.itemsize:
            by_steps(lines, address, pitch)
            done = lines.cols // group * group
        if done < lines.cols:
            by_elements(lines, address, pitch, done)
        return Panels(address, pitch, itemsize, step, lines.conj)

    return pack


@exported_as_written
@generic
def pack_a(a: Spec, address: Any) -> Code:
    """The rows of `a`, as panels at `address`."""
    scheme = gemm_scheme(packed_type(a.dtype))
    return packer(a.dtype, scheme, scheme.rows)


@exported_as_written
@generic
def pack_b(transposed_b: Spec, address: Any) -> Code:
    """The columns of b, as panels at `address`."""
    scheme = gemm_scheme(packed_type(transposed_b.dtype))
    return packer(transposed_b.dtype, scheme, scheme.cols)
