"""The routines that Netlib's testers do not call."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pyblas import cblas
from pyblas.cblas import CblasColMajor, CblasConjTrans, CblasLower, CblasNoTrans, CblasRowMajor
from tests.reference import LETTERS, whole


@pytest.mark.parametrize("letter", LETTERS)
def test_gemmtr_and_axpby(rng, letter):
    a, b, c = whole(rng, (3, 60, 60), LETTERS[letter])
    for layout, order in (CblasRowMajor, "C"), (CblasColMajor, "F"):
        u, v, out = (x.copy(order) for x in (a, b, c))
        gemmtr = getattr(cblas, f"cblas_{letter}gemmtr")
        gemmtr(layout, CblasLower, CblasNoTrans, CblasConjTrans, 60, 60, 2, u, 60, v, 60, 3, out, 60)
        assert_array_equal(out, np.tril(2 * a @ b.conj().T + 3 * c) + np.triu(c, 1))
    y = +c[0]
    getattr(cblas, f"cblas_{letter}axpby")(60, 2, a[0], -1, 3, y, 1)
    assert_array_equal(y, 2 * a[0, ::-1] + 3 * c[0])


def test_complex_rotations():
    for a, b in [(3j, 4), (0, 1 + 1j), (2 - 1j, 0), (1 - 2j, -3 + 1j)]:
        r, c, s = cblas.cblas_zrotg(a, b)
        assert_allclose([c * a + s * b, c * b - s.conjugate() * a], [r, 0], atol=2**-49)
    x, y = np.array([1j]), np.array([2 + 0j])
    cblas.cblas_zdrot(1, x, 1, y, 1, 2, 3)
    assert (x, y) == (6 + 2j, 4 - 3j)
    assert cblas.cblas_dcabs1(3 - 4j) == cblas.cblas_scabs1(-3 + 4j) == 7
