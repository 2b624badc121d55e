"""gemm and gemv on floats."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ml_dtypes import bfloat16
from numpy.testing import assert_array_equal

from pyblas import gemm, gemv
from tests.places import LAYOUTS
from tests.reference import FLOATS, assert_product, exact, normal, op, whole

each_float = pytest.mark.parametrize("dtype", FLOATS)
layouts, flags, scales = st.sampled_from(list(LAYOUTS)), st.integers(0, 2), st.sampled_from([0, 1, -1, 0.3, 2.5])
# One shape for each path: tiny, a vector either way, in place, packed, skinny, and split along k.
PATHS = [(3, 5, 4), (70, 1, 90), (1, 70, 90), (40, 50, 45), (150, 260, 140), (5, 700, 300), (700, 5, 300), (6, 7, 4200)]


@each_float
@given(st.tuples(*[st.integers(0, 70)] * 3), flags, flags, st.tuples(layouts, layouts, layouts), scales, scales)
def test_gemm_is_within_the_bound(on, rng, dtype, shape, trans_a, trans_b, layout, alpha, beta):
    m, n, k = shape
    if "complex" in dtype:
        alpha, beta = alpha * (1 - 0.5j), beta * 1j
    left, right, old = normal(rng, (m, k), dtype), normal(rng, (k, n), dtype), normal(rng, (m, n), dtype)
    a, b, c = (LAYOUTS[name](x) for name, x in zip(layout, (op(left, trans_a), op(right, trans_b), +old), strict=True))
    assert on(gemm)(a, b, c, alpha, beta, "NTC"[trans_a], "NTC"[trans_b]) is c
    assert_product(c, left, right, alpha, beta, old)


@each_float
@given(st.tuples(*[st.integers(0, 300)] * 2), flags, st.tuples(layouts, layouts, layouts), scales, scales)
def test_gemv_is_within_the_bound(on, rng, dtype, shape, trans, layout, alpha, beta):
    matrix, vector, old = normal(rng, shape, dtype), normal(rng, shape[1], dtype), normal(rng, shape[0], dtype)
    a, x, y = (LAYOUTS[name](x) for name, x in zip(layout, (op(matrix, trans), vector, +old), strict=True))
    assert on(gemv)(a, x, y, alpha, beta, "NTC"[trans]) is y
    assert_product(y, matrix, vector, alpha, beta, old)


@each_float
@pytest.mark.parametrize(("m", "n", "k"), PATHS)
def test_every_path_in_every_order(on, rng, dtype, m, n, k):
    left, right, old = normal(rng, (m, k), dtype), normal(rng, (k, n), dtype), normal(rng, (m, n), dtype)
    results = []
    for (trans_a, trans_b), order in itertools.product([(0, 0), (0, 2), (2, 0), (1, 1), (2, 2)], "CF"):
        a, b, c = op(left, trans_a).copy(), op(right, trans_b).copy(), old.copy(order)
        results.append(on(gemm)(a, b, c, 0.7, -1.3, "NTC"[trans_a], "NTC"[trans_b]))
    assert_product(np.array(results), left, right, 0.7, -1.3, np.broadcast_to(old, (len(results), m, n)))


@pytest.mark.parametrize(
    ("shape", "dtype", "trans"),
    [((3, 13), "float32", False), ((4, 5), "float64", False), ((12, 7), "float32", True), ((7, 9), "float64", True)],
)
def test_gemv_of_counting_numbers(on, shape, dtype, trans):
    a = np.arange(np.prod(shape), dtype=dtype).reshape(shape)
    x = np.arange(shape[not trans], dtype=dtype)
    assert_array_equal(on(gemv)(a, x, trans=trans), (op(a, trans) * x).sum(axis=1), strict=True)


def test_rounded_normal_values_at_1024(on, rng):
    a, b = rng.standard_normal((2, 1024, 1024)).round(2).astype(np.float32)
    np.testing.assert_allclose(on(gemm)(a, b), a @ b, atol=1e-4, rtol=1e-5)


@each_float
@pytest.mark.parametrize(("m", "n", "k"), PATHS)
def test_special_values(on, rng, dtype, m, n, k):
    a, b, c = whole(rng, (m, k), dtype), whole(rng, (k, n), dtype), whole(rng, (m, n), dtype)
    assert_array_equal(on(gemm)(a, b, np.full_like(c, np.nan)), exact(a, b), "beta = 0 reads no output")
    assert_array_equal(on(gemm)(a * np.nan, b * np.nan, +c, 0, 2), 2 * c, "alpha = 0 reads no input")
    a[-1, -1], b[-1, -1] = 0, np.inf
    result = on(gemm)(a, b)
    assert np.isnan(result[-1, -1]), "a zero is no shortcut"
    assert np.isfinite(result[:, :-1]).all(), "the infinity stays in its column"


@pytest.mark.parametrize("dtype", FLOATS[2:])
@pytest.mark.parametrize(("m", "n", "k"), PATHS)
def test_a_real_beta_is_not_made_complex(on, dtype, m, n, k):
    c = np.full((m, n), complex(np.inf, 1), dtype)
    assert (on(gemm)(np.zeros((m, k), dtype), np.zeros((k, n), dtype), c, 1, 2) == complex(np.inf, 2)).all()


def test_empty_sums_scale_the_output(on):
    assert_array_equal(on(gemm)(np.ones((2, 0)), np.ones((0, 2)), np.ones((2, 2)), beta=2), np.full((2, 2), 2))
    assert_array_equal(on(gemm)(np.ones((2, 0)), np.ones((0, 2))), np.zeros((2, 2)))
    assert_array_equal(on(gemv)(np.ones((2, 0)), np.ones(0), np.ones(2), beta=3), [3, 3])
    assert on(gemm)(np.ones((0, 3)), np.ones((3, 2))).shape == (0, 2)


@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (20, 1)])
def test_long_float32_sums_keep_growing(on, shape):
    (m, n), k, one = shape, 2**25, np.ones(1, np.float32)
    assert (on(gemm)(np.broadcast_to(one, (m, k)), np.broadcast_to(one, (k, n))) == k).all()


@pytest.mark.parametrize("n", [2, 40, 300])
def test_the_output_may_overlap_the_inputs(on, rng, n):
    a = whole(rng, (n, n), "float64")
    square = exact(a, a)
    assert_array_equal(on(gemm)(a, a, a), square)
    expected = a @ a[0] + a[:, 1]
    assert_array_equal(on(gemv)(a, a[0], a[:, 1], beta=1), expected)


def test_blocks_of_one_matrix_are_ordinary_operands(on, rng):
    x = whole(rng, (200, 200), "float64")
    expected = x.copy()
    expected[90:, 90:] -= x[90:, :90] @ x[:90, 90:]
    on(gemm)(x[90:, :90], x[:90, 90:], x[90:, 90:], -1, 1)
    assert_array_equal(x, expected)


@pytest.mark.parametrize("dtype", ["float64", "complex64"])
def test_other_byte_orders_and_broadcasts(on, rng, dtype):
    a, b, c = whole(rng, (40, 50), dtype), whole(rng, (1, 60), dtype), whole(rng, (40, 60), dtype)
    swapped, b = np.dtype(dtype).newbyteorder(), np.broadcast_to(b, (50, 60))
    assert_array_equal(on(gemm)(a.astype(swapped), b, c.astype(swapped), 2, 3), 2 * exact(a, b) + 3 * c)


@pytest.mark.parametrize(
    ("left", "right"), [("float32", "float64"), ("int8", "float32"), ("int32", "float32"), ("float64", "complex64")]
)
def test_mixed_inputs_are_promoted_as_in_numpy(on, left, right):
    a, b = np.arange(12).reshape(3, 4).astype(left), np.arange(20).reshape(4, 5).astype(right)
    assert_array_equal(on(gemm)(a, b), a @ b, strict=True)


@pytest.mark.parametrize("half", [np.float16, bfloat16])
def test_halves_are_summed_in_float32(on, rng, half):
    a, b = whole(rng, (9, 3000), "float32"), whole(rng, (3000, 11), "float32")
    result = on(gemm)(a.astype(half), b.astype(half))
    assert result.dtype == half
    assert_array_equal(result.astype(np.float32), (a @ b).astype(half).astype(np.float32))
    assert_array_equal(on(gemm)(a.astype(half), b.astype(half), np.empty((9, 11), np.float32)), a @ b)


def check_widening(multiply, half):
    """Every 16-bit pattern, through packing and through gemv's loads."""
    a = np.arange(2**16, dtype=np.uint16).view(half)[:, None]
    for n in (1, 2):
        result = multiply(a, np.ones((1, n), half), np.empty((2**16, n), np.float32))
        assert_array_equal(result[:, :1], a.astype(np.float32))


@pytest.mark.parametrize("half", [np.float16, bfloat16])
def test_halves_are_widened_exactly(on, half):
    check_widening(on(gemm), half)


def test_halves_in_any_layout(on, rng):
    for (m, n, k), layout in itertools.product([(70, 1, 333), (1, 70, 333), (50, 260, 1401)], LAYOUTS.values()):
        a, b = whole(rng, (m, k), "float16"), whole(rng, (k, n), "float16")
        assert_array_equal(on(gemm)(layout(a), layout(b), np.empty((m, n), np.float32)), exact(a, b))
