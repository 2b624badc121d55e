"""The routines of `cblas.h`, under their C names and in their C argument order.

A pointer is a contiguous array of the routine's dtype and of any shape, read in memory order. The
keywords `offa`, `offb`, `offc`, `offx` and `offy` move it on by so many elements.
"""

from pyblas.cblas import level1, level2, level3
from pyblas.cblas.enums import *  # noqa: F403
from pyblas.core.dtypes import INT8
from pyblas.routines.routine import Routine, family

cblas_sdot, cblas_ddot = family(level1.dotu, __name__, "cblas_{}dot", "sd")
cblas_cdotu, cblas_zdotu = family(level1.dotu, __name__, "cblas_{}dotu", "cz")
cblas_cdotc, cblas_zdotc = family(level1.dotc, __name__, "cblas_{}dotc", "cz")
cblas_sgemv, cblas_dgemv, cblas_cgemv, cblas_zgemv = family(level2.gemv, __name__, "cblas_{}gemv")
cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm = family(level3.gemm, __name__, "cblas_{}gemm")
cblas_gemm_s8s8s32 = Routine(level3.gemm, __name__, "cblas_gemm_s8s8s32", INT8)
