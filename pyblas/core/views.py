"""Views of memory. Strides are signed and count bytes, so any array is a view as it stands.

Offsets, leading dimensions, layouts, transposes and increments all end here: kernels see only
views, and are compiled per dtype, not per layout.
"""

from typing import Any, NamedTuple

from numba import types

from pyblas.core.dtypes import DType
from pyblas.jit.function import Code, describe, generic, jit
from pyblas.jit.system import replaced

Shape = tuple[int, ...]
Steps = tuple[int, int, int]  # in a batch, the bytes from one matrix of a, of b and of c to the next


class Matrix(NamedTuple):
    """A matrix, or the conjugate of one. A vector is a matrix of one column."""

    dtype: DType
    address: int
    rows: int
    cols: int
    row_stride: int
    col_stride: int
    conj: bool


class Tensor(NamedTuple):
    """An array of one dimension or more."""

    dtype: DType
    address: int
    shape: Shape
    strides: Shape


class Array(NamedTuple):
    """An array as a routine receives it: the memory, and whose it is."""

    dtype: DType
    address: int
    shape: Shape
    strides: Shape
    writable: bool
    name: str  # the argument's, for messages
    owner: Any  # what the caller gets if the routine returns this array
    device: Any  # where the call runs and allocates: see `pyblas.ops.device`


class Spec(NamedTuple):
    """What is known of a view at compile time."""

    dtype: DType
    ndim: int


describe.register(tuple, len)  # a shape
describe.register(types.BaseAnonymousTuple, len)
describe.register(Matrix, lambda a: Spec(a.dtype, 2))
describe.register(Tensor, lambda x: Spec(x.dtype, len(x.shape)))
describe.register(Array, lambda x: Spec(x.dtype, len(x.shape)))


@describe.register(types.BaseNamedTuple)
def _describe_type(view: types.NamedTuple) -> Any:
    if view.fields[0] == "memory":  # a `Stored`
        return _describe_type(view[0])
    if view.instance_class not in (Matrix, Tensor, Array):
        return ...
    return Spec(view[0].value, 2 if view.instance_class is Matrix else len(view[2]))


@jit
def ceil_div(count: int, size: int) -> int:
    return (count + size - 1) // size


@jit
def round_up(count: int, size: int) -> int:
    return ceil_div(count, size) * size


@jit
def transposed(a: Matrix) -> Matrix:
    return Matrix(a.dtype, a.address, a.cols, a.rows, a.col_stride, a.row_stride, a.conj)


@jit
def op(a: Matrix, transpose: bool, conjugate: bool) -> Matrix:
    """What BLAS calls op(a)."""
    if transpose:
        a = transposed(a)
    return Matrix(a.dtype, a.address, a.rows, a.cols, a.row_stride, a.col_stride, a.conj != conjugate)


@jit
def conjugated(a: Matrix, conjugate: bool) -> Matrix:
    return op(a, False, conjugate)


@jit
def block(a: Matrix, i: int, j: int, rows: int, cols: int) -> Matrix:
    """a[i : i + rows, j : j + cols]. Like a slice, it stops at the edges of `a`."""
    address = a.address + i * a.row_stride + j * a.col_stride
    rows, cols = min(rows, a.rows - i), min(cols, a.cols - j)
    return Matrix(a.dtype, address, rows, cols, a.row_stride, a.col_stride, a.conj)


@jit
def moved(a: Matrix, offset: int) -> Matrix:
    """The matrix like `a` that starts so many bytes further on."""
    return Matrix(a.dtype, a.address + offset, a.rows, a.cols, a.row_stride, a.col_stride, a.conj)


@jit
def dense(dtype: DType, address: int, rows: int, cols: int) -> Matrix:
    """A row-major matrix with no gaps."""
    return Matrix(dtype, address, rows, cols, cols * dtype.itemsize, dtype.itemsize, False)


@jit
def has_contiguous_rows(a: Matrix) -> bool:
    return a.col_stride == a.dtype.itemsize or a.cols == 1


@generic
def as_tensor(x: Spec) -> Code:
    """An `Array` or a `Tensor` as a `Tensor`. A single element becomes a vector of one."""
    if x.ndim == 0:
        return lambda x: Tensor(x.dtype, x.address, (1,), (0,))
    return lambda x: Tensor(x.dtype, x.address, x.shape, x.strides)


@generic
def as_matrix(x: Spec) -> Code:
    """An `Array` or a `Tensor` of one or two dimensions as a `Matrix`."""
    if x.ndim == 1:
        return lambda x: Matrix(x.dtype, x.address, x.shape[0], 1, x.strides[0], 0, False)
    return lambda x: Matrix(x.dtype, x.address, x.shape[0], x.shape[1], x.strides[0], x.strides[1], False)


@jit
def elements(a: Matrix) -> Tensor:
    """The elements of a matrix as they are stored, unconjugated."""
    return Tensor(a.dtype, a.address, (a.rows, a.cols), (a.row_stride, a.col_stride))


@jit
def reversed_axes(x: Tensor) -> Tensor:
    return Tensor(x.dtype, x.address, x.shape[::-1], x.strides[::-1])


@jit
def size(shape: Shape) -> int:
    count = 1
    for extent in shape + (1,):  # Numba cannot loop over an empty tuple
        count *= extent
    return count


@jit
def row_offset(shape: Shape, strides: Shape, row: int) -> int:
    """The offset of a tensor's `row`-th run along its last axis, counted in C order."""
    offset = 0
    for axis in range(len(shape) - 2, 0, -1):
        rest = row // shape[axis]
        offset += (row - rest * shape[axis]) * strides[axis]
        row = rest
    return offset + row * strides[0]


@jit
def dense_strides(shape: Shape, itemsize: int, fortran: bool) -> Shape:
    extents = strides = shape + (1,)
    step = itemsize
    for i in range(len(extents)):
        axis = i if fortran else len(extents) - 1 - i
        strides = replaced(strides, axis, step)
        step *= extents[axis]
    return strides[:-1]


@jit
def is_dense(x: Tensor, fortran: bool) -> bool:
    """Whether `x` is contiguous in the given order, as NumPy means it."""
    strides = dense_strides(x.shape, x.dtype.itemsize, fortran)
    matches = True
    for axis in range(len(strides)):
        matches &= x.shape[axis] == 1 or x.strides[axis] == strides[axis]
    return matches or size(x.shape) == 0


@jit
def flattened(x: Tensor) -> Tensor:
    """A dense tensor as a vector, in memory order."""
    return Tensor(x.dtype, x.address, (size(x.shape),), (x.dtype.itemsize,))


@generic
def with_axes_of(x: Spec, shape: int) -> Code:
    """`x` with leading axes of length 1, as many as make it as long as `shape`."""
    ones = (1,) * (shape - x.ndim)
    return lambda x, shape: Tensor(x.dtype, x.address, ones + x.shape, ones + x.strides)


@jit
def broadcast(x: Tensor, shape: Shape) -> Tensor:
    """`x` repeated to `shape`, with which it must be compatible."""
    padded = with_axes_of(x, shape)
    strides = padded.strides
    for axis in range(len(shape)):
        if padded.shape[axis] == 1:
            strides = replaced(strides, axis, 0)
    return Tensor(x.dtype, x.address, shape, strides)
