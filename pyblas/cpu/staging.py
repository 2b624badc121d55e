"""Copies of small blocks from one layout to another, through vector registers where the strides allow."""

from typing import Any

from pyblas.core.views import Matrix, Spec, transposed
from pyblas.cpu.arithmetic import element
from pyblas.cpu.elements import store
from pyblas.cpu.registers import WHOLE, between, conjugate, lanes_of, read, transpose, write
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported_as_written


@exported_as_written
@generic
def copy_block(source: Spec, _: Any) -> Code:
    """`copy_block(source, target)`, which have one dtype and one shape. The source may be conjugated."""
    dtype, itemsize, lanes = source.dtype, source.dtype.itemsize, lanes_of(source.dtype)

    @jit
    def straight(source: Matrix, target: Matrix) -> None:
        whole = source.rows // lanes * lanes * itemsize
        rest = between(dtype, 0, source.rows % lanes)
        for j in range(source.cols):
            here, there = source.address + j * source.col_stride, target.address + j * target.col_stride
            for i in range(0, whole, lanes * itemsize):
                write(conjugate(read(dtype, here + i, WHOLE), source.conj), there + i, WHOLE)
            if rest:
                write(conjugate(read(dtype, here + whole, rest), source.conj), there + whole, rest)

    @jit
    def turned(source: Matrix, target: Matrix) -> None:
        down, across = source.row_stride, target.col_stride
        for i in range(0, source.rows, lanes):
            for j in range(0, source.cols, lanes):
                here, there = source.address + i * down + j * itemsize, target.address + i * itemsize + j * across
                cols = min(source.cols - j, lanes)
                if i + lanes <= source.rows:
                    transpose(dtype, here, down, there, across, lanes, cols, source.conj)
                else:
                    transpose(dtype, here, down, there, across, source.rows - i, cols, source.conj)

    def copy(source: Matrix, target: Matrix) -> None:
        if abs(target.col_stride) < abs(target.row_stride):
            source, target = transposed(source), transposed(target)
        if target.row_stride == itemsize and source.row_stride == itemsize:
            straight(source, target)
        elif target.row_stride == itemsize and source.col_stride == itemsize:
            turned(source, target)
        else:
            for j in range(source.cols):
                for i in range(source.rows):
                    value = element(source, i * source.row_stride + j * source.col_stride)
                    store(dtype, target.address, i * target.row_stride + j * target.col_stride, value)

    return copy
