"""Products of integers, which are exact."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from pyblas import dot, gemm, gemv
from tests.places import LAYOUTS
from tests.reference import exact, saturated, whole

PAIRINGS = list(itertools.product(["int8", "uint8"], repeat=2))
SHAPES = [(3, 5, 7), (70, 1, 333), (1, 70, 333), (150, 260, 1401), (5, 700, 300), (6, 7, 4201)]


@pytest.mark.parametrize(("left", "right"), PAIRINGS)
@given(st.tuples(*[st.integers(1, 150)] * 3), st.tuples(*[st.sampled_from(list(LAYOUTS))] * 3))
def test_8_bit_products_are_exact(on, rng, left, right, shape, layout):
    m, n, k = shape
    values = whole(rng, (m, k), left), whole(rng, (k, n), right), whole(rng, (m, n), "int32")
    a, b, c = (LAYOUTS[name](x) for name, x in zip(layout, values, strict=True))
    expected = (-3 * exact(a, b).astype(np.int64) + 5 * c.astype(np.int64)).astype(np.int32)  # wraps
    assert_array_equal(on(gemm)(a, b, c, -3, 5), expected)


def test_int8_by_a_transpose(on, rng):
    a, b = rng.integers(-127, 127, (8, 64), np.int8), rng.integers(-127, 127, (64, 64), np.int8)
    assert_array_equal(on(gemm)(a, b, trans_b=True), a.astype(np.int32) @ b.T.astype(np.int32), strict=True)


@pytest.mark.parametrize(("m", "n"), [(1, 1), (40, 1), (40, 40)])
def test_extreme_pairs_do_not_saturate(on, m, n):
    assert (on(gemm)(np.full((m, 2), 255, np.uint8), np.full((2, n), 127, np.int8)) == 64770).all()
    assert (on(gemm)(np.full((m, 2), -128, np.int8), np.full((2, n), -128, np.int8)) == 32768).all()


@pytest.mark.parametrize("output", ["int8", "uint8"])
@pytest.mark.parametrize(("m", "n", "k"), SHAPES)
def test_8_bit_outputs_follow_the_rule(on, rng, output, m, n, k):
    a, b, c = whole(rng, (m, k), "int8"), whole(rng, (k, n), "int8"), whole(rng, (m, n), output)
    for alpha, beta in [(1, 2), (0.0007, 0.37), (2.0**-9, 0.5), (0, 1.5), (0.001, 0), (np.nan, 1), (np.inf, 0)]:
        assert_array_equal(on(gemm)(a, b, c.copy(), alpha, beta), saturated(exact(a, b), alpha, beta, c))


def test_ties_go_to_even(on):
    a, b = np.arange(-9, 10, dtype=np.int8)[:, None], np.ones((1, 2), np.int8)
    assert_array_equal(on(gemm)(a, b, np.empty((19, 2), np.int8), 0.5), np.rint(a * b / 2))


@pytest.mark.parametrize(("m", "n", "k"), SHAPES)
def test_wide_outputs(on, rng, m, n, k):
    a, b, c = whole(rng, (m, k), "int8"), whole(rng, (k, n), "int8"), whole(rng, (m, n), "float32")
    sums = exact(a, b)
    assert_array_equal(on(gemm)(a, b, c.astype(np.int64), 2**30, 3), 2**30 * sums.astype(int) + 3 * c.astype(int))
    assert_array_equal(on(gemm)(a, b, +c, 0.1, 0.3), np.float32(0.1) * sums.astype(np.float32) + np.float32(0.3) * c)


@pytest.mark.parametrize("n", [1, 3])
def test_the_limit_of_int32(on, n):
    k = 131_072
    a, b = np.full((2, k), -128, np.int8), np.full((k, n), -128, np.int8)
    assert (on(gemm)(a[:, 1:], b[1:]) == 2**31 - 2**14).all()
    with pytest.raises(ValueError, match=r"gemm: with k = 131072 and alpha = 1, .* use an int64 output"):
        on(gemm)(a, b)
    with pytest.raises(ValueError, match="int64"):
        on(gemm)(a[:, : k // 2], b[: k // 2], alpha=-2)
    assert (on(gemm)(a, b, np.empty((2, n), np.int64)) == 2**31).all()
    assert (on(gemm)(a, b, np.empty((2, n), np.float32)) == 2**31).all()
    assert (on(gemm)(a, b, np.empty((2, n), np.int8), 2.0**-25) == 64).all()


def test_long_8_bit_vectors(on):
    x = np.full(3_000_001, 255, np.uint8)
    assert on(dot)(x, x) == 255 * 255 * len(x)
    assert_array_equal(on(dot)(x[None], x), [255 * 255 * len(x)], strict=True)


@pytest.mark.parametrize(("left", "right"), PAIRINGS)
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(5, 3), (528, 1040), (33, 20_001)])
def test_8_bit_gemv(on, rng, left, right, order, shape):
    a, x = whole(rng, shape, left).copy(order), whole(rng, shape[1], right)
    assert_array_equal(on(gemv)(a, x), exact(a, x).astype(np.int32), strict=True)


@pytest.mark.parametrize("dtype", ["int16", "int32", "int64", "uint16", "uint64"])
def test_wider_integers_wrap_as_in_numpy(on, rng, dtype):
    for m, n, k in SHAPES:
        a, b = whole(rng, (m, k), dtype), whole(rng, (k, n), dtype)
        expected = np.matmul(a, b, dtype="int32" if dtype == "int16" else dtype)
        assert_array_equal(on(gemm)(a, b), expected, strict=True)


@pytest.mark.parametrize("dtype", ["int32", "int64"])
@pytest.mark.parametrize(("m", "n", "k"), [(301, 3, 9), (203, 17, 101)])
def test_wider_integers_in_a_few_columns(rng, dtype, m, n, k):
    a, b, c = whole(rng, (m, k), dtype), whole(rng, (k, n), dtype), whole(rng, (m, n), dtype)
    for order in "CF":
        assert_array_equal(gemm(a.copy(order), b, c.copy(), 3, -2), 3 * (a @ b) - 2 * c, strict=True)


def test_integers_take_no_detour_through_floats(on):
    big, one = np.array([[2**53 + 1]]), np.array([[1]])
    assert on(gemm)(big, one) == big
    assert on(gemm)(one, one, alpha=2**63 - 1) == 2**63 - 1
    assert on(dot)(big[0], one[0]) == 2**53 + 1
