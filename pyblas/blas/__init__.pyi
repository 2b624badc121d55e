# Written by `make stubs`.
from typing import Any

from pyblas.blas.lookup import find_best_blas_type as find_best_blas_type
from pyblas.blas.lookup import get_blas_funcs as get_blas_funcs

def sdot(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return the sum of x * y over n elements, in float32. n defaults to (len(x) - offx) // abs(incx).

    Raises ValueError for a zero increment, or if an array is too short.
    """

def ddot(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return the sum of x * y over n elements, in float64. n defaults to (len(x) - offx) // abs(incx).

    Raises ValueError for a zero increment, or if an array is too short.
    """

def cdotu(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return the sum of x * y over n elements, in complex64. n defaults to (len(x) - offx) // abs(incx).

    Raises ValueError for a zero increment, or if an array is too short.
    """

def zdotu(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return the sum of x * y over n elements, in complex128. n defaults to (len(x) - offx) // abs(incx).

    Raises ValueError for a zero increment, or if an array is too short.
    """

def cdotc(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return the sum of conj(x) * y over n elements, in complex64. n defaults to (len(x) - offx) // abs(incx).

    Raises ValueError for a zero increment, or if an array is too short.
    """

def zdotc(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return the sum of conj(x) * y over n elements, in complex128. n defaults to (len(x) - offx) // abs(incx).

    Raises ValueError for a zero increment, or if an array is too short.
    """

def snrm2(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the Euclidean length of n elements, with no overflow or underflow on the way, in float32.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dnrm2(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the Euclidean length of n elements, with no overflow or underflow on the way, in float64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def scnrm2(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the Euclidean length of n elements, with no overflow or underflow on the way, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dznrm2(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the Euclidean length of n elements, with no overflow or underflow on the way, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def sasum(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements, in float32.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dasum(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements, in float64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def scasum(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dzasum(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def isamax(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in float32.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def idamax(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in float64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def icamax(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def izamax(x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def sswap(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return (x, y) with n elements exchanged, in float32, and in place where they allow.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dswap(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return (x, y) with n elements exchanged, in float64, and in place where they allow.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cswap(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return (x, y) with n elements exchanged, in complex64, and in place where they allow.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zswap(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return (x, y) with n elements exchanged, in complex128, and in place where they allow.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def scopy(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return y with n elements set from x, in float32, and in place if y allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dcopy(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return y with n elements set from x, in float64, and in place if y allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ccopy(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return y with n elements set from x, in complex64, and in place if y allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zcopy(x: Any, y: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return y with n elements set from x, in complex128, and in place if y allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def saxpy(x: Any, y: Any, n: int | None = None, a: complex = 1.0, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return y with a * x added over n elements, in float32, and in place if y allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def daxpy(x: Any, y: Any, n: int | None = None, a: complex = 1.0, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return y with a * x added over n elements, in float64, and in place if y allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def caxpy(x: Any, y: Any, n: int | None = None, a: complex = 1.0, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return y with a * x added over n elements, in complex64, and in place if y allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zaxpy(x: Any, y: Any, n: int | None = None, a: complex = 1.0, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
    """Return y with a * x added over n elements, in complex128, and in place if y allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def sscal(a: complex, x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return x with n elements multiplied by a, in float32, and in place if x allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dscal(a: complex, x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return x with n elements multiplied by a, in float64, and in place if x allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cscal(a: complex, x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return x with n elements multiplied by a, in complex64, and in place if x allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zscal(a: complex, x: Any, n: int | None = None, offx: int = 0, incx: int = 1) -> Any:
    """Return x with n elements multiplied by a, in complex128, and in place if x allows.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def csscal(a: complex, x: Any, n: int | None = None, offx: int = 0, incx: int = 1, overwrite_x: int = 0) -> Any:
    """Return x with n elements multiplied by a real a, in complex64. It is in place only with `overwrite_x`.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zdscal(a: complex, x: Any, n: int | None = None, offx: int = 0, incx: int = 1, overwrite_x: int = 0) -> Any:
    """Return x with n elements multiplied by a real a, in complex128. It is in place only with `overwrite_x`.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def srot(x: Any, y: Any, c: complex, s: complex, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0, overwrite_y: int = 0) -> Any:
    """Return (c * x + s * y, c * y - s * x) over n elements, in float32, for real c and s.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def drot(x: Any, y: Any, c: complex, s: complex, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0, overwrite_y: int = 0) -> Any:
    """Return (c * x + s * y, c * y - s * x) over n elements, in float64, for real c and s.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def csrot(x: Any, y: Any, c: complex, s: complex, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0, overwrite_y: int = 0) -> Any:
    """Return (c * x + s * y, c * y - s * x) over n elements, in complex64, for real c and s.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zdrot(x: Any, y: Any, c: complex, s: complex, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0, overwrite_y: int = 0) -> Any:
    """Return (c * x + s * y, c * y - s * x) over n elements, in complex128, for real c and s.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def srotm(x: Any, y: Any, param: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0, overwrite_y: int = 0) -> Any:
    """Return (x, y) after the modified rotation in `param`, from ?rotmg, of n pairs, in float32.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def drotm(x: Any, y: Any, param: Any, n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0, overwrite_y: int = 0) -> Any:
    """Return (x, y) after the modified rotation in `param`, from ?rotmg, of n pairs, in float64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def srotg(a: complex, b: complex) -> Any:
    """Return (c, s), the rotation for which c * b = s * a.
    """

def drotg(a: complex, b: complex) -> Any:
    """Return (c, s), the rotation for which c * b = s * a.
    """

def crotg(a: complex, b: complex) -> Any:
    """Return (c, s), the rotation for which c * b = conj(s) * a. c has no imaginary part.
    """

def zrotg(a: complex, b: complex) -> Any:
    """Return (c, s), the rotation for which c * b = conj(s) * a. c has no imaginary part.
    """

def srotmg(d1: complex, d2: complex, x1: complex, y1: complex) -> Any:
    """Return `param` in float32: the modified rotation that zeroes the second of (x1, y1), with weights d1 and d2.
    """

def drotmg(d1: complex, d2: complex, x1: complex, y1: complex) -> Any:
    """Return `param` in float64: the modified rotation that zeroes the second of (x1, y1), with weights d1 and d2.
    """

def ssymv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * a @ x + beta * y in float32, where a is symmetric.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dsymv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * a @ x + beta * y in float64, where a is symmetric.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def csymv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * a @ x + beta * y in complex64, where a is symmetric.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zsymv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * a @ x + beta * y in complex128, where a is symmetric.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def sspmv(n: int, alpha: complex, ap: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in float32, where ap is a packed triangle of the symmetric matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dspmv(n: int, alpha: complex, ap: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in float64, where ap is a packed triangle of the symmetric matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cspmv(n: int, alpha: complex, ap: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in complex64, where ap is a packed triangle of the symmetric matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zspmv(n: int, alpha: complex, ap: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in complex128, where ap is a packed triangle of the symmetric matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ssyr(alpha: complex, x: Any, lower: int = 0, incx: int = 1, offx: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ x.T in one triangle, in float32.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dsyr(alpha: complex, x: Any, lower: int = 0, incx: int = 1, offx: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ x.T in one triangle, in float64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def csyr(alpha: complex, x: Any, lower: int = 0, incx: int = 1, offx: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ x.T in one triangle, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zsyr(alpha: complex, x: Any, lower: int = 0, incx: int = 1, offx: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ x.T in one triangle, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def sspr(n: int, alpha: complex, x: Any, ap: Any, incx: int = 1, offx: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ x.T, in float32.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dspr(n: int, alpha: complex, x: Any, ap: Any, incx: int = 1, offx: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ x.T, in float64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cspr(n: int, alpha: complex, x: Any, ap: Any, incx: int = 1, offx: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ x.T, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zspr(n: int, alpha: complex, x: Any, ap: Any, incx: int = 1, offx: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ x.T, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def sgemv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, trans: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * op(a) @ x + beta * y, in float32.

    `trans` is 0 for a itself, 1 for its transpose and 2 for its conjugate transpose. With
    `overwrite_y`, a contiguous, aligned, writable y of this dtype is updated in place.

    Raises ValueError for a bad flag, a zero increment, or a vector that is too short.
    """

def dgemv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, trans: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * op(a) @ x + beta * y, in float64.

    `trans` is 0 for a itself, 1 for its transpose and 2 for its conjugate transpose. With
    `overwrite_y`, a contiguous, aligned, writable y of this dtype is updated in place.

    Raises ValueError for a bad flag, a zero increment, or a vector that is too short.
    """

def cgemv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, trans: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * op(a) @ x + beta * y, in complex64.

    `trans` is 0 for a itself, 1 for its transpose and 2 for its conjugate transpose. With
    `overwrite_y`, a contiguous, aligned, writable y of this dtype is updated in place.

    Raises ValueError for a bad flag, a zero increment, or a vector that is too short.
    """

def zgemv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, trans: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * op(a) @ x + beta * y, in complex128.

    `trans` is 0 for a itself, 1 for its transpose and 2 for its conjugate transpose. With
    `overwrite_y`, a contiguous, aligned, writable y of this dtype is updated in place.

    Raises ValueError for a bad flag, a zero increment, or a vector that is too short.
    """

def sgbmv(m: int, n: int, kl: int, ku: int, alpha: complex, a: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, trans: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * op(A) @ x + beta * y in float32, where a holds the kl + ku + 1 diagonals of the m x n matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dgbmv(m: int, n: int, kl: int, ku: int, alpha: complex, a: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, trans: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * op(A) @ x + beta * y in float64, where a holds the kl + ku + 1 diagonals of the m x n matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cgbmv(m: int, n: int, kl: int, ku: int, alpha: complex, a: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, trans: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * op(A) @ x + beta * y in complex64, where a holds the kl + ku + 1 diagonals of the m x n matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zgbmv(m: int, n: int, kl: int, ku: int, alpha: complex, a: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, trans: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * op(A) @ x + beta * y in complex128, where a holds the kl + ku + 1 diagonals of the m x n matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def chemv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * a @ x + beta * y in complex64, where a is Hermitian.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zhemv(alpha: complex, a: Any, x: Any, beta: complex = 0.0, y: Any = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * a @ x + beta * y in complex128, where a is Hermitian.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ssbmv(k: int, alpha: complex, a: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in float32, where A equals its adjoint and a holds k + 1 of its diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dsbmv(k: int, alpha: complex, a: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in float64, where A equals its adjoint and a holds k + 1 of its diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def chbmv(k: int, alpha: complex, a: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in complex64, where A equals its adjoint and a holds k + 1 of its diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zhbmv(k: int, alpha: complex, a: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in complex128, where A equals its adjoint and a holds k + 1 of its diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def chpmv(n: int, alpha: complex, ap: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in complex64, where ap is a packed triangle of the Hermitian matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zhpmv(n: int, alpha: complex, ap: Any, x: Any, incx: int = 1, offx: int = 0, beta: complex = 0.0, y: Any = None, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
    """Return alpha * A @ x + beta * y in complex128, where ap is a packed triangle of the Hermitian matrix A.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def strmv(a: Any, x: Any, offx: int = 0, incx: int = 1, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in float32, where A is a triangle of a.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dtrmv(a: Any, x: Any, offx: int = 0, incx: int = 1, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in float64, where A is a triangle of a.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ctrmv(a: Any, x: Any, offx: int = 0, incx: int = 1, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in complex64, where A is a triangle of a.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ztrmv(a: Any, x: Any, offx: int = 0, incx: int = 1, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in complex128, where A is a triangle of a.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def stbmv(k: int, a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in float32, where A is triangular and a holds its k + 1 diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dtbmv(k: int, a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in float64, where A is triangular and a holds its k + 1 diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ctbmv(k: int, a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in complex64, where A is triangular and a holds its k + 1 diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ztbmv(k: int, a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in complex128, where A is triangular and a holds its k + 1 diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def stpmv(n: int, ap: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in float32, where A is the packed triangle ap.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dtpmv(n: int, ap: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in float64, where A is the packed triangle ap.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ctpmv(n: int, ap: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in complex64, where A is the packed triangle ap.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ztpmv(n: int, ap: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return op(A) @ x in complex128, where A is the packed triangle ap.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def strsv(a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in float32, where A is a triangle of a.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dtrsv(a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in float64, where A is a triangle of a.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ctrsv(a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in complex64, where A is a triangle of a.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ztrsv(a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in complex128, where A is a triangle of a.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def stbsv(k: int, a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in float32, where A is triangular and a holds its k + 1 diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dtbsv(k: int, a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in float64, where A is triangular and a holds its k + 1 diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ctbsv(k: int, a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in complex64, where A is triangular and a holds its k + 1 diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ztbsv(k: int, a: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in complex128, where A is triangular and a holds its k + 1 diagonals.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def stpsv(n: int, ap: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in float32, where A is the packed triangle ap.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dtpsv(n: int, ap: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in float64, where A is the packed triangle ap.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ctpsv(n: int, ap: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in complex64, where A is the packed triangle ap.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ztpsv(n: int, ap: Any, x: Any, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
    """Return inv(op(A)) @ x in complex128, where A is the packed triangle ap.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def sger(alpha: complex, x: Any, y: Any, incx: int = 1, incy: int = 1, a: Any = None, overwrite_x: int = 1, overwrite_y: int = 1, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.T in float32. x and y are never changed.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dger(alpha: complex, x: Any, y: Any, incx: int = 1, incy: int = 1, a: Any = None, overwrite_x: int = 1, overwrite_y: int = 1, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.T in float64. x and y are never changed.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cgeru(alpha: complex, x: Any, y: Any, incx: int = 1, incy: int = 1, a: Any = None, overwrite_x: int = 1, overwrite_y: int = 1, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.T in complex64. x and y are never changed.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zgeru(alpha: complex, x: Any, y: Any, incx: int = 1, incy: int = 1, a: Any = None, overwrite_x: int = 1, overwrite_y: int = 1, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.T in complex128. x and y are never changed.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cgerc(alpha: complex, x: Any, y: Any, incx: int = 1, incy: int = 1, a: Any = None, overwrite_x: int = 1, overwrite_y: int = 1, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.H in complex64. x and y are never changed.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zgerc(alpha: complex, x: Any, y: Any, incx: int = 1, incy: int = 1, a: Any = None, overwrite_x: int = 1, overwrite_y: int = 1, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.H in complex128. x and y are never changed.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cher(alpha: complex, x: Any, lower: int = 0, incx: int = 1, offx: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ x.H in one triangle, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zher(alpha: complex, x: Any, lower: int = 0, incx: int = 1, offx: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ x.H in one triangle, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def chpr(n: int, alpha: complex, x: Any, ap: Any, incx: int = 1, offx: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ x.H, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zhpr(n: int, alpha: complex, x: Any, ap: Any, incx: int = 1, offx: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ x.H, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ssyr2(alpha: complex, x: Any, y: Any, lower: int = 0, incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.H + conj(alpha) * y @ x.H in one triangle, in float32.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dsyr2(alpha: complex, x: Any, y: Any, lower: int = 0, incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.H + conj(alpha) * y @ x.H in one triangle, in float64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cher2(alpha: complex, x: Any, y: Any, lower: int = 0, incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.H + conj(alpha) * y @ x.H in one triangle, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zher2(alpha: complex, x: Any, y: Any, lower: int = 0, incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, n: int | None = None, a: Any = None, overwrite_a: int = 0) -> Any:
    """Return a + alpha * x @ y.H + conj(alpha) * y @ x.H in one triangle, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def sspr2(n: int, alpha: complex, x: Any, y: Any, ap: Any, incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ y.H + conj(alpha) * y @ x.H, in float32.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dspr2(n: int, alpha: complex, x: Any, y: Any, ap: Any, incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ y.H + conj(alpha) * y @ x.H, in float64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def chpr2(n: int, alpha: complex, x: Any, y: Any, ap: Any, incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ y.H + conj(alpha) * y @ x.H, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zhpr2(n: int, alpha: complex, x: Any, y: Any, ap: Any, incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
    """Return the packed triangle ap plus alpha * x @ y.H + conj(alpha) * y @ x.H, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def sgemm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans_a: int = 0, trans_b: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(b) + beta * c, in float32 and in Fortran order.

    `trans_a` and `trans_b` are 0 for the matrix itself, 1 for its transpose and 2 for its conjugate
    transpose. With `overwrite_c`, a Fortran-ordered, aligned, writable c of this dtype is updated
    in place.

    Raises ValueError for a bad flag, or for shapes that do not match.
    """

def dgemm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans_a: int = 0, trans_b: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(b) + beta * c, in float64 and in Fortran order.

    `trans_a` and `trans_b` are 0 for the matrix itself, 1 for its transpose and 2 for its conjugate
    transpose. With `overwrite_c`, a Fortran-ordered, aligned, writable c of this dtype is updated
    in place.

    Raises ValueError for a bad flag, or for shapes that do not match.
    """

def cgemm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans_a: int = 0, trans_b: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(b) + beta * c, in complex64 and in Fortran order.

    `trans_a` and `trans_b` are 0 for the matrix itself, 1 for its transpose and 2 for its conjugate
    transpose. With `overwrite_c`, a Fortran-ordered, aligned, writable c of this dtype is updated
    in place.

    Raises ValueError for a bad flag, or for shapes that do not match.
    """

def zgemm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans_a: int = 0, trans_b: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(b) + beta * c, in complex128 and in Fortran order.

    `trans_a` and `trans_b` are 0 for the matrix itself, 1 for its transpose and 2 for its conjugate
    transpose. With `overwrite_c`, a Fortran-ordered, aligned, writable c of this dtype is updated
    in place.

    Raises ValueError for a bad flag, or for shapes that do not match.
    """

def ssymm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, side: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * a @ b + beta * c (b @ a with side=1) in float32, where a is symmetric.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dsymm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, side: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * a @ b + beta * c (b @ a with side=1) in float64, where a is symmetric.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def csymm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, side: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * a @ b + beta * c (b @ a with side=1) in complex64, where a is symmetric.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zsymm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, side: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * a @ b + beta * c (b @ a with side=1) in complex128, where a is symmetric.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def chemm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, side: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * a @ b + beta * c (b @ a with side=1) in complex64, where a is Hermitian.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zhemm(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, side: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * a @ b + beta * c (b @ a with side=1) in complex128, where a is Hermitian.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ssyrk(alpha: complex, a: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(a).T + beta * c in one triangle, in float32.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dsyrk(alpha: complex, a: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(a).T + beta * c in one triangle, in float64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def csyrk(alpha: complex, a: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(a).T + beta * c in one triangle, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zsyrk(alpha: complex, a: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(a).T + beta * c in one triangle, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cherk(alpha: complex, a: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(a).H + beta * c in one triangle, in complex64.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zherk(alpha: complex, a: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return alpha * op(a) @ op(a).H + beta * c in one triangle, in complex128.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ssyr2k(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return p + p.T + beta * c in one triangle, in float32, where p = alpha * op(a) @ op(b).T.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dsyr2k(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return p + p.T + beta * c in one triangle, in float64, where p = alpha * op(a) @ op(b).T.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def csyr2k(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return p + p.T + beta * c in one triangle, in complex64, where p = alpha * op(a) @ op(b).T.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zsyr2k(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return p + p.T + beta * c in one triangle, in complex128, where p = alpha * op(a) @ op(b).T.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def cher2k(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return p + p.H + beta * c in one triangle, in complex64, where p = alpha * op(a) @ op(b).H.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def zher2k(alpha: complex, a: Any, b: Any, beta: complex = 0.0, c: Any = None, trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> Any:
    """Return p + p.H + beta * c in one triangle, in complex128, where p = alpha * op(a) @ op(b).H.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def strmm(alpha: complex, a: Any, b: Any, side: int = 0, lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
    """Return alpha * op(a) @ b (b @ op(a) with side=1) in float32, where a is triangular and may be larger.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dtrmm(alpha: complex, a: Any, b: Any, side: int = 0, lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
    """Return alpha * op(a) @ b (b @ op(a) with side=1) in float64, where a is triangular and may be larger.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ctrmm(alpha: complex, a: Any, b: Any, side: int = 0, lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
    """Return alpha * op(a) @ b (b @ op(a) with side=1) in complex64, where a is triangular and may be larger.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ztrmm(alpha: complex, a: Any, b: Any, side: int = 0, lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
    """Return alpha * op(a) @ b (b @ op(a) with side=1) in complex128, where a is triangular and may be larger.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def strsm(alpha: complex, a: Any, b: Any, side: int = 0, lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
    """Return alpha * inv(op(a)) @ b (b @ inv(op(a)) with side=1) in float32, where a is triangular.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def dtrsm(alpha: complex, a: Any, b: Any, side: int = 0, lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
    """Return alpha * inv(op(a)) @ b (b @ inv(op(a)) with side=1) in float64, where a is triangular.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ctrsm(alpha: complex, a: Any, b: Any, side: int = 0, lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
    """Return alpha * inv(op(a)) @ b (b @ inv(op(a)) with side=1) in complex64, where a is triangular.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """

def ztrsm(alpha: complex, a: Any, b: Any, side: int = 0, lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
    """Return alpha * inv(op(a)) @ b (b @ inv(op(a)) with side=1) in complex128, where a is triangular.

    Raises ValueError for a bad flag, shape, offset or increment, or for an array that is too short.
    """
