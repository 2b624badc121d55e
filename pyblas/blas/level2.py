"""Matrix-vector routines."""

from typing import Any

from pyblas.blas.arguments import (
    Input,
    Int,
    Output,
    Value,
    count,
    flag,
    kept,
    matrix,
    operand,
    overwritable,
    require_trans,
    run,
    square,
    updated,
    vector,
)
from pyblas.core.increments import spans
from pyblas.core.scalars import Number, real_part
from pyblas.core.storage import (
    BANDED,
    GENERAL,
    HERMITIAN,
    PACKED,
    SYMMETRIC,
    Stored,
    full,
    one_sided,
    packed_length,
    stored_op,
    triangle,
)
from pyblas.core.views import Array, Matrix, Spec, conjugated, size
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import level2, products
from pyblas.ops.filling import zeros
from pyblas.routines.parameters import ABSENT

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
    left = operand(a, trans, "trans")
    factor = run(x, left.cols, offx, incx)
    out: Array = _result(a, y, overwrite_y, left.rows, offy, incy)
    products.gemv(a.device, alpha, left, factor, kept(beta, y), run(out, left.rows, offy, incy))
    return out


@jit
def _banded(a: Array, m: int, below: int, above: int) -> Stored:
    band: Matrix = matrix(a)
    fits = min(m, below, above) >= 0 and band.rows - below > above
    require(fits, "a has shape {}, which is no band of {} rows and {} + {} + 1 diagonals", a.shape, m, below, above)
    return Stored(band, BANDED, m, band.cols, below, above, False)


@jit
def _banded_triangle(a: Array, k: int, lower: int) -> Stored:
    return _banded(a, matrix(a).cols, k if flag("lower", lower) else 0, 0 if lower else k)


@jit
def _packed(ap: Array, n: int, lower: int) -> Stored:
    memory: Matrix = vector(ap)
    require(
        n >= 0 and packed_length(n) <= memory.rows, "ap has {} elements, which is no triangle of n = {}", memory.rows, n
    )
    return one_sided(memory, PACKED, n, n, flag("lower", lower))


@jit
def _full(a: Array, lower: int) -> Stored:
    return triangle(square(a), flag("lower", lower))


@jit
def _op(a: Stored, trans: int) -> Stored:
    require_trans("trans", trans)
    return stored_op(a, trans != 0, trans == 2)


@jit
def _multiply(
    alpha: Number, a: Stored, kind: int, x: Array, beta: Number, y: Any, steps: tuple[int, ...], overwrite: int
) -> Array:
    offx, incx, offy, incy = steps
    rows, cols = (a.cols, a.rows) if a.flipped else (a.rows, a.cols)
    factor = run(x, cols, offx, incx)
    out: Array = _result(x, y, overwrite, rows, offy, incy)
    level2.multiply(x.device, alpha, a, kind, factor, kept(beta, y), run(out, rows, offy, incy))
    return out


@jit
def _triangular(a: Stored, x: Array, offx: int, incx: int, flags: tuple[int, ...], inverse: bool) -> Array:
    trans, diag, overwrite = flags
    out = overwritable(x, overwrite)
    view = run(out, a.rows, offx, incx)
    level2.triangular(x.device, _op(a, trans), flag("diag", diag), inverse, view, view)
    return out


@jit
def _outer(alpha: Number, x: Array, y: Array, incx: int, incy: int, a: Any, overwrite: int, conj: bool) -> Array:
    require(abs(incx) == 1 and abs(incy) == 1, "incx and incy must be 1 or -1, not {} and {}", incx, incy)
    u, v = run(x, size(x.shape), 0, incx), run(y, size(y.shape), 0, incy)
    out: Array = updated(x, a, "a", overwrite, (u.rows, v.rows), True)
    level2.rank_update(x.device, alpha, u, conjugated(v, conj), full(matrix(out), u.rows, v.rows), False, False)
    return out


@jit
def _order(x: Array, n: int, offset: int, increment: int) -> int:
    require(n >= 0 or n == ABSENT, "n must not be negative, but is {}", n)
    return count(x, n, offset, increment, True)


@jit
def _full_update(
    alpha: Number, x: Array, u: Matrix, v: Matrix, a: Any, lower: int, overwrite: int, twice: bool, hermitian: bool
) -> Array:
    out: Array = updated(x, a, "a", overwrite, (u.rows, u.rows), True)
    level2.rank_update(x.device, alpha, u, v, _full(out, lower), twice, hermitian)
    return out


@jit
def gbmv(
    m: Int,
    n: Int,
    kl: Int,
    ku: Int,
    alpha: Value,
    a: Input,
    x: Input,
    incx: Int = 1,
    offx: Int = 0,
    beta: Value = 0.0,
    y: Output = None,
    incy: Int = 1,
    offy: Int = 0,
    trans: Int = 0,
    overwrite_y: Int = 0,
) -> Array:
    """Return alpha * op(A) @ x + beta * y in {dtype}, where a holds the kl + ku + 1 diagonals of the m x n matrix A."""
    band = _banded(a, m, kl, ku)
    require(band.cols == n, "n is {}, but a has shape {}", n, a.shape)
    return _multiply(alpha, _op(band, trans), GENERAL, x, beta, y, (offx, incx, offy, incy), overwrite_y)


@jit
def symv(
    alpha: Value,
    a: Input,
    x: Input,
    beta: Value = 0.0,
    y: Output = None,
    offx: Int = 0,
    incx: Int = 1,
    offy: Int = 0,
    incy: Int = 1,
    lower: Int = 0,
    overwrite_y: Int = 0,
) -> Array:
    """Return alpha * a @ x + beta * y in {dtype}, where a is symmetric."""
    return _multiply(alpha, _full(a, lower), SYMMETRIC, x, beta, y, (offx, incx, offy, incy), overwrite_y)


@jit
def spmv(
    n: Int,
    alpha: Value,
    ap: Input,
    x: Input,
    incx: Int = 1,
    offx: Int = 0,
    beta: Value = 0.0,
    y: Output = None,
    incy: Int = 1,
    offy: Int = 0,
    lower: Int = 0,
    overwrite_y: Int = 0,
) -> Array:
    """Return alpha * A @ x + beta * y in {dtype}, where ap is a packed triangle of the symmetric matrix A."""
    return _multiply(alpha, _packed(ap, n, lower), SYMMETRIC, x, beta, y, (offx, incx, offy, incy), overwrite_y)


@jit
def hemv(
    alpha: Value,
    a: Input,
    x: Input,
    beta: Value = 0.0,
    y: Output = None,
    offx: Int = 0,
    incx: Int = 1,
    offy: Int = 0,
    incy: Int = 1,
    lower: Int = 0,
    overwrite_y: Int = 0,
) -> Array:
    """Return alpha * a @ x + beta * y in {dtype}, where a is Hermitian."""
    return _multiply(alpha, _full(a, lower), HERMITIAN, x, beta, y, (offx, incx, offy, incy), overwrite_y)


@jit
def hpmv(
    n: Int,
    alpha: Value,
    ap: Input,
    x: Input,
    incx: Int = 1,
    offx: Int = 0,
    beta: Value = 0.0,
    y: Output = None,
    incy: Int = 1,
    offy: Int = 0,
    lower: Int = 0,
    overwrite_y: Int = 0,
) -> Array:
    """Return alpha * A @ x + beta * y in {dtype}, where ap is a packed triangle of the Hermitian matrix A."""
    return _multiply(alpha, _packed(ap, n, lower), HERMITIAN, x, beta, y, (offx, incx, offy, incy), overwrite_y)


@jit
def hbmv(
    k: Int,
    alpha: Value,
    a: Input,
    x: Input,
    incx: Int = 1,
    offx: Int = 0,
    beta: Value = 0.0,
    y: Output = None,
    incy: Int = 1,
    offy: Int = 0,
    lower: Int = 0,
    overwrite_y: Int = 0,
) -> Array:
    """Return alpha * A @ x + beta * y in {dtype}, where A equals its adjoint and a holds k + 1 of its diagonals."""
    return _multiply(alpha, _banded_triangle(a, k, lower), HERMITIAN, x, beta, y, (offx, incx, offy, incy), overwrite_y)


@jit
def trmv(
    a: Input,
    x: Input,
    offx: Int = 0,
    incx: Int = 1,
    lower: Int = 0,
    trans: Int = 0,
    diag: Int = 0,
    overwrite_x: Int = 0,
) -> Array:
    """Return op(A) @ x in {dtype}, where A is a triangle of a."""
    return _triangular(_full(a, lower), x, offx, incx, (trans, diag, overwrite_x), False)


@jit
def trsv(
    a: Input,
    x: Input,
    incx: Int = 1,
    offx: Int = 0,
    lower: Int = 0,
    trans: Int = 0,
    diag: Int = 0,
    overwrite_x: Int = 0,
) -> Array:
    """Return inv(op(A)) @ x in {dtype}, where A is a triangle of a."""
    return _triangular(_full(a, lower), x, offx, incx, (trans, diag, overwrite_x), True)


@jit
def tbmv(
    k: Int,
    a: Input,
    x: Input,
    incx: Int = 1,
    offx: Int = 0,
    lower: Int = 0,
    trans: Int = 0,
    diag: Int = 0,
    overwrite_x: Int = 0,
) -> Array:
    """Return op(A) @ x in {dtype}, where A is triangular and a holds its k + 1 diagonals."""
    return _triangular(_banded_triangle(a, k, lower), x, offx, incx, (trans, diag, overwrite_x), False)


@jit
def tbsv(
    k: Int,
    a: Input,
    x: Input,
    incx: Int = 1,
    offx: Int = 0,
    lower: Int = 0,
    trans: Int = 0,
    diag: Int = 0,
    overwrite_x: Int = 0,
) -> Array:
    """Return inv(op(A)) @ x in {dtype}, where A is triangular and a holds its k + 1 diagonals."""
    return _triangular(_banded_triangle(a, k, lower), x, offx, incx, (trans, diag, overwrite_x), True)


@jit
def tpmv(
    n: Int,
    ap: Input,
    x: Input,
    incx: Int = 1,
    offx: Int = 0,
    lower: Int = 0,
    trans: Int = 0,
    diag: Int = 0,
    overwrite_x: Int = 0,
) -> Array:
    """Return op(A) @ x in {dtype}, where A is the packed triangle ap."""
    return _triangular(_packed(ap, n, lower), x, offx, incx, (trans, diag, overwrite_x), False)


@jit
def tpsv(
    n: Int,
    ap: Input,
    x: Input,
    incx: Int = 1,
    offx: Int = 0,
    lower: Int = 0,
    trans: Int = 0,
    diag: Int = 0,
    overwrite_x: Int = 0,
) -> Array:
    """Return inv(op(A)) @ x in {dtype}, where A is the packed triangle ap."""
    return _triangular(_packed(ap, n, lower), x, offx, incx, (trans, diag, overwrite_x), True)


@jit
def geru(
    alpha: Value,
    x: Input,
    y: Input,
    incx: Int = 1,
    incy: Int = 1,
    a: Output = None,
    overwrite_x: Int = 1,
    overwrite_y: Int = 1,
    overwrite_a: Int = 0,
) -> Array:
    """Return a + alpha * x @ y.T in {dtype}. x and y are never changed."""
    return _outer(alpha, x, y, incx, incy, a, overwrite_a, False)


@jit
def gerc(
    alpha: Value,
    x: Input,
    y: Input,
    incx: Int = 1,
    incy: Int = 1,
    a: Output = None,
    overwrite_x: Int = 1,
    overwrite_y: Int = 1,
    overwrite_a: Int = 0,
) -> Array:
    """Return a + alpha * x @ y.H in {dtype}. x and y are never changed."""
    return _outer(alpha, x, y, incx, incy, a, overwrite_a, True)


@jit
def syr(
    alpha: Value,
    x: Input,
    lower: Int = 0,
    incx: Int = 1,
    offx: Int = 0,
    n: Int = None,
    a: Output = None,
    overwrite_a: Int = 0,
) -> Array:
    """Return a + alpha * x @ x.T in one triangle, in {dtype}."""
    u = run(x, _order(x, n, offx, incx), offx, incx)
    return _full_update(alpha, x, u, u, a, lower, overwrite_a, False, False)


@jit
def spr(
    n: Int, alpha: Value, x: Input, ap: Input, incx: Int = 1, offx: Int = 0, lower: Int = 0, overwrite_ap: Int = 0
) -> Array:
    """Return the packed triangle ap plus alpha * x @ x.T, in {dtype}."""
    out = overwritable(ap, overwrite_ap)
    stored, u = _packed(out, n, lower), run(x, n, offx, incx)
    level2.rank_update(x.device, alpha, u, u, stored, False, False)
    return out


@jit
def her(
    alpha: Value,
    x: Input,
    lower: Int = 0,
    incx: Int = 1,
    offx: Int = 0,
    n: Int = None,
    a: Output = None,
    overwrite_a: Int = 0,
) -> Array:
    """Return a + alpha * x @ x.H in one triangle, in {dtype}."""
    u = run(x, _order(x, n, offx, incx), offx, incx)
    return _full_update(real_part(alpha), x, u, u, a, lower, overwrite_a, False, True)


@jit
def hpr(
    n: Int, alpha: Value, x: Input, ap: Input, incx: Int = 1, offx: Int = 0, lower: Int = 0, overwrite_ap: Int = 0
) -> Array:
    """Return the packed triangle ap plus alpha * x @ x.H, in {dtype}."""
    out = overwritable(ap, overwrite_ap)
    stored, u = _packed(out, n, lower), run(x, n, offx, incx)
    level2.rank_update(x.device, real_part(alpha), u, u, stored, False, True)
    return out


@jit
def her2(
    alpha: Value,
    x: Input,
    y: Input,
    lower: Int = 0,
    incx: Int = 1,
    offx: Int = 0,
    incy: Int = 1,
    offy: Int = 0,
    n: Int = None,
    a: Output = None,
    overwrite_a: Int = 0,
) -> Array:
    """Return a + alpha * x @ y.H + conj(alpha) * y @ x.H in one triangle, in {dtype}."""
    n = min(_order(x, n, offx, incx), _order(y, n, offy, incy))
    return _full_update(alpha, x, run(x, n, offx, incx), run(y, n, offy, incy), a, lower, overwrite_a, True, True)


@jit
def hpr2(
    n: Int,
    alpha: Value,
    x: Input,
    y: Input,
    ap: Input,
    incx: Int = 1,
    offx: Int = 0,
    incy: Int = 1,
    offy: Int = 0,
    lower: Int = 0,
    overwrite_ap: Int = 0,
) -> Array:
    """Return the packed triangle ap plus alpha * x @ y.H + conj(alpha) * y @ x.H, in {dtype}."""
    out = overwritable(ap, overwrite_ap)
    stored = _packed(out, n, lower)
    level2.rank_update(x.device, alpha, run(x, n, offx, incx), run(y, n, offy, incy), stored, True, True)
    return out
