"""Every routine through each interface, small and large, beside SciPy's."""

import itertools
import random

import numpy as np
from numba import njit
from scipy.linalg.blas import dgemm

import pyblas
from bench import cpu, routines
from bench.timing import Case, row, summary
from pyblas.cblas import CblasColMajor, CblasNoTrans, cblas_dgemm


@njit
def _repeated(a, b, c, count):
    for _ in range(count):
        pyblas.gemm(a, b, c)
    return c


def _cases(n):
    a, b, c = (cpu.normal("d", (n, n)) for _ in range(3))
    rows_a, rows_b, (layout, plain) = np.ascontiguousarray(a), np.ascontiguousarray(b), (CblasColMajor, CblasNoTrans)
    calls = max(1, 10**7 // n**3 // 20)

    def in_place():
        return dgemm(1.0, a, b, 0.0, c, 0, 0, 1)

    pairs = {
        "pyblas.gemm": (lambda: pyblas.gemm(a, b, c), lambda: dgemm(1.0, a, b, 0.0, c, 0, 0, 1)),
        "pyblas.gemm, new output": (lambda: pyblas.gemm(a, b), lambda: dgemm(1.0, a, b)),
        "blas.dgemm, keywords": (
            lambda: pyblas.blas.dgemm(1.0, a, b, c=c, overwrite_c=1),
            lambda: dgemm(1.0, a, b, c=c, overwrite_c=1),
        ),
        "blas.dgemm, C order": (lambda: pyblas.blas.dgemm(1.0, rows_a, rows_b), lambda: dgemm(1.0, rows_a, rows_b)),
        "cblas_dgemm": (lambda: cblas_dgemm(layout, plain, plain, n, n, n, 1.0, a, n, b, n, 0.0, c, n) or c, in_place),
    }
    for label, pair in pairs.items():
        yield Case(f"{label}, n = {n}", *pair, 2 * n**3), 1
    yield Case(f"pyblas.gemm inside @njit, n = {n}", lambda: _repeated(a, b, c, calls), in_place, 2 * n**3), calls


def run(options):
    cpu.describe_machine()
    with cpu.limited(options.threads[0] if options.threads else 1) as pause:
        for n in (7, 90, 1100):
            for case, calls in _cases(n):
                case.check()
                ours, peer = case.time(pause)
                print(row(case, ours / calls, peer), flush=True)
        stems = f"?dot ?gemv {routines.LEVEL_1} {routines.LEVEL_2} {routines.BANDED_AND_PACKED} {routines.LEVEL_3}"
        for interface, n in itertools.product(["arrays", "blas", "cblas"], [12, 700]):
            random.seed(n)
            ratios = []
            for case in filter(None, (routines.case(stem, n, "F", interface) for stem in stems.split())):
                case.check()
                ours, peer = case.time(pause)
                ratios.append(peer / ours)
                if options.verbose:
                    print(row(case, ours, peer))
            print(summary(f"other routines, {interface}, n = {n}", ratios), flush=True)
