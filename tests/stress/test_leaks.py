"""Calls, threads and forks leave behind no memory and no reference."""

import ctypes
import gc
import itertools
import os
import sys
from contextlib import suppress

import numpy as np
import pytest
from numba import njit

import pyblas
from pyblas import blas, cblas

LIBC = ctypes.CDLL(None)
pytestmark = pytest.mark.skipif(not hasattr(LIBC, "mallinfo2"), reason="asks glibc how much is allocated")

A, C, X, Y, BYTES = np.eye(3), np.eye(3), np.ones(3), np.ones(3), np.ones((3, 3), np.int8)
LIST, HALF, FAR, BUFFER = [1.0, 2.0, 3.0], 0.5, 10**6, memoryview(np.ones(3))
WATCHED = A, C, X, Y, BYTES, LIST, HALF, FAR, BUFFER, None, A.dtype, np.dtype("int32"), np.float64, ValueError
LENGTHS = itertools.count(4)  # so that no two messages are alike


class _Usage(ctypes.Structure):
    _fields_ = (("words", ctypes.c_size_t * 10),)


def usage():
    """The bytes from malloc, Python's own blocks, and the references to each watched object."""
    gc.collect()
    LIBC.mallinfo2.restype = _Usage
    words = LIBC.mallinfo2().words
    return np.array([words[4] + words[7], sys.getallocatedblocks(), *map(sys.getrefcount, WATCHED)])


def leaks(action, count):
    """Whether anything grows by half of the least that a leak in each action would take: 32 bytes, or one of a kind."""
    for repeats in (1 + count // 20, count):  # the first pass compiles, and fills caches
        before = usage()
        for _ in range(repeats):
            action()
    allocated, *counted = usage() - before
    return allocated > 16 * count or max(map(abs, counted)) > count / 2


def refused(routine, *args):
    with suppress(ValueError, TypeError, MemoryError):
        routine(*args)
        raise AssertionError("the call was taken")


@njit
def compiled(a, x):
    return pyblas.gemm(a, a)[0, 0] + blas.ddot(x, a)


@njit
def failing(n):
    """It holds no array of its own, since Numba never frees those of a function that an exception passes through."""
    return blas.ddot(X, A.T[::-1], n)


@njit
def catching(n):
    try:
        return failing(n)
    except Exception:
        return -1.0


QUICK = {
    "in place": lambda: pyblas.gemm(A, A, C, HALF),
    "keywords": lambda: pyblas.gemv(x=X, a=A, y=Y, trans="T", alpha=FAR),
    "a new output": lambda: pyblas.gemm(BYTES, BYTES),
    "temporary copies": lambda: pyblas.gemm(C, BYTES, C, 0.1),
    "a copied output": lambda: blas.dgemm(HALF, A, A, HALF, C),
    "a float": lambda: blas.ddot(X, Y),
    "None": lambda: cblas.cblas_dcopy(3, X, 1, Y, 1),
    "a tuple of arrays": lambda: blas.drot(X, Y, HALF, HALF),
    "a tuple of all sorts": lambda: cblas.cblas_drotmg(HALF, HALF, FAR, 1),
    "a refusal after a copy": lambda: refused(blas.dgemm, 1, A, A, 1, C[:1]),
    "from njit": lambda: compiled(A, X),
}
SLOW = {
    "coerced": lambda: blas.sgemv(LIST, A, LIST, y=Y),
    "a buffer": lambda: pyblas.copy(X, BUFFER),
    "packed": lambda: pyblas.gemm(A, pyblas.pack(A)),
    "planned": lambda: pyblas.plan(A, A)(A, A),
    "a wrong type": lambda: refused(pyblas.gemm, A, A, LIST, HALF),
    "no memory": lambda: refused(blas.dgemv, 1, A, X, 0, None, 2**55),
    "new refusals": lambda: refused(blas.ddot, X, Y, next(LENGTHS)),
    "new refusals from njit": lambda: refused(failing, next(LENGTHS)),
    "new refusals caught in njit": lambda: catching(next(LENGTHS)),
}


@pytest.mark.parametrize("name", QUICK | SLOW)
def test_a_million_small_calls_in_all(name):
    assert not leaks((QUICK | SLOW)[name], 100_000 if name in QUICK else 10_000)


def test_planted_leaks_are_caught():
    kept = []
    assert leaks(lambda: LIBC.malloc(1), 10_000)
    assert leaks(lambda: kept.append(object()), 100)
    assert leaks(lambda: kept.append(A), 100)


def tasks():
    return len(os.listdir("/proc/self/task"))


@pytest.mark.parametrize("cycle", ["thread", "fork"])
def test_threads_and_forks_come_and_go(python, cycle):
    """Each thread takes a workspace of megabytes, and the profiler's notes."""
    program = f"""
        import os, threading, time, numpy as np, pyblas
        from tests.stress.test_leaks import tasks, usage

        a, right = np.ones((150, 150)), []

        def multiply():
            right.append((pyblas.gemm(a, a.T) == 150).all())

        def thread():
            each = threading.Thread(target=multiply)
            each.start()
            each.join()
            while os.path.exists(f"/proc/self/task/{{each.native_id}}"):  # it frees its workspace after the join
                time.sleep(0.001)

        def fork():
            if not (child := os.fork()):
                thread()
                os._exit(not right.pop())
            multiply()
            right[-1] &= os.waitpid(child, 0)[1] == 0

        multiply()
        alone = usage()[0]
        pyblas.set_num_threads(2)
        while usage()[0] < alone + 2**20:  # the worker takes its workspace when it first joins a job
            for _ in range(20):
                multiply()
        with pyblas.profile():
            for count in (50, 300):
                before, running = usage(), tasks()
                for _ in range(count):
                    {cycle}()
                    assert right.pop()
            print(*(usage() - before)[:2], tasks() - running)
    """
    allocated, blocks, started = map(int, python(program, PYBLAS_NUM_THREADS=1).split())
    assert allocated < 16 * 300
    assert blocks < 150
    assert started == 0
