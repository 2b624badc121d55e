"""threadpoolctl and joblib control the threads."""

import pytest
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import ThreadpoolController, threadpool_limits

import pyblas


def test_it_is_listed_once_as_a_blas(threads):
    threads(5)
    [pool] = ThreadpoolController().select(internal_api="pyblas").info()
    assert (pool["user_api"], pool["num_threads"], pool["version"]) == ("blas", 5, pyblas.__version__)


@pytest.mark.parametrize(
    ("limit", "api", "expected"), [(1, "blas", 1), (2, None, 2), (1, "openmp", 5), (0, "blas", 1), (5000, "blas", 1024)]
)
def test_a_limit_applies_and_is_undone(threads, limit, api, expected):
    threads(5)
    with ThreadpoolController().select(internal_api="pyblas").limit(limits=limit, user_api=api):
        assert pyblas.get_num_threads() == expected
    assert pyblas.get_num_threads() == 5


def test_a_limit_on_every_blas(threads):
    threads(5)
    with threadpool_limits(1, "blas"):
        assert pyblas.get_num_threads() == 1


@pytest.mark.parametrize("first", ["import threadpoolctl, numba; threadpoolctl.threadpool_info()", "import pyblas"])
def test_either_may_be_imported_first(python, first):
    """To compile, Numba imports SciPy, whose OpenBLAS must not start threads while these are counted."""
    program = f"""
        {first}
        import os, numpy as np, pyblas, threadpoolctl
        a = np.ones((300, 300))
        for limit in (1, 3):
            with threadpoolctl.ThreadpoolController().select(internal_api="pyblas").limit(limits=limit):
                before = len(os.listdir("/proc/self/task"))
                pyblas.gemm(a, a)
                print(len(os.listdir("/proc/self/task")) - before, end=" ")
    """
    assert python(program, PYBLAS_NUM_THREADS=8, OPENBLAS_NUM_THREADS=1) == "0 2"


def test_joblib_limits_its_workers(monkeypatch):
    monkeypatch.delenv("PYBLAS_NUM_THREADS", raising=False)
    with parallel_config("loky", inner_max_num_threads=3):
        assert Parallel(2)(delayed(pyblas.get_num_threads)() for _ in range(2)) == [3, 3]
