"""Scalar arguments, from what the caller gave to what a kernel takes."""

from typing import Any, NamedTuple

import numpy as np

from pyblas.core.dtypes import DType
from pyblas.jit.errors import require, require_type
from pyblas.jit.function import Code, describe, generic, jit


class Number(NamedTuple):
    """Any scalar. `bits` is its whole part modulo 2^64, which `real` may hold only roughly."""

    real: float
    imag: float
    bits: int
    name: str


describe.register(Number, lambda _: ...)


@jit
def inexact(real: float, imag: float, name: str) -> Number:
    """A float or a complex number as a `Number`."""
    bits = 0
    if -(2.0**63) <= real < 2.0**64:
        bits = int(real if real < 2.0**63 else real - 2.0**64)
    return Number(real, imag, bits, name)


@generic
def scalar(number: Number, dtype: DType) -> Code:
    """`number` as a value of `dtype`, which must be able to hold it."""
    cast = dtype.scalar
    if dtype.is_complex:
        return lambda number, dtype: cast(complex(number.real, number.imag))
    is_integer = dtype.is_integer

    def convert(number: Number, dtype: DType) -> Any:
        real, imag, bits, name = number
        require_type(imag == 0, "{} must be real for {}, but its imaginary part is {}", name, dtype, imag)
        if not is_integer:
            return cast(real)
        value = cast(np.int64(bits))
        require(np.float64(value) == real, "{} must be a whole number that {} can hold, not {}", name, dtype, real)
        return value

    return convert


@jit
def real_part(number: Number) -> Number:
    return Number(number.real, 0.0, number.bits, number.name)


@jit
def checked_real(number: Number) -> Number:
    require_type(number.imag == 0, "{} must be real, but its imaginary part is {}", number.name, number.imag)
    return number


@jit
def constant(value: int, name: str) -> Number:
    return Number(float(value), 0.0, value, name)
