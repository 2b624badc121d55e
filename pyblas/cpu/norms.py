"""The sizes of a vector that is not empty: nrm2, asum and iamax."""

import math
from typing import Any

import numpy as np

from pyblas.core.dtypes import FLOAT64
from pyblas.core.rules import ranker
from pyblas.core.views import Matrix, Spec, block, conjugated
from pyblas.cpu.dot import dot
from pyblas.cpu.elements import load
from pyblas.cpu.registers import between, lanes_of, magnitudes, plus, read, skew_of, spread, sum_of
from pyblas.cpu.vectors import contiguous, in_splits, run_length
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported, exported_as_written


@exported_as_written
@generic
def asum(x: Spec) -> Code:
    """Its four registers are a ring of sums, like those of `inner_product`."""
    real, run, parts = x.dtype.real, run_length(x.dtype), x.dtype.parts
    zero, lanes = real.scalar(0), lanes_of(real)

    @jit
    def add(total: Any, address: int, i: int, start: int, stop: int) -> Any:
        return plus(total, magnitudes(read(real, address, i * real.itemsize, between(real, start, stop))))

    @jit
    def add_turn(sums: Any, address: int, i: int, start: int, stop: int) -> Any:
        return (
            add(sums[0], address, i, start, stop),
            add(sums[1], address, i + lanes, start - lanes, stop - lanes),
            add(sums[2], address, i + 2 * lanes, start - 2 * lanes, stop - 2 * lanes),
            add(sums[3], address, i + 3 * lanes, start - 3 * lanes, stop - 3 * lanes),
        )

    @outlined
    def serial(x: Matrix, _: Matrix) -> float:
        total, empty = 0.0, spread(real, zero)
        for p in range(0, x.rows, run):
            address, count = contiguous(block(x, p, 0, run, 1), 0), min(run, x.rows - p) * parts
            skew = skew_of(real, address)
            sums, i = add_turn((empty, empty, empty, empty), address, -skew, skew, count + skew), 4 * lanes - skew
            while i + 4 * lanes <= count:
                sums, i = add_turn(sums, address, i, 0, 4 * lanes), i + 4 * lanes
            if i < count:
                sums = add_turn(sums, address, i, 0, count - i)
            total += sum_of(plus(plus(sums[0], sums[2]), plus(sums[1], sums[3])))
        return total

    shared = jit(in_splits(serial, x.dtype, FLOAT64))
    return lambda x: shared(x, x)


@exported
@generic
def iamax(x: Spec) -> Code:
    """The index of the first NaN, or else of the first largest element."""
    dtype, rank_of, run, index = x.dtype, ranker(x.dtype), 512, np.dtype(f"i{x.dtype.real.itemsize}").type
    rank: Code = jit(lambda address, offset: rank_of(load(dtype, address, offset)))

    def find(x: Matrix) -> int:
        best, start = index(0), 0
        for p in range(0, x.rows, run):
            address, largest = contiguous(block(x, p, 0, run, 1), 0), index(0)
            for i in range(min(run, x.rows - p)):
                value = rank(address, i * dtype.itemsize)
                largest = value if value > largest else largest
            if largest > best:
                best, start = largest, p
        address, first = contiguous(block(x, start, 0, run, 1), 0), index(run)
        for i in range(min(run, x.rows - start)):  # a loop that stopped early could not be vectorised
            found = index(i if rank(address, i * dtype.itemsize) == best else run)
            first = found if found < first else first
        return min(start + first, x.rows - 1)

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
