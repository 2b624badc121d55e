"""Python objects and NumPy arrays as compiled code sees them: addresses of C structs."""

import ctypes
import sys
from typing import Any

import numpy as np
from numba import types
from numpy._core._multiarray_umath import _ARRAY_API

from pyblas.core.dtypes import NAMES
from pyblas.jit.function import Code, jit, outlined
from pyblas.jit.interpreter import return_gil, take_gil
from pyblas.jit.system import (
    WORD_BYTES,
    address_of,
    address_of_object,
    address_of_variable,
    c_function,
    call_address,
    chars,
    ints,
    loader,
    words,
)

# Byte offsets. Each struct starts with an object header, whose size depends on the interpreter.
_HEAD = object.__basicsize__
_TYPE, _LENGTH, _ITEMS = _HEAD - WORD_BYTES, _HEAD, tuple.__basicsize__
DATA, NDIM, SHAPE, STRIDES, _BASE, DESCRIPTOR, FLAGS = range(_HEAD, _HEAD + 7 * WORD_BYTES, WORD_BYTES)
_SCALAR_TYPE, _BYTE_ORDER = _HEAD, _HEAD + WORD_BYTES + 2
_SWAPPED = ord(">" if sys.byteorder == "little" else "<")
WRITEABLE = 0x400
_PYARRAY_EMPTY = 184  # its place in NumPy's table of C functions


def _constant(value: object, name: str) -> Code:
    return address_of_object(f"pyblas.{name}", value)


none = _constant(None, "None")
ndarray, python_int, python_float, python_complex, numpy_integer, numpy_floating = (
    _constant(kind, kind.__name__) for kind in (np.ndarray, int, float, complex, np.integer, np.floating)
)

incref, decref, clear_error, error_occurred, call_object = map(
    c_function, ("Py_IncRef", "Py_DecRef", "PyErr_Clear", "PyErr_Occurred", "PyObject_Vectorcall")
)
new_int, new_unsigned, new_float, new_complex = map(
    c_function, ("PyLong_FromLongLong", "PyLong_FromUnsignedLongLong", "PyFloat_FromDouble", "PyComplex_FromDoubles")
)
new_tuple, set_item = c_function("PyTuple_New"), c_function("PyTuple_SetItem", types.int32)
as_int = c_function("PyLong_AsLongLongAndOverflow")
int_bits = c_function("PyLong_AsUnsignedLongLongMask")
as_float, real_part, imag_part = (
    c_function(name, types.float64) for name in ("PyFloat_AsDouble", "PyComplex_RealAsDouble", "PyComplex_ImagAsDouble")
)
release_gil, restore_gil = c_function("PyEval_SaveThread"), c_function("PyEval_RestoreThread")
_python_str, _compare = _constant(str, "str"), c_function("PyUnicode_Compare", types.int32)
_is_subtype = c_function("PyType_IsSubtype", types.int32)


@jit
def field(instance: int, offset: int) -> int:
    return words(instance + offset)[0]


@jit
def is_exactly(instance: int, kind: int) -> bool:
    return field(instance, _TYPE) == kind


@jit
def is_instance(instance: int, kind: int) -> bool:
    return is_exactly(instance, kind) or _is_subtype(field(instance, _TYPE), kind) != 0


# CPython keeps the integers from 0 to 256 in an array. They are most of the flags and small sizes.
_zero, _INT_BYTES = _constant(0, "zero"), id(1) - id(0)
_read_float = loader(types.float64)


@jit
def small_int(instance: int) -> int:
    """The value of one of those integers, or -1 for any other object."""
    distance = instance - _zero()
    return distance // _INT_BYTES if 0 <= distance <= 256 * _INT_BYTES else -1


@jit
def float_value(instance: int) -> float:
    return _read_float(instance + _HEAD)


@jit
def length(items: int) -> int:
    return field(items, _LENGTH)


@jit
def item(items: int, index: int) -> int:
    return words(items + _ITEMS)[index]


@outlined
def _position_of_string(items: int, instance: int) -> int:
    for index in range(length(items) if is_instance(instance, _python_str()) else 0):
        if is_exactly(item(items, index), _python_str()) and _compare(item(items, index), instance) == 0:
            return index
    return -1


@jit
def position(items: int, instance: int) -> int:
    """Where in a tuple this very object is, or else an equal string; or -1."""
    for index in range(length(items)):
        if item(items, index) == instance:
            return index
    return _position_of_string(items, instance)


@jit
def is_array_of(instance: int, scalar_type: int, swapped: bool, ndim: int) -> bool:
    if not is_instance(instance, ndarray()) or ints(instance + NDIM)[0] != ndim:
        return False
    descriptor = field(instance, DESCRIPTOR)
    return field(descriptor, _SCALAR_TYPE) == scalar_type and (chars(descriptor)[_BYTE_ORDER] == _SWAPPED) == swapped


_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
_numpy_api = address_of("pyblas.numpy", _capsule_pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(_ARRAY_API, None))
_descriptors: Any = (ctypes.py_object * len(NAMES))()
_descriptor_table = address_of_variable("pyblas.descriptors", _descriptors)


def learn_dtypes() -> None:
    """Tell `allocate` of the dtypes that NumPy has by now. bfloat16 comes with `ml_dtypes`."""
    for index, name in enumerate(NAMES):
        if name in np.sctypeDict:
            _descriptors[index] = np.dtype(name)


@jit
def allocate(index: int, ndim: int, shape: int, fortran: int, nbytes: int, address: int) -> int:
    """The allocator of a call from Python, as `pyblas.ops.device` describes it."""
    state, descriptor = take_gil(), words(_descriptor_table())[index]
    incref(descriptor)
    array: int = call_address(words(_numpy_api())[_PYARRAY_EMPTY], ndim, shape, descriptor, fortran)
    if array:
        words(address)[0] = field(array, DATA)
    else:
        clear_error()
    return_gil(state)
    return array


@jit
def release(array: int) -> int:
    state = take_gil()
    decref(array)
    return_gil(state)
    return 0
