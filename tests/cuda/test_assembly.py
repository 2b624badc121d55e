"""Every GPU kernel is compiled and assembled, which takes no GPU."""

import itertools

import pytest

from pyblas.core.dtypes import INT8, INT32, UINT8, DType, output_types, total_type
from pyblas.cuda.elementwise import Fill, Update
from pyblas.cuda.gemm import Gemm
from pyblas.cuda.reductions import ColumnSums, InnerProducts
from pyblas.cuda.tiles import default_tiling
from tests.cuda.test_kernels import TILINGS

HOPPER = 9, 0
LAYOUTS = list(itertools.product([True, False], repeat=2))
INSTRUCTIONS = {
    "float32": "fma.rn.f32",
    "float64": "fma.rn.f64",
    "complex64": "fma.rn.f32",
    "complex128": "fma.rn.f64",
    "int8": "dp4a.s32.s32",
    "int32": "mad.lo.s32",
    "int64": "mul.lo.s64",
}
each_dtype = pytest.mark.parametrize("dtype", [*map(DType, INSTRUCTIONS)], ids=str)


def gemm(dtype, along_k, alignment=16):
    return Gemm(dtype, dtype, output_types(dtype, dtype)[0], along_k, False, True, default_tiling(dtype), alignment)


@each_dtype
@pytest.mark.parametrize("along_k", LAYOUTS)
def test_gemm(dtype, along_k):
    binary = gemm(dtype, along_k).binary(HOPPER)
    assert binary.ptx.count(INSTRUCTIONS[dtype.name]) >= 256
    assert "ld.shared.v" in binary.ptx
    assert "tf32" not in binary.ptx
    assert binary.stack_bytes == 0


@pytest.mark.parametrize("along_k", LAYOUTS)
def test_gemm_at_odd_leading_dimensions(along_k):
    binary = gemm(DType("float32"), along_k, alignment=4).binary(HOPPER)
    assert "ld.global.v" not in binary.ptx
    assert binary.stack_bytes == 0


@pytest.mark.parametrize("capability", [(7, 5), (8, 0)])
@pytest.mark.parametrize("dtype", [DType("float32"), INT8], ids=str)
def test_older_cards(dtype, capability):
    kernel = gemm(dtype, (True, False))
    assert INSTRUCTIONS[dtype.name] in kernel.binary(capability).ptx
    assert kernel.shared_bytes <= 48 << 10


def test_the_8_bit_epilogue_is_not_fused():
    ptx = Gemm(UINT8, INT8, INT8, (True, True), False, True, default_tiling(INT8)).binary(HOPPER).ptx
    assert "dp4a.u32.s32" in ptx
    assert "mul.rn.f32" in ptx
    assert "fma" not in ptx


@pytest.mark.parametrize("tiling", TILINGS, ids=str)
def test_other_tilings(tiling):
    binary = Gemm(INT8, INT8, INT8, (False, True), False, True, tiling).binary(HOPPER)
    assert "dp4a" in binary.ptx
    assert (binary.stack_bytes > 0) == (tiling is TILINGS[-1]), "only 256 sums a thread must spill"


@each_dtype
@pytest.mark.parametrize("chunked", [True, False])
def test_reductions(dtype, chunked):
    fields = dtype, dtype, output_types(dtype, dtype)[0], dtype.is_complex, True, chunked
    total = total_type(dtype)
    second_pass = InnerProducts(total, total, fields[2], False, True, False, 2, sums_only=True)
    rows, columns, adder = (k.binary(HOPPER) for k in (InnerProducts(*fields, 2), ColumnSums(*fields), second_pass))
    assert rows.stack_bytes == columns.stack_bytes == adder.stack_bytes == 0
    assert "shfl.sync.bfly" in rows.ptx
    assert not chunked or (INSTRUCTIONS[dtype.name] in rows.ptx and "ld.global.v" in columns.ptx)


def test_elementwise_kernels():
    assert "ld.global.u8" in Update(DType("float16"), DType("bfloat16"), 2, False).binary(HOPPER).ptx.replace(
        ".b8", ".u8"
    )
    assert "st.global" in Fill(INT32, 3, True).binary(HOPPER).ptx
