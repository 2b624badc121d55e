"""`pyblas.dask.matmul` beside `dask.array.matmul`, on a local cluster with one process per thread."""

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster, wait

import pyblas
import pyblas.dask
from bench.timing import Case, row, time_all

MEMORY_LIMIT = 1.5e9  # bytes per worker


def _operand(seed, shape, chunks, dtype):
    """Whole numbers, so that both results are exact. Floats are small enough for float32 to hold their sums."""
    top = 128 if dtype == "int8" else 4
    return da.random.default_rng(seed).integers(-top, top, shape, np.int8, chunks=chunks).astype(dtype)


def _case(label, a, b, output=None):
    """Dask's own product of int8 wraps, so there the peer converts each block to float64, which is exact."""
    converted = (x.astype(np.float64) if x.dtype == np.int8 else x for x in (a, b))
    ours, peer = pyblas.dask.matmul(a, b, output), da.matmul(*converted)
    return Case(label, ours.compute, peer.compute, 2 * ours.size * a.shape[1])


def square(dtype, n=4000):
    """The operands are in the workers' memory beforehand."""
    a, b = (_operand(seed, (n, n), n // 2, dtype).persist() for seed in range(2))
    wait([a, b])
    return _case(f"{dtype} {n} x {n} x {n}", a, b)


def long(dtype, n=256):
    """Each operand is larger than a worker's memory. Making its blocks is part of both times."""
    chunk = 16_000_000 // n // np.dtype(dtype).itemsize
    a, b = (_operand(seed, (n, 100 * chunk), (n, chunk), dtype) for seed in range(2))
    assert a.nbytes > MEMORY_LIMIT
    return _case(f"{dtype} {n} x {n} x {a.shape[1]}", a, b.T, "int64" if dtype == "int8" else None)


CASES = {
    f"{make.__name__} {dtype}": (make, dtype) for make in (square, long) for dtype in ("float32", "float64", "int8")
}


def run(options):
    for workers in options.threads or [pyblas.get_num_threads()]:
        print(f"{workers} worker(s) of one thread and {MEMORY_LIMIT / 1e9} GB")
        settings = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": MEMORY_LIMIT}
        with LocalCluster(n_workers=workers, threads_per_worker=1, **settings) as cluster, Client(cluster):
            for make, dtype in map(CASES.get, filter(options.only.search, CASES)):
                case = make(dtype)
                case.check()
                [times] = time_all([case])
                print(row(case, **times), flush=True)
