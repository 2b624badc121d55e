"""What a profile counts."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import njit

import pyblas
from pyblas import blas, gemm, profile


def counted(p):
    return {(row.routine, row.shape): (row.calls, round(row.operations)) for row in p.rows()}


def test_it_counts_the_calls_inside_it(on):
    a, b = np.ones((40, 50)), np.ones((50, 60))
    on(gemm)(a, b)
    with profile() as p:
        for _ in range(3):
            on(gemm)(a, b)
        with pytest.raises(ValueError, match="must match"):
            on(gemm)(a, a)
    on(gemm)(a, b)
    assert counted(p) == {("gemm", (40, 60, 50)): (3, 3 * 2 * 40 * 60 * 50)}
    assert p.rows()[0].seconds > 0
    header, row = p.table().splitlines()
    assert header.split() == ["routine", "shape", "kernel", "calls", "time", "GFLOP/s"]
    assert row.split()[:3] == ["gemm", "40x60x50", "float64"]


def test_each_level():
    a, x = np.eye(10), np.ones(10)
    with profile() as p:
        (
            blas.daxpy(x, x),
            blas.dtrsv(a, x),
            blas.dsyrk(1, a[:, :3]),
            blas.zgemm(1, a, a),
            pyblas.matmul(np.stack([a] * 4), a),
        )
    assert counted(p) == {
        ("daxpy", (10,)): (1, 20),
        ("dtrsv", (10, 10)): (1, 110),
        ("dsyrk", (10, 10, 3)): (1, 300),
        ("zgemm", (10, 10, 10)): (1, 8000),
        ("matmul", (4, 10, 10, 10)): (1, 8000),
    }


def test_threads_njit_and_nesting():
    @njit(nogil=True)
    def repeat(a):
        for _ in range(100):
            gemm(a, a)

    with profile() as outer, ThreadPoolExecutor(4) as pool:
        list(pool.map(repeat, np.ones((4, 2, 2))))
        with profile() as inner:
            repeat(np.ones((2, 2)))
    assert [p.rows()[0].calls for p in (outer, inner)] == [500, 100]
