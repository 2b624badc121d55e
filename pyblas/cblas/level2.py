"""Matrix-vector routines."""

from pyblas.cblas.arguments import (
    Input,
    Int,
    Output,
    Value,
    matrix,
    require_layout,
    require_size,
    require_trans,
    vector,
)
from pyblas.cblas.enums import CblasNoTrans
from pyblas.core.checks import require_increment, require_writable
from pyblas.jit.function import jit
from pyblas.ops import products


@jit
def gemv(
    layout: Int,
    trans: Int,
    m: Int,
    n: Int,
    alpha: Value,
    a: Input,
    lda: Int,
    x: Input,
    incx: Int,
    beta: Value,
    y: Output,
    incy: Int,
    offa: Int = 0,
    offx: Int = 0,
    offy: Int = 0,
) -> None:
    """y = alpha * op(A) @ x + beta * y, where A is m x n and of {dtype}. If A is empty, y is left alone.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (y)
    read-only; and TypeError for another dtype.
    """
    require_layout(layout)
    require_trans("trans", trans)
    require_size("m", m)
    require_size("n", n)
    require_increment("x", incx)
    require_increment("y", incy)
    require_writable(y)
    rows, cols = (m, n) if trans == CblasNoTrans else (n, m)
    left = matrix(a, layout, trans, rows, cols, lda, offa)
    if m and n:
        products.gemv(a.device, alpha, left, vector(x, cols, offx, incx), beta, vector(y, rows, offy, incy))
