"""Element types, and the types in which products of them are summed and stored."""

from dataclasses import dataclass
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr

from pyblas.jit.constants import Constant, ConstantType
from pyblas.jit.errors import Refusal
from pyblas.jit.function import Context, generic

NAMES = (
    *("float32", "float64", "complex64", "complex128", "float16", "bfloat16"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)


@dataclass(frozen=True)
class DType(Constant):
    """An element type. Unlike NumPy's and Numba's, it covers bfloat16 and both byte orders."""

    name: str
    swapped: bool = False
    packed: bool = False  # whether the elements lie in the CPU's panels, where strides find only the corners

    def __repr__(self) -> str:
        return "byte-swapped " * self.swapped + "packed " * self.packed + self.name

    @cached_property
    def is_half(self) -> bool:
        return self.name.endswith("float16")

    @cached_property
    def itemsize(self) -> int:
        return 2 if self.is_half else np.dtype(self.name).itemsize

    @cached_property
    def is_complex(self) -> bool:
        return self.name.startswith("complex")

    @cached_property
    def is_integer(self) -> bool:
        return "int" in self.name

    @cached_property
    def is_8bit(self) -> bool:
        return self.itemsize == 1

    @cached_property
    def native(self) -> "DType":
        return DType(self.name)

    @cached_property
    def as_packed(self) -> "DType":
        return DType(self.name, packed=True)

    @cached_property
    def value(self) -> "DType":
        """The type of an element once it is in a register."""
        return FLOAT32 if self.is_half else self.native

    @property
    def parts(self) -> int:
        """The real numbers in an element."""
        return 2 if self.is_complex else 1

    @cached_property
    def real(self) -> "DType":
        return DType(f"float{4 * self.itemsize}") if self.is_complex else self.value

    @cached_property
    def scalar(self) -> Any:
        """The NumPy class of an element's value, which compiled code can use as a cast."""
        return np.dtype(self.value.name).type

    @cached_property
    def numba(self) -> types.Type:
        return getattr(types, self.value.name)

    @cached_property
    def stored(self) -> types.Type:
        """The Numba type of an element in memory. Numba has no 16-bit floats, so those are bits."""
        return types.uint16 if self.is_half else self.numba


FLOAT32, FLOAT64, COMPLEX64, COMPLEX128 = map(DType, NAMES[:4])
INT8, UINT8, INT32, UINT32, INT64 = map(DType, ("int8", "uint8", "int32", "uint32", "int64"))
PRECISIONS = {"s": FLOAT32, "d": FLOAT64, "c": COMPLEX64, "z": COMPLEX128}


@infer_getattr
class _Attributes(AttributeTemplate):
    key = ConstantType

    def resolve_itemsize(self, _: ConstantType) -> types.Type:
        return types.intp


@lower_getattr(ConstantType, "itemsize")
def _itemsize(context: Context, builder: ir.IRBuilder, kind: ConstantType, _: Any) -> ir.Value:
    return context.get_constant(types.intp, kind.value.itemsize)


@cache
def named(name: str, argument: str, swapped: bool = False) -> DType:
    """The dtype that NumPy calls `name`, or a refusal of `argument`."""
    if name not in NAMES:
        raise Refusal(TypeError, f"{argument} must hold floats, complex numbers or integers, not {name}")
    return DType(name, swapped)


@generic
def dtype_index(dtype: DType) -> int:
    """Its place in `NAMES`."""
    return NAMES.index(dtype.name)


def promoted(a: DType, b: DType) -> DType:
    """NumPy's promotion, except that int16 becomes int32."""
    if a.name == b.name:
        name = a.name
    elif {a.name, b.name} == {"float16", "bfloat16"}:
        name = "float32"
    else:
        # bfloat16 promotes as float16 does: each holds any 8-bit integer, and no 16-bit one.
        half = a.name if a.is_half else b.name
        common = np.promote_types(*("float16" if t.is_half else t.name for t in (a, b))).name
        name = half if common == "float16" else common
    return INT32 if name == "int16" else DType(name)


def float_type(*dtypes: DType) -> DType:
    """The type in which routines other than products work on these."""
    common = reduce(promoted, dtypes).value
    return FLOAT64 if common.is_integer else common


def factor_types(a: DType, b: DType) -> tuple[DType, DType]:
    """The types in which kernels take the two factors of a product."""
    if a.is_8bit and b.is_8bit:
        return a.native, b.native
    if a.is_half and a.name == b.name:
        return a.native, b.native
    common = promoted(a, b).value
    return (UINT32, UINT32) if common.name == "uint16" else (common, common)


def operand_types(a: DType, b: DType) -> tuple[DType, DType]:
    """`factor_types`, but a packed b stays as it is if its panels suit them."""
    (left, right), own = factor_types(a, b), factor_types(b, b)[1]
    suits = b.packed and sum_type(right) == sum_type(own) and right.is_8bit == b.is_8bit
    return left, b if suits else right


def sum_type(factor: DType) -> DType:
    """The type in which a kernel adds up products."""
    return INT32 if factor.is_8bit else factor.value


def total_type(factor: DType) -> DType:
    """The type in which partial sums are gathered, so that a long sum stays exact or keeps growing."""
    return INT64 if factor.is_8bit else {FLOAT32: FLOAT64, COMPLEX64: COMPLEX128}.get(factor.value, factor)


def output_types(a: DType, b: DType) -> tuple[DType, ...]:
    """The types in which a product can be stored, the default first."""
    if a.is_8bit and b.is_8bit:
        return INT32, INT64, FLOAT32, INT8, UINT8
    common = promoted(a, b)
    return (common, FLOAT32) if common.is_half else (common,)


def scale_type(output: DType) -> DType:
    """The type of alpha and beta."""
    return FLOAT32 if output.is_8bit else output.value


def largest_product(a: DType, b: DType) -> int:
    """The largest magnitude of the product of two 8-bit values."""
    return (128 if a.native == INT8 else 255) * (128 if b.native == INT8 else 255)
