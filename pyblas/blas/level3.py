"""Matrix-matrix routines."""

from typing import Any

from pyblas.blas.arguments import (
    Input,
    Int,
    Output,
    Value,
    flag,
    kept,
    matrix,
    operand,
    overwritable,
    require_trans,
    square,
    updated,
)
from pyblas.core.checks import require_conformable, require_mirror, require_side
from pyblas.core.scalars import Number, real_part
from pyblas.core.views import Array, Matrix, block, op
from pyblas.jit.errors import require
from pyblas.jit.function import jit
from pyblas.ops import level3, products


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
    out: Array = updated(a, c, "c", overwrite_c, (left.rows, right.cols), False)
    products.gemm(a.device, alpha, left, right, kept(beta, c), matrix(out))
    return out


@jit
def _symmetric(
    alpha: Number, a: Array, b: Array, beta: Number, c: Any, flags: tuple[int, ...], hermitian: bool
) -> Array:
    side, lower, overwrite = flags
    right, stored, other = flag("side", side), square(a), matrix(b)
    require_side(stored, other, right)
    out: Array = updated(a, c, "c", overwrite, (other.rows, other.cols), False)
    level3.symm(a.device, alpha, stored, other, kept(beta, c), matrix(out), right, flag("lower", lower), hermitian)
    return out


@jit
def _rank(
    alpha: Number, a: Array, b: Array, beta: Number, c: Any, flags: tuple[int, ...], twice: bool, hermitian: bool
) -> Array:
    trans, lower, overwrite = flags
    left, right = operand(a, trans, "trans"), op(operand(b, trans, "trans"), True, hermitian)
    require_mirror(a, trans, trans, hermitian)
    require((left.rows, left.cols) == (right.cols, right.rows), "a has shape {}, but b has shape {}", a.shape, b.shape)
    out: Array = updated(a, c, "c", overwrite, (left.rows, left.rows), True)
    level3.gemmt(a.device, alpha, left, right, kept(beta, c), matrix(out), flag("lower", lower), twice, hermitian)
    return out


@jit
def _triangular(alpha: Number, a: Matrix, b: Array, flags: tuple[int, ...], inverse: bool) -> Array:
    side, lower, trans, diag, overwrite = flags
    require_trans("trans_a", trans)
    out, right, is_lower = overwritable(b, overwrite), flag("side", side), flag("lower", lower) == (trans == 0)
    t, view = op(a, trans != 0, trans == 2), matrix(out)
    require_side(t, view, right)
    level3.triangular(b.device, alpha, t, view, view, right, is_lower, flag("diag", diag), inverse)
    return out


@jit
def symm(
    alpha: Value,
    a: Input,
    b: Input,
    beta: Value = 0.0,
    c: Output = None,
    side: Int = 0,
    lower: Int = 0,
    overwrite_c: Int = 0,
) -> Array:
    """Return alpha * a @ b + beta * c (b @ a with side=1) in {dtype}, where a is symmetric."""
    return _symmetric(alpha, a, b, beta, c, (side, lower, overwrite_c), False)


@jit
def hemm(
    alpha: Value,
    a: Input,
    b: Input,
    beta: Value = 0.0,
    c: Output = None,
    side: Int = 0,
    lower: Int = 0,
    overwrite_c: Int = 0,
) -> Array:
    """Return alpha * a @ b + beta * c (b @ a with side=1) in {dtype}, where a is Hermitian."""
    return _symmetric(alpha, a, b, beta, c, (side, lower, overwrite_c), True)


@jit
def syrk(
    alpha: Value, a: Input, beta: Value = 0.0, c: Output = None, trans: Int = 0, lower: Int = 0, overwrite_c: Int = 0
) -> Array:
    """Return alpha * op(a) @ op(a).T + beta * c in one triangle, in {dtype}."""
    return _rank(alpha, a, a, beta, c, (trans, lower, overwrite_c), False, False)


@jit
def syr2k(
    alpha: Value,
    a: Input,
    b: Input,
    beta: Value = 0.0,
    c: Output = None,
    trans: Int = 0,
    lower: Int = 0,
    overwrite_c: Int = 0,
) -> Array:
    """Return p + p.T + beta * c in one triangle, in {dtype}, where p = alpha * op(a) @ op(b).T."""
    return _rank(alpha, a, b, beta, c, (trans, lower, overwrite_c), True, False)


@jit
def herk(
    alpha: Value, a: Input, beta: Value = 0.0, c: Output = None, trans: Int = 0, lower: Int = 0, overwrite_c: Int = 0
) -> Array:
    """Return alpha * op(a) @ op(a).H + beta * c in one triangle, in {dtype}."""
    return _rank(real_part(alpha), a, a, real_part(beta), c, (trans, lower, overwrite_c), False, True)


@jit
def her2k(
    alpha: Value,
    a: Input,
    b: Input,
    beta: Value = 0.0,
    c: Output = None,
    trans: Int = 0,
    lower: Int = 0,
    overwrite_c: Int = 0,
) -> Array:
    """Return p + p.H + beta * c in one triangle, in {dtype}, where p = alpha * op(a) @ op(b).H."""
    return _rank(alpha, a, b, real_part(beta), c, (trans, lower, overwrite_c), True, True)


@jit
def trmm(
    alpha: Value,
    a: Input,
    b: Input,
    side: Int = 0,
    lower: Int = 0,
    trans_a: Int = 0,
    diag: Int = 0,
    overwrite_b: Int = 0,
) -> Array:
    """Return alpha * op(a) @ b (b @ op(a) with side=1) in {dtype}, where a is triangular and may be larger."""
    view = matrix(b)
    order = view.cols if side else view.rows
    return _triangular(alpha, block(matrix(a), 0, 0, order, order), b, (side, lower, trans_a, diag, overwrite_b), False)


@jit
def trsm(
    alpha: Value,
    a: Input,
    b: Input,
    side: Int = 0,
    lower: Int = 0,
    trans_a: Int = 0,
    diag: Int = 0,
    overwrite_b: Int = 0,
) -> Array:
    """Return alpha * inv(op(a)) @ b (b @ inv(op(a)) with side=1) in {dtype}, where a is triangular."""
    return _triangular(alpha, square(a), b, (side, lower, trans_a, diag, overwrite_b), True)
