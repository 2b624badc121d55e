"""From pointers, sizes and leading dimensions to views that are known to lie inside their arrays."""

from typing import Annotated, Any

from pyblas.cblas.enums import CblasColMajor, CblasConjTrans, CblasNoTrans, CblasRowMajor
from pyblas.core.increments import spans, strided
from pyblas.core.views import Array, Matrix, as_matrix, as_tensor, flattened, is_dense, op
from pyblas.jit.errors import require
from pyblas.jit.function import jit
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Integer, Scalar

Input = Annotated[Array, Operand()]
Output = Annotated[Array, Operand(is_output=True)]
Value = Annotated[Any, Scalar()]
Int = Annotated[int, Integer()]


@jit
def require_layout(layout: int) -> None:
    message = "layout must be CblasRowMajor (101) or CblasColMajor (102), not {}"
    require(CblasRowMajor <= layout <= CblasColMajor, message, layout)


@jit
def require_trans(name: str, trans: int) -> None:
    message = "{} must be CblasNoTrans (111), CblasTrans (112) or CblasConjTrans (113), not {}"
    require(CblasNoTrans <= trans <= CblasConjTrans, message, name, trans)


@jit
def require_size(name: str, size: int) -> None:
    require(size >= 0, "{} must not be negative, but is {}", name, size)


@jit
def _memory(pointer: Array) -> Matrix:
    x = as_tensor(pointer)
    message = "{} must be contiguous, but has shape {} and strides {}"
    require(is_dense(x, False) or is_dense(x, True), message, pointer.name, x.shape, x.strides)
    return as_matrix(flattened(x))


@jit
def vector(pointer: Array, count: int, offset: int, increment: int) -> Matrix:
    return strided(_memory(pointer), pointer.name, count, offset, increment)


@jit
def matrix(pointer: Array, layout: int, trans: int, rows: int, cols: int, leading: int, offset: int) -> Matrix:
    """op(pointer), which has `rows` x `cols` elements."""
    memory, name, itemsize = _memory(pointer), pointer.name, pointer.dtype.itemsize
    by_columns = (layout == CblasColMajor) == (trans == CblasNoTrans)
    lines, length = (cols, rows) if by_columns else (rows, cols)
    require(leading >= max(length, 1), "ld{} must be at least {}, not {}", name, max(length, 1), leading)
    require(offset >= 0, "off{} must not be negative, but is {}", name, offset)
    fits = lines == 0 or length == 0 or spans(memory.rows - offset, lines, leading, length)
    message = "{} has {} elements, too few for {} runs of {} with ld{} = {} and off{} = {}"
    require(fits, message, name, memory.rows, lines, length, name, leading, name, offset)
    pitch = (leading if lines > 1 else length) * itemsize
    stored = Matrix(memory.dtype, memory.address + offset * itemsize, lines, length, pitch, itemsize, False)
    return op(stored, by_columns, trans == CblasConjTrans)
