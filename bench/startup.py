"""The time to a first result."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyblas

FIRST_CALL = "from pyblas import blas; a = [[1.0] * 50] * 50; assert (blas.dgemm(1.0, a, a) == 50).all()"


def _seconds(program, cache):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True)
    return time.perf_counter() - start


def run(options):
    compileall.compile_dir(Path(pyblas.__file__).parent, quiet=1)  # as pip does
    with tempfile.TemporaryDirectory() as folder:
        rounds = []
        for attempt in range(5):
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
