"""The time to a first result."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

FIRST_CALL = "from pyblas import blas; a = [[1.0] * 50] * 50; assert (blas.dgemm(1.0, a, a) == 50).all()"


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
