"""Checks that more than one interface makes."""

from pyblas.core.views import Array, Matrix, Spec
from pyblas.jit.errors import require
from pyblas.jit.function import generic, jit


@jit
def require_writable(x: Array) -> None:
    require(x.writable, "{} is read-only", x.name)


@jit
def require_offset(name: str, offset: int) -> None:
    require(offset >= 0, "off{} must not be negative, but is {}", name, offset)


@jit
def require_increment(name: str, increment: int) -> None:
    require(increment != 0, "inc{} must not be 0", name)


@jit
def require_conformable(a: Matrix, b: Matrix) -> None:
    message = "op(a) has shape {} and op(b) has shape {}; the columns of one must match the rows of the other"
    require(a.cols == b.rows, message, (a.rows, a.cols), (b.rows, b.cols))


@jit
def require_side(a: Matrix, b: Matrix, right: bool) -> None:
    fits = a.rows == a.cols and a.rows == (b.cols if right else b.rows)
    require(fits, "a has shape {}, which does not fit that side of b, of shape {}", (a.rows, a.cols), (b.rows, b.cols))


@generic
def _is_complex(x: Spec) -> bool:
    return x.dtype.is_complex


@jit
def require_mirror(a: Array, trans: int, given: int, hermitian: bool) -> None:
    """`trans` is 0, 1 or 2. A complex rank-k update takes only the kind of transpose that its result has."""
    wrong = _is_complex(a) and trans == (1 if hermitian else 2)
    require(not wrong, "trans must not be {}, which is the other kind of transpose", given)
