"""Level 1 of the array interface."""

from typing import Any

from pyblas.arrays.arguments import InputVector, TargetVector, Value, result
from pyblas.core.scalars import checked_real, constant
from pyblas.core.views import Array, Matrix, as_matrix
from pyblas.jit.errors import require
from pyblas.jit.function import jit
from pyblas.ops import level1


@jit
def axpby(x: InputVector, y: TargetVector, alpha: Value = 1, beta: Value = 1) -> Array:
    """Set y = alpha * x + beta * y, and return it. An operand whose factor is 0 is not read."""
    level1.axpby(x.device, alpha, as_matrix(x), beta, as_matrix(result(x, x, y, "y", x.shape, False)))
    return y


@jit
def axpy(x: InputVector, y: TargetVector, alpha: Value = 1) -> Array:
    """Set y = alpha * x + y, and return it."""
    return axpby(x, y, alpha, constant(1, "beta"))


@jit
def scal(x: TargetVector, alpha: Value) -> Array:
    """Set x = alpha * x, and return it. 0 * NaN is NaN."""
    level1.scal(x.device, alpha, as_matrix(result(x, x, x, "x", x.shape, False)))
    return x


@jit
def copy(x: InputVector, y: TargetVector) -> Array:
    """Set y = x, and return it."""
    level1.copy(x.device, as_matrix(x), as_matrix(result(x, x, y, "y", x.shape, False)))
    return y


@jit
def _both(x: Array, y: Array) -> tuple[Matrix, Matrix]:
    """Two outputs of one shape and dtype."""
    return as_matrix(result(y, y, x, "x", x.shape, False)), as_matrix(result(x, x, y, "y", x.shape, False))


@jit
def swap(x: TargetVector, y: TargetVector) -> Any:
    """Exchange the elements of x and y, and return (x, y)."""
    level1.swap(x.device, *_both(x, y))
    return x, y


@jit
def rot(x: TargetVector, y: TargetVector, c: Value, s: Value) -> Any:
    """Set x, y = c * x + s * y, c * y - s * x for real c and s, and return (x, y)."""
    first, second = _both(x, y)
    level1.rot(x.device, first, second, checked_real(c).real, checked_real(s).real)
    return x, y


@jit
def nrm2(x: InputVector) -> Any:
    """Return the Euclidean length of x, with no overflow or underflow on the way."""
    return level1.nrm2(x.device, as_matrix(x))


@jit
def asum(x: InputVector) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag)."""
    return level1.asum(x.device, as_matrix(x))


@jit
def iamax(x: InputVector) -> Any:
    """Return the index of the first NaN, or else of the first largest abs(x.real) + abs(x.imag)."""
    require(x.shape[0] > 0, "x is empty")
    return level1.iamax(x.device, as_matrix(x))
