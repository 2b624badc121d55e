"""The scoreboard: every class of CPU call, at random sizes, beside OpenBLAS through SciPy or NumPy."""

import random
from functools import partial

import numpy as np
from scipy.linalg import blas as scipy_blas

import pyblas
from bench import peers, scoreboard
from bench.calls import BANDED, LEVEL_1, LEVEL_2, LEVEL_3, PACKED, case, letters_of
from bench.limits import OUT_OF_CACHE
from bench.operands import DTYPES, integers, normal, size, sizes
from bench.scoreboard import Class
from bench.timing import Case

OPENBLAS_BUFFER = 30 << 20  # it crashes if one result of a banded product per thread does not fit


def _any_of(stems):
    """Each routine is as likely as any other."""
    return random.choice([(stem, letter) for stem in stems for letter in letters_of(stem)])


def _drawn(stems, low, high, order="F"):
    def draw(interface):
        (stem, letter), (m, n, k) = _any_of(stems), sizes(low, high)
        if stem in BANDED:
            room = OPENBLAS_BUFFER // pyblas.get_num_threads() // DTYPES[letter]().itemsize
            m = size(5000, min(200_000, room))
        is_square = stem not in ("gemm", "gemv", "ger", "gerc") and not stem.endswith(("mm", "sm"))
        interface = interface if order == "F" else "blas"
        return case(stem, m, m if is_square else n, k if stem in ("gemm", *LEVEL_3) else None, letter, order, interface)

    return draw


def _skinny(interface):
    shape = [size(3, 16), size(*random.choice([(3, 16), (1000, 4000)])), size(1000, 4000)]
    return case("gemm", *random.sample(shape, 3), interface=interface)


def _far_gemv(interface):
    letter, m = random.choice("sdcz"), size(2000, 20_000)
    return case("gemv", m, OUT_OF_CACHE // m // DTYPES[letter]().itemsize, letter=letter, interface=interface)


def _large_gemm(letter):
    return lambda interface: case("gemm", *sizes(700, 2500), letter or random.choice("sdcz"), interface=interface)


def _c_ordered(interface):
    return random.choice(C_ORDERED)(interface)


def matmul(label, a, b):
    out = np.empty((*a.shape[:-1], b.shape[-1]), a.dtype)
    ours, peer = partial(pyblas.matmul, a, b, out), partial(np.matmul, a, b, out)
    others = peers.of_product(a, b, out) if a.dtype.name in ("float32", "float64", "complex64", "complex128") else {}
    return Case(label, ours, peer, 2 * out.size * a.shape[-1], others=others)


def _batch(_):
    letter, count, (m, n, k) = random.choice("sdcz"), size(1000, 10_000), sizes(2, 32)
    a, b = normal(letter, (count, m, k), "C"), normal(letter, (count, k, n), "C")
    return matmul(f"{letter} {count} of {m} x {n} x {k}", a, b)


def _plain_product(low, high):
    def draw(_):
        letter, (m, n, k) = random.choice("sdcz"), sizes(low, high)
        return matmul(f"{letter} {m} x {n} x {k}", normal(letter, (m, k), "C"), normal(letter, (k, n), "C"))

    return draw


def int8_gemm(m, n, k):
    """The peer is sgemm, on copies that were converted beforehand."""
    ta, tb = random.randrange(2), random.randrange(2)
    a, b = (integers(shape).T for shape in [(m, k) if ta else (k, m), (k, n) if tb else (n, k)])
    c, (x, y, z) = np.empty((m, n), np.int32, "F"), (np.asfortranarray(v, np.float32) for v in (a, b, np.ones((m, n))))
    return Case(
        f"int8 gemm {'NT'[ta]}{'NT'[tb]} {m} x {n} x {k}",
        partial(pyblas.gemm, a, b, c, 1, 0, ta == 1, tb == 1),
        partial(scipy_blas.sgemm, 1.0, x, y, 0.0, z, ta, tb, 1),
        2 * m * n * k,
        lambda: scipy_blas.dgemm(1.0, a, b, trans_a=ta, trans_b=tb),
    )


C_ORDERED = [_drawn(["gemv"], 20, 4000, "C"), _drawn(["trsv"], 20, 3500, "C"), _drawn(["gemm"], 32, 256, "C")]
LIKE_FOR_LIKE = {
    "gemm, large": Class(_large_gemm(None), 1.0, slowness=4),
    "gemm, middle": Class(_drawn(["gemm"], 32, 256), 1.3),
    "gemm, tiny": Class(_drawn(["gemm"], 2, 16), 2.0),
    "gemm, skinny": Class(_skinny, 2.0),
    "gemv": Class(_drawn(["gemv"], 20, 4000), 1.3),
    "other level 3, small": Class(_drawn(LEVEL_3, 16, 128), 2.0),
    "other level 3, large": Class(_drawn(LEVEL_3, 700, 2000), 1.05, slowness=4),
    "other dense level 2": Class(_drawn(LEVEL_2, 20, 3500), 1.4),
    "banded and packed": Class(_drawn(BANDED + PACKED, 100, 2000), 2.0),
    "level 1": Class(_drawn(LEVEL_1, 4, 6_000_000), 1.5),
}
UNLIKE = {
    "C order, through blas": Class(_c_ordered, 5.0),
    "batches": Class(_batch, 4.0, slowness=2),
    "int8, against sgemm": Class(lambda _: int8_gemm(size(1, 2000), *sizes(1000, 2500, 2)), 2.0, slowness=4),
}
BESIDES = {
    "dgemm, large": Class(_large_gemm("d"), 1.0, slowness=4),
    "gemv, out of cache": Class(_far_gemv, slowness=8),
    "int8, square": Class(lambda _: int8_gemm(*[size(1000, 2500)] * 3), 1.6, slowness=8),
    "matmul, 32 to 1,000": Class(_plain_product(32, 1000), slowness=2),
}


def run(options):
    means = [("All classes", LIKE_FOR_LIKE | UNLIKE), ("Without the last three", LIKE_FOR_LIKE)]
    scoreboard.run(options, LIKE_FOR_LIKE | UNLIKE | BESIDES, means)
