"""Level 3 of the array interface, but for gemm."""

from typing import Any

from pyblas.arrays.arguments import (
    AS_IS,
    Flag,
    InputMatrix,
    OutputMatrix,
    Side,
    Trans,
    Value,
    float_output,
    operand,
    result,
    square,
)
from pyblas.core.checks import require_conformable, require_side
from pyblas.core.scalars import Number, checked_real
from pyblas.core.views import Array, as_matrix, op
from pyblas.jit.errors import require
from pyblas.jit.function import jit
from pyblas.ops import level3


@jit
def _symmetric(
    a: Array, b: Array, c: Any, alpha: Number, beta: Number, side: int, lower: int, hermitian: bool
) -> Array:
    require_side(square(a, AS_IS), as_matrix(b), side != 0)
    out: Array = float_output(a, b, c, "c", b.shape, beta, False)
    level3.symm(a.device, alpha, as_matrix(a), as_matrix(b), beta, as_matrix(out), side != 0, lower != 0, hermitian)
    return out


@jit
def _rank(
    a: Array, b: Array, c: Any, alpha: Number, beta: Number, flags: tuple[int, ...], twice: bool, hermitian: bool
) -> Array:
    lower, trans = flags
    require(a.shape == b.shape, "a has shape {}, but b has shape {}", a.shape, b.shape)
    left, right = operand(a, trans), op(operand(b, trans), True, hermitian)
    out: Array = float_output(a, b, c, "c", (left.rows, left.rows), beta, True)
    level3.gemmt(a.device, alpha, left, right, beta, as_matrix(out), lower != 0, twice, hermitian)
    return out


@jit
def _triangular(a: Array, b: Array, out: Any, alpha: Number, flags: tuple[int, ...], inverse: bool) -> Array:
    side, lower, trans, unit = flags
    t, is_lower = square(a, trans), (lower != 0) == (trans == AS_IS)
    require_side(t, as_matrix(b), side != 0)
    target = result(a, b, out, "out", b.shape, False)
    level3.triangular(a.device, alpha, t, as_matrix(b), as_matrix(target), side != 0, is_lower, unit != 0, inverse)
    return target


@jit
def gemmt(
    a: InputMatrix,
    b: InputMatrix,
    c: OutputMatrix = None,
    alpha: Value = 1,
    beta: Value = 0,
    lower: Flag = False,
    trans_a: Trans = False,
    trans_b: Trans = False,
) -> Array:
    """Return c = alpha * op(a) @ op(b) + beta * c, in one triangle of a square c."""
    left, right = operand(a, trans_a), operand(b, trans_b)
    require_conformable(left, right)
    require(left.rows == right.cols, "the product must be square, but has shape {}", (left.rows, right.cols))
    out: Array = float_output(a, b, c, "c", (left.rows, left.rows), beta, True)
    level3.gemmt(a.device, alpha, left, right, beta, as_matrix(out), lower != 0, False, False)
    return out


@jit
def symm(
    a: InputMatrix,
    b: InputMatrix,
    c: OutputMatrix = None,
    alpha: Value = 1,
    beta: Value = 0,
    side: Side = "left",
    lower: Flag = False,
) -> Array:
    """Return c = alpha * a @ b + beta * c (b @ a on the right), where a is symmetric. Only a triangle is read."""
    return _symmetric(a, b, c, alpha, beta, side, lower, False)


@jit
def hemm(
    a: InputMatrix,
    b: InputMatrix,
    c: OutputMatrix = None,
    alpha: Value = 1,
    beta: Value = 0,
    side: Side = "left",
    lower: Flag = False,
) -> Array:
    """Return c = alpha * a @ b + beta * c (b @ a on the right), where a is Hermitian. Only a triangle is read."""
    return _symmetric(a, b, c, alpha, beta, side, lower, True)


@jit
def syrk(
    a: InputMatrix, c: OutputMatrix = None, alpha: Value = 1, beta: Value = 0, lower: Flag = False, trans: Trans = False
) -> Array:
    """Return c = alpha * op(a) @ op(a).T + beta * c, in one triangle."""
    return _rank(a, a, c, alpha, beta, (lower, trans), False, False)


@jit
def syr2k(
    a: InputMatrix,
    b: InputMatrix,
    c: OutputMatrix = None,
    alpha: Value = 1,
    beta: Value = 0,
    lower: Flag = False,
    trans: Trans = False,
) -> Array:
    """Return c = p + p.T + beta * c in one triangle, where p = alpha * op(a) @ op(b).T."""
    return _rank(a, b, c, alpha, beta, (lower, trans), True, False)


@jit
def herk(
    a: InputMatrix, c: OutputMatrix = None, alpha: Value = 1, beta: Value = 0, lower: Flag = False, trans: Trans = False
) -> Array:
    """Return c = alpha * op(a) @ op(a).H + beta * c, in one triangle. alpha and beta are real."""
    return _rank(a, a, c, checked_real(alpha), checked_real(beta), (lower, trans), False, True)


@jit
def her2k(
    a: InputMatrix,
    b: InputMatrix,
    c: OutputMatrix = None,
    alpha: Value = 1,
    beta: Value = 0,
    lower: Flag = False,
    trans: Trans = False,
) -> Array:
    """Return c = p + p.H + beta * c in one triangle, where p = alpha * op(a) @ op(b).H. beta is real."""
    return _rank(a, b, c, alpha, checked_real(beta), (lower, trans), True, True)


@jit
def trmm(
    a: InputMatrix,
    b: InputMatrix,
    out: OutputMatrix = None,
    alpha: Value = 1,
    side: Side = "left",
    lower: Flag = False,
    trans: Trans = False,
    unit: Flag = False,
) -> Array:
    """Return out = alpha * op(a) @ b (b @ op(a) on the right), where a is triangular. out may be b."""
    return _triangular(a, b, out, alpha, (side, lower, trans, unit), False)


@jit
def trsm(
    a: InputMatrix,
    b: InputMatrix,
    out: OutputMatrix = None,
    alpha: Value = 1,
    side: Side = "left",
    lower: Flag = False,
    trans: Trans = False,
    unit: Flag = False,
) -> Array:
    """Return out = alpha * inv(op(a)) @ b (b @ inv(op(a)) on the right), where a is triangular. out may be b."""
    return _triangular(a, b, out, alpha, (side, lower, trans, unit), True)
