"""Routines in `@njit` code.

A user's function holds no code or address of ours, only a key. On its first call it trades the key
for the address of an *adapter*, which is compiled and cached here like any kernel. So the function
can be cached, and it compiles as quickly as if it called C.
"""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.registry import cpu_target
from numba.core.typing.templates import fold_arguments
from numba.extending import NativeValue, models, register_model, unbox
from numba.np.arrayobj import populate_array

from pyblas.core.views import Array
from pyblas.jit.cache import FINGERPRINT
from pyblas.jit.compiler import Types
from pyblas.jit.deferred import emit_address
from pyblas.jit.errors import RAISED, Refusal
from pyblas.jit.function import Context, describe
from pyblas.jit.system import WORD
from pyblas.routines.adapter import adapter, returned_argument
from pyblas.routines.exceptions import emit_raise
from pyblas.routines.operands import is_array_type

if TYPE_CHECKING:
    from pyblas.routines.routine import Routine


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


def _result_type(view: types.Type, outputs: Iterator[types.Type], order: str) -> types.Type:
    """A returned array has the type of the next output that was passed, or else is new."""
    if isinstance(view, types.BaseAnonymousTuple):
        return types.Tuple([_result_type(member, outputs, order) for member in view])
    if not is_array_type(view):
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
    outcome = adapter(routine, args).result
    pairs = zip(routine.kinds, args, strict=False)
    outputs = (arg for kind, arg in pairs if kind.is_output and arg != types.none)
    returned = returned_argument(routine, args)
    result = _result_type(outcome[2], outputs, routine.interface.order) if returned is None else args[returned]

    def emit(context: Context, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        context.active_code_library._reload_init.add(_VERSION)
        packed = types.Tuple(args)
        callee, error = emit_address(context, builder, outcome(packed), adapter, routine, args)
        not_found = context.make_tuple(builder, outcome, [WORD(RAISED), error, context.get_constant_null(outcome[2])])
        answer = cgutils.alloca_once_value(builder, not_found)
        with builder.if_then(cgutils.is_not_null(builder, callee), likely=True):
            lean = [_lean(context, builder, *each) for each in zip(args, values, strict=True)]
            arguments = [context.make_tuple(builder, packed, lean)]
            builder.store(context.call_conv.call_function(builder, callee, outcome, [packed], arguments)[1], answer)
        code, message, value = cgutils.unpack_tuple(builder, builder.load(answer), 3)
        failed = cgutils.is_not_null(builder, code)
        with cgutils.if_unlikely(builder, failed):
            emit_raise(context, builder, routine.__name__, code, message)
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
