"""Packing: copying a factor at any strides into aligned lines that run along k. And splitting, on the way.

A float32 is the sum of three bfloat16 pieces, each the rounding of what the others leave, and tensor
cores multiply those exactly. That holds for 0 and within `CARRIED`; any other value raises a flag.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import INT32, DType
from pyblas.core.lanes import I32, Value
from pyblas.core.views import Matrix, ceil_div, round_up
from pyblas.cuda.gemm.panels import PIECES, RUN
from pyblas.cuda.gemm.staging import Stage
from pyblas.cuda.kernel import VIEW, Kernel, View, integers_type
from pyblas.cuda.ptx.arithmetic import negated, word_type
from pyblas.cuda.ptx.basics import FLOAT, divide, operation, parts_of
from pyblas.cuda.ptx.halves import narrowed, widened
from pyblas.cuda.ptx.memory import CHUNK, GLOBAL, SHARED, load, store
from pyblas.cuda.toolchain import Launch, cuda
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word

THREADS = 256
BFLOAT16 = DType("bfloat16")
RECORD = RUN // BFLOAT16.itemsize  # real values
# Exponents. From the first, the last bit of a value is a normal number. Under the second, no sum of 2^16 products
# of pieces overflows, so none can make an Inf or a NaN that the plain product would not.
CARRIED = -103, 55


class Target(NamedTuple):
    address: int
    pitch: int
    step: int  # between the matrices of a batch


class Flag(NamedTuple):
    address: int


@dataclass(frozen=True)
class Pack(Kernel):
    """`kernel(source, step, target, flag)`. A block stages one tile, and writes it out line by line."""

    dtype: DType
    along_k: bool
    alignment: int

    spread = 1  # the lines that one becomes

    @property
    def stage(self) -> Stage:
        lines, depth = {1: (128, 128), 8: (64, 32), 16: (32, 32)}.get(self.dtype.itemsize, (64, 64))  # 16 KiB
        return Stage(self.dtype, lines, depth, THREADS, self.along_k, self.alignment)

    @property
    def launch(self) -> Launch:
        return Launch(THREADS, self.stage.bytes, resident=3 if self.dtype.is_8bit else 4)

    @property
    def parameters(self) -> Sequence[types.Type]:
        return VIEW, word, integers_type(Target), integers_type(Flag)

    def packed(self, x: Matrix, address: int) -> Matrix:
        """x, as it will lie at that address."""
        size = x.dtype.itemsize
        return Matrix(x.dtype, address, x.rows, x.cols, round_up(x.cols * size, RUN), size, x.conj)

    def blocks(self, x: Matrix) -> int:
        return ceil_div(x.rows, self.stage.lines) * ceil_div(x.cols, self.stage.depth)

    @property
    def _span(self) -> int:
        """The values of k that a thread writes at once."""
        return CHUNK // self.dtype.itemsize

    @property
    def _multiple(self) -> int:
        """Lines are padded with zeros to a multiple of so many values."""
        return self._span

    def _write(self, builder: ir.IRBuilder, words: list[Value], line: Value, k: Value, *_: Value) -> None:
        address = builder.add(line, builder.mul(k, WORD(self.dtype.itemsize)))
        store(builder, GLOBAL, (address, 0), INT32 if self.dtype.is_8bit else self.dtype, words, CHUNK)

    def _writer(self) -> Code:
        """`write(offset, line, k, pitch, conj, flag)`: from a stage to the line at that address."""
        stage, kind = self.stage, word_type(self.dtype)

        def emit(builder: ir.IRBuilder, start: Value, *args: Value) -> None:
            places = ((start, stage.offset(step)) for step in range(self._span // stage.group))
            self._write(builder, [load(builder, SHARED, at, kind, 1, kind.itemsize)[0] for at in places], *args)

        return operation(types.none, [word] * 6, emit)

    def define(self) -> Code:
        stage, write, span, multiple, spread = self.stage, self._writer(), self._span, self._multiple, self.spread
        (fetch, commit), copy, fits = stage.chunk_copiers(), stage.element_copier(), stage.chunk_test()
        find, locate, shape = stage.chunk_finder(), stage.locator(), (stage.chunks, 4)
        lines, depth, group, per_line = stage.lines, stage.depth, stage.group, stage.depth // span

        def pack(source: View, step: int, target: Target, flag: Flag) -> None:
            thread, chunks = cuda.threadIdx.x, cuda.local.array(shape, types.int32)
            rest, j = divide(cuda.blockIdx.x, (source.cols + depth - 1) // depth)
            matrix, i = divide(rest, (source.rows + lines - 1) // lines)
            corner = source.address + matrix * step + i * lines * source.row_stride + j * depth * source.col_stride
            tile = View(
                corner, source.rows - i * lines, source.cols - j * depth, source.row_stride, source.col_stride, 0
            )
            if fits(tile) and tile.cols >= depth:
                offset, place = find(tile, thread, 0)
                fetch(tile, corner + offset, chunks)
                commit(tile, chunks, place)
            else:
                copy(tile, 0, 0)
            cuda.syncthreads()
            for first in range(0, lines, THREADS // per_line):
                line, k = first + thread // per_line, thread % per_line * span
                if line < tile.rows and k // multiple * multiple < tile.cols:
                    start = target.address + matrix * target.step + (i * lines + line) * spread * target.pitch
                    write(locate(line, k // group), start, j * depth + k, target.pitch, source.conj, flag.address)

        return pack


@dataclass(frozen=True)
class Split(Pack):
    """A complex line becomes a real one of twice the length. One of b becomes two: for the parts of the product."""

    spread: int

    @property
    def _span(self) -> int:
        return CHUNK // BFLOAT16.itemsize // self.dtype.parts

    @property
    def _multiple(self) -> int:
        return RECORD // self.dtype.parts

    def packed(self, x: Matrix, address: int) -> Matrix:
        cols = round_up(x.cols * self.dtype.parts, RECORD) * PIECES
        return super().packed(Matrix(BFLOAT16, 0, x.rows * self.spread, cols, 0, 0, False), address)

    def _write(self, builder: ir.IRBuilder, words: list[Value], line: Value, k: Value, *args: Value) -> None:
        (pitch, conj, flag), values = args, [part for each in words for part in parts_of(builder, each)]
        _flag_outliers(builder, values, flag)
        record, place = (split(k, WORD(self._multiple)) for split in (builder.udiv, builder.urem))
        offset = builder.add(builder.mul(record, WORD(PIECES * RUN)), builder.mul(place, WORD(2 * self.dtype.parts)))
        if self.dtype.is_complex:
            sign = builder.select(builder.trunc(conj, ir.IntType(1)), FLOAT(-1), FLOAT(1))
            values[1::2] = [builder.fmul(sign, imag) for imag in values[1::2]]
        if self.spread == 2:
            _write_pieces(
                builder, [values[i ^ 1] for i in range(len(values))], builder.add(builder.add(line, pitch), offset)
            )
            values[1::2] = [negated(builder, imag) for imag in values[1::2]]
        _write_pieces(builder, values, builder.add(line, offset))


def _flag_outliers(builder: ir.IRBuilder, values: list[Value], flag: Value) -> None:
    low, high = ((exponent + 127) << 23 for exponent in CARRIED)
    found = ir.IntType(1)(0)
    for value in values:
        size = builder.and_(builder.bitcast(value, I32), I32(0x7FFFFFFF))
        outside = builder.icmp_unsigned(">=", builder.sub(size, I32(low)), I32(high - low))
        found = builder.or_(found, builder.and_(outside, builder.icmp_unsigned("!=", size, I32(0))))
    with builder.if_then(found, likely=False):
        store(builder, GLOBAL, (flag, 0), INT32, [I32(1)], INT32.itemsize)


def _write_pieces(builder: ir.IRBuilder, values: list[Value], address: Value) -> None:
    for piece in range(PIECES):
        bits = narrowed(builder, BFLOAT16, values)
        store(builder, GLOBAL, (address, piece * RUN), DType("uint16"), bits, CHUNK)
        values = [
            builder.fsub(value, widened(builder, BFLOAT16, each)) for value, each in zip(values, bits, strict=True)
        ]
