"""The routines of `scipy.linalg.blas`, with its argument names, defaults, casting and results."""

from pyblas.blas import level1, level2, level3
from pyblas.routines.routine import family

sdot, ddot = family(level1.dotu, __name__, "{}dot", "sd")
cdotu, zdotu = family(level1.dotu, __name__, "{}dotu", "cz")
cdotc, zdotc = family(level1.dotc, __name__, "{}dotc", "cz")
sgemv, dgemv, cgemv, zgemv = family(level2.gemv, __name__, "{}gemv", order="F")
sgemm, dgemm, cgemm, zgemm = family(level3.gemm, __name__, "{}gemm", order="F")
