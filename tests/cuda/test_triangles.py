"""Level 3 on a GPU, across the side of a square, each level of the recursion, and each change of method."""

import itertools

import numpy as np
import pytest

from pyblas import her2k, syr2k, trmm, trsm
from pyblas.cuda import level3
from pyblas.routines import recording
from tests.cuda.pretend import CARDS, forget_calls
from tests.cuda.test_gemm import TURING
from tests.places import LAYOUTS, call_on_gpu
from tests.reference import FLOATS, exact, op, rank_2k, whole

pytestmark = pytest.mark.gpu
SHAPES = [(64, 3), (100, 300), (129, 1), (256, 65), (385, 2), (700, 40), (520, 130), (300, 600), (1030, 9)]
# Blocks of several widths, on 132 multiprocessors.
SHAPES += [(130, 132), (130, 133), (27, 1057), (71, 3001), (135, 8500)]


def triangle(rng, n, dtype, lower):
    """One with which whole numbers stay whole at each step, and the same with NaN in the other half."""
    t, inside = whole(rng, (n, n), dtype), np.tri(n, dtype=bool) if lower else np.tri(n, dtype=bool).T
    np.fill_diagonal(t, rng.choice([1, -2, 4], n))
    return np.where(inside, t, 0), np.where(inside, t, np.nan)


def check(a, t, x, lay, **flags):
    b = exact(t, x).astype(x.dtype)
    for routine, given, expected in (trmm, x, b), (trsm, b, x):
        turn = np.transpose if flags.get("side") == "right" else np.asarray
        out = lay(turn(given).copy())
        call_on_gpu(routine, a, out, out, **flags)
        assert np.array_equal(turn(out), expected), (routine, x.shape, flags)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("lower", [False, True])
def test_any_shape(rng, dtype, lower):
    for (n, cols), trans in zip(SHAPES, itertools.cycle([0, 2])):
        (t, a), x = triangle(rng, n, dtype, lower), whole(rng, (n, cols), dtype)
        check(a, op(t, trans), x, np.asarray, lower=lower, trans="NTC"[trans])
        check(a, op(t, trans).T, x, np.asarray, lower=lower, trans="NTC"[trans], side="right")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_strides(rng, layout):
    (t, a), x = triangle(rng, 530, "float32", True), whole(rng, (530, 7), "float32")
    check(LAYOUTS[layout](a), t, x, LAYOUTS[layout], lower=True)


@pytest.mark.parametrize("dtype", FLOATS)
def test_the_smaller_squares_of_a_card_with_little_shared_memory(rng, force, monkeypatch, dtype):
    force(TURING)
    small = recording.card(0)._replace(shared_bytes=CARDS[TURING].shared_bytes)
    monkeypatch.setattr(recording, "card", lambda _: small)
    for lower, cols in (True, 5), (False, 300):
        (t, a), x = triangle(rng, 203, dtype, lower), whole(rng, (203, cols), dtype)
        check(a, t, x, np.asarray, lower=lower)


@pytest.mark.parametrize("lower", [False, True])
def test_a_product_too_large_to_copy(rng, monkeypatch, lower):
    monkeypatch.setattr(level3, "COPIED_BYTES", 0)
    (t, a), x = triangle(rng, 531, "float32", lower), whole(rng, (531, 70), "float32")
    check(a, t, x, np.asarray, lower=lower)
    forget_calls()


@pytest.mark.parametrize("lower", [False, True])
def test_an_infinity_reaches_only_the_rows_that_depend_on_it(rng, lower):
    (t, a), x = triangle(rng, 700, "float32", lower), whole(rng, (700, 5), "float32")
    b, affected = exact(t, x).astype("float32"), np.zeros(x.shape, bool)
    affected[slice(300, None) if lower else slice(301), 2] = True
    for routine, given, expected in (trmm, +x, b), (trsm, +b, x):
        given[300, 2] = np.inf
        result = call_on_gpu(routine, a, given, lower=lower)
        assert np.array_equal(result[~affected], expected[~affected])
        assert not np.isfinite(result[affected]).any()


@pytest.mark.parametrize("dtype", FLOATS)
def test_rank_2k_updates_with_a_short_k(rng, dtype):
    side, depth = level3.JOINED_SIDE, level3.JOINED_DEPTH
    for n, k, order in (
        (side - 1, 3, "F"),
        (side, 1, "C"),
        (side + 1, 33, "F"),
        (side, depth, "C"),
        (side, depth + 1, "F"),
    ):
        (a, b), c = whole(rng, (2, n, k), dtype), whole(rng, (n, n), dtype)
        np.fill_diagonal(c, 1)
        for routine, mirror, lower in (syr2k, 1, True), (her2k, 2, False):
            expected = rank_2k(2, a, b, -1, c, lower, mirror)
            result = call_on_gpu(routine, a.copy(order), b, c.copy(order), 2, -1, lower)
            assert np.array_equal(result, expected), (n, k, mirror)
