"""Batches of small matrices, at sizes across a thread's tile, a chunk and a block's share of the batch."""

import numpy as np
import pytest

from pyblas import cblas, matmul
from tests.places import LAYOUTS, call_on_gpu
from tests.reference import FLOATS, exact, whole

pytestmark = pytest.mark.gpu
SHAPES = [(9, 9, 9), (21, 22, 23), (32, 32, 32), (37, 64, 3), (1, 61, 64), (50, 2, 63), (20, 64, 44), (63, 63, 64)]


def stacks(rng, dtype, count, m, n, k, orders="CC"):
    pairs = zip([(m, k), (k, n)], orders, strict=True)
    return [whole(rng, (count, *x), dtype) if o == "C" else whole(rng, (count, *x[::-1]), dtype).mT for x, o in pairs]


@pytest.mark.parametrize("dtype", [*FLOATS, "int32", "int64"])
@pytest.mark.parametrize("orders", ["CC", "CF", "FC", "FF"])
def test_any_size_and_order(rng, dtype, orders):
    for (m, n, k), count in zip(SHAPES, [301, 2, 37, 11, 101, 43, 8, 5], strict=True):
        a, b = stacks(rng, dtype, count, m, n, k, orders)
        c = np.ones((count + 2, m, n), dtype)
        call_on_gpu(matmul, a, b, c[1:-1])
        assert np.array_equal(c, np.pad(a @ b, [(1, 1), (0, 0), (0, 0)], constant_values=1)), (m, n, k)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_strides(rng, dtype, layout):
    lay = LAYOUTS[layout]
    for m, n, k in SHAPES[1:3]:
        a, b = stacks(rng, dtype, 19, m, n, k)
        for left, right in (a, b), (a[0], b):
            result = call_on_gpu(matmul, lay(left), lay(right), lay(np.ones((19, m, n), dtype)))
            assert np.array_equal(result, exact(left, right)), (m, n, k)


@pytest.mark.parametrize("n", [21, 24])
def test_a_nan_reaches_no_neighbour(rng, n):
    a, b = stacks(rng, "float32", 50, n, n, n)
    expected = exact(a, b)
    a[1::2] = b[1::2] = expected[1::2] = np.nan
    assert np.array_equal(call_on_gpu(matmul, a, b), expected, equal_nan=True)


@pytest.mark.parametrize("n", [21, 24])
@pytest.mark.parametrize("conjugated", [(True, False), (False, True), (True, True)])
def test_scalars_and_conjugates(rng, n, conjugated):
    a, b, c = whole(rng, (3, 30, n, n), "complex64")
    left, right = (x.conj().mT if flag else x for x, flag in zip((a, b), conjugated, strict=True))
    expected = (1 + 2j) * exact(left, right) + 3j * c
    flags = [cblas.CblasConjTrans if flag else cblas.CblasNoTrans for flag in conjugated]
    x, y, z = ((each.ravel(), n, n * n) for each in (a, b, c))
    call_on_gpu(cblas.cblas_cgemm_batch_strided, cblas.CblasRowMajor, *flags, n, n, n, 1 + 2j, *x, *y, 3j, *z, 30)
    assert np.array_equal(c, expected)
