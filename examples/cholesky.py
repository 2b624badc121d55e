"""A blocked Cholesky factorisation and solve, written once. It runs on NumPy arrays, inside `@njit` and on a GPU.

    python examples/cholesky.py [n]

It uses a GPU if PyTorch finds one, and checks each solution against `scipy.linalg.cho_solve`.
"""

import importlib.util
import sys
import time

import numpy as np
import scipy.linalg
from numba import njit
from numba.extending import register_jitable

import pyblas

BLOCK = 256


@register_jitable
def factor_block(a):
    """Column by column. No value goes to the host, so a GPU is never waited for."""
    for j in range(len(a)):
        pyblas.gemv(a[j:, :j], a[j, :j], a[j:, j], -1, 1)
        a[j:, j] /= a[j : j + 1, j] ** 0.5


@register_jitable
def factor(a):
    """Overwrite the lower triangle of a with L, where a = L @ L.T."""
    for start in range(0, len(a), BLOCK):
        stop = start + BLOCK
        diagonal, panel = a[start:stop, start:stop], a[stop:, start:stop]
        factor_block(diagonal)
        pyblas.trsm(diagonal, panel, panel, side="right", lower=True, trans=True)
        pyblas.syrk(panel, a[stop:, stop:], -1, 1, lower=True)


def solve(a, b):
    """Overwrite b with inv(a) @ b, for a positive definite a."""
    factor(a)
    pyblas.trsm(a, b, b, lower=True)
    return pyblas.trsm(a, b, b, lower=True, trans=True)


def places():
    """For each: its name, the solver, and how to move an array there and back."""
    yield "NumPy", solve, np.copy, np.asarray
    yield "@njit", njit(solve), np.copy, np.asarray
    if importlib.util.find_spec("torch"):
        import torch

        if torch.cuda.is_available():
            yield "GPU", solve, lambda x: torch.tensor(x, device="cuda"), lambda x: x.cpu().numpy()


def main(n):
    rng = np.random.default_rng(0)
    root, b = rng.standard_normal((n, n)), rng.standard_normal((n, 100))
    a = pyblas.gemm(root, root, np.eye(n), 1 / n, 1, trans_b=True)  # its eigenvalues are from 1 to about 5
    start = time.perf_counter()
    expected = scipy.linalg.cho_solve(scipy.linalg.cho_factor(a), b)
    print(f"n = {n}, with 100 right-hand sides\n{'SciPy':8}{time.perf_counter() - start:8.3f} s")
    for name, solver, there, back in places():
        for _ in range(2):  # the first time compiles
            operands, start = (there(a), there(b)), time.perf_counter()
            x = back(solver(*operands))
            seconds = time.perf_counter() - start
        error = abs(x - expected).max() / abs(expected).max()
        print(f"{name:8}{seconds:8.3f} s   differs from SciPy's by {error:.1e}")
        if not error < 10 * n * np.finfo(float).eps:
            raise SystemExit("that is too much")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
