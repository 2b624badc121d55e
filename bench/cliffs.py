"""Shapes and habits that are known to slow a BLAS down, each beside OpenBLAS."""

from functools import partial

import numpy as np

from bench import scoreboard
from bench.calls import case
from bench.operands import normal
from bench.timing import Case, summary
from pyblas import matmul


def _alternating(n):
    """The peer makes both calls with NumPy, so only our side has two pools of threads that compete."""
    a, b, c = (normal("d", (n, n), "C") for _ in range(3))

    def both(multiply):
        np.matmul(a, b, c)
        return multiply(b, a, c)

    return Case(f"NumPy's matmul, then ours, {n}", partial(both, matmul), partial(both, np.matmul), 4 * n**3)


def _both_ways(stem, *shape):
    flag = "trans_a" if stem in ("gemm", "trsm") else "trans" if stem != "symv" else "lower"
    return [partial(case, stem, *shape, letter="d", **{flag: value}) for value in (0, 1)]


GROUPS = {
    "powers of two": [
        *(("gemm", n) for n in (64, 128, 256, 512, 2048)),
        *(("gemm", *shape) for shape in [(4096, 8, 2048), (8, 4096, 2048), (2048, 2048, 8)]),
        *((stem, n) for stem in ("syrk", "trsm") for n in (128, 1024)),
        *((stem, n) for stem in ("gemv", "symv", "trsv") for n in (256, 2048)),
    ],
    "one past a tile": [(stem, n) for stem in ("gemm", "syrk", "trsm", "gemv") for n in (25, 49, 97, 241, 769)],
    "k far larger than m and n": [
        *(("gemm", n, n, 20_000_000 // n // 4) for n in (4, 20, 64, 100, 200)),
        *(("syrk", n, n, 20_000_000 // n // 4) for n in (20, 100, 200)),
    ],
}


def run(options):
    scoreboard.describe_machine()
    groups = {name: [make for call in calls for make in _both_ways(*call)] for name, calls in GROUPS.items()}
    groups["alternating with NumPy"] = [partial(_alternating, n) for n in (100, 200, 400, 1000)]
    for threads in scoreboard.thread_counts(options):
        print(f"\n{threads} thread(s)")
        with scoreboard.limited(threads) as pause:
            for name in filter(options.only.search, groups):
                results = scoreboard.measure(groups[name], pause, options.verbose)
                print(summary(name, [times["peer"] / times["ours"] for _, times in results]), flush=True)
