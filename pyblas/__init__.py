"""A BLAS written in Python, for CPUs and NVIDIA GPUs.

This module is the array interface. `pyblas.blas` stands in for `scipy.linalg.blas`, and
`pyblas.cblas` follows `cblas.h`. Every routine can also be called from `@njit` code.
"""

from pyblas import blas, cblas
from pyblas.arrays import products as _products
from pyblas.arrays import threads as _threads
from pyblas.arrays import vectors as _vectors
from pyblas.routines.routine import Routine as _Routine

__all__ = ["blas", "cblas", "dot", "fill", "gemm", "gemv", "get_num_threads", "set_num_threads"]

gemm = _Routine(_products.gemm, __name__)
gemv = _Routine(_products.gemv, __name__)
dot = _Routine(_vectors.dot, __name__)
fill = _Routine(_vectors.fill, __name__)
set_num_threads = _Routine(_threads.set_num_threads, __name__)
get_num_threads = _Routine(_threads.get_num_threads, __name__)
