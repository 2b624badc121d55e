"""A kernel: a hashable description that is compiled and cached on first use. And the arguments of kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from numba import types

from pyblas.core.views import Matrix, Tensor, elements
from pyblas.cuda.toolchain import VERSION, Binary, Launch, Target, build
from pyblas.jit import cache as disk
from pyblas.jit.function import Code

WARP = 32


@dataclass(frozen=True)
class Kernel:
    """The fields of a subclass are all that its code depends on.

    Its parameters are scalars and tuples. An address must be a named tuple's field called `address`.
    """

    @property
    def launch(self) -> Launch:
        return Launch()

    @property
    def parameters(self) -> Sequence[types.Type]:
        raise NotImplementedError

    def define(self) -> Code:
        raise NotImplementedError

    def binary(self, target: Target) -> Binary:
        key = self, target, VERSION
        binary = disk.read(key)
        if binary is None:
            binary = build(self.define(), self.parameters, self.launch, target)
            disk.write(key, binary)
        return binary


def integers_type(record: Any) -> types.Type:
    """The Numba type of a named tuple of integers."""
    return types.NamedUniTuple(types.int64, len(record._fields), record)


class View(NamedTuple):
    """A `Matrix` as a kernel's argument."""

    address: int
    rows: int
    cols: int
    row_stride: int
    col_stride: int
    conj: int


class Strided(NamedTuple):
    """A `Tensor` as a kernel's argument, less the shape that it shares with the others."""

    address: int
    strides: tuple[int, ...]


VIEW = integers_type(View)


def view(a: Matrix) -> tuple[int, ...]:
    return a[1:]


def are_aligned(*views: Matrix | Tensor) -> bool:
    """Whether every element lies at a multiple of its size."""
    tensors = (elements(x) if isinstance(x, Matrix) else x for x in views)
    return all(reduce(or_, x.strides, x.address) % x.dtype.itemsize == 0 for x in tensors)


def shape_type(ndim: int) -> types.Type:
    return types.UniTuple(types.int64, ndim)


def strided_type(ndim: int) -> types.Type:
    return types.NamedTuple([types.int64, shape_type(ndim)], Strided)
