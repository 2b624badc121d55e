"""The routines of `cblas.h`, under their C names and in their C argument order.

A pointer is a contiguous array of the routine's dtype and of any shape, read in memory order. The
keywords `offa`, `offb`, `offc`, `offx` and `offy` move it on by so many elements.
"""

from pyblas.cblas import level1, level2, level3
from pyblas.cblas.enums import *  # noqa: F403
from pyblas.core.dtypes import FLOAT32, INT8
from pyblas.routines.routine import Interface

_ERRORS = """Raises ValueError for an illegal argument, or for an array that is too short, not contiguous, or a
read-only output; and TypeError for another dtype."""
_interface = Interface(__name__, _ERRORS)

cblas_sdot, cblas_ddot = _interface.family(level1.dotu, "cblas_?dot", "sd")
cblas_cdotu, cblas_zdotu = _interface.family(level1.dotu, "cblas_?dotu", "cz")
cblas_cdotc, cblas_zdotc = _interface.family(level1.dotc, "cblas_?dotc", "cz")
cblas_snrm2, cblas_dnrm2 = _interface.family(level1.nrm2, "cblas_?nrm2", "sd")
cblas_scnrm2, cblas_dznrm2 = _interface.family(level1.nrm2, "cblas_%?nrm2", "cz")
cblas_sasum, cblas_dasum = _interface.family(level1.asum, "cblas_?asum", "sd")
cblas_scasum, cblas_dzasum = _interface.family(level1.asum, "cblas_%?asum", "cz")
cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax = _interface.family(level1.iamax, "cblas_i?amax")
cblas_sswap, cblas_dswap, cblas_cswap, cblas_zswap = _interface.family(level1.swap, "cblas_?swap")
cblas_scopy, cblas_dcopy, cblas_ccopy, cblas_zcopy = _interface.family(level1.copy, "cblas_?copy")
cblas_saxpy, cblas_daxpy, cblas_caxpy, cblas_zaxpy = _interface.family(level1.axpy, "cblas_?axpy")
cblas_sscal, cblas_dscal, cblas_cscal, cblas_zscal = _interface.family(level1.scal, "cblas_?scal")
cblas_csscal, cblas_zdscal = _interface.family(level1.real_scal, "cblas_?%scal", "cz")
cblas_srot, cblas_drot = _interface.family(level1.rot, "cblas_?rot", "sd")
cblas_csrot, cblas_zdrot = _interface.family(level1.rot, "cblas_?%rot", "cz")
cblas_srotm, cblas_drotm = _interface.family(level1.rotm, "cblas_?rotm", "sd")
cblas_srotg, cblas_drotg = _interface.family(level1.real_rotg, "cblas_?rotg", "sd")
cblas_crotg, cblas_zrotg = _interface.family(level1.complex_rotg, "cblas_?rotg", "cz")
cblas_srotmg, cblas_drotmg = _interface.family(level1.rotmg, "cblas_?rotmg", "sd")
cblas_saxpby, cblas_daxpby, cblas_caxpby, cblas_zaxpby = _interface.family(level1.axpby, "cblas_?axpby")
cblas_scabs1, cblas_dcabs1 = _interface.family(level1.cabs1, "cblas_%cabs1", "cz")
cblas_ssymv, cblas_dsymv = _interface.family(level2.hemv, "cblas_?symv", "sd")
cblas_sspmv, cblas_dspmv = _interface.family(level2.hpmv, "cblas_?spmv", "sd")
cblas_ssyr, cblas_dsyr = _interface.family(level2.her, "cblas_?syr", "sd")
cblas_sspr, cblas_dspr = _interface.family(level2.hpr, "cblas_?spr", "sd")
cblas_sgemv, cblas_dgemv, cblas_cgemv, cblas_zgemv = _interface.family(level2.gemv, "cblas_?gemv")
cblas_sgbmv, cblas_dgbmv, cblas_cgbmv, cblas_zgbmv = _interface.family(level2.gbmv, "cblas_?gbmv")
cblas_chemv, cblas_zhemv = _interface.family(level2.hemv, "cblas_?hemv", "cz")
cblas_ssbmv, cblas_dsbmv = _interface.family(level2.hbmv, "cblas_?sbmv", "sd")
cblas_chbmv, cblas_zhbmv = _interface.family(level2.hbmv, "cblas_?hbmv", "cz")
cblas_chpmv, cblas_zhpmv = _interface.family(level2.hpmv, "cblas_?hpmv", "cz")
cblas_strmv, cblas_dtrmv, cblas_ctrmv, cblas_ztrmv = _interface.family(level2.trmv, "cblas_?trmv")
cblas_stbmv, cblas_dtbmv, cblas_ctbmv, cblas_ztbmv = _interface.family(level2.tbmv, "cblas_?tbmv")
cblas_stpmv, cblas_dtpmv, cblas_ctpmv, cblas_ztpmv = _interface.family(level2.tpmv, "cblas_?tpmv")
cblas_strsv, cblas_dtrsv, cblas_ctrsv, cblas_ztrsv = _interface.family(level2.trsv, "cblas_?trsv")
cblas_stbsv, cblas_dtbsv, cblas_ctbsv, cblas_ztbsv = _interface.family(level2.tbsv, "cblas_?tbsv")
cblas_stpsv, cblas_dtpsv, cblas_ctpsv, cblas_ztpsv = _interface.family(level2.tpsv, "cblas_?tpsv")
cblas_sger, cblas_dger = _interface.family(level2.geru, "cblas_?ger", "sd")
cblas_cgeru, cblas_zgeru = _interface.family(level2.geru, "cblas_?geru", "cz")
cblas_cgerc, cblas_zgerc = _interface.family(level2.gerc, "cblas_?gerc", "cz")
cblas_cher, cblas_zher = _interface.family(level2.her, "cblas_?her", "cz")
cblas_chpr, cblas_zhpr = _interface.family(level2.hpr, "cblas_?hpr", "cz")
cblas_ssyr2, cblas_dsyr2 = _interface.family(level2.her2, "cblas_?syr2", "sd")
cblas_cher2, cblas_zher2 = _interface.family(level2.her2, "cblas_?her2", "cz")
cblas_sspr2, cblas_dspr2 = _interface.family(level2.hpr2, "cblas_?spr2", "sd")
cblas_chpr2, cblas_zhpr2 = _interface.family(level2.hpr2, "cblas_?hpr2", "cz")
cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm = _interface.family(level3.gemm, "cblas_?gemm")
cblas_ssymm, cblas_dsymm, cblas_csymm, cblas_zsymm = _interface.family(level3.symm, "cblas_?symm")
cblas_chemm, cblas_zhemm = _interface.family(level3.hemm, "cblas_?hemm", "cz")
cblas_ssyrk, cblas_dsyrk, cblas_csyrk, cblas_zsyrk = _interface.family(level3.syrk, "cblas_?syrk")
cblas_cherk, cblas_zherk = _interface.family(level3.herk, "cblas_?herk", "cz")
cblas_ssyr2k, cblas_dsyr2k, cblas_csyr2k, cblas_zsyr2k = _interface.family(level3.syr2k, "cblas_?syr2k")
cblas_cher2k, cblas_zher2k = _interface.family(level3.her2k, "cblas_?her2k", "cz")
cblas_strmm, cblas_dtrmm, cblas_ctrmm, cblas_ztrmm = _interface.family(level3.trmm, "cblas_?trmm")
cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm = _interface.family(level3.trsm, "cblas_?trsm")
cblas_sgemmtr, cblas_dgemmtr, cblas_cgemmtr, cblas_zgemmtr = _interface.family(level3.gemmtr, "cblas_?gemmtr")
cblas_sgemm_batch_strided, cblas_dgemm_batch_strided, cblas_cgemm_batch_strided, cblas_zgemm_batch_strided = (
    _interface.family(level3.gemm_batch_strided, "cblas_?gemm_batch_strided")
)
cblas_dsdot = _interface.routine(level1.dsdot, "cblas_dsdot", FLOAT32)
cblas_sdsdot = _interface.routine(level1.sdsdot, "cblas_sdsdot", FLOAT32)
cblas_gemm_s8s8s32 = _interface.routine(level3.gemm, "cblas_gemm_s8s8s32", INT8)
