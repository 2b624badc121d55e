"""Conversions between float32 and the 16-bit floats."""

from collections.abc import Sequence

from llvmlite import ir
from numba.core import cgutils

from pyblas.core.dtypes import DType
from pyblas.core.lanes import I32, Value
from pyblas.cuda.ptx.basics import FLOAT, SHORT, asm
from pyblas.jit.system import call_c


def widened(builder: ir.IRBuilder, dtype: DType, bits: Value) -> Value:
    """A 16-bit float as a float32."""
    if dtype.name == "float16":
        return asm(builder, "cvt.f32.f16 $0, $1;", bits, result=FLOAT, pure=True)
    return builder.bitcast(builder.shl(builder.zext(bits, I32), I32(16)), FLOAT)


def _narrowed_singly(builder: ir.IRBuilder, dtype: DType, x: Value) -> Value:
    text = "cvt.rn.f16.f32 $0, $1;"
    if dtype.name == "bfloat16":
        text = """{ .reg .b32 b, t; .reg .pred p; mov.b32 b, $1; bfe.u32 t, b, 16, 1; add.s32 t, t, 0x7FFF;
            add.s32 b, b, t; shr.u32 b, b, 16; setp.nan.f32 p, $1, $1; @p mov.b32 b, 0x7FFF; cvt.u16.u32 $0, b; }"""
    return asm(builder, text, x, result=SHORT, pure=True)


def narrowed(builder: ir.IRBuilder, dtype: DType, values: Sequence[Value]) -> list[Value]:
    """float32 values, rounded to 16-bit floats. From sm_80 on, one quick instruction rounds two."""
    name = cgutils.make_bytearray(b"__CUDA_ARCH\0")
    text = builder.module.globals.get("architecture") or cgutils.global_constant(builder.module, "architecture", name)
    architecture = call_c(builder, "__nvvm_reflect", builder.bitcast(text, cgutils.voidptr_t), returns=I32)
    slots = [cgutils.alloca_once(builder, SHORT) for _ in values]
    with builder.if_else(builder.icmp_signed(">=", architecture, I32(800))) as (in_pairs, singly):
        with in_pairs:
            for i in range(0, len(values), 2):
                pair, kind = values[i : i + 2], dtype.name.replace("loat", "")
                bits = asm(builder, f"cvt.rn.{kind}x2.f32 $0, $2, $1;", pair[0], pair[-1], result=I32, pure=True)
                for lane, slot in enumerate(slots[i : i + 2]):
                    builder.store(
                        builder.extract_element(builder.bitcast(bits, ir.VectorType(SHORT, 2)), I32(lane)), slot
                    )
        with singly:
            for value, slot in zip(values, slots, strict=True):
                builder.store(_narrowed_singly(builder, dtype, value), slot)
    return [builder.load(slot) for slot in slots]
