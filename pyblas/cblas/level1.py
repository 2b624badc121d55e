"""Vector routines."""

from typing import Any

from pyblas.cblas.arguments import Input, Int, vector
from pyblas.core.views import Array, op
from pyblas.jit.function import jit
from pyblas.ops import products
from pyblas.ops.device import to_host


@jit
def _dot(n: int, x: Array, incx: int, y: Array, incy: int, offx: int, offy: int, conj: bool) -> Any:
    left, right = vector(x, max(n, 0), offx, incx), vector(y, max(n, 0), offy, incy)
    return to_host(x.device, products.dot(x.device, op(left, False, conj), right, x.dtype))


@jit
def dotu(n: Int, x: Input, incx: Int, y: Input, incy: Int, offx: Int = 0, offy: Int = 0) -> Any:
    """Return the sum of x * y over n elements of {dtype}.

    Raises ValueError if an array is too short or not contiguous, and TypeError for another dtype.
    """
    return _dot(n, x, incx, y, incy, offx, offy, False)


@jit
def dotc(n: Int, x: Input, incx: Int, y: Input, incy: Int, offx: Int = 0, offy: Int = 0) -> Any:
    """Return the sum of conj(x) * y over n elements of {dtype}.

    Raises ValueError if an array is too short or not contiguous, and TypeError for another dtype.
    """
    return _dot(n, x, incx, y, incy, offx, offy, True)
