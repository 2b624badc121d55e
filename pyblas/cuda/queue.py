"""One call's hold on a GPU: its context, the caller's stream, and memory from the caller's library."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Self

from pyblas.core.dtypes import DType
from pyblas.core.views import Array, Shape
from pyblas.cuda.kernel import Kernel, checked, launcher
from pyblas.cuda.libraries import Library
from pyblas.cuda.toolchain import Capability, driver


class Card(NamedTuple):
    context: Any
    capability: Capability
    multiprocessors: int


@cache
def card(ordinal: int) -> Card:
    checked(*driver.cuInit(0))
    device = checked(*driver.cuDeviceGet(ordinal))
    major, minor, multiprocessors = (
        checked(*driver.cuDeviceGetAttribute(getattr(driver.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}"), device))
        for name in ("COMPUTE_CAPABILITY_MAJOR", "COMPUTE_CAPABILITY_MINOR", "MULTIPROCESSOR_COUNT")
    )
    return Card(checked(*driver.cuDevicePrimaryCtxRetain(device)), (major, minor), multiprocessors)


class Queue:
    def __init__(self, library: Library, operands: Sequence[Any]) -> None:
        self.library, self.ordinal = library, library.ordinal(operands[0])
        self.card, self.stream = card(self.ordinal), library.stream(self.ordinal, operands)
        self._held: list[Any] = []

    def __enter__(self) -> Self:
        checked(*driver.cuCtxPushCurrent(self.card.context))
        return self

    def __exit__(self, *_: object) -> None:
        checked(*driver.cuCtxPopCurrent())
        self._held.clear()

    def hold(self, array: Any) -> Any:
        """Keep `array` alive until all of the call's kernels are queued."""
        self._held.append(array)
        return array

    def launch(self, kernel: Kernel, blocks: int, *args: Any) -> None:
        launcher(kernel, self.ordinal, self.card.capability)(self.library.handle(self.stream), blocks, args)

    def allocate(self, dtype: DType, shape: Shape, fortran: bool, name: str) -> Array:
        owner = self.hold(self.library.empty(self.ordinal, self.stream, dtype.name, shape, fortran))
        layout = self.library.layout(owner)
        return Array(dtype, layout.address, shape, layout.strides, True, name, owner, self)

    def to_host(self, value: Array) -> Any:
        return self.library.item(value.owner, self.stream)
