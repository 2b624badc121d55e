"""The kinds of parameter that take an array."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.dtypes import DType, named, output_types
from pyblas.core.plans import Form
from pyblas.core.views import Array, size
from pyblas.jit.errors import Refusal
from pyblas.jit.function import Call, Code, Context, describe, jit, primitive, text
from pyblas.jit.system import WORD, ints, loader, spill, word, words
from pyblas.ops.copies import copy
from pyblas.routines import objects as py
from pyblas.routines.parameters import ELEMENTS, MISMATCH, Kind, Scalar, read_none
from pyblas.routines.tensors import is_on_gpu, settled


def _shape_type(ndim: int) -> types.Type:
    return types.Tuple([word] * ndim)


def array_type(dtype: DType, ndim: int) -> types.Type:
    shape = _shape_type(ndim)
    return types.NamedTuple([dtype._numba_type_, word, shape, shape, types.boolean, text, word, word], Array)


def is_array_type(view: types.Type) -> bool:
    return getattr(view, "instance_class", None) is Array


@cache
def _array_reader(dtype: DType, ndim: int) -> Code:
    read_shape, swapped, empty = loader(_shape_type(ndim)), dtype.swapped, (0,) * (ndim + 1)

    def read(argument: tuple[int, int], name: str, frame: int, tally: int) -> Array:
        array, scalar_type = argument
        if not py.is_array_of(array, scalar_type, swapped, ndim):
            words(tally)[MISMATCH] = 1
            return Array(dtype, 0, read_shape(spill(empty)), read_shape(spill(empty)), False, name, array, frame)
        shape, strides = read_shape(py.field(array, py.SHAPE)), read_shape(py.field(array, py.STRIDES))
        words(tally)[ELEMENTS] |= size(shape)
        writable = ints(array + py.FLAGS)[0] & py.WRITEABLE != 0
        return Array(dtype, py.field(array, py.DATA), shape, strides, writable, name, array, frame)

    return jit(read)


@primitive
def _view_numba_array(kind: types.Array, *_: types.Type) -> Call:
    result = array_type(DType(str(kind.dtype)), kind.ndim)

    def emit(context: Context, builder: ir.IRBuilder, value: ir.Value, name: ir.Value, frame: ir.Value) -> ir.Value:
        array = context.make_array(kind)(context, builder, value)
        extents, steps = (cgutils.unpack_tuple(builder, items, kind.ndim) for items in (array.shape, array.strides))
        if kind.layout == "C" and kind.ndim:  # its strides follow from its shape, and are not passed
            steps = [*accumulate(extents[:0:-1], builder.mul, initial=WORD(kind.dtype.bitwidth // 8))][::-1]
        shape, strides = (context.make_tuple(builder, result[2], items) for items in (extents, steps))
        address, owner = builder.ptrtoint(array.data, WORD), builder.ptrtoint(array.meminfo, WORD)
        dtype, writable = context.get_constant_null(result[0]), cgutils.bool_t(kind.mutable)
        return context.make_tuple(builder, result, [dtype, address, shape, strides, writable, name, owner, frame])

    return Call(result, (kind, text, word), emit)


@dataclass(frozen=True)
class Operand(Kind):
    """An `Array`, or None if that is the default. A lenient one is cast to the routine's dtype."""

    ndim: int | None = None
    has_axis: bool = False  # whether it needs at least one dimension

    @property
    def required(self) -> DType | None:
        return output_types(self.dtype, self.dtype)[0] if self.dtype and self.is_output else self.dtype

    def checked(self, name: str, ndim: int, swapped: bool = False) -> DType:
        """The dtype of an argument whose elements NumPy calls `name`, if this parameter takes it."""
        dtype = named(name, self.name, swapped)
        if self.required not in (None, dtype.native) and not self.lenient:
            raise Refusal(TypeError, f"{self.name} must have dtype {self.required}, not {name}")
        if self.ndim not in (None, ndim):
            raise Refusal(ValueError, f"{self.name} must be {self.ndim}-dimensional, not {ndim}-dimensional")
        if self.has_axis and ndim == 0:
            raise Refusal(ValueError, f"{self.name} must have at least one dimension, not none")
        return dtype

    def is_array(self, value: Any) -> bool:
        return value is not None

    def cast(self, array: Array) -> Array:
        """An array of a GPU, with the dtype that the front end expects."""
        if self.lenient and array.dtype != self.dtype:
            return copy(array.device, array, self.dtype, True, self.name)
        return array

    def plain(self, value: Any) -> Any:
        if value is None:
            if self.default is not None:
                raise self.refusal("an array", value)
            return None
        try:
            array = self._host_array(value)
        except (TypeError, ValueError, BufferError, RuntimeError, OverflowError) as error:
            wanted = "an array that can be written in place" if self.is_output else "an array of numbers"
            raise Refusal(TypeError, f"{self.name} must be {wanted}, not {type(value).__name__}: {error}") from error
        self.checked(array.dtype.name, array.ndim)
        return array

    def _host_array(self, value: Any) -> np.ndarray:
        dtype: Any = self.dtype and self.dtype.name
        if not isinstance(value, np.ndarray):
            if hasattr(value, "__dlpack__"):
                value = np.from_dlpack(settled(value, self.name, self.is_output))
            elif self.is_output:
                value = np.asarray(memoryview(value))
            else:
                value = np.asarray(value, dtype if isinstance(value, list | tuple) else None)
        return value.astype(dtype, order="F") if self.lenient and value.dtype != dtype else value

    def form(self, plain: Any) -> Form:
        return Form(named(plain.dtype.name, self.name, not plain.dtype.isnative), plain.shape, plain.strides)

    def view_type(self, plain: Any) -> types.Type:
        return types.none if plain is None else array_type(self.form(plain).dtype, len(plain.shape))

    def token(self, plain: Any) -> object:
        return None if plain is None else plain.dtype.type

    def reader(self, view_type: types.Type) -> Code:
        return read_none if view_type == types.none else _array_reader(*describe(view_type))

    def passed_as(self, kind: types.Type) -> types.Type:
        return kind.type if isinstance(kind, types.Optional) else kind

    def converter(self, kind: types.Type) -> Code:
        if kind == types.none and self.default is None:
            return jit(lambda value, name, frame: None)
        if not isinstance(kind, types.Array):
            raise self.refusal("an array", kind)
        dtype = self.dtype
        if self.checked(str(kind.dtype), kind.ndim) == dtype or not self.lenient:
            return _view_numba_array
        return jit(lambda value, name, frame: copy(frame, _view_numba_array(value, name, frame), dtype, True, name))


@dataclass(frozen=True)
class PerLine(Operand):
    """One real value for each row or column: a `Number` for all of them, or an `Array` of up to one dimension."""

    is_whole: bool = False

    @cached_property
    def scalar(self) -> Scalar:
        return Scalar(self.name, self.default)

    def is_scalar(self, value: Any) -> bool:
        """Whether an argument, which is not a GPU array, is one number."""
        return value is not None and not isinstance(value, list | tuple) and getattr(value, "shape", ()) == ()

    def is_array(self, value: Any) -> bool:
        return value is not None and (is_on_gpu(value) or not self.is_scalar(value))

    def checked(self, name: str, ndim: int, swapped: bool = False) -> DType:
        dtype = super().checked(name, ndim, swapped)
        if dtype.is_complex or (self.is_whole and not dtype.is_integer):
            wanted = "integers" if self.is_whole else "real numbers"
            raise Refusal(TypeError, f"{self.name} must hold {wanted}, not {name}")
        if ndim > 1:
            raise Refusal(ValueError, f"{self.name} must be a scalar or a vector, not {ndim}-dimensional")
        return dtype

    def plain(self, value: Any) -> Any:
        return self.scalar.plain(value) if self.is_scalar(value) else super().plain(value)

    def view(self, plain: Any) -> Any:
        return None if plain is None else self.scalar.view(plain)

    def view_type(self, plain: Any) -> types.Type:
        return self.scalar.view_type(plain) if self.is_scalar(plain) else super().view_type(plain)

    def token(self, plain: Any) -> object:
        return None if self.is_scalar(plain) else super().token(plain)

    def reader(self, view_type: types.Type) -> Code:
        return self.scalar.reader(view_type) if describe(view_type) is ... else super().reader(view_type)

    def converter(self, kind: types.Type) -> Code:
        return self.scalar.converter(kind) if isinstance(kind, types.Number) else super().converter(kind)
