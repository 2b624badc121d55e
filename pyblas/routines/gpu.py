"""Calls on GPU arrays, whose front ends run in the interpreter and queue kernels."""

from collections.abc import Sequence
from typing import Any

from pyblas.core.views import Array
from pyblas.cuda.device import Device
from pyblas.cuda.libraries import library_of
from pyblas.jit.errors import Refusal
from pyblas.jit.function import Code
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Kind
from pyblas.routines.tensors import is_on_gpu, settled


def call_on_gpu(front_end: Code, arguments: Sequence[tuple[Kind, Any]]) -> Any:
    operands = [(kind, value) for kind, value in arguments if isinstance(kind, Operand) and value is not None]
    first, example = next((kind, value) for kind, value in operands if is_on_gpu(value))
    library = library_of(example, first.name)
    for kind, value in operands:
        if not (is_on_gpu(value) and library_of(value, kind.name) is library):
            other = f"{type(value).__module__}.{type(value).__name__}" + " on the host" * (not is_on_gpu(value))
            raise Refusal(TypeError, f"{first.name} is a {library.name} array on a GPU, but {kind.name} is a {other}")
        if (here := library.ordinal(value)) != (there := library.ordinal(example)):
            raise Refusal(ValueError, f"{first.name} is on GPU {there}, but {kind.name} is on GPU {here}")

    def view(kind: Kind, value: Any) -> Any:
        if value is None or not isinstance(kind, Operand):
            return kind.view(kind.plain(value))
        array = device.hold(settled(value, kind.name, kind.is_output))
        name, swapped, address, shape, strides, writable = library.layout(array)
        return kind.cast(
            Array(kind.checked(name, len(shape), swapped), address, shape, strides, writable, kind.name, value, device)
        )

    with Device(library, [value for _, value in operands]) as device:
        result = front_end(*[view(kind, value) for kind, value in arguments])
    return result.owner if isinstance(result, Array) else result
