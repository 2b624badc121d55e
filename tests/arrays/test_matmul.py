"""matmul, against NumPy's. The data's products are exact, so results must be equal."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from numba import njit
from numpy.testing import assert_array_equal

from pyblas import matmul
from pyblas.cpu.batches import FAR
from pyblas.cpu.ladder import TINY
from tests.places import LAYOUTS, guarded
from tests.reference import exact, normal, whole

layouts = st.sampled_from(list(LAYOUTS.values()))


def stacks(ndim):
    """The shapes of two stacks of matrices, each with `ndim` axes."""
    batches = mutually_broadcastable_shapes(num_shapes=2, min_dims=ndim - 2, max_dims=ndim - 2, max_side=4)
    return st.builds(
        lambda batch, m, n, k: ((*batch.input_shapes[0], m, k), (*batch.input_shapes[1], k, n)),
        batches,
        *[st.integers(1, TINY + 8)] * 3,
    )


@pytest.mark.parametrize("ranks", [(1, 2), (2, 1), (2, 2), (1, 3), (4, 1), (2, 3), (3, 2), (5, 3)], ids=str)
@given(st.data())
def test_shapes_broadcast_as_in_numpy(on, rng, ranks, data):
    *batch, m, n, k = data.draw(st.tuples(*[st.integers(0, 4)] * 6))
    shapes = [[data.draw(st.sampled_from([size, size, 1])) for size in batch] + end for end in ([m, k], [k, n])]
    a, b = (whole(rng, shape[-rank:] if rank > 1 else k, "float64") for shape, rank in zip(shapes, ranks, strict=True))
    assert_array_equal(on(matmul)(a, b), a @ b, strict=True)


@pytest.mark.parametrize("dtypes", ["float32 float32", "complex128 complex128", "int8 int8", "int32 float64"])
@given(stacks(4), layouts, layouts, layouts)
def test_any_strides(on, rng, dtypes, shapes, first, second, third):
    a, b = (whole(rng, shape, "int8").astype(dtype) for shape, dtype in zip(shapes, dtypes.split(), strict=True))
    if a.dtype.kind == "c":
        a, b = (whole(rng, shape, a.dtype) for shape in shapes)
    expected = exact(a, b).astype("int32" if a.dtype == "int8" else np.result_type(a, b))
    out = third(np.ones_like(expected))
    assert on(matmul)(first(a), second(b), out) is out
    assert_array_equal(out, expected, strict=True)


@pytest.mark.parametrize("dtype", ["float16", "int64"])
def test_other_dtypes(on, rng, dtype):
    for m, n, k in [(3, 5, 7), (40, 50, 60)]:
        a, b = whole(rng, (6, m, k), dtype), whole(rng, (6, k, n), dtype)
        assert_array_equal(on(matmul)(a, b), a @ b, strict=True)


def test_tiny_bytes_of_both_signs_with_another_output(on, rng):
    a, b, out = whole(rng, (500, 5, 7), "uint8"), whole(rng, (500, 7, 3), "int8"), np.empty((500, 5, 4), np.float32)
    assert_array_equal(on(matmul)(a, b.mT.copy().mT, out[..., 1:]), exact(a, b))


def test_two_vectors(on):
    x = np.arange(5.0)
    assert on(matmul)(x, x) == 30
    assert on(matmul)(x, x, np.empty(())) == 30
    with pytest.raises(ValueError, match="int64"):
        on(matmul)(*np.ones((2, 131_072), np.int8))


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex128"])
def test_every_tile_of_tiny_matrices(rng, dtype):
    for m, n in itertools.product(range(1, TINY + 2), repeat=2):
        a, b = whole(rng, (1, 3, m, 1 + (m + n) % 7), dtype), whole(rng, (1, 3, 1 + (m + n) % 7, n), dtype)
        out = guarded(np.ones((1, 3, m, n), dtype), "C", True)
        assert np.array_equal(matmul(guarded(a, "C", True), guarded(b, "C", True), out), a @ b), (m, n)


@pytest.mark.parametrize(("m", "n", "k"), [(2, 3, 4), (19, 7, 5), (11, TINY - 1, 9)])
def test_batches_that_are_prefetched(rng, m, n, k):
    count = FAR // (8 * (m * n + m * k + k * n)) + 3
    a, b = (guarded(whole(rng, (1, count, *shape), "float64"), "C", True) for shape in [(m, k), (k, n)])
    for right in b, b.mT.copy().mT, b[:, :1]:
        assert np.array_equal(matmul(a, right), a @ right)


@pytest.mark.parametrize(("count", "side"), [(20_001, 3), (1001, 19), (33, 70), (3, 300)])
def test_threads_change_no_bit(rng, threads, count, side):
    a, b = normal(rng, (2, 1, count, side, side), "float32")
    results = []
    for limit in (1, 2, 3, 16):
        threads(limit)
        results.append(matmul(a, b.mT))
    assert all(np.array_equal(result, results[0]) for result in results)
    np.testing.assert_allclose(results[0], a @ b.mT, atol=side * 1e-5)


def test_the_output_may_overlap_a_factor(on, rng):
    a = whole(rng, (2, 5, 4, 4), "float32")
    expected = a @ a[::-1]
    assert_array_equal(on(matmul)(a, a[::-1], a), expected)


def test_byte_swapped_operands(rng):
    a = whole(rng, (5, 4, 4), ">f8")
    assert_array_equal(matmul(a, a, np.empty_like(a)), a @ a)


@pytest.mark.parametrize(
    ("a", "b", "out", "message"),
    [
        ((1, 2, 3, 4), (1, 2, 5, 6), (1, 2, 3, 6), r"a has shape \(1, 2, 3, 4\) and b has shape \(1, 2, 5, 6\)"),
        ((1, 2, 3, 4), (1, 3, 4, 6), (1, 2, 3, 6), "do not broadcast"),
        ((1, 2, 3, 4), (1, 2, 4, 6), (1, 2, 3, 5), r"the result has shape \(1, 2, 3, 6\)"),
        ((2, 3, 4), (4, 6), (3, 6), "out must be 3-dimensional"),
        ((), (4, 6), (3, 6), "at least one dimension"),
    ],
)
def test_bad_shapes(on, a, b, out, message):
    out = np.zeros(out, np.float32)
    with pytest.raises(ValueError, match=f"matmul: .*{message}"):
        on(matmul)(np.ones(a, np.float32), np.ones(b, np.float32), out)
    assert not out.any()


def test_from_njit(rng):
    a, b = whole(rng, (7, 3, 4), "float64"), whole(rng, (4, 5), "float64")
    assert_array_equal(njit(lambda a, b: matmul(a, b, out=None))(a, b), a @ b)


@pytest.mark.parametrize(("dtype", "out", "k"), [("uint16", "uint16", 3), ("f4", ">f4", 3), ("int8", "int64", 140_000)])
def test_long_batches_whose_sums_need_a_second_pass(on, dtype, out, k):
    """Each product then takes a temporary array, and a call can hold only a few at once."""
    a, b = np.ones((40, 2, k), dtype), np.ones((40, k, 2), dtype)
    for multiply in [on(matmul)] + [njit(lambda a, b, out: matmul(a, b, out))] * (dtype == "uint16"):  # noqa: PLW0108
        assert (multiply(a, b, np.zeros((40, 2, 2), out)) == k).all()
