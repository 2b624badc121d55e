"""The kernels of gemv and dot. They wait for memory, so each thread keeps several loads in flight.

A long sum is cut into `splits` of `length` terms. With more than one, the output is a matrix of
totals, which a second launch adds up in a fixed order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.dtypes import INT32, DType, sum_type, total_type
from pyblas.core.views import row_offset
from pyblas.cuda.epilogue import Epilogue, factor_type, finisher
from pyblas.cuda.kernel import VIEW, WARP, Kernel, Strided, View, shape_type, strided_type
from pyblas.cuda.ptx.arithmetic import accumulator
from pyblas.cuda.ptx.basics import unrolled
from pyblas.cuda.ptx.memory import CHUNK, GLOBAL, SHARED, reader, vector_reader, writer
from pyblas.cuda.ptx.messages import exchanger
from pyblas.cuda.toolchain import Launch, cuda, device_function
from pyblas.jit.function import Code

THREADS = 256
WARPS = THREADS // WARP
offset_of_row = device_function(row_offset.python)  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Reduction(Kernel):
    a: DType
    x: DType
    out: DType
    opposite: bool  # whether just one of the factors is conjugated
    aligned: bool  # whether every element is
    chunked: bool  # whether to read aligned chunks, and not single elements

    @property
    def count(self) -> int:
        """The elements in one load."""
        return CHUNK // self.a.itemsize if self.chunked else 1

    @property
    def total(self) -> DType:
        return total_type(self.a)


@dataclass(frozen=True)
class InnerProducts(Reduction):
    """`kernel(alpha, a, x, conj, beta, out, shape, rows, splits, length, width)`

    `width` threads, a power of two, share one split of one product along the last axis. The last
    stride of `out` is that between splits.
    """

    ndim: int
    sums_only: bool = False  # whether x stands for ones, and `a` holds totals

    @property
    def launch(self) -> Launch:
        return Launch(THREADS, WARPS * self.total.itemsize, resident=4)

    @property
    def parameters(self) -> Sequence[types.Type]:
        scale, strided, index = factor_type(self.out), strided_type(self.ndim), types.int64
        return scale, strided, strided, index, scale, strided, shape_type(self.ndim), *[index] * 4

    def _term(self, chunked: bool) -> Code:
        """`add(a, x, sum)`: the sum plus the products of one load from each address."""
        factors = [INT32 if chunked and dtype.is_8bit else dtype for dtype in (self.a, self.x)]
        count = CHUNK // factors[0].itemsize if chunked else 1
        read_a, read_x = (vector_reader(dtype, count, GLOBAL, self.aligned) for dtype in factors)
        if self.sums_only:
            return device_function(lambda a, x, total: total + read_a(a)[0])
        accumulate = accumulator(self.a, self.x, self.opposite, chunked)

        def add(a: int, x: int, total: Any) -> Any:
            u, v = read_a(a), read_x(x)
            for i in range(count):
                total = accumulate(u[i], v[i], total)
            return total

        return device_function(add)

    def _gather(self) -> Code:
        """`gather(total, width)`: for the first of each `width` threads, the sum of their totals."""
        exchange, cast, itemsize = exchanger(self.total), self.total.scalar, self.total.itemsize
        read, write = reader(self.total, SHARED), writer(self.total, SHARED)

        def gather(total: Any, width: int) -> Any:
            mask = min(width, WARP) // 2
            while mask:
                total, mask = cast(total + exchange(total, mask)), mask // 2
            if width > WARP:
                warp = cuda.threadIdx.x // WARP
                if cuda.threadIdx.x % WARP == 0:
                    write(warp * itemsize, total)
                cuda.syncthreads()
                if cuda.threadIdx.x & width - 1 == 0:
                    for other in range(warp + 1, warp + width // WARP):
                        total = cast(total + read(other * itemsize))
            return total

        return device_function(gather)

    def define(self) -> Code:
        add, add_single, gather, count = self._term(self.chunked), self._term(False), self._gather(), self.count
        finish, cast = finisher(Epilogue(self.total, self.out, self.aligned)), self.total.scalar
        zero, unroll = sum_type(self.a).scalar(0), 4 if self.chunked else 8

        @device_function
        def add_next(i: int, partial: Any, runs: tuple[int, int, int, int]) -> Any:
            u, u_hop, v, v_hop = runs
            return add(u + i * u_hop, v + i * v_hop, partial)

        add_several = unrolled(unroll, add_next)

        def inner_products(
            alpha: Any, a: Strided, x: Strided, conj: int, beta: Any, out: Strided, shape: Any, rows: int,
            splits: int, length: int, width: int,
        ) -> None:  # fmt: skip
            task, lane = divmod(cuda.blockIdx.x * THREADS + cuda.threadIdx.x, width)
            row, split = divmod(task, splits)
            terms = min(length, shape[-1] - split * length) if row < rows else 0
            a_step, x_step, total = a.strides[-1], x.strides[-1], cast(0)
            u = a.address + offset_of_row(shape, a.strides, row) + split * length * a_step
            v = x.address + offset_of_row(shape, x.strides, row) + split * length * x_step
            p, hop = lane * count, width * count
            while p + (unroll - 1) * hop + count <= terms:
                partial = add_several(zero, (u + p * a_step, hop * a_step, v + p * x_step, hop * x_step))
                total, p = cast(total + partial), p + unroll * hop
            while p + count <= terms:
                total, p = cast(total + add(u + p * a_step, v + p * x_step, zero)), p + hop
            while p < terms:
                total, p = cast(total + add_single(u + p * a_step, v + p * x_step, zero)), p + 1
            total = gather(total, width)
            if lane == 0 and row < rows:
                address = out.address + offset_of_row(shape, out.strides, row) + split * out.strides[-1]
                finish((alpha, beta, conj), total, address, row, 0)

        return inner_products


@dataclass(frozen=True)
class ColumnSums(Reduction):
    """`kernel(alpha, a, x, beta, y, length)`: y = alpha * a @ x + beta * y, with a column of y per split.

    A block takes one load of each column per lane, and its warps take the columns in turn.
    """

    @property
    def rows(self) -> int:
        return WARP * self.count

    @property
    def launch(self) -> Launch:
        return Launch(THREADS, WARPS * self.rows * self.total.itemsize)

    @property
    def parameters(self) -> Sequence[types.Type]:
        return factor_type(self.out), VIEW, VIEW, factor_type(self.out), VIEW, types.int64

    def _adder(self, unroll: int) -> Code:
        """`add(a, x, row, p, totals)`: add `unroll` of this warp's columns, from p on."""
        count, cast, zero, kind = self.count, self.total.scalar, sum_type(self.a).scalar(0), sum_type(self.a).numba
        # Four 8-bit rows stay in one word. dp4a picks a row if the factor is in that byte, and the rest are 0.
        group = 4 if self.a.is_8bit and self.chunked else 1
        read_a = vector_reader(INT32 if group > 1 else self.a, count // group, GLOBAL, self.aligned)
        read_x, accumulate = reader(self.x, GLOBAL, self.aligned), accumulator(self.a, self.x, self.opposite, group > 1)
        placed = device_function((lambda x, r: (x & 0xFF) << r % 4 * 8) if group > 1 else (lambda x, r: x))

        @device_function
        def add_column(i: int, _: None, runs: tuple[Any, int, int, int, int]) -> None:
            partials, u, u_hop, v, v_hop = runs
            column, factor = read_a(u + i * u_hop), read_x(v + i * v_hop)
            for r in range(count):
                partials[r] = accumulate(column[r // group], placed(factor, r), partials[r])

        add_columns = unrolled(unroll, add_column)

        def add(a: View, x: View, row: int, p: int, totals: Any) -> None:
            partials = cuda.local.array(count, kind)
            for r in range(count):
                partials[r] = zero
            u, v = a.address + row * a.row_stride + p * a.col_stride, x.address + p * x.row_stride
            add_columns(None, (partials, u, WARPS * a.col_stride, v, WARPS * x.row_stride))
            for r in range(count):
                totals[r] = cast(totals[r] + partials[r])

        return device_function(add)

    def define(self) -> Code:
        count, rows, cast, kind = self.count, self.rows, self.total.scalar, self.total.numba
        itemsize = self.total.itemsize
        unroll = 8
        add, add_single = self._adder(unroll), self._adder(1)
        read, write = reader(self.total, SHARED), writer(self.total, SHARED)
        finish = finisher(Epilogue(self.total, self.out, self.aligned))

        def column_sums(alpha: Any, a: View, x: View, beta: Any, y: View, length: int) -> None:
            split, tile = divmod(cuda.blockIdx.x, (a.rows + rows - 1) // rows)
            warp, first = cuda.threadIdx.x // WARP, cuda.threadIdx.x % WARP * count
            row, totals = tile * rows + first, cuda.local.array(count, kind)
            for r in range(count):
                totals[r] = cast(0)
            p, end = split * length + warp, min((split + 1) * length, a.cols) if row < a.rows else 0
            while p + (unroll - 1) * WARPS < end:
                add(a, x, row, p, totals)
                p += unroll * WARPS
            while p < end:
                add_single(a, x, row, p, totals)
                p += WARPS
            for r in range(count):
                write((warp * rows + first + r) * itemsize, totals[r])
            cuda.syncthreads()
            for r in range(cuda.threadIdx.x, min(rows, a.rows - tile * rows), THREADS):
                total = cast(0)
                for other in range(WARPS):
                    total = cast(total + read((other * rows + r) * itemsize))
                address = y.address + (tile * rows + r) * y.row_stride + split * y.col_stride
                finish((alpha, beta, a.conj), total, address, tile * rows + r, 0)

        return column_sums
