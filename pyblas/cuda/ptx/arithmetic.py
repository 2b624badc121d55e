"""Products and sums."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import INT8, INT32, DType, sum_type
from pyblas.core.lanes import I32, Value, lane_type
from pyblas.core.rounding import Dialect
from pyblas.cuda.ptx.basics import asm, number_of, operation, parts_of
from pyblas.cuda.toolchain import device_function, intrinsic
from pyblas.jit.function import Code


def word_type(dtype: DType) -> DType:
    """What one `multiply_add` takes: an element's value, or four 8-bit ones."""
    return INT32 if dtype.is_8bit else dtype.value


def zero_tuple(dtype: DType, count: int) -> Code:
    """`zeros()`: so many values."""
    kind = ir.LiteralStructType([lane_type(dtype)] * 2) if dtype.is_complex else lane_type(dtype.value)
    return operation(types.UniTuple(dtype.numba, count), [], lambda _: ir.ArrayType(kind, count)(None))


def negated(builder: ir.IRBuilder, x: Value) -> Value:
    return builder.fsub(x.type(-0.0), x)  # NVVM has no fneg


def multiply_add(builder: ir.IRBuilder, a: DType, b: DType, conj: bool, x: Value, y: Value, z: Value) -> Value:
    """z + x * y for words of the factors a and b. With `conj`, y is conjugated."""
    if a.is_8bit:
        signs = ".".join("s32" if factor == INT8 else "u32" for factor in (a, b))
        return asm(builder, f"dp4a.{signs} $0, $1, $2, $3;", x, y, z, result=I32, pure=True)
    if a.is_integer:
        return builder.add(z, builder.mul(x, y))

    def fma(*args: Value) -> Value:
        kind = lane_type(a.value)
        return builder.call(
            builder.module.declare_intrinsic("llvm.fma", [kind], ir.FunctionType(kind, [kind] * 3)), args
        )

    if not a.is_complex:
        return fma(x, y, z)
    (xr, xi), (yr, yi), (zr, zi) = (parts_of(builder, value) for value in (x, y, z))
    minus_yi = negated(builder, yi)
    yi, minus_yi = (minus_yi, yi) if conj else (yi, minus_yi)
    return number_of(builder, [fma(xi, minus_yi, fma(xr, yr, zr)), fma(xi, yr, fma(xr, yi, zi))])


@cache
def accumulator(a: DType, b: DType, conj: bool, words: bool) -> Code:
    """`accumulate(x, y, sum)`: `multiply_add` of two words, or of two elements."""
    if a.is_8bit and not words:
        a = b = INT32
    kind = sum_type(a).numba
    return operation(kind, [kind] * 3, lambda builder, *values: multiply_add(builder, a, b, conj, *values))


@intrinsic
def _rounded_product(context: Any, x: types.Float, y: types.Float) -> Any:
    text = f"mul.rn.f{x.bitwidth} $0, $1, $2;"  # with a rounding mode, ptxas never fuses it
    return x(x, x), lambda context, builder, _, values: asm(builder, text, *values, result=values[0].type, pure=True)


@cache
def _saturator(output: DType) -> Code:
    def emit(builder: ir.IRBuilder, value: Value) -> Value:
        text = f"cvt.rni.sat.{'s8' if output.native == INT8 else 'u8'}.f32 $0, $1;"
        return builder.trunc(asm(builder, text, value, result=I32, pure=True), ir.IntType(8))

    return operation(output.numba, [types.float32], emit)


DIALECT = Dialect(device_function, _rounded_product, _saturator)
