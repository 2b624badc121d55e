"""The libraries whose GPU arrays pyblas takes: how each describes, allocates and orders its memory."""

import sys
from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from pyblas.core.views import Shape
from pyblas.cuda.toolchain import cuda
from pyblas.jit.errors import Refusal


class Layout(NamedTuple):
    dtype: str
    swapped: bool
    address: int
    shape: Shape
    strides: Shape
    writable: bool = True


@cache
def _describe(dtype: np.dtype[Any]) -> tuple[str, bool]:
    return dtype.name, not dtype.isnative  # NumPy works the name out anew each time, slowly


class Library:
    name: str

    def ordinal(self, array: Any) -> int:
        raise NotImplementedError

    def layout(self, array: Any) -> Layout:
        raise NotImplementedError

    def address(self, array: Any) -> int:
        return self.layout(array).address

    def identify(self, array: Any) -> tuple[int, Hashable]:
        """Quickly, its address and all else that a call depends on; or None for that, if it is not `settled`."""
        layout = self.layout(array)
        return layout.address, (layout._replace(address=0), self.ordinal(array))

    def stream(self, ordinal: int, operands: Sequence[Any]) -> Any:
        """The caller's stream, as `empty` and `item` take it."""
        raise NotImplementedError

    def handle(self, stream: Any) -> int:
        return stream

    def empty(self, ordinal: int, stream: Any, dtype: str, shape: Shape, fortran: bool) -> Any:
        """A new array. Once it is dropped, its memory must not be reused before the stream is done with it."""
        raise NotImplementedError

    def item(self, array: Any, stream: Any) -> Any:
        return array.item()


class _PyTorch(Library):
    name = "PyTorch"

    def ordinal(self, array: Any) -> int:
        return array.get_device()

    def address(self, array: Any) -> int:
        return array.data_ptr()

    def layout(self, array: Any) -> Layout:
        itemsize = array.element_size()
        strides = tuple([stride * itemsize for stride in array.stride()])
        return Layout(str(array.dtype).removeprefix("torch."), False, array.data_ptr(), tuple(array.shape), strides)

    def identify(self, array: Any) -> tuple[int, Hashable]:
        torch = sys.modules["torch"]
        if not array.is_cuda or array.layout is not torch.strided or array.is_conj() or array.is_neg():
            return 0, None
        refused = array.requires_grad and torch.is_grad_enabled()
        return array.data_ptr(), (array.dtype, array.shape, array.stride(), array.get_device(), refused)

    def stream(self, ordinal: int, operands: Sequence[Any]) -> Any:
        return sys.modules["torch"]._C._cuda_getCurrentRawStream(ordinal)  # the public way takes microseconds

    def empty(self, ordinal: int, stream: Any, dtype: str, shape: Shape, fortran: bool) -> Any:
        torch = sys.modules["torch"]
        if fortran and len(shape) > 1:
            return self.empty(ordinal, stream, dtype, shape[::-1], False).permute(*range(len(shape))[::-1])
        return torch.empty(shape, dtype=getattr(torch, dtype), device=ordinal)


class _CuPy(Library):
    name = "CuPy"

    def ordinal(self, array: Any) -> int:
        return array.data.device_id

    def address(self, array: Any) -> int:
        return array.data.ptr

    def layout(self, array: Any) -> Layout:
        return Layout(*_describe(array.dtype), array.data.ptr, array.shape, array.strides)

    def stream(self, ordinal: int, operands: Sequence[Any]) -> Any:
        return sys.modules["cupy"].cuda.get_current_stream(ordinal).ptr

    def identify(self, array: Any) -> tuple[int, Hashable]:
        data = array.data
        return data.ptr, (array.dtype, array.shape, array.strides, data.device_id)

    def empty(self, ordinal: int, stream: Any, dtype: str, shape: Shape, fortran: bool) -> Any:
        cupy = sys.modules["cupy"]
        with cupy.cuda.Device(ordinal):
            return cupy.empty(shape, dtype, "F" if fortran else "C")


class _Numba(Library):
    """Numba has no current stream: each array carries its own."""

    name = "Numba"

    def ordinal(self, array: Any) -> int:
        return int(array.gpu_data.context.device.id)

    def layout(self, array: Any) -> Layout:
        address, read_only = array.__cuda_array_interface__["data"]
        shape, strides = tuple(map(int, array.shape)), tuple(map(int, array.strides))
        return Layout(*_describe(array.dtype), int(address or 0), shape, strides, not read_only)

    def stream(self, ordinal: int, operands: Sequence[Any]) -> Any:
        streams = {self.handle(array.stream): array.stream for array in operands if self.handle(array.stream)}
        if len(streams) > 1:
            raise Refusal(ValueError, f"the operands belong to {len(streams)} different streams")
        return next(iter(streams.values()), 0)

    def handle(self, stream: Any) -> int:
        return int(stream and stream.__cuda_stream__()[1])

    def empty(self, ordinal: int, stream: Any, dtype: str, shape: Shape, fortran: bool) -> Any:
        with cuda.gpus[ordinal]:
            return cuda.device_array(shape, dtype, order="F" if fortran else "C", stream=stream)

    def item(self, array: Any, stream: Any) -> Any:
        host = array.copy_to_host(stream=stream)
        if stream:
            stream.synchronize()
        return host.item()


_BY_CLASS = {("torch", "Tensor"): _PyTorch(), ("cupy", "ndarray"): _CuPy(), ("numba", "DeviceNDArrayBase"): _Numba()}


@cache
def library_of(kind: type) -> Library | None:
    """The library that a class of objects belongs to."""
    classes = ((base.__module__.partition(".")[0], base.__name__) for base in kind.__mro__)
    return next((_BY_CLASS[each] for each in classes if each in _BY_CLASS), None)
