"""The sizes of a vector that is not empty: nrm2, asum and iamax."""

import math

import numpy as np

from pyblas.core.dtypes import FLOAT64
from pyblas.core.rules import ranker
from pyblas.core.views import Matrix, Spec, block, conjugated
from pyblas.cpu.arithmetic import add_in_any_order
from pyblas.cpu.dot import dot
from pyblas.cpu.elements import load
from pyblas.cpu.vectors import contiguous, in_splits, run_length
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported


@exported
@generic
def asum(x: Spec) -> Code:
    real, run = x.dtype.real, run_length(x.dtype)
    zero, parts = real.scalar(0), x.dtype.itemsize // real.itemsize

    @outlined
    def serial(x: Matrix, _: Matrix) -> float:
        total = 0.0
        for p in range(0, x.rows, run):
            address, partial = contiguous(block(x, p, 0, run, 1), 0), zero
            for i in range(min(run, x.rows - p) * parts):
                partial = add_in_any_order(partial, abs(load(real, address, i * real.itemsize)))
            total += partial
        return total

    add = jit(in_splits(serial, x.dtype, FLOAT64))
    return lambda x: add(x, x)


@exported
@generic
def iamax(x: Spec) -> Code:
    """The index of the first NaN, or else of the first largest element."""
    dtype, rank_of, run, zero = x.dtype, ranker(x.dtype), 512, np.dtype(f"i{x.dtype.real.itemsize}").type(0)
    rank: Code = jit(lambda address, offset: rank_of(load(dtype, address, offset)))

    def find(x: Matrix) -> int:
        best, start = zero, 0
        for p in range(0, x.rows, run):
            address, largest = contiguous(block(x, p, 0, run, 1), 0), zero
            for i in range(min(run, x.rows - p)):
                value = rank(address, i * dtype.itemsize)
                largest = value if value > largest else largest
            if largest > best:
                best, start = largest, p
        while start < x.rows - 1 and rank(x.address, start * x.row_stride) != best:
            start += 1
        return start

    return find


@exported
@generic
def nrm2(x: Spec) -> Code:
    """The plain sum of squares serves, unless it overflowed or is so small that underflow could show in it."""
    limits = np.finfo(x.dtype.real.scalar)
    least = float(limits.tiny / limits.eps)

    @outlined
    def scaled(x: Matrix) -> float:
        largest = 0.0
        for i in range(x.rows):
            value = load(x.dtype, x.address, i * x.row_stride)
            if value != value:
                return math.nan
            largest = max(largest, np.float64(abs(value.real)), np.float64(abs(value.imag)))
        if largest == 0 or largest == math.inf:
            return largest
        total = 0.0
        for i in range(x.rows):
            value = load(x.dtype, x.address, i * x.row_stride)
            real, imag = value.real / largest, value.imag / largest
            total += real * real + imag * imag
        return largest * math.sqrt(total)

    def norm(x: Matrix) -> float:
        total = dot(conjugated(x, True), x).real
        return math.sqrt(total) if x.rows * least <= total < math.inf else scaled(x)

    return norm
