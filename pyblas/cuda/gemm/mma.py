"""`mma.sync`: tensor cores that multiply fragments in a warp's registers, from sm_80 on."""

from dataclasses import dataclass
from typing import Any

from llvmlite import ir

from pyblas.core.dtypes import FLOAT64
from pyblas.core.lanes import I32, Value
from pyblas.cuda.gemm.fragments import PAIRS_OF_PIECES, Fragments, spelt
from pyblas.cuda.gemm.panels import RUN, SWIZZLE, Panel
from pyblas.cuda.ptx.basics import FLOAT, asm
from pyblas.cuda.ptx.memory import CHUNK, SHARED, load, shared_location
from pyblas.cuda.toolchain import device_function
from pyblas.jit.function import Code
from pyblas.jit.system import WORD


def _at(builder: ir.IRBuilder, panel: Panel, place: Any, line: int, k: int, plane: int = 0) -> tuple[Value, int]:
    """The address of an element, as a few values and many constants, given the lane's place for (0, 0)."""
    (stage, lane), offset = place, panel.locator()(line, k)
    mixed = offset & (RUN if panel.along_k else SWIZZLE) - 1  # the bits that a lane may have set too
    return builder.add(stage, builder.xor(lane, WORD(mixed))), offset - mixed + plane * panel.plane_bytes


class _Warp(Fragments):
    def lane_finder(self, panel: Panel, side: int) -> Code:
        """`find(lane)`: the line, the k and the byte of that element that it reads first, in a (side 0) or b."""
        raise NotImplementedError

    def placer(self) -> Code:
        find_a, find_b = (device_function(self.lane_finder(panel, side)) for side, panel in enumerate((self.a, self.b)))
        locate_a, locate_b, corner = device_function(self.a.locator()), device_function(self.b.locator()), self.corner()

        def place(warp: int, lane: int) -> tuple[int, int]:
            (row, col), (i, p, x), (j, q, y) = corner(warp), find_a(lane), find_b(lane)
            return locate_a(row + i, p) + x, locate_b(col + j, q) + y

        return device_function(place)


class Mma(_Warp):
    """8-bit and 16-bit factors. `ldmatrix` reads 16 lines by 32 bytes of k, with a chunk's address from each lane."""

    @property
    def interleaves_rows(self) -> bool:
        return self.a.dtype.is_8bit and not self.a.along_k

    def lane_finder(self, panel: Panel, side: int) -> Code:
        """The four words are two halves of the lines by two of k. Those of b come with k first, as `mma` takes them."""
        per_chunk, (line_bit, k_bit) = CHUNK // panel.dtype.itemsize, (4, 3) if side else (3, 4)
        if panel.along_k:
            return lambda lane: (lane & 7 | (lane >> line_bit & 1) * 8, (lane >> k_bit & 1) * per_chunk, 0)
        if panel.dtype.is_8bit:
            return lambda lane: (0, lane & 17 | (lane & 6) << 1 | (lane & 8) >> 2, 0)
        return lambda lane: ((lane >> line_bit & 1) * 8, lane & 7 | (lane >> k_bit & 1) * 8, 0)

    def _read(self, builder: ir.IRBuilder, panel: Panel, *place: Any) -> list[Value]:
        text = f"ldmatrix.sync.aligned.m8n8.x4{'' if panel.along_k else '.trans'}.shared.b16 $0, [$1];"
        words = asm(builder, text, shared_location(builder, *_at(builder, panel, *place)), result=[I32] * 4)
        if panel.along_k or not panel.dtype.is_8bit:
            return words
        # It transposes pairs of bytes. Two words hold four values of k for an even line, and four for the next.
        picks = [(*words[i : i + 2], I32(selector)) for i in (0, 2) for selector in (0x6420, 0x7531)]
        return [asm(builder, "prmt.b32 $0, $1, $2, $3;", *pick, result=I32, pure=True) for pick in picks]

    def multiply(self, builder: ir.IRBuilder, sums: list[Value], a: Any, b: Any) -> list[Value]:
        depth, planes = 2 * CHUNK // self.a.dtype.itemsize, range(self.a.planes)
        suffix = spelt(self.register, self.a.dtype, self.b.dtype, self.register)
        text = f"mma.sync.aligned.m16n8k{depth}.row.col.{suffix} $0, $1, $2, $3;"

        def add(x: list[Value], y: list[Value], old: list[Value]) -> list[Value]:
            return asm(builder, text, x, y, old, result=[each.type for each in old], pure=True)

        def add_pieces(x: list[Any], y: list[Any], old: list[Value]) -> list[Value]:
            new = [FLOAT(0)] * 4
            for p, q in PAIRS_OF_PIECES:
                new = add(x[p], y[q], new)
            return list(map(builder.fadd, old, new))

        for k in range(0, self.a.plane_depth, depth):
            wide = [[self._read(builder, self.b, b, j, k, p) for p in planes] for j in range(0, self.cols, 16)]
            columns = [[words[2 * half :][:2] for words in pieces] for pieces in wide for half in range(2)]
            for i in range(self.rows // 16):
                x = [self._read(builder, self.a, a, 16 * i, k, p) for p in planes]
                for at, y in enumerate(columns, i * len(columns)):
                    old = sums[4 * at :][:4]
                    sums[4 * at : 4 * at + 4] = add_pieces(x, y, old) if self.is_split else add(x[0], y[0], old)
        return sums


@dataclass(frozen=True)
class DoubleMma(_Warp):
    """float64 and complex128. The lanes may share out the values of k in any way that is the same for a and b."""

    wide: bool  # whether the card multiplies 16 x 8 x 8 at once, and not just 8 x 8 x 4

    def lane_finder(self, panel: Panel, side: int) -> Code:
        """These values of k put the lanes that read at once in different banks, in either layout."""
        if panel.dtype.is_complex and side == 0:
            return lambda lane: (lane // 4, (lane & 2) * 2, (lane & 1) * 8)
        if panel.dtype.is_complex:  # bit 0 of a lane picks a part of a, and bit 2 a part of c
            return lambda lane: (lane // 8, (lane & 2) * 2, ((lane ^ lane >> 2) & 1) * 8)
        return lambda lane: (lane // 4, (lane & 1) * 3 | (lane & 2) * 6, 0)

    def _add(self, builder: ir.IRBuilder, x: list[Value], y: list[Value], old: list[Value]) -> list[Value]:
        def add(shape: str, *operands: list[Value]) -> list[Value]:
            text = f"mma.sync.aligned.{shape}.row.col.f64.f64.f64.f64 $0, $1, $2, $3;"
            return asm(builder, text, *operands, result=[each.type for each in operands[-1]], pure=True)

        if self.wide:
            return add("m16n8k8", x, y, old)
        for k in range(2):
            old = [new for row in range(2) for new in add("m8n8k4", [x[2 * k + row]], [y[k]], old[2 * row :][:2])]
        return old

    def _signed(self, builder: ir.IRBuilder, y: Value) -> Value:
        """The imaginary part of b is negative in the real part of c; or, if it is conjugated, in the other."""
        if not self.sum.is_complex:
            return y
        parts = builder.and_(asm(builder, "mov.u32 $0, %laneid;", result=I32, pure=True), I32(5))
        sign = builder.select(builder.icmp_signed("==", parts, I32(4 if self.conj else 1)), WORD(1 << 63), WORD(0))
        return builder.bitcast(builder.xor(builder.bitcast(y, WORD), sign), y.type)

    def multiply(self, builder: ir.IRBuilder, sums: list[Value], a: Any, b: Any) -> list[Value]:
        def read(panel: Panel, place: Any, line: int, k: int) -> Value:
            return load(builder, SHARED, _at(builder, panel, place, line, k), FLOAT64, 1, FLOAT64.itemsize)[0]

        for step in [(0, 1), (2, 3) if self.sum.is_complex else (4, 5)]:
            lines = range(0, self.cols, 8 * self.cols // self.width)
            columns = [[self._signed(builder, read(self.b, b, j, k)) for k in step] for j in lines]
            for i in range(self.rows // 16):
                x = [read(self.a, a, 16 * i + half, k) for k in step for half in (0, 8)]
                for at, y in enumerate(columns, i * len(columns)):
                    sums[4 * at : 4 * at + 4] = self._add(builder, x, y, sums[4 * at :][:4])
        return sums
