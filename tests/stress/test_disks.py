"""Whatever the disk is like, results are right. tests/jit/test_cache.py has the rules of the cache itself."""

import platform
import shutil
import sys
from pathlib import Path

import pytest

import pyblas

CALL = """
        import pyblas
        from pyblas.jit.compiler import lower
        print(pyblas.blas.ddot([1, 2], [3, 4]), "compiled" if lower.cache_info().misses else "loaded")
"""


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


@pytest.mark.skipif(sys.platform != "linux", reason="gives up root's power to write anywhere")
@pytest.mark.parametrize("warm", [False, True])
def test_a_read_only_installation_and_home(python, tmp_path, warm):
    site, home = tmp_path / "site", tmp_path / "home"
    shutil.copytree(Path(pyblas.__file__).parent, site / "pyblas", ignore=shutil.ignore_patterns("__pycache__"))
    home.mkdir()
    environment = {"PYTHONPATH": site, "HOME": home, "NUMBA_CACHE_DIR": None, "XDG_CACHE_HOME": None}
    if warm:
        python(CALL, **environment)
    for path in [site, home, *site.rglob("*"), *home.rglob("*")]:
        path.chmod(0o555)
    without_privileges = """
        import ctypes, os
        version_3, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version_3, no_capabilities) == 0
        assert ctypes.CDLL(None).mkdir(os.fsencode(os.path.expanduser("~/probe")), 0o755) == -1
    """
    before = files_in(site) + files_in(home)
    assert python(without_privileges + CALL, **environment) == ("11.0 loaded" if warm else "11.0 compiled")
    assert files_in(site) + files_in(home) == before


@pytest.mark.parametrize("room", [0, 1000])
def test_a_full_disk(python, tmp_path, room):
    """Writes fail at once, or part of the way through."""
    cache, limit = tmp_path / "cache", f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    assert python(" " * 8 + limit + CALL, NUMBA_CACHE_DIR=cache, PYTHONDONTWRITEBYTECODE=1) == "11.0 compiled"
    assert files_in(cache) == []


def test_files_that_are_empty_missing_or_folders(python, tmp_path):
    cache = tmp_path / "cache"
    python(CALL, NUMBA_CACHE_DIR=cache)
    empty, missing, folder, *_ = files_in(cache)
    empty.write_bytes(b"")
    missing.unlink()
    folder.unlink()
    folder.mkdir()
    assert python(NUMBA_CACHE_DIR=cache) == "11.0 compiled"


def test_the_cache_is_deleted_under_a_running_program(python, tmp_path):
    program = """
        import shutil
        shutil.rmtree(pyblas.jit.cache.FOLDER.parent)
        print(pyblas.blas.ddot([[1, 2]], [3, 4]), pyblas.jit.cache.FOLDER.exists())
    """
    assert python(CALL + program, NUMBA_CACHE_DIR=tmp_path / "cache").split()[-2:] == ["11.0", "True"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="runs another x86 target")
def test_two_kinds_of_processor_share_a_home(python, tmp_path):
    """They take turns with one cached function of the user's, and neither spoils what the other stored."""
    program = """
        import numpy as np, pyblas
        from numba import njit
        from pyblas.jit.compiler import lower

        @njit(cache=True)
        def run(x):
            return pyblas.dot(x, x)

        print(run(np.arange(100.0)), "compiled" if lower.cache_info().misses else "loaded", len(run.stats.cache_hits))
    """
    here = {"HOME": tmp_path, "NUMBA_CACHE_DIR": None, "XDG_CACHE_HOME": None}
    there = here | {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ""}
    assert [python(program, **here), python(**there)] == ["328350.0 compiled 0"] * 2
    assert [python(**here), python(**there)] == ["328350.0 loaded 1"] * 2
