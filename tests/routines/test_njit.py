"""Every routine from `@njit` code, with the arguments and results that it has in Python."""

import numpy as np
import pytest
from numba import njit, prange
from numpy.testing import assert_array_equal

import pyblas
from pyblas import blas, cblas
from pyblas.cblas import CblasNoTrans, CblasRowMajor, CblasTrans
from pyblas.commands.warm import _example as example
from pyblas.core.dtypes import COMPLEX128, FLOAT64
from pyblas.routines.routine import Routine
from tests.reference import whole

CALLS = {
    "gemm": lambda a, x, c: pyblas.gemm(a, a, trans_b="C"),
    "gemm in place": lambda a, x, c: pyblas.gemm(a[:, ::-1], a.T, c, beta=2, alpha=0.5),
    "gemm of mixed types": lambda a, x, c: pyblas.gemm(a.real.astype(np.int8), a, None, 1, 0, True),
    "gemv": lambda a, x, c: pyblas.gemv(a, x, c[:, 1], 2, 1),
    "dot": lambda a, x, c: pyblas.dot(x, x, conj=True),
    "dots": lambda a, x, c: pyblas.dot(a, x),
    "dots, kept": lambda a, x, c: pyblas.dot(a, a, keepdims=True),
    "fill": lambda a, x, c: pyblas.fill(c[::2], 3),
    "dgemm": lambda a, x, c: blas.dgemm(1j + 2, a.real, a.real, trans_b=1, beta=None),
    "zgemm": lambda a, x, c: blas.zgemm(2, a, a, 1, c.T, trans_b=2, overwrite_c=True),
    "zgemv": lambda a, x, c: blas.zgemv(1, a, x, incy=-2),
    "zdotc": lambda a, x, c: blas.zdotc(x, a, None, incy=2),
}


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("name", CALLS)
def test_results_are_those_from_python(rng, name, dtype):
    a, x, c = whole(rng, (3, 4), dtype), whole(rng, 4, dtype), whole(rng, (3, 3), dtype)
    mirror = c.copy()
    assert_array_equal(njit(CALLS[name])(a, x, c), CALLS[name](a, x, mirror), strict=True)
    assert_array_equal(c, mirror)


def test_cblas(rng):
    @njit
    def run(a, b, c, y):
        cblas.cblas_gemm_s8s8s32(CblasRowMajor, CblasNoTrans, CblasTrans, 3, 3, 4, 1, b, 4, b, 4, 0, c, 3)
        cblas.cblas_dgemv(CblasRowMajor, CblasNoTrans, 3, 4, 1.0, a, 4, a, 1, 0.0, y, 1, offx=4)
        return cblas.cblas_ddot(3, y, 1, y, -1)

    a, b, c, y = whole(rng, (3, 4), "float64"), whole(rng, (3, 4), "int8"), np.empty((3, 3), np.int32), np.empty(3)
    assert run(a, b, c, y) == (a @ a[1]) @ (a @ a[1])[::-1]
    assert_array_equal(c, b.astype(int) @ b.T)


def test_an_output_comes_back_as_itself():
    c = np.zeros((2, 2))
    assert njit(lambda c: pyblas.gemm(c, c, c))(c) is c


def test_flags_and_routines_as_arguments():
    a, run = np.array([[1j, 2], [3, 4]]), njit(lambda routine, a, trans: routine(a, a, trans_a=trans))
    for trans, expected in [("N", a), ("T", a.T), ("C", a.conj().T), (True, a.T), (False, a)]:
        assert_array_equal(run(pyblas.gemm, a, trans), expected @ a)
    for trans in ["X", "", "NN", "\u014e"]:
        with pytest.raises(ValueError, match="gemm: trans_a must be False, True, 'N', 'T' or 'C', not '"):
            run(pyblas.gemm, a, trans)


def test_errors_are_those_from_python():
    a, multiply = np.ones((2, 3)), njit(lambda a, b, c, alpha: pyblas.gemm(a, b, c, alpha))  # noqa: PLW0108
    frozen = np.frombuffer(bytes(32)).reshape(2, 2)
    for args in [(a, a, None, 1), (a, a.T, None, 1j), (a, a.T, frozen, 1), (a, a[0], None, 1), (a > 0, a.T, None, 1)]:
        with pytest.raises((ValueError, TypeError)) as expected:
            pyblas.gemm(*args)
        with pytest.raises(expected.type) as raised:
            multiply(*args)
        assert str(raised.value) == str(expected.value)


def test_errors_can_be_caught():
    @njit
    def total(a):
        try:
            return pyblas.gemm(a, a).sum()
        except Exception:
            return -1.0

    assert (total(np.ones((2, 2))), total(np.ones((2, 3)))) == (8, -1)


def test_a_failed_check_inside_prange_writes_nothing():
    @njit(parallel=True)
    def run(a, c):
        for i in prange(len(c)):
            pyblas.gemm(a, a, c[i])

    c = np.zeros((8, 2, 2))
    with pytest.raises((ValueError, SystemError)):
        run(np.ones((2, 3)), c)
    assert not c.any()


def test_no_array_is_leaked(python):
    program = """
        import numpy as np, pyblas
        from numba import njit
        from numba.core.runtime import rtsys

        @njit
        def run(a):
            c = pyblas.gemm(a, a)
            return pyblas.gemm(c, c, c).sum() + pyblas.blas.dgemm(1, a.astype(np.int32), a).sum()

        print(run(np.ones((2, 2))), *rtsys.get_allocation_stats()[2:])
    """
    result, allocated, freed = python(program, NUMBA_NRT_STATS=1).split()
    assert (result, allocated) == ("40.0", freed)


def test_cached_parallel_functions(python, tmp_path):
    program = """
        import numpy as np
        from numba import njit, prange
        from pyblas.blas import ddot

        @njit(cache=True, parallel=True)
        def run(a):
            total = 0.0
            for i in prange(len(a)):
                total += ddot(a[i], a[i])
            return total

        print(run(np.ones((8, 3))), len(run.stats.cache_hits))
    """
    assert python(program, NUMBA_CACHE_DIR=tmp_path / "cache") == "24.0 0"
    assert python(NUMBA_CACHE_DIR=tmp_path / "cache") == "24.0 1"


def _one_per_front_end():
    routines = [each for module in (pyblas, blas, cblas) for each in vars(module).values() if isinstance(each, Routine)]
    usable = [each for each in routines if each.kinds and each.kinds[0].dtype in (None, FLOAT64, COMPLEX128)]
    tested_apart = pyblas.set_num_threads, pyblas.set_float32_split, pyblas.qgemm  # settings, and 8-bit factors
    return [each for each in {each.body: each for each in usable}.values() if each not in tested_apart]


@pytest.mark.parametrize("routine", _one_per_front_end(), ids=lambda routine: routine.__name__)
def test_every_front_end(routine):
    """The same result, the same writes or the same refusal as from Python."""
    kinds = [kind for kind in routine.kinds if kind.default is ...]
    legal = {"layout": 101, "uplo": 121, "diag": 131, "side": 141} | dict.fromkeys(["trans", "transa", "transb"], 111)
    legal |= dict.fromkeys(["k", "kl", "ku"], 0)

    def outcome(function):
        args = tuple(legal.get(kind.name, example(kind, FLOAT64, True, 2)) for kind in kinds)
        try:
            return function(args), args
        except ValueError as error:
            return str(error)

    np.testing.assert_equal(outcome(njit(lambda args: routine(*args))), outcome(lambda args: routine(*args)))
