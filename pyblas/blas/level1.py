"""Vector routines."""

from typing import Any

from pyblas.blas.arguments import Input, Int, Precision, Value, count, overwritable, run
from pyblas.core.rotations import complex_givens, real_givens
from pyblas.core.scalars import constant, real_part
from pyblas.core.views import Array, Matrix, op
from pyblas.jit.errors import require
from pyblas.jit.function import jit
from pyblas.ops import level1, products


@jit
def _pair(x: Array, y: Array, n: int, offx: int, incx: int, offy: int, incy: int) -> tuple[Matrix, Matrix]:
    n = count(x, n, offx, incx, False)
    return run(x, n, offx, incx), run(y, n, offy, incy)


@jit
def _forward(x: Array, n: int, offx: int, incx: int) -> Matrix:
    """For routines to which the standard gives no elements unless the increment is positive."""
    return run(x, count(x, n, offx, incx, False) if incx > 0 else 0, offx, incx)


@jit
def _dot(x: Array, y: Array, n: int, offx: int, incx: int, offy: int, incy: int, conj: bool) -> Any:
    left, right = _pair(x, y, n, offx, incx, offy, incy)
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


@jit
def nrm2(x: Input, n: Int = None, offx: Int = 0, incx: Int = 1) -> Any:
    """Return the Euclidean length of n elements, with no overflow or underflow on the way, in {dtype}."""
    require(incx > 0, "incx must be positive, not {}", incx)
    return level1.nrm2(x.device, run(x, count(x, n, offx, incx, False), offx, incx))


@jit
def asum(x: Input, n: Int = None, offx: Int = 0, incx: Int = 1) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements, in {dtype}."""
    return level1.asum(x.device, _forward(x, n, offx, incx))


@jit
def iamax(x: Input, n: Int = None, offx: Int = 0, incx: Int = 1) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in {dtype}."""
    return level1.iamax(x.device, _forward(x, n, offx, incx))


@jit
def real_scal(a: Value, x: Input, n: Int = None, offx: Int = 0, incx: Int = 1, overwrite_x: Int = 0) -> Array:
    """Return x with n elements multiplied by a real a, in {dtype}. It is in place only with `overwrite_x`."""
    return scal(real_part(a), overwritable(x, overwrite_x), n, offx, incx)


@jit
def scal(a: Value, x: Input, n: Int = None, offx: Int = 0, incx: Int = 1) -> Array:
    """Return x with n elements multiplied by a, in {dtype}, and in place if x allows."""
    out = overwritable(x, 1)
    level1.scal(x.device, a, _forward(out, n, offx, incx))
    return out


@jit
def copy(x: Input, y: Input, n: Int = None, offx: Int = 0, incx: Int = 1, offy: Int = 0, incy: Int = 1) -> Array:
    """Return y with n elements set from x, in {dtype}, and in place if y allows."""
    out = overwritable(y, 1)
    level1.copy(x.device, *_pair(x, out, n, offx, incx, offy, incy))
    return out


@jit
def axpy(
    x: Input, y: Input, n: Int = None, a: Value = 1.0, offx: Int = 0, incx: Int = 1, offy: Int = 0, incy: Int = 1
) -> Array:
    """Return y with a * x added over n elements, in {dtype}, and in place if y allows."""
    out = overwritable(y, 1)
    source, target = _pair(x, out, n, offx, incx, offy, incy)
    level1.axpby(x.device, a, source, constant(1, "beta"), target)
    return out


@jit
def swap(x: Input, y: Input, n: Int = None, offx: Int = 0, incx: Int = 1, offy: Int = 0, incy: Int = 1) -> Any:
    """Return (x, y) with n elements exchanged, in {dtype}, and in place where they allow."""
    first, second = overwritable(x, 1), overwritable(y, 1)
    level1.swap(x.device, *_pair(first, second, n, offx, incx, offy, incy))
    return first, second


@jit
def rot(
    x: Input,
    y: Input,
    c: Value,
    s: Value,
    n: Int = None,
    offx: Int = 0,
    incx: Int = 1,
    offy: Int = 0,
    incy: Int = 1,
    overwrite_x: Int = 0,
    overwrite_y: Int = 0,
) -> Any:
    """Return (c * x + s * y, c * y - s * x) over n elements, in {dtype}, for real c and s."""
    first, second = overwritable(x, overwrite_x), overwritable(y, overwrite_y)
    u, v = _pair(first, second, count(x, n, offx, incx, True), offx, incx, offy, incy)
    level1.rot(x.device, u, v, c.real, s.real)
    return first, second


@jit
def rotm(
    x: Input,
    y: Input,
    param: Input,
    n: Int = None,
    offx: Int = 0,
    incx: Int = 1,
    offy: Int = 0,
    incy: Int = 1,
    overwrite_x: Int = 0,
    overwrite_y: Int = 0,
) -> Any:
    """Return (x, y) after the modified rotation in `param`, from ?rotmg, of n pairs, in {dtype}."""
    first, second = overwritable(x, overwrite_x), overwritable(y, overwrite_y)
    u, v = _pair(first, second, n, offx, incx, offy, incy)
    level1.rotm(x.device, run(param, 5, 0, 1), u, v)
    return first, second


@jit
def real_rotg(a: Value, b: Value) -> Any:
    """Return (c, s), the rotation for which c * b = s * a."""
    return real_givens(a.real, b.real)[2:]


@jit
def complex_rotg(a: Value, b: Value) -> Any:
    """Return (c, s), the rotation for which c * b = conj(s) * a. c has no imaginary part."""
    _, c, s = complex_givens(complex(a.real, a.imag), complex(b.real, b.imag))
    return complex(c), s


@jit
def rotmg(d1: Value, d2: Value, x1: Value, y1: Value, host: Precision = None) -> Any:
    """Return `param` in {dtype}: the modified rotation that zeroes the second of (x1, y1), with weights d1 and d2."""
    return level1.rotmg(host, d1.real, d2.real, x1.real, y1.real)[3]
