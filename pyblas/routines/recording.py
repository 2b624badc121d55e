"""Running a front end on GPU arrays, in the interpreter and at symbolic addresses, to record what it queues."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyblas.core.views import Array
from pyblas.cuda.card import card
from pyblas.cuda.device import Device
from pyblas.cuda.kernel import Kernel
from pyblas.cuda.libraries import Library, library_of
from pyblas.cuda.queue import Allocation, OnHost
from pyblas.jit.errors import Refusal
from pyblas.jit.function import Code
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Kind
from pyblas.routines.tensors import is_on_gpu


class Recording(NamedTuple):
    tape: bytes
    allocations: list[Allocation]
    kernels: list[Kernel]
    result: Any  # with the place of an array, among the operands and then the allocations, for the array


class Place(NamedTuple):
    index: int  # type: ignore[assignment]
    on_host: OnHost | None = None


def common_library(operands: Sequence[tuple[Kind, Any]]) -> tuple[Library, int]:
    """The library of the operands, and the number of their GPU."""
    first, example = next((kind, value) for kind, value in operands if is_on_gpu(value))
    library = library_of(type(example))  # type: ignore[arg-type]
    if library is None:
        raise Refusal(TypeError, f"on a GPU, {first.name} must be a CuPy, PyTorch or Numba array, not {type(example)}")
    for kind, value in operands:
        if not (is_on_gpu(value) and library_of(type(value)) is library):  # type: ignore[arg-type]
            other = f"{type(value).__module__}.{type(value).__name__}" + " on the host" * (not is_on_gpu(value))
            raise Refusal(TypeError, f"{first.name} is a {library.name} array on a GPU, but {kind.name} is a {other}")
        if (here := library.ordinal(value)) != (there := library.ordinal(example)):
            raise Refusal(ValueError, f"{first.name} is on GPU {there}, but {kind.name} is on GPU {here}")
    return library, library.ordinal(example)


def _places(result: Any) -> Any:
    if isinstance(result, OnHost):
        return Place(result.array.owner, result._replace(array=None))
    if isinstance(result, Array):
        return Place(result.owner)
    return tuple(map(_places, result)) if isinstance(result, tuple) else result


def record(
    front_end: Code,
    arguments: Sequence[tuple[Kind, Any]],
    operands: dict[str, tuple[Any, int]],
    ordinal: int,
    workspace: bool,
) -> Recording:
    """`operands` has the layout and the symbolic address of each, by name."""
    device, names = Device(card(ordinal), len(operands), workspace), list(operands)

    def view(kind: Kind, value: Any) -> Any:
        if not (isinstance(kind, Operand) and kind.name in operands):
            return kind.view(kind.plain(value))
        (name, swapped, _, shape, strides, writable), address = operands[kind.name]
        dtype = kind.checked(name, len(shape), swapped)
        return kind.cast(Array(dtype, address, shape, strides, writable, kind.name, names.index(kind.name), device))

    result = front_end(*[view(kind, value) for kind, value in arguments])
    return Recording(device.recorder.tape(), device.allocations, device.kernels, _places(result))
