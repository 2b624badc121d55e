"""gemm, gemv and dot: scalars, empty cases, promotion, overlap and the limits of int32."""

from typing import Any

from pyblas.core.dtypes import (
    INT32,
    INT64,
    DType,
    factor_types,
    largest_product,
    operand_types,
    output_types,
    scale_type,
    sum_type,
)
from pyblas.core.events import report_work
from pyblas.core.overlap import may_overlap
from pyblas.core.plans import Recipe
from pyblas.core.scalars import Number, scalar
from pyblas.core.views import Matrix, Spec, Tensor, as_matrix, block, broadcast, elements, size
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import device as kernels
from pyblas.ops.copies import usable, usable_matrix

INT32_MAX, ANY_LENGTH = 2**31 - 1, 1 << 62


@generic
def check_range(a: Spec, b: Spec, out: Spec, alpha: Any, k: Any) -> Code:
    """Refuse an int32 output that 8-bit factors could overflow."""
    if not (a.dtype.is_8bit and b.dtype.is_8bit and out.dtype.native == INT32):
        return lambda a, b, out, alpha, k: None
    largest = largest_product(a.dtype, b.dtype)

    def check(a: Any, b: Any, out: Any, alpha: float, k: int) -> None:
        message = "with k = {} and alpha = {}, a product of {} and {} could overflow int32; use an int64 output"
        require(abs(alpha) * k * largest <= INT32_MAX, message, k, alpha, a.dtype, b.dtype)

    return check


def longest_sum(a: DType, b: DType, out: DType) -> int:
    """The largest k for which a kernel can write that output by itself; 0 if it never can."""
    if out not in output_types(a, b):
        return 0
    return INT32_MAX // largest_product(a, b) if a.is_8bit else ANY_LENGTH


def storing(kernel: Code, a: DType, b: DType, out: DType) -> Code:
    """`kernel` for any output, though it writes only some types, and sums 8-bit factors in int32."""
    sums = INT64 if a.is_8bit else sum_type(a)
    longest = longest_sum(a, b, INT64) if a.is_8bit else ANY_LENGTH
    one, zero = sums.scalar(1), sums.scalar(0)
    divisible = b.native if a.is_8bit else b  # packed bytes cannot be cut along k

    @jit
    def in_two_passes(device: Any, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        total = as_matrix(kernels.allocate(device, sums, (c.rows, c.cols), False, "the sums"))
        whole = usable_matrix(device, b, divisible, False)
        for p in range(0, a.cols, longest):
            left, right = block(a, 0, p, a.rows, longest), block(whole, p, 0, longest, b.cols)
            kernel(device, one, left, right, one if p else zero, total)
        kernels.update(device, alpha, elements(total), beta, elements(c))

    @jit
    def by_length(device: Any, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        if a.cols > longest:
            in_two_passes(device, alpha, a, b, beta, c)
        else:
            kernel(device, alpha, a, b, beta, c)

    if not longest_sum(a, b, out):
        return in_two_passes
    return by_length if a.is_8bit and out != INT32 else kernel


def _product(kernel: Code) -> Code:
    @generic
    def choose(device: Any, alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec) -> Code:
        left, right = operand_types(a.dtype, b.dtype)
        scale, multiply = scale_type(c.dtype), storing(kernel, left, right, c.dtype)
        zero = scale.scalar(0)

        def product(device: Any, alpha: Number, a: Matrix, b: Matrix, beta: Number, c: Matrix) -> None:
            factor, keep, out = scalar(alpha, scale), scalar(beta, scale), elements(c)
            check_range(a, b, c, alpha.real, a.cols)
            report_work("", left, 2, (c.rows, c.cols, a.cols))
            if c.rows == 0 or c.cols == 0:
                return
            if factor != 0 and a.cols > 0:
                first = usable_matrix(device, a, left, may_overlap(elements(a), out))
                second = usable_matrix(device, b, right, may_overlap(elements(b), out))
                multiply(device, factor, first, second, keep, c)
            elif keep != 1:
                kernels.update(device, zero, out, keep, out)

        return product

    return choose


# (device, alpha, a, b, beta, c): c = alpha * a @ b + beta * c. For gemv, b and c are one column.
gemm, gemv = _product(kernels.gemm), _product(kernels.gemv)


def planned(recipe: Recipe) -> Code:
    """`gemm` for the operands of one plan."""
    return _product(jit(lambda device, alpha, a, b, beta, c: kernels.planned(device, recipe, alpha, a, b, beta, c)))


@generic
def dot(device: Any, x: Spec, y: Spec, dtype: DType) -> Code:
    """The sum of the products of two columns: a scalar on the host, and a 0-d array on a GPU."""
    (left, right), result = factor_types(x.dtype, y.dtype), dtype.native

    def multiply(device: Any, x: Matrix, y: Matrix, dtype: DType) -> Any:
        report_work("dot", left, 2, (x.rows,))
        return kernels.dot(
            device, usable_matrix(device, x, left, False), usable_matrix(device, y, right, False), result
        )

    return multiply


@generic
def dots(device: Any, x: Spec, y: Spec, conj: Any, out: Spec) -> Code:
    """Inner products along the last axis, broadcast to `out`, which has a last axis of 1."""
    left, right = factor_types(x.dtype, y.dtype)
    zero = out.dtype.scalar(0)

    def multiply(device: Any, x: Tensor, y: Tensor, conj: bool, out: Tensor) -> None:
        k = x.shape[-1]
        check_range(x, y, out, 1.0, k)
        report_work("dot", left, 2, (size(out.shape), k))
        if size(out.shape) and k:
            shape = out.shape[:-1] + (k,)
            first = broadcast(usable(device, x, left, may_overlap(x, out)), shape)
            second = broadcast(usable(device, y, right, may_overlap(y, out)), shape)
            kernels.dots(device, first, second, conj, out)
        elif size(out.shape):
            kernels.fill(device, out, zero)

    return multiply
