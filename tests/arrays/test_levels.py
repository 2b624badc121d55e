"""Levels 1 to 3 of the array interface, against plain NumPy statements of them."""

import itertools

import numpy as np
import pytest
from numba import njit
from numpy.testing import assert_array_equal

import pyblas
from pyblas import blas, cblas
from tests.blas.test_every_routine import invertible
from tests.places import LAYOUTS
from tests.reference import assert_product, normal, op, whole

each_dtype = pytest.mark.parametrize("dtype", ["float32", "complex128"])


def anyhow(rng, a):
    return LAYOUTS[rng.choice(list(LAYOUTS))](a.copy())


def half(a, lower):
    return np.tril(a) if lower else np.triu(a)


def mirrored(a, hermitian):
    """The matrix that a triangle with NaN elsewhere stands for."""
    full = np.where(np.isnan(a), op(a, 1 + hermitian), a)
    return full - np.diag(1j * a.diagonal().imag) if hermitian and np.iscomplexobj(a) else full


@each_dtype
@pytest.mark.parametrize("n", [0, 1, 37, 100_003])
def test_level_1(everywhere, rng, dtype, n):
    x, y = whole(rng, (2, n), dtype)
    for _ in range(6):
        assert_array_equal(pyblas.axpy(anyhow(rng, x), anyhow(rng, y), 2), 2 * x + y, strict=True)
        assert_array_equal(pyblas.axpby(anyhow(rng, x), anyhow(rng, y), 2, -3), 2 * x - 3 * y)
        assert_array_equal(pyblas.scal(anyhow(rng, x), 3), 3 * x)
        assert_array_equal(pyblas.copy(anyhow(rng, x), anyhow(rng, y)), x)
        assert_array_equal(pyblas.swap(anyhow(rng, x), anyhow(rng, y)), (y, x))
        assert_array_equal(pyblas.rot(anyhow(rng, x), anyhow(rng, y), 2, 3), (2 * x + 3 * y, 2 * y - 3 * x))
        assert pyblas.asum(anyhow(rng, x)) == (sizes := abs(x.real) + abs(x.imag)).sum()
        assert n == 0 or pyblas.iamax(anyhow(rng, x)) == sizes.argmax()
        assert pyblas.nrm2(anyhow(rng, x)) == sizes.dtype.type(np.sqrt(np.vdot(x, x.astype(complex)).real))


@each_dtype
@pytest.mark.parametrize("n", [0, 1, 6, 70, 450])
@pytest.mark.parametrize("lower", [False, True])
def test_symmetric_products_and_updates(everywhere, rng, dtype, n, lower):
    a, (b, c), (x, y) = invertible(rng, n, dtype, lower), whole(rng, (2, n, 53), dtype), whole(rng, (2, n), dtype)
    alpha, outside = 2 + 1j * ("complex" in dtype), np.isnan(a)
    for prefix, hermitian in ("sy", False), ("he", True):
        mv, mm, r, r2, rk, r2k = (getattr(pyblas, prefix + end) for end in ("mv", "mm", "r", "r2", "rk", "r2k"))
        full, mirror = mirrored(a, hermitian), 1 + hermitian
        stored, u, v, first, second = (anyhow(rng, each) for each in (a, x, y, b, c))
        assert_array_equal(mv(stored, u, anyhow(rng, y), alpha, 3, lower), alpha * full @ x + 3 * y)
        assert_array_equal(mm(stored, first, anyhow(rng, c), alpha, 3, lower=lower), alpha * full @ b + 3 * c)
        assert_array_equal(mm(stored, first.T, None, 1, 0, "right", lower), b.T @ full)
        outer, product = alpha * x[:, None] @ op(y[:, None], mirror), alpha * b @ op(c, mirror)
        for result, expected in [
            (r(u, anyhow(rng, a), 2, lower), full + 2 * x[:, None] @ op(x[:, None], mirror)),
            (r2(u, v, anyhow(rng, a), alpha, lower), full + outer + op(outer, mirror)),
            (rk(first, anyhow(rng, a), 2, 3, lower), 3 * full + 2 * b @ op(b, mirror)),
            (r2k(first, second, anyhow(rng, a), alpha, 3, lower), 3 * full + product + op(product, mirror)),
        ]:
            assert_array_equal(result, np.where(outside, np.nan, expected))
    assert_array_equal(pyblas.gemmt(b, c, lower=lower, trans_b="C"), half(b @ c.conj().T, lower), strict=True)
    assert_array_equal(pyblas.ger(x, b[:, 0], conj=True), np.outer(x, b[:, 0].conj()), strict=True)


@each_dtype
@pytest.mark.parametrize("n", [1, 6, 33, 200])
def test_triangles_are_within_the_bound(everywhere, rng, dtype, n):
    """For a solve, the bound is on the residual: op(a) @ result must be a computed product that gives b."""
    for lower, trans, unit in itertools.product([False, True], range(3), [False, True]):
        t, b = half(normal(rng, (n, n), dtype) / n + np.eye(n, dtype=dtype), lower), normal(rng, (n, 70), dtype)
        a = anyhow(rng, np.where(half(np.ones((n, n)) - unit * np.eye(n), lower) == 1, t, np.nan))
        np.fill_diagonal(t, 1 if unit else t.diagonal())
        t, flags = op(t, trans), {"lower": lower, "trans": "NTC"[trans], "unit": unit}
        assert_product(pyblas.trmv(a, anyhow(rng, b[:, 0]), **flags), t, b[:, 0])
        assert_product(pyblas.trmm(a, anyhow(rng, b), alpha=2, **flags), t, b, 2)
        assert_product(pyblas.trmm(a, anyhow(rng, b.T), side="right", **flags), b.T, t)
        if n > 1:  # the bound has no room for a complex division unless there is a sum too
            assert_product(b[:, 0], t, pyblas.trsv(a, anyhow(rng, b[:, 0]), **flags))
            assert_product(2 * b, t, pyblas.trsm(a, anyhow(rng, b), alpha=2, **flags))
            assert_product(b.T, pyblas.trsm(a, anyhow(rng, b.T), side="right", **flags), t)


@pytest.mark.parametrize("n", [3, 150])
@pytest.mark.parametrize(
    "call",
    [
        lambda a, out: pyblas.axpy(a[0, :-1], out[0, 1:], 2),
        lambda a, out: pyblas.copy(a[0, ::-1], out[0]),
        lambda a, out: pyblas.symv(a, a[0], out[1], beta=1),
        lambda a, out: pyblas.trmv(a, a[0], out[:, -1]),
        lambda a, out: pyblas.trsv(a, a[0], out[0], unit=True),
        lambda a, out: pyblas.syr2(a[0], a[1], out),
        lambda a, out: pyblas.symm(a, a, out),
        lambda a, out: pyblas.syr2k(a, a.T, out),
        lambda a, out: pyblas.trmm(a, a, out),
        lambda a, out: pyblas.trmm(a, a.T, out),
    ],
)
def test_an_output_may_overlap_an_input(everywhere, rng, call, n):
    a = whole(rng, (n, n), "float64")
    expected = call(a, a.copy())
    assert_array_equal(call(a, a), expected)


def test_other_byte_orders_and_mixed_dtypes(everywhere, rng):
    a, b = whole(rng, (2, 40, 40), "float64")
    for call in [
        lambda a, b: pyblas.axpy(a[0], b[0]),
        lambda a, b: pyblas.symv(a, a[0], b[0], beta=1),
        lambda a, b: pyblas.syr(a[0], b),
        lambda a, b: pyblas.syrk(a, b, beta=1),
        lambda a, b: pyblas.trmm(a, b, b, side="right"),
    ]:
        assert_array_equal(call(a.astype(np.int8), b.astype(">f8")), call(a, +b))
    assert pyblas.nrm2([3, 4]) == 5


def test_threads_change_no_bit(rng, threads):
    a, b, long = *normal(rng, (2, 600, 600), "float32"), normal(rng, 10**6, "float32")
    a, results = a / 600 + np.eye(600, dtype="f4"), set()
    for count in (1, 2, 3, 16):
        threads(count)
        values = [pyblas.nrm2(long), pyblas.asum(long), pyblas.axpy(long, +long, 0.3), pyblas.trsv(a, b[0])]
        values += [pyblas.symv(a, b[0]), blas.ssbmv(4, 1, long.reshape(5, -1), long), blas.stpmv(1400, long, long)]
        values += [pyblas.syr2(b[0], b[1]), pyblas.syrk(b), pyblas.symm(a, b), pyblas.trsm(a, b), pyblas.trmm(a, b)]
        results.add(b"".join(np.array(value).tobytes() for value in values))
    assert len(results) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda a, x: pyblas.rot(x, a[0], 2, 3),
        lambda a, x: (pyblas.nrm2(x), pyblas.iamax(x)),
        lambda a, x: pyblas.trsm(a, a, side="right", unit=True),
        lambda a, x: pyblas.syr(x, a, lower=True),
        lambda a, x: blas.dswap(x, a[:, 0]),
        lambda a, x: blas.drotmg(1, 2, 3, 4),
        lambda a, x: blas.dspmv(2, 1, x, x),
        lambda a, x: cblas.cblas_drotmg(1, 2, 3, 4)[3],
        lambda a, x: cblas.cblas_zrotg(3, 4j),
    ],
)
def test_from_njit(rng, call):
    a, x = whole(rng, (3, 3), "float64"), whole(rng, 3, "float64")
    assert_array_equal(njit(call)(+a, +x), call(+a, +x), strict=True)


A, X = np.ones((2, 2)), np.ones(3)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda out: pyblas.axpy(X, out[0]), ValueError, "axpy: y has shape"),
        (lambda out: pyblas.axpy(X[:2] * 1j, out[0]), TypeError, "axpy: the output must have dtype complex128"),
        (lambda out: pyblas.rot(out[0], out[1], 1j, 0), TypeError, "rot: c must be real"),
        (lambda out: pyblas.iamax(X[:0]), ValueError, "iamax: x is empty"),
        (lambda out: pyblas.symv(A, X, out[0]), ValueError, "symv: a has shape"),
        (lambda out: pyblas.trsm(np.ones((3, 3)), A, out), ValueError, "trsm: a has shape"),
        (lambda out: pyblas.trsm(A, A, out, side="up"), ValueError, "trsm: side must be 'left' or 'right'"),
        (lambda out: pyblas.syrk(A, beta=1), ValueError, "syrk: beta is not 0, but there is no c"),
        (lambda out: pyblas.gemmt(A, A[:, :1], out), ValueError, "gemmt: the product must be square"),
    ],
)
def test_refusals(everywhere, call, error, message):
    out = np.full((2, 2), 7.0)
    with pytest.raises(error, match=message):
        call(out)
    assert (out == 7).all()
