"""Products of Dask arrays."""

import dask.array as da
import ml_dtypes
import numpy as np
import pytest
from dask.base import tokenize
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal

import pyblas
from pyblas.dask import matmul
from tests.reference import assert_product, exact, normal, whole


def computed(lazy):
    result = lazy.compute()
    assert (result.shape, result.dtype) == (lazy.shape, lazy.dtype)
    return result


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((7, 23), (23, 5)),
        ((7, 2), (2, 5)),
        ((9,), (9, 5)),
        ((7, 9), (9,)),
        ((9,), (9,)),
        ((4, 7, 9), (9, 5)),
        ((9,), (4, 9, 5)),
        ((5, 1, 2, 9), (4, 9, 1)),
        ((1, 9), (9, 1)),
        ((3, 0), (0, 2)),
        ((0, 4), (4, 2)),
    ],
)
def test_shapes_and_chunks_that_do_not_line_up(rng, left, right):
    a, b = whole(rng, left, "float64"), whole(rng, right, "float64")
    assert_array_equal(computed(matmul(da.from_array(a, 3), da.from_array(b, 2))), a @ b, strict=True)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_floats_keep_the_bound(rng, dtype):
    a, b = normal(rng, (30, 200), dtype), normal(rng, (200, 20), dtype)
    assert_product(computed(matmul(da.from_array(a, 16), b)), a, b)


@pytest.mark.parametrize(
    ("left", "right", "output"),
    [
        *(("uint8", "int8", output) for output in (None, "int64", "float32", "int8", "uint8")),
        ("int32", "int32", None),
        ("int8", "float32", None),
        ("float16", "float16", "float32"),
        (ml_dtypes.bfloat16, ml_dtypes.bfloat16, None),
    ],
)
def test_it_gives_what_one_call_would(rng, left, right, output):
    a, b = whole(rng, (9, 70), left), whole(rng, (70, 6), right)
    expected = pyblas.matmul(a, b, output and np.empty((9, 6), output))
    assert_array_equal(computed(matmul(da.from_array(a, 8), da.from_array(b, 8), output)), expected, strict=True)


def test_partial_sums_of_float16_are_float32():
    a = da.from_array(np.float16([[60000, 60000, -60000, -60000, 1]]), 2)
    assert_array_equal(computed(matmul(a, np.ones(5, np.float16))), np.float16([1]), strict=True)


@pytest.mark.parametrize("chunk", [10_000, 140_000])
def test_sums_past_int32(chunk):
    x = da.full(280_000, -128, dtype=np.int8, chunks=chunk)
    assert computed(matmul(x[:131_071], x[:131_071])) == 131_071 << 14
    with pytest.raises(ValueError, match=r"matmul: with k = 131072 .* use an int64 output"):
        matmul(x[:131_072], x[:131_072])
    assert computed(matmul(x, x, np.int64)) == computed(matmul(x, x, np.float32)) == 280_000 << 14


@pytest.mark.parametrize(
    ("a", "b", "dtype", "error", "message"),
    [
        (da.ones((2, 3)), da.ones((1, 2)), None, ValueError, r"a has shape \(2, 3\) and b has shape \(1, 2\); the col"),
        (da.ones((2, 3, 3)), da.ones((4, 3, 3)), None, ValueError, "do not broadcast"),
        (da.ones(()), da.ones(1), None, ValueError, "at least one dimension"),
        (da.ones(3)[da.ones(3) > 0], da.ones(3), None, ValueError, "compute_chunk_sizes"),
        (da.ones(3, dtype=bool), da.ones(3), None, TypeError, "a must hold .* not bool"),
        (da.ones(3), da.ones(3), "int8", TypeError, "must have dtype float64, not int8"),
    ],
)
def test_errors(a, b, dtype, error, message):
    with pytest.raises(error, match=f"matmul: .*{message}"):
        matmul(a, b, dtype)


def test_it_is_lazy_and_writes_no_block():
    calls, kept = [], np.ones((2, 2))
    a = da.ones((2, 8), chunks=2).map_blocks(lambda _: calls.append(1) or kept, meta=kept[:0, :0])
    product = matmul(a, a.T)
    assert not calls
    assert_array_equal(computed(product), np.full((2, 2), 8))
    assert (kept == 1).all()


def test_a_list_and_a_packed_matrix_are_operands():
    assert computed(matmul([1.0, 2.0], pyblas.pack([[3.0], [4.0]]))) == [11]


def test_routines_and_plans_can_be_mapped_over_blocks(rng):
    a, b = whole(rng, (8, 4), "float64"), whole(rng, (4, 4), "float64")
    blocks, packed = da.from_array(a, (2, 4)), pyblas.pack(b)
    callables = [pyblas.gemm, pyblas.plan(a[:2], packed), pyblas.plan(a, b), pyblas.blas.sgemm, pyblas.blas.dgemm]
    tokens = list(map(tokenize, callables))
    for product in callables[:2]:
        assert_array_equal(computed(blocks.map_blocks(product, packed, dtype=float)), a @ b)
    assert list(map(tokenize, callables)) == tokens
    assert len(set(tokens)) == len(tokens)


@pytest.mark.huge
def test_on_a_cluster_whose_workers_cannot_hold_an_operand(tmp_path):
    """Each operand is a gigabyte of random bytes. The result is checked on a random vector, exactly."""
    limit, shape, chunks = 800e6, (256, 4_000_000), (256, 40_000)
    a, b = (da.random.default_rng(seed).integers(-128, 128, shape, np.int8, chunks=chunks) for seed in range(2))
    assert min(a.nbytes, b.nbytes) > limit
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path, "memory_limit": limit}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        workers = set(client.nthreads())
        result = computed(matmul(a, b.T, np.int64))
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
        assert set(client.nthreads()) == workers, "a worker was restarted"
    probe = np.random.default_rng(0).integers(1, 100, 256).astype(float)
    expected = da.einsum("ik,k", a, da.einsum("jk,j", b, probe))
    assert_array_equal(exact(result, probe), expected.compute())
