"""qgemm, bit for bit against a plain statement of its rule."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from numpy.testing import assert_array_equal

from pyblas import qgemm
from pyblas.core.quantisation import EXACT_DEPTH
from tests.places import LAYOUTS
from tests.reference import quantisation, quantised, whole

CASES = [("int8", "int8", "float32"), ("uint8", "int8", "uint8"), ("int8", "uint8", "int8")]


def assert_same_bits(result, expected):
    assert result.dtype == expected.dtype
    assert result.tobytes() == expected.tobytes()


@pytest.mark.parametrize(("left", "right", "output"), CASES)
@given(st.tuples(*[st.integers(0, 150)] * 3), st.tuples(*[st.sampled_from(list(LAYOUTS))] * 4), st.booleans())
def test_the_rule(on, rng, left, right, output, shape, layout, per_line):
    m, n, k = shape
    first, second, third, vector = (LAYOUTS[name] if min(shape) else np.asarray for name in layout)
    a, b, c = first(whole(rng, (m, k), left)), second(whole(rng, (k, n), right)), third(np.ones((m, n), output))
    given = quantisation(rng, a, b, output, per_line)
    given = {name: vector(value) if np.ndim(value) else value for name, value in given.items()}
    assert on(qgemm)(a, b, c, **given) is c
    assert_same_bits(c, quantised(a, b, output, **given))


@pytest.mark.parametrize(("m", "n", "k"), [(1, 3000, 700), (1300, 1100, 70), (530, 1, 600), (70, 90, 7001)])
@pytest.mark.parametrize("count", [1, 3])
def test_pieces_and_threads(on, rng, threads, count, m, n, k):
    threads(count)
    a, b = whole(rng, (k, m), "uint8"), whole(rng, (n, k), "int8")
    given = quantisation(rng, a.T, b.T, "uint8", True)
    result = on(qgemm)(a, b, np.empty((m, n), np.uint8), trans_a=True, trans_b=True, **given)
    assert_same_bits(result, quantised(a.T, b.T, "uint8", **given))
    assert len(np.unique(result)) > 50


@pytest.mark.parametrize("k", [EXACT_DEPTH, EXACT_DEPTH + 1, 5 * EXACT_DEPTH])
def test_sums_beyond_int32_are_exact(on, k):
    a, b = np.full((3, k), -128, np.int8), np.full((k, 2), 127, np.int8)
    assert (on(qgemm)(a, b, zero_a=127, zero_b=-128) == np.float32(-255 * 255 * k)).all()


def test_special_values(on):
    a, b = np.int8([[0], [1], [3], [5], [100]]), np.int8([[1]])
    assert np.signbit(on(qgemm)(a, b, scale_a=-1)).all()
    for scale, expected in [(0.5, [0, 0, 2, 2, 50]), (np.inf, [0, 127, 127, 127, 127]), (-2, [0, -2, -6, -10, -128])]:
        assert_array_equal(on(qgemm)(a, b, scale_a=scale, dtype="int8").ravel(), np.int8(expected), strict=True)


def test_parameters_of_other_dtypes(on, rng):
    a, b = whole(rng, (4, 9), "int8"), whole(rng, (9, 3), "int8")
    given = {"scale_b": rng.random(3), "zero_a": np.arange(-2, 2), "zero_b": np.int8(-1), "bias": np.int32([1, 2, 3])}
    assert_same_bits(on(qgemm)(a, b, **given), quantised(a, b, "float32", **given))


def test_the_output_may_overlap_the_bias(on, rng):
    a, b, c = whole(rng, (700, 9), "int8"), whole(rng, (9, 3), "int8"), whole(rng, (700, 3), "float32")
    expected = quantised(a, b, "float32", bias=c[0])
    assert_same_bits(on(qgemm)(a, b, c, bias=c[0]), expected)


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"zero_a": 128}, ValueError, "zero_a must be from -128 to 127 for int8, not 128"),
        ({"zero_b": 0.5}, ValueError, "zero_b must be a whole number"),
        ({"zero_c": 1}, ValueError, "only an 8-bit output has a zero point"),
        ({"bias": np.ones(4, np.float32)}, ValueError, "bias has 4 elements, but needs one per column .* has 3"),
        ({"scale_a": np.ones(3, np.float32)}, ValueError, "scale_a has 3 elements, but needs one per row .* has 4"),
        ({"zero_a": np.array([0, 0, -129, 0])}, ValueError, "zero_a must be from -128 to 127, .* 2 is -129"),
        ({"scale_b": np.ones((1, 3))}, ValueError, "scale_b must be a scalar or a vector"),
        ({"zero_a": np.ones(4)}, TypeError, "zero_a must hold integers, not float64"),
        ({"scale_a": 1j}, TypeError, "scale_a must be real"),
        ({"dtype": np.int32}, TypeError, "dtype must be float32 or int8 or uint8"),
        ({"dtype": np.int8}, TypeError, "dtype is int8, but c has dtype float32"),
        ({"trans_a": True}, ValueError, "the columns of one must match"),
    ],
)
def test_bad_arguments(on, given, error, message):
    c = np.zeros((4, 3), np.float32)
    with pytest.raises(error, match=f"qgemm: .*{message}"):
        on(qgemm)(np.ones((4, 5), np.int8), np.ones((5, 3), np.int8), c, **given)
    assert not c.any()


def test_factors_must_be_8_bit(on):
    with pytest.raises(TypeError, match="int8 or uint8, not float64"):
        on(qgemm)(np.ones((2, 2)), np.ones((2, 2), np.int8))


def test_from_njit(rng):
    @njit
    def layers(a, b, scales):
        return qgemm(a, b, scale_b=scales, zero_a=3), qgemm(a, b, scale_a=0.001, dtype=np.int8, zero_c=-5)

    a, b, scales = whole(rng, (4, 9), "int8"), whole(rng, (9, 3), "int8"), np.float32([1, 2, 3])
    real, small = layers(a, b, scales)
    assert_same_bits(real, quantised(a, b, "float32", scale_b=scales, zero_a=3))
    assert_same_bits(small, quantised(a, b, "int8", scale_a=0.001, zero_c=-5))
