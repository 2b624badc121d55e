"""Full, banded and packed matrices as kernels take them."""

from functools import cache
from typing import NamedTuple

from pyblas.core import storage
from pyblas.core.dtypes import DType
from pyblas.core.storage import Stored
from pyblas.cuda.kernel import View, integers_type
from pyblas.cuda.ptx.memory import GLOBAL, reader
from pyblas.cuda.toolchain import device_function, for_kernels
from pyblas.jit.function import Code


class Columns(NamedTuple):
    """A `Stored` as a kernel's argument. Its first three fields are the `column_steps`."""

    address: int
    step: int
    growth: int
    row_stride: int
    conj: int
    rows: int
    cols: int
    below: int
    above: int
    flipped: int


COLUMNS_TYPE = integers_type(Columns)
stored_rows = for_kernels(storage.stored_rows)


def columns(a: Stored) -> Columns:
    return Columns(*storage.column_steps(a), a.memory.row_stride, a.memory.conj, *a[2:])


@device_function
def address_in(a: Columns, i: int, j: int) -> int:
    return a.address + j * a.step + (j * (j + 1) >> 1) * a.growth + i * a.row_stride


@device_function
def address_after(a: Columns, address: int, j: int, count: int) -> int:
    """That of the element `count` columns on from one in column j. It is cheaper, for a constant count."""
    return address + count * (a.step + j * a.growth) + count * (count + 1) // 2 * a.growth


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
    return device_function(lambda a, i, j: conjugate(read(address_in(a, i, j)), a.conj))


@cache
def element_reader(dtype: DType, aligned: bool) -> Code:
    """`element(x, i)`, likewise for a vector."""
    read, conjugate = reader(dtype, GLOBAL, aligned), conjugator(dtype)
    return device_function(lambda x, i: conjugate(read(x.address + i * x.row_stride), x.conj))
