"""Inner products of contiguous lines, whose vectors run along k and are summed across their lanes at the end."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.dtypes import DType
from pyblas.core.lanes import I32, Value, vector_type
from pyblas.core.views import Matrix, Spec, block, ceil_div, dense, elements, round_up, transposed
from pyblas.cpu.elementwise import update
from pyblas.cpu.staging import copy_block
from pyblas.cpu.target import TARGET, Scheme
from pyblas.cpu.tiles import Registers, Tile, zeros
from pyblas.cpu.vectors import run_length
from pyblas.cpu.workspace import A_AREA, B_AREA, workspace
from pyblas.jit.control import switch
from pyblas.jit.function import Call, Code, Context, generic, jit, outlined, primitive
from pyblas.jit.library import exported_as_written
from pyblas.jit.system import WORD, word

LINES = 4  # of the larger factor in a tile of GEMM: each is a stream from memory
MOST_LINES = 256  # whose sums wait in L1 for the output


class _Products(Registers):
    def line(self, dtype: DType, address: Value, index: Value, span: Value) -> Value:
        """A vector from element `index` on. Only the elements in `span`, a start and a stop, exist; or all, if None."""
        kind, mask = vector_type(dtype, self.scheme.lanes), None
        if isinstance(span.type, ir.ArrayType):
            start, stop = (self.ir.sub(end, index) for end in cgutils.unpack_tuple(self.ir, span))
            mask = self.ir.and_(self.first(stop, kind, dtype), self.ir.not_(self.first(start, kind, dtype)))
        vector = self.load(kind, self.at(address, self.ir.mul(index, WORD(dtype.itemsize))), mask)
        return self.widen(vector, dtype, self.kind.element)

    def add_product(self, row: int, column: int, a: Value, x: Value) -> None:
        for part in range(self.scheme.parts):
            self.accumulate((row, column, part), a, self.swap_pairs(x) if part else x)

    def whole(self, row: int, column: int, conj_a: Value, conj_x: Value) -> Value:
        """A vector of sums, with the parts of complex ones put together."""
        if not self.scheme.sum.is_complex:
            return self.sums[row, column, 0]
        a, x, count = self.sign(conj_a), self.sign(conj_x), self.kind.count
        real = self.multiply(
            self.sums[row, column, 0], self.alternate(a.type(1), self.ir.fneg(self.ir.fmul(a, x)), count)
        )
        imag = self.multiply(self.sums[row, column, 1], self.alternate(x, a, count))
        firsts = [i - i % 2 + i % 2 * count for i in range(count)]
        return self.add(self.pick(real, imag, firsts), self.pick(real, imag, (i + 1 for i in firsts)))


@primitive
def _add_turn(tile: Tile, *args: types.Type) -> Call:
    """`_add_turn(tile, a, x, index, span)`: add the products of as many elements as the tile's one row has."""
    scheme = tile.scheme

    def emit(
        context: Context, builder: ir.IRBuilder, sums: Value, a: Value, x: Value, index: Value, span: Value
    ) -> Any:
        products = _Products(builder, scheme, sums, None)
        for j in range(scheme.vectors):
            here = builder.add(index, WORD(j * scheme.lanes))
            products.add_product(0, j, products.line(scheme.a, a, here, span), products.line(scheme.b, x, here, span))
        return products.tile()

    return Call(tile, (tile, word, word, word, types.unliteral(args[-1])), emit)


@primitive
def _total(tile: Tile, *_: types.Type) -> Call:
    """`_total(tile, conj_a, conj_x)`, of sums from `_add_turn`."""
    scheme = tile.scheme

    def emit(context: Context, builder: ir.IRBuilder, sums: Value, *conjs: Value) -> Value:
        products = _Products(builder, scheme, sums, None)
        vectors: Sequence[Value] = [products.whole(0, j, *conjs) for j in range(scheme.vectors)]
        while half := len(vectors) // 2:
            vectors = list(map(products.add, vectors[:half], vectors[half:]))
        (total,) = products.fold(vectors, scheme.parts)
        parts = [builder.extract_element(total, I32(i)) for i in range(scheme.parts)]
        return context.make_tuple(builder, scheme.sum.numba, parts) if scheme.sum.is_complex else parts[0]

    return Call(scheme.sum.numba, (tile, types.boolean, types.boolean), emit)


def inner_product(left: DType, right: DType) -> Code:
    """`product(a, conj_a, x, conj_x, count)`, of two contiguous runs.

    Its loads of a are aligned. That only rotates a ring of sums, which is added up by halves, so it changes no bit.
    """
    scheme = Scheme(left, right, 1, 4)
    turn, lanes, empty = scheme.cols, scheme.lanes, zeros(scheme)

    @jit
    def product(a: int, conj_a: bool, x: int, conj_x: bool, count: int) -> Any:
        tile, index = empty(), -(a // left.itemsize % lanes) if count > turn else 0
        if index:
            tile, index = _add_turn(tile, a, x, index, (0, count)), index + turn
        while index + turn <= count:
            tile, index = _add_turn(tile, a, x, index, None), index + turn
        if index < count:
            tile = _add_turn(tile, a, x, index, (0, count))
        return _total(tile, conj_a, conj_x)

    return product


@primitive
def _add_lines(tile: Tile, *args: types.Type) -> Call:
    """`_add_lines(tile, a, a_stride, rows, x, x_stride, index, span)`

    Add a vector of each line of a times each of x. The last of the `rows` stands in for any that are missing.
    """
    scheme = tile.scheme

    def emit(context: Context, builder: ir.IRBuilder, sums: Value, *values: Value) -> Value:
        a, a_stride, rows, x, x_stride, index, span = values
        products, last = _Products(builder, scheme, sums, None), builder.sub(rows, WORD(1))
        numbers = [builder.select(builder.icmp_signed("<", WORD(i), rows), WORD(i), last) for i in range(scheme.rows)]
        line = cache(lambda i: products.line(scheme.a, products.at(a, builder.mul(a_stride, numbers[i])), index, span))
        factor = cache(lambda j: products.line(scheme.b, products.at(x, builder.mul(x_stride, WORD(j))), index, span))
        cells = list(itertools.product(range(scheme.rows), range(scheme.vectors)))
        # Only the vectors of the side that has fewer stay in registers.
        for i, j in cells if scheme.vectors < scheme.rows else sorted(cells, key=lambda cell: cell[1]):
            products.add_product(i, j, line(i), factor(j))
        return products.tile()

    return Call(tile, (tile, *[word] * 6, types.unliteral(args[-1])), emit)


@primitive
def _store_totals(tile: Tile, *_: types.Type) -> Call:
    """`_store_totals(tile, conj_a, conj_x, target, pitch)`: for each line of x, a run of its totals with all of a."""
    scheme = tile.scheme

    def emit(context: Context, builder: ir.IRBuilder, sums: Value, *values: Value) -> None:
        conj_a, conj_x, target, pitch = values
        products = _Products(builder, scheme, sums, None)
        for j in range(scheme.vectors):
            totals = products.fold([products.whole(i, j, conj_a, conj_x) for i in range(scheme.rows)], scheme.parts)
            for v, vector in enumerate(totals):
                products.store(vector, products.at(target, builder.mul(pitch, WORD(j)), v * scheme.target.vector_bytes))

    return Call(types.none, (tile, types.boolean, types.boolean, word, word), emit)


def line_products(scheme: Scheme) -> Code:
    """`multiply(a, x, target, pitch)`: x @ a.T, as rows at `target`. x has as many rows as the tile has vectors.

    The rows of both are contiguous runs. Up to a tile's worth is written past the end of a row.
    """
    rows, lanes, itemsize, empty, aligned = scheme.rows, scheme.lanes, scheme.sum.itemsize, zeros(scheme), scheme.a

    @outlined
    def multiply(a: Matrix, x: Matrix, target: int, pitch: int) -> None:
        height, first = min(a.rows, rows), 0
        if a.row_stride % (lanes * aligned.itemsize) == 0 and a.cols > 4 * lanes:  # see `inner_product`
            first = -(a.address // aligned.itemsize % lanes)
        for start in range(0, a.rows, rows):
            i = min(start, a.rows - height)
            tile, index, lines = empty(), first, a.address + i * a.row_stride
            if index:
                tile = _add_lines(tile, lines, a.row_stride, height, x.address, x.row_stride, index, (0, a.cols))
                index += lanes
            while index + lanes <= a.cols:
                tile = _add_lines(tile, lines, a.row_stride, height, x.address, x.row_stride, index, None)
                index += lanes
            if index < a.cols:
                tile = _add_lines(tile, lines, a.row_stride, height, x.address, x.row_stride, index, (0, a.cols))
            _store_totals(tile, a.conj, x.conj, target + i * itemsize, pitch)

    return multiply


@exported_as_written
@generic
def multiply_inner(alpha: Any, a: Spec, *_: Any) -> Code:
    """`multiply_inner(alpha, a, b, beta, c)`, on one thread. a has contiguous rows, and b few columns."""
    dtype, itemsize, run, one = a.dtype, a.dtype.itemsize, run_length(a.dtype), a.dtype.scalar(1)
    widest = Scheme(dtype, dtype, LINES, TARGET.accumulators // (LINES * dtype.parts))
    most, lanes = widest.vectors, widest.lanes
    kernels = switch(*(line_products(replace(widest, vectors=v + 1)) for v in range(most)))

    @jit
    def add_run(alpha: Any, a: Matrix, x: Matrix, beta: Any, c: Matrix) -> None:
        width = ceil_div(x.rows, ceil_div(x.rows, most))
        sums, height = (
            dense(dtype, workspace() + A_AREA, x.rows, MOST_LINES + lanes),
            MOST_LINES if width == x.rows else LINES,
        )
        for first in range(0, a.rows, MOST_LINES):
            out, i = block(c, first, 0, MOST_LINES, c.cols), 0
            while i < out.rows:  # lines of a that meet several tiles' worth of x stay in cache between them
                j = 0
                while j < x.rows:
                    lines, factors = block(a, first + i, 0, height, a.cols), block(x, j, 0, width, x.cols)
                    kernels(factors.rows - 1, lines, factors, block(sums, j, i, 1, 1).address, sums.row_stride)
                    j += width
                i += height
            update(alpha, elements(transposed(block(sums, 0, 0, out.cols, out.rows))), beta, elements(out))

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        depth = round_up(ceil_div(a.cols, ceil_div(a.cols, run)), lanes)
        for p in range(0, a.cols, depth):
            x = transposed(block(b, p, 0, depth, b.cols))
            if x.col_stride != itemsize or a.rows > MOST_LINES // 4:  # many lines repay an aligned copy
                copy = block(dense(dtype, workspace() + B_AREA, x.rows, depth | lanes), 0, 0, x.rows, x.cols)
                copy_block(x, copy)
                x = copy
            add_run(alpha, block(a, 0, p, a.rows, depth), x, one if p else beta, c)

    return multiply
