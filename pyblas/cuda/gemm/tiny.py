"""Products that are smaller than any tile: a thread per few elements of c, straight from the cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.dtypes import DType, sum_type
from pyblas.core.views import ceil_div, transposed
from pyblas.cuda.epilogue import Epilogue, group_finisher
from pyblas.cuda.gemm.product import Batch, Product, runs_across
from pyblas.cuda.kernel import VIEW, Kernel, View, shape_type, view
from pyblas.cuda.ptx.arithmetic import accumulator, zero_tuple
from pyblas.cuda.ptx.basics import divide, tabulated, unrolled
from pyblas.cuda.ptx.memory import CHUNK, GLOBAL, vector_reader
from pyblas.cuda.queue import Queue
from pyblas.cuda.toolchain import cuda, device_function
from pyblas.jit.function import Code

AREA, DEPTH = 400, 64  # the most elements of c, and values of k
MOST_THREADS = 1 << 31


@dataclass(frozen=True)
class Tiny(Kernel):
    """`kernel(parameters, a, b, c, steps, threads)`: each thread has `count` neighbours in a row of c."""

    a: DType
    b: DType
    opposite: bool  # whether just one of the factors is conjugated
    epilogue: Epilogue
    count: int  # it also reads so many elements at once

    @property
    def parameters(self) -> Sequence[types.Type]:
        return self.epilogue.parameters, VIEW, VIEW, VIEW, shape_type(3), types.int64

    def _summer(self) -> Code:
        """`add_up(u, v, a, b)`: the sums for the row of a at u, and the lines of b at v."""
        count, add = self.count, accumulator(self.a, self.b, self.opposite, False)
        read_a, read_b = (vector_reader(dtype, count, GLOBAL, self.epilogue.aligned) for dtype in (self.a, self.b))
        zeros = zero_tuple(self.epilogue.total, count)
        add_row = tabulated(count, device_function(lambda i, args: add(args[0], args[1][i], args[2][i])))

        @device_function
        def add_step(p: int, sums: Any, args: Any) -> Any:
            factors, address, stride = args
            return add_row((factors[p], read_b(address + p * stride), sums))

        add_steps = unrolled(count, add_step)

        def add_up(u: int, v: int, a: View, b: View) -> Any:
            sums = zeros()
            for _ in range(a.cols // count):
                sums = add_steps(sums, (read_a(u), v, b.col_stride))
                u, v = u + count * a.col_stride, v + count * b.col_stride
            return sums

        return device_function(add_up)

    def define(self) -> Code:
        count, add_up, finish = self.count, self._summer(), group_finisher(self.epilogue, self.count)

        def tiny(parameters: Any, a: View, b: View, c: View, steps: Any, threads: int) -> None:
            rest, group = divide(cuda.grid(1), c.cols // count)
            (matrix, row), col = divide(rest, c.rows), group * count
            if cuda.grid(1) < threads:
                u = a.address + matrix * steps[0] + row * a.row_stride
                sums = add_up(u, b.address + matrix * steps[1] + col * b.row_stride, a, b)
                address = c.address + matrix * steps[2] + row * c.row_stride + col * c.col_stride
                finish(parameters, sums, address, row, col)

        return tiny


def is_tiny(product: Product) -> bool:
    m, n, k = product.sizes
    return m * n <= AREA and k <= DEPTH and product.count * m * n < MOST_THREADS and not product.is_banded


def multiply_tiny(queue: Queue, product: Product) -> None:
    product = product if runs_across(product.c.first) else product.transposed()
    (ending, a, b, c, matrices, _), (m, n, _) = product, product.sizes
    sums = sum_type(a.first.dtype)
    count = CHUNK // sums.itemsize
    if not all(x.has_groups(count) for x in (a, Batch(transposed(b.first), b.step), c)):
        count = 1
    epilogue = ending.epilogue(sums, c.first.dtype, all(x.alignment for x in (a, b, c)))
    kernel = Tiny(a.first.dtype, b.first.dtype, sums.is_complex and a.first.conj != b.first.conj, epilogue, count)
    operands, threads = (
        (view(a.first), view(b.first), view(c.first), (a.step, b.step, c.step)),
        matrices * m * n // count,
    )
    queue.launch(kernel, ceil_div(threads, kernel.launch.threads), ending.parameters(a.first.conj), *operands, threads)
