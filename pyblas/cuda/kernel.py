"""A kernel: a hashable description that is compiled, cached and loaded on first use."""

import ctypes
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from numba import types

from pyblas.core.views import Matrix
from pyblas.cuda.toolchain import VERSION, Binary, Capability, build, driver
from pyblas.jit import cache as disk
from pyblas.jit.function import Code

WARP = 32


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


VIEW = types.NamedUniTuple(types.int64, len(View._fields), View)


def view(a: Matrix) -> tuple[int, ...]:
    return a[1:]


def shape_type(ndim: int) -> types.Type:
    return types.UniTuple(types.int64, ndim)


def strided_type(ndim: int) -> types.Type:
    return types.NamedTuple([types.int64, shape_type(ndim)], Strided)


@dataclass(frozen=True)
class Kernel:
    """The fields of a subclass are all that its code depends on."""

    @property
    def threads(self) -> int:
        return 256

    @property
    def blocks_per_multiprocessor(self) -> int:
        """How many blocks must fit at once, which limits the registers of a thread."""
        return 1

    @property
    def shared_bytes(self) -> int:
        return 0

    @property
    def parameters(self) -> Sequence[types.Type]:
        raise NotImplementedError

    def define(self) -> Code:
        raise NotImplementedError

    def binary(self, capability: Capability) -> Binary:
        key = self, capability, VERSION
        binary = disk.read(key)
        if binary is None:
            binary = build(self.define(), self.parameters, (self.threads, self.blocks_per_multiprocessor), capability)
            disk.write(key, binary)
        return binary


def checked(status: Any, result: Any = None) -> Any:
    """The result of a call to the driver."""
    if status:
        raise RuntimeError(f"the CUDA driver reported {status.name}")
    return result


def _codes(kind: types.Type) -> Iterator[str]:
    """The `struct` codes of a parameter, which Numba flattens to scalars."""
    if isinstance(kind, types.BaseTuple):
        for member in kind:
            yield from _codes(member)
    elif isinstance(kind, types.Complex):
        yield from 2 * [*_codes(kind.underlying_float)]
    elif isinstance(kind, types.Float):
        yield "fd"[kind.bitwidth == 64]
    else:
        yield ("bhiq" if kind.signed else "BHIQ")[kind.bitwidth.bit_length() - 4]


def _scalars(values: Sequence[Any], flat: list[Any]) -> list[Any]:
    for value in values:
        if type(value) is int:
            flat.append(value)
        elif isinstance(value, tuple):
            _scalars(value, flat)
        else:
            flat += (value.real, value.imag) if type(value).__name__.startswith("complex") else (value,)
    return flat


_BUFFER_POINTER, _BUFFER_SIZE = 1, 2  # the driver's tags for arguments that come as one struct


@cache
def launcher(kernel: Kernel, ordinal: int, capability: Capability) -> Code:
    """`launch(stream, blocks, args)` on that GPU, whose context must be current."""
    binary, threads, shared = kernel.binary(capability), kernel.threads, kernel.shared_bytes
    module = checked(*driver.cuModuleLoadData(binary.cubin))
    function = checked(*driver.cuModuleGetFunction(module, binary.name.encode()))
    limit = driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
    checked(*driver.cuFuncSetAttribute(function, limit, shared))
    # One buffer holds the list of tags, then the size of the arguments, then the arguments.
    layout = struct.Struct("6q" + "".join(code for kind in kernel.parameters for code in _codes(kind)))
    buffer_type = ctypes.c_char * layout.size

    def launch(stream: int, blocks: int, args: Sequence[Any]) -> None:
        buffer = buffer_type()
        at = ctypes.addressof(buffer)
        tags = [_BUFFER_POINTER, at + 48, _BUFFER_SIZE, at + 40, 0, layout.size - 48]
        layout.pack_into(buffer, 0, *_scalars(args, tags))
        checked(*driver.cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, shared, stream, 0, at))

    return launch
