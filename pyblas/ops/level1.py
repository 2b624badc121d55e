"""Level 1 on columns of equal length. Factors are `Number`s."""

from typing import Any

from pyblas.core.dtypes import INT64, DType, float_type
from pyblas.core.events import report_work
from pyblas.core.rotations import modified_givens
from pyblas.core.scalars import Number, scalar
from pyblas.core.views import Array, Matrix, Spec, elements
from pyblas.cpu.elements import store
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import device as kernels
from pyblas.ops.copies import conflicts, usable_matrix


@generic
def axpby(device: Any, alpha: Any, x: Spec, beta: Any, y: Spec) -> Code:
    """y = alpha * x + beta * y. An operand whose factor is 0 is not read."""
    dtype = y.dtype.native

    def add(device: Any, alpha: Number, x: Matrix, beta: Number, y: Matrix) -> None:
        factor, keep = scalar(alpha, dtype), scalar(beta, dtype)
        report_work("sweep", dtype, 2, (y.rows,))
        if y.rows == 0 or (factor == 0 and keep == 1):
            return
        source = usable_matrix(device, x, dtype, conflicts(x, y))
        if factor == 0 or keep == 0:
            kernels.update(device, factor, elements(source), keep, elements(y))
        else:
            kernels.axpby(device, (factor, keep), source, y)

    return add


@generic
def scal(device: Any, alpha: Any, x: Spec) -> Code:
    """x = alpha * x. Here 0 * NaN is NaN."""
    dtype = x.dtype.native

    def scale(device: Any, alpha: Number, x: Matrix) -> None:
        report_work("sweep", dtype, 1, (x.rows,))
        kernels.scal(device, scalar(alpha, dtype), x, x)

    return scale


@generic
def copy(device: Any, x: Spec, y: Spec) -> Code:
    dtype = y.dtype.native

    def assign(device: Any, x: Matrix, y: Matrix) -> None:
        report_work("sweep", dtype, 0, (y.rows,))
        kernels.assign(device, 0, usable_matrix(device, x, dtype, conflicts(x, y)), y)

    return assign


@jit
def swap(device: Any, x: Matrix, y: Matrix) -> None:
    report_work("sweep", x.dtype, 0, (x.rows,))
    kernels.swap(device, 0, x, y)


@generic
def _transform(device: Any, h: Any, x: Spec, y: Spec) -> Code:
    real, weight = x.dtype.real.scalar, 3 if x.dtype.is_complex else 6  # the factors are real

    def transform(device: Any, h: Any, x: Matrix, y: Matrix) -> None:
        report_work("sweep", x.dtype, weight, (x.rows,))
        kernels.transform(device, (real(h[0]), real(h[1]), real(h[2]), real(h[3])), x, y)

    return transform


@jit
def rot(device: Any, x: Matrix, y: Matrix, c: float, s: float) -> None:
    _transform(device, (c, -s, s, c), x, y)


@jit
def rotmg(host: tuple[int, DType], d1: float, d2: float, x1: float, y1: float) -> tuple[float, float, float, Array]:
    (device, dtype), (first, second, top, values) = host, modified_givens(d1, d2, x1, y1)
    param: Array = kernels.allocate(device, dtype, (5,), False, "param")
    for index in range(5):
        store(dtype, param.address, index * dtype.itemsize, values[index])
    return first, second, top, param


@jit
def rotm(device: Any, param: Matrix, x: Matrix, y: Matrix) -> None:
    report_work("sweep", x.dtype, 6, (x.rows,))
    kernels.rotm(device, param, x, y)


def _measure(kernel: Code, is_index: bool = False) -> Code:
    @generic
    def measure(device: Any, x: Spec) -> Code:
        dtype = float_type(x.dtype)
        result = INT64 if is_index else dtype.real

        def reduce(device: Any, x: Matrix) -> Any:
            report_work("reduction", dtype, 1, (x.rows,))
            return kernel(device, usable_matrix(device, x, dtype, False), result)

        return reduce

    return measure


# (device, x): a scalar on the host, and a 0-d array on a GPU. It is 0 for an empty vector.
nrm2, asum, iamax = _measure(kernels.nrm2), _measure(kernels.asum), _measure(kernels.iamax, is_index=True)
