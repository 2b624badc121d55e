"""From pointers, sizes and leading dimensions to views that are known to lie inside their arrays."""

from typing import Annotated, Any

from pyblas.cblas.enums import (
    CblasColMajor,
    CblasConjTrans,
    CblasLeft,
    CblasNonUnit,
    CblasNoTrans,
    CblasRowMajor,
    CblasUpper,
)
from pyblas.core.checks import require_increment, require_offset, require_writable
from pyblas.core.increments import spans, strided
from pyblas.core.storage import BANDED, PACKED, Stored, one_sided, packed_length, stored_op, triangle
from pyblas.core.views import Array, Matrix, Spec, Tensor, as_matrix, as_tensor, elements, flattened, is_dense, op, size
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops.copies import copy
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Host, Integer, Scalar

Input = Annotated[Array, Operand()]
Output = Annotated[Array, Operand(is_output=True)]
Value = Annotated[Any, Scalar()]
Precision = Annotated[Any, Host()]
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
def require_size(name: str, value: int) -> None:
    require(value >= 0, "{} must not be negative, but is {}", name, value)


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
    require_offset(name, offset)
    fits = lines == 0 or length == 0 or spans(memory.rows - offset, lines, leading, length)
    message = "{} has {} elements, too few for {} runs of {} with ld{} = {} and off{} = {}"
    require(fits, message, name, memory.rows, lines, length, name, leading, name, offset)
    pitch = (leading if lines > 1 else length) * itemsize
    stored = Matrix(memory.dtype, memory.address + offset * itemsize, lines, length, pitch, itemsize, False)
    return op(stored, by_columns, trans == CblasConjTrans)


@jit
def matrices(pointer: Array, first: Matrix, count: int, stride: int) -> Tensor:
    """`count` matrices of `pointer` that are `stride` elements apart, from `first` on."""
    name, itemsize = pointer.name, pointer.dtype.itemsize
    require(stride >= 0, "stride{} must not be negative, but is {}", name, stride)
    room = size(pointer.shape) - (first.address - pointer.address) // itemsize
    length = ((first.rows - 1) * first.row_stride + (first.cols - 1) * first.col_stride) // itemsize + 1
    is_empty = count == 0 or first.rows == 0 or first.cols == 0
    message = "{} has {} elements, too few for {} matrices with stride{} = {}"
    fits = is_empty or stride == 0 or spans(room, count, stride, length)
    require(fits, message, name, size(pointer.shape), count, name, stride)
    step = stride * itemsize if count > 1 and not is_empty else 0
    shape = count, first.rows, first.cols
    return Tensor(first.dtype, first.address, shape, (step, first.row_stride, first.col_stride))


@jit
def _is_second(name: str, value: int, first: int, choices: str) -> bool:
    require(first <= value <= first + 1, "{} must be {}, not {}", name, choices, value)
    return value != first


@jit
def is_lower(uplo: int) -> bool:
    return _is_second("uplo", uplo, CblasUpper, "CblasUpper (121) or CblasLower (122)")


@jit
def is_unit(diag: int) -> bool:
    return _is_second("diag", diag, CblasNonUnit, "CblasNonUnit (131) or CblasUnit (132)")


@jit
def is_right(side: int) -> bool:
    return _is_second("side", side, CblasLeft, "CblasLeft (141) or CblasRight (142)")


@jit
def written(pointer: Array) -> Array:
    require_writable(pointer)
    return pointer


@jit
def run(pointer: Array, count: int, offset: int, increment: int) -> Matrix:
    """A vector at level 2, where the increment must not be 0."""
    require_increment(pointer.name, increment)
    return vector(pointer, count, offset, increment)


@generic
def native(pointer: Spec) -> Code:
    """A banded or packed input in this processor's byte order."""
    dtype = pointer.dtype.native
    if dtype == pointer.dtype:
        return lambda pointer: pointer
    return lambda pointer: copy(pointer.device, flattened(elements(_memory(pointer))), dtype, False, pointer.name)


@jit
def full_triangle(pointer: Array, layout: int, uplo: int, n: int, leading: int, offset: int) -> Stored:
    require_layout(layout)
    require_size("n", n)
    return triangle(matrix(pointer, layout, CblasNoTrans, n, n, leading, offset), is_lower(uplo))


@jit
def banded(pointer: Array, layout: int, m: int, n: int, below: int, above: int, leading: int, offset: int) -> Stored:
    """The array may end at the last element that lies in the band."""
    memory, name, itemsize, flipped = _memory(pointer), pointer.name, pointer.dtype.itemsize, layout == CblasRowMajor
    message = "ld{} must be more than {} + {}, the diagonals besides the main one, but is {}"
    require(leading > below and leading - below > above, message, name, below, above, leading)
    require_offset(name, offset)
    if flipped:
        m, n, below, above = n, m, above, below
    below, cols = min(below, m), m + above if n - m > above else n
    last = above + min(m - cols, below) + 1
    fits = m == 0 or n == 0 or spans(memory.rows - offset, cols, leading, last)
    message = "{} has {} elements, too few for its band with ld{} = {} and off{} = {}"
    require(fits, message, name, memory.rows, name, leading, name, offset)
    pitch = leading * itemsize if cols > 1 else 0
    band = Matrix(memory.dtype, memory.address + offset * itemsize, below + above + 1, cols, itemsize, pitch, False)
    return Stored(band, BANDED, m, n, below, above, flipped)


@jit
def banded_triangle(pointer: Array, layout: int, uplo: int, n: int, k: int, leading: int, offset: int) -> Stored:
    require_layout(layout)
    require_size("n", n)
    require_size("k", k)
    lower = is_lower(uplo)
    return banded(native(pointer), layout, n, n, k if lower else 0, 0 if lower else k, leading, offset)


@jit
def packed(pointer: Array, layout: int, uplo: int, n: int, offset: int) -> Stored:
    require_layout(layout)
    require_size("n", n)
    memory, flipped = vector(pointer, packed_length(n), offset, 1), layout == CblasRowMajor
    return stored_op(one_sided(memory, PACKED, n, n, is_lower(uplo) != flipped), flipped, False)
