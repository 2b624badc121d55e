"""Kernels that visit each element of a tensor once."""

from typing import Any

from pyblas.core.dtypes import scale_type
from pyblas.core.rounding import output_rule
from pyblas.core.rules import DIALECT
from pyblas.core.views import Spec, Tensor, reversed_axes, row_offset, size
from pyblas.cpu.elements import load, store
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported
from pyblas.jit.system import spill


@jit
def _runs_along_first_axis(x: Tensor) -> bool:
    return x.shape[-1] == 1 or (x.shape[0] > 1 and abs(x.strides[0]) < abs(x.strides[-1]))


@exported
@generic
def update(alpha: Any, x: Spec, beta: Any, y: Spec) -> Code:
    """y = alpha * x + beta * y by the output rule. An operand whose factor is 0 is not read."""
    source, target = x.dtype, y.dtype
    rule, zero = output_rule(source, target, DIALECT), scale_type(target).scalar(0)

    def apply(alpha: Any, x: Tensor, beta: Any, y: Tensor) -> None:
        if _runs_along_first_axis(y):
            x, y = reversed_axes(x), reversed_axes(y)
        count, zeros = y.shape[-1], spill((0, 0))
        for row in range(size(y.shape) // count):
            at, out = x.address + row_offset(y.shape, x.strides, row), y.address + row_offset(y.shape, y.strides, row)
            at, step = (at, x.strides[-1]) if alpha != 0 else (zeros, 0)
            old, old_step = (out, y.strides[-1]) if beta != 0 else (zeros, 0)
            if beta == 0 and step == source.itemsize and y.strides[-1] == target.itemsize:
                for i in range(count):  # the same, but LLVM can vectorise it
                    store(
                        target, out, i * target.itemsize, rule(alpha, load(source, at, i * source.itemsize), zero, zero)
                    )
                continue
            for i in range(count):
                value = rule(alpha, load(source, at, i * step), beta, load(target, old, i * old_step))
                store(target, out, i * y.strides[-1], value)

    return apply


@exported
@jit
def fill(x: Tensor, value: Any) -> None:
    if _runs_along_first_axis(x):
        x = reversed_axes(x)
    count = x.shape[-1]
    for row in range(size(x.shape) // count):
        out = x.address + row_offset(x.shape, x.strides, row)
        if x.strides[-1] == x.dtype.itemsize:
            for i in range(count):  # the same, but LLVM can vectorise it
                store(x.dtype, out, i * x.dtype.itemsize, value)
        else:
            for i in range(count):
                store(x.dtype, out, i * x.strides[-1], value)
