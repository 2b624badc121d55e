"""The time to a first result, and the memory that a large product takes besides its operands."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

FIRST_CALL = "from pyblas import blas; a = [[1.0] * 50] * 50; assert (blas.dgemm(1.0, a, a) == 50).all()"
MEMORY = """
import resource, numpy as np, pyblas
a, b, c = np.ones((3, 5000, 5000))
pyblas.gemm(a[:40, :40], b[:40, :40], c[:40, :40])
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
pyblas.gemm(a.T, b, c)
extra = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
print(f"dgemm at 5000 on {pyblas.get_num_threads()} threads: {extra:.0f} MiB besides its operands' 572 MiB")
"""


def _seconds(program, cache):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True)
    return time.perf_counter() - start


def run(options):
    with tempfile.TemporaryDirectory() as folder:
        rounds = []
        for attempt in range(3):
            cache = os.path.join(folder, str(attempt))
            rounds.append(
                [_seconds(program, cache) for program in ("import scipy.linalg.blas", FIRST_CALL, FIRST_CALL)]
            )
        peer, cold, warm = map(statistics.median, zip(*rounds, strict=True))
        print(f"import scipy.linalg.blas: {peer:.2f} s")
        for name, seconds in [("cold", cold), ("warm", warm)]:
            print(
                f"import and first dgemm, {name} cache: {seconds:.2f} s, {seconds / peer:.1f} times as long", flush=True
            )
        _seconds(MEMORY, cache)
