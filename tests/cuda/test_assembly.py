"""The kernels that calls would launch are compiled and assembled for each architecture, which takes no GPU."""

import ml_dtypes  # noqa: F401
import pytest

import pyblas
from pyblas import Tiling, blas
from pyblas.core.dtypes import DType, output_types, sum_type
from pyblas.cuda.epilogue import Epilogue
from pyblas.cuda.gemm.engine import Gemm
from pyblas.cuda.gemm.tilings import Form, feed_for, offered
from tests.cuda.pretend import CARDS, empty
from tests.cuda.test_gemm import AMPERE, GENERATIONS, HOPPER, TURING, each_tiling, label

INSTRUCTIONS = {
    "dp4a": "dp4a.s32.s32",
    "mma": "mma.sync.aligned",
    "wgmma": "wgmma.mma_async",
    "fma": "fma.rn",
}


def assembled(kernel, generation):
    binary = kernel.binary(CARDS[generation].target)
    assert binary.stack_bytes == 0, kernel
    assert "Performance Loss" not in binary.report, kernel
    assert "tf32" not in binary.ptx
    assert kernel.launch.shared_bytes <= CARDS[generation].shared_bytes
    return binary


@pytest.mark.parametrize(
    ("generation", "dtype", "tiles"), each_tiling(["float32", "float64", "complex128", "int8", "bfloat16"]), ids=label
)
def test_every_default_tiling(generation, dtype, tiles):
    dtype = DType(dtype)
    forms = [Form(dtype, True, 16, tiles.warps < 8)] * 2
    epilogue = Epilogue(sum_type(dtype), output_types(dtype, dtype)[0], True)
    feed = feed_for(tiles, forms, False, False, CARDS[generation])
    binary = assembled(Gemm(feed, epilogue, 16 // epilogue.total.itemsize), generation)
    assert INSTRUCTIONS[tiles.instruction] in binary.ptx
    assert ("cp.async.bulk.tensor" in binary.ptx) == (generation == HOPPER)
    assert ("cp.async.cg" in binary.ptx) == (generation == AMPERE)
    assert "setmaxnreg" not in binary.ptx or binary.registers == 168, "with fewer, claiming more would wait for ever"


def square(dtype, n=4096):
    return empty((n, n), dtype)


def vector(dtype, n=4096):
    return empty(n, dtype)


CALLS = {
    "float32": lambda: pyblas.gemm(square("f4", 4095), square("f4", 4095)),
    "complex64": lambda: pyblas.gemm(square("c8"), square("c8"), trans_a="C"),
    "float16": lambda: pyblas.gemm(square("f2").T, square("f2")),
    "int64": lambda: pyblas.gemm(square("i8"), square("i8")),
    "skinny": lambda: pyblas.gemm(square("i1")[:4], square("u1")),
    "qgemm": lambda: pyblas.qgemm(square("u1").T, square("i1"), square("i1"), zero_a=3, bias=vector("f4")),
    "batch": lambda: pyblas.matmul(empty((9, 4, 4), "bfloat16"), empty((9, 4, 4), "bfloat16")),
    "stacked": lambda: [pyblas.matmul(a, a) for a in (empty((9, 24, 24)), empty((9, 21, 21), "c16"))],
    "gemv": lambda: [pyblas.gemv(a, vector(a.dtype)) for a in (square("i1").T, square("f2"), square("c16").T)],
    "level 1": lambda: [call(vector("c8", 10**5)) for call in (pyblas.nrm2, pyblas.iamax, lambda x: pyblas.scal(x, 2))],
    "rotm": lambda: blas.drotm(vector("f8"), vector("f8"), vector("f8", 5)),
    "level 2": lambda: [pyblas.hemv(square("c8"), vector("c8")), pyblas.syr2(vector("f4"), vector("f4"))],
    "bands": lambda: [call(3, empty((4, 99), "f4", "F"), vector("f4", 99)) for call in (blas.stbmv, blas.stbsv)],
    "trsv": lambda: pyblas.trsv(square("f8"), vector("f8")),
    "triangles": lambda: [call(square("f8", 9), square("f8", 9)) for call in (pyblas.trsm, pyblas.trmm, pyblas.symm)],
    "syrk": lambda: pyblas.syrk(square("f8")),
}


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
@pytest.mark.parametrize("name", CALLS)
def test_the_kernels_of_calls(driver, generation, name):
    driver.card = CARDS[generation]
    CALLS[name]()
    assert [assembled(launch.kernel, generation) for launch in driver.launched]


def test_the_8_bit_epilogues_are_not_fused(driver):
    a = square("i1")
    pyblas.gemm(a, a.T, square("i1"), 0.5, 0.5), pyblas.qgemm(a, a.T, dtype="int8")
    for launch in driver.launched:
        ptx = assembled(launch.kernel, HOPPER).ptx
        assert "mul.rn.f32" in ptx
        assert "fma" not in ptx


def test_a_tiling_that_is_asked_for_may_spill(driver):
    a, tiling = square("i1"), Tiling((256, 256, 16), (128, 64, 16), "dp4a")
    product = pyblas.plan(a, a.T, square("i1"), tiling=tiling)
    assert product.tiling == tiling
    assert INSTRUCTIONS["dp4a"] in product.assembly()
    product(a, a.T, square("i1"))
    assert driver.launched[0].kernel.binary(driver.card.target).stack_bytes > 0


def test_every_tiling_fits_a_card_with_little_shared_memory():
    for generation in TURING, (8, 9):
        for dtype in map(DType, ["float32", "float64", "complex64", "complex128", "int8", "float16"]):
            for tiles in offered(dtype, generation):
                feed = feed_for(tiles, [Form(dtype, True, 16)] * 2, False, False, CARDS[generation])
                assert feed.shared_bytes <= CARDS[generation].shared_bytes, (dtype, tiles)
