"""The sizes of a vector: nrm2, asum and iamax, each summed in a fixed order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partialmethod
from typing import Any, NamedTuple

import numpy as np
from numba import types

from pyblas.core.dtypes import FLOAT64, INT64, DType
from pyblas.core.rules import ranker
from pyblas.core.views import Array, Matrix, as_matrix, as_tensor, ceil_div
from pyblas.cuda.kernel import VIEW, WARP, Kernel, View, are_aligned, view
from pyblas.cuda.ptx.basics import tabulated
from pyblas.cuda.ptx.memory import GLOBAL, SHARED, reader, vector_reader, writer
from pyblas.cuda.ptx.messages import exchanger
from pyblas.cuda.queue import Queue
from pyblas.cuda.sweeps import IN_FLIGHT, THREADS
from pyblas.cuda.toolchain import Launch, cuda, device_function, for_kernels
from pyblas.jit.function import Code


class _Gauge(NamedTuple):
    """A reduction whose state is a tuple of one type."""

    dtype: DType
    empty: tuple[Any, ...]
    term: Code  # (element, index) -> state
    combine: Code
    finish: Code


def _asum(dtype: DType) -> _Gauge:
    def term(x: Any, i: int) -> Any:
        return (np.float64(abs(x.real) + abs(x.imag)),)

    return _Gauge(FLOAT64, (0.0,), term, lambda s, t: (s[0] + t[0],), lambda s: s[0])


def _iamax(dtype: DType) -> _Gauge:
    rank = for_kernels(ranker(dtype))

    def combine(s: Any, t: Any) -> Any:
        return t if (t[0] > s[0]) | (t[0] == s[0]) & (t[1] < s[1]) else s

    return _Gauge(INT64, (-1, 0), lambda x, i: (np.int64(rank(x)), i), combine, lambda s: s[1])


def _nrm2(dtype: DType) -> _Gauge:
    """Blue's three sums of squares: of small values scaled up, of middling ones, and of large ones scaled down."""
    small, large, up, down, is_double = 2.0**-511, 2.0**486, 2.0**537, 2.0**-538, dtype.real == FLOAT64

    @device_function
    def square(x: float) -> Any:
        if is_double and abs(x) > large:
            return 0.0, 0.0, (x * down) * (x * down)
        return ((x * up) * (x * up), 0.0, 0.0) if is_double and abs(x) < small else (0.0, x * x, 0.0)

    def combine(s: Any, t: Any) -> Any:
        return (s[0] + t[0], s[1] + t[1], s[2] + t[2]) if is_double else (0.0, s[1] + t[1], 0.0)

    def finish(s: Any) -> float:
        if s[2] > 0:
            return math.sqrt(s[2] + s[1] * down * down) / down
        return math.sqrt(s[0] + s[1] * up * up) / up if s[0] > 0 and s[1] < 2.0**-100 else math.sqrt(s[1])

    add = device_function(combine)
    if dtype.is_complex:
        return _Gauge(
            FLOAT64,
            (0.0,) * 3,
            lambda x, i: add(square(np.float64(x.real)), square(np.float64(x.imag))),
            combine,
            finish,
        )
    return _Gauge(FLOAT64, (0.0,) * 3, lambda x, i: square(np.float64(x)), combine, finish)


STATE = 32  # bytes of room for one
_GAUGES = {"asum": _asum, "iamax": _iamax, "nrm2": _nrm2}


@dataclass(frozen=True)
class Measure(Kernel):
    """`kernel(x, out)`. One block gives the result. More give a state each, which one that `gathers` takes as its x."""

    name: str
    x: DType
    out: DType
    aligned: bool
    gathers: bool = False

    @property
    def count(self) -> int:
        return 4 if self.gathers else 2 * IN_FLIGHT // self.x.itemsize

    @property
    def launch(self) -> Launch:
        return Launch(THREADS, THREADS // WARP * STATE)

    @property
    def parameters(self) -> Sequence[types.Type]:
        return VIEW, VIEW

    def define(self) -> Code:
        gauge, count, write, cast = _GAUGES[self.name](self.x), self.count, writer(self.out), self.out.scalar
        term, combine, finish = map(device_function, gauge[2:])
        empty, fields, exchange, size = gauge.empty, len(gauge.empty), exchanger(gauge.dtype), gauge.dtype.itemsize
        read, zero, kind = reader(self.x, GLOBAL, self.aligned), self.x.scalar(0), self.x.numba
        put, keep, get = writer(gauge.dtype, SHARED), writer(gauge.dtype), vector_reader(gauge.dtype, fields, SHARED)
        exchanged = tabulated(fields, device_function(lambda i, args: exchange(args[0][i], args[1])))
        read_state = vector_reader(gauge.dtype, fields)

        def add_elements(state: Any, x: View, first: int) -> Any:
            values = cuda.local.array(count, kind)
            for e in range(count):
                i = first + e * THREADS
                values[e] = read(x.address + i * x.row_stride) if i < x.rows else zero
            for e in range(count):  # a zero changes no sum, and is never the first of the largest
                state = combine(state, term(values[e], first + e * THREADS))
            return state

        def add_states(state: Any, x: View, first: int) -> Any:
            for e in range(count):
                i = first + e * THREADS
                state = combine(state, read_state(x.address + i * STATE) if i < x.rows else empty)
            return state

        add = device_function(add_states if self.gathers else add_elements)

        def measure(x: View, out: View) -> None:
            state, thread = empty, cuda.threadIdx.x
            for first in range(cuda.blockIdx.x * count * THREADS + thread, x.rows, cuda.gridDim.x * count * THREADS):
                state = add(state, x, first)
            for bit in range(5):
                state = combine(state, exchanged((state, 1 << bit)))
            for i in range(fields if thread % WARP == 0 else 0):
                put(thread // WARP * STATE + i * size, state[i])
            cuda.syncthreads()
            if thread == 0:
                for warp in range(1, THREADS // WARP):
                    state = combine(state, get(warp * STATE))
                if cuda.gridDim.x == 1:
                    write(out.address, cast(finish(state)))
                for i in range(fields if cuda.gridDim.x > 1 else 0):
                    keep(out.address + cuda.blockIdx.x * STATE + i * size, state[i])

        return measure


class Measures(Queue):
    def _measure(self, name: str, x: Matrix, dtype: DType) -> Array:
        result = self.allocate(dtype, (), False, "the result")
        kernel, out = Measure(name, x.dtype, dtype, are_aligned(x)), view(as_matrix(as_tensor(result)))
        blocks = min(ceil_div(x.rows, kernel.count * THREADS), 32 * self.card.multiprocessors) if self.room else 1
        if blocks > 1:
            states = View(self.workspace(blocks * STATE), blocks, 1, STATE, 0, 0)
            self.launch(kernel, blocks, view(x), states)
            self.launch(Measure(name, x.dtype, dtype, True, gathers=True), 1, states, out)
        else:
            self.launch(kernel, 1, view(x), out)
        return result

    nrm2, asum = partialmethod(_measure, "nrm2"), partialmethod(_measure, "asum")
    iamax = partialmethod(_measure, "iamax")
