"""A BLAS written in Python, for CPUs and NVIDIA GPUs.

This module is the array interface. `pyblas.blas` stands in for `scipy.linalg.blas`, and
`pyblas.cblas` follows `cblas.h`. Every routine can also be called from `@njit` code.
"""

from pyblas import blas, cblas
from pyblas.arrays import level1 as _level1
from pyblas.arrays import level2 as _level2
from pyblas.arrays import level3 as _level3
from pyblas.arrays import products as _products
from pyblas.arrays import quantised as _quantised
from pyblas.arrays import settings as _settings
from pyblas.arrays import stacks as _stacks
from pyblas.arrays import threadpools as _threadpools
from pyblas.arrays import vectors as _vectors
from pyblas.arrays.arguments import INTERFACE as _INTERFACE
from pyblas.arrays.config import show_config
from pyblas.arrays.packing import pack
from pyblas.arrays.plans import plan
from pyblas.arrays.threads import get_num_threads, set_num_threads
from pyblas.core.plans import Tiling
from pyblas.core.version import __version__ as __version__
from pyblas.routines.profiling import profile

_routine = _INTERFACE.routine

gemm = _routine(_products.gemm)
gemv = _routine(_products.gemv)
qgemm = _routine(_quantised.qgemm)
matmul = _routine(_stacks.matmul)
dot = _routine(_vectors.dot)
fill = _routine(_vectors.fill)
axpy = _routine(_level1.axpy)
axpby = _routine(_level1.axpby)
scal = _routine(_level1.scal)
copy = _routine(_level1.copy)
swap = _routine(_level1.swap)
rot = _routine(_level1.rot)
nrm2 = _routine(_level1.nrm2)
asum = _routine(_level1.asum)
iamax = _routine(_level1.iamax)
symv = _routine(_level2.symv)
hemv = _routine(_level2.hemv)
trmv = _routine(_level2.trmv)
trsv = _routine(_level2.trsv)
ger = _routine(_level2.ger)
syr = _routine(_level2.syr)
her = _routine(_level2.her)
syr2 = _routine(_level2.syr2)
her2 = _routine(_level2.her2)
gemmt = _routine(_level3.gemmt)
symm = _routine(_level3.symm)
hemm = _routine(_level3.hemm)
syrk = _routine(_level3.syrk)
herk = _routine(_level3.herk)
syr2k = _routine(_level3.syr2k)
her2k = _routine(_level3.her2k)
trmm = _routine(_level3.trmm)
trsm = _routine(_level3.trsm)
set_float32_split = _routine(_settings.set_float32_split)

_threadpools.register()

__all__ = [
    "Tiling",
    "asum",
    "axpby",
    "axpy",
    "blas",
    "cblas",
    "copy",
    "dot",
    "fill",
    "gemm",
    "gemmt",
    "gemv",
    "ger",
    "get_num_threads",
    "hemm",
    "hemv",
    "her",
    "her2",
    "her2k",
    "herk",
    "iamax",
    "matmul",
    "nrm2",
    "pack",
    "plan",
    "profile",
    "qgemm",
    "rot",
    "scal",
    "set_float32_split",
    "set_num_threads",
    "show_config",
    "swap",
    "symm",
    "symv",
    "syr",
    "syr2",
    "syr2k",
    "syrk",
    "trmm",
    "trmv",
    "trsm",
    "trsv",
]
