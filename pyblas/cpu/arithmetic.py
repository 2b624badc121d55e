"""Operations on single values, written so that LLVM can vectorise the loops around them."""

from typing import Any

from llvmlite import ir
from numba import types

from pyblas.core.views import Matrix, Spec
from pyblas.cpu.elements import load
from pyblas.jit.function import Call, Code, Context, generic, primitive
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
