"""A pytest plugin that makes SciPy's own tests of its BLAS wrappers call pyblas."""

import scipy.linalg

from pyblas import blas


def pytest_collection():
    scipy.linalg._fblas, scipy.linalg.get_blas_funcs = blas, blas.get_blas_funcs
    vars(blas)["__fblas_error"] = ValueError  # stands for f2py's own class
