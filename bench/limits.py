"""What the machine can do at best: its rate of multiply-adds, and of reading memory."""

import timeit
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.linalg.blas import ddot

import pyblas
from pyblas.core.dtypes import FLOAT64
from pyblas.cpu.registers import add_real_times, lanes_of, spread, sum_of

OUT_OF_CACHE = 400 << 20  # bytes
CHAINS, STEPS = 12, 5_000_000  # enough independent sums to hide the latency of two units


@njit(nogil=True)
def _multiply_add(x):
    def step(sums, v):
        return add_real_times(sums[0], v, v), add_real_times(sums[1], v, v), add_real_times(sums[2], v, v)

    def start(i):
        return spread(FLOAT64, x + i), spread(FLOAT64, x - i), spread(FLOAT64, x * i)

    def total(sums):
        return sum_of(sums[0]) + sum_of(sums[1]) + sum_of(sums[2])

    p, q, r, s, v = start(2), start(3), start(4), start(5), spread(FLOAT64, x)
    for _ in range(STEPS):
        p, q, r, s = step(p, v), step(q, v), step(r, v), step(s, v)
    return total(p) + total(q) + total(r) + total(s)


class Limits(NamedTuple):
    flops: float  # in float64
    bandwidth: float

    def share(self, case, seconds):
        """Of whichever limit binds the case; or None where neither does, since caches or the call set the pace."""
        if case.traffic > OUT_OF_CACHE // 2 and not case.work:
            return case.traffic / self.bandwidth / seconds
        if case.work and case.precision:
            return case.work / self.flops / (64 // np.finfo(case.precision).bits) / seconds
        return None


def measure(threads):
    """The bandwidth is that of a dot product, by whichever library is quicker."""
    with ThreadPoolExecutor(threads) as pool:
        seconds = min(timeit.repeat(lambda: list(pool.map(_multiply_add, [1e-3] * threads)), number=1, repeat=40))
    x, y = np.ones((2, OUT_OF_CACHE // 16))
    reading = min(min(timeit.repeat(lambda dot=dot: dot(x, y), number=1, repeat=4)) for dot in (pyblas.dot, ddot))
    return Limits(2 * CHAINS * STEPS * lanes_of(FLOAT64) * threads / seconds, OUT_OF_CACHE / reading)
