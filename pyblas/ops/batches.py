"""Stacks of products: from any number of batch axes to as few strided batches as they allow."""

from typing import Any

from pyblas.core.dtypes import DType, operand_types, scale_type
from pyblas.core.events import report_work
from pyblas.core.overlap import may_overlap
from pyblas.core.scalars import Number, scalar
from pyblas.core.views import Matrix, Shape, Spec, Steps, Tensor, broadcast, moved, row_offset, size
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.system import replaced
from pyblas.ops import device as kernels
from pyblas.ops.copies import usable
from pyblas.ops.products import check_range, longest_sum, storing


@jit
def _longest_run(shape: Shape, a: Shape, b: Shape, c: Shape) -> tuple[int, Steps, Shape]:
    """Of the batch axes in `shape`, the most that the three lists of strides all step through evenly.

    The result is their count, the steps, and `shape` with a 1 for each of them.
    """
    best = count, steps, rest = 1, (0, 0, 0), shape
    for axis in range(len(shape) - 1, -1, -1):
        if shape[axis] > 1:
            strides = a[axis], b[axis], c[axis]
            if count == 1 or strides != (count * steps[0], count * steps[1], count * steps[2]):
                count, steps, rest = 1, strides, shape
            count, rest = count * shape[axis], replaced(rest, axis, 1)
            if count > best[0]:
                best = count, steps, rest
    return best


@jit
def _member(x: Tensor, rest: Shape, index: int, conj: bool) -> Matrix:
    """The `index`-th matrix of x, counted over the batch axes `rest`."""
    address = x.address + row_offset(rest + (1,), x.strides, index)
    return Matrix(x.dtype, address, x.shape[-2], x.shape[-1], x.strides[-2], x.strides[-1], conj)


@jit
def _taller(a: Matrix, count: int, step: int) -> Matrix:
    stride = a.row_stride if a.rows > 1 else step
    return Matrix(a.dtype, a.address, count * a.rows, a.cols, stride, a.col_stride, a.conj)


def _strided(left: DType, right: DType, out: DType) -> Code:
    """`kernels.gemm_batch` for any output, as one product where the batch is one."""
    single, longest = storing(kernels.gemm, left, right, out), longest_sum(left, right, out)
    can_batch = longest > 0

    @jit
    def multiply(device: Any, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, count: int, steps: Steps) -> None:
        stacked = c.rows == 1 or (steps[0] == a.rows * a.row_stride and steps[2] == c.rows * c.row_stride)
        if steps[1] == 0 and stacked:
            a, c, count = _taller(a, count, steps[0]), _taller(c, count, steps[2]), 1
        if can_batch:
            if count > 1 and a.cols <= longest:
                return kernels.gemm_batch(device, alpha, a, b, beta, c, count, steps)
        kept = kernels.held(device)
        for i in range(count):
            single(device, alpha, moved(a, i * steps[0]), moved(b, i * steps[1]), beta, moved(c, i * steps[2]))
            kernels.release(device, kept)
        return None

    return multiply


@generic
def matmul(device: Any, alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec, conj: Any) -> Code:
    """c = alpha * a @ b + beta * c over the last two axes. c has at least three, and a and b broadcast to them.

    `conj` tells, for a and for b, whether to conjugate it.
    """
    left, right = operand_types(a.dtype, b.dtype)
    scale, multiply = scale_type(c.dtype), _strided(left, right, c.dtype)
    zero = scale.scalar(0)

    def product(device: Any, alpha: Number, a: Tensor, b: Tensor, beta: Number, c: Tensor, conj: Any) -> None:
        factor, keep, batch = scalar(alpha, scale), scalar(beta, scale), c.shape[:-2]
        check_range(a, b, c, alpha.real, a.shape[-1])
        report_work("", left, 2, (size(batch), c.shape[-2], c.shape[-1], a.shape[-1]))
        if size(c.shape) == 0:
            return
        if factor != 0 and a.shape[-1] > 0:
            x = broadcast(usable(device, a, left, may_overlap(a, c)), batch + a.shape[-2:])
            y = broadcast(usable(device, b, right, may_overlap(b, c)), batch + b.shape[-2:])
            count, steps, rest = _longest_run(batch, x.strides, y.strides, c.strides)
            for i in range(size(rest)):
                first, second = _member(x, rest, i, conj[0]), _member(y, rest, i, conj[1])
                multiply(device, factor, first, second, keep, _member(c, rest, i, False), count, steps)
        elif keep != 1:
            kernels.update(device, zero, c, keep, c)

    return product
