"""Packing a factor once, for many products."""

from typing import Any

import numpy as np

from pyblas.arrays.arguments import INTERFACE, Factor, InputMatrix, Trans, operand
from pyblas.core.dtypes import dtype_index
from pyblas.core.events import report_work
from pyblas.core.views import Array
from pyblas.jit.function import jit
from pyblas.ops import copies
from pyblas.ops import device as kernels
from pyblas.routines.packed import PackedMatrix, PackedOnGpu
from pyblas.routines.tensors import is_on_gpu


@jit
def _packed(b: InputMatrix, trans: Trans) -> tuple[Any, ...]:
    storage, view = kernels.pack(b.device, copies.native_matrix(b.device, operand(b, trans)))
    report_work("packing", b.dtype, 0, (view.rows, view.cols))
    return storage, dtype_index(b.dtype), view.address, view.rows, view.cols, view.row_stride, view.col_stride


@jit
def _unpacked(b: Factor) -> Array:
    return copies.unpacked(b.device, b)


_pack, _unpack = INTERFACE.routine(_packed, "pack"), INTERFACE.routine(_unpacked, "unpack")


class Packed(PackedMatrix):
    """A matrix in the order that the kernels read. `pack` makes one, and `numpy.asarray` undoes that."""

    __slots__ = ()
    __array_ufunc__ = None  # or `a @ packed` would quietly unpack it for NumPy

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("a packed matrix cannot be read without a copy")
        return np.asarray(_unpack(self), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return pack, (np.asarray(self),)  # another processor has other panels. Stored pickles name `pack` here


def pack(b: Any, trans: bool | str = False) -> Packed | PackedOnGpu:
    """Return a copy of op(b) in the order that the kernels read, to stand for b in many products.

    `gemm`, `qgemm`, `matmul` and `plan` take it. It has `shape`, `ndim`, `dtype` and `nbytes`, and it pickles
    as its plain matrix, which `numpy.asarray` gives back.

    Raises ValueError for a b that is not a matrix or a bad flag, and TypeError for an unsupported dtype.

    >>> weights = pack([[1.0, 2.0], [3.0, 4.0]])
    >>> gemm([[1.0, 1.0]], weights)
    array([[4., 6.]])
    """
    storage, *view = _pack(b, trans)
    return PackedOnGpu(storage, tuple(view[2:4]), tuple(view[4:])) if is_on_gpu(storage) else Packed(storage, view)
