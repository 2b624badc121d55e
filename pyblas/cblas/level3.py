"""Matrix-matrix routines."""

from pyblas.cblas.arguments import Input, Int, Output, Value, matrix, require_layout, require_size, require_trans
from pyblas.cblas.enums import CblasNoTrans
from pyblas.core.checks import require_writable
from pyblas.jit.function import jit
from pyblas.ops import products


@jit
def gemm(
    layout: Int,
    transa: Int,
    transb: Int,
    m: Int,
    n: Int,
    k: Int,
    alpha: Value,
    a: Input,
    lda: Int,
    b: Input,
    ldb: Int,
    beta: Value,
    c: Output,
    ldc: Int,
    offa: Int = 0,
    offb: Int = 0,
    offc: Int = 0,
) -> None:
    """C = alpha * op(A) @ op(B) + beta * C, where op(A) is m x k, op(B) is k x n, and both are {dtype}.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (c)
    read-only; and TypeError for another dtype.
    """
    require_layout(layout)
    require_trans("transa", transa)
    require_trans("transb", transb)
    require_size("m", m)
    require_size("n", n)
    require_size("k", k)
    require_writable(c)
    left, right = matrix(a, layout, transa, m, k, lda, offa), matrix(b, layout, transb, k, n, ldb, offb)
    products.gemm(a.device, alpha, left, right, beta, matrix(c, layout, CblasNoTrans, m, n, ldc, offc))
