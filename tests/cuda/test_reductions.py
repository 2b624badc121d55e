"""Sizes across the splits of gemv. The tests of the interfaces run on a GPU too."""

import numpy as np
import pytest

from pyblas import gemv
from tests.cuda.test_gemm import padded, sum_dtype
from tests.places import LAYOUTS, call_on_gpu
from tests.reference import FLOATS, exact, whole

pytestmark = pytest.mark.gpu
SHAPES = [(15, 9), (16, 600), (17, 100_001), (48, 70_000), (400, 9000), (1040, 2064), (1025, 1023), (140_000, 33)]


@pytest.mark.parametrize("dtype", [*FLOATS, "int8", "float16"])
@pytest.mark.parametrize("order", "CF")
def test_gemv(rng, dtype, order):
    for m, n in SHAPES:
        a, x, y = whole(rng, (m, n), dtype), whole(rng, n, dtype), np.empty(m, sum_dtype(dtype))
        for matrix in (LAYOUTS[order](a), padded(a, order)):
            assert np.array_equal(call_on_gpu(gemv, matrix, x, y), exact(a, x)), (m, n)
        assert np.array_equal(call_on_gpu(gemv, a.conj().T, x, y, trans="C"), exact(a, x)), (m, n)
