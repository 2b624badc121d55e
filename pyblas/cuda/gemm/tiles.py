"""A warp's tile of sums: what the engine asks of every instruction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.dtypes import DType
from pyblas.core.lanes import Value
from pyblas.cuda.kernel import WARP
from pyblas.cuda.ptx.arithmetic import zero_tuple
from pyblas.cuda.ptx.basics import operation
from pyblas.cuda.ptx.memory import CHUNK, SHARED, store
from pyblas.cuda.toolchain import device_function
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word


class Slabs(NamedTuple):
    """Sums leave a warp's registers through shared memory, in `count` slabs of `rows` x `cols`."""

    count: int  # type: ignore[assignment]
    rows: int
    cols: int
    row_step: int  # the rows of the tile from one row of a slab to the next
    pitch: int  # the bytes, likewise

    @property
    def bytes(self) -> int:
        return self.rows * self.pitch


@dataclass(frozen=True)
class WarpTile:
    """`a` and `b` describe a stage of each factor in shared memory. A warp takes `rows` by `cols` of their lines."""

    a: Any
    b: Any
    rows: int
    cols: int
    sum: DType
    conj: bool  # whether to conjugate b

    reads_stages = True  # whether the warp loads from them, and not the tensor cores
    lag = 0  # stages that are still being read when `multiply` returns

    @property
    def register(self) -> DType:
        """The type of the sums in registers."""
        return self.sum

    @property
    def spread(self) -> int:
        """The lines of b per column of c."""
        return 1

    @property
    def width(self) -> int:
        """The sums in a row."""
        return self.cols // self.spread * self.sum.itemsize // self.register.itemsize

    @property
    def warps(self) -> int:
        return self.a.lines // self.rows * (self.b.lines // self.cols)

    @property
    def count(self) -> int:
        """The sums of a thread."""
        return self.rows * self.width // WARP

    @property
    def registers(self) -> int:
        """Those that a thread's sums take."""
        return self.count * self.register.itemsize // 4

    @property
    def kind(self) -> types.Type:
        return types.UniTuple(self.register.numba, self.count)

    def zeros(self) -> Code:
        return zero_tuple(self.register, self.count)

    def corner(self) -> Code:
        """`corner(warp)`: its first line of a and of b."""
        rows, cols, across = self.rows, self.cols, self.b.lines // self.cols
        return device_function(lambda warp: (warp // across * rows, warp % across * cols))

    def placer(self) -> Code:
        """`place(warp, lane)`: where it reads in a stage of a and in one of b."""
        raise NotImplementedError

    def multiplier(self) -> Code:
        """`multiply(sums, stage, at_a, at_b)`: the sums plus the product of a stage, in which b follows a."""

        def emit(builder: ir.IRBuilder, sums: Value, stage: Value, at_a: Value, at_b: Value) -> Value:
            a, b = (stage, at_a), (builder.add(stage, WORD(self.a.bytes)), at_b)
            return cgutils.pack_array(builder, self.multiply(builder, list(cgutils.unpack_tuple(builder, sums)), a, b))

        return operation(self.kind, [self.kind, word, word, word], emit)

    def multiply(self, builder: ir.IRBuilder, sums: list[Value], a: Any, b: Any) -> list[Value]:
        """`a` and `b` are the start of a factor's stage, and the lane's place in it."""
        raise NotImplementedError

    def settler(self) -> Code:
        """`settle(sums)`: the sums, once every `multiply` has ended."""
        return device_function(lambda sums: sums)

    @property
    def slabs(self) -> Slabs:
        raise NotImplementedError

    def slab_finder(self) -> Code:
        """`find(slab, lane)`: the slab's corner in the tile, and the offset of the lane's first sum in the slab."""
        raise NotImplementedError

    def slab(self, sums: Sequence[Value], index: int) -> dict[int, Sequence[Value]]:
        """A thread's runs of sums in a slab, by their offsets from the first."""
        raise NotImplementedError

    def slab_writer(self) -> Code:
        """`write(sums, slab, offset)`. Registers have no index, so each slab has its own code."""

        def emit(builder: ir.IRBuilder, tile: Value, index: Value, start: Value) -> None:
            sums = cgutils.unpack_tuple(builder, tile)
            for i in range(self.slabs.count):
                with builder.if_then(builder.icmp_signed("==", index, WORD(i))):
                    for offset, run in self.slab(sums, i).items():
                        alignment = min(len(run) * self.register.itemsize, CHUNK)
                        store(builder, SHARED, (start, offset), self.register, run, alignment)

        return operation(types.none, [self.kind, word, word], emit)
