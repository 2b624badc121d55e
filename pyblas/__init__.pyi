# Written by `make stubs`.
from typing import Any

from pyblas import blas as blas
from pyblas import cblas as cblas

def gemm(a: Any, b: Any, c: Any = None, alpha: complex = 1, beta: complex = 0, trans_a: bool | str = False, trans_b: bool | str = False) -> Any:
    """Return c = alpha * op(a) @ op(b) + beta * c, updating c in place if it is given.

    `trans_a` and `trans_b` choose op: False or "N" for the matrix itself, True or "T" for its
    transpose, and "C" for its conjugate transpose. 8-bit factors are summed exactly, and c may then
    be int32 (the default), int64, float32, int8 or uint8.

    Raises ValueError for shapes that do not match, a bad flag, a c that cannot be written, or a
    non-zero beta with no c; and TypeError for an unsupported dtype.

    >>> gemm([[1.0, 2.0]], [[3.0, 4.0]], trans_b=True)
    array([[11.]])
    """

def gemv(a: Any, x: Any, y: Any = None, alpha: complex = 1, beta: complex = 0, trans: bool | str = False) -> Any:
    """Return y = alpha * op(a) @ x + beta * y, updating y in place if it is given.

    `trans`, the dtypes and the errors are those of `gemm`.

    >>> gemv([[1.0, 2.0], [3.0, 4.0]], [1.0, 1.0])
    array([3., 7.])
    """

def dot(x: Any, y: Any, out: Any = None, conj: bool = False, keepdims: bool = False) -> Any:
    """Return the sums of x * y over the last axis. The other axes broadcast.

    With `conj`, x is conjugated. With `keepdims`, the last axis stays, with a length of 1. Two
    vectors give a Python scalar on the host and a 0-d array on a GPU. 8-bit inputs give int64.

    Raises ValueError for shapes that do not match, and TypeError for an unsupported dtype.

    >>> dot([[1, 2], [3, 4]], [10, 1])
    array([12, 34])
    """

def fill(x: Any, value: complex) -> Any:
    """Set every element of x to `value`, and return x.

    Raises ValueError if x cannot be written, or holds integers of which `value` is not one.

    >>> fill(numpy.empty(2), 7)
    array([7., 7.])
    """

def set_num_threads(n: int) -> Any:
    """Let pyblas keep at most n threads busy, in the whole process. No result depends on n.

    Raises ValueError unless n is from 1 to 1024.
    """

def get_num_threads() -> Any:
    """Return the most threads that pyblas keeps busy.
    """
