"""Vector routines."""

from typing import Any

from pyblas.blas.arguments import Input, Int, vector
from pyblas.core.checks import require_increment
from pyblas.core.increments import strided
from pyblas.core.views import Array, op
from pyblas.jit.errors import require
from pyblas.jit.function import jit
from pyblas.ops import products
from pyblas.routines.parameters import ABSENT


@jit
def _dot(x: Array, y: Array, n: int, offx: int, incx: int, offy: int, incy: int, conj: bool) -> Any:
    require_increment("x", incx)
    require_increment("y", incy)
    first = vector(x)
    if n == ABSENT:
        require(offx <= first.rows, "offx is {}, but x has {} elements", offx, first.rows)
        n = first.rows - offx if incx == 1 else (first.rows - offx) // abs(incx)
    left, right = strided(first, "x", max(n, 0), offx, incx), strided(vector(y), "y", max(n, 0), offy, incy)
    return products.dot(x.device, op(left, False, conj), right, x.dtype)


@jit
def dotu(x: Input, y: Input, n: Int = None, offx: Int = 0, incx: Int = 1, offy: Int = 0, incy: Int = 1) -> Any:
    """Return the sum of x * y over n elements, in {dtype}. n defaults to (len(x) - offx) // abs(incx).

    Raises ValueError for a zero increment, or if an array is too short.
    """
    return _dot(x, y, n, offx, incx, offy, incy, False)


@jit
def dotc(x: Input, y: Input, n: Int = None, offx: Int = 0, incx: Int = 1, offy: Int = 0, incy: Int = 1) -> Any:
    """Return the sum of conj(x) * y over n elements, in {dtype}. n defaults to (len(x) - offx) // abs(incx).

    Raises ValueError for a zero increment, or if an array is too short.
    """
    return _dot(x, y, n, offx, incx, offy, incy, True)
