"""What one call queues on a GPU: launches, and the memory that they need. It is recorded, not run."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.plans import Tiling
from pyblas.core.views import Array, Matrix, Shape, ceil_div, dense_strides
from pyblas.cuda.card import RESERVED_BYTES, WORKSPACE_BYTES, Card, loaded
from pyblas.cuda.kernel import Kernel
from pyblas.cuda.tape import FIRST_ARRAY, STREAM, WORKSPACE, Address, Recorder, symbolic
from pyblas.cuda.toolchain import TENSOR_MAP_BYTES, Launch

_EARLY_LAUNCH = 6  # CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION


class TensorMap(NamedTuple):
    """A batch of matrices of bytes, which TMA copies by swizzled boxes. What lies past its edges reads as zero."""

    address: int
    extents: tuple[int, int, int]  # bytes in a run, runs in a matrix, matrices
    strides: tuple[int, int]
    box: tuple[int, int]


class Allocation(NamedTuple):
    """An array that the caller's library is to make."""

    dtype: str
    shape: Shape
    fortran: bool


class OnHost(NamedTuple):
    """`function(value, argument)` for the value of a 0-d array, once the GPU has computed it."""

    array: Array
    function: Any
    argument: Any


def _scalars(kind: types.Type, value: Any, name: str = "") -> Iterator[int | bytes]:
    """An argument as Numba flattens it."""
    if isinstance(kind, types.BaseTuple):
        for member in zip(kind, value, getattr(kind, "fields", [""] * len(kind)), strict=True):
            yield from _scalars(*member)
    elif isinstance(kind, types.Complex):
        yield from _scalars(types.UniTuple(kind.underlying_float, 2), (value.real, value.imag))
    elif kind == types.int64:
        yield Address(value) if name == "address" else int(value)
    else:
        yield np.array(value, str(kind)).tobytes()


class Queue:
    """The `owner` of an array is its place in a list of the call's operands, followed by its `allocations`."""

    def __init__(self, card: Card, operands: int, has_workspace: bool) -> None:
        self.card, self.recorder, self._operands = card, Recorder(card), operands
        self.room = WORKSPACE_BYTES if has_workspace and card.pool else 0
        self.allocations: list[Allocation] = []
        self.kernels: list[Kernel] = []
        self.tilings: list[Tiling] = []  # of its products
        self.ranges: list[tuple[str, int, int]] = []

    def allocate(self, dtype: DType, shape: Shape, fortran: bool, name: str) -> Array:
        owner, strides = self._operands + len(self.allocations), dense_strides(shape, dtype.itemsize, fortran)
        self.allocations.append(Allocation(dtype.name, shape, fortran))
        return Array(dtype, symbolic(FIRST_ARRAY + owner), shape, strides, True, name, owner, self)

    def held(self) -> int:
        return len(self.allocations)

    def release(self, kept: int) -> None:
        """The caller's library makes every array before the first launch, so none can go early."""

    def workspace(self, size: int) -> int:
        """The address of so many bytes, `room` at most, which are the caller's until they are asked for again."""
        self.recorder.workspace_bytes = max(self.recorder.workspace_bytes, size)
        return symbolic(WORKSPACE)

    def require_within(self, x: Matrix, low: int, high: int, name: str) -> None:
        """The operand of that name is checked on the host, before each call."""
        self.ranges.append((name, low, high))

    def on_host(self, value: Array, function: Any, argument: Any) -> OnHost:
        return OnHost(value, function, argument)

    def launch(
        self, kernel: Kernel, blocks: int, *args: Any, maps: Sequence[TensorMap] = (), launch: Launch | None = None
    ) -> None:
        """A `launch` is for a kernel whose threads and shared memory depend on its operands."""
        put, launch, target = self.recorder.put, launch or kernel.launch, self.card.target
        pointers = [put(scalar) for scalar in _scalars(types.Tuple(kernel.parameters), args)]
        if maps:
            pointers.append(put(bytes(len(maps) * TENSOR_MAP_BYTES), alignment=TENSOR_MAP_BYTES))
        for i, tensor_map in enumerate(maps):
            self._encode(tensor_map, Address(pointers[-1] + i * TENSOR_MAP_BYTES))
        sizes = struct.pack("7I", blocks, 1, 1, launch.threads, 1, 1, self._shared_bytes(launch, blocks))
        configuration = put(sizes, symbolic(STREAM), put(_EARLY_LAUNCH, 1, bytes(56)), int(target.overlaps_launches))
        self.recorder.call("cuLaunchKernelEx", configuration, loaded(kernel, self.card), put(*pointers))
        self.kernels.append(kernel)

    def _shared_bytes(self, launch: Launch, blocks: int) -> int:
        """The blocks of an early launch would crowd onto the first multiprocessors to come free, unless they cannot."""
        share = ceil_div(blocks, self.card.multiprocessors)
        crowds = (
            self.card.target.overlaps_launches
            and launch.shared_bytes > 4096
            and 1 < 2 * blocks / self.card.multiprocessors <= 8
        )
        return max(launch.shared_bytes, (self.card.shared_bytes + RESERVED_BYTES) // (share + 1) * crowds)

    def _encode(self, tensor_map: TensorMap, at: Address) -> None:
        put, (address, extents, strides, box) = self.recorder.put, tensor_map
        arrays = put(*extents), put(*strides), put(struct.pack("3I", *box, 1)), put(struct.pack("3I", 1, 1, 1))
        of_bytes, rank, no_interleave, swizzle, fetch_128_bytes = 0, 3, 0, {64: 2, 128: 3}[box[0]], 2
        self.recorder.call(
            "cuTensorMapEncodeTiled",
            at,
            of_bytes,
            rank,
            Address(address),
            *arrays,
            no_interleave,
            swizzle,
            fetch_128_bytes,
        )
