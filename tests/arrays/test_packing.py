"""A packed matrix gives what the plain one does."""

import copy
import pickle

import numpy as np
import pytest
from ml_dtypes import bfloat16
from numpy.testing import assert_array_equal

from pyblas import gemm, matmul, pack, qgemm
from pyblas.core.quantisation import EXACT_DEPTH
from tests.places import LAYOUTS
from tests.reference import exact, normal, quantisation, quantised, whole

SHAPES = [
    (1, 1, 1),
    (1, 1500, 700),
    (3, 5, 7),
    (16, 130, 67),
    (33, 49, 65),
    (150, 260, 3301),
    (2, 70, 9001),
    (4, 0, 3),
    (4, 3, 0),
]


@pytest.mark.parametrize(
    "dtypes", ["float32 float32", "complex128 complex128", "int8 int8", "uint8 int8", "uint8 uint8"]
)
def test_products(rng, dtypes):
    left, right = dtypes.split()
    for (m, n, k), order in zip(SHAPES * 2, "CF" * len(SHAPES), strict=True):
        a, b = whole(rng, (m, k), left), whole(rng, (k, n), right)
        c = whole(rng, (m, n), "int8").astype("int32" if "int" in left else left, order)
        expected = (exact(a, b) - c).astype(c.dtype)
        assert_array_equal(gemm(a.copy(order), pack(b.copy(order)), c, 1, -1), expected)


@pytest.mark.parametrize("dtype", ["float16", bfloat16, "int16"])
def test_narrow_types_stay_narrow(rng, dtype):
    a, b = whole(rng, (11, 300), "float32").astype(dtype), whole(rng, (300, 500), "float32").astype(dtype)
    packed = pack(b)
    assert packed.nbytes < 1.2 * b.nbytes
    result = gemm(a, packed)
    assert_array_equal(result, (a.astype(np.float32) @ b.astype(np.float32)).astype(result.dtype))


@pytest.mark.parametrize("dtype", ["float32", "complex128", "int8", "float16", ">f4"])
def test_it_holds_the_matrix_in_any_layout(rng, dtype):
    b = whole(rng, (67, 101), dtype)
    for layout in LAYOUTS.values():
        for trans, expected in [(False, b), ("T", b.T), ("C", b.T.conj())]:
            packed = pack(layout(b), trans)
            assert (packed.shape, packed.dtype.name) == (expected.shape, b.dtype.name)
            assert_array_equal(np.asarray(packed), expected)


def test_it_owns_its_data_and_pickles_as_the_plain_matrix(rng):
    b = whole(rng, (30, 70), "float32")
    expected, packed = b.copy(), pack(b)
    b[...] = 0
    assert expected.tobytes() in pickle.dumps(packed)
    for each in (packed, pickle.loads(pickle.dumps(packed)), copy.deepcopy(packed)):
        assert_array_equal(matmul(np.eye(30, dtype=np.float32), each), expected)


def test_other_dtypes_of_a_are_promoted(rng):
    a, b = whole(rng, (5, 40), "float32"), whole(rng, (40, 70), "float32")
    for dtype in ("int8", "float16"):
        assert_array_equal(gemm(a, pack(b.astype(dtype))), a @ b, strict=True)


def test_stacks(rng):
    a, b = whole(rng, (6, 5, 40), "float32"), whole(rng, (40, 70), "float32")
    for each in (a, a[:, 1:], a[0, 0]):
        assert_array_equal(matmul(each, pack(b)), each @ b, strict=True)


def test_quantised_products(rng):
    for m, n, k in [*SHAPES, (2, 3, EXACT_DEPTH + 1)]:
        a, b = whole(rng, (m, k), "int8"), whole(rng, (k, n), "int8")
        given = quantisation(rng, a, b, "float32", True)
        assert_array_equal(qgemm(a, pack(b), **given), quantised(a, b, "float32", **given), strict=True)


def test_sums_beyond_int32():
    a = np.full((2, 131_072), -128, np.int8)
    assert (gemm(a, pack(a, True), np.empty((2, 2), np.int64)) == 2**31).all()


def test_threads_change_no_bit(rng, threads):
    b = pack(normal(rng, (2000, 1100), "float32"))
    for m in (1, 13, 70):
        a, results = normal(rng, (m, 2000), "float32"), set()
        for count in (1, 2, 3, 16):
            threads(count)
            results.add(gemm(a, b, np.empty((m, 1100), np.float32)).tobytes())
        assert len(results) == 1


def test_errors():
    a, c = np.ones((3, 3), np.float32), np.zeros((3, 3), np.float32)
    with pytest.raises(ValueError, match="gemm: b is packed, so trans_b must be False"):
        gemm(a, pack(a), c, trans_b=True)
    with pytest.raises(ValueError, match="the columns of one must match"):
        gemm(a, pack(a[1:]), c)
    with pytest.raises(TypeError, match="c must be an array that can be written"):
        gemm(a, a, pack(a))
    with pytest.raises(ValueError, match="pack: b must be 2-dimensional"):
        pack(a[0])
    assert not c.any()


def test_from_a_cached_parallel_function(python):
    program = """
        import numpy as np, pyblas
        from numba import njit, prange

        @njit(parallel=True, cache=True)
        def apply(stack, weights):
            result = np.empty((len(stack), 2, 70), np.float32)
            for i in prange(len(stack)):
                pyblas.gemm(stack[i], weights, result[i])
            return result

        a, b = np.arange(60, dtype=np.float32).reshape(10, 2, 3), np.arange(210, dtype=np.float32).reshape(3, 70)
        print((apply(a, pyblas.pack(b)) == a @ b).all(), len(apply.stats.cache_hits))
    """
    assert python(program).startswith("True")
    assert python() == "True 1"
