"""Matrix-matrix routines."""

from pyblas.cblas.arguments import (
    Input,
    Int,
    Output,
    Value,
    is_lower,
    is_right,
    is_unit,
    matrices,
    matrix,
    require_layout,
    require_size,
    require_trans,
    written,
)
from pyblas.cblas.enums import CblasConjTrans, CblasNoTrans
from pyblas.core.checks import require_mirror, require_writable
from pyblas.core.overlap import overlaps_itself
from pyblas.core.scalars import Number, checked_real
from pyblas.core.views import Array, Matrix, op
from pyblas.jit.errors import require
from pyblas.jit.function import jit
from pyblas.ops import batches, level3, products


@jit
def _require_product(layout: int, transa: int, transb: int, m: int, n: int, k: int, c: Array) -> None:
    require_layout(layout)
    require_trans("transa", transa)
    require_trans("transb", transb)
    require_size("m", m)
    require_size("n", n)
    require_size("k", k)
    require_writable(c)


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
    _require_product(layout, transa, transb, m, n, k, c)
    left, right = matrix(a, layout, transa, m, k, lda, offa), matrix(b, layout, transb, k, n, ldb, offb)
    products.gemm(a.device, alpha, left, right, beta, matrix(c, layout, CblasNoTrans, m, n, ldc, offc))


@jit
def gemm_batch_strided(
    layout: Int,
    transa: Int,
    transb: Int,
    m: Int,
    n: Int,
    k: Int,
    alpha: Value,
    a: Input,
    lda: Int,
    stridea: Int,
    b: Input,
    ldb: Int,
    strideb: Int,
    beta: Value,
    c: Output,
    ldc: Int,
    stridec: Int,
    batch_size: Int,
    offa: Int = 0,
    offb: Int = 0,
    offc: Int = 0,
) -> None:
    """`batch_size` products of {dtype} as in gemm, whose matrices are a stride of elements apart.

    A stride of 0 repeats a factor. The matrices of C must not overlap each other.
    """
    _require_product(layout, transa, transb, m, n, k, c)
    require_size("batch_size", batch_size)
    if batch_size == 0:  # the arrays may then be empty
        return
    left = matrices(a, matrix(a, layout, transa, m, k, lda, offa), batch_size, stridea)
    right = matrices(b, matrix(b, layout, transb, k, n, ldb, offb), batch_size, strideb)
    out = matrices(c, matrix(c, layout, CblasNoTrans, m, n, ldc, offc), batch_size, stridec)
    require(not overlaps_itself(out), "the matrices of c overlap each other, with stridec = {}", stridec)
    batches.matmul(a.device, alpha, left, right, beta, out, (transa == CblasConjTrans, transb == CblasConjTrans))


@jit
def _general(pointer: Array, layout: int, m: int, n: int, leading: int, offset: int) -> Matrix:
    require_layout(layout)
    require_size("m", m)
    require_size("n", n)
    return matrix(pointer, layout, CblasNoTrans, m, n, leading, offset)


@jit
def _square(c: Array, layout: int, n: int, k: int, ldc: int, offc: int) -> Matrix:
    require_size("n", n)
    require_size("k", k)
    return _general(written(c), layout, n, n, ldc, offc)


@jit
def gemmtr(
    layout: Int,
    uplo: Int,
    transa: Int,
    transb: Int,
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
    """C = alpha * op(A) @ op(B) + beta * C in one triangle of {dtype}, where op(A) is n x k."""
    require_trans("transa", transa)
    require_trans("transb", transb)
    out = _square(c, layout, n, k, ldc, offc)
    left, right = matrix(a, layout, transa, n, k, lda, offa), matrix(b, layout, transb, k, n, ldb, offb)
    level3.gemmt(a.device, alpha, left, right, beta, out, is_lower(uplo), False, False)


@jit
def symm(
    layout: Int,
    side: Int,
    uplo: Int,
    m: Int,
    n: Int,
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
    """C = alpha * A @ B + beta * C (B @ A on the right) in {dtype}, where A is symmetric and C is m x n."""
    out, order = _general(written(c), layout, m, n, ldc, offc), n if is_right(side) else m
    square, other = _general(a, layout, order, order, lda, offa), _general(b, layout, m, n, ldb, offb)
    level3.symm(a.device, alpha, square, other, beta, out, is_right(side), is_lower(uplo), False)


@jit
def hemm(
    layout: Int,
    side: Int,
    uplo: Int,
    m: Int,
    n: Int,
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
    """C = alpha * A @ B + beta * C (B @ A on the right) in {dtype}, where A is Hermitian and C is m x n."""
    out, order = _general(written(c), layout, m, n, ldc, offc), n if is_right(side) else m
    square, other = _general(a, layout, order, order, lda, offa), _general(b, layout, m, n, ldb, offb)
    level3.symm(a.device, alpha, square, other, beta, out, is_right(side), is_lower(uplo), True)


@jit
def _factor(a: Array, layout: int, trans: int, n: int, k: int, leading: int, offset: int, hermitian: bool) -> Matrix:
    require_trans("trans", trans)
    require_mirror(a, trans - CblasNoTrans, trans, hermitian)
    return matrix(a, layout, trans, n, k, leading, offset)


@jit
def syrk(
    layout: Int,
    uplo: Int,
    trans: Int,
    n: Int,
    k: Int,
    alpha: Value,
    a: Input,
    lda: Int,
    beta: Value,
    c: Output,
    ldc: Int,
    offa: Int = 0,
    offc: Int = 0,
) -> None:
    """C = alpha * op(A) @ op(A).T + beta * C in one triangle of {dtype}, where op(A) is n x k."""
    out, left = _square(c, layout, n, k, ldc, offc), _factor(a, layout, trans, n, k, lda, offa, False)
    level3.gemmt(a.device, alpha, left, op(left, True, False), beta, out, is_lower(uplo), False, False)


@jit
def syr2k(
    layout: Int,
    uplo: Int,
    trans: Int,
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
    """C = P + P.T + beta * C in one triangle of {dtype}, where P = alpha * op(A) @ op(B).T and op(A) is n x k."""
    out, left = _square(c, layout, n, k, ldc, offc), _factor(a, layout, trans, n, k, lda, offa, False)
    right = op(matrix(b, layout, trans, n, k, ldb, offb), True, False)
    level3.gemmt(a.device, alpha, left, right, beta, out, is_lower(uplo), True, False)


@jit
def herk(
    layout: Int,
    uplo: Int,
    trans: Int,
    n: Int,
    k: Int,
    alpha: Value,
    a: Input,
    lda: Int,
    beta: Value,
    c: Output,
    ldc: Int,
    offa: Int = 0,
    offc: Int = 0,
) -> None:
    """C = alpha * op(A) @ op(A).H + beta * C in one triangle of {dtype}, where op(A) is n x k."""
    out, left = _square(c, layout, n, k, ldc, offc), _factor(a, layout, trans, n, k, lda, offa, True)
    level3.gemmt(
        a.device, checked_real(alpha), left, op(left, True, True), checked_real(beta), out, is_lower(uplo), False, True
    )


@jit
def her2k(
    layout: Int,
    uplo: Int,
    trans: Int,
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
    """C = P + P.H + beta * C in one triangle of {dtype}, where P = alpha * op(A) @ op(B).H and op(A) is n x k."""
    out, left = _square(c, layout, n, k, ldc, offc), _factor(a, layout, trans, n, k, lda, offa, True)
    right = op(matrix(b, layout, trans, n, k, ldb, offb), True, True)
    level3.gemmt(a.device, alpha, left, right, checked_real(beta), out, is_lower(uplo), True, True)


@jit
def _triangular(
    flags: tuple[int, ...], alpha: Number, a: Array, lda: int, offa: int, out: Matrix, inverse: bool
) -> None:
    layout, side, uplo, transa, diag = flags
    require_trans("transa", transa)
    order, lower = out.cols if is_right(side) else out.rows, is_lower(uplo) == (transa == CblasNoTrans)
    t = matrix(a, layout, transa, order, order, lda, offa)
    level3.triangular(a.device, alpha, t, out, out, is_right(side), lower, is_unit(diag), inverse)


@jit
def trmm(
    layout: Int,
    side: Int,
    uplo: Int,
    transa: Int,
    diag: Int,
    m: Int,
    n: Int,
    alpha: Value,
    a: Input,
    lda: Int,
    b: Output,
    ldb: Int,
    offa: Int = 0,
    offb: Int = 0,
) -> None:
    """B = alpha * op(A) @ B (B @ op(A) on the right) in {dtype}, where A is triangular and B is m x n."""
    out = _general(written(b), layout, m, n, ldb, offb)
    _triangular((layout, side, uplo, transa, diag), alpha, a, lda, offa, out, False)


@jit
def trsm(
    layout: Int,
    side: Int,
    uplo: Int,
    transa: Int,
    diag: Int,
    m: Int,
    n: Int,
    alpha: Value,
    a: Input,
    lda: Int,
    b: Output,
    ldb: Int,
    offa: Int = 0,
    offb: Int = 0,
) -> None:
    """B = alpha * inv(op(A)) @ B (B @ inv(op(A)) on the right) in {dtype}, where A is triangular and B is m x n."""
    out = _general(written(b), layout, m, n, ldb, offb)
    _triangular((layout, side, uplo, transa, diag), alpha, a, lda, offa, out, True)
