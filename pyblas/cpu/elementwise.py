"""Kernels that visit each element of a tensor once."""

from typing import Any

from pyblas.core.dtypes import PRECISIONS, DType, scale_type
from pyblas.core.rounding import output_rule
from pyblas.core.rules import DIALECT
from pyblas.core.views import Spec, Tensor, reversed_axes, row_offset, size
from pyblas.cpu.elements import load, store
from pyblas.cpu.registers import plus, read, scaled, walker
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported
from pyblas.jit.system import spill


@jit
def _runs_along_first_axis(x: Tensor) -> bool:
    return x.shape[-1] == 1 or (x.shape[0] > 1 and abs(x.strides[0]) < abs(x.strides[-1]))


def _element_loop(source: DType, target: DType) -> Code:
    """`loop(alpha, x, x_step, beta, old, old_step, y, y_step, count)`: y from x and the old values."""
    rule = output_rule(source, target, DIALECT)

    @jit
    def loop(
        alpha: Any, x: int, x_step: int, beta: Any, old: int, old_step: int, y: int, step: int, count: int
    ) -> None:
        for i in range(count):
            value = rule(alpha, load(source, x, i * x_step), beta, load(target, old, i * old_step))
            store(target, y, i * step, value)

    return loop


def _run_updater(source: DType, target: DType, loop: Code) -> Code:
    """`update(alpha, x, beta, y, count)`, for contiguous runs and an alpha that is not 0."""
    zero, x_step, step = scale_type(target).scalar(0), source.itemsize, target.itemsize

    @jit
    def by_elements(alpha: Any, x: int, beta: Any, y: int, count: int) -> None:
        if beta == 0:  # with constant steps, LLVM vectorises the loop
            loop(alpha, x, x_step, zero, spill((0, 0)), 0, y, step, count)
        else:
            loop(alpha, x, x_step, beta, y, step, y, step, count)

    if source != target or target not in PRECISIONS.values():
        return by_elements

    @jit
    def updated(offset: int, part: int, arguments: tuple[Any, int, Any, int]) -> Any:
        alpha, x, beta, y = arguments
        values = scaled(alpha, read(target, x, offset, part))
        return plus(values, scaled(beta, read(target, y, offset, part))) if beta != 0 else values

    walk = walker(target, updated)
    return jit(lambda alpha, x, beta, y, count: walk(y, 0, count, 0, (alpha, x, beta, y)))


@exported
@generic
def update(alpha: Any, x: Spec, beta: Any, y: Spec) -> Code:
    """y = alpha * x + beta * y by the output rule. An operand whose factor is 0 is not read."""
    loop = _element_loop(x.dtype, y.dtype)
    update_run = _run_updater(x.dtype, y.dtype, loop)

    def apply(alpha: Any, x: Tensor, beta: Any, y: Tensor) -> None:
        if _runs_along_first_axis(y):
            x, y = reversed_axes(x), reversed_axes(y)
        count, zeros, x_step, y_step = y.shape[-1], spill((0, 0)), x.strides[-1], y.strides[-1]
        for row in range(size(y.shape[:-1])):
            at, out = x.address + row_offset(y.shape, x.strides, row), y.address + row_offset(y.shape, y.strides, row)
            if x_step == x.dtype.itemsize and y_step == y.dtype.itemsize and alpha != 0:
                update_run(alpha, at, beta, out, count)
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
