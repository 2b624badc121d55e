"""The GEMM engine: each instruction, feed and tiling, at sizes across its tiles, stages and splits."""

import itertools

import ml_dtypes
import numpy as np
import pytest

from pyblas import Tiling, gemm, matmul, plan, qgemm, syrk
from pyblas.core.dtypes import DType
from pyblas.cuda import queue
from pyblas.cuda.gemm.methods import LONGEST_RUN
from pyblas.cuda.gemm.tilings import Tiles, offered
from tests.places import LAYOUTS, call_on_gpu
from tests.reference import FLOATS, exact, op, quantisation, quantised, saturated, whole

pytestmark = pytest.mark.gpu
TURING, AMPERE, HOPPER = GENERATIONS = (7, 5), (8, 0), (9, 0)
DTYPES = [*FLOATS, "int8", "float16", "bfloat16"]
ORDERS = list(itertools.product("CF", repeat=2))
SHAPES = [
    (4, 4, 4),
    (70, 90, 1),
    (1, 90, 70),
    (63, 65, 17),
    (128, 256, 128),
    (272, 144, 208),
    (260, 516, 1300),
    (1153, 515, 519),
]


def padded(a, order):
    """With a leading dimension that lets any kernel read it in place."""
    return LAYOUTS["padded" if order == "C" else "padded F"](a)


def sum_dtype(dtype):
    return "int32" if "int8" in dtype else "float32" if "float16" in dtype else dtype


def product(a, b):
    return exact(*(x.astype(np.float32) if x.dtype == ml_dtypes.bfloat16 else x for x in (a, b)))


def each_tiling(dtypes):
    """Each on the oldest card that has it. On Hopper, `mma` has another feed."""
    cases = [(TURING, dtype, tiles) for dtype in dtypes for tiles in offered(DType(dtype), TURING)]
    for generation, dtype in itertools.product([AMPERE, HOPPER], dtypes):
        cases += [(generation, dtype, tiles) for tiles in offered(DType(dtype), generation) if tiles.on_tensor_cores]
    return cases


def label(value):
    if isinstance(value, Tiles):
        return f"{value.instruction}{value.block[0]}x{value.block[1]}c{value.cluster}"
    return "".join(map(str, value)) if isinstance(value, tuple) else None


@pytest.mark.parametrize(("generation", "dtype", "tiles"), each_tiling([*FLOATS, "int8", "bfloat16"]), ids=label)
@pytest.mark.parametrize(("first", "second"), ["CF", "FC"])
def test_each_tiling(rng, force, generation, dtype, tiles, first, second):
    force(generation, tiles)
    for m, n, k in [(272, 528, 40), (300, 260, 700)]:
        a, b = whole(rng, (m, k), dtype), whole(rng, (k, n), dtype)
        for beta in (0, 3):
            c = np.ones((m + 2, n + 8), sum_dtype(dtype))
            call_on_gpu(gemm, padded(a, first), padded(b, second), c[1:-1, 4:-4], 2, beta)
            assert np.array_equal(c - 1, np.pad(2 * product(a, b) + beta - 1, [(1, 1), (4, 4)])), (m, n, k)


def largest(dtype, generation):
    """The first tiling of the card's newest instruction."""
    offers = offered(DType(dtype), generation)
    return next(tiles for tiles in offers if tiles.instruction == offers[-1].instruction)


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(("first", "second"), ORDERS)
def test_any_size_and_leading_dimension(rng, force, generation, dtype, first, second):
    force(generation, largest(dtype, generation))
    for m, n, k in SHAPES:
        a, b = whole(rng, (m, k), dtype), whole(rng, (k, n), dtype)
        c = np.ones((m + 2, n + 3), sum_dtype(dtype))
        call_on_gpu(gemm, LAYOUTS[first](a), LAYOUTS[second](b), c[1:-1, 1:-2], 1, 3)
        assert np.array_equal(c - 1, np.pad(product(a, b) + 2, [(1, 1), (1, 2)])), (m, n, k)


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "complex128"])
@pytest.mark.parametrize("layout", ["every other", "reversed", "rows reversed", "record field"])
def test_any_strides(rng, force, generation, dtype, layout):
    force(generation, largest(dtype, generation))
    a, b, lay = whole(rng, (150, 260), dtype), whole(rng, (260, 270), dtype), LAYOUTS[layout]
    assert np.array_equal(call_on_gpu(gemm, lay(a), lay(b), lay(np.ones((150, 270), sum_dtype(dtype)))), product(a, b))


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_conjugates(rng, force, generation, dtype):
    force(generation, largest(dtype, generation))
    a, b = whole(rng, (2, 136, 136), dtype)
    for i, j in [(2, 0), (0, 2), (2, 2)]:
        result = call_on_gpu(gemm, a, b, None, 1 + 2j, 0, "NTC"[i], "NTC"[j])
        assert np.array_equal(result, (1 + 2j) * exact(op(a, i), op(b, j)))


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
@pytest.mark.parametrize("signs", [("int8", "uint8"), ("uint8", "int8"), ("uint8", "uint8")], ids="-".join)
def test_signs(rng, force, generation, signs):
    force(generation, largest("int8", generation))
    a, b = whole(rng, (256, 384), signs[0]), whole(rng, (384, 256), signs[1])
    assert np.array_equal(call_on_gpu(gemm, a, b, np.ones((256, 256), np.int64)), exact(a, b))


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_16_bit_outputs_are_rounded_once(rng, force, generation, dtype):
    force(generation, largest(dtype, generation))
    a, b = whole(rng, (256, 4000), dtype), whole(rng, (4000, 264), dtype)
    assert np.array_equal(call_on_gpu(gemm, a, b), product(a, b).astype(np.float32).astype(dtype))


SATURATING = {
    "wgmma": (HOPPER, Tiling(instruction="wgmma")),
    "mma": (AMPERE, Tiling(instruction="mma")),
    "one warp": (TURING, Tiling((64, 64, 16), (64, 64, 16), "dp4a")),
    "eight warps": (TURING, Tiling((256, 128, 64), (64, 64, 64), "dp4a")),
    "spilling": (TURING, Tiling((256, 256, 16), (128, 64, 16), "dp4a")),
}


def planned(a, b, c, alpha, beta, tiling):
    return plan(a, b, c, tiling=tiling)(a, b, c, alpha, beta)


@pytest.mark.parametrize("name", SATURATING)
@pytest.mark.parametrize(("first", "second"), ORDERS)
def test_saturated_int8(rng, force, name, first, second):
    generation, tiling = SATURATING[name]
    force(generation)
    shapes = [(4, 4, 4), (63, 65, 17), (260, 517, 132), (1153, 515, 519)]
    for (m, n, k), (alpha, beta) in itertools.product(shapes, [(1, 2), (0.0007, 0.37), (0.0011, 0)]):
        a, b, c = whole(rng, (m, k), "int8"), whole(rng, (k, n), "int8"), whole(rng, (m, n), "int8")
        result = call_on_gpu(planned, padded(a, first), padded(b, second), +c, alpha, beta, tiling)
        assert np.array_equal(result, saturated(exact(a, b), alpha, beta, c)), (m, n, k)


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
@pytest.mark.parametrize("dtype", ["float32", "complex128"])
@pytest.mark.parametrize("lower", [False, True])
def test_one_triangle(rng, force, generation, dtype, lower):
    force(generation, largest(dtype, generation))
    for n, k in [(130, 200), (1290, 200), (520, 3000)]:
        a, inside = whole(rng, (n, k), dtype), np.tri(n, dtype=bool) if lower else np.tri(n, dtype=bool).T
        result = call_on_gpu(syrk, a, np.ones((n, n), dtype), 1, 2, lower)
        assert np.array_equal(result, np.where(inside, exact(a, a.T) + 2, 1)), (n, k)


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
@pytest.mark.parametrize("dtype", ["float32", "float64", "int8"])
def test_batches(rng, force, generation, dtype):
    force(generation, largest(dtype, generation))
    a, b = whole(rng, (3, 144, 1040), dtype), whole(rng, (3, 1040, 160), dtype)
    for left, right in [(a, b), (a[0], b)]:
        assert np.array_equal(call_on_gpu(matmul, left, right), exact(left, right))


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
def test_quantised(rng, force, generation):
    force(generation, largest("int8", generation))
    a, b = whole(rng, (300, 400), "uint8"), whole(rng, (400, 528), "int8")
    for order in "CF":
        given = quantisation(rng, a, b, "int8", True)
        result = call_on_gpu(qgemm, a, b, np.empty((300, 528), np.int8, order), **given)
        assert np.array_equal(result, quantised(a, b, "int8", **given))


@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_products_that_are_cut_to_fit_the_workspace(rng, force, monkeypatch, dtype):
    force(HOPPER)
    monkeypatch.setattr(queue, "WORKSPACE_BYTES", 120 << 20 if dtype == "float32" else 30 << 20)
    a, b = whole(rng, (2, 4201, 4201), dtype)
    assert np.array_equal(call_on_gpu(gemm, a, b), exact(a, b))
    if dtype == "float32":
        assert np.array_equal(call_on_gpu(syrk, a), np.triu(exact(a, a.T)))
    else:
        given = quantisation(rng, a, b, "int8", True)
        result = call_on_gpu(qgemm, a, b, dtype="int8", **given)
        assert np.array_equal(
            result[-300:],
            quantised(a[-300:], b, "int8", **given | {key: given[key][-300:] for key in ("scale_a", "zero_a")}),
        )


@pytest.mark.parametrize("generation", GENERATIONS, ids=label)
@pytest.mark.parametrize("dtype", [*FLOATS, "int8", "float16"])
@pytest.mark.parametrize("order", "CF")
def test_skinny_and_long_products(rng, force, generation, dtype, order):
    force(generation)
    for m, n, k in [(3, 2064, 3072), (16, 4112, 1040), (3, 2, 30_001 if dtype == "int8" else 2 * LONGEST_RUN + 1)]:
        a, b = whole(rng, (m, k), dtype), LAYOUTS[order](whole(rng, (k, n), dtype))
        assert np.array_equal(call_on_gpu(gemm, a, b, np.ones((m, n), sum_dtype(dtype)), 1, 1), product(a, b) + 1)


@pytest.mark.parametrize("dtype", ["int8", "float32", "float64", "float16"])
def test_blocks_that_stay_for_several_tasks(rng, dtype):
    a, b = whole(rng, (4400, 400), dtype), whole(rng, (400, 4600), dtype)
    assert np.array_equal(call_on_gpu(gemm, a, b, np.ones((4400, 4600), sum_dtype(dtype))), product(a, b))


@pytest.mark.parametrize("dtype", [*FLOATS, "float16"])
def test_two_runs_give_the_same_bits(rng, dtype):
    a, b = rng.standard_normal((8, 50_000)).astype(dtype), rng.standard_normal((50_000, 512)).astype(dtype)
    assert len({call_on_gpu(gemm, a, b).tobytes() for _ in range(3)}) == 1
