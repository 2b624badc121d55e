"""The routines that Netlib's testers do not call."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pyblas import cblas
from pyblas.cblas import CblasColMajor, CblasConjTrans, CblasLower, CblasNoTrans, CblasRowMajor
from tests.reference import LETTERS, whole


@pytest.mark.parametrize("letter", LETTERS)
def test_gemmtr_and_axpby(everywhere, rng, letter):
    a, b, c = whole(rng, (3, 60, 60), LETTERS[letter])
    for layout, order in (CblasRowMajor, "C"), (CblasColMajor, "F"):
        u, v, out = (x.copy(order) for x in (a, b, c))
        gemmtr = getattr(cblas, f"cblas_{letter}gemmtr")
        gemmtr(layout, CblasLower, CblasNoTrans, CblasConjTrans, 60, 60, 2, u, 60, v, 60, 3, out, 60)
        assert_array_equal(out, np.tril(2 * a @ b.conj().T + 3 * c) + np.triu(c, 1))
    y = +c[0]
    getattr(cblas, f"cblas_{letter}axpby")(60, 2, a[0], -1, 3, y, 1)
    assert_array_equal(y, 2 * a[0, ::-1] + 3 * c[0])


def test_complex_rotations(everywhere):
    for a, b in [(3j, 4), (0, 1 + 1j), (2 - 1j, 0), (1 - 2j, -3 + 1j)]:
        r, c, s = cblas.cblas_zrotg(a, b)
        assert_allclose([c * a + s * b, c * b - s.conjugate() * a], [r, 0], atol=2**-49)
    x, y = np.array([1j]), np.array([2 + 0j])
    cblas.cblas_zdrot(1, x, 1, y, 1, 2, 3)
    assert (x, y) == (6 + 2j, 4 - 3j)
    assert cblas.cblas_dcabs1(3 - 4j) == cblas.cblas_scabs1(-3 + 4j) == 7


@pytest.mark.parametrize("layout", [cblas.CblasRowMajor, cblas.CblasColMajor])
@pytest.mark.parametrize(("m", "n", "k", "strideb"), [(3, 4, 5, 1650), (3, 4, 5, 0), (35, 40, 37, 1650)])
def test_a_strided_batch_is_a_loop_of_gemm(on, rng, layout, m, n, k, strideb):
    a, b, c = whole(rng, (3, 6 * 1700), "complex128")
    for transa, transb in itertools.product([cblas.CblasNoTrans, cblas.CblasConjTrans], repeat=2):
        first, expected = (layout, transa, transb, m, n, k, 2j), c.copy()
        for i in range(6):
            cblas.cblas_zgemm(*first, a, 41, b, 40, -1, expected, 42, 1 + 1690 * i, strideb * i, 1700 * i)
        on(cblas.cblas_zgemm_batch_strided)(*first, a, 41, 1690, b, 40, strideb, -1, c, 42, 1700, 6, offa=1)
        assert np.array_equal(c, expected)


@pytest.mark.parametrize(
    ("stridea", "stridec", "count", "message"),
    [
        (5, 4, 3, "a has 12 elements, too few for 3 matrices with stridea = 5"),
        (2**62, 4, 3, "too few"),
        (-4, 4, 3, "stridea must not be negative"),
        (4, 3, 3, "the matrices of c overlap each other"),
        (4, 0, 3, "the matrices of c overlap each other"),
        (4, 4, -1, "batch_size must not be negative"),
    ],
)
def test_a_bad_batch(on, stridea, stridec, count, message):
    a, c = np.ones(12, complex), np.zeros(12, complex)
    first = cblas.CblasRowMajor, cblas.CblasNoTrans, cblas.CblasNoTrans, 2, 2, 2, 1
    with pytest.raises(ValueError, match=message):
        on(cblas.cblas_zgemm_batch_strided)(*first, a, 2, stridea, a, 2, 4, 0, c, 2, stridec, count)
    assert not c.any()
