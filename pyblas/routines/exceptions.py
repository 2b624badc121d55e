"""Raising a routine's failure in a user's `@njit` function."""

import ctypes
import hashlib
import pickle
import threading

from llvmlite import ir
from numba.core import callconv, cgutils, serialize

from pyblas.jit.errors import RAISED, take_failure
from pyblas.jit.function import Context
from pyblas.jit.interpreter import python_call
from pyblas.jit.system import WORD


class _Record(ctypes.Structure):
    """What Numba makes of a constant exception. Its variable ones deadlock when raised inside `prange`."""

    _fields_ = (
        *(("data", ctypes.c_char_p), ("length", ctypes.c_int), ("digest", ctypes.c_char_p)),
        *(("unwrap", ctypes.c_void_p), ("variables", ctypes.c_int)),
    )

    def __init__(self, error: BaseException) -> None:
        pickled = pickle.dumps((type(error), error.args, None))
        digest = hashlib.sha1(pickled).digest()
        super().__init__(pickled, len(pickled), digest)
        self.key = ctypes.c_void_p.from_buffer(self).value, digest  # under which Numba keeps what it unpickles


_latest: dict[int, _Record] = {}  # by thread. Numba has read a record by the time that its thread fails again


def _record_failure(name: int, code: int, message: int) -> int:
    record, thread = _Record(take_failure(ctypes.string_at(name).decode(), code, message)), threading.get_ident()
    if thread in _latest:
        serialize._unpickled_memo.pop(_latest[thread].key, None)
    _latest[thread] = record
    return ctypes.addressof(record)


_emit_record = python_call("pyblas.record", _record_failure)


def emit_raise(context: Context, builder: ir.IRBuilder, name: str, code: ir.Value, message: ir.Value) -> None:
    """Leave the function with that failure of the routine `name`; or inside `try`, go on to its handler."""
    label, convention = context.insert_const_string(builder.module, name), context.call_conv
    first, error = _emit_record(context, builder, label, code, message)
    slot = cgutils.alloca_once_value(builder, first)
    with builder.if_then(cgutils.is_not_null(builder, error)):  # Ctrl-C, as a rule, which takes the failure's place
        builder.store(_emit_record(context, builder, label, WORD(RAISED), error)[0], slot)
    record = builder.inttoptr(builder.load(slot), callconv.excinfo_ptr_t)
    last_resort = context.get_python_api(builder).serialize_object((SystemError, ("pyblas: a call failed",), None))
    record = builder.select(cgutils.is_null(builder, record), last_resort, record)
    status = convention._get_return_status(builder, callconv.RETCODE_USEREXC, record)
    convention.return_status_propagate(builder, status)
