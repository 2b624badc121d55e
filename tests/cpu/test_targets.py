"""Each instruction set's kernels, whatever this machine has."""

import platform
import re

import pytest
from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.views import Matrix
from pyblas.cpu.microkernels import UNROLL, Panels, packed_strip
from pyblas.cpu.target import gemm_scheme, packed_type, target_of
from pyblas.jit.library import assembly
from pyblas.jit.machine import HOST, Machine
from tests.reference import FLOATS

X86 = "x86_64-unknown-linux-gnu"
MACHINES = {
    "avx512": Machine(X86, "icelake-server", "+avx512f,+avx512bw,+avx512vnni"),
    "avx2": Machine(X86, "haswell", "+avx2,+fma"),
    "plain": Machine(X86, "x86-64", ""),
    "neon": Machine("aarch64-unknown-linux-gnu", "neoverse-n1", "+neon"),
}
INSTRUCTIONS = {
    "avx512": {"float32": r"vfmadd\d+ps.*zmm", "float64": r"vfmadd\d+pd.*zmm", "int8": r"vpdpwssd.*zmm"},
    "avx2": {"float32": r"vfmadd\d+ps.*ymm", "float64": r"vfmadd\d+pd.*ymm", "int8": r"vpmaddwd.*ymm"},
    "plain": {"float32": "mulps", "float64": "mulpd", "int8": "pmaddwd"},
    "neon": {"float32": r"fmla\s+v\d+\.4s", "float64": r"fmla\s+v\d+\.2d", "int8": r"smlal2?\s+v\d+\.4s"},
}


@pytest.mark.parametrize("name", MACHINES)
@pytest.mark.parametrize("dtype", [*map(DType, [*FLOATS, "int8"])], ids=str)
def test_the_inner_loop_is_vectorised_and_keeps_its_sums_in_registers(name, dtype):
    target = target_of(MACHINES[name])
    scheme, word = gemm_scheme(packed_type(dtype), target), types.intp
    panels = types.NamedTuple([word] * 4 + [types.boolean], Panels)
    matrix = types.NamedTuple([scheme.sum._numba_type_, *[word] * 5, types.boolean], Matrix)
    code = assembly(
        packed_strip(scheme), (word, scheme.sum.numba, panels, panels, scheme.sum.numba, matrix), MACHINES[name]
    )
    pattern = INSTRUCTIONS[name][dtype.real.name]
    loop = max(re.split(r"\n\.LBB\w+:", code), key=lambda block: len(re.findall(pattern, block)))
    assert target.name == name
    assert len(re.findall(pattern, loop)) >= UNROLL * scheme.rows * scheme.vectors * scheme.parts
    assert not re.search(r"[xyz]mm\d+, -?\d*\(%r[sb]p\)|\bst[rp]\s+q", loop)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="runs other x86 targets")
@pytest.mark.parametrize(("cpu", "features", "name"), [("x86-64", "", "plain"), ("haswell", "+avx2,+fma", "avx2")])
def test_lesser_processors_give_right_results(python, cpu, features, name):
    if name == "avx2" and not HOST.has("avx512bw"):
        pytest.skip("the other tests run AVX2 here, if anything can")
    program = """
        import numpy as np, pyblas
        from pyblas.cpu.target import TARGET
        from tests.cpu.test_thresholds import check_gemm
        for dtype in ("float32", "complex128", "int8"):
            for shape in [(3, 5, 7), (71, 1, 93), (1, 71, 93), (131, 203, 1501), (5, 701, 303), (6, 7, 4201)]:
                check_gemm(np.random.default_rng(0), dtype, *shape)
        print(TARGET.name)
    """
    assert python(program, NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES=features) == name
