"""The compile cache cannot hurt."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pyblas

PROGRAM = """
    import pyblas
    from pyblas.jit.compiler import lower
    print(pyblas.blas.ddot([1, 2], [3, 4]), "compiled" if lower.cache_info().misses else "loaded")
"""


@pytest.fixture
def copy(tmp_path):
    """A copy of the package, which a program beside it imports."""
    return shutil.copytree(Path(pyblas.__file__).parent, tmp_path / "pyblas")


def test_importing_compiles_nothing_and_loads_no_cuda(python):
    program = """
        import sys, pyblas
        print(pyblas.jit.compiler.lower.cache_info().misses, [each for each in sys.modules if ".cuda" in each])
    """
    assert python(program) == "0 []"


def test_eight_cold_starts_at_once(python, tmp_path):
    cache = tmp_path / "cache"
    python(PROGRAM)
    with ThreadPoolExecutor(8) as pool:
        assert all(out.startswith("11.0") for out in pool.map(lambda _: python(NUMBA_CACHE_DIR=cache), range(8)))
    assert python(NUMBA_CACHE_DIR=cache) == "11.0 loaded"


def test_a_warm_start_finds_a_deferred_kernel_with_no_help_from_numba(python):
    program = """
        import numpy as np, pyblas
        print(pyblas.gemm(*np.ones((2, 90, 90))).min(), pyblas.jit.compiler.lower.cache_info().misses)
    """
    python(program)
    assert python() == "90.0 0"


def test_nowhere_writable(python):
    assert python(PROGRAM, NUMBA_CACHE_DIR="/dev/null/cache") == "11.0 compiled"


def test_damaged_files(python, tmp_path):
    cache = tmp_path / "cache"
    python(PROGRAM, NUMBA_CACHE_DIR=cache)
    files = sorted(path for path in cache.rglob("*") if path.is_file())
    assert len(files) >= 3
    for i, path in enumerate(files):
        whole = path.read_bytes()
        path.write_bytes(
            [whole[: len(whole) // 2], whole[:500] + bytes(99) + whole[599:], files[0].read_bytes()][i % 3]
        )
        assert python(NUMBA_CACHE_DIR=cache) == "11.0 compiled"
    assert python(NUMBA_CACHE_DIR=cache) == "11.0 loaded"


def test_another_processor(python, tmp_path):
    cache = tmp_path / "cache"
    python(PROGRAM, NUMBA_CACHE_DIR=cache)
    assert python(NUMBA_CACHE_DIR=cache, NUMBA_CPU_NAME="generic") == "11.0 compiled"


def test_an_edited_kernel_reaches_a_users_cached_function(python, tmp_path, copy):
    program = """
        import numpy as np, pyblas
        from numba import njit

        @njit(cache=True)
        def inner(x):
            return pyblas.dot(x, x)

        @njit(cache=True)
        def outer(x):
            return inner(x)

        print(pyblas.dot([2.0], [2.0]), outer(np.full(1, 2.0)), len(outer.stats.cache_hits))
    """
    cache, kernel = tmp_path / "cache", copy / "cpu" / "dot.py"
    assert python(program, NUMBA_CACHE_DIR=cache) == "4.0 4.0 0"
    assert python(NUMBA_CACHE_DIR=cache) == "4.0 4.0 1"
    shutil.rmtree(cache / "pyblas")
    assert python(NUMBA_CACHE_DIR=cache) == "4.0 4.0 1"
    kernel.write_text(kernel.read_text().replace("result = cast(0)", "result = cast(100)"))
    assert python(NUMBA_CACHE_DIR=cache) == "104.0 104.0 0"


def test_with_numbas_jit_disabled(python, tmp_path):
    assert python(PROGRAM, NUMBA_CACHE_DIR=tmp_path / "cache", NUMBA_DISABLE_JIT=1) == "11.0 compiled"
