"""Calls on GPU arrays. The first of a kind is recorded, and all are then played from that recording.

Calls are of one kind if they differ only in their addresses, and those are alike in alignment and overlap.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from pyblas.core.dtypes import named
from pyblas.core.quantisation import OUT_OF_RANGE
from pyblas.core.settings import splits_float32
from pyblas.cuda.card import card, timed
from pyblas.cuda.libraries import Layout, Library, library_of
from pyblas.cuda.ptx.memory import CHUNK
from pyblas.cuda.tape import FIRST_ARRAY, play, symbolic
from pyblas.jit.errors import require
from pyblas.routines import profiling
from pyblas.routines.packed import PackedOnGpu
from pyblas.routines.parameters import Kind
from pyblas.routines.recording import Place, Recording, common_library, gpu_operands, record
from pyblas.routines.tensors import mark_written, settled

if TYPE_CHECKING:
    from pyblas.routines.routine import Routine

KINDS_KEPT = 4096
_BY_VALUE, _BY_TEXT, _PACKED = range(1, 4)


@lru_cache(KINDS_KEPT)
def _slot(*key: Hashable) -> list[Any]:
    """A list that holds what is known under that key, if anything is."""
    return []


@cache
def _identifier(kind: type) -> Any:
    """How to tell such arguments apart: an array by its library, and a float by its text, since 0.0 == -0.0."""
    if issubclass(kind, int | str | np.integer | np.bool_ | type | None) or kind.__name__.lower().endswith("dtype"):
        return _BY_VALUE
    if issubclass(kind, float | complex | np.inexact):
        return _BY_TEXT
    return _PACKED if kind is PackedOnGpu else library_of(kind)  # type: ignore[arg-type]


@dataclass(eq=False)
class _Call:
    """A kind of call, apart from overlaps."""

    routine: "Routine"
    arguments: list[tuple[Kind, Any]]  # with None for the operands
    library: Library
    ordinal: int
    layouts: dict[str, Layout]  # in the order in which the caller passes the operands
    windows: list[tuple[int, int, int, int]] = field(init=False)
    usual: Recording | None = None  # for operands that lie apart

    def __post_init__(self) -> None:
        """Operands i and j may overlap if j's address less i's is between the two numbers that follow them."""
        reaches = [layout.reach(named(layout.dtype, name).itemsize) for name, layout in self.layouts.items()]
        self.windows = [(i, j, x[0] - y[1], x[1] - y[0]) for (i, x), (j, y) in combinations(enumerate(reaches), 2)]

    def _recording(self, addresses: Sequence[int], touching: list[int], workspace: bool) -> Recording:
        """Operands that touch others all count from the first of them, so that the front end sees how they lie."""
        slot = _slot(self, workspace, *touching, *[addresses[i] - addresses[touching[0]] for i in touching])
        if not slot:
            bases = [touching[0] if i in touching else i for i in range(len(addresses))]
            places = (
                symbolic(FIRST_ARRAY + i, at - (addresses[i] & -CHUNK)) for i, at in zip(bases, addresses, strict=True)
            )
            operands = dict(zip(self.layouts, zip(self.layouts.values(), places, strict=True), strict=True))
            slot.append(record(self.routine.body, self.arguments, operands, self.ordinal, workspace))
        if workspace and not touching:
            self.usual = slot[0]
        return slot[0]

    def run(self, arrays: list[Any], addresses: list[int], workspace: bool = True) -> Any:
        touching: list[int] = []
        for i, j, low, high in self.windows:
            if low < addresses[j] - addresses[i] < high:
                touching += i, j
        usual, library = workspace and not touching and self.usual, self.library
        tape, allocations, ranges, work, written, result = usual or self._recording(addresses, touching, workspace)
        stream, owners, bases = library.stream(self.ordinal, arrays), arrays[:], [at & -CHUNK for at in addresses]
        for i, name, low, high in ranges:
            values = library.to_host(arrays[i], stream).ravel()
            for at in np.flatnonzero((values < low) | (values > high)):
                require(False, OUT_OF_RANGE, name, low, high, at, values[at])
        for allocation in allocations:
            owners.append(library.empty(self.ordinal, stream, *allocation))
            bases.append(library.address(owners[-1]))
        if profiling.running and work:
            with timed(card(self.ordinal), library.handle(stream)) as seconds:
                played = play(tape, library.handle(stream), bases)
            if played:
                profiling.add_queued(self.routine.__name__, work, seconds)
        else:
            played = play(tape, library.handle(stream), bases)
        if not played:
            return self.run(arrays, addresses, workspace=False)
        for i in written:
            mark_written(arrays[i])
        return self._filled(result, owners, stream)

    def _filled(self, result: Any, owners: list[Any], stream: Any) -> Any:
        if type(result) is not Place:
            return tuple(self._filled(each, owners, stream) for each in result) if type(result) is tuple else result
        array, then = owners[result.index], result.then
        return np.asarray(then(self.library.to_host(array, stream)[()])).item() if then else array


class GpuEntry:
    """A routine's way to the GPU."""

    def __init__(self, routine: "Routine") -> None:
        self.routine = routine

    def _identify(self, args: Sequence[Any], keywords: dict[str, Any]) -> tuple[Any, list[Any], list[int]]:
        """The slot of the call's kind, or None if that cannot be told; its arrays; and their addresses."""
        key, arrays, addresses = [self, splits_float32.value, len(args), *keywords], [], []
        for given in (*args, *keywords.values()) if keywords else args:
            value, how = given, _identifier(type(given))  # type: ignore[arg-type]
            if how == _PACKED:
                value, how = given.array, given.library
            elif how in (_BY_VALUE, _BY_TEXT):
                key += type(value), value if how == _BY_VALUE else repr(value)
                continue
            address, identity = how.identify(value) if how else (0, None)
            if identity is None:
                return None, [], []
            key += identity, address % CHUNK, value is given
            arrays.append(value)
            addresses.append(address)
        return _slot(*key), arrays, addresses

    def repeat(self, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
        """The result of a call of a known kind, or NotImplemented."""
        slot, arrays, addresses = self._identify(args, keywords)
        return slot[0].run(arrays, addresses) if slot else NotImplemented

    def call(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        arguments = self.routine.bound(args, keywords)
        order = [*(kind.name for kind in self.routine.kinds[: len(args)]), *keywords]
        operands = sorted(gpu_operands(arguments), key=lambda operand: order.index(operand[0].name))
        library, ordinal = common_library(operands)
        arrays = [_settled(library, kind, value) for kind, value in operands]
        layouts = {kind.name: library.layout(array) for (kind, _), array in zip(operands, arrays, strict=True)}
        kept = [(kind, None if kind.name in layouts else value) for kind, value in arguments]
        call = _Call(self.routine, kept, library, ordinal, layouts)
        result = call.run(arrays, [layout.address for layout in layouts.values()])
        slot, identified, _ = self._identify(args, keywords)
        if slot == [] and len(identified) == len(arrays):  # a scalar may be a 0-d array, whose value can change
            slot.append(call)
        return result


def _settled(library: Library, kind: Kind, value: Any) -> Any:
    """The caller's own object, if its memory holds what it means."""
    plain = settled(value, kind.name, kind.is_output)
    return plain if library.identify(value)[1] is None else value
