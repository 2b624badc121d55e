"""Routines, plans and packed matrices in other processes, on other processors and in later releases.

`pickles/` holds what each release wrote on an AVX-512 processor. Those files are never written again.
"""

import multiprocessing
import operator
import pickle
import pickletools
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from joblib import Parallel, delayed
from numpy.testing import assert_array_equal

import pyblas
from pyblas import Tiling, blas, cblas, pack, plan
from pyblas.routines.routine import Routine
from tests.reference import exact, whole

STORED = sorted(Path(__file__).with_name("pickles").glob("*.pickle"))


def test_every_routine_is_stored_by_its_public_name():
    for module in (pyblas, blas, cblas):
        for name, routine in vars(module).items():
            if isinstance(routine, Routine):
                assert pickle.dumps(routine, 0).decode().split()[:2] == [f"c{module.__name__}", name]
                assert pickle.loads(pickle.dumps(routine)) is routine


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
@pytest.mark.parametrize("processor", [{}, {"NUMBA_CPU_NAME": "generic"}], ids=["this processor", "another"])
def test_stored_pickles_open(python, path, processor):
    program = f"""
        import pathlib, pickle, numpy as np, pyblas
        stored = pickle.loads(pathlib.Path({str(path)!r}).read_bytes())
        a, b = np.ones((2, 3)), np.arange(120).reshape(3, 40)
        assert stored["routines"] == [pyblas.gemm, pyblas.blas.dgemm, pyblas.cblas.cblas_sgemm]
        assert stored["tiling"] == pyblas.Tiling(tile=(4, 4))
        assert stored["plan"].tiling.tile == (4, 4)
        assert (stored["plan"](a.T, b.astype(float)) == a @ b).all()
        assert (stored["plan for packed"](a.astype(np.uint8), stored["packed"]) == a @ b).all()
        print(stored["packed"])
    """
    assert python(program, **processor) == "<packed int8 matrix of shape (3, 40)>"


def test_a_plan_is_stored_as_built_in_values():
    a = np.ones((3, 3), ">c8")
    made = plan(a, pack(a), trans_a="C", tiling=Tiling(instruction="fma"))
    stored = pickle.dumps(made, 0)
    assert [name for code, name, _ in pickletools.genops(stored) if code.name == "GLOBAL"] == [
        "pyblas.arrays.plans restore"
    ]
    assert pickle.loads(stored) is made


def test_a_tiling_that_this_processor_lacks_gives_way(rng):
    a = whole(rng, (5, 5), "int8")
    stored = pickle.dumps(plan(a, a, tiling=Tiling(instruction="madd")), 0).replace(b"madd", b"sme2")
    with pytest.warns(RuntimeWarning, match="using the default tiling, since instruction must be .* not 'sme2'"):
        restored = pickle.loads(stored)
    assert_array_equal(restored(a, a), exact(a, a))


def by_joblib(calls):
    return Parallel(2, max_nbytes=1000)(delayed(function)(*args) for function, *args in calls)  # as read-only maps


def by_multiprocessing(method):
    def run(calls):
        with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
            return [each.result() for each in [pool.submit(operator.call, *call) for call in calls]]

    return run


@pytest.mark.filterwarnings("ignore:.*is multi-threaded:DeprecationWarning")
@pytest.mark.parametrize(
    "run", [by_multiprocessing("fork"), by_multiprocessing("spawn"), by_joblib], ids=["fork", "spawn", "joblib"]
)
def test_in_other_processes(rng, threads, run):
    a, b = whole(rng, (2, 200, 200), "float64")
    threads(2)
    packed = pack(b)
    pyblas.gemm(a, b)  # the parent has workers now
    calls = [(pyblas.gemm, a, b), (blas.dgemm, 1, a, b), (plan(a, b), a, b), (plan(a, packed), a, packed), (pack, b)]
    *products, returned = run(calls)
    assert_array_equal([*products, pyblas.gemm(a, returned)], [exact(a, b)] * 5)
