"""Running a front end on GPU arrays, in the interpreter and at symbolic addresses, to record what it queues."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pyblas.core.events import Work, latest
from pyblas.core.views import Array
from pyblas.cuda.card import card
from pyblas.cuda.device import Device
from pyblas.cuda.gemm.stacked import Stacked
from pyblas.cuda.gemm.tiny import Tiny
from pyblas.cuda.libraries import Library, library_of
from pyblas.cuda.queue import Allocation, OnHost
from pyblas.jit.errors import Refusal
from pyblas.jit.function import Code
from pyblas.routines.operands import Operand
from pyblas.routines.packed import Packable, PackedOnGpu
from pyblas.routines.parameters import Kind
from pyblas.routines.tensors import is_on_gpu


class Recording(NamedTuple):
    tape: bytes
    allocations: list[Allocation]
    ranges: list[tuple[int, str, int, int]]  # operands whose values must be within bounds
    work: Work | None
    written: list[int]  # operands
    result: Any  # with the place of an array, among the operands and then the allocations, for the array


class Place(NamedTuple):
    index: int  # type: ignore[assignment]
    then: Code | None = None  # what to make of its value on the host, if that is the result


def gpu_operands(arguments: Sequence[tuple[Kind, Any]]) -> list[tuple[Kind, Any]]:
    """The arguments that are arrays, with a packed one as the array that it holds."""
    return [
        (kind, x.array if isinstance(x, PackedOnGpu) and isinstance(kind, Packable) else x)
        for kind, x in arguments
        if kind.is_array(x)
    ]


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


def _applied(function: Code, argument: Any, value: Any) -> Any:
    return function(value, argument)


def _places(result: Any) -> Any:
    if isinstance(result, OnHost):
        return Place(result.array.owner, partial(_applied, result.function, result.argument))
    if isinstance(result, Array):
        return Place(result.owner)
    return tuple(map(_places, result)) if isinstance(result, tuple) else result


def _kernel_name(device: Device) -> str:
    if device.tilings:
        return "{} {}x{}".format(device.tilings[0].instruction, *device.tilings[0].block or ())
    return "tiny" if any(isinstance(kernel, Tiny | Stacked) for kernel in device.kernels) else "gemv"


def record(
    front_end: Code,
    arguments: Sequence[tuple[Kind, Any]],
    operands: Mapping[str, tuple[Any, int]],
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

    latest.work = None
    result = _places(front_end(*[view(kind, value) for kind, value in arguments]))
    ranges = [(names.index(each[0]), *each) for each in device.ranges]
    returned = [each.index for each in (result if type(result) is tuple else [result]) if isinstance(each, Place)]
    outputs = [kind.name for kind, _ in arguments if kind.is_output]
    written = [i for i, name in enumerate(names) if name in outputs or i in returned]
    work = latest.work and latest.work._replace(kernel=latest.work.kernel or _kernel_name(device))
    return Recording(device.recorder.tape(), device.allocations, ranges, work, written, result)
