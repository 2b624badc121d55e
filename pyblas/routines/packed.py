"""A matrix that was packed ahead of use, and the kind of parameter that takes one."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, models, register_model, typeof_impl, unbox

from pyblas.core.dtypes import NAMES, DType
from pyblas.core.plans import Form
from pyblas.core.views import Array, Shape, dense_strides
from pyblas.jit.function import Call, Code, describe, jit, primitive
from pyblas.jit.system import WORD, address_of, spill, word, words
from pyblas.routines import objects as py
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import ELEMENTS, MISMATCH

_DTYPE, _ADDRESS, _ROWS, _COLS, _ROW_STRIDE, _COL_STRIDE = _RECORD = range(6)  # the words that compiled code reads


class _Recorded:
    __slots__ = ("_record",)  # the only slot, so it follows the object's header

    _record: bytes


class PackedMatrix(_Recorded):
    """A matrix that lies in the array `storage`. `view` is its place in NAMES, address, shape and strides."""

    __slots__ = ("__weakref__", "_storage")
    ndim = 2

    def __init__(self, storage: Any, view: Sequence[int]) -> None:
        self._storage, self._record = storage, np.array(view, np.intp).tobytes()

    def _word(self, index: int) -> int:
        return memoryview(self._record).cast("q")[index]

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(NAMES[self._word(_DTYPE)])

    @property
    def shape(self) -> tuple[int, int]:
        return self._word(_ROWS), self._word(_COLS)

    @property
    def nbytes(self) -> int:
        return int(self._storage.nbytes)

    def __repr__(self) -> str:
        return f"<packed {self.dtype} matrix of shape {self.shape}>"


class PackedOnGpu:
    """A matrix on a GPU, as an `array` of its `library` in the layout that the kernels read fastest."""

    is_cuda, ndim = True, 2
    __array_ufunc__ = None

    def __init__(self, storage: Any, shape: Shape, strides: Shape) -> None:
        from pyblas.cuda.libraries import library_of  # host calls load no CUDA

        library: Any = library_of(type(storage))  # type: ignore[arg-type]
        self.library, self.array, self.shape = library, library.strided(storage, shape, strides), shape
        self.dtype, self.nbytes = storage.dtype, int(storage.nbytes)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        stream = self.library.stream(self.library.ordinal(self.array), [self.array])
        return np.array(self.library.to_host(self.array, stream), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        from pyblas import pack

        return pack, (self.library.picklable(self.array),)

    def __repr__(self) -> str:
        return f"<packed {self.dtype} matrix of shape {self.shape} on a GPU>"


_packed_class = address_of("pyblas.Packed", id(PackedMatrix))
_SLOT, _CONTENT = object.__basicsize__, bytes.__basicsize__ - 1


class PackedType(types.Type):
    """Its Numba type. A value is the address of the record, which lasts as long as the caller's object."""

    def __init__(self, dtype: DType) -> None:
        super().__init__(f"pyblas.Packed({dtype})")
        self.element = dtype


register_model(PackedType)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))
typeof_impl.register(PackedMatrix)(lambda packed, _: PackedType(DType(packed.dtype.name)))


@unbox(PackedType)
def _unbox(kind: PackedType, instance: Any, unboxer: Any) -> NativeValue:
    builder = unboxer.builder
    record = builder.load(cgutils.pointer_add(builder, instance, _SLOT, WORD.as_pointer()))
    return NativeValue(builder.add(record, WORD(_CONTENT)))


_record_of = primitive(lambda kind: Call(word, [kind], lambda context, builder, value: value))


@jit
def _view(dtype: DType, address: int, name: str, frame: int) -> Array:
    record = words(address)
    shape, strides = (record[_ROWS], record[_COLS]), (record[_ROW_STRIDE], record[_COL_STRIDE])
    return Array(dtype, record[_ADDRESS], shape, strides, False, name, 0, frame)


@cache
def _reader(dtype: DType) -> Code:
    index, empty = NAMES.index(dtype.name), (-1,) + (0,) * (len(_RECORD) - 1)

    def read(argument: tuple[int, int], name: str, frame: int, tally: int) -> Array:
        is_packed = py.is_instance(argument[0], _packed_class())
        record = py.field(argument[0], _SLOT) + _CONTENT if is_packed else spill(empty)
        words(tally)[MISMATCH] |= words(record)[_DTYPE] != index
        words(tally)[ELEMENTS] |= words(record)[_ROWS] * words(record)[_COLS]
        return _view(dtype, record, name, frame)

    return jit(read)


class Packable(Operand):
    """An `Operand` for which a `PackedMatrix` may stand. Its view then has a packed dtype."""

    def plain(self, value: Any) -> Any:
        return value if isinstance(value, PackedMatrix) else super().plain(value)

    def form(self, plain: Any) -> Form:
        if isinstance(plain, PackedMatrix):
            dtype = DType(plain.dtype.name).as_packed  # its true strides depend on the processor, and a form must not
            return Form(dtype, plain.shape, dense_strides(plain.shape, dtype.itemsize, False))
        return super().form(plain)

    def reader(self, view_type: types.Type) -> Code:
        dtype = describe(view_type).dtype
        return _reader(dtype) if dtype.packed else super().reader(view_type)

    def converter(self, kind: types.Type) -> Code:
        if not isinstance(kind, PackedType):
            return super().converter(kind)
        dtype = kind.element.as_packed
        return jit(lambda value, name, frame: _view(dtype, _record_of(value), name, frame))
