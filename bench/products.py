"""Integer, packed and planned products on the CPU, beside NumPy."""

from functools import partial

import numpy as np
from numba import njit
from scipy.linalg.blas import ddot

import pyblas
from bench import scoreboard
from bench.cpu import matmul
from bench.limits import OUT_OF_CACHE
from bench.operands import integers, normal, size
from bench.scoreboard import Class
from bench.timing import Case

CALLS = 10_000  # in one loop of @njit code


def at_512(dtype):
    """The sums of float16 are exact here, so that NumPy's are the same."""
    a, b = (integers((size(490, 530),) * 2) // (64 if dtype == "float16" else 1)).astype(dtype)[None].repeat(2, 0)
    return matmul(f"{dtype} {len(a)}", a, b)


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
    ours, read = partial(pyblas.gemm, a, pyblas.pack(b), c), partial(ddot, x, x.copy())
    expected = partial(np.einsum, "ik,kj", a.astype(c.dtype), b, optimize=False)
    return Case(f"{dtype} {m} x {n} x {k} (bytes)", ours, read, b.nbytes, expected)


CLASSES = {
    **{
        f"{dtype} at 512": Class(lambda _, dtype=dtype: at_512(dtype), 10, slowness=16)
        for dtype in ("int32", "int64", "float16")
    },
    "planned 8 x 8 x 8 in @njit": Class(lambda _: planned(8), 4, slowness=8),
    **{
        f"packed {dtype}, m of {low} to {high}": Class(
            lambda _, dtype=dtype, m=(low, high): packed(dtype, size(*m)), slowness=16
        )
        for dtype in ("int8", "float16", "float32")
        for low, high in [(1, 8), (9, 16)]
    },
}


def run(options):
    scoreboard.run(options, CLASSES)
