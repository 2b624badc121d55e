"""qgemm: from arguments that are scalars or vectors to one kernel."""

from typing import Any

from numpy import float32

from pyblas.core.dtypes import FLOAT32, INT64, DType
from pyblas.core.events import report_work
from pyblas.core.overlap import may_overlap
from pyblas.core.quantisation import BOUNDS, EXACT_DEPTH, Parameter, Quantisation
from pyblas.core.scalars import Number, scalar
from pyblas.core.views import Array, Matrix, Spec, Tensor, as_matrix, as_tensor, elements
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import device as kernels
from pyblas.ops.copies import usable, usable_matrix

NO_BIAS = float32(-0.0)


@generic
def _scalar(number: Any, dtype: DType) -> Code:
    if dtype == FLOAT32:
        return scalar
    (low, high), cast = BOUNDS[dtype], dtype.scalar

    def zero_point(number: Number, dtype: DType) -> Any:
        value = scalar(number, INT64)
        require(low <= value <= high, "{} must be from {} to {} for {}, not {}", number.name, low, high, dtype, value)
        return cast(value)

    return zero_point


@generic
def _parameter(device: Any, given: Any, dtype: DType, *_: Any) -> Code:
    """`_parameter(device, given, dtype, count, line, out)`: None, a `Number` or an `Array`, for `count` lines."""
    if given is None:
        return lambda device, given, dtype, count, line, out: Parameter(NO_BIAS, 0, 0)
    if given is ...:
        return lambda device, given, dtype, count, line, out: Parameter(_scalar(given, dtype), 0, 0)
    zero, is_vector = dtype.scalar(0), given.ndim == 1
    can_exceed, (low, high) = dtype.is_8bit and given.dtype.native != dtype, BOUNDS.get(dtype, (0, 0))

    def vector(device: Any, given: Array, dtype: DType, count: int, line: str, out: Tensor) -> Parameter:
        x = as_tensor(given)
        message = "{} has {} elements, but needs one per {} of the result, which has {}"
        require(not is_vector or x.shape[0] == count, message, given.name, x.shape[0], line, count)
        if can_exceed:
            kernels.require_within(device, as_matrix(x), low, high, given.name)
        values = usable(device, x, dtype, may_overlap(x, out))
        return Parameter(zero, values.address, values.strides[0] if is_vector else 0)

    return vector


@generic
def qgemm(device: Any, a: Spec, b: Spec, c: Spec, *_: Any) -> Code:
    """`qgemm(device, a, b, c, scale_a, scale_b, zero_a, zero_b, bias, zero_c)`"""
    left, right, output = a.dtype.native, b.dtype.native, c.dtype.native
    is_packed, is_8bit = b.dtype.packed, output.is_8bit

    @jit
    def multiply(device: Any, a: Matrix, b: Matrix, c: Matrix, q: Quantisation) -> None:
        first = usable_matrix(device, a, left, may_overlap(elements(a), elements(c)))
        if is_packed:
            if a.cols <= EXACT_DEPTH:
                return kernels.qgemm(device, first, b, c, q)
        return kernels.qgemm(
            device, first, usable_matrix(device, b, right, may_overlap(elements(b), elements(c))), c, q
        )

    def product(
        device: Any,
        a: Matrix,
        b: Matrix,
        c: Matrix,
        scale_a: Any,
        scale_b: Any,
        zero_a: Any,
        zero_b: Any,
        bias: Any,
        zero_c: Number,
    ) -> None:
        out, (m, n) = elements(c), (c.rows, c.cols)
        if is_8bit:
            offset = float32(_scalar(zero_c, output))
        else:
            offset = scalar(zero_c, FLOAT32)
            require(offset == 0, "zero_c is {}, but only an 8-bit output has a zero point", zero_c.real)
        q = Quantisation(
            _parameter(device, scale_a, FLOAT32, m, "row", out),
            _parameter(device, scale_b, FLOAT32, n, "column", out),
            _parameter(device, zero_a, left, m, "row", out),
            _parameter(device, zero_b, right, n, "column", out),
            _parameter(device, bias, FLOAT32, n, "column", out),
            offset,
        )
        report_work("", left, 2, (m, n, a.cols))
        if m and n:
            multiply(device, a, b, c, q)

    return product
