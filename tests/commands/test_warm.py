"""After `warm`, ordinary calls compile nothing."""

import pytest

from pyblas.__main__ import main
from pyblas.jit.cache import FOLDER

ORDINARY_USE = """
    import numpy as np, pyblas
    from pyblas import blas, cblas
    from pyblas.cblas import CblasColMajor, CblasLeft, CblasLower, CblasNonUnit, CblasNoTrans, CblasRowMajor
    from pyblas.__main__ import main
    from pyblas.jit import library

    CALLS = '''
        pyblas.gemm(a, a); pyblas.gemm(a, a, c, 2, 1, True); pyblas.gemm(a[:1], a); pyblas.gemm(a[:5], a.T)
        pyblas.gemm(a, a[:, :1]); pyblas.gemm(a, pyblas.pack(a)); pyblas.gemm(a[:2], pyblas.pack(a, True))
        pyblas.gemm(x[None].repeat(9, 1).repeat(3, 0), x[:, None].repeat(9, 0).repeat(3, 1))
        pyblas.gemv(a, x); pyblas.gemv(a, x, y, trans=True); pyblas.dot(x, x); pyblas.dot(a, a); pyblas.matmul(a, a)
        pyblas.matmul(a, x); pyblas.matmul(a[None], a[None]); pyblas.matmul(a[None], a); pyblas.matmul(x, a)
        pyblas.axpy(x, y); pyblas.scal(y, 0.5); pyblas.nrm2(x); pyblas.asum(x[::2]); pyblas.iamax(x); pyblas.fill(c, 0)
        pyblas.copy(x, y); pyblas.rot(y, x.copy(), 0.6, 0.8); pyblas.symv(a, x); pyblas.ger(x, x, c); pyblas.syr(x)
        pyblas.syr2(x, x, c); pyblas.trmv(a, x); pyblas.trsv(a, x, y, True, True); pyblas.gemmt(a, a); pyblas.syrk(a)
        pyblas.symm(a, a, side="right"); pyblas.syr2k(a, a, c); pyblas.trmm(a, a); pyblas.trsm(a, c, c, lower=True)
        blas.dgemm(1, a, a); blas.dgemm(1.0, a, a, 1.0, c.T, overwrite_c=True); blas.dgemv(1, a, x); blas.ddot(x, x)
        blas.dtrsm(1, a, a); blas.dsyrk(1, a); blas.dsbmv(1, 1, a[:2], x); blas.dsbmv(n - 1, 1, a, x)
        blas.dgbmv(n, n, 1, 1, 1, a[:3], x); blas.dtbsv(1, a[:2], x); blas.dtbsv(n - 1, a, x); blas.dtbmv(1, a[:2], x)
        blas.dspmv(n, 1, flat, x); blas.dtpsv(n, flat, x); blas.dspr(n, 1, x, flat); blas.drotg(3, 4)
        cblas.cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, a, n, 0, c, n)
        cblas.cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, flat, n, flat, n, 0, c.ravel(), n)
        cblas.cblas_dgemv(CblasRowMajor, CblasNoTrans, n, n, 1, a, n, x, 1, 0, y, 1); cblas.cblas_dnrm2(n, x, 1)
        cblas.cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n, n, 1, a, n, c, n)
        cblas.cblas_dspmv(CblasRowMajor, CblasLower, n, 1, flat, x, 1, 0, y, 1); cblas.cblas_drotg(3, 4)
        pyblas.gemm(q, q); pyblas.gemm(u, q); pyblas.gemm(q[:1], q.T); pyblas.gemv(q, q[0]); pyblas.dot(q[0], q[0])
        pyblas.matmul(u, pyblas.pack(q)); pyblas.qgemm(q, q, scale_a=0.5); pyblas.qgemm(u, pyblas.pack(q), zero_a=3)
        pyblas.qgemm(u, pyblas.pack(q), scale_a=0.5, scale_b=s, zero_a=128, bias=s)
        cblas.cblas_gemm_s8s8s32(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, q, n, q, n, 0, sums, n)
        pyblas.set_num_threads(pyblas.get_num_threads())
    '''
    main(['warm', '--precision', 'd', 'int8'])
    for n in (3, 40, 1100):
        a, c, x, y, flat = np.eye(n), np.ones((n, n)), np.ones(n), np.ones(n), np.ones(n * n)
        q, u, sums, s = a.astype(np.int8), a.astype(np.uint8), a.astype(np.int32), x.astype(np.float32)
        for call in CALLS.strip().replace("\\n", ";").split(";"):
            before = len(library._loaded)
            eval(call)
            if len(library._loaded) > before:
                print(n, call)
"""


def test_nothing_ordinary_is_left_to_compile(python):
    """The calls need no code that `warm` did not load, so it does not matter what other tests have cached."""
    assert python(ORDINARY_USE) == f"Compiled code is in {FOLDER}"


def test_a_cache_that_cannot_be_written_is_reported(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr("pyblas.commands.warm.FOLDER", tmp_path / "file" / "cache")
    with pytest.raises(SystemExit, match="Set NUMBA_CACHE_DIR"):
        main(["warm"])
