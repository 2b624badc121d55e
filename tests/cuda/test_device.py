"""Which kernels a call queues, and with what. The driver is a mock, so this needs no GPU, and no kernel runs."""

import numpy as np
import pytest

from pyblas import Tiling, blas, cblas, dot, fill, gemm, gemv, matmul, pack, plan, set_float32_split, syr2k, trmm, trsm
from pyblas.cuda.gemm.methods import LONGEST_RUN
from tests.cuda.pretend import CARDS, WORKSPACE, empty, forget_calls

SPLIT = ["Fill", "Split", "Split", "Gemm", "Gemm"]


def instructions(driver):
    return [type(launch.kernel.feed.tile).__name__ for launch in driver.launched if hasattr(launch.kernel, "feed")]


def square(dtype, n=4096):
    return empty((n, n), dtype)


A, X = empty((40, 40)), empty(40)


@pytest.mark.parametrize(
    ("call", "shape", "kernels"),
    [
        (lambda: gemm(A, A.T), (40, 40), ["Gemm"]),
        (lambda: gemm(empty((3, 4), "c8"), empty((3, 4), "c8"), alpha=1j, trans_a="C"), (4, 4), ["Tiny"]),
        (lambda: gemm(A, A, A, 1, 2), (40, 40), ["Update", "Update", "Gemm"]),
        (lambda: gemm(A, A, empty((40, 40)), 0, 2), (40, 40), ["Update"]),
        (lambda: gemm(A[:0], A), (0, 40), []),
        (lambda: gemm(A[:1], A), (1, 40), ["ColumnSums"]),
        (lambda: gemm(square("f4"), square("f4")), (4096, 4096), SPLIT),
        (lambda: gemm(square("c8"), square("c8")), (4096, 4096), SPLIT),
        (lambda: gemm(square("i1"), square("u1").T), (4096, 4096), ["Gemm"]),
        (lambda: gemm(square("i1").T, square("i1")), (4096, 4096), ["Pack", "Pack", "Gemm"]),
        (lambda: gemm(square("f2").T, square("f2")), (4096, 4096), ["Gemm"]),
        (lambda: gemm(square("f2", 4095), square("f2", 4095)), (4095, 4095), ["Pack", "Pack", "Gemm"]),
        (lambda: gemm(square("f8").T, square("f8")), (4096, 4096), ["Gemm"]),
        (lambda: gemm(empty((32, 10**5), "f8"), empty((10**5, 32), "f8")), (32, 32), ["Gemm", "AddSplits"]),
        (lambda: blas.sgemm(1, A, empty((40, 2), "i1"), 1, A[:, :2]), (40, 2), ["Update", "Update", "Tiny"]),
        (lambda: blas.sgemv(1, A, X, incy=-2), (79,), ["Fill", "InnerProducts"]),
        (lambda: blas.sdot(A.T, A.T, incx=2), (), ["InnerProducts"]),
        (lambda: cblas.cblas_sgemv(101, 111, 40, 40, 1, A, 40, X, 1, 0, empty(40), 1), (), ["InnerProducts"]),
        (lambda: gemv(A, X), (40,), ["InnerProducts"]),
        (lambda: gemv(empty((64, 5000), "i1", "F"), empty(5000, "u1")), (64,), ["ColumnSums", "InnerProducts"]),
        (lambda: dot(empty(10**6), empty(10**6)), (), ["InnerProducts", "InnerProducts"]),
        (lambda: dot(A, X, keepdims=True), (40, 1), ["InnerProducts"]),
        (lambda: cblas.cblas_sdot(0, X, 1, X, 1), (), ["Fill"]),
        (lambda: trsm(square("f8", 999), empty((999, 4), "f8")), (999, 4), ["Update", "Fill", "Solve"]),
        (lambda: trsm(A, empty((40, 999))), (40, 999), ["Update", "ApplyTriangle"]),
        (lambda: trmm(*[square("f8", 1024)] * 2), (1024, 1024), ["Update", "Update", "ApplyTriangle", *["Gemm"] * 3]),
        (lambda: syr2k(*[empty((4096, 32), "f8")] * 2, square("f8")), (4096, 4096), [*["Update"] * 3, "Gemm"]),
        (lambda: fill(empty((4, 6), "u8")[:, ::2], 2**64 - 1), (4, 3), ["Fill"]),
    ],
)
def test_kernels(driver, call, shape, kernels):
    for _ in range(2):
        assert np.shape(call()) == shape
    assert driver.names == 2 * kernels


@pytest.mark.parametrize(
    ("chip", "a", "kernel"),
    [
        ((9, 0), empty((99, 5, 5)), "Stacked"),
        ((9, 0), empty((99, 5, 5))[::2], "Tiny"),
        ((9, 0), empty((99, 12, 12))[::2], "Stacked"),
        ((9, 0), empty((99, 5, 5), "f2"), "Tiny"),
        ((7, 5), empty((99, 5, 5)), "Tiny"),
        ((9, 0), empty((99, 63, 63), "f8"), "Stacked"),
        ((9, 0), empty((99, 64, 64), "f8"), "Gemm"),
        ((9, 0), empty((99, 65, 65), "i4"), "Gemm"),
    ],
)
def test_the_kernel_of_a_batch(driver, chip, a, kernel):
    driver.card = CARDS[chip]
    matmul(a, a)
    assert driver.names == [kernel]


def test_a_batch_is_not_stacked_past_the_shared_memory(driver):
    for chip in (8, 0), (8, 9):
        driver.card = CARDS[chip]
        forget_calls()
        matmul(empty((9, 64, 64), "c16"), empty((9, 64, 40), "c16"))
    assert driver.names[0] == "Stacked"
    assert "Stacked" not in driver.names[1:]


@pytest.mark.parametrize(
    ("chip", "expected"),
    [
        ((7, 5), ["Fma", "Fma", "Fma", "Fma"]),
        ((8, 0), ["Mma", "Mma", "DoubleMma", "Mma"]),
        ((8, 9), ["Mma", "Mma", None, "Fma"]),
        ((9, 0), ["Wgmma", "Wgmma", "DoubleMma", "Wgmma"]),
    ],
)
def test_each_card_gets_its_instructions(driver, chip, expected):
    driver.card = CARDS[chip]
    for dtype, instruction in zip(["int8", "float16", "float64", "float32"], expected, strict=True):
        driver.launched.clear()
        gemm(square(dtype), square(dtype))
        assert instruction in (None, instructions(driver)[0])
        assert all(launch.kernel.launch.shared_bytes <= driver.card.shared_bytes for launch in driver.launched)


def test_the_split_can_be_forbidden(driver):
    a = square("f4")
    try:
        gemm(a, a)
        set_float32_split(False)
        gemm(a, a)
    finally:
        set_float32_split(True)
    assert driver.names == [*SPLIT, "Gemm"]
    assert instructions(driver) == ["Wgmma", "Fma", "Fma"]


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "complex128"])
def test_with_no_memory_for_workspace_one_kernel_does_all(driver, dtype):
    driver.has_memory = False
    a = empty((1001, 2002), dtype)[:, ::2]
    gemm(a, a)
    assert instructions(driver) == ["Fma"]
    assert driver.names == ["Gemm"]


def test_a_large_product_is_cut_to_fit_the_workspace(driver):
    a = square("f4", 12000)
    gemm(a, a)
    assert driver.names == SPLIT * (len(driver.names) // len(SPLIT)) != SPLIT


def test_no_float_sum_is_too_long(driver):
    driver.has_memory = False
    gemm(empty((8, 3 * LONGEST_RUN)), empty((3 * LONGEST_RUN, 8)))
    assert driver.names == ["Gemm"] * 4


def test_one_recording_serves_any_addresses(driver):
    a = empty((3, 256, 256), "float16")
    for i in range(3):
        c = gemm(a[i], a[i].T)
        assert {a[i].ctypes.data, c.ctypes.data} < set(driver.launched[-1].arguments)
        assert driver.maps[-1][:3] == (0, a[i].ctypes.data, [512, 256, 1])
    assert driver.recordings == 1


def test_packed_factors_lie_in_the_workspace(driver):
    gemm(square("i1").T, square("i1"))
    assert [each[1] - WORKSPACE for each in driver.maps] == [0, 4096**2]
    assert driver.taken == [2 * 4096**2]


def test_overlap_alignment_and_scalars_tell_calls_apart(driver):
    memory = empty((200, 40))
    for start, kernels in [(40, ["Gemm"]), (36, ["Update", "Gemm"]), (80, ["Gemm"]), (0, ["Update", "Gemm"])]:
        driver.launched.clear()
        gemm(memory[:40], A, memory[start : start + 40])
        assert driver.names == kernels
        assert memory[start:].ctypes.data in driver.launched[-1].arguments
    vectors = empty(100)
    for start in (0, 1):
        dot(vectors[start : start + 64], vectors[:64])
    assert [launch.kernel.chunked for launch in driver.launched[-2:]] == [True, False]
    value = np.array(3.0)
    for each in (0.0, -0.0, value):
        fill(X, each)
    value[()] = 4
    fill(X, value)
    bits = np.array([0.0, -0.0, 3, 4], np.float32).view(np.uint32)
    assert [launch.arguments[2] for launch in driver.launched[-4:]] == bits.tolist()


def test_keywords_in_any_order(driver):
    a, b, c = (empty((40, 40)) for _ in range(3))
    for _ in range(2):
        assert gemm(c=c, b=b, alpha=2, a=a) is gemm(a, b, c, 2) is c
    assert len({tuple(launch.arguments) for launch in driver.launched}) == 1


def test_a_failed_launch_is_an_error(driver):
    driver.launch_status = 1
    with pytest.raises(RuntimeError, match="CUDA_ERROR_INVALID_VALUE"):
        gemm(square("f4"), square("f4"))
    assert driver.names == SPLIT[:1]


def test_a_failed_check_queues_nothing(driver):
    with pytest.raises(ValueError, match=r"gemv: op\(a\) has shape \(40, 40\), but x has shape \(39,\)"):
        gemv(A, X[1:])
    with pytest.raises(TypeError, match=r"gemv: x is a pretend array on a GPU, but a is a numpy\.ndarray on the host"):
        gemv(np.ones((40, 40)), X)
    assert driver.launched == []


@pytest.mark.parametrize(
    ("dtype", "tiling", "message"),
    [
        ("f4", Tiling(instruction="dp4a"), "instruction must be 'fma' or 'mma' or 'wgmma' for float32 on this GPU"),
        ("f4", Tiling(tile=(4, 4)), r"fma's tile must be a multiple of \(32, 16\), not \(4, 4\)"),
        ("f4", Tiling((64, 48, 16), (32, 32)), "not made of whole tiles"),
        ("f4", Tiling((96, 64, 16), (32, 32)), "must be powers of two"),
        ("f4", Tiling((64, 64, 2), (32, 32)), "k must be from 4 to 256"),
        ("f4", Tiling((64, 64, 16), (32, 32, 8)), "a warp takes all of a block's k"),
        ("f4", Tiling((256, 256, 16), (32, 32)), "has 64 warps"),
        ("f4", Tiling((256, 256, 16), (128, 128)), "would take 512 registers"),
        ("f4", Tiling((256, 128, 256), (64, 64)), "bytes of shared memory"),
        ("i1", Tiling((64, 64, 64), (32, 32), "mma"), "mma takes 128 values of k at a time"),
        ("i1", Tiling((128, 64, 128), (32, 32), "wgmma"), "wgmma's tile must be 16 whole rows"),
    ],
)
def test_a_tiling_that_cannot_run(driver, dtype, tiling, message):
    with pytest.raises(ValueError, match=f"plan: .*{message}"):
        plan(square(dtype), square(dtype), tiling=tiling)


def test_a_plan_keeps_its_tiling_and_its_device(driver):
    a, host = square("f2", 512), np.ones((512, 512), "f2")
    product = plan(a, a, tiling=Tiling(tile=(32, 32), instruction="mma"))
    assert plan(a, a, tiling=product.tiling).tiling == product.tiling == Tiling((64, 64, 64), (32, 32, 64), "mma")
    product(a, a)
    assert instructions(driver) == ["Mma"]
    with pytest.raises(ValueError, match="plan: b has strides"):
        product(a, a.T)
    with pytest.raises(TypeError, match="plan: the operands are on the host, but the plan is for GPU 0"):
        product(host, host)
    with pytest.raises(TypeError, match="plan: the operands are on GPU 0, but the plan is for the host"):
        plan(host, host)(a, a)


def test_a_packed_factor_is_read_in_place(driver):
    weights, a = pack(square("i1", 4095)), square("i1")[:, :4095]
    driver.launched.clear()
    for _ in range(2):
        gemm(a, weights)
    assert driver.names == ["Gemm"] * 2
    with pytest.raises(TypeError, match=r"but a is a numpy\.ndarray on the host"):
        gemm(a.host, weights)
    with pytest.raises(TypeError, match="a must be a CuPy, PyTorch or Numba array"):
        gemm(weights, weights)
