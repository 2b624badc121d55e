"""Products that are compiled for one shape, with the user's tiling or without."""

import pickle
import re
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pyblas import Tiling, cblas, gemm, pack, plan, profile
from pyblas.cblas import CblasColMajor, CblasNoTrans, CblasRowMajor
from pyblas.cpu.target import TARGET
from tests.places import guarded
from tests.reference import exact, op, whole


def planned(a, b, c=None, alpha=1, beta=0, **options):
    return plan(a, b, c, **options)(a, b, c, alpha, beta)


@pytest.mark.parametrize(("m", "n", "k"), [(1, 2, 3), (3, 2, 1), (3, 8, 5)])
@pytest.mark.parametrize(("dtype", "routine"), [("float32", cblas.cblas_sgemm), ("float64", cblas.cblas_dgemm)])
def test_a_plan_equals_both_layouts_of_cblas(on, rng, dtype, routine, m, n, k):
    a, b = whole(rng, (m, k), dtype), whole(rng, (k, n), dtype)
    by_rows, by_columns = np.empty((m, n), dtype), np.empty((m, n), dtype)
    on(routine)(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, by_rows, n)
    on(routine)(CblasColMajor, CblasNoTrans, CblasNoTrans, n, m, k, 1, b, n, a, k, 0, by_columns, n)
    for result in (on(planned)(a, b), by_rows, by_columns):
        assert_array_equal(result, a @ b, strict=True)


def test_a_large_product_three_ways(rng):
    a, b = rng.standard_normal((2, 1024, 1024)).round(2).astype(np.float32)
    small_tiles, packed = plan(a, b, tiling=Tiling(tile=(4, 4))), pack(b)
    with profile() as p:
        results = gemm(a, b), small_tiles(a, b), gemm(a, packed)
    for result in results:
        assert_allclose(result, a @ b, atol=1e-4, rtol=1e-5)
    assert len(re.findall(r"1024x1024x1024 +float32 fma", p.table())) == 3
    assert re.search(r"plan +1024x1024x1024 +float32 fma 4x4 +1 ", p.table())
    assert small_tiles.tiling.tile == (4, 4)
    assert re.search(r"(fmadd\d+|mul)ps.*xmm|fmla\s+v\d+\.4s", small_tiles.assembly())


@pytest.mark.parametrize(
    ("dtype", "shape", "trans", "order"),
    [
        ("float64", (19, 29, 7), (0, 0), "C"),
        ("complex128", (9, 14, 32), (2, 2), "C"),
        ("float32", (5, 17, 3), (1, 0), "F"),
        ("float64", (45, 37, 41), (0, 1), "C"),
        ("float32", (5, 3, 700), (0, 1), "C"),
        ("float32", (301, 3, 9), (1, 0), "C"),
        ("float32", (33, 70, 200), (0, 0), "F"),
        ("float32", (70, 90, 800), (1, 1), "F"),
        ("float32", (1, 90, 80), (0, 0), "C"),
        ("float32", (4, 5, 0), (0, 0), "C"),
        ("int8", (20, 70, 90), (0, 1), "C"),
    ],
)
def test_each_route(on, rng, dtype, shape, trans, order):
    (m, n, k), place = shape, partial(guarded, at_end=True) if min(shape) else np.ndarray.copy
    a, b = (place(op(whole(rng, size, dtype), t), "C") for size, t in zip([(m, k), (k, n)], trans, strict=True))
    c = place(whole(rng, (m, n), "int8").astype("int32" if dtype == "int8" else dtype), order)
    expected = 2 * exact(op(a, trans[0]), op(b, trans[1])) - c
    assert_array_equal(on(planned)(a, b, c, 2, -1, trans_a="NTC"[trans[0]], trans_b="NTC"[trans[1]]), expected)


@pytest.mark.parametrize("shape", [(8, 8), (100, 100), (100, 1)])
def test_a_plan_shows_its_code_and_a_tiling_that_it_takes(shape):
    a, b = np.ones((shape[0],) * 2, np.float32), np.ones(shape, np.float32)
    p = plan(a, b)
    assert re.search(r"(fmadd\d+|mul)ps|fmla", p.assembly())
    if p.tiling.block and shape[0] > 8:
        assert plan(a, b, tiling=p.tiling).tiling == p.tiling


@pytest.mark.parametrize("instruction", TARGET.for_bytes)
def test_each_instruction_and_a_block(rng, instruction):
    a, b = whole(rng, (250, 333), "int8"), whole(rng, (333, 210), "int8")
    p = plan(a, b, tiling=Tiling(block=(96, 96, 101), instruction=instruction))
    assert (p.tiling.block, p.tiling.instruction) == ((96, 96, 101), instruction)
    assert_array_equal(p(a, b), exact(a, b))


def test_a_block_with_a_packed_factor_that_must_be_unpacked(rng):
    a, b, c = whole(rng, (5, 70), "int8"), whole(rng, (70, 60), "int8"), np.empty((5, 60), ">i4")
    assert_array_equal(planned(a, pack(b), c, tiling=Tiling(block=(96, 96, 64))), exact(a, b))


def test_a_packed_factor_and_an_overlap(rng):
    a = whole(rng, (8, 8), "float32")
    expected = a @ a
    assert_array_equal(planned(a, pack(a)), expected)
    wide = np.hstack([a, a])[:, :8]
    assert_array_equal(planned(wide, wide, wide), expected)


@pytest.mark.parametrize(
    ("tiling", "message"),
    [
        (Tiling(tile=(4, 5)), "columns must be a multiple of 4"),
        (Tiling(tile=(64, 64)), "vectors of sums, and the limit is 64"),
        (Tiling(tile=(4, 4, 4)), r"tile must be \(rows, columns\)"),
        (Tiling(block=(10, 8, 8), tile=(4, 4)), "not made of whole tiles"),
        (Tiling(block=(48, 4800, 4800)), "bytes of b, and there is room for"),
        (Tiling(block=(4800, 48, 4800)), "bytes of a, and there is room for"),
        (Tiling(instruction="wgmma"), "instruction must be 'fma' for float32 on this processor, not 'wgmma'"),
    ],
)
def test_a_tiling_that_cannot_run(tiling, message):
    with pytest.raises(ValueError, match=f"plan: .*{message}"):
        plan(*np.ones((2, 8, 8), np.float32), tiling=tiling)


def test_bad_arguments():
    a = np.ones((8, 8), np.float32)
    with pytest.raises(ValueError, match="b is packed for"):
        plan(a, pack(a), tiling=Tiling(tile=(4, 4)))
    with pytest.raises(ValueError, match=r"plan: op\(a\) has shape"):
        plan(a, a[1:])
    with pytest.raises(TypeError, match="plan: tiling must be a Tiling"):
        plan(a, a, tiling=(4, 4))
    with pytest.raises(ValueError, match="block must be 3 positive integers"):
        Tiling(block=(4, 0, 4))
    with pytest.raises(TypeError, match="tile must be 2 or 3 integers"):
        Tiling(tile=4)


def test_other_operands_are_refused():
    a, c = np.ones((8, 8), np.float32), np.zeros((8, 8), np.float32)
    p = pickle.loads(pickle.dumps(plan(a, a, c)))
    with pytest.raises(ValueError, match=r"plan: b has shape \(8, 7\), but the plan is for \(8, 8\)"):
        p(a, a[:, 1:], c)
    with pytest.raises(ValueError, match=r"plan: c has strides \(4, 32\), but the plan is for \(32, 4\)"):
        p(a, a, c.T)
    with pytest.raises(TypeError, match="plan: a has dtype float64, but the plan is for float32"):
        p(a.astype(float), a, c)
    assert not c.any()


def test_from_a_cached_parallel_function(python):
    program = """
        import numpy as np, pyblas
        from numba import njit, prange

        @njit(parallel=True, cache=True)
        def square_each(product, stack):
            result = np.empty_like(stack)
            for i in prange(len(stack)):
                product(stack[i], stack[i], result[i])
            return result

        for n in (8, 3):
            a = np.arange(10 * n * n, dtype=np.float32).reshape(10, n, n)
            print((square_each(pyblas.plan(a[0], a[0]), a) == a @ a).all(), end=" ")
        print(len(square_each.stats.cache_hits))
    """
    assert python(program).startswith("True True")
    assert python() == "True True 2"
