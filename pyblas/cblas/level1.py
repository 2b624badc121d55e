"""Vector routines."""

from typing import Any

import numpy as np

from pyblas.cblas.arguments import Input, Int, Output, Precision, Value, vector, written
from pyblas.core.dtypes import FLOAT32, FLOAT64
from pyblas.core.rotations import complex_givens, real_givens
from pyblas.core.scalars import checked_real, constant, scalar
from pyblas.core.views import Array, Matrix, op
from pyblas.jit.function import jit
from pyblas.ops import level1, products
from pyblas.ops.copies import usable_matrix
from pyblas.ops.device import on_host, to_host


@jit
def _dot(n: int, x: Array, incx: int, y: Array, incy: int, offx: int, offy: int, conj: bool) -> Any:
    left, right = _pair(n, x, incx, y, incy, offx, offy)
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


@jit
def _pair(n: int, x: Array, incx: int, y: Array, incy: int, offx: int, offy: int) -> tuple[Matrix, Matrix]:
    return vector(x, max(n, 0), offx, incx), vector(y, max(n, 0), offy, incy)


@jit
def _forward(n: int, x: Array, incx: int, offx: int) -> Matrix:
    """For routines to which the standard gives no elements unless the increment is positive."""
    return vector(x, max(n, 0) if incx > 0 else 0, offx, incx)


@jit
def _double_dot(device: Any, x: Matrix, y: Matrix) -> Any:
    return products.dot(device, usable_matrix(device, x, FLOAT64, False), y, FLOAT64)


@jit
def _rounded_sum(total: float, alpha: Any) -> Any:
    return np.float32(np.float64(alpha) + total)


@jit
def dsdot(n: Int, x: Input, incx: Int, y: Input, incy: Int, offx: Int = 0, offy: Int = 0) -> Any:
    """Return the sum of x * y over n elements of float32, computed in float64."""
    return to_host(x.device, _double_dot(x.device, *_pair(n, x, incx, y, incy, offx, offy)))


@jit
def sdsdot(n: Int, alpha: Value, x: Input, incx: Int, y: Input, incy: Int, offx: Int = 0, offy: Int = 0) -> Any:
    """Return alpha plus the sum of x * y over n elements of float32, computed in float64 and then rounded."""
    total = _double_dot(x.device, *_pair(n, x, incx, y, incy, offx, offy))
    return on_host(x.device, total, _rounded_sum, scalar(alpha, FLOAT32))


@jit
def nrm2(n: Int, x: Input, incx: Int, offx: Int = 0) -> Any:
    """Return the Euclidean length of n elements of {dtype}, with no overflow or underflow on the way."""
    return to_host(x.device, level1.nrm2(x.device, vector(x, max(n, 0), offx, incx)))


@jit
def asum(n: Int, x: Input, incx: Int, offx: Int = 0) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements of {dtype}; 0 unless incx > 0."""
    return to_host(x.device, level1.asum(x.device, _forward(n, x, incx, offx)))


@jit
def iamax(n: Int, x: Input, incx: Int, offx: Int = 0) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in {dtype}."""
    return to_host(x.device, level1.iamax(x.device, _forward(n, x, incx, offx)))


@jit
def swap(n: Int, x: Output, incx: Int, y: Output, incy: Int, offx: Int = 0, offy: Int = 0) -> None:
    """Exchange n elements of x and y, of {dtype}."""
    level1.swap(x.device, *_pair(n, written(x), incx, written(y), incy, offx, offy))


@jit
def copy(n: Int, x: Input, incx: Int, y: Output, incy: Int, offx: Int = 0, offy: Int = 0) -> None:
    """y = x, over n elements of {dtype}."""
    level1.copy(x.device, *_pair(n, x, incx, written(y), incy, offx, offy))


@jit
def axpby(
    n: Int, alpha: Value, x: Input, incx: Int, beta: Value, y: Output, incy: Int, offx: Int = 0, offy: Int = 0
) -> None:
    """y = alpha * x + beta * y, over n elements of {dtype}. An operand whose factor is 0 is not read."""
    source, target = _pair(n, x, incx, written(y), incy, offx, offy)
    level1.axpby(x.device, alpha, source, beta, target)


@jit
def axpy(n: Int, alpha: Value, x: Input, incx: Int, y: Output, incy: Int, offx: Int = 0, offy: Int = 0) -> None:
    """y = alpha * x + y, over n elements of {dtype}."""
    axpby(n, alpha, x, incx, constant(1, "beta"), y, incy, offx, offy)


@jit
def scal(n: Int, alpha: Value, x: Output, incx: Int, offx: Int = 0) -> None:
    """x = alpha * x, over n elements of {dtype}, if incx > 0."""
    level1.scal(x.device, alpha, _forward(n, written(x), incx, offx))


@jit
def real_scal(n: Int, alpha: Value, x: Output, incx: Int, offx: Int = 0) -> None:
    """x = alpha * x for a real alpha, over n elements of {dtype}, if incx > 0."""
    scal(n, checked_real(alpha), x, incx, offx)


@jit
def rot(n: Int, x: Output, incx: Int, y: Output, incy: Int, c: Value, s: Value, offx: Int = 0, offy: Int = 0) -> None:
    """x, y = c * x + s * y, c * y - s * x for real c and s, over n elements of {dtype}."""
    first, second = _pair(n, written(x), incx, written(y), incy, offx, offy)
    level1.rot(x.device, first, second, checked_real(c).real, checked_real(s).real)


@jit
def rotm(n: Int, x: Output, incx: Int, y: Output, incy: Int, param: Input, offx: Int = 0, offy: Int = 0) -> None:
    """Apply the modified rotation in `param`, from ?rotmg, to n pairs of {dtype}."""
    first, second = _pair(n, written(x), incx, written(y), incy, offx, offy)
    level1.rotm(x.device, vector(param, 5, 0, 1), first, second)


@jit
def real_rotg(a: Value, b: Value) -> Any:
    """Return (r, z, c, s), where c * a + s * b = r and c * b = s * a, and z encodes c and s."""
    return real_givens(checked_real(a).real, checked_real(b).real)


@jit
def complex_rotg(a: Value, b: Value) -> Any:
    """Return (r, c, s), where c is real, c * a + s * b = r and c * b = conj(s) * a."""
    return complex_givens(complex(a.real, a.imag), complex(b.real, b.imag))


@jit
def rotmg(d1: Value, d2: Value, x1: Value, y1: Value, host: Precision = None) -> Any:
    """Return (d1, d2, x1, param) in {dtype}: the modified rotation that zeroes the second of (x1, y1)."""
    return level1.rotmg(
        host, checked_real(d1).real, checked_real(d2).real, checked_real(x1).real, checked_real(y1).real
    )


@jit
def cabs1(z: Value) -> float:
    """Return abs(z.real) + abs(z.imag)."""
    return abs(z.real) + abs(z.imag)
