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

    @jit
    def loop(
        alpha: Any, x: int, x_step: int, beta: Any, old: int, old_step: int, y: int, y_step: int, count: int
    ) -> None:
        for i in range(count):
            store(
                target, y, i * y_step, rule(alpha, load(source, x, i * x_step), beta, load(target, old, i * old_step))
            )

    def apply(alpha: Any, x: Tensor, beta: Any, y: Tensor) -> None:
        if _runs_along_first_axis(y):
            x, y = reversed_axes(x), reversed_axes(y)
        count, zeros, x_step, y_step = y.shape[-1], spill((0, 0)), x.strides[-1], y.strides[-1]
        is_contiguous = x_step == source.itemsize and y_step == target.itemsize and alpha != 0
        for row in range(size(y.shape[:-1])):
            at, out = x.address + row_offset(y.shape, x.strides, row), y.address + row_offset(y.shape, y.strides, row)
            # The first two are cases of the last, which LLVM can vectorise.
            if is_contiguous and beta == 0:
                loop(alpha, at, source.itemsize, zero, zeros, 0, out, target.itemsize, count)
            elif is_contiguous:
                loop(alpha, at, source.itemsize, beta, out, target.itemsize, out, target.itemsize, count)
            else:
                at, step = (at, x_step) if alpha != 0 else (zeros, 0)
                old, old_step = (out, y_step) if beta != 0 else (zeros, 0)
                loop(alpha, at, step, beta, old, old_step, out, y_step, count)

    return apply


@exported
@jit
def fill(x: Tensor, value: Any) -> None:
    if _runs_along_first_axis(x):
        x = reversed_axes(x)
    count = x.shape[-1]
    for row in range(size(x.shape[:-1])):
        out = x.address + row_offset(x.shape, x.strides, row)
        if x.strides[-1] == x.dtype.itemsize:
            for i in range(count):  # the same, but LLVM can vectorise it
                store(x.dtype, out, i * x.dtype.itemsize, value)
        else:
            for i in range(count):
                store(x.dtype, out, i * x.strides[-1], value)
