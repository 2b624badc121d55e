"""Operations on single values."""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.rules import divider, inverter, reciprocal
from pyblas.core.views import Matrix, Spec
from pyblas.cpu.elements import load
from pyblas.jit.function import Call, Code, Context, generic, jit, primitive
from pyblas.jit.system import call_c


@primitive
def multiply_add(x: types.Number, *_: types.Number) -> Call:
    """x * y + z, fused where the processor can."""

    def emit(context: Context, builder: ir.IRBuilder, *values: ir.Value) -> ir.Value:
        def fused(*args: ir.Value) -> ir.Value:
            return call_c(builder, f"llvm.fmuladd.{args[0].type.intrinsic_name}", *args, returns=args[0].type)

        if isinstance(x, types.Float):
            return fused(*values)
        (xr, xi), (yr, yi), (zr, zi) = ([builder.extract_value(value, i) for i in range(2)] for value in values)
        parts = fused(builder.fneg(xi), yi, fused(xr, yr, zr)), fused(xi, yr, fused(xr, yi, zi))
        return context.make_tuple(builder, x, parts)

    return Call(x, (x, x, x), emit)


@generic
def element(a: Spec, offset: int) -> Code:
    """The value at so many bytes into a matrix, conjugated if the matrix is."""
    if not a.dtype.is_complex:
        return lambda a, offset: load(a.dtype, a.address, offset)
    real = a.dtype.real.scalar

    def read(a: Matrix, offset: int) -> Any:
        value = load(a.dtype, a.address, offset)
        return complex(value.real, value.imag * real(-1 if a.conj else 1))

    return read


@cache
def _is_moderate(dtype: DType) -> Code:
    """Whether a divisor is not real, and has a reciprocal that is far from overflow and underflow."""
    least = np.sqrt(np.finfo(dtype.real.scalar).tiny)
    most = 1 / least
    return jit(lambda z: z.imag != 0 and least < z.real * z.real + z.imag * z.imag < most)


@cache
def quick_inverter(dtype: DType) -> Code:
    """`inverter`, with a scale of 1 for a moderate divisor."""
    invert, is_moderate, one = inverter(dtype), _is_moderate(dtype), dtype.real.scalar(1)
    if not dtype.is_complex:
        return invert
    return jit(lambda z: (reciprocal(z.real, z.imag), one) if is_moderate(z) else invert(z))


@cache
def quick_divider(dtype: DType) -> Code:
    """`divider`, where x waits for no division by a moderate divisor."""
    divide, is_moderate = divider(dtype), _is_moderate(dtype)
    if not dtype.is_complex:
        return divide
    return jit(lambda x, z: reciprocal(z.real, z.imag) * x if is_moderate(z) else divide(x, z))
