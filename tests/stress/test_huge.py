"""Arrays of more than 2^31 elements, at each level and in each interface.

Inputs are zeros but for a few elements at the far end, since pages that are only read take no memory.
Only one array is written whole at a time, and it takes 8.6 GB at most.
"""

import numpy as np
import pytest
from numba import njit

import pyblas
from pyblas import blas, cblas
from pyblas.cblas import CblasColMajor, CblasLower, CblasNoTrans, CblasRowMajor, CblasTrans, CblasUnit, CblasUpper

pytestmark = pytest.mark.huge
N = 46_351  # the side of a square of more than 2^31 elements
LONG = N * N


def sparse(shape, elements, dtype="float32"):
    a = np.zeros(shape, dtype)
    for index, value in elements.items():
        a[index] = value
    return a


def nonzeros(x):
    return {int(i): x.flat[i] for i in np.flatnonzero(x)}


@pytest.fixture
def a():
    return sparse((N, N), {(0, 1): 2, (-1, -2): 3})


@pytest.fixture
def x():
    return np.arange(1, N + 1, dtype="float32")


def test_level_1_reads():
    x = sparse(LONG, {0: 3, -1: -4})
    assert (pyblas.nrm2(x), pyblas.iamax(x), cblas.cblas_isamax(LONG, x, 1)) == (5, LONG - 1, LONG - 1)
    assert (blas.sasum(x), njit(lambda x: pyblas.dot(x, x))(x), cblas.cblas_sdot(LONG, x, 1, x, -1)) == (7, 25, -24)


def test_offsets_increments_and_leading_dimensions():
    x, far = sparse(LONG, {0: 3, -1: 4}), LONG - 1
    assert blas.sdot(x, x, 2, incx=far, incy=-far) == cblas.cblas_sdot(2, x, far, x, -far) == 24
    assert blas.sasum(x, offx=far) == cblas.cblas_sasum(1, x, 1, offx=far) == 4
    factor = np.float32([2])
    cblas.cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 1, 1, 1, x, far, factor, 1, 1, x, far)
    assert (x[0], x[-1]) == (9, 12)


def test_level_2_reads(a, x):
    product, transposed = {0: 4, N - 1: 3 * (N - 1)}, {1: 2, N - 2: 3 * N}
    assert nonzeros(pyblas.gemv(a, x)) == product
    assert nonzeros(blas.sgemv(1, a, x, trans=1)) == transposed
    assert nonzeros(pyblas.symv(a, x, lower=True)) == {N - 2: 3 * N, N - 1: 3 * (N - 1)}
    assert nonzeros(blas.strmv(a, x, lower=1)) == {N - 1: 3 * (N - 1)}
    solved = +x
    cblas.cblas_strsv(CblasRowMajor, CblasLower, CblasTrans, CblasUnit, N, a, N, solved, 1)
    assert nonzeros(solved - x) == {N - 2: -3 * N}


def test_packed_and_banded_storage():
    n = 65_537
    ap, x = sparse(n * (n + 1) // 2, {-2: 3}), np.ones(n, "float32")
    assert nonzeros(blas.sspmv(n, 1, ap, x)) == {n - 2: 3, n - 1: 3}
    cblas.cblas_stpsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasUnit, n, ap, x, 1)
    assert nonzeros(x - 1) == {n - 2: -3}
    for k in (15, 255):
        n = 2**31 // (k + 1) + 9
        band, x = sparse((n, k + 1), {(-1, -2): 3}).T, np.ones(n, "float32")
        assert nonzeros(blas.ssbmv(k, 1, band, x)) == {n - 2: 3, n - 1: 3}
        assert nonzeros(blas.stbsv(k, band, x, diag=1) - 1) == {n - 2: -3}


def test_level_3_reads(a, x):
    b, c = np.column_stack([x, -x]), np.zeros((N, 2), "float32")
    assert nonzeros(pyblas.gemm(a, b)[:, 0]) == {0: 4, N - 1: 3 * (N - 1)}
    cblas.cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, N, 2, N, 1, a, N, b, 2, 0, c, 2)
    assert nonzeros(c[:, 0]) == {1: 2, N - 2: 3 * N}
    assert nonzeros(blas.ssymm(1, a, b, lower=1)[:, 0]) == {N - 2: 3 * N, N - 1: 3 * (N - 1)}
    assert nonzeros(pyblas.trsm(a, b, lower=True, unit=True)[:, 0] - x) == {N - 1: -3 * (N - 1)}
    assert pyblas.syrk(a.reshape(-1)[1:].reshape(2, -1)).tolist() == [[4, 0], [0, 9]]
    assert nonzeros(pyblas.matmul(a[:, None, :], a[:, :, None])) == {0: 4, N - 1: 9}


def test_writes(x):
    a, ones = np.empty((N, N), "float32"), np.ones(N, "float32")
    flat, corners = a.reshape(-1), np.ix_([0, -1], [0, -1])
    pyblas.fill(a, 1)
    blas.sscal(2, flat)
    cblas.cblas_saxpy(LONG, 3, sparse(LONG, {-1: 1}), 1, flat, 1)
    assert a[corners].tolist() == [[2, 2], [2, 5]]
    pyblas.ger(x, ones, a)
    blas.ssyr(1, ones, a=a.T, overwrite_a=1)
    assert a[corners].tolist() == [[4, 3], [N + 3, N + 6]]
    cblas.cblas_ssyrk(CblasRowMajor, CblasUpper, CblasNoTrans, N, 1, 1, ones, 1, 1, a, N)
    assert a[corners].tolist() == [[5, 4], [N + 3, N + 7]]
    pyblas.gemm(np.column_stack([x, ones]), np.ones((2, N), "float32"), a)
    assert (a.min(axis=1) == x + 1).all() and (a.max(axis=1) == x + 1).all()


def test_bytes():
    a, thin = sparse((N, N), {(0, 1): 2, (-1, -2): 3}, "int8"), np.ones((2, N), "int8")
    assert pyblas.dot(a.reshape(-1), a.reshape(-1)) == 13
    assert nonzeros(pyblas.gemm(thin, pyblas.pack(a))[1]) == {1: 2, N - 2: 3}
    assert nonzeros(pyblas.qgemm(a, thin.T, scale_a=0.5)[:, 1]) == {0: 1, N - 1: 1.5}
    new = pyblas.qgemm(thin.T, thin, dtype=np.int8)
    assert (new.shape, new.min(), new.max()) == ((N, N), 2, 2)
