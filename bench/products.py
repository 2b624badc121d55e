"""Batched, integer, packed and planned products on the CPU, beside NumPy."""

import random
from functools import partial

import numpy as np
from numba import njit

import pyblas
from bench import cpu
from bench.cpu import normal, size
from bench.timing import Case

CALLS = 10_000  # in one loop of @njit code
OUT_OF_CACHE = 400 << 20


def integers(shape, dtype=np.int8):
    return np.random.default_rng(random.getrandbits(32)).integers(-128, 128, shape, dtype)


def _matmul(label, a, b):
    out = np.empty((*a.shape[:-1], b.shape[-1]), a.dtype)
    return Case(label, partial(pyblas.matmul, a, b, out), partial(np.matmul, a, b, out), 2 * out.size * a.shape[-1])


def batch():
    letter, count, (m, n, k) = random.choice("sdcz"), size(1000, 10_000), (size(2, 32) for _ in range(3))
    a, b = normal(letter, (count, m, k), "C"), normal(letter, (count, k, n), "C")
    return _matmul(f"{letter} {count} of {m} x {n} x {k}", a, b)


def at_512(dtype):
    """The sums of float16 are exact here, so that NumPy's are the same."""
    a, b = (integers((size(490, 530),) * 2) // (64 if dtype == "float16" else 1)).astype(dtype)[None].repeat(2, 0)
    return _matmul(f"{dtype} {len(a)}", a, b)


@njit
def _planned(plan, a, b, c):
    for _ in range(CALLS):
        plan(a, b, c)
    return c


@njit
def _by_numpy(a, b, c):
    for _ in range(CALLS):
        np.dot(a, b, c)
    return c


def planned(n):
    a, b, c = (normal("d", (n, n), "C") for _ in range(3))
    ours, peer = partial(_planned, pyblas.plan(a, b, c), a, b, c), partial(_by_numpy, a, b, c)
    return Case(f"{CALLS} of {n} x {n} x {n}", ours, peer, 2 * n**3 * CALLS)


def packed(dtype, m):
    """Weights that no cache holds. The peer only reads as many bytes, so 1x is the memory's bandwidth."""
    k = size(1000, 4000)
    n = OUT_OF_CACHE // k // np.dtype(dtype).itemsize
    a, b = (integers(shape).astype(dtype, copy=False) for shape in [(m, k), (k, n)])
    c, x = np.empty((m, n), "int32" if dtype == "int8" else "float32"), np.ones(b.nbytes // 16)
    ours, read = partial(pyblas.gemm, a, pyblas.pack(b), c), partial(cpu.scipy_blas.ddot, x, x.copy())
    expected = partial(np.einsum, "ik,kj", a.astype(c.dtype), b, optimize=False)
    return Case(f"{dtype} {m} x {n} x {k} (bytes)", ours, read, b.nbytes, expected)


CLASSES = {
    "batches": batch,
    **{f"{dtype} at 512": partial(at_512, dtype) for dtype in ("int32", "int64", "float16")},
    "planned 8 x 8 x 8 in @njit": partial(planned, 8),
    **{
        f"packed {dtype}, m of {low} to {high}": lambda dtype=dtype, m=(low, high): packed(dtype, size(*m))
        for dtype in ("int8", "float16", "float32")
        for low, high in [(1, 8), (9, 16)]
    },
}


def run(options):
    cpu.run(options, CLASSES)
