"""Matrix products."""

from pyblas.arrays.arguments import (
    Factor,
    InputMatrix,
    InputVector,
    OutputMatrix,
    OutputVector,
    Trans,
    Value,
    factor,
    operand,
    product_output,
)
from pyblas.core.checks import require_conformable
from pyblas.core.views import Array, as_matrix
from pyblas.jit.errors import require
from pyblas.jit.function import jit
from pyblas.ops import products


@jit
def gemm(
    a: InputMatrix,
    b: Factor,
    c: OutputMatrix = None,
    alpha: Value = 1,
    beta: Value = 0,
    trans_a: Trans = False,
    trans_b: Trans = False,
) -> Array:
    """Return c = alpha * op(a) @ op(b) + beta * c, updating c in place if it is given.

    `trans_a` and `trans_b` choose op: False or "N" for the matrix itself, True or "T" for its
    transpose, and "C" for its conjugate transpose. 8-bit factors are summed exactly, and c may then
    be int32 (the default), int64, float32, int8 or uint8. b may come from `pack`.

    Raises ValueError for shapes that do not match, a bad flag, a c that cannot be written, or a
    non-zero beta with no c; and TypeError for an unsupported dtype.

    >>> gemm([[1.0, 2.0]], [[3.0, 4.0]], trans_b=True)
    array([[11.]])
    """
    left, right = operand(a, trans_a), factor(b, trans_b)
    require_conformable(left, right)
    out: Array = product_output(a, b, c, "c", (left.rows, right.cols), beta)
    products.gemm(a.device, alpha, left, right, beta, as_matrix(out))
    return out


@jit
def gemv(
    a: InputMatrix, x: InputVector, y: OutputVector = None, alpha: Value = 1, beta: Value = 0, trans: Trans = False
) -> Array:
    """Return y = alpha * op(a) @ x + beta * y, updating y in place if it is given.

    `trans`, the dtypes and the errors are those of `gemm`.

    >>> gemv([[1.0, 2.0], [3.0, 4.0]], [1.0, 1.0])
    array([3., 7.])
    """
    matrix = operand(a, trans)
    require(matrix.cols == x.shape[0], "op(a) has shape {}, but x has shape {}", (matrix.rows, matrix.cols), x.shape)
    out: Array = product_output(a, x, y, "y", (matrix.rows,), beta)
    products.gemv(a.device, alpha, matrix, as_matrix(x), beta, as_matrix(out))
    return out
