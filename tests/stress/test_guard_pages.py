"""No routine reads or writes outside its operands: each is placed against an unreadable page, at either end.

A stray access kills the process. With `pytest -s`, the last line before that is the call.
PYBLAS_STRESS_ROUNDS multiplies the number of calls.
"""

import os
import platform
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pyblas
from pyblas import blas, cblas
from pyblas.jit.machine import HOST
from tests.stress.draws import pick, ragged
from tests.stress.interfaces import LEVELLED, routines_of
from tests.stress.memory import Placed
from tests.stress.products import BYTES, PLAIN, PRODUCTS, Product, planned_gemm, product

ROUNDS = int(os.environ.get("PYBLAS_STRESS_ROUNDS", "1"))


def shapes(rng, level):
    """Many (m, n, k) among the register tiles, and a few past the cache blocks and the thresholds for threads."""

    def near(size):
        return size + ragged(rng, size // 2)

    if level == 1:
        return [(0, n, 0) for n in [*(ragged(rng, 600) for _ in range(30)), near(5000), near(70_000), near(200_000)]]
    small = [tuple(ragged(rng, most) for _ in range(3)) for most in (20, 70, 140) for _ in range(8)]
    if level == 2:
        return [*small, (near(130), near(130), 0), (near(520), near(520), 0), (ragged(rng, 40), near(260), 0)]
    few, skinny = ragged(rng, 33), [ragged(rng, 40), ragged(rng, 600), near(400)]
    return [*small, (near(100), near(100), near(400)), tuple(map(int, rng.permutation(skinny))), (few, 9, near(4200))]


def check(rng, subject, sizes, swapped=False):
    for m, n, k in sizes:
        call = subject.draw(rng, m, n, k)
        for name in call.strides if swapped else ():
            call.arguments[name] = call.arguments[name].astype(call.arguments[name].dtype.newbyteorder())
        for at_end in (False, True):
            pyblas.set_num_threads(pick(rng, 1, 2, 3))
            print(call, "at the end" if at_end else "at the start", flush=True)
            call.check(at_end)


@pytest.mark.parametrize("subject", LEVELLED + PRODUCTS, ids=str)
def test_every_routine(rng, threads, subject):
    for _ in range(ROUNDS):
        check(rng, subject, shapes(rng, subject.level))


@pytest.mark.parametrize("subject", [each for each in LEVELLED + PRODUCTS if "gemm-" in str(each)], ids=str)
def test_products_of_several_cache_blocks(rng, threads, subject):
    long, short = 1000 + ragged(rng, 200), 70 + ragged(rng, 30)
    check(rng, subject, [(short, long, long), (long, short, long), (long, long, 9), (5, long, long), (long, 3, long)])


@pytest.mark.skipif(ROUNDS == 1, reason="compiles for minutes, so only long runs have it")
@pytest.mark.parametrize(
    "subject", [each for each in LEVELLED + PRODUCTS if re.search("^cblas_c|-complex64$|-float16$", str(each))], ids=str
)
def test_the_other_byte_order(rng, threads, subject):
    check(rng, subject, shapes(rng, subject.level), swapped=True)


@pytest.mark.parametrize("dtypes", [PLAIN[0], PLAIN[3], BYTES[0]], ids="-".join)
def test_plans(rng, threads, dtypes):
    """Each shape is compiled anew, so there are few."""
    for _ in range(ROUNDS):
        sizes = [tuple(ragged(rng, 20) for _ in range(3)), tuple(50 + ragged(rng, 200) for _ in range(3))]
        check(rng, Product(planned_gemm, dtypes, product), sizes)


def test_no_routine_is_left_out():
    covered = {subject.routine for subject in LEVELLED + PRODUCTS}
    others = [each.__name__ for module in (pyblas, blas, cblas) for each in routines_of(module) if each not in covered]
    assert [name for name in others if not re.search("rotm?g$|cabs1$|^[gs]et_", name)] == []  # those take no arrays


@pytest.mark.skipif(platform.machine() != "x86_64" or not HOST.has("avx512bw"), reason="runs a lesser x86 target")
def test_on_avx2(python):
    """Its masked loads and stores are other instructions, and it has none for bytes."""
    program = """
        import re, numpy as np
        from tests.stress.test_guard_pages import LEVELLED, PRODUCTS, check, shapes

        chosen = "(gem[mv]|dot|axpy|nrm2|symv|trsv|syr2|syrk|trsm)-float32$|stbmv$|(gem[mv]|dot)-int8-int8-int32"
        subjects, rng = [each for each in LEVELLED + PRODUCTS if re.match(chosen, str(each))], np.random.default_rng(0)
        for subject in subjects:
            check(rng, subject, shapes(rng, subject.level))
        print(len(subjects))
    """
    assert python(program, NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="+f16c,+avx2,+fma").endswith("\n13")


@pytest.mark.parametrize("at_end", [False, True])
@pytest.mark.parametrize("stride", [8, -8])
def test_a_planted_read_of_one_more_element_is_caught(at_end, stride):
    program = f"""if True:
        import resource, numpy as np, pyblas
        from tests.stress.memory import Placed

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        x = Placed("x", np.ones(5), ({stride},), {at_end}).view[:: {1 if (stride > 0) == at_end else -1}]
        print(pyblas.asum(x), flush=True)
        pyblas.asum(np.lib.stride_tricks.as_strided(x, (6,)))
    """
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=Path(__file__).parents[2], capture_output=True, check=False
    )
    assert done.stdout == b"5.0\n"
    assert -done.returncode in (signal.SIGSEGV, signal.SIGBUS)


@pytest.mark.parametrize("index", [1, 9])
def test_a_planted_write_between_or_after_the_elements_is_caught(index):
    place = Placed("x", np.ones(5), (16,), False)
    assert place.is_intact()
    np.lib.stride_tricks.as_strided(place.view, (10,), (8,))[index] = 0
    place.restore()
    assert not place.is_intact()
