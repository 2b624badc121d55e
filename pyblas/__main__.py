"""The command line: `python -m pyblas warm`."""

import argparse
from contextlib import suppress
from typing import Any

import numpy as np
from tqdm import tqdm

import pyblas
from pyblas.core.dtypes import PRECISIONS, DType
from pyblas.jit.cache import FOLDER
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Kind
from pyblas.routines.routine import Routine

SIDE = 200  # past the sizes at which routines first need their larger kernels


def _example(kind: Kind, dtype: DType, with_output: bool) -> Any:
    """An argument of the usual type. Its value matters little: a refused call has been compiled too."""
    if not isinstance(kind, Operand):
        return 1 if kind.default is ... else kind.default
    if kind.default is None and not with_output:
        return None
    ndim = kind.ndim or (2 if kind.name in ("a", "b", "c") else 1)
    return np.ones((SIDE,) * ndim, (kind.required or dtype).name)


def warm(letters: str) -> None:
    dtypes = [PRECISIONS[letter] for letter in letters]
    calls = [
        (routine, dtype)
        for module in (pyblas, pyblas.blas, pyblas.cblas)
        for routine in vars(module).values()
        for dtype in dtypes
        if isinstance(routine, Routine) and routine.kinds and routine.kinds[0].dtype in (None, dtype)
        if routine is not pyblas.qgemm  # it takes no floats
    ]
    for routine, dtype in (progress := tqdm(calls, unit="routine")):
        progress.set_description(f"{routine.__name__} {dtype}".ljust(24))
        for with_output in (False, True):
            with suppress(ValueError):
                routine(
                    *(
                        _example(kind, dtype, with_output)
                        for kind in routine.kinds[: len(routine.__signature__.parameters)]
                    )
                )
    for dtype in dtypes:
        a = np.ones((SIDE, SIDE), dtype.name)
        pyblas.gemm(a, a[:, :1])
    pyblas.qgemm(*np.ones((2, SIDE, SIDE), np.int8))
    print(f"Compiled code is in {FOLDER}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pyblas", description="A BLAS written in Python.")
    command = parser.add_subparsers(required=True).add_parser("warm", help="compile the CPU routines ahead of use")
    command.add_argument("--precision", nargs="+", choices=PRECISIONS, default=list(PRECISIONS))
    warm(parser.parse_args().precision)


if __name__ == "__main__":
    main()
