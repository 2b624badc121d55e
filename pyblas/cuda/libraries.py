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

    def reach(self, itemsize: int) -> tuple[int, int]:
        """The offsets of the first byte and of the one after the last."""
        reaches = [(extent - 1) * stride for extent, stride in zip(self.shape, self.strides, strict=True)]
        return sum(min(each, 0) for each in reaches), sum(max(each, 0) for each in reaches) + itemsize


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
        """The caller's stream, as `empty` and `to_host` take it."""
        raise NotImplementedError

    def handle(self, stream: Any) -> int:
        return stream

    def empty(self, ordinal: int, stream: Any, dtype: str, shape: Shape, fortran: bool) -> Any:
        """A new array. Once it is dropped, its memory must not be reused before the stream is done with it."""
        raise NotImplementedError

    def strided(self, array: Any, shape: Shape, strides: Shape) -> Any:
        """Another view of a dense array's memory."""
        raise NotImplementedError

    def to_host(self, array: Any, stream: Any) -> np.ndarray:
        """A copy, once the stream has reached this point."""
        raise NotImplementedError

    def picklable(self, array: Any) -> Any:
        return array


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

    def strided(self, array: Any, shape: Shape, strides: Shape) -> Any:
        return array.as_strided(shape, [stride // array.element_size() for stride in strides])

    def to_host(self, array: Any, stream: Any) -> np.ndarray:
        host = array.detach().cpu()
        return (host.float() if self.layout(array).dtype == "bfloat16" else host).numpy()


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

    def strided(self, array: Any, shape: Shape, strides: Shape) -> Any:
        return sys.modules["cupy"].ndarray(shape, array.dtype, array.data, strides)

    def to_host(self, array: Any, stream: Any) -> np.ndarray:
        return array.get()


class _OnDevice:
    """It is unpickled as a Numba array."""

    def __init__(self, host: np.ndarray) -> None:
        self.host = host

    def __reduce__(self) -> tuple[Any, ...]:
        return cuda.to_device, (self.host,)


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

    def strided(self, array: Any, shape: Shape, strides: Shape) -> Any:
        return cuda.devicearray.DeviceNDArray(shape, strides, array.dtype, array.stream, array.gpu_data)

    def to_host(self, array: Any, stream: Any) -> np.ndarray:
        """Numba copies only dense arrays, so this takes all the bytes that the array spans."""
        layout = self.layout(array)
        if 0 in layout.shape:
            return np.empty(layout.shape, array.dtype)
        low, high = layout.reach(array.dtype.itemsize)
        interface = {"shape": (high - low,), "typestr": "|u1", "data": (layout.address + low, True), "version": 3}
        host = cuda.from_cuda_array_interface(interface, array).copy_to_host(stream=stream)
        if stream:
            stream.synchronize()
        return np.ndarray(layout.shape, array.dtype, host, -low, layout.strides)

    def picklable(self, array: Any) -> Any:
        return _OnDevice(self.to_host(array, array.stream).copy())


_BY_CLASS = {("torch", "Tensor"): _PyTorch(), ("cupy", "ndarray"): _CuPy(), ("numba", "DeviceNDArrayBase"): _Numba()}


@cache
def library_of(kind: type) -> Library | None:
    """The library that a class of objects belongs to."""
    classes = ((base.__module__.partition(".")[0], base.__name__) for base in kind.__mro__)
    return next((_BY_CLASS[each] for each in classes if each in _BY_CLASS), None)
