"""Sizes on both sides of every tile, block and thread threshold, on data whose products are exact."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pyblas import dot, gemm, gemv
from pyblas.core.dtypes import DType
from pyblas.cpu.gemm import SPLIT_AREA, SPLIT_DEPTH
from pyblas.cpu.gemv import FEW_ROWS
from pyblas.cpu.ladder import FEW_LINES, LONG_LINE, SMALL_SIDE, TINY
from pyblas.cpu.lines import LINES, STRETCH
from pyblas.cpu.methods import SKINNY
from pyblas.cpu.microkernels import TALL
from pyblas.cpu.panels import line_bytes
from pyblas.cpu.target import A_BLOCK_BYTES, B_BLOCK_BYTES, block_depth, gemm_scheme
from pyblas.cpu.turned import TILES
from pyblas.cpu.vectors import BYTES_PER_THREAD, MOST_SPLITS, RUN_BYTES, SHARED_BYTES
from pyblas.cpu.workspace import SUMS_BYTES
from pyblas.jit.machine import HOST
from tests.places import guarded
from tests.reference import FLOATS, exact, whole

pytestmark = pytest.mark.parametrize("dtype", [*FLOATS, "int8"])


def around(*sizes):
    return sorted({size + step for size in sizes for step in (-1, 0, 1) if size + step > 0})


def check_gemm(rng, dtype, m, n, k, orders=("CCC", "FCC", "CFC", "FFC", "CCF")):
    """Each operand ends or starts at an unmapped page, so a stray access is a crash."""
    a, b = whole(rng, (m, k), dtype), whole(rng, (k, n), dtype)
    c = whole(rng, (m, n), "int8").astype("int32" if dtype == "int8" else dtype)
    expected = (exact(a, b) - c).astype(c.dtype)
    for i, order in enumerate(orders):
        operands = (guarded(x, letter, at_end=(i + m + k) % 3 > 0) for x, letter in zip((a, b, c), order, strict=True))
        assert np.array_equal(gemm(*operands, 1, -1), expected), (m, n, k, order)


def test_every_edge_of_the_register_tile(rng, dtype):
    scheme = gemm_scheme(DType(dtype), DType(dtype))
    for m, n in itertools.product(range(1, scheme.rows + 2), range(1, scheme.cols + 2)):
        check_gemm(rng, dtype, m, n, 1 + (m + n) % 19)
        check_gemm(rng, dtype, m + 8 * scheme.rows, n + 4 * scheme.cols, 130 + (m + n) % 19, ["CCC", "FFC"])


def test_the_rungs_of_the_ladder(rng, dtype):
    for m, n, k in itertools.product([2, TINY, TINY + 1, SMALL_SIDE, SMALL_SIDE + 1, 1100], repeat=3):
        if m * n * k < 10**9:
            check_gemm(rng, dtype, m, n, k)
    for k, n in itertools.product(around(2 * SPLIT_DEPTH), (64, 65)):
        check_gemm(rng, dtype, SPLIT_AREA // 64, n, k)
    check_gemm(rng, dtype, 3, 2, SPLIT_DEPTH * MOST_SPLITS - 1)


def test_thin_products(rng, dtype):
    """Inner products, short vectors and streams, each with every count of lines."""
    run = RUN_BYTES // np.dtype(dtype).itemsize
    for lines in range(2, FEW_LINES + 2):
        for m, k in [(lines, LONG_LINE), (lines + 3, LONG_LINE - 1), (SKINNY + 1, run + lines), (261 + lines, 700)]:
            check_gemm(rng, dtype, m, lines, k, ["CFC", "CCC", "FFF", "CFF"])
            check_gemm(rng, dtype, lines, m, k, ["CFC", "FFC", "CCC"])
        check_gemm(rng, dtype, 300 + lines, lines, 3 * lines)


def test_slim_products_with_a_short_k(rng, dtype):
    scheme = gemm_scheme(DType(dtype), DType(dtype))
    widths = around(SKINNY // 2, SKINNY, scheme.cols, 4 * scheme.cols)
    for n, k in itertools.product(widths, [SKINNY // 2, SKINNY // 2 + 1, SKINNY, SKINNY + 1]):
        for m in [*around(TALL * scheme.rows), 2 * TALL * scheme.rows + n, HOST.l2 // k + n]:
            check_gemm(rng, dtype, m, n, k, ["CCC", "FCC"])


@pytest.mark.parametrize("count", [1, 3])
def test_a_few_columns_alone_or_past_whole_vectors(rng, threads, dtype, count):
    """Their vectors run down c or along k."""
    threads(count)
    scheme = gemm_scheme(DType(dtype), DType(dtype))
    lanes, stage = scheme.lanes, TILES * scheme.cols
    for few in range(1, lanes // 2 + 2):
        for m, k in [(4 * SKINNY + few, few), *((m, 11) for m in around(stage, stage + lanes)), (3001, 4 * SKINNY)]:
            check_gemm(rng, dtype, m, few, k, ["FCC", "FFC"])
        for vectors, (m, k) in itertools.product([1, 4], [(40 + few, 700), (stage + few, 100), (13, 2 * SPLIT_DEPTH)]):
            check_gemm(rng, dtype, m, vectors * lanes + few, k, ["CCC", "FCC", "CFC", "FFC"])


@pytest.mark.parametrize("count", [1, 3])
def test_the_cache_blocks(rng, threads, dtype, count):
    threads(count)
    scheme = gemm_scheme(DType(dtype), DType(dtype))
    kc = block_depth(scheme)
    line = line_bytes(scheme.right, kc)
    for k in around(kc, 2 * kc):
        check_gemm(rng, dtype, 101, 4 * B_BLOCK_BYTES // line + 1, k, ["CCC", "FFC"])
    for n in around(B_BLOCK_BYTES // line // scheme.cols * scheme.cols):
        check_gemm(rng, dtype, 101, n, kc)
    for m in around(A_BLOCK_BYTES // line_bytes(scheme.left, kc) // scheme.rows * scheme.rows):
        check_gemm(rng, dtype, m, 70, kc, ["FCC"])


def test_a_strided_output_larger_than_the_workspace(rng, dtype):
    n = int((SUMS_BYTES / 4) ** 0.5) + 50
    a = whole(rng, (n, 9), dtype)
    c = np.zeros((n, 2 * n), "int32" if dtype == "int8" else dtype)
    assert_array_equal(gemm(a, a.T, c[:, ::2]), exact(a, a.T))
    assert not c[:, 1::2].any()


def test_gemv(rng, dtype):
    itemsize = np.dtype(dtype).itemsize
    run, shared = RUN_BYTES // itemsize, SHARED_BYTES // itemsize
    shapes = [*itertools.product([*range(1, 10), *around(16, 32, 64)], repeat=2)]
    shapes += [(m, n) for m in around(FEW_ROWS, 512) for n in [*around(shared // m, m // 2), run + 1]]
    shapes += [(m, n) for m in around(run, 2 * run, RUN_BYTES // 2) for n in (3, 70)]
    shapes += [(5, n) for n in around(run, 7 * run)] + [(70, 17_000)]
    shapes += [(m, n) for m in (13, 37, 70) for n in around(STRETCH, 3 * STRETCH)]
    # Lines are taken ever closer together, by a period that depends on how their length divides a vector.
    shapes += [(m, 23 * LINES + m % 9) for m in range(256, 273)] + [(23 * LINES + n % 9, n) for n in range(256, 273)]
    for (m, n), order in itertools.product(shapes, "CF"):
        a, x = guarded(whole(rng, (m, n), dtype), order, True), guarded(whole(rng, n, dtype), "C", True)
        assert np.array_equal(gemv(a, x), exact(a, x)), (m, n, order)


def test_dot(rng, dtype):
    itemsize = np.dtype(dtype).itemsize
    for n in [*range(1, 140), *around(RUN_BYTES // itemsize, *(BYTES_PER_THREAD * i // itemsize for i in (4, 64)))]:
        x, y = guarded(whole(rng, n, dtype), "C", True), guarded(whole(rng, n, dtype), "C", n % 2)
        assert dot(x, y) == exact(x, y)
        assert dot(x[::-1], y) == exact(x[::-1], y)
