"""Products that are smaller than any tile: a thread per few elements of c, straight from the cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.dtypes import DType, sum_type
from pyblas.core.views import ceil_div, has_contiguous_rows, transposed
from pyblas.cuda.epilogue import Epilogue
from pyblas.cuda.gemm.product import Product, runs_across
from pyblas.cuda.kernel import VIEW, Kernel, View, shape_type, view
from pyblas.cuda.ptx import CHUNK, GLOBAL, accumulator, divide, tabulated, unrolled, vector_reader, vector_writer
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

    def define(self) -> Code:
        epilogue, count, aligned, add = (
            self.epilogue,
            self.count,
            self.epilogue.aligned,
            accumulator(self.a, self.b, self.opposite, False),
        )
        read_a, read_b, read_c = (
            vector_reader(dtype, count, GLOBAL, aligned) for dtype in (self.a, self.b, epilogue.output)
        )
        write, reads, rule = vector_writer(epilogue.output, count, aligned), epilogue.reading(), epilogue.rule()
        zero, nothing = epilogue.total.scalar(0), epilogue.output.scalar(0)
        zeros, nothings = (
            tabulated(count, device_function(body)) for body in (lambda i, _: zero, lambda i, _: nothing)
        )
        add_row = tabulated(count, device_function(lambda i, args: add(args[0], args[1][i], args[2][i])))
        add_rows = unrolled(
            count, device_function(lambda p, sums, args: add_row((args[0][p], read_b(args[1] + p * args[2]), sums)))
        )
        finish = tabulated(
            count, device_function(lambda i, args: rule(args[0], args[1][i], args[2][i], args[3], args[4] + i))
        )

        def tiny(parameters: Any, a: View, b: View, c: View, steps: Any, threads: int) -> None:
            rest, group = divide(cuda.grid(1), c.cols // count)
            (matrix, row), col, sums = divide(rest, c.rows), group * count, zeros(0)
            if cuda.grid(1) < threads:
                u, v = (
                    a.address + matrix * steps[0] + row * a.row_stride,
                    b.address + matrix * steps[1] + col * b.row_stride,
                )
                for _ in range(a.cols // count):
                    sums = add_rows(sums, (read_a(u), v, b.col_stride))
                    u, v = u + count * a.col_stride, v + count * b.col_stride
                address = c.address + matrix * steps[2] + row * c.row_stride + col * c.col_stride
                write(
                    address, finish((parameters, sums, read_c(address) if reads(parameters) else nothings(0), row, col))
                )

        return tiny


def is_tiny(product: Product) -> bool:
    m, n, k = product.sizes
    return m * n <= AREA and k <= DEPTH and product.count * m * n < MOST_THREADS and not product.is_banded


def multiply_tiny(queue: Queue, product: Product) -> None:
    product = product if runs_across(product.c.first) else product.transposed()
    (ending, a, b, c, matrices, _), (m, n, k), sums = product, product.sizes, sum_type(product.a.first.dtype)
    count, rows = CHUNK // sums.itemsize, (a.first, transposed(b.first), c.first)
    pairs = zip((a, b, c), rows, strict=True)
    if (n | k) % count or not all(
        has_contiguous_rows(row) and x.alignment >= min(count * row.dtype.itemsize, CHUNK) for x, row in pairs
    ):
        count = 1
    epilogue, opposite = (
        ending.epilogue(sums, c.first.dtype, all(x.alignment for x in (a, b, c))),
        sums.is_complex and a.first.conj != b.first.conj,
    )
    kernel, threads = Tiny(a.first.dtype, b.first.dtype, opposite, epilogue, count), matrices * m * n // count
    operands = view(a.first), view(b.first), view(c.first), (a.step, b.step, c.step)
    queue.launch(kernel, ceil_div(threads, kernel.launch.threads), ending.parameters(a.first.conj), *operands, threads)
