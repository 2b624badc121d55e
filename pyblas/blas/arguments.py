"""SciPy's conventions: what counts as a matrix or a vector, and when an output is overwritten."""

from typing import Annotated, Any

from pyblas.core.dtypes import DType
from pyblas.core.scalars import Number
from pyblas.core.views import Array, Matrix, Spec, as_matrix, as_tensor, flattened, is_dense, op, size
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops.copies import copy
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Integer, Scalar

Input = Annotated[Array, Operand(lenient=True)]
Output = Annotated[Array | None, Operand(lenient=True)]  # it may be copied, so it may be anything
Value = Annotated[Any, Scalar(lenient=True)]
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
def operand(a: Array, trans: int, name: str) -> Matrix:
    require(0 <= trans <= 2, "{} must be 0, 1 or 2, not {}", name, trans)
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
        return lambda beta, out: Number(0.0, 0.0, 0, beta.name)
    return lambda beta, out: beta
