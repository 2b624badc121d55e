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

def cblas_gemm_s8s8s32(layout: int, transa: int, transb: int, m: int, n: int, k: int, alpha: complex, a: Any, lda: int, b: Any, ldb: int, beta: complex, c: Any, ldc: int, offa: int = 0, offb: int = 0, offc: int = 0) -> Any:
    """C = alpha * op(A) @ op(B) + beta * C, where op(A) is m x k, op(B) is k x n, and both are int8.

    Raises ValueError for an illegal argument or an array that is too short, not contiguous or (c)
    read-only; and TypeError for another dtype.
    """
