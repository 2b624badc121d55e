"""int8 products on the CPU, beside each library that is installed. One that gives a wrong sum is no peer."""

import random
from functools import partial

import numpy as np

import pyblas
from bench import peers, scoreboard
from bench.operands import integers, size, sizes
from bench.scoreboard import Class
from bench.timing import Case, time_all


def against_the_fastest(m, n, k):
    a, b, c = integers((m, k)), integers((k, n)).copy(random.choice("CF")), np.empty((m, n), np.int32)
    exact, ours, label = a.astype(float) @ b.astype(float), partial(pyblas.gemm, a, b, c), f"{m} x {n} x {k}"
    cases = [
        Case(f"{label}, {name}", ours, call, 2 * m * n * k, lambda: exact)
        for name, call in peers.of_product(a, b, c).items()
        if np.array_equal(call(), exact)
    ]
    return min(cases, key=lambda case: time_all([case], rounds=1)[0]["peer"])


CLASSES = {
    "int8, square": Class(lambda _: against_the_fastest(*[size(1000, 2000)] * 3), slowness=4),
    "int8, any m": Class(lambda _: against_the_fastest(size(1, 2000), *sizes(1000, 2500, 2)), slowness=4),
}


def run(options):
    if not peers.wanted:
        raise SystemExit("This needs PyTorch, or ONNX Runtime with onnx, or MKL.")
    scoreboard.run(options, CLASSES)
