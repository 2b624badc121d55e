"""float32 means float32, whatever the instruction and whatever the values."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pyblas import gemm
from pyblas.cuda.gemm.packing import CARRIED
from tests.cuda.test_gemm import GENERATIONS, label, largest
from tests.places import call_on_gpu
from tests.reference import exact, normal

pytestmark = pytest.mark.gpu
N = 512


@pytest.fixture(params=GENERATIONS, ids=label)
def generation(request):
    return request.param


@pytest.fixture(params=["float32", "complex64"])
def dtype(request, force, generation):
    force(generation, largest(request.param, generation))
    return request.param


def powers(rng, shape, most):
    return np.exp2(rng.integers(-most, most + 1, shape)).astype(np.float32)


def assert_accurate(a, b, floor=0.0):
    assert (abs(call_on_gpu(gemm, a, b) - exact(a, b)) <= 32 * 2.0**-24 * exact(abs(a), abs(b)) + floor).all()


@pytest.mark.parametrize("most", [0, 45, 120])
def test_the_identity_changes_no_bit(rng, dtype, most):
    a, identity = normal(rng, (N, N), dtype) * powers(rng, (N, N), most), np.eye(N, dtype=dtype)
    a[0, :4] = 1024.5, 2 - 2.0**-23, 1 + 2.0**-23, 1 + 2.0**-8 + 2.0**-23
    assert_array_equal(call_on_gpu(gemm, a, identity), a)
    assert_array_equal(call_on_gpu(gemm, identity, a), a)


def test_values_at_the_limits_of_the_split_and_of_float32(rng, dtype):
    (low, high), limits, identity = np.exp2(np.float32(CARRIED)), np.finfo(np.float32), np.eye(N, dtype=dtype)
    edges = [np.nextafter(edge, towards) for edge in (low, high) for towards in np.float32([0, np.inf])]
    for value in [*edges, limits.max, limits.tiny, limits.smallest_subnormal, 12345 * limits.smallest_subnormal]:
        a = normal(rng, (N, N), dtype)
        a[-1, -1] = -value
        assert_array_equal(call_on_gpu(gemm, a, identity), a)
        assert_array_equal(call_on_gpu(gemm, identity, a), a)


@pytest.mark.parametrize("most", [20, 40])
def test_badly_scaled_rows_columns_and_elements(rng, dtype, most):
    (a, b), inner = normal(rng, (2, N, N), dtype), powers(rng, N, most)
    assert_accurate(a * powers(rng, (N, 1), most), b * powers(rng, N, most))
    assert_accurate(a * powers(rng, (N, N), most), b * powers(rng, (N, N), most))
    assert_accurate(a * inner, b / inner[:, None])
    assert_accurate(a * np.float32(2.0**-135), b * np.float32(2.0**100))


def test_products_that_underflow(rng, dtype):
    """Each of the N products may lose what lies under the least subnormal number."""
    a, b = normal(rng, (2, N, N), dtype)
    for scale in np.float32([2.0**-60, 2.0**-65, 2.0**-68]):
        assert_accurate(a * scale, b * scale, floor=N * 2.0**-149)


@pytest.mark.parametrize("value", [np.inf, -np.inf, np.nan, 3e38])
def test_inf_nan_and_overflow_reach_only_their_own_results(rng, force, generation, value):
    force(generation, largest("float32", generation))
    a, b = rng.choice(np.float32([-3, 0, 2]), (2, N, N))
    a[3, 5] = value
    with np.errstate(all="ignore"):
        expected = (exact(np.delete(a, 5, 1), np.delete(b, 5, 0)) + np.outer(a[:, 5], b[5])).astype(np.float32)
    assert_array_equal(call_on_gpu(gemm, a, b), expected)
    assert_array_equal(call_on_gpu(gemm, b.T, a.T, np.ones((N, N), np.float32), 1, 1), expected.T + 1)


def test_the_default_at_4096(rng):
    a, b = normal(rng, (2, 4096, 4096), "float32")
    assert_accurate(a * powers(rng, (4096, 1), 20) * powers(rng, a.shape, 4), b * powers(rng, 4096, 20))
