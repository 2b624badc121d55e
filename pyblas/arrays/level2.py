"""Level 2 of the array interface, but for gemv."""

from typing import Any

from pyblas.arrays.arguments import (
    ADJOINT,
    AS_IS,
    Flag,
    InputMatrix,
    InputVector,
    OutputMatrix,
    OutputVector,
    Trans,
    Value,
    float_output,
    result,
    square,
)
from pyblas.core.scalars import Number, checked_real
from pyblas.core.storage import HERMITIAN, SYMMETRIC, Stored, full, stored_op, triangle
from pyblas.core.views import Array, as_matrix, conjugated
from pyblas.jit.errors import require
from pyblas.jit.function import jit
from pyblas.ops import level2


@jit
def _triangle_for(a: Array, x: Array, lower: int) -> Stored:
    require(a.shape[1] == x.shape[0], "a has shape {}, but x has shape {}", a.shape, x.shape)
    return triangle(square(a, AS_IS), lower != 0)


@jit
def _symmetric(a: Array, x: Array, y: Any, alpha: Number, beta: Number, lower: int, kind: int) -> Array:
    stored = _triangle_for(a, x, lower)
    out: Array = float_output(a, x, y, "y", x.shape, beta, False)
    level2.multiply(a.device, alpha, stored, kind, as_matrix(x), beta, as_matrix(out))
    return out


@jit
def _triangular(a: Array, x: Array, out: Any, lower: int, trans: int, unit: int, inverse: bool) -> Array:
    stored = stored_op(_triangle_for(a, x, lower), trans != AS_IS, trans == ADJOINT)
    target = result(a, x, out, "out", x.shape, False)
    level2.triangular(a.device, stored, unit != 0, inverse, as_matrix(x), as_matrix(target))
    return target


@jit
def _update(x: Array, y: Array, a: Any, alpha: Number, lower: int, twice: bool, hermitian: bool) -> Array:
    require(x.shape == y.shape, "x has shape {}, but y has shape {}", x.shape, y.shape)
    out = result(x, y, a, "a", x.shape + x.shape, True)
    level2.rank_update(
        x.device, alpha, as_matrix(x), as_matrix(y), triangle(as_matrix(out), lower != 0), twice, hermitian
    )
    return out


@jit
def symv(
    a: InputMatrix, x: InputVector, y: OutputVector = None, alpha: Value = 1, beta: Value = 0, lower: Flag = False
) -> Array:
    """Return y = alpha * a @ x + beta * y, where a is symmetric. Only one triangle of a is read."""
    return _symmetric(a, x, y, alpha, beta, lower, SYMMETRIC)


@jit
def hemv(
    a: InputMatrix, x: InputVector, y: OutputVector = None, alpha: Value = 1, beta: Value = 0, lower: Flag = False
) -> Array:
    """Return y = alpha * a @ x + beta * y, where a is Hermitian. Only one triangle of a is read."""
    return _symmetric(a, x, y, alpha, beta, lower, HERMITIAN)


@jit
def trmv(
    a: InputMatrix,
    x: InputVector,
    out: OutputVector = None,
    lower: Flag = False,
    trans: Trans = False,
    unit: Flag = False,
) -> Array:
    """Return out = op(a) @ x, where a is triangular. With `unit`, its diagonal is taken to be ones."""
    return _triangular(a, x, out, lower, trans, unit, False)


@jit
def trsv(
    a: InputMatrix,
    x: InputVector,
    out: OutputVector = None,
    lower: Flag = False,
    trans: Trans = False,
    unit: Flag = False,
) -> Array:
    """Return out = inv(op(a)) @ x, where a is triangular. With `unit`, its diagonal is taken to be ones."""
    return _triangular(a, x, out, lower, trans, unit, True)


@jit
def ger(x: InputVector, y: InputVector, a: OutputMatrix = None, alpha: Value = 1, conj: Flag = False) -> Array:
    """Return a += alpha * outer(x, y). With `conj`, y is conjugated."""
    out = result(x, y, a, "a", x.shape + y.shape, True)
    stored = full(as_matrix(out), x.shape[0], y.shape[0])
    level2.rank_update(x.device, alpha, as_matrix(x), conjugated(as_matrix(y), conj != 0), stored, False, False)
    return out


@jit
def syr(x: InputVector, a: OutputMatrix = None, alpha: Value = 1, lower: Flag = False) -> Array:
    """Return a += alpha * outer(x, x), in one triangle."""
    return _update(x, x, a, alpha, lower, False, False)


@jit
def her(x: InputVector, a: OutputMatrix = None, alpha: Value = 1, lower: Flag = False) -> Array:
    """Return a += alpha * outer(x, conj(x)) for a real alpha, in one triangle."""
    return _update(x, x, a, checked_real(alpha), lower, False, True)


@jit
def syr2(x: InputVector, y: InputVector, a: OutputMatrix = None, alpha: Value = 1, lower: Flag = False) -> Array:
    """Return a += p + p.T in one triangle, where p = alpha * outer(x, y)."""
    return _update(x, y, a, alpha, lower, True, False)


@jit
def her2(x: InputVector, y: InputVector, a: OutputMatrix = None, alpha: Value = 1, lower: Flag = False) -> Array:
    """Return a += p + p.H in one triangle, where p = alpha * outer(x, conj(y))."""
    return _update(x, y, a, alpha, lower, True, True)
