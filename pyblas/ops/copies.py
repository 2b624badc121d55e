"""Copies of operands that kernels cannot use as they are."""

from typing import Any

from pyblas.core.dtypes import DType, scale_type
from pyblas.core.overlap import may_share
from pyblas.core.views import Array, Matrix, Spec, Tensor, as_matrix, as_tensor, elements, op, size
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import device as kernels


@generic
def unpacked(device: Any, b: Spec) -> Code:
    """An `Array` or a `Tensor` with a packed dtype, as a new array."""
    dtype = b.dtype.native

    def unpack(device: Any, b: Tensor) -> Array:
        new: Array = kernels.allocate(device, dtype, b.shape, False, "the unpacked matrix")
        kernels.unpack(device, as_matrix(b), as_matrix(new))
        return new

    return unpack


@generic
def copy(device: Any, x: Spec, dtype: DType, *_: Any) -> Code:
    """`copy(device, x, dtype, fortran, name)`: an `Array` or a `Tensor` as a new array of that dtype."""
    one, zero = map(scale_type(dtype).scalar, (1, 0))

    def convert(device: Any, x: Tensor, dtype: DType, fortran: bool, name: str) -> Array:
        new: Array = kernels.allocate(device, dtype, x.shape, fortran, name)
        if size(x.shape):
            kernels.update(device, one, as_tensor(x), zero, as_tensor(new))
        return new

    def unpack(device: Any, x: Tensor, dtype: DType, fortran: bool, name: str) -> Array:
        return copy(device, unpacked(device, x), dtype, fortran, name)

    def unpack_only(device: Any, x: Tensor, dtype: DType, fortran: bool, name: str) -> Array:
        return unpacked(device, x)

    return convert if not x.dtype.packed else unpack_only if dtype == x.dtype.native else unpack


@generic
def usable(device: Any, x: Spec, dtype: DType, overlaps: Any) -> Code:
    """The tensor x in `dtype`: a copy if it has another, or if it `overlaps` the output."""

    @jit
    def copied(device: Any, x: Tensor, dtype: DType, overlaps: bool) -> Tensor:
        fortran = abs(x.strides[0]) < abs(x.strides[-1])
        return as_tensor(copy(device, x, dtype, fortran, "a copy of an operand"))

    if x.dtype != dtype:
        return copied
    if dtype.packed:  # it owns its memory, so nothing overlaps it
        return lambda device, x, dtype, overlaps: x
    return lambda device, x, dtype, overlaps: copied(device, x, dtype, True) if overlaps else x


@jit
def usable_matrix(device: Any, a: Matrix, dtype: DType, overlaps: bool) -> Matrix:
    return op(as_matrix(usable(device, elements(a), dtype, overlaps)), False, a.conj)


@generic
def native_matrix(device: Any, a: Spec) -> Code:
    """`a` in this processor's byte order, and not packed."""
    dtype = a.dtype.native
    return lambda device, a: usable_matrix(device, a, dtype, False)


@jit
def contiguous_vector(device: Any, x: Matrix, dtype: DType, overlaps: bool) -> Matrix:
    return usable_matrix(device, x, dtype, overlaps or (x.rows > 1 and x.row_stride != dtype.itemsize))


@generic
def write_back(device: Any, work: Spec, out: Spec) -> Code:
    """Put a result in `out`, unless that is where it was computed."""
    one, zero = map(scale_type(out.dtype).scalar, (1, 0))

    def write(device: Any, work: Matrix, out: Matrix) -> None:
        if work.address != out.address:
            kernels.update(device, one, elements(work), zero, elements(out))

    return write


@jit
def conflicts(x: Matrix, out: Matrix) -> bool:
    """Whether writing `out` element by element could change elements of `x` before they are read."""
    same = x.address == out.address and x.row_stride == out.row_stride and x.dtype.itemsize == out.dtype.itemsize
    return not (same and (x.cols == 1 or x.col_stride == out.col_stride)) and may_share(x, out)
