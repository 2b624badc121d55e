"""Routines as Python objects, and their native entries."""

import copy
import inspect
import pickle
import sys
import threading

import numpy as np
import pytest

from pyblas import blas, gemm


def test_a_routine_behaves_like_a_function():
    class Solver:
        dot = blas.ddot

    assert Solver().dot([1, 2], [3, 4]) == 11
    assert pickle.loads(pickle.dumps(blas.dgemm)) is copy.deepcopy(blas.dgemm) is blas.dgemm
    assert str(inspect.signature(gemm)) == "(a, b, c=None, alpha=1, beta=0, trans_a=False, trans_b=False)"
    assert "complex64" in blas.cgemv.__doc__


def test_plain_calls_run_no_python():
    a, events = np.ones((2, 2)), []
    calls = [((a, a), {}), ((a,), {"trans_b": "T", "b": a, "alpha": np.float32(2)}), ((a, a, +a, 1, 2.0, True), {})]
    calls.append(((a, a), {"".join(["trans", "_a"]): "t".upper(), "trans_b": np.True_}))
    for args, keywords in calls:
        gemm(*args, **keywords)
    sys.setprofile(lambda frame, event, _: events.append(event))
    for args, keywords in calls:
        gemm(*args, **keywords)
    sys.setprofile(None)
    assert "call" not in events


@pytest.mark.parametrize(("count", "keywords"), [(1, {}), (8, {}), (2, {"a": 1}), (2, {"d": 1})])
def test_calls_that_do_not_fit_the_signature(count, keywords):
    a = np.ones((2, 2))
    gemm(a, a)
    with pytest.raises(TypeError, match="gemm: "):
        gemm(*[a] * count, **keywords)


def test_references_are_balanced():
    a, c = np.ones((2, 2)), np.ones((2, 2))

    def counts():
        gemm(a, a, c), gemm(c, c, c, 0.1), blas.dgemm(1, a, a, 1, c)
        with pytest.raises(ValueError, match="c has shape"):
            blas.dgemm(1, a, a, 1, c[:1])
        return sys.getrefcount(a), sys.getrefcount(c), sys.getrefcount(gemm(a, a))

    counts()
    assert counts() == counts()
    assert counts()[2] == (lambda: sys.getrefcount(np.ones(1)))()


def test_an_interrupt_while_a_kernel_compiles(python):
    program = """
        import numpy as np, pyblas
        from unittest import mock
        a = np.ones((50, 50))
        pyblas.gemm(a[:2, :2], a[:2, :2])
        with mock.patch("pyblas.jit.library.provide", side_effect=KeyboardInterrupt):
            try:
                pyblas.gemm(a, a)
            except KeyboardInterrupt:
                print("interrupted")
        print(pyblas.gemm(a, a).min())
    """
    assert python(program).split() == ["interrupted", "50.0"]


def test_long_calls_release_the_gil():
    a, c = np.ones((1200, 1200)), np.zeros((1200, 1200))
    gemm(a, a, +c)  # compiles
    worker, seen = threading.Thread(target=gemm, args=(a, a, c)), set()
    worker.start()
    while worker.is_alive():
        seen.add(c[0, 0] + c[-1, -1])
    assert seen - {0, 2400}, "this thread never saw the product half done"
