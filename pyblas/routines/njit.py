"""Routines in `@njit` code.

A user's function holds no code or address of ours, only a key. On its first call it trades the key
for the address of an *adapter*, which is compiled and cached here like any kernel. So the function
can be cached, and it compiles as quickly as if it called C.
"""

import ctypes
import hashlib
import pickle
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import fold_arguments
from numba.extending import NativeValue, models, register_model, unbox
from numba.np.arrayobj import populate_array

from pyblas.core.events import report_start, report_stop
from pyblas.core.views import Array
from pyblas.jit.cache import FINGERPRINT
from pyblas.jit.compiler import Types, Unit, lower
from pyblas.jit.deferred import emit_address
from pyblas.jit.errors import UNRESOLVED, Refusal, attempt, take_failure
from pyblas.jit.function import Code, Context, describe, jit
from pyblas.jit.library import Symbol, provide
from pyblas.jit.system import c_function, call_address, call_c, callback, map_named, stack, word, words
from pyblas.ops.device import ALLOCATOR, COUNT, FRAME_WORDS, OWNERS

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
def _acquire(array: Array, _: Any) -> None:
    if array.owner:
        call_address(words(_runtime())[_ACQUIRE], array.owner)


def _is_array(view: types.Type) -> bool:
    return getattr(view, "instance_class", None) is Array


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
    return _acquire if _is_array(view) else jit(lambda result, _: None)


def _returned_argument(routine: "Routine", args: Types) -> int | None:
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
    if _returned_argument(routine, args) is not None:
        run = _discarding(run)
    keep, name = _keeper(run.resolve((types.Tuple(args), word)).result), routine.__name__

    def adapt(values: tuple[Any, ...]) -> tuple[int, int, Any]:
        frame = stack(FRAME_WORDS)
        record = words(frame)
        record[ALLOCATOR], record[COUNT] = callback(_allocate), 0
        report_start()
        code, message, result = attempt(run, values, frame)
        report_stop(name, code)
        if not code:
            keep(result, None)
        for i in range(record[COUNT]):
            call_address(words(_runtime())[_RELEASE], record[OWNERS + i])
        return code, message, result

    return lower(adapt, (types.Tuple(args),))


def _adapter(routine: "Routine", args: Types) -> Symbol:
    rtsys.initialize(cpu_target.target_context)
    return provide(f"{routine!r} from Numba({', '.join(map(str, args))})", lambda: _unit(routine, args))


@ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p, ctypes.c_ssize_t, ctypes.c_void_p)
def _record_failure(name: bytes, code: int, message: int) -> int:
    """The address of Numba's record of a failure. Functions cached under any version call this, so it must stay."""
    kind, reason = take_failure(code or UNRESOLVED, message)
    record = _Record(kind, f"{name.decode()}: {reason}")
    return ctypes.addressof(_records.setdefault(record.pickled, record))


class _Record(ctypes.Structure):
    """What Numba makes of a constant exception. Its variable ones deadlock when raised inside `prange`."""

    _fields_ = (
        *(("data", ctypes.c_char_p), ("length", ctypes.c_int), ("digest", ctypes.c_char_p)),
        *(("unwrap", ctypes.c_void_p), ("variables", ctypes.c_int)),
    )

    def __init__(self, kind: type[Exception], message: str) -> None:
        self.pickled = pickle.dumps((kind, (message,), None))
        super().__init__(self.pickled, len(self.pickled), hashlib.sha1(self.pickled).digest())


_records: dict[bytes, _Record] = {}  # Numba takes them to last for ever
llvm.add_symbol("pyblas.record_failure", ctypes.cast(_record_failure, ctypes.c_void_p).value)


def require_version(fingerprint: str) -> Any:
    """Runs while Numba unpickles a cached function. To Numba, an OSError means: compile it again."""
    if fingerprint != FINGERPRINT:
        raise OSError("the function was cached with another version of pyblas")
    return _VERSION


class _Version:
    def __call__(self) -> None:
        """Numba calls what it finds in `reload_init`. The check is done by then."""

    def __reduce__(self) -> tuple[Any, ...]:
        return require_version, (FINGERPRINT,)


_VERSION = _Version()


def _emit_throw(context: Context, builder: ir.IRBuilder, name: str, code: ir.Value, message: ir.Value) -> None:
    label = context.insert_const_string(builder.module, name)
    record = call_c(builder, "pyblas.record_failure", label, code, message, returns=callconv.excinfo_ptr_t)
    convention = context.call_conv
    convention.return_status_propagate(
        builder, convention._get_return_status(builder, callconv.RETCODE_USEREXC, record)
    )


def _result_type(view: types.Type, outputs: Iterator[types.Type], order: str) -> types.Type:
    """A returned array has the type of the next output that was passed, or else is new."""
    if isinstance(view, types.BaseAnonymousTuple):
        return types.Tuple([_result_type(member, outputs, order) for member in view])
    if not _is_array(view):
        return view
    dtype, ndim = describe(view)
    return next(outputs, types.Array(dtype.numba, ndim, order if ndim > 1 else "C"))


def _emit_result(context: Context, builder: ir.IRBuilder, kind: Any, view: ir.Value, given: list[Any]) -> ir.Value:
    """A result with each `Array` as a Numba array. If one is an argument, Python gets that very object back."""
    if isinstance(kind, types.BaseTuple):
        members = zip(kind, cgutils.unpack_tuple(builder, view, len(kind)), strict=True)
        return context.make_tuple(builder, kind, [_emit_result(context, builder, *each, given) for each in members])
    if not isinstance(kind, types.Array):
        return view
    fields = Array(*cgutils.unpack_tuple(builder, view, len(Array._fields)))
    array = context.make_array(kind)(context, builder)
    populate_array(
        array,
        builder.inttoptr(fields.address, array.data.type),
        cgutils.unpack_tuple(builder, fields.shape, kind.ndim),
        cgutils.unpack_tuple(builder, fields.strides, kind.ndim),
        context.get_abi_sizeof(array.data.type.pointee),
        builder.inttoptr(fields.owner, array.meminfo.type),
    )
    for arg, value in given:
        if isinstance(arg, types.Array) and arg.dtype == kind.dtype:
            passed = context.make_array(arg)(context, builder, value)
            array.parent = builder.select(
                builder.icmp_unsigned("==", passed.data, array.data), passed.parent, array.parent
            )
    return array._getvalue()


def _lean(context: Context, builder: ir.IRBuilder, kind: types.Type, value: ir.Value) -> ir.Value:
    """An argument with the fields that no adapter reads left undefined, so that passing them costs nothing."""
    if isinstance(kind, types.Array):
        unread = ["parent", "nitems", "itemsize"] + ["strides"] * (kind.layout == "C")
        for field in map(context.data_model_manager[kind].get_field_position, unread):
            value = builder.insert_value(value, value.type.elements[field](ir.Undefined), field)
    return value


@cache
def _call(routine: "Routine", args: Types) -> tuple[Any, Any]:
    """The signature of a call, and its lowering."""
    outcome = _adapter(routine, args).result
    pairs = zip(routine.kinds, args, strict=False)
    outputs = (arg for kind, arg in pairs if kind.is_output and arg != types.none)
    returned = _returned_argument(routine, args)
    result = _result_type(outcome[2], outputs, routine.interface.order) if returned is None else args[returned]

    def emit(context: Context, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        context.active_code_library._reload_init.add(_VERSION)
        packed = types.Tuple(args)
        adapter = emit_address(context, builder, outcome(packed), _adapter, routine, args)
        answer = cgutils.alloca_once_value(builder, context.get_constant_null(outcome))
        with builder.if_then(cgutils.is_not_null(builder, adapter), likely=True):
            lean = [_lean(context, builder, *each) for each in zip(args, values, strict=True)]
            arguments = [context.make_tuple(builder, packed, lean)]
            builder.store(context.call_conv.call_function(builder, adapter, outcome, [packed], arguments)[1], answer)
        code, message, value = cgutils.unpack_tuple(builder, builder.load(answer), 3)
        failed = builder.or_(cgutils.is_null(builder, adapter), cgutils.is_not_null(builder, code))
        with cgutils.if_unlikely(builder, failed):
            _emit_throw(context, builder, routine.__name__, code, message)
        if returned is not None:
            return impl_ret_borrowed(context, builder, result, values[returned])
        value = builder.select(failed, value.type(None), value)  # inside `try`, the caller goes on and drops it
        return _emit_result(context, builder, result, value, list(zip(args, values, strict=True)))

    cpu_target.target_context.insert_func_defn([(emit, emit, (types.VarArg(types.Any),))])
    return result(*args).replace(pysig=routine.__signature__), emit


class RoutineType(types.Callable, types.Dummy):
    """The Numba type of one routine."""

    def __init__(self, routine: "Routine") -> None:
        super().__init__(repr(routine))
        self.routine = routine

    def get_call_type(self, context: Any, args: Types, keywords: dict[str, types.Type]) -> Any:
        kinds = self.routine.kinds

        def given(index: int, _: Any, arg: types.Type) -> types.Type:
            return kinds[index].passed_as(arg)

        def omitted(index: int, _: Any, default: Any) -> types.Type:
            return given(index, _, types.maybe_literal(default) or context.resolve_value_type(default))

        folded = fold_arguments(self.routine.__signature__, args, keywords, given, omitted, None)
        try:
            return _call(self.routine, folded)[0]
        except Refusal as refusal:
            raise refusal.by(self.routine.__name__) from None

    def get_impl_key(self, signature: Any) -> Any:
        return _call(self.routine, tuple(signature.args))[1]

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True


register_model(RoutineType)(models.OpaqueModel)
unbox(RoutineType)(lambda kind, routine, unboxer: NativeValue(unboxer.context.get_dummy_value()))
