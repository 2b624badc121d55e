"""Full, banded and packed matrices as kernels take them."""

from functools import cache
from typing import Any

from numba import types

from pyblas.core import storage
from pyblas.core.dtypes import DType
from pyblas.core.storage import Stored
from pyblas.cuda.kernel import VIEW, View, view
from pyblas.cuda.ptx import GLOBAL, reader
from pyblas.cuda.toolchain import device_function, for_kernels
from pyblas.jit.function import Code

STORED = types.NamedTuple([VIEW, *[types.int64] * 6], Stored)
address_in, stored_rows = for_kernels(storage.address_in), for_kernels(storage.stored_rows)


def stored(a: Stored) -> tuple[Any, ...]:
    return view(a.memory), *a[1:]


def vector(address: int, length: int, dtype: DType) -> View:
    return View(address, length, 1, dtype.itemsize, 0, 0)


@cache
def conjugator(dtype: DType) -> Code:
    """`conjugate(x, condition)`"""
    return device_function((lambda x, flip: x.conjugate() if flip else x) if dtype.is_complex else (lambda x, flip: x))


@cache
def entry_reader(dtype: DType, aligned: bool) -> Code:
    """`entry(a, i, j)`: a stored element, conjugated if the matrix is."""
    read, conjugate = reader(dtype, GLOBAL, aligned), conjugator(dtype)
    return device_function(lambda a, i, j: conjugate(read(address_in(a, i, j)), a.memory.conj))


@cache
def element_reader(dtype: DType, aligned: bool) -> Code:
    """`element(x, i)`, likewise for a vector."""
    read, conjugate = reader(dtype, GLOBAL, aligned), conjugator(dtype)
    return device_function(lambda x, i: conjugate(read(x.address + i * x.row_stride), x.conj))
