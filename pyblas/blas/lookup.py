"""Choosing routines by the dtypes of arrays, as `scipy.linalg.get_blas_funcs` does."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyblas.core.dtypes import PRECISIONS

_LETTERS = dict.fromkeys("?bBhHef", "s") | dict.fromkeys("iIlLqQdg", "d") | {"F": "c", "D": "z", "G": "z"}
_ALIASES = {"cnrm2": "scnrm2", "znrm2": "dznrm2"}
_ALIASES |= {letter + name: f"{letter}{name}c" for letter in "cz" for name in ("dot", "ger")}
_ALIASES |= {f"{letter}dot{suffix}": f"{letter}dot" for letter in "sd" for suffix in "cu"}


def find_best_blas_type(arrays: Sequence[Any] = (), dtype: Any = None) -> tuple[str, np.dtype[Any], bool]:
    """Return the letter and dtype of the precision that suits all of `arrays`, or `dtype` if there are none.

    The third result tells whether the first of the widest arrays is in Fortran order.
    """
    kinds = [array.dtype for array in arrays] or [np.dtype(dtype)]
    letters = [_LETTERS.get(kind.char, "?") for kind in kinds]
    widest = max(letters, key="sdcz?".index)
    letter = "d" if widest == "?" else "z" if widest == "c" and "d" in letters else widest
    fortran = len(arrays) > 0 and bool(arrays[letters.index(widest)].flags.f_contiguous)
    return letter, np.dtype(PRECISIONS[letter].name), fortran


def get_blas_funcs(
    names: str | Sequence[str], arrays: Sequence[Any] = (), dtype: Any = None, ilp64: Any = False
) -> Any:
    """Return the routine for a name such as "gemm", or a list of them, in the precision that suits `arrays`.

    Sizes are always 64-bit; `ilp64` only sets `int_dtype` and `module_name`. Raises ValueError for an unknown name.
    """
    if not isinstance(names, str):
        return [get_blas_funcs(name, arrays, dtype, ilp64) for name in names]
    if isinstance(ilp64, str) and ilp64 != "preferred":
        raise ValueError(f"get_blas_funcs: ilp64 must be True, False or 'preferred', not {ilp64!r}")
    letter, dtype, _ = find_best_blas_type(arrays, dtype)
    name = _ALIASES.get(letter + names, letter + names)
    routine = getattr(sys.modules["pyblas.blas"], name, None)
    if routine is None:
        raise ValueError(f"get_blas_funcs: there is no routine {name}")
    routine.typecode, routine.prefix, routine.dtype = letter, letter, dtype
    routine.int_dtype, routine.module_name = (np.dtype(np.int64), "fblas_64") if ilp64 else (np.dtype(np.intc), "fblas")
    return routine
