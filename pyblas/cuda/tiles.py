"""How a block's threads divide its tile of sums, and the operations on one thread's share."""

from dataclasses import dataclass
from typing import NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.dtypes import DType, sum_type
from pyblas.core.lanes import Value, lane_type
from pyblas.cuda.kernel import WARP
from pyblas.cuda.ptx import CHUNK, SHARED, load, multiply_add, number_of, operation, store, word_type
from pyblas.cuda.staging import Stage
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word

# A warp's lanes form a grid. Each takes one chunk of lines from A and one from B, and then the next
# that no other lane has, so that every read of shared memory is a broadcast of consecutive chunks.
LANES_DOWN, LANES_ACROSS = 4, 8


class Tiling(NamedTuple):
    """The (m, n, k) of a thread block's tile and of a warp's."""

    block: tuple[int, int, int]
    tile: tuple[int, int, int]

    @property
    def threads(self) -> int:
        return self.block[0] // self.tile[0] * (self.block[1] // self.tile[1]) * WARP


def default_tiling(factor: DType) -> Tiling:
    """64 registers of sums per thread, so that two blocks fit, and 64 bytes of k per stage."""
    k = 64 // factor.itemsize
    block, tile = {4: ((128, 128), (32, 64)), 8: ((128, 64), (32, 32)), 16: ((64, 64), (16, 32))}[
        sum_type(factor).itemsize
    ]
    return Tiling((*block, k), (*tile, k))


@dataclass(frozen=True)
class ThreadTile:
    """One thread's sums, as a tuple that stays in registers."""

    a: Stage
    b: Stage
    conj: bool  # whether to conjugate b
    rows: int
    cols: int

    @property
    def sum(self) -> DType:
        return sum_type(self.a.dtype)

    @property
    def kind(self) -> types.Type:
        return types.UniTuple(self.sum.numba, self.rows * self.cols)

    def zeros(self) -> Code:
        def emit(builder: ir.IRBuilder) -> Value:
            zero = number_of(builder, [lane_type(self.sum)(0)] * (2 if self.sum.is_complex else 1))
            return ir.ArrayType(zero.type, self.rows * self.cols)(None)

        return operation(self.kind, [], emit)

    def multiplier(self) -> Code:
        """`multiply(sums, a, b)`: the sums plus the product of two stages, given this lane's place in each."""
        words, per_chunk = word_type(self.a.dtype), self.a.chunk_words

        def emit(builder: ir.IRBuilder, tile: Value, a: Value, b: Value) -> Value:
            def fragment(start: Value, offset: int, count: int, lanes: int) -> list[Value]:
                places = (offset + chunk * lanes * CHUNK for chunk in range(count // per_chunk))
                return [x for at in places for x in load(builder, SHARED, (start, at), words, per_chunk, CHUNK)]

            sums = list(cgutils.unpack_tuple(builder, tile))
            for step in range(self.a.steps):
                column = fragment(a, self.a.offset(step), self.rows, LANES_DOWN)
                row = fragment(b, self.b.offset(step), self.cols, LANES_ACROSS)
                for i, x in enumerate(column):
                    # Back and forth, so that each instruction shares an operand with the one before.
                    for j in range(self.cols)[:: -1 if i % 2 else 1]:
                        at = i * self.cols + j
                        sums[at] = multiply_add(builder, self.a.dtype, self.b.dtype, self.conj, x, row[j], sums[at])
            return cgutils.pack_array(builder, sums)

        return operation(self.kind, [self.kind, word, word], emit)

    def row_writer(self) -> Code:
        """`write(sums, i, offset)`: put row i in shared memory, interleaved with those of the lanes across."""
        per_chunk = self.a.chunk_words

        def emit(builder: ir.IRBuilder, tile: Value, index: Value, start: Value) -> None:
            sums = cgutils.unpack_tuple(builder, tile)
            for i in range(self.rows):
                with builder.if_then(builder.icmp_signed("==", index, WORD(i))):
                    for chunk, first in enumerate(range(i * self.cols, (i + 1) * self.cols, per_chunk)):
                        place = start, chunk * LANES_ACROSS * CHUNK
                        store(builder, SHARED, place, self.sum, sums[first : first + per_chunk], CHUNK)

        return operation(types.none, [self.kind, word, word], emit)
