# Written by `make stubs`.
from typing import Any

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
