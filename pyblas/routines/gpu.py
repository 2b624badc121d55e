"""Calls on GPU arrays. The first of a kind is recorded, and all are then played from that recording.

Calls are of one kind if they differ only in their addresses, and those are alike in alignment and overlap.
"""

from collections.abc import Hashable, Sequence
from enum import Enum
from functools import cache, lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pyblas.core.dtypes import named
from pyblas.core.settings import splits_float32
from pyblas.cuda.libraries import Layout, Library, library_of
from pyblas.cuda.ptx import CHUNK
from pyblas.cuda.tape import FIRST_ARRAY, play, symbolic
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Kind
from pyblas.routines.recording import Place, Recording, common_library, record
from pyblas.routines.tensors import mark_written, settled

if TYPE_CHECKING:
    from pyblas.routines.routine import Routine

KINDS_KEPT = 4096


@lru_cache(KINDS_KEPT)
def _slot(key: Hashable) -> list[Any]:
    """A list that holds what is known under that key, if anything is."""
    return []


@cache
def _identifier(kind: type) -> Any:
    """For an array, its library. For a scalar, True if equal values are the same, and False if not, as 0.0 and -0.0."""
    if issubclass(kind, int | str | np.integer | np.bool_ | Enum | type(None)):
        return True
    return False if issubclass(kind, float | complex | np.inexact) else library_of(kind)


def _reach(layout: Layout, name: str) -> tuple[int, int]:
    """The offsets of an array's first byte and of the one after its last."""
    reaches = [(extent - 1) * stride for extent, stride in zip(layout.shape, layout.strides, strict=True)]
    return sum(min(each, 0) for each in reaches), sum(max(each, 0) for each in reaches) + named(
        layout.dtype, name
    ).itemsize


class _Call(NamedTuple):
    """A kind of call, apart from overlaps."""

    front_end: Any
    arguments: list[tuple[Kind, Any]]  # with None for the operands
    library: Library
    ordinal: int
    layouts: dict[str, Layout]  # in the order in which the caller passes the operands
    outputs: list[int]
    windows: list[tuple[int, int, int, int]]  # operands i and j may overlap if j's address less i's is in (low, high)

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    def _recording(self, addresses: Sequence[int], touching: set[int], workspace: bool) -> Recording:
        """Operands that touch others all count from the first of them, so that the front end sees how they lie."""
        bases = [min(touching) if i in touching else i for i in range(len(addresses))]
        places = (
            symbolic(FIRST_ARRAY + base, at - (addresses[base] & -CHUNK))
            for base, at in zip(bases, addresses, strict=True)
        )
        operands = dict(zip(self.layouts, zip(self.layouts.values(), places, strict=True), strict=True))
        return record(self.front_end, self.arguments, operands, self.ordinal, workspace)

    def run(self, arrays: list[Any], addresses: list[int], workspace: bool = True) -> Any:
        touching: set[int] = set()
        for i, j, low, high in self.windows:
            if low < addresses[j] - addresses[i] < high:
                touching |= {i, j}
        distances = touching and tuple((i, addresses[i] - addresses[min(touching)]) for i in sorted(touching))
        slot = _slot((self, distances or (), workspace))
        if not slot:
            slot.append(self._recording(addresses, touching, workspace))
        (tape, allocations, _, result), library = slot[0], self.library
        stream, owners, bases = library.stream(self.ordinal, arrays), arrays[:], [at & -CHUNK for at in addresses]
        for allocation in allocations:
            owners.append(library.empty(self.ordinal, stream, *allocation))
            bases.append(library.address(owners[-1]))
        if not play(tape, library.handle(stream), bases):
            return self.run(arrays, addresses, workspace=False)
        for i in self.outputs:
            mark_written(arrays[i])
        return self._filled(result, owners, stream)

    def _filled(self, result: Any, owners: list[Any], stream: Any) -> Any:
        if type(result) is Place:
            array, then = owners[result.index], result.on_host
            return np.asarray(then.function(self.library.item(array, stream), then.argument)).item() if then else array
        return tuple(self._filled(each, owners, stream) for each in result) if type(result) is tuple else result


class GpuEntry:
    """A routine's way to the GPU."""

    def __init__(self, routine: "Routine") -> None:
        self.routine = routine

    def _identify(self, args: Sequence[Any], keywords: dict[str, Any]) -> tuple[Any, list[Any], list[int]]:
        """The slot of the call's kind, or None if that cannot be told; its arrays; and their addresses."""
        key, arrays, addresses = [self, splits_float32.value, len(args), *keywords], [], []
        for value in (*args, *keywords.values()) if keywords else args:
            how = _identifier(type(value))  # type: ignore[arg-type]
            if how is True or how is False:
                key += type(value), value if how else repr(value)
                continue
            address, identity = how.identify(value) if how else (0, None)
            if identity is None:
                return None, [], []
            key += identity, address % CHUNK
            arrays.append(value)
            addresses.append(address)
        return _slot(tuple(key)), arrays, addresses

    def repeat(self, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
        """The result of a call of a known kind, or NotImplemented."""
        slot, arrays, addresses = self._identify(args, keywords)
        return slot[0].run(arrays, addresses) if slot else NotImplemented

    def call(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        arguments = self.routine.bound(args, keywords)
        order = [*(kind.name for kind in self.routine.kinds[: len(args)]), *keywords]
        operands = [(kind, value) for kind, value in arguments if isinstance(kind, Operand) and value is not None]
        library, ordinal = common_library(operands)
        operands.sort(key=lambda operand: order.index(operand[0].name))
        arrays = [value if kind.is_output else settled(value, kind.name, False) for kind, value in operands]
        layouts = {
            kind.name: library.layout(settled(x, kind.name, kind.is_output))
            for (kind, _), x in zip(operands, arrays, strict=True)
        }
        reaches = list(map(_reach, layouts.values(), layouts))
        windows = [(i, j, x[0] - y[1], x[1] - y[0]) for (i, x), (j, y) in combinations(enumerate(reaches), 2)]
        outputs = [i for i, (kind, _) in enumerate(operands) if kind.is_output]
        kept = [(kind, None if kind.name in layouts else value) for kind, value in arguments]
        call = _Call(self.routine.body, kept, library, ordinal, layouts, outputs, windows)
        result = call.run(arrays, [layout.address for layout in layouts.values()])
        slot, identified, _ = self._identify(args, keywords)
        if slot == [] and len(identified) == len(arrays):  # a scalar may be a 0-d array, whose value can change
            slot.append(call)
        return result
