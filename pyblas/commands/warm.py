"""Compiling ahead of use.

A routine has one entry for each combination of dtypes and numbers of dimensions, and some kernels
wait until a shape needs them. So each routine is called with its usual kinds of argument, and then
the products with each kind of shape.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from tqdm import tqdm

import pyblas
from pyblas.core.dtypes import PRECISIONS, DType
from pyblas.jit.cache import FOLDER
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Kind
from pyblas.routines.routine import Routine

GROUPS = (*PRECISIONS, "int8")
SMALL, LARGE = 4, 600  # below and above the sizes at which routines change kernels


def _example(kind: Kind, dtype: DType, with_output: bool, matrix_ndim: int) -> Any:
    """An argument of the usual type. Its value matters little: a refused call has been compiled too."""
    if not isinstance(kind, Operand):
        return 1 if kind.default is ... else kind.default
    if kind.default is None and not with_output:
        return None
    ndim = kind.ndim or (matrix_ndim if kind.name in ("a", "b", "c") else 1)
    return np.ones((SMALL,) * ndim, (kind.required or dtype).name)


def _enter(routine: Routine, dtype: DType) -> None:
    """Compile its entries: with and without optional outputs, and for CBLAS with flat matrices too."""
    kinds = routine.kinds[: len(routine.__signature__.parameters)]
    for with_output, ndim in product((False, True), (2, 1) if routine.__module__ == "pyblas.cblas" else (2,)):
        with suppress(ValueError):
            routine(*(_example(kind, dtype, with_output, ndim) for kind in kinds))


def _routines(dtype: DType) -> Iterator[Routine]:
    for module in (pyblas, pyblas.blas, pyblas.cblas):
        for routine in vars(module).values():
            if isinstance(routine, Routine) and routine.kinds:
                is_generic = routine.kinds[0].dtype is None and routine is not pyblas.qgemm
                if routine.kinds[0].dtype == dtype or (is_generic and not dtype.is_8bit):
                    yield routine


def _products(a: np.ndarray, b: np.ndarray) -> None:
    """Every route of a product, into a new output and into a given one."""
    stacks = [[np.stack([x[:side, :side]] * 2) for x in (a, b)] for side in (SMALL, LARGE)]
    packed = pyblas.pack(b)
    calls: list[tuple[Any, ...]] = [
        *((pyblas.gemm, a, factor) for factor in (b, packed)),
        *((pyblas.matmul, a, factor) for factor in (b, b[0], packed)),
        *((pyblas.matmul, *stack) for stack in stacks),
        (pyblas.matmul, a[np.newaxis], b),
        (pyblas.matmul, a[0], b),
        (pyblas.gemv, a, b[0]),
        (pyblas.dot, a, b),
    ]
    for routine, *factors in calls:
        routine(*factors, routine(*factors))
    pyblas.dot(a[0], b[0])
    for left, right, cols in product((a, a.T), (b, b.T), (1, 2, SMALL, 4 * SMALL)):
        pyblas.gemm(left, right[:, :cols])
        pyblas.gemm(left[:, :SMALL], right[:SMALL, :cols])
    pyblas.gemm(a[:64, :256], b[:256, :17])  # one column past whole vectors


def _float_kernels(letter: str) -> None:
    a = np.eye(LARGE, dtype=PRECISIONS[letter].name)
    _products(a, a)
    for routine in (pyblas.symm, pyblas.syr2k, pyblas.trmm, pyblas.trsm):
        routine(a, a)
    pyblas.trsv(a, a[0])
    pyblas.fill(a.copy(), 0)
    for name in ("tbmv", "tbsv"):
        getattr(pyblas.blas, letter + name)(1, a[:2], a[0])


def _byte_kernels(left: str) -> None:
    a, b = np.eye(LARGE, dtype=left), np.eye(LARGE, dtype=np.int8)
    _products(a, b)
    per_column = np.ones(LARGE, np.float32)
    for factor in (b, pyblas.pack(b)):
        pyblas.qgemm(a, factor)
        pyblas.qgemm(a, factor, scale_b=per_column, bias=per_column)


def _steps(group: str) -> Iterator[tuple[str, Callable[[], None]]]:
    dtype = PRECISIONS.get(group, DType(group))
    for routine in _routines(dtype):
        yield f"{routine.__name__} {dtype}", partial(_enter, routine, dtype)
    if dtype.is_8bit:
        yield from ((f"{left} by int8", partial(_byte_kernels, left)) for left in ("int8", "uint8"))
    else:
        yield f"{dtype} kernels", partial(_float_kernels, group)


def warm(groups: Sequence[str]) -> None:
    """Compile the CPU routines of some `GROUPS` into the cache."""
    try:
        FOLDER.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=FOLDER).close()
    except OSError as error:
        raise SystemExit(f"The cache cannot be written ({error}). Set NUMBA_CACHE_DIR to another folder.") from None
    pyblas.get_num_threads()
    steps = [step for group in groups for step in _steps(group)]
    for label, step in (progress := tqdm(steps, unit="step")):
        progress.set_description(f"{label:36}")
        step()
    print(f"Compiled code is in {FOLDER}")
