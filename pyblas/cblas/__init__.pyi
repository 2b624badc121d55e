# Written by `make stubs`.
from typing import Any

CblasRowMajor: int
CblasColMajor: int
CblasNoTrans: int
CblasTrans: int
CblasConjTrans: int
CblasUpper: int
CblasLower: int
CblasNonUnit: int
CblasUnit: int
CblasLeft: int
CblasRight: int
def cblas_sdot(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Return the sum of x * y over n elements of float32.

    Raises ValueError if an array is too short or not contiguous, and TypeError for another dtype.
    """

def cblas_ddot(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Return the sum of x * y over n elements of float64.

    Raises ValueError if an array is too short or not contiguous, and TypeError for another dtype.
    """

def cblas_cdotu(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Return the sum of x * y over n elements of complex64.

    Raises ValueError if an array is too short or not contiguous, and TypeError for another dtype.
    """

def cblas_zdotu(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Return the sum of x * y over n elements of complex128.

    Raises ValueError if an array is too short or not contiguous, and TypeError for another dtype.
    """

def cblas_cdotc(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Return the sum of conj(x) * y over n elements of complex64.

    Raises ValueError if an array is too short or not contiguous, and TypeError for another dtype.
    """

def cblas_zdotc(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Return the sum of conj(x) * y over n elements of complex128.

    Raises ValueError if an array is too short or not contiguous, and TypeError for another dtype.
    """

def cblas_snrm2(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the Euclidean length of n elements of float32, with no overflow or underflow on the way.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dnrm2(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the Euclidean length of n elements of float64, with no overflow or underflow on the way.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_scnrm2(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the Euclidean length of n elements of complex64, with no overflow or underflow on the way.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dznrm2(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the Euclidean length of n elements of complex128, with no overflow or underflow on the way.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sasum(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements of float32; 0 unless incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dasum(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements of float64; 0 unless incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_scasum(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements of complex64; 0 unless incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dzasum(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag) over n elements of complex128; 0 unless incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_isamax(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_idamax(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_icamax(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in complex64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_izamax(n: int, x: Any, incx: int, offx: int = 0) -> Any:
    """Return the index, from 0, of the first NaN or else the first largest abs(x.real) + abs(x.imag), in complex128.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sswap(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Exchange n elements of x and y, of float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dswap(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Exchange n elements of x and y, of float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cswap(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Exchange n elements of x and y, of complex64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zswap(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Exchange n elements of x and y, of complex128.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_scopy(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = x, over n elements of float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dcopy(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = x, over n elements of float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ccopy(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = x, over n elements of complex64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zcopy(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = x, over n elements of complex128.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_saxpy(n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * x + y, over n elements of float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_daxpy(n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * x + y, over n elements of float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_caxpy(n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * x + y, over n elements of complex64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zaxpy(n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * x + y, over n elements of complex128.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sscal(n: int, alpha: complex, x: Any, incx: int, offx: int = 0) -> Any:
    """x = alpha * x, over n elements of float32, if incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dscal(n: int, alpha: complex, x: Any, incx: int, offx: int = 0) -> Any:
    """x = alpha * x, over n elements of float64, if incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cscal(n: int, alpha: complex, x: Any, incx: int, offx: int = 0) -> Any:
    """x = alpha * x, over n elements of complex64, if incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zscal(n: int, alpha: complex, x: Any, incx: int, offx: int = 0) -> Any:
    """x = alpha * x, over n elements of complex128, if incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_csscal(n: int, alpha: complex, x: Any, incx: int, offx: int = 0) -> Any:
    """x = alpha * x for a real alpha, over n elements of complex64, if incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zdscal(n: int, alpha: complex, x: Any, incx: int, offx: int = 0) -> Any:
    """x = alpha * x for a real alpha, over n elements of complex128, if incx > 0.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_srot(n: int, x: Any, incx: int, y: Any, incy: int, c: complex, s: complex, offx: int = 0, offy: int = 0) -> Any:
    """x, y = c * x + s * y, c * y - s * x for real c and s, over n elements of float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_drot(n: int, x: Any, incx: int, y: Any, incy: int, c: complex, s: complex, offx: int = 0, offy: int = 0) -> Any:
    """x, y = c * x + s * y, c * y - s * x for real c and s, over n elements of float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_csrot(n: int, x: Any, incx: int, y: Any, incy: int, c: complex, s: complex, offx: int = 0, offy: int = 0) -> Any:
    """x, y = c * x + s * y, c * y - s * x for real c and s, over n elements of complex64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zdrot(n: int, x: Any, incx: int, y: Any, incy: int, c: complex, s: complex, offx: int = 0, offy: int = 0) -> Any:
    """x, y = c * x + s * y, c * y - s * x for real c and s, over n elements of complex128.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_srotm(n: int, x: Any, incx: int, y: Any, incy: int, param: Any, offx: int = 0, offy: int = 0) -> Any:
    """Apply the modified rotation in `param`, from ?rotmg, to n pairs of float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_drotm(n: int, x: Any, incx: int, y: Any, incy: int, param: Any, offx: int = 0, offy: int = 0) -> Any:
    """Apply the modified rotation in `param`, from ?rotmg, to n pairs of float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_srotg(a: complex, b: complex) -> Any:
    """Return (r, z, c, s), where c * a + s * b = r and c * b = s * a, and z encodes c and s.
    """

def cblas_drotg(a: complex, b: complex) -> Any:
    """Return (r, z, c, s), where c * a + s * b = r and c * b = s * a, and z encodes c and s.
    """

def cblas_crotg(a: complex, b: complex) -> Any:
    """Return (r, c, s), where c is real, c * a + s * b = r and c * b = conj(s) * a.
    """

def cblas_zrotg(a: complex, b: complex) -> Any:
    """Return (r, c, s), where c is real, c * a + s * b = r and c * b = conj(s) * a.
    """

def cblas_srotmg(d1: complex, d2: complex, x1: complex, y1: complex) -> Any:
    """Return (d1, d2, x1, param) in float32: the modified rotation that zeroes the second of (x1, y1).
    """

def cblas_drotmg(d1: complex, d2: complex, x1: complex, y1: complex) -> Any:
    """Return (d1, d2, x1, param) in float64: the modified rotation that zeroes the second of (x1, y1).
    """

def cblas_saxpby(n: int, alpha: complex, x: Any, incx: int, beta: complex, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * x + beta * y, over n elements of float32. An operand whose factor is 0 is not read.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_daxpby(n: int, alpha: complex, x: Any, incx: int, beta: complex, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * x + beta * y, over n elements of float64. An operand whose factor is 0 is not read.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_caxpby(n: int, alpha: complex, x: Any, incx: int, beta: complex, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * x + beta * y, over n elements of complex64. An operand whose factor is 0 is not read.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zaxpby(n: int, alpha: complex, x: Any, incx: int, beta: complex, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * x + beta * y, over n elements of complex128. An operand whose factor is 0 is not read.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_scabs1(z: complex) -> Any:
    """Return abs(z.real) + abs(z.imag).
    """

def cblas_dcabs1(z: complex) -> Any:
    """Return abs(z.real) + abs(z.imag).
    """

def cblas_ssymv(layout: int, uplo: int, n: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in float32, where A equals its adjoint and is given as one triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dsymv(layout: int, uplo: int, n: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in float64, where A equals its adjoint and is given as one triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sspmv(layout: int, uplo: int, n: int, alpha: complex, ap: Any, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in float32, where A equals its adjoint and is given as a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dspmv(layout: int, uplo: int, n: int, alpha: complex, ap: Any, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in float64, where A equals its adjoint and is given as a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ssyr(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, a: Any, lda: int, offa: int = 0, offx: int = 0) -> Any:
    """A += alpha * x @ x.H for a real alpha, in one triangle of float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dsyr(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, a: Any, lda: int, offa: int = 0, offx: int = 0) -> Any:
    """A += alpha * x @ x.H for a real alpha, in one triangle of float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sspr(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, ap: Any, offa: int = 0, offx: int = 0) -> Any:
    """A += alpha * x @ x.H for a real alpha, in a packed triangle of float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dspr(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, ap: Any, offa: int = 0, offx: int = 0) -> Any:
    """A += alpha * x @ x.H for a real alpha, in a packed triangle of float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sgemv(layout: int, trans: int, m: int, n: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * op(A) @ x + beta * y, where A is m x n and of float32. If A is empty, y is left alone.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (y)
    read-only; and TypeError for another dtype.
    """

def cblas_dgemv(layout: int, trans: int, m: int, n: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * op(A) @ x + beta * y, where A is m x n and of float64. If A is empty, y is left alone.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (y)
    read-only; and TypeError for another dtype.
    """

def cblas_cgemv(layout: int, trans: int, m: int, n: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * op(A) @ x + beta * y, where A is m x n and of complex64. If A is empty, y is left alone.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (y)
    read-only; and TypeError for another dtype.
    """

def cblas_zgemv(layout: int, trans: int, m: int, n: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * op(A) @ x + beta * y, where A is m x n and of complex128. If A is empty, y is left alone.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (y)
    read-only; and TypeError for another dtype.
    """

def cblas_sgbmv(layout: int, trans: int, m: int, n: int, kl: int, ku: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * op(A) @ x + beta * y in float32, where A is m x n, with kl diagonals below and ku above.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dgbmv(layout: int, trans: int, m: int, n: int, kl: int, ku: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * op(A) @ x + beta * y in float64, where A is m x n, with kl diagonals below and ku above.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cgbmv(layout: int, trans: int, m: int, n: int, kl: int, ku: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * op(A) @ x + beta * y in complex64, where A is m x n, with kl diagonals below and ku above.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zgbmv(layout: int, trans: int, m: int, n: int, kl: int, ku: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * op(A) @ x + beta * y in complex128, where A is m x n, with kl diagonals below and ku above.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_chemv(layout: int, uplo: int, n: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in complex64, where A equals its adjoint and is given as one triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zhemv(layout: int, uplo: int, n: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in complex128, where A equals its adjoint and is given as one triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ssbmv(layout: int, uplo: int, n: int, k: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in float32, where A equals its adjoint and is given as k diagonals a side.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dsbmv(layout: int, uplo: int, n: int, k: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in float64, where A equals its adjoint and is given as k diagonals a side.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_chbmv(layout: int, uplo: int, n: int, k: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in complex64, where A equals its adjoint and is given as k diagonals a side.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zhbmv(layout: int, uplo: int, n: int, k: int, alpha: complex, a: Any, lda: int, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in complex128, where A equals its adjoint and is given as k diagonals a side.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_chpmv(layout: int, uplo: int, n: int, alpha: complex, ap: Any, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in complex64, where A equals its adjoint and is given as a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zhpmv(layout: int, uplo: int, n: int, alpha: complex, ap: Any, x: Any, incx: int, beta: complex, y: Any, incy: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """y = alpha * A @ x + beta * y in complex128, where A equals its adjoint and is given as a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_strmv(layout: int, uplo: int, trans: int, diag: int, n: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in float32, where A is triangular.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dtrmv(layout: int, uplo: int, trans: int, diag: int, n: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in float64, where A is triangular.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ctrmv(layout: int, uplo: int, trans: int, diag: int, n: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in complex64, where A is triangular.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ztrmv(layout: int, uplo: int, trans: int, diag: int, n: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in complex128, where A is triangular.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_stbmv(layout: int, uplo: int, trans: int, diag: int, n: int, k: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in float32, where A is a triangular band with k diagonals besides the main one.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dtbmv(layout: int, uplo: int, trans: int, diag: int, n: int, k: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in float64, where A is a triangular band with k diagonals besides the main one.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ctbmv(layout: int, uplo: int, trans: int, diag: int, n: int, k: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in complex64, where A is a triangular band with k diagonals besides the main one.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ztbmv(layout: int, uplo: int, trans: int, diag: int, n: int, k: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in complex128, where A is a triangular band with k diagonals besides the main one.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_stpmv(layout: int, uplo: int, trans: int, diag: int, n: int, ap: Any, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in float32, where A is a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dtpmv(layout: int, uplo: int, trans: int, diag: int, n: int, ap: Any, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in float64, where A is a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ctpmv(layout: int, uplo: int, trans: int, diag: int, n: int, ap: Any, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in complex64, where A is a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ztpmv(layout: int, uplo: int, trans: int, diag: int, n: int, ap: Any, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = op(A) @ x in complex128, where A is a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_strsv(layout: int, uplo: int, trans: int, diag: int, n: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in float32, where A is triangular.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dtrsv(layout: int, uplo: int, trans: int, diag: int, n: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in float64, where A is triangular.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ctrsv(layout: int, uplo: int, trans: int, diag: int, n: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in complex64, where A is triangular.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ztrsv(layout: int, uplo: int, trans: int, diag: int, n: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in complex128, where A is triangular.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_stbsv(layout: int, uplo: int, trans: int, diag: int, n: int, k: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in float32, where A is a triangular band with k diagonals besides the main one.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dtbsv(layout: int, uplo: int, trans: int, diag: int, n: int, k: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in float64, where A is a triangular band with k diagonals besides the main one.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ctbsv(layout: int, uplo: int, trans: int, diag: int, n: int, k: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in complex64, where A is a triangular band with k diagonals besides the main one.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ztbsv(layout: int, uplo: int, trans: int, diag: int, n: int, k: int, a: Any, lda: int, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in complex128, where A is a triangular band with k diagonals besides the main one.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_stpsv(layout: int, uplo: int, trans: int, diag: int, n: int, ap: Any, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in float32, where A is a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dtpsv(layout: int, uplo: int, trans: int, diag: int, n: int, ap: Any, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in float64, where A is a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ctpsv(layout: int, uplo: int, trans: int, diag: int, n: int, ap: Any, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in complex64, where A is a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ztpsv(layout: int, uplo: int, trans: int, diag: int, n: int, ap: Any, x: Any, incx: int, offa: int = 0, offx: int = 0) -> Any:
    """x = inv(op(A)) @ x in complex128, where A is a packed triangle.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sger(layout: int, m: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.T in float32, where A is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dger(layout: int, m: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.T in float64, where A is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cgeru(layout: int, m: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.T in complex64, where A is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zgeru(layout: int, m: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.T in complex128, where A is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cgerc(layout: int, m: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H in complex64, where A is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zgerc(layout: int, m: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H in complex128, where A is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cher(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, a: Any, lda: int, offa: int = 0, offx: int = 0) -> Any:
    """A += alpha * x @ x.H for a real alpha, in one triangle of complex64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zher(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, a: Any, lda: int, offa: int = 0, offx: int = 0) -> Any:
    """A += alpha * x @ x.H for a real alpha, in one triangle of complex128.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_chpr(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, ap: Any, offa: int = 0, offx: int = 0) -> Any:
    """A += alpha * x @ x.H for a real alpha, in a packed triangle of complex64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zhpr(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, ap: Any, offa: int = 0, offx: int = 0) -> Any:
    """A += alpha * x @ x.H for a real alpha, in a packed triangle of complex128.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ssyr2(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in one triangle of float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dsyr2(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in one triangle of float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cher2(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in one triangle of complex64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zher2(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, a: Any, lda: int, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in one triangle of complex128.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sspr2(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, ap: Any, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in a packed triangle of float32.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dspr2(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, ap: Any, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in a packed triangle of float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_chpr2(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, ap: Any, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in a packed triangle of complex64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zhpr2(layout: int, uplo: int, n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, ap: Any, offa: int = 0, offx: int = 0, offy: int = 0) -> Any:
    """A += alpha * x @ y.H + conj(alpha) * y @ x.H, in a packed triangle of complex128.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sgemm(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C, where op(A) is m x k, op(B) is k x n, and both are float32.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (c)
    read-only; and TypeError for another dtype.
    """

def cblas_dgemm(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C, where op(A) is m x k, op(B) is k x n, and both are float64.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (c)
    read-only; and TypeError for another dtype.
    """

def cblas_cgemm(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C, where op(A) is m x k, op(B) is k x n, and both are complex64.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (c)
    read-only; and TypeError for another dtype.
    """

def cblas_zgemm(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C, where op(A) is m x k, op(B) is k x n, and both are complex128.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (c)
    read-only; and TypeError for another dtype.
    """

def cblas_ssymm(layout: int, side: int, uplo: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * A @ B + beta * C (B @ A on the right) in float32, where A is symmetric and C is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dsymm(layout: int, side: int, uplo: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * A @ B + beta * C (B @ A on the right) in float64, where A is symmetric and C is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_csymm(layout: int, side: int, uplo: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * A @ B + beta * C (B @ A on the right) in complex64, where A is symmetric and C is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zsymm(layout: int, side: int, uplo: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * A @ B + beta * C (B @ A on the right) in complex128, where A is symmetric and C is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_chemm(layout: int, side: int, uplo: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * A @ B + beta * C (B @ A on the right) in complex64, where A is Hermitian and C is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zhemm(layout: int, side: int, uplo: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * A @ B + beta * C (B @ A on the right) in complex128, where A is Hermitian and C is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ssyrk(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, beta: complex, c: Any, ldc: int, offa: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(A).T + beta * C in one triangle of float32, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dsyrk(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, beta: complex, c: Any, ldc: int, offa: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(A).T + beta * C in one triangle of float64, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_csyrk(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, beta: complex, c: Any, ldc: int, offa: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(A).T + beta * C in one triangle of complex64, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zsyrk(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, beta: complex, c: Any, ldc: int, offa: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(A).T + beta * C in one triangle of complex128, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cherk(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, beta: complex, c: Any, ldc: int, offa: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(A).H + beta * C in one triangle of complex64, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zherk(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, beta: complex, c: Any, ldc: int, offa: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(A).H + beta * C in one triangle of complex128, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ssyr2k(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = P + P.T + beta * C in one triangle of float32, where P = alpha * op(A) @ op(B).T and op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dsyr2k(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = P + P.T + beta * C in one triangle of float64, where P = alpha * op(A) @ op(B).T and op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_csyr2k(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = P + P.T + beta * C in one triangle of complex64, where P = alpha * op(A) @ op(B).T and op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zsyr2k(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = P + P.T + beta * C in one triangle of complex128, where P = alpha * op(A) @ op(B).T and op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cher2k(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = P + P.H + beta * C in one triangle of complex64, where P = alpha * op(A) @ op(B).H and op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zher2k(layout: int, uplo: int, trans: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = P + P.H + beta * C in one triangle of complex128, where P = alpha * op(A) @ op(B).H and op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_strmm(layout: int, side: int, uplo: int, transa: int, diag: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, offa: int = 0, offb: int = 0) -> Any:
    """B = alpha * op(A) @ B (B @ op(A) on the right) in float32, where A is triangular and B is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dtrmm(layout: int, side: int, uplo: int, transa: int, diag: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, offa: int = 0, offb: int = 0) -> Any:
    """B = alpha * op(A) @ B (B @ op(A) on the right) in float64, where A is triangular and B is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ctrmm(layout: int, side: int, uplo: int, transa: int, diag: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, offa: int = 0, offb: int = 0) -> Any:
    """B = alpha * op(A) @ B (B @ op(A) on the right) in complex64, where A is triangular and B is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ztrmm(layout: int, side: int, uplo: int, transa: int, diag: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, offa: int = 0, offb: int = 0) -> Any:
    """B = alpha * op(A) @ B (B @ op(A) on the right) in complex128, where A is triangular and B is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_strsm(layout: int, side: int, uplo: int, transa: int, diag: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, offa: int = 0, offb: int = 0) -> Any:
    """B = alpha * inv(op(A)) @ B (B @ inv(op(A)) on the right) in float32, where A is triangular and B is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dtrsm(layout: int, side: int, uplo: int, transa: int, diag: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, offa: int = 0, offb: int = 0) -> Any:
    """B = alpha * inv(op(A)) @ B (B @ inv(op(A)) on the right) in float64, where A is triangular and B is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ctrsm(layout: int, side: int, uplo: int, transa: int, diag: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, offa: int = 0, offb: int = 0) -> Any:
    """B = alpha * inv(op(A)) @ B (B @ inv(op(A)) on the right) in complex64, where A is triangular and B is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_ztrsm(layout: int, side: int, uplo: int, transa: int, diag: int, m: int, n: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, offa: int = 0, offb: int = 0) -> Any:
    """B = alpha * inv(op(A)) @ B (B @ inv(op(A)) on the right) in complex128, where A is triangular and B is m x n.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sgemmtr(layout: int, uplo: int, transa: int, transb: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C in one triangle of float32, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dgemmtr(layout: int, uplo: int, transa: int, transb: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C in one triangle of float64, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cgemmtr(layout: int, uplo: int, transa: int, transb: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C in one triangle of complex64, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zgemmtr(layout: int, uplo: int, transa: int, transb: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C in one triangle of complex128, where op(A) is n x k.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sgemm_batch_strided(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, stridea: int, b: Any, ldb: int, strideb: int, beta: complex, c: Any, ldc: int, stridec: int, batch_size: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """`batch_size` products of float32 as in gemm, whose matrices are a stride of elements apart.

    A stride of 0 repeats a factor. The matrices of C must not overlap each other.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dgemm_batch_strided(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, stridea: int, b: Any, ldb: int, strideb: int, beta: complex, c: Any, ldc: int, stridec: int, batch_size: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """`batch_size` products of float64 as in gemm, whose matrices are a stride of elements apart.

    A stride of 0 repeats a factor. The matrices of C must not overlap each other.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_cgemm_batch_strided(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, stridea: int, b: Any, ldb: int, strideb: int, beta: complex, c: Any, ldc: int, stridec: int, batch_size: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """`batch_size` products of complex64 as in gemm, whose matrices are a stride of elements apart.

    A stride of 0 repeats a factor. The matrices of C must not overlap each other.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_zgemm_batch_strided(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, stridea: int, b: Any, ldb: int, strideb: int, beta: complex, c: Any, ldc: int, stridec: int, batch_size: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """`batch_size` products of complex128 as in gemm, whose matrices are a stride of elements apart.

    A stride of 0 repeats a factor. The matrices of C must not overlap each other.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_dsdot(n: int, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Return the sum of x * y over n elements of float32, computed in float64.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_sdsdot(n: int, alpha: complex, x: Any, incx: int, y: Any, incy: int, offx: int = 0, offy: int = 0) -> Any:
    """Return alpha plus the sum of x * y over n elements of float32, computed in float64 and then rounded.

    Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
    read-only output; and TypeError for another dtype.
    """

def cblas_gemm_s8s8s32(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C, where op(A) is m x k, op(B) is k x n, and both are int8.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (c)
    read-only; and TypeError for another dtype.
    """
