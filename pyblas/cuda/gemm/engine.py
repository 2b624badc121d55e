"""The GEMM kernel, and the one that adds up its splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from numba import types

from pyblas.core.dtypes import INT32, DType
from pyblas.cuda.epilogue import Epilogue, finisher
from pyblas.cuda.gemm.feeds import Feed
from pyblas.cuda.gemm.schedule import Grid
from pyblas.cuda.gemm.storing import announcer, storer
from pyblas.cuda.gemm.tma import await_earlier
from pyblas.cuda.kernel import VIEW, Kernel, View, integers_type, shape_type
from pyblas.cuda.ptx.basics import unrolled
from pyblas.cuda.ptx.memory import reader
from pyblas.cuda.toolchain import Launch, cuda, device_function
from pyblas.jit.function import Code


class Condition(NamedTuple):
    """A kernel does nothing unless the int32 at this address, if there is one, has this value."""

    address: int = 0
    value: int = 0


@dataclass(frozen=True)
class Gemm(Kernel):
    """`kernel(parameters, a, b, c, grid, condition)`: the epilogue of a @ b.T."""

    feed: Feed
    epilogue: Epilogue
    count: int  # the elements of c that a lane stores at once

    @property
    def launch(self) -> Launch:
        return self.feed.launch

    @property
    def parameters(self) -> Sequence[types.Type]:
        return self.epilogue.parameters, VIEW, VIEW, VIEW, integers_type(Grid), integers_type(Condition)

    def define(self) -> Code:
        fields = self.feed, self.epilogue, self.count
        run, read = self.feed.runner(announcer(*fields), storer(*fields)), reader(INT32)
        wait = await_earlier if self.launch.waits_itself else device_function(lambda: None)

        def gemm(parameters: Any, a: View, b: View, c: View, grid: Grid, condition: Condition) -> None:
            if condition.address:
                wait()
                if read(condition.address) != condition.value:
                    return
            run(a, b, grid, (parameters, c))

        return gemm


@dataclass(frozen=True)
class AddSplits(Kernel):
    """`kernel(parameters, splits, c, count, step, band)`: the epilogue of the sum of dense matrices, in their order.

    `splits` has a row for each split. It is the first of `count`, for a batch whose outputs are `step` apart.
    """

    sum: DType
    epilogue: Epilogue

    @property
    def parameters(self) -> Sequence[types.Type]:
        return self.epilogue.parameters, VIEW, VIEW, types.int64, types.int64, shape_type(2)

    def define(self) -> Code:
        read, finish, cast = reader(self.sum), finisher(self.epilogue), self.epilogue.total.scalar
        zero = self.sum.scalar(0)

        @device_function
        def add_one(i: int, total: Any, run: tuple[int, int, int]) -> Any:
            address, stride, count = run
            return cast(total + (read(address + i * stride) if i < count else zero))

        unroll = 8
        add_several = unrolled(unroll, add_one)

        def add_splits(parameters: Any, splits: View, c: View, count: int, step: int, band: Any) -> None:
            matrix, place = divmod(cuda.blockIdx.x * cuda.blockDim.x + cuda.threadIdx.x, splits.cols)
            row, col = divmod(place, c.cols)
            if matrix < count and band[0] <= col - row <= band[1]:
                total = cast(0)
                start = splits.address + matrix * splits.rows * splits.row_stride + place * splits.col_stride
                for i in range(0, splits.rows, unroll):
                    total = add_several(total, (start + i * splits.row_stride, splits.row_stride, splits.rows - i))
                finish(parameters, total, c.address + matrix * step + row * c.row_stride + col * c.col_stride, row, col)

        return add_splits
