"""Setting every element of an array."""

from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.views import Array, Shape, Tensor, as_tensor, flattened, is_dense, size
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import device as kernels


@jit
def fill(device: Any, x: Tensor, value: Any) -> None:
    if size(x.shape) == 0:
        return
    if is_dense(x, False) or is_dense(x, True):
        kernels.fill(device, flattened(x), value)
    else:
        kernels.fill(device, x, value)


@generic
def zeros(device: Any, dtype: DType, *_: Any) -> Code:
    """`zeros(device, dtype, shape, fortran, name)`: a new array of zeros."""
    zero = dtype.scalar(0)

    def allocate(device: Any, dtype: DType, shape: Shape, fortran: bool, name: str) -> Array:
        new: Array = kernels.allocate(device, dtype, shape, fortran, name)
        fill(device, flattened(as_tensor(new)), zero)
        return new

    return allocate
