"""SciPy's conventions: what counts as a matrix or a vector, and when an output is overwritten."""

from typing import Annotated, Any

from pyblas.core.checks import require_increment
from pyblas.core.dtypes import DType
from pyblas.core.increments import strided
from pyblas.core.scalars import Number, constant
from pyblas.core.views import Array, Matrix, Shape, Spec, as_matrix, as_tensor, flattened, is_dense, op, size
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops.copies import copy
from pyblas.ops.device import allocate
from pyblas.ops.filling import zeros
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import ABSENT, Host, Integer, Scalar

Input = Annotated[Array, Operand(lenient=True)]
Output = Annotated[Array | None, Operand(lenient=True)]  # it may be copied, so it may be anything
Value = Annotated[Any, Scalar(lenient=True)]
Precision = Annotated[Any, Host()]
Int = Annotated[Any, Integer(lenient=True)]


@generic
def vector(x: Spec) -> Code:
    """Any array as a column, read in Fortran order."""
    if x.ndim < 2:
        return lambda x: as_matrix(as_tensor(x))

    def flatten(x: Array) -> Any:
        if not is_dense(as_tensor(x), True):
            return as_matrix(flattened(as_tensor(copy(x.device, x, x.dtype, True, x.name))))
        return as_matrix(flattened(as_tensor(x)))

    return flatten


@generic
def matrix(a: Spec) -> Code:
    """Any array as a matrix. Past two dimensions, the first axis that is not 1 long gives the rows."""
    if a.ndim <= 2:
        return lambda a: as_matrix(as_tensor(a))

    def collapse(a: Array) -> Matrix:
        first = 0
        while first < len(a.shape) - 1 and a.shape[first] == 1:
            first += 1
        rows, itemsize = a.shape[first], a.dtype.itemsize
        return Matrix(a.dtype, vector(a).address, rows, size(a.shape) // max(rows, 1), itemsize, rows * itemsize, False)

    return collapse


@jit
def require_trans(name: str, trans: int) -> None:
    require(0 <= trans <= 2, "{} must be 0, 1 or 2, not {}", name, trans)


@jit
def operand(a: Array, trans: int, name: str) -> Matrix:
    require_trans(name, trans)
    return op(matrix(a), trans != 0, trans == 2)


@generic
def _alignment(dtype: DType) -> int:
    return dtype.real.itemsize


@jit
def overwritable(out: Array, overwrite: int) -> Array:
    """`out` itself if SciPy would write it in place and it is not read-only, or else a copy."""
    alignment = _alignment(out.dtype)
    if overwrite and out.writable and is_dense(as_tensor(out), True) and out.address % alignment == 0:
        return out
    return copy(out.device, out, out.dtype, True, out.name)


@generic
def kept(beta: Number, out: Spec | None) -> Code:
    """beta, or 0 if there is no output for it to scale."""
    if out is None:
        return lambda beta, out: constant(0, beta.name)
    return lambda beta, out: beta


@jit
def flag(name: str, value: int) -> bool:
    require(0 <= value <= 1, "{} must be 0 or 1, not {}", name, value)
    return value == 1


@jit
def count(x: Array, n: int, offset: int, increment: int, round_up: bool) -> int:
    """n, or its default. In most routines SciPy rounds that down, and so may leave out the last element."""
    if n != ABSENT:
        return max(n, 0)
    require_increment(x.name, increment)
    length = size(x.shape)
    require(0 <= offset <= length, "off{} is {}, but {} has {} elements", x.name, offset, x.name, length)
    if increment == 1:
        return length - offset
    return max((length - offset - 1) // abs(increment) + 1 if round_up else (length - offset) // abs(increment), 0)


@jit
def run(x: Array, n: int, offset: int, increment: int) -> Matrix:
    require_increment(x.name, increment)
    return strided(vector(x), x.name, n, offset, increment)


@jit
def square(a: Array) -> Matrix:
    view: Matrix = matrix(a)
    require(view.rows == view.cols, "{} must be square, but has shape {}", a.name, a.shape)
    return view


@generic
def updated(like: Spec, out: Spec | None, *_: Any) -> Code:
    """`updated(like, out, name, overwrite, shape, cleared)`: the matrix to update. A new one is zeros if `cleared`."""

    def new(like: Array, out: None, name: str, overwrite: int, shape: Shape, cleared: bool) -> Any:
        return (
            zeros(like.device, like.dtype, shape, True, name)
            if cleared
            else allocate(like.device, like.dtype, shape, True, name)
        )

    def checked(like: Array, out: Array, name: str, overwrite: int, shape: Shape, cleared: bool) -> Array:
        result = overwritable(out, overwrite)
        view = matrix(result)
        require((view.rows, view.cols) == shape, "{} has shape {}, but the result has shape {}", name, out.shape, shape)
        return result

    return new if out is None else checked
