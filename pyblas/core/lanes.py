"""Elements as LLVM sees them, on any device."""

from typing import Any

from llvmlite import ir

from pyblas.core.dtypes import DType
from pyblas.jit.system import call_c

I32 = ir.IntType(32)
Value = Any


def lane_type(dtype: DType) -> ir.Type:
    """The type of a lane of a vector. A complex number takes two, and a 16-bit float is its bits."""
    if dtype.is_integer or dtype.is_half:
        return ir.IntType(8 * dtype.itemsize)
    return ir.FloatType() if dtype.real.itemsize == 4 else ir.DoubleType()


def vector_type(dtype: DType, count: int) -> ir.VectorType:
    return ir.VectorType(lane_type(dtype), 2 * count if dtype.is_complex else count)


def reordered(builder: ir.IRBuilder, lane: Value, dtype: DType) -> Value:
    """A lane on its way between the byte order of `dtype` and that of the processor."""
    if not dtype.swapped:
        return lane
    bits = ir.IntType(8 * dtype.itemsize // dtype.parts)
    swapped = call_c(builder, f"llvm.bswap.i{bits.width}", builder.bitcast(lane, bits), returns=bits)
    return builder.bitcast(swapped, lane.type)
