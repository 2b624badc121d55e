"""Ctrl-C reaches the caller and leaves the library working, and the interpreter exits cleanly."""

import pytest

# Anything on stderr, such as an exception that was ignored, spoils the output.
PRELUDE = """
        import os, random, signal, sys, threading, time, numpy as np, pyblas
        from numba import njit, prange, types
        os.dup2(1, 2)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
        random.seed(0)
"""


def test_during_calls(python):
    program = """
        a, compiled = np.ones((300, 300)), njit(lambda a: pyblas.gemm(a, a))

        def work():
            assert (pyblas.gemm(a, a) == 300).all() and (compiled(a) == 300).all()
            for _ in range(20):
                assert pyblas.blas.ddot([1, 2], a[0]) == 3
                for routine in (lambda a: pyblas.gemm(a, a)), compiled:
                    try:
                        routine(a[:2])
                    except ValueError:
                        pass

        work()
        for _ in range(300):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-4, 4e-3))
                while True:
                    work()
            except KeyboardInterrupt:
                work()
        print("done")
    """
    assert python(PRELUDE + program, PYBLAS_NUM_THREADS=3) == "done"


@pytest.mark.parametrize("call", ["routine", "kernel", "failure"])
@pytest.mark.parametrize(
    ("handler", "expected"),
    [("signal.default_int_handler", "KeyboardInterrupt()"), ("leave", "SystemExit(3)")],
    ids=["usual", "own"],
)
def test_pending_when_compiled_code_calls_back(python, call, handler, expected):
    """It does so to find a routine, to find a kernel that was deferred, and to report a failure."""
    program = f"""
        send, a = types.ExternalFunction("raise", types.intc(types.intc)), np.ones((90, 90))

        def leave(*_):
            sys.exit(3)

        @njit
        def run(a, number):
            send(number)
            pyblas.gemm(a, a)

        run.compile((types.float64[:, ::1], types.int64))
        if "{call}" != "routine":
            run(a[:2, :2].copy(), 0)
        signal.signal(signal.SIGINT, {handler})
        try:
            run(a[:2] if "{call}" == "failure" else a, int(signal.SIGINT))
        except BaseException as error:
            print(repr(error))
        print(pyblas.gemm(a, a).min())
    """
    assert python(PRELUDE + program).split() == [expected, "90.0"]


def test_during_a_compile(python, tmp_path):
    program = """
        a, interrupts = np.ones((90, 90)), 0
        for call in (lambda: pyblas.gemm(a, a)), (lambda: pyblas.dot(a, a)):
            for delay in 0.005 * 1.15 ** np.arange(99):
                try:
                    signal.setitimer(signal.ITIMER_REAL, delay)
                    result = call()
                    signal.setitimer(signal.ITIMER_REAL, 0)
                    break
                except KeyboardInterrupt:
                    interrupts += 1
            print(result.min(), result.max())
        print(interrupts > 1)
    """
    assert python(PRELUDE + program, NUMBA_CACHE_DIR=tmp_path / "cache").split() == ["90.0"] * 4 + ["True"]


def test_a_failure_to_compile_on_a_thread_of_numbas(python):
    program = """
        from unittest import mock

        @njit(parallel=True)
        def run(a, c):
            for i in prange(len(c)):
                pyblas.gemm(a, a, c[i])

        a, c = np.ones((90, 90)), np.zeros((8, 90, 90))
        run(a[:2, :2].copy(), c[:, :2, :2].copy())
        with mock.patch("pyblas.jit.library.provide", side_effect=MemoryError):
            try:
                run(a, c)
            except (MemoryError, SystemError):  # Numba raises the second for whatever leaves a prange
                print("refused")
        run(a, c)
        print(c.min())
    """
    assert python(PRELUDE + program, NUMBA_NUM_THREADS=4).split() == ["refused", "90.0"]


# The process lingers after the interpreter and LLVM have freed their memory, so that threads have time to trip.
LINGER = """
        import ctypes
        getattr(ctypes.CDLL(None), "__cxa_atexit")(ctypes.CDLL(None).usleep, 200_000, None)
"""
# glibc overwrites all that is freed. Python's own debug allocator would not do: the interpreter takes it out and puts
# it back while it exits, so that any thread which allocates a Numba array meanwhile frees it with the wrong one.
OVERWRITING = {"PYTHONMALLOC": "malloc", "GLIBC_TUNABLES": "glibc.malloc.perturb=221:glibc.malloc.tcache_count=0"}


@pytest.mark.parametrize("last_call", ["pyblas.trsm(a, pyblas.gemm(a, a))", "pyblas.gemm(a, a[:1])"])
def test_exit_while_daemon_threads_are_in_calls(python, last_call):
    """Code that does not hold the GIL runs on after the interpreter has gone, and may then have a failure to report.

    The calls from Python are long. So they run on through the exit, and seldom take the GIL just as that begins,
    which makes CPython 3.11 to 3.13 read a thread state that it has freed.
    """
    program = f"""
        is_up = types.ExternalFunction("PyGILState_GetThisThreadState", types.intp())

        @njit(nogil=True)
        def outlive(a, wait):
            while is_up():
                pyblas.trsm(a, pyblas.gemm(a, a))
                if not wait:
                    return
            for _ in range(10**9):
                {last_call}

        a, b = np.eye(120), np.eye(1800)
        pyblas.trsm(b, pyblas.gemm(b, b)), outlive(a, 0)
        for action in [lambda: pyblas.gemm(b, b), lambda: pyblas.trsm(b, b), lambda: outlive(a, 1)]:
            threading.Thread(target=lambda action=action: [action() for _ in iter(int, 1)], daemon=True).start()
        time.sleep(0.05)
    """
    for _ in range(2):  # the second time nothing is compiled, and so Numba's tables keep nothing alive
        assert python(LINGER + PRELUDE + program, PYBLAS_NUM_THREADS=3, **OVERWRITING) == ""


def test_exit_waits_for_a_daemon_thread_to_leave_llvm(python):
    """Its kernel comes with enough other functions to keep LLVM busy until after the interpreter would have gone."""
    first = """
        import atexit
        atexit.register(lambda: print("assembled" if library._loaded else "still assembling"))  # it runs last
    """
    program = """
        import llvmlite.binding as llvm
        from pyblas.jit import library

        def optimise(module, *args):
            text = "".join(f"define i64 @f{i}(i64 %x) {{ %y = mul i64 %x, {i} ret i64 %y }}" for i in range(3000))
            module.link_in(llvm.parse_assembly(text))
            optimised.set()

        optimised, library.optimise = threading.Event(), optimise
        threading.Thread(target=pyblas.nrm2, args=([1.0],), daemon=True).start()
        optimised.wait()
    """
    assert python(first + LINGER + PRELUDE + program, NUMBA_CACHE_DIR="/dev/null/cache") == "assembled"
