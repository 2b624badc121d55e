import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import as_strided
from numpy.testing import assert_array_equal

import pyblas
from pyblas import cblas
from pyblas.cblas import CblasColMajor, CblasNoTrans, CblasRowMajor, CblasTrans
from tests.reference import LETTERS, exact, normal, op, whole

sizes, flags, slack = st.integers(1, 40), st.integers(0, 2), st.integers(0, 3)
layouts, increments = st.sampled_from([CblasRowMajor, CblasColMajor]), st.sampled_from([1, 2, -1, -3])
GEMMS = {f"cblas_{letter}gemm": dtype for letter, dtype in LETTERS.items()} | {"cblas_gemm_s8s8s32": "int8"}


def stored(rng, shape, dtype, layout, padding, offset):
    """A buffer of the least length, the matrix in it, and its leading dimension."""
    lines, length = shape if layout == CblasRowMajor else shape[::-1]
    buffer = whole(rng, offset + (lines - 1) * (length + padding) + length, dtype)
    matrix = as_strided(buffer[offset:], (lines, length), ((length + padding) * buffer.itemsize, buffer.itemsize))
    return buffer, matrix if layout == CblasRowMajor else matrix.T, length + padding


def run(rng, n, dtype, offset, increment):
    buffer = whole(rng, offset + (n - 1) * abs(increment) + 1, dtype)
    return buffer, buffer[offset:][::increment]


@pytest.mark.parametrize(
    ("trans", "b", "ldb", "offb"),
    [(CblasNoTrans, range(12), 4, 1), (CblasTrans, [0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11], 3, 3)],
)
def test_offsets_as_keywords_and_as_slices(on, trans, b, ldb, offb):
    a, b, (c, d) = np.arange(6, dtype="f4"), np.array(b, "f4"), np.tile(np.arange(8, dtype="f4"), (2, 1))
    head = CblasRowMajor, CblasNoTrans, trans, 2, 3, 3, 1, a, 3
    assert on(cblas.cblas_sgemm)(*head, b, ldb, 1, c, 4, offa=0, offb=offb, offc=1) is None
    on(cblas.cblas_sgemm)(*head, b[offb:], ldb, 1, d[1:], 4)
    assert c.tolist() == d.tolist() == [0, 24, 28, 32, 4, 73, 86, 99]


@pytest.mark.parametrize("letter", "sd")
@pytest.mark.parametrize(("m", "n", "k"), [(3, 2, 5), (8, 5, 6), (1, 2, 3), (3, 2, 1), (3, 8, 5)])
@pytest.mark.parametrize(("alpha", "beta"), [(1, 0), (2, 1)])
def test_both_layouts_equal_the_array_interface(on, rng, letter, m, n, k, alpha, beta):
    a, b, c = (normal(rng, shape, LETTERS[letter]) for shape in [(m, k), (k, n), (m, n)])
    gemm, by_rows, by_columns = on(getattr(cblas, f"cblas_{letter}gemm")), +c, +c
    gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, alpha, a, k, b, n, beta, by_rows, n)
    gemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, m, k, alpha, b, n, a, k, beta, by_columns, n)
    assert_array_equal(by_rows, on(pyblas.gemm)(a, b, c, alpha, beta))
    assert_array_equal(by_rows, by_columns)


@pytest.mark.parametrize("name", GEMMS)
@given(layouts, flags, flags, st.tuples(sizes, sizes, sizes), slack, slack)
def test_gemm(on, rng, name, layout, trans_a, trans_b, shape, padding, offset):
    (m, n, k), dtype = shape, GEMMS[name]
    a, left, lda = stored(rng, (k, m) if trans_a else (m, k), dtype, layout, padding, offset)
    b, right, ldb = stored(rng, (n, k) if trans_b else (k, n), dtype, layout, 3 - padding, 3 - offset)
    c, out, ldc = stored(rng, (m, n), "int32" if dtype == "int8" else dtype, layout, padding, offset)
    before, old = +c, +out
    head = layout, CblasNoTrans + trans_a, CblasNoTrans + trans_b, m, n, k
    on(getattr(cblas, name))(*head, 2, a, lda, b, ldb, -1, c, ldc, offset, 3 - offset, offset)
    assert_array_equal(out, (2 * exact(op(left, trans_a), op(right, trans_b))).astype(c.dtype) - old)
    out[...] = old
    assert_array_equal(c, before, "the padding is untouched")


@pytest.mark.parametrize("letter", LETTERS)
@given(layouts, flags, sizes, sizes, increments, increments, slack)
def test_gemv(on, rng, letter, layout, trans, m, n, incx, incy, offset):
    a, matrix, lda = stored(rng, (m, n), LETTERS[letter], layout, offset, offset)
    rows, cols = op(matrix, trans).shape
    (x, factor), (y, out) = run(rng, cols, a.dtype, offset, incx), run(rng, rows, a.dtype, offset, incy)
    expected = 2 * op(matrix, trans) @ factor - out
    gemv = on(getattr(cblas, f"cblas_{letter}gemv"))
    gemv(layout, CblasNoTrans + trans, m, n, 2, a, lda, x, incx, -1, y, incy, offa=offset, offx=offset, offy=offset)
    assert_array_equal(out, expected)


@pytest.mark.parametrize("name", ["sdot", "ddot", "cdotu", "zdotu", "cdotc", "zdotc"])
@given(sizes, increments, increments, slack)
def test_dot(on, rng, name, n, incx, incy, offset):
    (x, u), (y, v) = run(rng, n, LETTERS[name[0]], offset, incx), run(rng, n, LETTERS[name[0]], 0, incy)
    result = on(getattr(cblas, f"cblas_{name}"))(n, x, incx, y, incy, offx=offset)
    assert type(result) is (float if name.endswith("dot") else complex)
    assert result == (u.conj() if name.endswith("c") else u) @ v


def test_corners_of_the_standard(on):
    x, y = np.array([1.0, 2, 3]), np.array([10.0, 20])
    assert on(cblas.cblas_ddot)(3, x, 1, y, 0) == 60
    assert on(cblas.cblas_ddot)(-1, x, 1, y, 1) == 0
    assert on(cblas.cblas_ddot)(2, x.astype(">f8"), 1, y, -1) == 40
    on(cblas.cblas_dgemv)(CblasRowMajor, CblasNoTrans, 2, 0, 1, x[:0], 1, x[:0], 1, 5, y, 1)
    assert y.tolist() == [10, 20]
    on(cblas.cblas_dgemm)(CblasRowMajor, CblasNoTrans, CblasNoTrans, 1, 2, 0, 1, x[:0], 1, x[:0], 2, 2, y, 2)
    assert y.tolist() == [20, 40]


def test_any_shape_is_read_in_memory_order():
    x = np.arange(6.0)
    assert cblas.cblas_ddot(6, x.reshape(2, 3).T, 1, list(range(6)), 1) == x @ x


COMMON = {"layout": CblasRowMajor, "m": 2, "n": 3, "alpha": 1, "beta": 1, "a": np.ones(8), "lda": 4}
GEMM = COMMON | {"transa": CblasNoTrans, "transb": CblasNoTrans, "k": 4, "b": np.ones(12), "ldb": 3, "ldc": 3}
GEMV = COMMON | {"trans": CblasNoTrans, "x": np.ones(3), "incx": 1, "incy": 5}


@pytest.mark.parametrize(
    ("routine", "change", "message"),
    [
        ("dgemm", {"layout": 100}, "layout must be CblasRowMajor (101) or CblasColMajor (102), not 100"),
        ("dgemm", {"transa": 110}, "transa must be CblasNoTrans (111)"),
        ("dgemm", {"transb": 114}, "transb must be CblasNoTrans (111)"),
        ("dgemm", {"m": -1}, "m must not be negative, but is -1"),
        ("dgemm", {"n": -1}, "n must not be negative"),
        ("dgemm", {"k": -1}, "k must not be negative"),
        ("dgemm", {"lda": 3}, "lda must be at least 4, not 3"),
        ("dgemm", {"ldb": 2, "m": 0}, "ldb must be at least 3, not 2"),
        ("dgemm", {"ldc": 0, "n": 0}, "ldc must be at least 1, not 0"),
        ("dgemm", {"offa": 1}, "a has 8 elements, too few for 2 runs of 4 with lda = 4 and offa = 1"),
        ("dgemm", {"offb": -1}, "offb must not be negative, but is -1"),
        ("dgemm", {"offc": 2**63 - 1}, "c has 6 elements, too few"),
        ("dgemm", {"ldb": 2**62}, "b has 12 elements, too few"),
        ("dgemm", {"m": 2**62 + 1}, "a has 8 elements, too few"),
        ("dgemm", {"a": np.ones(16)[::2]}, "a must be contiguous, but has shape (8,) and strides (16,)"),
        ("dgemv", {"layout": 0}, "layout must be"),
        ("dgemv", {"trans": 0}, "trans must be"),
        ("dgemv", {"m": -1}, "m must not be negative"),
        ("dgemv", {"n": -1}, "n must not be negative"),
        ("dgemv", {"lda": 2}, "lda must be at least 3, not 2"),
        ("dgemv", {"incx": 0}, "incx must not be 0"),
        ("dgemv", {"incy": 0, "n": 0}, "incy must not be 0"),
        ("dgemv", {"incx": -2}, "x has 3 elements, too few for 3 of them with offx = 0 and incx = -2"),
        ("dgemv", {"offy": 1}, "y has 6 elements, too few"),
    ],
)
def test_illegal_arguments(on, routine, change, message):
    out = np.zeros(6)
    arguments = (GEMM | {"c": out} if routine == "dgemm" else GEMV | {"y": out}) | change
    with pytest.raises(ValueError, match=re.escape(f"cblas_{routine}: {message}")):
        on(getattr(cblas, f"cblas_{routine}"))(**arguments)
    assert not out.any()


def test_wrong_arrays():
    with pytest.raises(TypeError, match="cblas_sgemm: a must have dtype float32, not float64"):
        cblas.cblas_sgemm(**GEMM, c=np.zeros(6, "f4"))
    with pytest.raises(TypeError, match=r"cblas_dgemm: m must be an integer, not 2\.0"):
        cblas.cblas_dgemm(**GEMM | {"m": 2.0}, c=np.zeros(6))
    with pytest.raises(ValueError, match="cblas_dgemm: c is read-only"):
        cblas.cblas_dgemm(**GEMM, c=np.frombuffer(bytes(48)))
    with pytest.raises(ValueError, match="cblas_dgemv: y is read-only"):
        cblas.cblas_dgemv(**GEMV, y=np.frombuffer(bytes(48)))
