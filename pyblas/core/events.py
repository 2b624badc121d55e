"""What a call tells the profiler. While none is running, an event costs a load and a branch."""

import ctypes
import threading
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.dtypes import DType
from pyblas.core.views import Shape
from pyblas.jit.constants import ConstantType
from pyblas.jit.function import Call, Code, Context, primitive, primitive_for, text
from pyblas.jit.system import WORD, address_of_variable, call_address, word

START, WORK, KERNEL, STOP = range(4)
MOST_AXES = 4

# The address of `listen(event, address of its words)`, or 0. Strings are C strings that last for ever.
listener = ctypes.c_ssize_t()
_listener = address_of_variable("pyblas.listener", listener)


class Work(NamedTuple):
    """What an operation was asked to do. It takes `weight` real or complex operations per point of `shape`."""

    kernel: str
    dtype: DType
    weight: float
    shape: Shape


latest = threading.local()  # its `work` is the last that was reported in the interpreter, as for a GPU


def _emit(context: Context, builder: ir.IRBuilder, event: int, *values: ir.Value) -> None:
    slot = _listener.resolve(()).emit(context, builder)  # type: ignore[attr-defined]
    address = builder.load_atomic(builder.inttoptr(slot, WORD.as_pointer()), "monotonic", 8)
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, address)):
        cast = (builder.ptrtoint(x, WORD) if x.type.is_pointer else builder.bitcast(x, WORD) for x in values)
        record = builder.ptrtoint(cgutils.alloca_once_value(builder, cgutils.pack_array(builder, [*cast], WORD)), WORD)
        call_address.resolve((word,) * 3).emit(context, builder, address, WORD(event), record)  # type: ignore[attr-defined]


def _reporter(event: int, *kinds: types.Type) -> Code:
    return primitive(lambda *_: Call(types.none, kinds, lambda c, b, *values: _emit(c, b, event, *values)))


# report_start(); report_kernel(name), unless the work named one; report_stop(routine, its error code)
report_start, report_kernel, report_stop = _reporter(START), _reporter(KERNEL, text), _reporter(STOP, text, word)


def _remember(*work: Any) -> None:
    latest.work = Work(*work)


@primitive_for(_remember)
def report_work(kernel: types.Type, dtype: ConstantType, weight: types.Type, shape: types.BaseTuple) -> Call:
    """The fields of a `Work`. If the kernel is "", it names itself."""

    def emit(context: Context, builder: ir.IRBuilder, name: Any, _: Any, operations: Any, sizes: Any) -> None:
        element = context.insert_const_string(builder.module, dtype.value.name)
        padded = [*cgutils.unpack_tuple(builder, sizes), *[WORD(-1)] * (MOST_AXES - len(shape))]
        _emit(context, builder, WORK, name, element, operations, *padded)

    return Call(types.none, (text, dtype, types.float64, types.UniTuple(word, len(shape))), emit)
