"""A failed allocation is a MemoryError, and never a crash, a hang or a wrong result."""

import sys

import pytest

from tests.stress.starving import ENVIRONMENT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")


def test_outputs_copies_and_packed_matrices(python):
    program = """
        import numpy as np, pytest, pyblas
        from numba import njit
        from pyblas import blas, cblas
        from tests.stress.starving import starved

        a, x, small = np.ones((1100, 1100)), np.ones(1100**2), np.ones((1100, 1100), "float32")
        calls = {
            "gemm: there is no memory for c": lambda a, x, small: pyblas.gemm(a[:, :1], a[:1]),
            "gemm: there is no memory for a copy": lambda a, x, small: pyblas.gemm(a, a, a),
            "gemv: there is no memory for a copy": lambda a, x, small: pyblas.gemv(small, a[0]),
            "syr: there is no memory for a": lambda a, x, small: pyblas.syr(x[:1100]),
            "dger: there is no memory for a": lambda a, x, small: blas.dger(1, x[:1100], x[:1100], a=a),
            "ddot: there is no memory for x|Unable to allocate": lambda a, x, small: blas.ddot(small, x),
            "dcopy: there is no memory for a copy": lambda a, x, small: cblas.cblas_dcopy(len(x), x, -1, x, 1),
        }
        runs = [(message, run) for message, call in calls.items() for run in (call, njit(call))]
        for message, run in [*runs, ("pack: there is no memory for the packed", lambda a, x, small: pyblas.pack(a))]:
            run(+a, +x, small)
            with pytest.raises(MemoryError, match=message), starved():
                run(a, x, small)
            assert (a == 1).all() and (x == 1).all()
        print(pyblas.gemm(a, a).min())
    """
    assert python(program, **ENVIRONMENT) == "1100.0"


def test_every_routine_without_a_workspace(python):
    """A job for the thread team cannot report a failure, so each routine must find this out beforehand."""
    program = """
        import os, numpy as np, pyblas
        from concurrent.futures import ThreadPoolExecutor
        from tests.stress.calls import assert_intact
        from tests.stress.draws import ragged
        from tests.stress.interfaces import LEVELLED
        from tests.stress.products import PRODUCTS
        from tests.stress.starving import starved

        def calls():
            rng = np.random.default_rng(0)
            for subject in [each for each in LEVELLED if each.dtype == "float64"] + PRODUCTS:
                most = {1: 100_000, 2: 450, 3: 150}[subject.level]
                for sizes in [[ragged(rng, most) for _ in range(3)] for _ in range(6)] + [[most] * 3] * 2:
                    yield subject.draw(rng, *sizes)

        with ThreadPoolExecutor(1) as pool:  # compiles, and takes its workspace with it
            pool.submit(lambda: [call.check(True) for call in calls()]).result()
        if child := os.fork():  # which leaves the workers and their workspaces behind
            raise SystemExit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        refusals = 0
        for call in calls():
            places, arguments = call.place(True)
            try:
                with starved():
                    returned = call.routine(**arguments)
            except MemoryError as error:
                refusals += "bytes of workspace" in str(error)
                assert_intact({name: place for name, place in places.items() if name not in call.results}, call)
            else:
                call.check_outcome(places, arguments, returned)
        print(refusals)
    """
    assert int(python(program, PYBLAS_NUM_THREADS=3, **ENVIRONMENT)) > 100


def test_threads_that_cannot_be_started(python):
    program = """
        import os, numpy as np, pyblas
        from tests.stress.starving import starved

        a, c = np.ones((2, 400, 400))

        def hired():
            before = len(os.listdir("/proc/self/task"))
            assert all((pyblas.gemm(a, a, pyblas.fill(c, 0)) == 400).all() for _ in range(20))
            return len(os.listdir("/proc/self/task")) - before

        hired()
        pyblas.set_num_threads(4)
        with starved():
            print(hired())
        print(hired())
    """
    assert python(program, PYBLAS_NUM_THREADS=1, **ENVIRONMENT).split() == ["0", "3"]
