"""dot and fill."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from numpy.testing import assert_array_equal

from pyblas import dot, fill
from tests.places import LAYOUTS
from tests.reference import FLOATS, assert_product, normal, whole

layouts = st.sampled_from(list(LAYOUTS))


def test_rows_of_counting_numbers(on):
    x = np.arange(30, dtype=np.float32).reshape(3, 10)
    assert_array_equal(on(dot)(x, x), np.float32([285, 2185, 6085]), strict=True)
    assert_array_equal(on(dot)(x, x, keepdims=True), np.float32([[285], [2185], [6085]]), strict=True)


@pytest.mark.parametrize("dtype", FLOATS)
@given(st.integers(0, 300) | st.integers(0, 200_000), layouts, layouts, st.booleans())
def test_two_vectors_give_a_scalar(on, rng, dtype, n, first, second, conj):
    x, y = LAYOUTS[first](normal(rng, n, dtype)), LAYOUTS[second](normal(rng, n, dtype))
    result = on(dot)(x, y, conj=conj)
    assert type(result) is (complex if "complex" in dtype else float)
    assert_product(np.array(result, dtype), x.conj() if conj else x, y)


@given(mutually_broadcastable_shapes(num_shapes=2, min_dims=1, max_dims=2, min_side=0), st.integers(0, 70), layouts)
def test_leading_axes_broadcast(on, rng, shapes, k, layout):
    x, y = (LAYOUTS[layout](whole(rng, (*shape, k), "complex64")) for shape in shapes.input_shapes)
    assert_array_equal(on(dot)(x, y, conj=True), np.vecdot(x, y), strict=True)


@pytest.mark.parametrize("shape", [(3000, 100), (3, 300_000), (2, 3, 70_000)])
def test_large_batches(on, rng, shape):
    x, y = whole(rng, shape, "float64"), whole(rng, shape[-1], "float64")
    assert_array_equal(on(dot)(x, y), x @ y)


def test_out(on, rng):
    x = whole(rng, (4, 4), "float64")
    expected, single = np.vecdot(x, x), np.empty(())
    assert on(dot)(x[0], x[0], single) is single
    assert single == expected[0]
    assert_array_equal(on(dot)(x, x, np.empty(4, ">f8")), expected)
    assert_array_equal(on(dot)(x, x, x[::-1, 0]), expected, "out overlaps the inputs")


def test_long_sums_keep_growing(on):
    ones = np.broadcast_to(np.ones(1, np.float32), 2**29)
    assert on(dot)(ones, ones) == 2**29
    assert on(dot)(np.ones(4096, np.float16), np.ones(4096, np.float16)) == 4096


def test_sizes_are_64_bit(on):
    ones = np.broadcast_to(np.ones(1, np.int8), 2**31 + 5)
    assert on(dot)(ones, ones) == 2**31 + 5


def test_fill_sets_every_element(on):
    x = np.full((2, 2), np.nan, np.float32)
    assert on(fill)(x, 0) is x
    assert (x == 0).all()
    assert (on(fill)(x, 1) == 1).all()
    assert (on(fill)(np.zeros((10, 10), np.int32), 10) == 10).all()
    assert on(fill)(np.zeros(()), 3) == 3
    assert on(fill)(np.zeros((0, 3)), 3).shape == (0, 3)


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("c16", 1 - 2j), (">f4", -np.inf), ("f2", 0.1), ("u8", 2**64 - 1), ("i8", 2**53 + 1), ("i1", -128), ("i2", 7.0)],
)
def test_fill_touches_nothing_else(on, dtype, value):
    x, expected = np.ones((2, 5, 60, 70), dtype)
    for index in [np.s_[:], np.s_[1:4, ::-2, 3:50], np.s_[::2, 5:6, ::3]]:
        x[...], expected[...] = 1, 1
        on(fill)(x[index].transpose(2, 0, 1), value)
        expected[index] = value
        assert_array_equal(x, expected)
