"""Each instruction set's kernels, whatever this machine has."""

import platform
import re

import pytest
from numba import typeof

from pyblas.core.dtypes import INT8, UINT8, DType
from pyblas.core.views import dense
from pyblas.cpu.amx import tile_multiplier
from pyblas.cpu.microkernels import UNROLL, packed_strip
from pyblas.cpu.panels import in_place
from pyblas.cpu.target import gemm_scheme, target_of
from pyblas.jit.library import assembly
from pyblas.jit.machine import HOST, Machine
from tests.reference import FLOATS

X86, ARM = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"
MACHINES = {
    "avx512": Machine(X86, "skylake-avx512", "+avx512f,+avx512bw"),
    "avx2": Machine(X86, "haswell", "+avx2,+fma"),
    "plain": Machine(X86, "x86-64", ""),
    "neon": Machine(ARM, "cortex-a72", "+neon"),
}
INSTRUCTIONS = {
    "avx512": {"float32": r"vfmadd\d+ps.*zmm", "float64": r"vfmadd\d+pd.*zmm", "int8": r"vpmaddwd.*zmm"},
    "avx2": {"float32": r"vfmadd\d+ps.*ymm", "float64": r"vfmadd\d+pd.*ymm", "int8": r"vpmaddwd.*ymm"},
    "plain": {"float32": "mulps", "float64": "mulpd", "int8": "pmaddwd"},
    "neon": {"float32": r"fmla\s+v\d+\.4s", "float64": r"fmla\s+v\d+\.2d", "int8": r"smlal2?\s+v\d+\.4s"},
}


def code_of(generator, scheme, machine):
    one, c = scheme.sum.scalar(1), dense(scheme.sum, 0, 0, 0)
    return assembly(generator(scheme), tuple(map(typeof, (0, one, in_place(c), in_place(c), one, c))), machine)


def check_inner_loop(machine, dtype, pattern):
    """It is vectorised, and keeps its sums in registers."""
    scheme = gemm_scheme(dtype, dtype, target_of(machine))
    blocks = re.split(r"\n\.LBB\w+:", code_of(packed_strip, scheme, machine))
    loop = max(blocks, key=lambda block: len(re.findall(pattern, block)))
    assert len(re.findall(pattern, loop)) >= UNROLL * scheme.rows * scheme.vectors * scheme.parts
    assert not re.search(r"[xyz]mm\d+, -?\d*\(%r[sb]p\)|\bst[rp]\s+q", loop)


@pytest.mark.parametrize("name", MACHINES)
@pytest.mark.parametrize("dtype", [*map(DType, [*FLOATS, "int8"])], ids=str)
def test_the_inner_loop(name, dtype):
    assert target_of(MACHINES[name]).name == name
    check_inner_loop(MACHINES[name], dtype, INSTRUCTIONS[name][dtype.real.name])


@pytest.mark.parametrize(
    ("machine", "dtype", "pattern"),
    [
        (Machine(X86, "icelake-server", "+avx512bw,+avx512vnni"), INT8, "vpdpbusd.*zmm"),
        (Machine(X86, "alderlake", "+avx2,+fma,+avxvnni"), UINT8, r"\{vex\}\s+vpdpbusd.*ymm"),
        (Machine(ARM, "neoverse-n1", "+neon,+dotprod"), INT8, r"sdot\s+v\d+\.4s"),
        (Machine(ARM, "neoverse-n1", "+neon,+dotprod"), UINT8, r"udot\s+v\d+\.4s"),
    ],
)
def test_bytes_use_a_dot_product_where_there_is_one(machine, dtype, pattern):
    check_inner_loop(machine, dtype, pattern)


def test_amx_assembles():
    machine = Machine(X86, "sapphirerapids", "+avx512bw,+avx512vnni,+amx-tile,+amx-int8")
    code = code_of(tile_multiplier, gemm_scheme(UINT8, INT8, target_of(machine)), machine)
    assert all(name in code for name in ("ldtilecfg", "tileloadd", "tdpbusd", "tilestored", "tilerelease"))


BYTES = """
    import numpy as np, pyblas
    from pyblas.cpu.target import TARGET
    from tests.arrays.test_products import check_widening
    from tests.cpu.test_thresholds import check_gemm
    from tests.reference import exact, whole

    rng = np.random.default_rng(0)
    thin = [(71, 1, 93), (1, 71, 93), (5, 701, 303), (6, 7, 4201), (301, 3, 9), (203, 17, 101)]
    for m, n, k in [(3, 5, 7), (64, 64, 64), (131, 203, 3201), *thin]:
        for dtype in DTYPES:
            check_gemm(rng, dtype, m, n, k)
        a, b = whole(rng, (m, k), "int8"), whole(rng, (k, n), "int8")
        assert (pyblas.gemm(a, pyblas.pack(b)) == exact(a, b)).all()
    if not TARGET.reads_float16 and "float32" in DTYPES:
        check_widening(pyblas.gemm, np.float16)
    print(TARGET.name, TARGET.for_bytes[0])
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="runs other x86 targets")
@pytest.mark.parametrize(
    ("cpu", "features", "dtypes", "expected"),
    [
        ("x86-64", "", ["float32", "complex128", "int8"], "plain madd"),
        ("haswell", "+f16c,+avx2,+fma", ["float32", "complex128", "int8"], "avx2 madd"),
        ("haswell", "+avx2,+fma,+avxvnni", ["int8"], "avx2 vnni"),
    ],
)
def test_lesser_processors_give_right_results(python, cpu, features, dtypes, expected):
    if features and not (HOST.has("avx512bw") and HOST.has(features.rpartition("+")[2])):
        pytest.skip("the other tests run it here, if anything can")
    program = f"\n    DTYPES = {dtypes}{BYTES}"
    assert python(program, NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES=features) == expected


@pytest.mark.skipif(not HOST.has("avx512bw") or HOST.has("amx-int8"), reason="needs AVX-512 without AMX")
class TestWithoutAmx:
    def test_the_kernel_on_emulated_tiles(self, python, tmp_path):
        program = f"\n    import tests.cpu.emulated_amx\n    DTYPES = ['int8']{BYTES}"
        assert python(program, NUMBA_CACHE_DIR=tmp_path) == "avx512 amx"

    def test_vnni_serves_when_permission_is_refused(self, python):
        program = "from pyblas.cpu.target import TARGET; print(TARGET.for_bytes[0])"
        assert python(program, NUMBA_CPU_FEATURES="+avx512bw,+avx512vnni,+amx-tile,+amx-int8") == "vnni"
