"""Level 1 kernels that change one or two vectors, element by element.

Each is `kernel(factors, x, y, independent)`. Unless the elements are `independent`, they are taken in order.
"""

from typing import Any

from pyblas.core.views import Matrix, Spec, block, ceil_div, round_up
from pyblas.cpu.arithmetic import times
from pyblas.cpu.elements import load, store
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import BYTES_PER_THREAD
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported


def _sweep(y: Spec, rule: Code, writes_x: bool = False) -> Code:
    """The kernel that applies `x, y = rule(factors, x, y)`."""
    itemsize, apply = y.dtype.itemsize, jit(rule)

    @jit
    def loop(factors: Any, x: Matrix, x_step: int, y: Matrix, y_step: int) -> None:
        for i in range(y.rows):
            u, v = apply(factors, load(x.dtype, x.address, i * x_step), load(y.dtype, y.address, i * y_step))
            store(y.dtype, y.address, i * y_step, v)
            if writes_x:
                store(x.dtype, x.address, i * x_step, u)

    @outlined
    def serial(factors: Any, x: Matrix, y: Matrix) -> None:
        if x.row_stride == itemsize and y.row_stride == itemsize:
            loop(factors, x, itemsize, y, itemsize)
        else:
            loop(factors, x, x.row_stride, y, y.row_stride)

    @jit
    def share(tasks: Tasks, factors: Any, x: Matrix, y: Matrix, length: int) -> None:
        for task in tasks:
            serial(factors, block(x, task * length, 0, length, 1), block(y, task * length, 0, length, 1))

    def kernel(factors: Any, x: Matrix, y: Matrix, independent: bool) -> None:
        if y.rows * itemsize < 2 * BYTES_PER_THREAD or not independent:
            return serial(factors, x, y)
        threads = threads_for(float(y.rows) * itemsize, BYTES_PER_THREAD)
        length = round_up(ceil_div(y.rows, 2 * threads), 64)
        return run_job(share, ceil_div(y.rows, length), threads, (factors, x, y, length))

    return kernel


@exported
@generic
def axpby(factors: Any, x: Spec, y: Spec, independent: Any) -> Code:
    """y = alpha * x + beta * y, where neither factor is 0."""
    multiply = times(y.dtype.native)
    return _sweep(y, lambda factors, x, y: (x, multiply(factors[0], x) + multiply(factors[1], y)))


@exported
@generic
def scal(alpha: Any, x: Spec, y: Spec, independent: Any) -> Code:
    """y = alpha * y"""
    multiply = times(y.dtype.native)
    return _sweep(y, lambda alpha, x, y: (x, multiply(alpha, y)))


@exported
@generic
def assign(_: Any, x: Spec, y: Spec, independent: Any) -> Code:
    return _sweep(y, lambda _, x, y: (x, x))


@exported
@generic
def swap(_: Any, x: Spec, y: Spec, independent: Any) -> Code:
    return _sweep(y, lambda _, x, y: (y, x), writes_x=True)


@exported
@generic
def transform(h: Any, x: Spec, y: Spec, independent: Any) -> Code:
    """Multiply each pair (x, y) by a real 2 x 2 matrix, which is given by columns."""
    combine: Code = jit(lambda p, x, q, y: p * x + q * y)
    if y.dtype.is_complex:
        combine = jit(lambda p, x, q, y: complex(p * x.real + q * y.real, p * x.imag + q * y.imag))
    return _sweep(y, lambda h, x, y: (combine(h[0], x, h[2], y), combine(h[1], x, h[3], y)), writes_x=True)
