"""Matrix-vector routines."""

from pyblas.cblas.arguments import (
    Input,
    Int,
    Output,
    Value,
    banded,
    banded_triangle,
    full_triangle,
    is_unit,
    matrix,
    native,
    packed,
    require_layout,
    require_size,
    require_trans,
    run,
    vector,
    written,
)
from pyblas.cblas.enums import CblasConjTrans, CblasNoTrans
from pyblas.core.checks import require_increment, require_writable
from pyblas.core.scalars import Number, checked_real
from pyblas.core.storage import GENERAL, HERMITIAN, Stored, full, stored_op
from pyblas.core.views import Array, Matrix, conjugated
from pyblas.jit.function import jit
from pyblas.ops import level2, products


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


@jit
def gbmv(
    layout: Int,
    trans: Int,
    m: Int,
    n: Int,
    kl: Int,
    ku: Int,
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
    """y = alpha * op(A) @ x + beta * y in {dtype}, where A is m x n, with kl diagonals below and ku above."""
    require_layout(layout)
    require_size("m", m)
    require_size("n", n)
    require_size("kl", kl)
    require_size("ku", ku)
    band = _op(banded(native(a), layout, m, n, kl, ku, lda, offa), trans)
    rows, cols = (0, 0) if m == 0 or n == 0 else (m, n) if trans == CblasNoTrans else (n, m)
    level2.multiply(x.device, alpha, band, GENERAL, run(x, cols, offx, incx), beta, run(written(y), rows, offy, incy))


@jit
def _op(a: Stored, trans: int) -> Stored:
    require_trans("trans", trans)
    return stored_op(a, trans != CblasNoTrans, trans == CblasConjTrans)


@jit
def _symmetric(
    alpha: Number, a: Stored, x: Array, incx: int, beta: Number, y: Array, incy: int, offx: int, offy: int
) -> None:
    """A real Hermitian matrix is symmetric, so one definition serves both."""
    factor, out = run(x, a.rows, offx, incx), run(written(y), a.rows, offy, incy)
    level2.multiply(x.device, alpha, a, HERMITIAN, factor, beta, out)


@jit
def _triangular(a: Stored, trans: int, diag: int, x: Array, incx: int, offx: int, inverse: bool) -> None:
    out = run(written(x), a.rows, offx, incx)
    level2.triangular(x.device, _op(a, trans), is_unit(diag), inverse, out, out)


@jit
def hemv(
    layout: Int,
    uplo: Int,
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
    """y = alpha * A @ x + beta * y in {dtype}, where A equals its adjoint and is given as one triangle."""
    _symmetric(alpha, full_triangle(a, layout, uplo, n, lda, offa), x, incx, beta, y, incy, offx, offy)


@jit
def hbmv(
    layout: Int,
    uplo: Int,
    n: Int,
    k: Int,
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
    """y = alpha * A @ x + beta * y in {dtype}, where A equals its adjoint and is given as k diagonals a side."""
    _symmetric(alpha, banded_triangle(a, layout, uplo, n, k, lda, offa), x, incx, beta, y, incy, offx, offy)


@jit
def hpmv(
    layout: Int,
    uplo: Int,
    n: Int,
    alpha: Value,
    ap: Input,
    x: Input,
    incx: Int,
    beta: Value,
    y: Output,
    incy: Int,
    offa: Int = 0,
    offx: Int = 0,
    offy: Int = 0,
) -> None:
    """y = alpha * A @ x + beta * y in {dtype}, where A equals its adjoint and is given as a packed triangle."""
    _symmetric(alpha, packed(native(ap), layout, uplo, n, offa), x, incx, beta, y, incy, offx, offy)


@jit
def trmv(
    layout: Int,
    uplo: Int,
    trans: Int,
    diag: Int,
    n: Int,
    a: Input,
    lda: Int,
    x: Output,
    incx: Int,
    offa: Int = 0,
    offx: Int = 0,
) -> None:
    """x = op(A) @ x in {dtype}, where A is triangular."""
    _triangular(full_triangle(a, layout, uplo, n, lda, offa), trans, diag, x, incx, offx, False)


@jit
def trsv(
    layout: Int,
    uplo: Int,
    trans: Int,
    diag: Int,
    n: Int,
    a: Input,
    lda: Int,
    x: Output,
    incx: Int,
    offa: Int = 0,
    offx: Int = 0,
) -> None:
    """x = inv(op(A)) @ x in {dtype}, where A is triangular."""
    _triangular(full_triangle(a, layout, uplo, n, lda, offa), trans, diag, x, incx, offx, True)


@jit
def tbmv(
    layout: Int,
    uplo: Int,
    trans: Int,
    diag: Int,
    n: Int,
    k: Int,
    a: Input,
    lda: Int,
    x: Output,
    incx: Int,
    offa: Int = 0,
    offx: Int = 0,
) -> None:
    """x = op(A) @ x in {dtype}, where A is a triangular band with k diagonals besides the main one."""
    _triangular(banded_triangle(a, layout, uplo, n, k, lda, offa), trans, diag, x, incx, offx, False)


@jit
def tbsv(
    layout: Int,
    uplo: Int,
    trans: Int,
    diag: Int,
    n: Int,
    k: Int,
    a: Input,
    lda: Int,
    x: Output,
    incx: Int,
    offa: Int = 0,
    offx: Int = 0,
) -> None:
    """x = inv(op(A)) @ x in {dtype}, where A is a triangular band with k diagonals besides the main one."""
    _triangular(banded_triangle(a, layout, uplo, n, k, lda, offa), trans, diag, x, incx, offx, True)


@jit
def tpmv(
    layout: Int, uplo: Int, trans: Int, diag: Int, n: Int, ap: Input, x: Output, incx: Int, offa: Int = 0, offx: Int = 0
) -> None:
    """x = op(A) @ x in {dtype}, where A is a packed triangle."""
    _triangular(packed(native(ap), layout, uplo, n, offa), trans, diag, x, incx, offx, False)


@jit
def tpsv(
    layout: Int, uplo: Int, trans: Int, diag: Int, n: Int, ap: Input, x: Output, incx: Int, offa: Int = 0, offx: Int = 0
) -> None:
    """x = inv(op(A)) @ x in {dtype}, where A is a packed triangle."""
    _triangular(packed(native(ap), layout, uplo, n, offa), trans, diag, x, incx, offx, True)


@jit
def _outer(layout: int, alpha: Number, x: Matrix, y: Matrix, a: Array, lda: int, offa: int) -> None:
    require_layout(layout)
    out = matrix(written(a), layout, CblasNoTrans, x.rows, y.rows, lda, offa)
    level2.rank_update(a.device, alpha, x, y, full(out, x.rows, y.rows), False, False)


@jit
def _factors(m: int, n: int, x: Array, incx: int, y: Array, incy: int, offx: int, offy: int) -> tuple[Matrix, Matrix]:
    """The vectors of an outer product. If it is empty, neither needs any element."""
    require_size("m", m)
    require_size("n", n)
    u, v = run(x, m if n else 0, offx, incx), run(y, n if m else 0, offy, incy)
    return Matrix(u.dtype, u.address, m, 1, u.row_stride, 0, False), Matrix(
        v.dtype, v.address, n, 1, v.row_stride, 0, False
    )


@jit
def geru(
    layout: Int,
    m: Int,
    n: Int,
    alpha: Value,
    x: Input,
    incx: Int,
    y: Input,
    incy: Int,
    a: Output,
    lda: Int,
    offa: Int = 0,
    offx: Int = 0,
    offy: Int = 0,
) -> None:
    """A += alpha * x @ y.T in {dtype}, where A is m x n."""
    u, v = _factors(m, n, x, incx, y, incy, offx, offy)
    _outer(layout, alpha, u, v, a, lda, offa)


@jit
def gerc(
    layout: Int,
    m: Int,
    n: Int,
    alpha: Value,
    x: Input,
    incx: Int,
    y: Input,
    incy: Int,
    a: Output,
    lda: Int,
    offa: Int = 0,
    offx: Int = 0,
    offy: Int = 0,
) -> None:
    """A += alpha * x @ y.H in {dtype}, where A is m x n."""
    u, v = _factors(m, n, x, incx, y, incy, offx, offy)
    _outer(layout, alpha, u, conjugated(v, True), a, lda, offa)


@jit
def her(
    layout: Int, uplo: Int, n: Int, alpha: Value, x: Input, incx: Int, a: Output, lda: Int, offa: Int = 0, offx: Int = 0
) -> None:
    """A += alpha * x @ x.H for a real alpha, in one triangle of {dtype}."""
    out, u = full_triangle(written(a), layout, uplo, n, lda, offa), run(x, n, offx, incx)
    level2.rank_update(x.device, checked_real(alpha), u, u, out, False, True)


@jit
def her2(
    layout: Int,
    uplo: Int,
    n: Int,
    alpha: Value,
    x: Input,
    incx: Int,
    y: Input,
    incy: Int,
    a: Output,
    lda: Int,
    offa: Int = 0,
    offx: Int = 0,
    offy: Int = 0,
) -> None:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in one triangle of {dtype}."""
    out = full_triangle(written(a), layout, uplo, n, lda, offa)
    level2.rank_update(x.device, alpha, run(x, n, offx, incx), run(y, n, offy, incy), out, True, True)


@jit
def hpr(
    layout: Int, uplo: Int, n: Int, alpha: Value, x: Input, incx: Int, ap: Output, offa: Int = 0, offx: Int = 0
) -> None:
    """A += alpha * x @ x.H for a real alpha, in a packed triangle of {dtype}."""
    out, u = packed(written(ap), layout, uplo, n, offa), run(x, n, offx, incx)
    level2.rank_update(x.device, checked_real(alpha), u, u, out, False, True)


@jit
def hpr2(
    layout: Int,
    uplo: Int,
    n: Int,
    alpha: Value,
    x: Input,
    incx: Int,
    y: Input,
    incy: Int,
    ap: Output,
    offa: Int = 0,
    offx: Int = 0,
    offy: Int = 0,
) -> None:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in a packed triangle of {dtype}."""
    out = packed(written(ap), layout, uplo, n, offa)
    level2.rank_update(x.device, alpha, run(x, n, offx, incx), run(y, n, offy, incy), out, True, True)
