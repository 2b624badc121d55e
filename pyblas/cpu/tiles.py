"""Tiles of sums that live in vector registers, as values that kernels pass around.

Where an operation takes a `count`, it is the number of elements that exist of the last vector, or
None if they all do.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from pyblas.core.dtypes import INT8, DType
from pyblas.core.lanes import I32, Value, lane_type, vector_type
from pyblas.cpu.simd import Simd
from pyblas.cpu.target import Scheme
from pyblas.jit.function import Call, Code, Context, primitive
from pyblas.jit.system import WORD, word


class Tile(types.Type):
    def __init__(self, scheme: Scheme) -> None:
        super().__init__(f"Tile({scheme})")
        self.scheme = scheme

    @property
    def key(self) -> Scheme:
        return self.scheme


@register_model(Tile)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, tile: Tile) -> None:
        scheme = tile.scheme
        registers = scheme.rows * scheme.vectors * scheme.parts
        super().__init__(manager, tile, ir.ArrayType(vector_type(scheme.sum, scheme.lanes), registers))


class Registers(Simd):
    """A tile taken apart: `sums[row, vector, part]`."""

    def __init__(self, builder: ir.IRBuilder, scheme: Scheme, tile: Value, count: Value | None) -> None:
        super().__init__(builder, scheme.target)
        self.scheme, self.kind = scheme, tile.type.element
        rows, vectors, parts = range(scheme.rows), range(scheme.vectors), range(scheme.parts)
        cells = [(i, j, part) for i in rows for j in vectors for part in parts]
        self.sums = dict(zip(cells, cgutils.unpack_tuple(builder, tile), strict=True))
        last = self.first(count, self.kind, scheme.sum) if count and count.type == WORD else None
        self.masks = [None] * (scheme.vectors - 1) + [last]

    def tile(self) -> Value:
        return cgutils.pack_array(self.ir, list(self.sums.values()))

    def row_numbers(self, rows: Value) -> list[Value]:
        """A tile may be one row too tall. Its last row then repeats the one before."""
        return [*map(WORD, range(self.scheme.rows - 1)), self.ir.sub(rows, WORD(1))]

    def row_starts(self, address: Value, stride: Value, rows: Value) -> list[Value]:
        return [self.at(address, self.ir.mul(stride, i)) for i in self.row_numbers(rows)]

    def within(self, band: Value, rows: Value) -> list[Value]:
        """The masks, row by row, of the elements that exist and lie in the band."""
        low, high = cgutils.unpack_tuple(self.ir, band)
        words, dtype = ir.VectorType(I32, self.kind.count), self.scheme.sum
        columns = words([lane // dtype.parts for lane in range(words.count)])
        span, masks = self.splat(self.ir.trunc(self.ir.sub(high, low), I32), words.count), []
        for i in self.row_numbers(rows):
            from_low = self.ir.sub(columns, self.splat(self.ir.trunc(self.ir.add(low, i), I32), words.count))
            for j, exists in enumerate(self.masks):
                inside = self.ir.icmp_unsigned("<=", self.ir.add(from_low, words(j * self.scheme.lanes)), span)
                masks.append(self.ir.and_(inside, exists) if exists else inside)
        return masks

    def load_row(self, dtype: DType, pointer: Value) -> list[Value]:
        group, count = self.scheme.group, self.scheme.lanes * self.scheme.group
        # Words of several values are always in panels, which have room for whole vectors.
        masks = self.masks if group == 1 else [None] * len(self.masks)
        lane = self.kind.element if group == 1 else ir.IntType(32 // group)
        kind, step = vector_type(dtype, count), count * dtype.itemsize
        row = (self.load(kind, self.at(pointer, j * step), mask) for j, mask in enumerate(masks))
        return [self.ir.bitcast(self.widen(vector, dtype, lane), self.kind) for vector in row]

    def broadcast(self, pointer: Value) -> Value:
        stored = self.scheme.a if self.scheme.group == 1 else self.scheme.sum
        return self.widen(self.splat(self.load(lane_type(stored), pointer), self.kind.count), stored, self.kind.element)

    def accumulate(self, cell: tuple[int, int, int], x: Value, y: Value) -> None:
        scheme, old = self.scheme, self.sums[cell]
        if scheme.group == 4:
            new = self.dot_quads(x, y, old, scheme.instruction, scheme.b == INT8)
        else:
            new = self.dot_pairs(x, y, old) if scheme.group == 2 else self.multiply_add(x, y, old)
        # LLVM is free to regroup sums of integers, and across unrolled steps it does, until they spill.
        self.sums[cell] = self.pinned(new, scheme.target.register) if scheme.sum.is_integer else new

    def sign(self, negative: Value) -> Value:
        return self.ir.select(negative, self.kind.element(-1), self.kind.element(1))

    def products(self, conj_a: Value, conj_b: Value) -> list[Value]:
        """The sums of outer products, row by row, with the parts of complex ones put together."""
        sums = list(self.sums.values())
        if not self.scheme.sum.is_complex:
            return sums
        a, b, count = self.sign(conj_a), self.sign(conj_b), self.kind.count
        of_real = self.alternate(a.type(1), b, count)
        of_imag = self.alternate(self.ir.fneg(self.ir.fmul(a, b)), a, count)
        return [
            self.multiply_add(self.swap_pairs(imag), of_imag, self.multiply(real, of_real))
            for real, imag in zip(sums[::2], sums[1::2], strict=True)
        ]


def _optional(count: types.Type) -> types.Type:
    return count if count == types.none else word


def zeros(scheme: Scheme) -> Code:
    """A function that gives a tile of zeros, whatever its arguments."""
    tile = Tile(scheme)
    return primitive(lambda *args: Call(tile, args, lambda context, *_: context.get_constant_null(tile)))


def repeated_row(scheme: Scheme) -> Code:
    """`tile(address, factor)`: a tile of integers, each of whose rows is `factor` times the row at `address`."""
    tile = Tile(scheme)

    def emit(context: Context, builder: ir.IRBuilder, address: Value, factor: Value) -> Value:
        simd, kind, step = Simd(builder), vector_type(scheme.sum, scheme.lanes), scheme.target.vector_bytes
        row = (simd.load(kind, simd.at(address, j * step)) for j in range(scheme.vectors))
        return cgutils.pack_array(
            builder, [simd.multiply(x, simd.splat(factor, kind.count)) for x in row] * scheme.rows
        )

    return primitive(lambda *_: Call(tile, (word, scheme.sum.numba), emit))


@primitive
def add_outer(tile: Tile, *args: types.Type) -> Call:
    """`add_outer(tile, a, a_offset, a_stride, rows, b, b_offset, count)`

    The tile plus the outer product of a column, with `a_stride` between its rows, and a contiguous row.
    """
    scheme = tile.scheme

    def emit(context: Context, builder: ir.IRBuilder, sums: Value, *values: Value) -> Value:
        a, a_offset, a_stride, rows, b, b_offset, count = values
        registers = Registers(builder, scheme, sums, count)
        row = registers.load_row(scheme.b, registers.at(b, b_offset))
        for i, start in enumerate(registers.row_starts(a, a_stride, rows)):
            for part in range(scheme.parts):
                x = registers.broadcast(registers.at(start, a_offset, part * scheme.a.itemsize // 2))
                for j, y in enumerate(row):
                    registers.accumulate((i, j, part), x, y)
        return registers.tile()

    return Call(tile, (tile, *[word] * 6, _optional(args[-1])), emit)


@primitive
def update_tile(tile: Tile, *args: types.Type) -> Call:
    """`update_tile(tile, alpha, conj_a, conj_b, beta, c, c_stride, rows, count, band)`

    c = alpha * tile + beta * c, for sums from `add_outer`. If beta is 0, c is not read. With a `Band`, only
    the elements in it are touched.
    """
    scheme, scalar, is_banded = tile.scheme, tile.scheme.sum.numba, args[-1] != types.none

    def emit(context: Context, builder: ir.IRBuilder, sums: Value, *values: Value) -> None:
        alpha, conj_a, conj_b, beta, c, c_stride, rows, count, band = values
        registers = Registers(builder, scheme, sums, count)
        starts, step = registers.row_starts(c, c_stride, rows), scheme.target.vector_bytes
        pointers = [registers.at(start, j * step) for start in starts for j in range(scheme.vectors)]
        masks = registers.within(band, rows) if is_banded else registers.masks * scheme.rows
        scaled = list(map(registers.scaler(alpha, registers.kind), registers.products(conj_a, conj_b)))
        result = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, scaled))
        # Every load comes before any store, so a repeated row is stored twice with one value.
        with builder.if_then(context.is_true(builder, scalar, beta)):
            old = (registers.load(registers.kind, *place) for place in zip(pointers, masks, strict=True))
            builder.store(
                cgutils.pack_array(builder, list(map(registers.scaler(beta, registers.kind), old, scaled))), result
            )
        new = cgutils.unpack_tuple(builder, builder.load(result))
        if masks[-1] is None or scheme.target.free_masks or is_banded:
            registers.store_all(new, pointers, masks)
            return
        for j in range(scheme.vectors - 1):
            registers.store_all(new[j :: scheme.vectors], pointers[j :: scheme.vectors])
        last = [each[scheme.vectors - 1 :: scheme.vectors] for each in (new, pointers)]
        with builder.if_else(builder.icmp_signed("==", count, WORD(scheme.lanes))) as (whole, partial):
            with whole:
                registers.store_all(last[0], last[1])
            with partial:
                registers.store_first(last[0], last[1], builder.mul(count, WORD(scheme.parts)))

    flag = types.boolean
    return Call(types.none, (tile, scalar, flag, flag, scalar, word, word, word, _optional(args[-2]), args[-1]), emit)


@primitive
def add_tiles(tile: Tile, _: Tile) -> Call:
    def emit(context: Context, builder: ir.IRBuilder, *tiles: Value) -> Value:
        first, second = (cgutils.unpack_tuple(builder, each) for each in tiles)
        return cgutils.pack_array(builder, list(map(Simd(builder).add, first, second)))

    return Call(tile, (tile, tile), emit)
