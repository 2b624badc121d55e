"""The adapter: compiled code that runs a routine on Numba's values, with memory from Numba's runtime."""

from typing import TYPE_CHECKING, Any

from numba import types
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from pyblas.core.events import report_start, report_stop
from pyblas.core.views import Array
from pyblas.jit.compiler import Types, Unit, lower
from pyblas.jit.control import map_named
from pyblas.jit.errors import attempt
from pyblas.jit.function import Code, jit
from pyblas.jit.library import Symbol, provide
from pyblas.jit.system import c_function, call_address, callback, stack, word, words
from pyblas.ops.device import ALLOCATOR, COUNT, FRAME_WORDS, RELEASER, release
from pyblas.routines.operands import is_array_type

if TYPE_CHECKING:
    from pyblas.routines.routine import Routine

_runtime = c_function("NRT_get_api")
_ALLOCATE, _ACQUIRE, _RELEASE, _DATA = 0, 3, 4, 5  # places in that table of functions


@jit
def _allocate(index: int, ndim: int, shape: int, fortran: int, nbytes: int, address: int) -> int:
    owner: int = call_address(words(_runtime())[_ALLOCATE], nbytes)
    if owner:
        words(address)[0] = call_address(words(_runtime())[_DATA], owner)
    return owner


@jit
def _release(owner: int) -> int:
    return call_address(words(_runtime())[_RELEASE], owner)


@jit
def _acquire(array: Array, _: Any) -> None:
    if array.owner:
        call_address(words(_runtime())[_ACQUIRE], array.owner)


def _discarding(run: Code) -> Code:
    @jit
    def discard(values: tuple[Any, ...], frame: int) -> None:
        run(values, frame)

    return discard


def _keeper(view: types.Type) -> Code:
    """`keep(result, _)`: take a reference to each array in it."""
    if isinstance(view, types.BaseAnonymousTuple):
        keep_each = map_named([_keeper(member) for member in view], [""] * len(view))
        return jit(lambda result, _: keep_each(result))
    return _acquire if is_array_type(view) else jit(lambda result, _: None)


def returned_argument(routine: "Routine", args: Types) -> int | None:
    """The place of the argument that is sure to be the result, if there is one.

    The caller then takes its reference itself, where Numba can cancel that against dropping it.
    """
    outputs = [i for i, kind in enumerate(routine.kinds) if kind.is_output]
    returns_output = routine.interface.returns_outputs and len(outputs) == 1
    return outputs[0] if returns_output and args[outputs[0]] != types.none else None


def _unit(routine: "Routine", args: Types) -> Unit:
    hidden = (None,) * (len(routine.kinds) - len(args))
    padded = args + (types.none,) * len(hidden)
    converters = [kind.converter(arg) for kind, arg in zip(routine.kinds, padded, strict=True)]
    convert, body = map_named(converters, [kind.name for kind in routine.kinds]), routine.body
    run: Any = jit(lambda values, frame: body(*convert(values + hidden, frame)))
    if returned_argument(routine, args) is not None:
        run = _discarding(run)
    keep, name = _keeper(run.resolve((types.Tuple(args), word)).result), routine.__name__

    def adapt(values: tuple[Any, ...]) -> tuple[int, int, Any]:
        frame = stack(FRAME_WORDS)
        record = words(frame)
        record[ALLOCATOR], record[RELEASER], record[COUNT] = callback(_allocate), callback(_release), 0
        report_start()
        code, message, result = attempt(run, values, frame)
        report_stop(name, code)
        if not code:
            keep(result, None)
        release(frame, 0)
        return code, message, result

    return lower(adapt, (types.Tuple(args),))


def adapter(routine: "Routine", args: Types) -> Symbol:
    """`adapt(arguments)`, which gives an error code or 0, the address of a message, and the result."""
    rtsys.initialize(cpu_target.target_context)
    return provide(f"{routine!r} from Numba({', '.join(map(str, args))})", lambda: _unit(routine, args))
