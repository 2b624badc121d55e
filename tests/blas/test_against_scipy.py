"""Conventions are checked against SciPy, on whole numbers so that the values agree exactly too."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.linalg import blas as scipy_blas

from pyblas import blas
from tests.places import LAYOUTS
from tests.reference import LETTERS, op, whole

sizes, flags, offsets = st.integers(1, 40), st.integers(0, 2), st.integers(0, 3)
increments, orders = st.sampled_from([1, 2, -1, -3]), st.sampled_from(["C", "F", "every other", "unaligned"])
DOTS = ["sdot", "ddot", "cdotu", "zdotu", "cdotc", "zdotc"]


def assert_same(name, make, module=blas):
    """`make()` gives keyword arguments. Compare the results, and what happened to the arguments."""
    ours, theirs = make(), make()
    result, expected = getattr(module, name)(**ours), getattr(scipy_blas, name)(**theirs)
    assert type(result) is type(expected)
    for got, wanted in zip(result, expected, strict=True) if isinstance(result, tuple) else [(result, expected)]:
        assert_array_equal(got, wanted, strict=True)
        assert np.asarray(got).flags.f_contiguous
        for key, value in ours.items():
            assert_array_equal(value, theirs[key])
            assert not isinstance(value, np.ndarray) or (got is value) == (wanted is theirs[key])


@pytest.mark.parametrize("letter", LETTERS)
@given(st.tuples(sizes, sizes, sizes), flags, flags, orders, orders, st.none() | orders, st.booleans())
def test_gemm(rng, letter, shape, trans_a, trans_b, order_a, order_b, order_c, overwrite):
    (m, n, k), dtype = shape, LETTERS[letter]
    a, b, c = op(whole(rng, (m, k), dtype), trans_a), op(whole(rng, (k, n), dtype), trans_b), whole(rng, (m, n), dtype)
    scalars = {"alpha": 2 - 1j, "beta": 3, "trans_a": trans_a, "trans_b": trans_b, "overwrite_c": overwrite}
    inputs = {"a": LAYOUTS[order_a](a), "b": LAYOUTS[order_b](b)}
    assert_same(letter + "gemm", lambda: scalars | inputs | {"c": order_c and LAYOUTS[order_c](+c)})


@pytest.mark.parametrize("letter", LETTERS)
@given(st.tuples(sizes, sizes), flags, orders, st.tuples(offsets, increments, offsets, increments), st.integers(0, 2))
def test_gemv(rng, letter, shape, trans, order, steps, mode):
    (m, n), dtype, (offx, incx, offy, incy) = shape, LETTERS[letter], steps
    a, x = LAYOUTS[order](op(whole(rng, shape, dtype), trans)), whole(rng, offx + (n - 1) * abs(incx) + 1, dtype)
    y = whole(rng, offy + m * abs(incy), dtype)
    fixed = {"alpha": 2, "a": a, "x": x, "beta": -1, "trans": trans, "overwrite_y": mode == 2}
    fixed |= {"offx": offx, "incx": incx, "offy": offy, "incy": incy}
    assert_same(letter + "gemv", lambda: fixed | {"y": +y if mode else None})


@pytest.mark.parametrize("name", DOTS)
@given(st.integers(8, 99), st.none() | st.integers(-1, 2), st.tuples(offsets, increments, offsets, increments))
def test_dot(rng, name, length, n, steps):
    x, y = whole(rng, length, LETTERS[name[0]]), whole(rng, 4 * length, LETTERS[name[0]])
    assert_same(
        name, lambda: {"x": x, "y": y, "n": n} | dict(zip(["offx", "incx", "offy", "incy"], steps, strict=True))
    )


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("dgemm", {"alpha": 3, "a": [3], "b": [-4]}),
        ("dgemm", {"alpha": [2], "a": 3, "b": -4, "beta": 3, "c": 5}),
        ("dgemm", {"alpha": 1, "a": [1, 2], "b": [[3, 4]], "beta": None, "trans_a": None}),
        ("dgemm", {"alpha": 1, "a": [[1, 2], [3, 4]], "b": [1, 1], "beta": 1, "c": [1, 2], "overwrite_c": 1}),
        ("dgemm", {"alpha": 1, "a": np.arange(12).reshape(2, 3, 2), "b": np.arange(6)}),
        ("sgemm", {"alpha": 1, "a": np.eye(2, dtype=bool), "b": np.eye(2, dtype=">f4"), "c": np.eye(2), "beta": 1}),
        ("dgemv", {"alpha": 3, "a": [[3]], "x": [-4], "beta": 3, "y": [5]}),
        ("dgemv", {"alpha": 1, "a": np.eye(4), "x": np.arange(4).reshape(2, 2), "y": np.ones((2, 2)), "beta": 1}),
        ("ddot", {"x": [1, 2, 3], "y": [4, 5, 6], "incx": -1}),
        ("ddot", {"x": [3, 0, 4], "y": [1, 1, 1], "incx": 2}),
        ("ddot", {"x": np.arange(6).reshape(2, 3), "y": np.arange(6), "n": 4.7}),
        ("zdotc", {"x": 3j, "y": 2}),
    ],
)
def test_loose_arguments(name, arguments):
    assert_same(name, lambda: arguments)


def test_rules_on_special_values():
    assert blas.dgemm(1, [[2]], [[3]], 0, [[np.nan]]) == 6
    assert blas.dgemm(0, [[np.nan]], [[3]], 2, [[1]]) == 2
    assert np.isnan(blas.dgemm(1, [[0]], [[np.inf]]))
    assert (blas.dgemm(1, np.ones((2, 0)), np.ones((0, 2)), 2, np.ones((2, 2))) == 2).all()
    assert blas.dgemv(1, np.ones((2, 0)), [], 2, [1, 1]).tolist() == [2, 2]
    assert blas.ddot([], []) == 0


def test_a_read_only_output_is_copied():
    c = np.ones((2, 2), order="F")
    c.flags.writeable = False
    assert (blas.dgemm(1, c, c, 1, c, overwrite_c=1) == 3).all()
    assert (c == 1).all()


def test_on_any_device(on, rng):
    a, c = whole(rng, (5, 5), "float32"), whole(rng, (5, 5), "float64").T
    expected = a @ a.T + c
    assert_array_equal(on(blas.dgemm)(1, a, a, 1, c, trans_b=1), expected)
    assert on(blas.dgemm)(1, a, a, 1, c, trans_b=1, overwrite_c=1) is c
    assert_array_equal(c, expected)
    assert_array_equal(on(blas.sgemv)(1, a, a[0], incy=-2)[::-2], a @ a[0])
    assert on(blas.sdot)(a, a) == (a * a).sum()


A, X = np.ones((2, 3)), np.ones(3)


@pytest.mark.parametrize(
    ("message", "routine", "keywords"),
    [
        ("dgemm: trans_a must be 0, 1 or 2, not 3", blas.dgemm, {"a": A, "b": A.T, "trans_a": 3}),
        ("dgemm: op(a) has shape (2, 3) and op(b) has shape (2, 3)", blas.dgemm, {"a": A, "b": A}),
        ("dgemm: c has shape (2, 3), but the result has shape (2, 2)", blas.dgemm, {"a": A, "b": A.T, "c": A}),
        ("dgemv: incx must not be 0", blas.dgemv, {"a": A, "x": X, "incx": 0}),
        ("dgemv: x has 3 elements, too few for 3 of them with offx = 1", blas.dgemv, {"a": A, "x": X, "offx": 1}),
        ("dgemv: y has 3 elements, too few for 2", blas.dgemv, {"a": A, "x": X, "y": X, "incy": -3}),
        ("dgemv: no y can hold 2 elements", blas.dgemv, {"a": A, "x": X, "incy": 2**63 - 1}),
        ("ddot: offy must not be negative, but is -1", blas.ddot, {"x": X, "y": X, "offy": -1}),
        ("ddot: offx is 4, but x has 3 elements", blas.ddot, {"x": X, "y": X, "offx": 4}),
        ("ddot: x has 3 elements, too few for 5", blas.ddot, {"x": X, "y": X, "n": 5, "incx": 2**62}),
        ("ddot: x has 3 elements, too few for 2", blas.ddot, {"x": X, "y": X, "n": 2, "incx": -(2**63)}),
        ("ddot: n must be within 64 bits", blas.ddot, {"x": X, "y": X, "n": 2**64}),
    ],
)
def test_refusals(message, routine, keywords):
    with pytest.raises(ValueError, match=re.escape(message)):
        routine(*[1.0] * (routine is not blas.ddot), **keywords)
