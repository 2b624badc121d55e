# Written by `make stubs`.
from typing import Any

from pyblas import blas as blas
from pyblas import cblas as cblas
from pyblas.arrays.config import show_config as show_config
from pyblas.arrays.packing import pack as pack
from pyblas.arrays.plans import plan as plan
from pyblas.core.plans import Tiling as Tiling
from pyblas.routines.profiling import profile as profile

__version__: str

def get_num_threads() -> Any:
    """Return the most threads that pyblas keeps busy.
    """

def set_num_threads(n: int) -> Any:
    """Let pyblas keep at most n threads busy, in the whole process. No result depends on n.

    Raises ValueError unless n is from 1 to 1024.
    """

def gemm(a: Any, b: Any, c: Any = None, alpha: complex = 1, beta: complex = 0, trans_a: bool | str = False, trans_b: bool | str = False) -> Any:
    """Return c = alpha * op(a) @ op(b) + beta * c, updating c in place if it is given.

    `trans_a` and `trans_b` choose op: False or "N" for the matrix itself, True or "T" for its
    transpose, and "C" for its conjugate transpose. 8-bit factors are summed exactly, and c may then
    be int32 (the default), int64, float32, int8 or uint8. b may come from `pack`.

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

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def qgemm(a: Any, b: Any, c: Any = None, scale_a: Any = 1, scale_b: Any = 1, zero_a: Any = 0, zero_b: Any = 0, bias: Any = None, trans_a: bool | str = False, trans_b: bool | str = False, dtype: Any = ..., zero_c: complex = 0) -> Any:
    """Return c = scale_a * scale_b * ((op(a) - zero_a) @ (op(b) - zero_b)) + bias, for 8-bit a and b.

    The product is exact. The rest is in float32, from left to right and not fused. A scale or a zero
    point is a scalar, or has one value per row (`_a`) or column (`_b`) of the result; `bias` goes by
    column. The result has the dtype of c, or else `dtype`: float32, int8 or uint8. An 8-bit result has
    `zero_c` added, and is then rounded to the nearest integer, with ties to even, and saturated.

    Raises ValueError for shapes or lengths that do not match, a zero point that its dtype cannot hold,
    or a c that cannot be written; and TypeError for an unsupported dtype.

    >>> qgemm(numpy.uint8([[130, 131]]), numpy.int8([[1, 2], [3, 4]]), zero_a=128, scale_b=[0.5, 2], bias=[0, 1])
    array([[ 5.5, 33. ]], dtype=float32)
    """

def matmul(a: Any, b: Any, out: Any = None) -> Any:
    """Return a @ b, with the shapes and broadcasting of `numpy.matmul` and the dtypes of `gemm`.

    The last two axes hold the matrices. A vector is a row on the left and a column on the right. Two
    vectors give a Python scalar on the host and a 0-d array on a GPU. b may come from `pack`.

    Raises ValueError for shapes that do not match, or an out that cannot be written; and TypeError
    for an unsupported dtype.

    >>> matmul([[[1, 2]], [[3, 4]]], [10, 1])
    array([[12],
           [34]])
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

def axpy(x: Any, y: Any, alpha: complex = 1) -> Any:
    """Set y = alpha * x + y, and return it.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def axpby(x: Any, y: Any, alpha: complex = 1, beta: complex = 1) -> Any:
    """Set y = alpha * x + beta * y, and return it. An operand whose factor is 0 is not read.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def scal(x: Any, alpha: complex) -> Any:
    """Set x = alpha * x, and return it. 0 * NaN is NaN.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def copy(x: Any, y: Any) -> Any:
    """Set y = x, and return it.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def swap(x: Any, y: Any) -> Any:
    """Exchange the elements of x and y, and return (x, y).

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def rot(x: Any, y: Any, c: complex, s: complex) -> Any:
    """Set x, y = c * x + s * y, c * y - s * x for real c and s, and return (x, y).

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def nrm2(x: Any) -> Any:
    """Return the Euclidean length of x, with no overflow or underflow on the way.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def asum(x: Any) -> Any:
    """Return the sum of abs(x.real) + abs(x.imag).

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def iamax(x: Any) -> Any:
    """Return the index of the first NaN, or else of the first largest abs(x.real) + abs(x.imag).

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def symv(a: Any, x: Any, y: Any = None, alpha: complex = 1, beta: complex = 0, lower: bool = False) -> Any:
    """Return y = alpha * a @ x + beta * y, where a is symmetric. Only one triangle of a is read.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def hemv(a: Any, x: Any, y: Any = None, alpha: complex = 1, beta: complex = 0, lower: bool = False) -> Any:
    """Return y = alpha * a @ x + beta * y, where a is Hermitian. Only one triangle of a is read.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def trmv(a: Any, x: Any, out: Any = None, lower: bool = False, trans: bool | str = False, unit: bool = False) -> Any:
    """Return out = op(a) @ x, where a is triangular. With `unit`, its diagonal is taken to be ones.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def trsv(a: Any, x: Any, out: Any = None, lower: bool = False, trans: bool | str = False, unit: bool = False) -> Any:
    """Return out = inv(op(a)) @ x, where a is triangular. With `unit`, its diagonal is taken to be ones.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def ger(x: Any, y: Any, a: Any = None, alpha: complex = 1, conj: bool = False) -> Any:
    """Return a += alpha * outer(x, y). With `conj`, y is conjugated.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def syr(x: Any, a: Any = None, alpha: complex = 1, lower: bool = False) -> Any:
    """Return a += alpha * outer(x, x), in one triangle.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def her(x: Any, a: Any = None, alpha: complex = 1, lower: bool = False) -> Any:
    """Return a += alpha * outer(x, conj(x)) for a real alpha, in one triangle.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def syr2(x: Any, y: Any, a: Any = None, alpha: complex = 1, lower: bool = False) -> Any:
    """Return a += p + p.T in one triangle, where p = alpha * outer(x, y).

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def her2(x: Any, y: Any, a: Any = None, alpha: complex = 1, lower: bool = False) -> Any:
    """Return a += p + p.H in one triangle, where p = alpha * outer(x, conj(y)).

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def gemmt(a: Any, b: Any, c: Any = None, alpha: complex = 1, beta: complex = 0, lower: bool = False, trans_a: bool | str = False, trans_b: bool | str = False) -> Any:
    """Return c = alpha * op(a) @ op(b) + beta * c, in one triangle of a square c.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def symm(a: Any, b: Any, c: Any = None, alpha: complex = 1, beta: complex = 0, side: str = 'left', lower: bool = False) -> Any:
    """Return c = alpha * a @ b + beta * c (b @ a on the right), where a is symmetric. Only a triangle is read.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def hemm(a: Any, b: Any, c: Any = None, alpha: complex = 1, beta: complex = 0, side: str = 'left', lower: bool = False) -> Any:
    """Return c = alpha * a @ b + beta * c (b @ a on the right), where a is Hermitian. Only a triangle is read.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def syrk(a: Any, c: Any = None, alpha: complex = 1, beta: complex = 0, lower: bool = False, trans: bool | str = False) -> Any:
    """Return c = alpha * op(a) @ op(a).T + beta * c, in one triangle.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def herk(a: Any, c: Any = None, alpha: complex = 1, beta: complex = 0, lower: bool = False, trans: bool | str = False) -> Any:
    """Return c = alpha * op(a) @ op(a).H + beta * c, in one triangle. alpha and beta are real.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def syr2k(a: Any, b: Any, c: Any = None, alpha: complex = 1, beta: complex = 0, lower: bool = False, trans: bool | str = False) -> Any:
    """Return c = p + p.T + beta * c in one triangle, where p = alpha * op(a) @ op(b).T.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def her2k(a: Any, b: Any, c: Any = None, alpha: complex = 1, beta: complex = 0, lower: bool = False, trans: bool | str = False) -> Any:
    """Return c = p + p.H + beta * c in one triangle, where p = alpha * op(a) @ op(b).H. beta is real.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def trmm(a: Any, b: Any, out: Any = None, alpha: complex = 1, side: str = 'left', lower: bool = False, trans: bool | str = False, unit: bool = False) -> Any:
    """Return out = alpha * op(a) @ b (b @ op(a) on the right), where a is triangular. out may be b.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def trsm(a: Any, b: Any, out: Any = None, alpha: complex = 1, side: str = 'left', lower: bool = False, trans: bool | str = False, unit: bool = False) -> Any:
    """Return out = alpha * inv(op(a)) @ b (b @ inv(op(a)) on the right), where a is triangular. out may be b.

    Raises ValueError for shapes that do not match, a bad flag, or an output that cannot be written;
    and TypeError for an unsupported dtype, or an output whose dtype cannot hold the result.
    """

def set_float32_split(enabled: bool) -> Any:
    """Allow or forbid float32 and complex64 products on a GPU's tensor cores, in the whole process.

    By default, a large product splits each value into three bfloat16 pieces, which keeps the accuracy
    of float32. With False, every product runs on plain FMA instructions, and needs less workspace.

    Raises ValueError unless `enabled` is True or False.
    """
