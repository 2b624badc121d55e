"""Threads: the same bits from any number, and safety under fork, concurrent callers and nesting."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import njit, prange
from numpy.testing import assert_array_equal

import pyblas
from pyblas import dot, gemm, get_num_threads
from tests.places import LAYOUTS
from tests.reference import FLOATS, exact, normal, whole

SHAPES = [
    *[(130, 150, 170), (401, 703, 905), (7, 3001, 500), (3001, 7, 500), (9, 11, 20_000), (900, 1000, 5)],
    *[(3001, 3, 70), (5, 6, 3000), (45, 77, 90), (900, 13, 320), (403, 65, 150), (700, 18, 90)],
    *[(2003, 1, 1001), (100, 1, 20_000), (3, 1, 300_000), (9001, 1, 70), (640, 1, 640)],
]


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("m", "n", "k"), SHAPES)
@pytest.mark.parametrize("orders", ["CCC", "FCC", "CFC", "FFC", "CCF"])
def test_neither_threads_nor_alignment_change_a_bit(rng, threads, dtype, m, n, k, orders):
    operands = normal(rng, (m, k), dtype), normal(rng, (k, n), dtype), normal(rng, (m, n), dtype)
    results = set()
    for count, layout in [(1, "C"), (2, "C"), (3, "unaligned"), (16, "C")]:
        threads(count)
        pairs = zip(operands, orders, strict=True)
        a, b, c = (LAYOUTS[layout](+x) if order == "C" else LAYOUTS[layout](+x.T).T for x, order in pairs)
        results.add(gemm(a, b, c, 0.3, 1.7).tobytes())
    assert len(results) == 1


@pytest.mark.parametrize("shape", [(1_000_003,), (3, 200_001), (5000, 77)])
def test_threads_change_no_bit_of_dot(rng, threads, shape):
    x, y = normal(rng, (2, *shape), "float64")
    assert len({threads(count) or np.array(dot(x, y)).tobytes() for count in (1, 2, 3, 16)}) == 1


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("n", "k"), [(45, 150), (101, 37), (530, 301)])
@pytest.mark.parametrize("order", "CF")
def test_threads_change_no_bit_of_level_3(rng, threads, dtype, n, k, order):
    a, b = (normal(rng, shape, dtype).copy(order) for shape in [(n, n), (n, k)])
    t, results = a / n + np.eye(n, dtype=dtype), set()
    for count in (1, 2, 3, 16):
        threads(count)
        values = [pyblas.hemm(a, b, +b), pyblas.herk(b, +a), pyblas.syr2k(b, b[::-1], +a, lower=True)]
        values += [pyblas.trmm(t, b, +b), pyblas.trsm(t, b, +b, lower=True)]
        results.add(b"".join(value.tobytes() for value in values))
    assert len(results) == 1


@pytest.mark.parametrize("dtype", FLOATS)
def test_neither_alignment_nor_strides_change_a_bit_of_level_1(rng, dtype):
    itemsize, alpha = np.dtype(dtype).itemsize, normal(rng, 1, dtype)[0]
    for n in (5, 37, 64, 70, 333, 9001):
        values, results = normal(rng, (2, n), dtype), set()
        for offset, step in [*((offset, 1) for offset in range(0, 64, 4)), (1, 1), (0, 2)]:
            x, y = np.ndarray((2, n, step), dtype, np.zeros(4 * n * itemsize + 64, "u1"), offset)[..., 0]
            x[:], y[:] = values
            sums = [dot(x, y, conj=True), pyblas.asum(x), pyblas.nrm2(y)]
            pyblas.axpby(x, y, alpha, -alpha), pyblas.rot(x, y, 0.6, 0.8), pyblas.scal(x, alpha)
            results.add((*sums, x.tobytes(), y.tobytes()))
        assert len(results) == 1


def test_many_short_jobs_of_changing_crews(rng, threads):
    """Workers that come late, or that a job leaves out, must neither miss a task nor do one twice."""
    x, y = np.ones((2, 100_000))
    for turn in range(5000):
        threads(2 + turn % 7)
        pyblas.axpy(x[: 30_000 + turn % 3 * 35_000], y[: 30_000 + turn % 3 * 35_000])
    assert_array_equal(y, np.repeat([5001, 3334, 1667], [30_000, 35_000, 35_000]))


def test_twelve_python_threads_at_once(rng, threads):
    threads(4)

    def work(a):
        expected = exact(a, a)
        return all(np.array_equal(gemm(a, a), expected) for _ in range(30))

    with ThreadPoolExecutor(12) as pool:
        assert all(pool.map(work, [whole(rng, (n, n), "float64") for n in range(100, 340, 20)]))


def test_inside_prange(rng, threads):
    @njit(parallel=True)
    def squares(a):
        result = np.empty_like(a)
        for i in prange(len(a)):
            gemm(a[i], a[i], result[i])
        return result

    threads(4)
    a = whole(rng, (12, 200, 200), "float64")
    assert_array_equal(squares(a), a @ a)


@pytest.mark.skipif(not os.path.exists("/proc/self/task"), reason="counts threads in /proc")
def test_fork_while_other_threads_multiply(python):
    program = """
        import os, threading, numpy as np, pyblas
        a = np.ones((300, 300))
        def check():
            assert (pyblas.gemm(a, a) == 300).all()
        def hired():
            before = len(os.listdir("/proc/self/task"))
            for _ in range(5):
                check()
            return len(os.listdir("/proc/self/task")) - before
        print(hired(), flush=True)
        busy = threading.Thread(target=lambda: [check() for _ in range(300)])
        busy.start()
        for _ in range(10):
            if not (child := os.fork()):
                os._exit(hired())
            check()
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2
        busy.join()
    """
    assert python(program, PYBLAS_NUM_THREADS=3) == "2"


def test_the_limit_can_be_set_from_python_and_from_njit(threads):
    threads(5)
    assert get_num_threads() == njit(lambda: get_num_threads())() == 5  # noqa: PLW0108
    njit(lambda n: threads(n))(3)  # noqa: PLW0108
    assert get_num_threads() == 3


@pytest.mark.parametrize(("ours", "openmp", "expected"), [(5, 7, "5"), (None, "7,2", "7"), ("many", None, "1")])
@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="sets the affinity")
def test_the_default_limit(python, ours, openmp, expected):
    program = """
        import os
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        import pyblas
        print(pyblas.get_num_threads())
    """
    assert python(program, PYBLAS_NUM_THREADS=ours, OMP_NUM_THREADS=openmp) == expected
