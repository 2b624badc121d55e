"""Sizes across the GPU's tiles and splits. The tests of the interfaces run on a GPU too."""

import itertools

import numpy as np
import pytest

from pyblas import gemm, gemv
from pyblas.cuda.device import LONGEST_RUN, Device
from pyblas.cuda.tiles import Tiling
from tests.places import LAYOUTS, call_on_gpu
from tests.reference import FLOATS, exact, normal, saturated, whole

pytestmark = pytest.mark.gpu
TILINGS = [
    Tiling((64, 64, 16), (64, 64, 16)),
    Tiling((256, 128, 64), (64, 64, 64)),
    Tiling((256, 256, 16), (128, 64, 16)),
]
ORDERS = list(itertools.product("CF", repeat=2))
SHAPES = [(4, 4, 4), (63, 65, 17), (128, 128, 64), (127, 129, 65), (272, 144, 208), (260, 516, 132), (1153, 515, 519)]


def forms(a, order):
    """Dense, and with a leading dimension that lets the kernel read chunks."""
    return LAYOUTS[order](a), LAYOUTS["padded" if order == "C" else "padded F"](a)


@pytest.mark.parametrize("dtype", [*FLOATS, "int8", "uint8"])
@pytest.mark.parametrize(("first", "second"), ORDERS)
def test_gemm(rng, dtype, first, second):
    for m, n, k in [*SHAPES, (3, 2, LONGEST_RUN + 1 if "int" not in dtype else 30_001)]:
        a, b = whole(rng, (m, k), dtype), whole(rng, (k, n), dtype)
        for left, right in zip(forms(a, first), forms(b, second), strict=True):
            c = np.ones((m + 2, n + 2), "int32" if "int" in dtype else dtype)
            call_on_gpu(gemm, left, right, c[1:-1, 1:-1], 1, 3)
            assert np.array_equal(c - 1, np.pad(exact(a, b) + 2, 1)), (m, n, k)


@pytest.mark.parametrize("tiling", [None, *TILINGS], ids=str)
@pytest.mark.parametrize(("first", "second"), ORDERS)
def test_saturated_int8_with_each_tiling(rng, monkeypatch, tiling, first, second):
    monkeypatch.setattr(Device, "tiling", tiling)
    for (m, n, k), (alpha, beta) in itertools.product(SHAPES, [(1, 2), (0.0007, 0.37)]):
        a, b, c = whole(rng, (m, k), "int8"), whole(rng, (k, n), "int8"), whole(rng, (m, n), "int8")
        for left, right in zip(forms(a, first), forms(b, second), strict=True):
            result = call_on_gpu(gemm, left, right, +c, alpha, beta)
            assert np.array_equal(result, saturated(exact(a, b), alpha, beta, c)), (m, n, k)


@pytest.mark.parametrize("dtype", [*FLOATS, "int8"])
@pytest.mark.parametrize("order", "CF")
def test_gemv(rng, dtype, order):
    for m, n in [(15, 9), (16, 600), (17, 100_001), (48, 70_000), (1040, 2064), (1025, 1023), (140_000, 33)]:
        a, x = whole(rng, (m, n), dtype), whole(rng, n, dtype)
        for matrix in forms(a, order):
            assert np.array_equal(call_on_gpu(gemv, matrix, x), exact(a, x)), (m, n)
        assert np.array_equal(call_on_gpu(gemv, a.conj().T, x, trans="C"), exact(a, x)), (m, n)


def test_float32_means_float32(rng):
    assert (
        call_on_gpu(gemm, np.full((2, 2), 1024.5, np.float32), np.eye(2, dtype=np.float32)).tolist()
        == [[1024.5] * 2] * 2
    )
    a, b = normal(rng, (2, 4096, 4096), "float32")
    a *= np.exp2(rng.integers(-40, 40, (4096, 1)) + rng.integers(-4, 4, a.shape)).astype(np.float32)
    b *= np.exp2(rng.integers(-40, 40, 4096)).astype(np.float32)
    assert (abs(call_on_gpu(gemm, a, b) - exact(a, b)) <= 32 * 2.0**-24 * exact(abs(a), abs(b))).all()
