"""What users of other BLAS libraries have been bitten by."""

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

from pyblas import blas, cblas

CASES = [
    (lambda: blas.dscal(0, [nan, inf, 1]), [nan, nan, 0]),
    (lambda: blas.zdscal(2, [complex(inf, 1)]), [complex(inf, 2)]),
    (lambda: blas.daxpy([nan], [1], a=0), [1]),
    (lambda: blas.dnrm2([inf, -inf]), inf),
    (lambda: blas.dnrm2([1, nan, inf]), nan),
    (lambda: blas.dnrm2([5e-324]), 5e-324),
    (lambda: blas.dtrsm(1, [[5e-324]], [[5e-324]]), [[1]]),
    (lambda: blas.ztrsm(1, [[5e-324j]], [[5e-324j]]), [[1]]),
    (lambda: blas.ztrsv([[2.0**1023 * (1 + 1j)]], [2.0**1023]), [0.5 - 0.5j]),
    (lambda: blas.isamax([0, nan, 2]), 1),
    (lambda: blas.idamax([*[inf] * 600, -nan, nan]), 600),
    (lambda: blas.idamax([8, -7, 9, 5, 9]), 2),
    (lambda: blas.izamax([3 + 3j, 5]), 0),
    (lambda: blas.dtrsv([[0]], [1]), [inf]),
    (lambda: np.isfinite(blas.ztrsv([[0]], [1])), [False]),
    (lambda: blas.dtrsm(1, [[nan, 2], [nan, nan]], [[5], [1]], diag=1), [[3], [1]]),
    (lambda: blas.dtrmm(1, [[1, 2], [nan, 3]], [[inf], [1]]), [[inf], [3]]),
    (lambda: blas.dtrmv([[1, 2], [nan, 3]], [inf, 1]), [inf, 3]),
    (lambda: blas.dtrmv([[1, inf], [nan, 3]], [1, 0]), [nan, 0]),
    (lambda: blas.dtrsm(0, [[nan]], [[nan]]), [[0]]),
    (lambda: blas.zhemv(1, [[complex(2, nan)]], [1]), [2]),
    (lambda: blas.zhemm(1, [[complex(2, nan)]], [[1]]), [[2]]),
    (lambda: blas.zherk(1, [[1j]], 1, [[2 + 9j]]), [[3]]),
    (lambda: blas.zher(1, [1j], a=[[complex(2, nan)]]), [[3]]),
    (lambda: blas.dsymv(1, [[2]], [3], 0, [nan]), [6]),
    (lambda: blas.dsymv(0, [[nan]], [3], 2, [1]), [2]),
    (lambda: blas.dsymm(0, [[nan]], [[3]], 2, [[1]]), [[2]]),
    (lambda: blas.dsyrk(1, [[2]], 0, [[nan]]), [[4]]),
    (lambda: blas.dsyrk(0, [[nan]], 2, [[1]]), [[2]]),
    (lambda: blas.dger(1, [0], [inf]), [[nan]]),
    (lambda: blas.dger(1, [], [1]).shape, (0, 1)),
    (lambda: blas.dgbmv(2, 2, 1, 1, 1, [[nan, 2], [1, 4], [3, nan]], [1, 1]), [3, 7]),
    (lambda: blas.sasum(np.broadcast_to(np.float32(1), 2**26)), 2**26),
    (lambda: cblas.cblas_dsdot(2, [2.0**24, 1], 1, [1, 1], 1), 2**24 + 1),
]


@pytest.mark.parametrize(("call", "expected"), CASES)
def test_special_values(everywhere, call, expected):
    assert_array_equal(call(), expected)


def test_no_overflow_or_underflow_on_the_way(everywhere):
    for norm, scale in [(blas.dnrm2, 1e200), (blas.dnrm2, 1e-200), (blas.snrm2, 1e30), (blas.scnrm2, 1e-30)]:
        assert_allclose(norm([3 * scale, 4 * scale]), 5 * scale, rtol=2**-22)
    for rotg in blas.drotg, blas.zrotg:
        assert_allclose([rotg(3e200, 4e200), rotg(3e-200, 4e-200)], [[0.6, 0.8]] * 2, rtol=2**-50)


@pytest.mark.huge
def test_sizes_are_64_bit(everywhere):
    x = np.zeros(2**31, np.float32)  # pages that are only read take no memory
    x[0], x[-1] = 3, 4
    assert (blas.snrm2(x), blas.isamax(x)) == (5, 2**31 - 1)


def test_a_zero_increment_accumulates_in_order(everywhere):
    y = np.array([10.0])
    cblas.cblas_daxpy(3, 1, [1, 2, 3], 1, y, 0)
    cblas.cblas_daxpy(10**6, 1, [1], 0, y, 0)
    assert y == 10**6 + 16


def test_read_only_memory_is_never_written():
    y = np.frombuffer(bytes(8))
    assert (blas.daxpy([1], y), y) == (1, 0)
    with pytest.raises(ValueError, match="cblas_daxpy: y is read-only"):
        cblas.cblas_daxpy(1, 1, [1], 1, y, 1)


def test_one_buffer_as_both_operands(everywhere):
    x = np.array([1.0, 2, 3, 4])
    blas.drot(x, x, 0, 1, n=2, offy=2, overwrite_x=1, overwrite_y=1)
    assert x.tolist() == [3, 4, -1, -2]


A = np.ones((2, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: blas.dsyr2k(1, A, A[:1]), "dsyr2k: a has shape"),
        (lambda: blas.zherk(1, A, trans=1), "zherk: trans must not be 1"),
        (lambda: blas.dtrsv(A, A[0], trans=7), "dtrsv: trans must be 0, 1 or 2, not 7"),
        (lambda: blas.dtrsv(A[:1], A[0]), "dtrsv: a must be square"),
        (lambda: blas.dtrmm(1, A[:1], A), "dtrmm: a has shape"),
        (lambda: blas.dtbmv(2, A, A[0]), "dtbmv: a has shape"),
        (lambda: blas.dtpsv(2**40, A[0], A[0]), "dtpsv: ap has 2 elements"),
        (lambda: blas.drotm([1], [1], [1]), "drotm: param has 1 elements"),
        (lambda: blas.daxpy([1, 2], [1]), "daxpy: y has 1 elements"),
        (lambda: cblas.cblas_dtbmv(102, 121, 111, 131, 2, 1, A.ravel()[1:], 2, +A, 1), "a has 3 elements, too few"),
        (lambda: cblas.cblas_dtpmv(102, 121, 111, 131, 3, A, +A, 1), "cblas_dtpmv: ap has 4 elements"),
    ],
)
def test_refusals(everywhere, call, message):
    with pytest.raises(ValueError, match=message):
        call()
