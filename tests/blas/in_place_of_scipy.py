"""A pytest plugin that makes SciPy's own tests of its BLAS wrappers call pyblas."""

import scipy.linalg

from pyblas import blas
from pyblas.routines.routine import Routine


def pytest_collection():
    scipy.linalg._fblas = blas
    scipy.linalg.get_blas_funcs = scipy.linalg.blas.get_blas_funcs = blas.get_blas_funcs
    vars(scipy.linalg.blas).update({name: each for name, each in vars(blas).items() if isinstance(each, Routine)})
    vars(blas)["__fblas_error"] = ValueError  # stands for f2py's own class
