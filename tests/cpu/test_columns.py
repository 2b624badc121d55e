"""Level 2 and the diagonal blocks of level 3, on both sides of each threshold, beside unmapped pages."""

import itertools
import math
import platform

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyblas
from pyblas import blas, cblas
from pyblas.core.dtypes import DType
from pyblas.cpu.bands import LONG, NARROW, NARROW_BYTES, NARROW_SOLVE, STAGED_BYTES
from pyblas.cpu.columns import LONG_BYTES, SHORT_BYTES, STRIP
from pyblas.cpu.groups import GROUP, LEAD
from pyblas.cpu.methods import SKINNY
from pyblas.cpu.registers import lanes_of
from pyblas.cpu.substitution import TRIANGLE
from pyblas.cpu.triangles import JOINED, MIRRORED, PANEL, SQUARE, VECTOR_BLOCK
from pyblas.cpu.vectors import SHARED_BYTES
from pyblas.cpu.workspace import SCRATCH_BYTES
from pyblas.jit.machine import HOST
from tests.arrays.test_levels import mirrored
from tests.blas.test_every_routine import banded, invertible
from tests.cpu.test_thresholds import around
from tests.places import LAYOUTS, guarded
from tests.reference import LETTERS, normal, op, rank_2k, whole

each_letter = pytest.mark.parametrize("letter", LETTERS)


def placed(rng, a, order="F"):
    return guarded(a, order, rng.integers(2)) if order in "CF" else LAYOUTS[order](a)


def within(a, below, above):
    return np.triu(np.tril(a, above), -below)


def check_general_band(rng, letter, m, n, below, above):
    a, gbmv = within(whole(rng, (m, n), LETTERS[letter]), below, above), getattr(blas, letter + "gbmv")
    for trans, order in itertools.product(range(3), "FC"):
        x, y = (whole(rng, length, a.dtype) for length in op(a, trans).shape[::-1])
        band, alpha = placed(rng, banded(a, below, above), order), 2 + 1j * (letter in "cz" and trans > 0)
        result = gbmv(
            m, n, below, above, alpha, band, placed(rng, x), beta=1, y=placed(rng, y), trans=trans, overwrite_y=1
        )
        assert_array_equal(result, alpha * op(a, trans) @ x + y, str((m, n, below, above, trans)))


def check_triangle(rng, letter, n, k=None):
    """Products and solves: of a band if there is a k, or else of a full and a packed triangle."""
    dtype, hermitian = LETTERS[letter], letter in "cz"
    for lower in range(2):
        a, x = invertible(rng, n, dtype, lower), whole(rng, n, dtype)
        a = a if k is None else np.where(np.isnan(a), a, within(a, k, k))

        def forms(a, lower=lower):
            if k is None:
                return [
                    ("", (), placed(rng, a, rng.choice(["C", "F"]))),
                    ("p", (n,), placed(rng, a.T[np.tri(n, dtype=bool).T if lower else np.tri(n, dtype=bool)])),
                ]
            return [("b", (k,), placed(rng, banded(a, k * lower, k * (1 - lower)), order)) for order in "FC"]

        for form, sizes, stored in forms(a):
            product = getattr(blas, letter + ("h" + (form or "e") if hermitian else "s" + (form or "y")) + "mv")
            assert_array_equal(product(*sizes, 2, stored, placed(rng, x), lower=lower), 2 * mirrored(a, hermitian) @ x)
        for trans, unit in itertools.product(range(3), range(2)):
            given, t = a.copy(), np.nan_to_num(a)
            if unit:
                np.fill_diagonal(given, np.nan)
                np.fill_diagonal(t, 1)
            b, flags = op(t, trans) @ x, {"lower": lower, "trans": trans, "diag": unit, "overwrite_x": 1}
            for form, sizes, stored in forms(given):
                multiply, solve = (getattr(blas, f"{letter}t{form or 'r'}{end}") for end in ("mv", "sv"))
                assert_array_equal(multiply(*sizes, stored, placed(rng, x), **flags), b, str((form, n, k, flags)))
                assert_array_equal(solve(*sizes, stored, placed(rng, b), **flags), x, str((form, n, k, flags)))


def check_updates(rng, letter, n):
    dtype = LETTERS[letter]
    x, y = whole(rng, (2, n), dtype)
    for lower, order in itertools.product([False, True], "FC"):
        a, outer = invertible(rng, n, dtype, lower), np.outer(x, y.conj())
        expected = np.where(np.isnan(a), np.nan, mirrored(a, True) + outer + outer.conj().T)
        assert_array_equal(pyblas.her2(placed(rng, x), placed(rng, y), placed(rng, a, order), 1, lower), expected)
        assert_array_equal(
            pyblas.ger(placed(rng, x), placed(rng, y), placed(rng, outer, order)), outer + np.outer(x, y)
        )


def check_blocks(rng, letter, n, cols):
    dtype = LETTERS[letter]
    for lower, order in itertools.product([False, True], "FC"):
        a, x = invertible(rng, n, dtype, lower), whole(rng, (n, cols), dtype)
        stored, b = placed(rng, a, rng.choice(["C", "F"])), np.nan_to_num(a).conj().T @ x
        for routine, given, expected in (pyblas.trmm, x, b), (pyblas.trsm, b, x):
            out = placed(rng, given, order)
            assert_array_equal(routine(stored, out, out, lower=lower, trans="C"), expected)
        assert_array_equal(pyblas.hemm(stored, x, lower=lower), mirrored(a, True) @ x)
        expected = np.where(np.isnan(a), np.nan, mirrored(a, True) + x @ x.conj().T)
        for layout in (order, "every other"):
            assert_array_equal(pyblas.herk(x, placed(rng, a, layout), 1, 1, lower), expected)
        y, wanted = x[::-1].copy(order), np.where(np.isnan(a), np.nan, 1)
        expected = wanted * (x @ y.conj().T + y @ x.conj().T - mirrored(a, True))
        assert_array_equal(pyblas.her2k(x, y, placed(rng, a, order), 1, -1, lower), expected)


@each_letter
def test_every_edge_of_a_group_and_of_a_register(rng, letter):
    for n in range(1, 2 * lanes_of(DType(LETTERS[letter])) + GROUP + 2):
        check_triangle(rng, letter, n)
        check_updates(rng, letter, n)
        for k in range(0, n + 2, 3):
            check_triangle(rng, letter, n, k)
            check_general_band(rng, letter, n + k % 5, n + k % 7, k, n // 3)


@each_letter
def test_each_element_changes_once_at_any_length_and_alignment(rng, letter):
    dtype, lanes = LETTERS[letter], lanes_of(DType(LETTERS[letter]))
    for n, start in itertools.product(range(1, 6 * lanes + 2), range(1, lanes + 1)):
        given, inside = whole(rng, (2, 8 * lanes + 2), dtype), slice(start, start + n)
        u, v = given[:, inside]
        for change, expected in [
            (lambda x, y: pyblas.axpy(y, y, 2), (u, 3 * v)),
            (lambda x, y: pyblas.rot(x, y, 2, 3), (2 * u + 3 * v, 2 * v - 3 * u)),
            (lambda x, y: pyblas.ger(x, x[:1], y[:, None]), (u, v + u * u[0])),
            (lambda x, y: pyblas.gemv(x[:, None], x[:1], y, 1, 2), (u, 2 * v + u * u[0])),
        ]:
            result, wanted = given.copy(), given.copy()
            change(*result[:, inside])
            wanted[:, inside] = expected
            assert_array_equal(result, wanted)


@each_letter
def test_strips_blocks_and_shares(rng, threads, letter):
    threads(3)
    itemsize = np.dtype(LETTERS[letter]).itemsize
    for n in around(STRIP, 2 * VECTOR_BLOCK, math.isqrt(2 * SHARED_BYTES // itemsize)):
        check_triangle(rng, letter, n)
    for n in around(*(math.isqrt(count * SHARED_BYTES // itemsize) for count in (1, 2)), SHORT_BYTES // itemsize):
        check_updates(rng, letter, n)


@each_letter
def test_columns_that_are_prefetched(rng, letter):
    """A triangle has every length up to its side."""
    itemsize = np.dtype(LETTERS[letter]).itemsize
    check_triangle(rng, letter, LEAD // itemsize + 41)
    check_updates(rng, letter, LONG_BYTES // itemsize + 41)


@each_letter
def test_narrow_bands(rng, threads, letter):
    threads(3)
    itemsize = np.dtype(LETTERS[letter]).itemsize
    for k in [0, 1, 2, *around(NARROW_SOLVE, min(NARROW, NARROW_BYTES // itemsize) - 1)]:
        for n in around(LONG * (k + 1)):
            check_triangle(rng, letter, n, k)
            check_general_band(rng, letter, n + 40, n, k // 3, k - k // 3)
            check_general_band(rng, letter, n, n + 40, k - k // 3, k // 3)
    k = 9  # several stretches, and then a band that is cut into strips
    check_triangle(rng, letter, 2 * STAGED_BYTES // (k * itemsize) + 5, k)
    check_general_band(rng, letter, 1101, 1103, 70, 60)


@each_letter
@pytest.mark.parametrize("k", [2, NARROW + 3])
def test_row_major_bands(rng, letter, k):
    n, dtype = LONG * NARROW + 3, LETTERS[letter]
    a, x = within(whole(rng, (n, n), dtype), 0, k), whole(rng, n, dtype)
    band, y = placed(rng, banded(a.T, k, 0).T.ravel()), np.zeros(n, dtype)
    product = getattr(cblas, f"cblas_{letter}{'h' if letter in 'cz' else 's'}bmv")
    product(cblas.CblasRowMajor, cblas.CblasUpper, n, k, 1, band, k + 1, x, 1, 0, y, 1)
    assert_array_equal(y, mirrored(np.where(np.tri(n, k=-1, dtype=bool), np.nan, a), True) @ x)


@pytest.mark.parametrize("letter", "sd")
@pytest.mark.parametrize("k", [1, 5, NARROW + 3, 299])
def test_an_infinity_reaches_only_what_is_stored(letter, k):
    n, dtype = 300, LETTERS[letter]
    for lower, trans, j in itertools.product(range(2), range(2), [0, 6, 149, 298]):
        a, x = within(np.ones((n, n), dtype), k * lower, k * (1 - lower)), np.ones(n, dtype)
        band, x[j] = banded(a, k * lower, k * (1 - lower)), np.inf
        for result, reached in [
            (getattr(blas, letter + "tbmv")(k, band, x, lower=lower, trans=trans), op(a, trans)[:, j]),
            (getattr(blas, letter + "sbmv")(k, 1, band, x, lower=lower), (a + a.T)[:, j]),
        ]:
            assert_array_equal(np.where(np.isfinite(result), 0, result), np.where(reached, np.inf, 0))


@each_letter
def test_threads_and_alignment_change_no_bit(rng, threads, letter):
    a, x, band = (normal(rng, shape, LETTERS[letter]) for shape in [(701, 701), 30_001, (30_001, 41)])
    tbmv, results = getattr(blas, letter + "tbmv"), set()
    for count, layout in [(1, "C"), (2, "unaligned"), (3, "C"), (16, "unaligned")]:
        threads(count)
        b, u, v = (LAYOUTS[layout](each.copy()) for each in (a, x[:701], x[-701:]))
        values = [pyblas.hemv(b, u), pyblas.trmv(b, u), tbmv(7, band[:, :8].copy().T, x), tbmv(40, band.T, x)]
        results.add(b"".join(value.tobytes() for value in [*values, pyblas.her2(u, v, b)]))
    assert len(results) == 1


@each_letter
def test_diagonal_blocks_of_level_3(rng, letter):
    lanes = lanes_of(DType(LETTERS[letter]))
    for n, cols in itertools.product(
        [*range(1, 10), *around(16, 32, JOINED, MIRRORED)], around(1, lanes, 3 * lanes, 5 * lanes)
    ):
        check_blocks(rng, letter, n, cols)
    for n in around(SQUARE, TRIANGLE, PANEL):
        check_blocks(rng, letter, n, 3 if n % 3 == 0 else 33 + n % 2 * lanes)


@each_letter
def test_rank_2k_updates_with_a_short_k(rng, threads, letter):
    threads(3)
    dtype = LETTERS[letter]
    shapes = [(JOINED + 1, 1), *((60, k) for k in around(15)), *((201, k) for k in around(SKINNY))]
    fitting = SCRATCH_BYTES // (3 * SKINNY * np.dtype(dtype).itemsize)
    for n, k in shapes + [(fitting - 8, SKINNY), (fitting + 8, SKINNY)] * (letter == "z"):
        (a, b), c = whole(rng, (2, n, k), dtype), whole(rng, (n, n), dtype)
        np.fill_diagonal(c, 1)
        for routine, mirror in (pyblas.syr2k, 1), (pyblas.her2k, 2):
            for alpha, lower, order in (2, True, "F"), (2, True, "C"), (2 + 1j * (letter in "cz"), False, "F"):
                expected = rank_2k(alpha, a, b, -1, c, lower, mirror)
                result = routine(placed(rng, a, order), placed(rng, b), placed(rng, c, order), alpha, -1, lower)
                assert np.array_equal(result, expected), (n, k, order)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="runs lesser x86 targets")
@pytest.mark.parametrize(("cpu", "features"), [("x86-64", ""), ("haswell", "+avx2,+fma")])
def test_lesser_processors_give_right_results(python, cpu, features):
    if features and not HOST.has("avx512bw"):
        pytest.skip("the other tests run it here, if anything can")
    program = """
        import numpy as np
        from tests.cpu.test_columns import check_blocks, check_triangle, check_updates

        rng = np.random.default_rng(0)
        for letter in "sz":
            for n in (3, 22, 77):
                for k in (None, 2, 20):
                    check_triangle(rng, letter, n, k)
                check_updates(rng, letter, n)
                check_blocks(rng, letter, n, 21)
    """
    python(program, NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES=features)
