"""Matrix-vector routines."""

from typing import Any

from pyblas.blas.arguments import Input, Int, Output, Value, kept, operand, overwritable, vector
from pyblas.core.checks import require_increment
from pyblas.core.increments import spans, strided
from pyblas.core.views import Array, Spec
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import products
from pyblas.ops.filling import zeros

LONGEST = 1 << 62


@generic
def _result(a: Spec, y: Spec | None, *_: Any) -> Code:
    """`_result(a, y, overwrite, count, offset, increment)`: the array to update. A missing one is zeros."""
    if y is not None:
        return lambda a, y, overwrite, count, offset, increment: overwritable(y, overwrite)

    def new(a: Array, y: None, overwrite: int, count: int, offset: int, increment: int) -> Any:
        fits = offset >= 0 and abs(increment) > 0 and spans(LONGEST - offset, count, abs(increment), 1)
        require(fits, "no y can hold {} elements with offy = {} and incy = {}", count, offset, increment)
        return zeros(a.device, a.dtype, (offset + max((count - 1) * abs(increment) + 1, 0),), True, "y")

    return new


@jit
def gemv(
    alpha: Value,
    a: Input,
    x: Input,
    beta: Value = 0.0,
    y: Output = None,
    offx: Int = 0,
    incx: Int = 1,
    offy: Int = 0,
    incy: Int = 1,
    trans: Int = 0,
    overwrite_y: Int = 0,
) -> Array:
    """Return alpha * op(a) @ x + beta * y, in {dtype}.

    `trans` is 0 for a itself, 1 for its transpose and 2 for its conjugate transpose. With
    `overwrite_y`, a contiguous, aligned, writable y of this dtype is updated in place.

    Raises ValueError for a bad flag, a zero increment, or a vector that is too short.
    """
    matrix = operand(a, trans, "trans")
    require_increment("x", incx)
    require_increment("y", incy)
    factor = strided(vector(x), "x", matrix.cols, offx, incx)
    out: Array = _result(a, y, overwrite_y, matrix.rows, offy, incy)
    products.gemv(a.device, alpha, matrix, factor, kept(beta, y), strided(vector(out), "y", matrix.rows, offy, incy))
    return out
