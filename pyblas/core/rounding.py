"""The arithmetic that must give the same bits on every device, written once for both compilers."""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32, uint32

from pyblas.core.dtypes import DType, scale_type
from pyblas.jit.function import Code


class Dialect(NamedTuple):
    """What differs between the compilers."""

    compile: Code  # makes a function callable from kernels
    multiply: Code  # a real product that is rounded, not fused into a following sum
    saturator: Code | None = None  # `saturator(output)`, if an instruction does that


def scaler(dtype: DType, dialect: Dialect) -> Code:
    """`times(factor, x)` for values of `dtype`."""

    def scale_complex(factor: Any, x: Any) -> Any:
        if factor.imag == 0:  # as a complex product, 2 * (inf + 1j) would have a NaN in it
            return complex(factor.real * x.real, factor.real * x.imag)
        return factor * x

    def scale_integer(factor: Any, x: Any) -> Any:
        return factor * x

    if dtype.is_complex or dtype.is_integer:
        return dialect.compile(scale_complex if dtype.is_complex else scale_integer)
    return dialect.multiply


def output_rule(total: DType, output: DType, dialect: Dialect) -> Code:
    """`rule(alpha, sum, beta, old)`: the value alpha * sum + beta * old that `output` stores.

    A caller that must not read an operand, because its factor is 0, passes 0 in its place.
    """
    scale = scale_type(output)
    times, cast = scaler(scale, dialect), scale.scalar
    drop_imaginary = total.is_complex and not output.is_complex

    def combine(alpha: Any, x: Any, beta: Any, old: Any) -> Any:
        value = times(alpha, cast(x.real if drop_imaginary else x))
        return cast(value + times(beta, cast(old)) if beta != 0 else value)

    combined: Code = dialect.compile(combine)
    if not output.is_8bit:
        return combined
    saturate = saturator(output, dialect)
    return dialect.compile(lambda alpha, x, beta, old: saturate(combined(alpha, x, beta, old)))


def quantised_rule(total: DType, output: DType, dialect: Dialect) -> Code:
    """`rule(sum, k, row, column, bias, zero_c)`: the element of a quantised product that `output` stores.

    `sum` is that of the factors as they are stored. `row` is a's (scale, zero point, sum of the row), and
    `column` is b's. Integers may wrap on the way, since the exact result fits in `total`.
    """
    times, cast = dialect.multiply, total.scalar

    def dequantise(x: Any, k: int, row: Any, column: Any, bias: Any, zero_c: Any) -> Any:
        (scale_a, zero_a, sum_a), (scale_b, zero_b, sum_b) = row, column
        exact = cast(x - np.int64(zero_a) * sum_b - np.int64(zero_b) * (sum_a - k * np.int64(zero_a)))
        return times(times(scale_a, scale_b), float32(exact)) + bias

    value: Code = dialect.compile(dequantise)
    if not output.is_8bit:
        return value
    saturate = saturator(output, dialect)
    return dialect.compile(
        lambda x, k, row, column, bias, zero_c: saturate(value(x, k, row, column, bias, zero_c) + zero_c)
    )


def saturator(output: DType, dialect: Dialect) -> Code:
    """`saturate(value)`: the nearest value of an 8-bit type, with ties to even. NaN gives 0."""
    if dialect.saturator:
        return dialect.saturator(output)
    stored = output.scalar
    low, high = float32(np.iinfo(stored).min), float32(np.iinfo(stored).max)
    rounder = float32(1.5 * 2**23)  # a sum with this has no bits left for a fraction

    def saturate(value: Any) -> Any:
        value = high if value > high else low if value < low else value if value == value else float32(0)
        return stored(np.int32((value + rounder) - rounder))

    return dialect.compile(saturate)


def _from_float16(bits: Any) -> Any:
    # Shifted into place, a float16 is a float32 that is 2^112 too small, even if it is subnormal.
    magnitude = float32(uint32((bits & 0x7FFF) << 13).view(float32) * float32(2.0**112)).view(uint32)
    special = 0x7F800000 if bits & 0x7C00 == 0x7C00 else 0
    return uint32(magnitude | special | (bits & 0x8000) << 16).view(float32)


def _to_float16(value: Any) -> Any:
    bits: Any = np.int64(float32(value).view(uint32))
    sign, magnitude = bits >> 16 & 0x8000, bits & 0x7FFFFFFF
    if magnitude > 0x7F800000:
        return np.uint16(sign | 0x7E00)
    if magnitude < 0x38800000:  # subnormal: in a sum with 0.5, the last bit is worth 2^-24
        return np.uint16(sign | float32(abs(value) + float32(0.5)).view(uint32) & 0xFFFF)
    rounded = magnitude - 0x38000000 + 0xFFF + (magnitude >> 13 & 1) >> 13
    return np.uint16(sign | min(rounded, 0x7C00))


def _from_bfloat16(bits: Any) -> Any:
    return uint32(bits << 16).view(float32)


def _to_bfloat16(value: Any) -> Any:
    bits = np.int64(float32(value).view(uint32))
    return np.uint16(bits + 0x7FFF + (bits >> 16 & 1) >> 16 if value == value else 0x7FC0)


# From 16 bits to float32, and back with rounding to nearest, ties to even.
HALVES: dict[str, tuple[Code, Code]] = {
    "float16": (_from_float16, _to_float16),
    "bfloat16": (_from_bfloat16, _to_bfloat16),
}
