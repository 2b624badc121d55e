"""Copies of small blocks from one layout to another, through vector registers where the strides allow."""

from typing import Any

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.lanes import Value, vector_type
from pyblas.core.views import Matrix, Spec, transposed
from pyblas.cpu.arithmetic import element
from pyblas.cpu.elements import store
from pyblas.cpu.registers import conjugate, lanes_of, read, walker
from pyblas.cpu.simd import Simd
from pyblas.cpu.target import TARGET
from pyblas.jit.function import Call, Code, Context, generic, jit, primitive
from pyblas.jit.library import exported_as_written
from pyblas.jit.system import WORD, word

LONGEST_SIDE = 8  # of a square that is turned in registers. A larger one is no quicker, and wastes more on a thin block


def _square_turner(dtype: DType, side: int) -> Code:
    """`turn(source, source_stride, target, target_stride, rows, cols, conj)`

    Copy `rows` runs of `cols` elements to `cols` runs of `rows`. Each count is from 1 to `side`.
    """
    kind = vector_type(dtype, side)

    def emit(context: Context, builder: ir.IRBuilder, *values: Value) -> None:
        source, source_stride, target, target_stride, rows, cols, conj = values
        simd, runs = Simd(builder), []
        reading, writing, pointer = simd.first(cols, kind, dtype), simd.first(rows, kind, dtype), simd.at(source)
        for i in range(side):  # the last run stands in for those that are missing
            runs.append(simd.load(kind, pointer, reading))
            exists = builder.icmp_signed("<", WORD(i + 1), rows)
            pointer = simd.at(pointer, builder.select(exists, source_stride, WORD(0)))
        done = builder.append_basic_block()
        for j, run in enumerate(simd.transpose(runs)):
            place = simd.at(target, builder.mul(target_stride, WORD(j)))
            simd.store(simd.conjugated(dtype, run, conj), place, writing)
            more = builder.append_basic_block()
            builder.cbranch(builder.icmp_signed("<", WORD(j + 1), cols), more, done)
            builder.position_at_end(more)
        builder.branch(done)
        builder.position_at_end(done)

    return primitive(lambda *_: Call(types.none, (*[word] * 6, types.boolean), emit))


def _turner(dtype: DType, side: int) -> Code:
    """`turn(source, target)`, from contiguous rows to contiguous columns. To spare a mask, squares may overlap."""
    square, itemsize, overlaps = _square_turner(dtype, side), dtype.itemsize, not TARGET.free_masks

    @jit
    def turn(source: Matrix, target: Matrix) -> None:
        down, across = source.row_stride, target.col_stride
        whole = source.rows if overlaps and source.rows >= side else source.rows // side * side
        for j in range(0, source.cols, side):
            here, there, cols = source.address + j * itemsize, target.address + j * across, min(source.cols - j, side)
            for start in range(0, whole, side):
                i = min(start, whole - side) if overlaps else start
                square(here + i * down, down, there + i * itemsize, across, side, cols, source.conj)
        here, there, rows = source.address + whole * down, target.address + whole * itemsize, source.rows - whole
        last = source.cols // side * side if rows else 0
        for j in range(0, last, side):
            square(here + j * itemsize, down, there + j * across, across, rows, side, source.conj)
        if rows and last < source.cols:
            square(here + last * itemsize, down, there + last * across, across, rows, source.cols - last, source.conj)

    return turn


@exported_as_written
@generic
def copy_block(source: Spec, _: Any) -> Code:
    """`copy_block(source, target)`, which have one dtype and one shape. The source may be conjugated."""
    dtype, itemsize = source.dtype, source.dtype.itemsize
    turn = _turner(dtype, min(lanes_of(dtype), LONGEST_SIDE))
    walk = walker(dtype, jit(lambda offset, part, run: conjugate(read(dtype, run[0], offset, part), run[1])))

    def copy(source: Matrix, target: Matrix) -> None:
        if abs(target.col_stride) < abs(target.row_stride):
            source, target = transposed(source), transposed(target)
        if target.row_stride == itemsize and source.row_stride == itemsize:
            for j in range(source.cols):
                here, there = source.address + j * source.col_stride, target.address + j * target.col_stride
                walk(there, 0, source.rows, 0, (here, source.conj))
        elif target.row_stride == itemsize and source.col_stride == itemsize:
            turn(source, target)
        else:
            for j in range(source.cols):
                for i in range(source.rows):
                    value = element(source, i * source.row_stride + j * source.col_stride)
                    store(dtype, target.address, i * target.row_stride + j * target.col_stride, value)

    return copy
