"""Level 1 kernels that change one or two vectors, element by element."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partialmethod
from typing import Any

from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.overlap import are_independent
from pyblas.core.rules import NO_ROTATION, modified_rotation, sweep_rule
from pyblas.core.views import Matrix, ceil_div
from pyblas.cuda.kernel import VIEW, Kernel, View, are_aligned, view
from pyblas.cuda.ptx.basics import tabulated
from pyblas.cuda.ptx.memory import GLOBAL, reader, writer
from pyblas.cuda.queue import Queue
from pyblas.cuda.toolchain import Launch, cuda, device_function, for_kernels
from pyblas.jit.function import Code

THREADS = 256
IN_FLIGHT = 32  # bytes of each vector that a thread loads before it uses any


@dataclass(frozen=True)
class Sweep(Kernel):
    """`kernel(factors, x, y)`. For rotm, the factors are a view of its `param`."""

    name: str
    x: DType
    y: DType
    aligned: bool
    in_order: bool  # whether elements may depend on those before them, so that one thread must take all
    param: DType | None = None

    @property
    def count(self) -> int:
        return 1 if self.in_order else IN_FLIGHT // self.y.itemsize

    @property
    def launch(self) -> Launch:
        return Launch(1 if self.in_order else THREADS)

    @property
    def parameters(self) -> Sequence[types.Type]:
        number, real = self.y.numba, self.y.real.numba
        kinds = {"axpby": types.UniTuple(number, 2), "scal": number, "transform": types.UniTuple(real, 4)}
        return VIEW if self.param else kinds.get(self.name, types.int64), VIEW, VIEW

    def _preparer(self) -> Code:
        """`prepare(factors)`: whether there is anything to do, and the factors as the rule takes them."""
        if not self.param:
            return device_function(lambda factors: (True, factors))
        read, matrix = reader(self.param, GLOBAL, self.aligned), for_kernels(modified_rotation(self.param.native))
        read_all = tabulated(5, device_function(lambda i, param: read(param.address + i * param.row_stride)))
        return device_function(lambda param: (read_all(param)[0] != NO_ROTATION, matrix(*read_all(param))))

    def define(self) -> Code:
        rule, prepare = sweep_rule(self.name, self.y.native), self._preparer()
        read_x, read_y = (reader(dtype, GLOBAL, self.aligned) for dtype in (self.x, self.y))
        write_x, write_y = (writer(dtype, GLOBAL, self.aligned) for dtype in (self.x, self.y))
        apply, writes_x = for_kernels(rule.apply), rule.writes_x
        count, threads, kind = self.count, self.launch.threads, self.y.numba

        def sweep(given: Any, x: View, y: View) -> None:
            (acts, factors), old = prepare(given), cuda.local.array((count, 2), kind)
            start = cuda.blockIdx.x * count * threads + cuda.threadIdx.x
            for first in range(start, y.rows if acts else 0, cuda.gridDim.x * count * threads):
                for e in range(count):
                    i = first + e * threads
                    if i < y.rows:
                        old[e, 0] = read_x(x.address + i * x.row_stride)
                        old[e, 1] = read_y(y.address + i * y.row_stride)
                for e in range(count):
                    i = first + e * threads
                    if i < y.rows:
                        u, v = apply(factors, old[e, 0], old[e, 1])
                        write_y(y.address + i * y.row_stride, v)
                        if writes_x:
                            write_x(x.address + i * x.row_stride, u)

        return sweep


class Sweeps(Queue):
    def _sweep(self, name: str, factors: Any, x: Matrix, y: Matrix) -> None:
        if not y.rows:
            return
        param = factors if isinstance(factors, Matrix) else None
        in_order = not are_independent(x, y, sweep_rule(name, y.dtype.native).writes_x)
        kernel = Sweep(name, x.dtype, y.dtype, are_aligned(x, y, param or x), in_order, param and param.dtype)
        blocks = 1 if in_order else ceil_div(y.rows, kernel.count * THREADS)
        self.launch(kernel, blocks, view(param) if param else factors, view(x), view(y))

    axpby, scal = partialmethod(_sweep, "axpby"), partialmethod(_sweep, "scal")
    assign, swap = partialmethod(_sweep, "assign"), partialmethod(_sweep, "swap")
    transform = partialmethod(_sweep, "transform")
    rotm = transform
