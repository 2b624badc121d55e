"""Matrix-matrix routines."""

from typing import Any

from pyblas.blas.arguments import Input, Int, Output, Value, kept, matrix, operand, overwritable
from pyblas.core.checks import require_conformable
from pyblas.core.views import Array, Shape, Spec
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import products
from pyblas.ops.device import allocate


@generic
def _result(a: Spec, c: Spec | None, *_: Any) -> Code:
    """`_result(a, c, overwrite, shape)`: the array to update."""
    if c is None:
        return lambda a, c, overwrite, shape: allocate(a.device, a.dtype, shape, True, "c")

    def checked(a: Array, c: Array, overwrite: int, shape: Shape) -> Array:
        out = overwritable(c, overwrite)
        view = matrix(out)
        require((view.rows, view.cols) == shape, "c has shape {}, but the result has shape {}", c.shape, shape)
        return out

    return checked


@jit
def gemm(
    alpha: Value,
    a: Input,
    b: Input,
    beta: Value = 0.0,
    c: Output = None,
    trans_a: Int = 0,
    trans_b: Int = 0,
    overwrite_c: Int = 0,
) -> Array:
    """Return alpha * op(a) @ op(b) + beta * c, in {dtype} and in Fortran order.

    `trans_a` and `trans_b` are 0 for the matrix itself, 1 for its transpose and 2 for its conjugate
    transpose. With `overwrite_c`, a Fortran-ordered, aligned, writable c of this dtype is updated
    in place.

    Raises ValueError for a bad flag, or for shapes that do not match.
    """
    left, right = operand(a, trans_a, "trans_a"), operand(b, trans_b, "trans_b")
    require_conformable(left, right)
    out: Array = _result(a, c, overwrite_c, (left.rows, right.cols))
    products.gemm(a.device, alpha, left, right, kept(beta, c), matrix(out))
    return out
