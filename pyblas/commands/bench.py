"""A short comparison with NumPy. Nothing else in the package calls another BLAS."""

import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

import pyblas
from pyblas.core.views import Shape

ROUNDS, BATCH_SECONDS = 3, 0.01
PAUSE = 0.12  # seconds. OpenBLAS's idle threads spin for about 0.1, on the cores that the other side needs

CASES: list[tuple[str, str, Shape, Shape]] = [
    *(("gemm", dtype, (1000, 1000), (1000, 1000)) for dtype in ("float32", "float64", "complex128", "int8")),
    ("gemm", "float64", (100, 100), (100, 100)),
    ("gemm", "float64", (8, 8), (8, 8)),
    ("gemm", "float64", (2000, 2000), (2000, 8)),
    ("gemv", "float64", (1000, 1000), (1000,)),
    ("dot", "float64", (1000,), (1000,)),
    ("matmul", "float64", (5000, 4, 4), (5000, 4, 4)),
]


def _operand(rng: np.random.Generator, shape: Shape, dtype: str) -> np.ndarray:
    """Small whole numbers. Their sums are exact in any order, so two right results are equal."""
    real, imag = rng.integers(-9, 10, (2, *shape))
    return (real + 1j * imag if dtype.startswith("complex") else real).astype(dtype)


def _best_seconds(*calls: Callable[[], Any]) -> list[float]:
    """The time of each call: its best batch, over rounds in which they take turns."""
    number = max(1, int(BATCH_SECONDS / max(timeit.timeit(call, number=1) for call in calls)))
    best = [np.inf] * len(calls)
    for _ in range(ROUNDS):
        for side, call in enumerate(calls):
            time.sleep(PAUSE)
            best[side] = min(best[side], *timeit.repeat(call, repeat=3, number=number))
    return [seconds / number for seconds in best]


def bench() -> None:
    """Check some products against NumPy's, and time both. It exits with an error if a result differs."""
    rng, threads = np.random.default_rng(0), pyblas.get_num_threads()
    peers = [pool for pool in threadpool_info() if pool["user_api"] == "blas" and pool["internal_api"] != "pyblas"]
    facts = [str(pool[key]) for pool in peers for key in ("internal_api", "version", "architecture") if key in pool]
    print(f"pyblas {pyblas.__version__} beside NumPy {np.__version__} ({' '.join(facts)}), on {threads} thread(s)")
    print("The first use of each dtype compiles its kernels, which takes several seconds.\n")
    print(f"{'':46}{'pyblas':>12}{'NumPy':>12}{'GFLOP/s':>9}{'ratio':>8}")
    with threadpool_limits(threads, "blas"):
        for name, dtype, *shapes in CASES:
            label = f"{name} {dtype} " + " by ".join("x".join(map(str, shape)) for shape in shapes)
            operands = [_operand(rng, shape, dtype) for shape in shapes]
            ours = partial(getattr(pyblas, name), *operands)
            peer = partial(np.matmul, *(x.astype("float32") if dtype == "int8" else x for x in operands))
            if not np.array_equal(result := ours(), peer()):
                raise SystemExit(f"{label}: the result differs from NumPy's")
            mine, theirs = _best_seconds(ours, peer)
            rate = (8 if np.iscomplexobj(result) else 2) * np.size(result) * shapes[0][-1] / mine / 1e9
            print(f"{label:46}{mine * 1e6:9.1f} us{theirs * 1e6:9.1f} us{rate:9.1f}{theirs / mine:7.2f}x", flush=True)
    print("\nEvery result matched NumPy's. The ratio is NumPy's time over pyblas's; int8 is set against float32.")
