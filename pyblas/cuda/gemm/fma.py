"""The instructions that every card has: FMA, dp4a and integer products, on a tile of sums per thread.

A warp's lanes form a grid. Each takes one chunk of lines from A and one from B, and then the next
that no other lane has, so that every read of shared memory is a broadcast of consecutive chunks.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir

from pyblas.core.lanes import Value
from pyblas.cuda.gemm.tiles import Slabs, WarpTile
from pyblas.cuda.kernel import WARP
from pyblas.cuda.ptx.arithmetic import multiply_add, word_type
from pyblas.cuda.ptx.memory import CHUNK, SHARED, load
from pyblas.cuda.toolchain import device_function
from pyblas.jit.function import Code


class Fma(WarpTile):
    @property
    def across(self) -> int:
        """The lanes in a row of the grid."""
        return 8 if self.cols > 16 else 4

    @property
    def down(self) -> int:
        return WARP // self.across

    def placer(self) -> Code:
        corner, across, word_bytes = self.corner(), self.across, self.a.word_bytes

        def place(warp: int, lane: int) -> tuple[int, int]:
            row, col = corner(warp)
            return row * word_bytes + lane // across * CHUNK, col * word_bytes + lane % across * CHUNK

        return device_function(place)

    def multiply(self, builder: ir.IRBuilder, sums: list[Value], a: Any, b: Any) -> list[Value]:
        words, per_chunk, cols = word_type(self.a.dtype), self.a.chunk_words, self.cols // self.across
        a, b = builder.add(*a), builder.add(*b)

        def fragment(start: Value, offset: int, lines: int, lanes: int) -> list[Value]:
            places = range(offset, offset + lines * words.itemsize, lanes * CHUNK)
            return [x for at in places for x in load(builder, SHARED, (start, at), words, per_chunk, CHUNK)]

        for step in range(self.a.steps):
            column = fragment(a, self.a.offset(step), self.rows, self.down)
            row = fragment(b, self.b.offset(step), self.cols, self.across)
            for i, x in enumerate(column):
                # Back and forth, so that each instruction shares an operand with the one before.
                for j in range(cols)[:: -1 if i % 2 else 1]:
                    at = i * cols + j
                    sums[at] = multiply_add(builder, self.a.dtype, self.b.dtype, self.conj, x, row[j], sums[at])
        return sums

    @property
    def slabs(self) -> Slabs:
        """One row of every thread."""
        return Slabs(self.rows // self.down, self.down, self.cols, self.a.chunk_words, self.cols * self.sum.itemsize)

    def slab_finder(self) -> Code:
        per_chunk, down, across, pitch = self.a.chunk_words, self.down, self.across, self.slabs.pitch

        def find(slab: int, lane: int) -> tuple[int, int, int]:
            row = slab // per_chunk * down * per_chunk + slab % per_chunk
            return row, 0, lane // across * pitch + lane % across * CHUNK

        return device_function(find)

    def slab(self, sums: Sequence[Value], index: int) -> dict[int, Sequence[Value]]:
        cols, run = self.cols // self.across, self.a.chunk_words
        return {j // run * self.across * CHUNK: sums[index * cols + j :][:run] for j in range(0, cols, run)}
