"""The time to a first result, and the memory that a large product takes besides its operands."""

import os
import subprocess
import sys
import tempfile
import time

FIRST_CALL = "from pyblas import blas; assert blas.dgemm(1.0, [[2.0]], [[3.0]]) == 6"
MEMORY = """
import resource, numpy as np, pyblas
a, b, c = np.ones((3, 5000, 5000))
pyblas.gemm(a[:2, :2], b[:2, :2], c[:2, :2])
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
    with tempfile.TemporaryDirectory() as cache:
        peer = min(_seconds("import scipy.linalg.blas", cache) for _ in range(5))
        cold = _seconds(FIRST_CALL, cache)
        warm = min(_seconds(FIRST_CALL, cache) for _ in range(5))
        print(f"import scipy.linalg.blas: {peer:.2f} s")
        for name, seconds in [("cold", cold), ("warm", warm)]:
            print(
                f"import and first dgemm, {name} cache: {seconds:.2f} s, {seconds / peer:.1f} times as long", flush=True
            )
        _seconds(MEMORY, cache)
