"""Level 1 kernels that change one or two vectors, element by element.

Each is `kernel(factors, x, y)`. Unless the elements are independent, they are taken in order.
"""

from typing import Any

from pyblas.core.overlap import are_independent
from pyblas.core.rules import NO_ROTATION, modified_rotation, sweep_rule
from pyblas.core.views import Matrix, Spec, block, ceil_div, round_up
from pyblas.cpu.elements import load, store
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import BYTES_PER_THREAD
from pyblas.jit.function import Code, Generic, generic, jit, outlined
from pyblas.jit.library import Exported


def _sweep(name: str, y: Spec) -> Code:
    itemsize, (apply, writes_x) = y.dtype.itemsize, sweep_rule(name, y.dtype.native)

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

    def kernel(factors: Any, x: Matrix, y: Matrix) -> None:
        if y.rows * itemsize < 2 * BYTES_PER_THREAD or not are_independent(x, y, writes_x):
            return serial(factors, x, y)
        threads = threads_for(float(y.rows) * itemsize, BYTES_PER_THREAD)
        length = round_up(ceil_div(y.rows, 2 * threads), 64)
        return run_job(share, ceil_div(y.rows, length), threads, (factors, x, y, length))

    return kernel


def _kernel(name: str) -> Code:
    return Exported(Generic(lambda factors, x, y: _sweep(name, y)), f"{__name__}.{name}")


axpby, scal, assign, swap, transform = map(_kernel, ("axpby", "scal", "assign", "swap", "transform"))


@generic
def rotm(param: Spec, x: Spec, y: Spec) -> Code:
    matrix = modified_rotation(param.dtype.native)
    entry: Code = jit(lambda param, index: load(param.dtype, param.address, index * param.row_stride))

    def rotate(param: Matrix, x: Matrix, y: Matrix) -> None:
        if entry(param, 0) != NO_ROTATION:
            transform(matrix(entry(param, 0), entry(param, 1), entry(param, 2), entry(param, 3), entry(param, 4)), x, y)

    return rotate
