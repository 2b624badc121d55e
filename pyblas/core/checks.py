"""Checks that more than one interface makes."""

from pyblas.core.views import Array, Matrix
from pyblas.jit.errors import require
from pyblas.jit.function import jit


@jit
def require_writable(x: Array) -> None:
    require(x.writable, "{} is read-only", x.name)


@jit
def require_increment(name: str, increment: int) -> None:
    require(increment != 0, "inc{} must not be 0", name)


@jit
def require_conformable(a: Matrix, b: Matrix) -> None:
    message = "op(a) has shape {} and op(b) has shape {}; the columns of one must match the rows of the other"
    require(a.cols == b.rows, message, (a.rows, a.cols), (b.rows, b.cols))
