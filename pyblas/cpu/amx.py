"""The micro-kernel for Intel's matrix tiles. Tiles 0 to 3 hold 2 x 2 squares of sums; 4 and 5, A; 6 and 7, B."""

from dataclasses import replace
from typing import Any

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import INT8
from pyblas.core.views import Matrix, block, ceil_div
from pyblas.cpu.elements import prefetch_l2
from pyblas.cpu.panels import Panels
from pyblas.cpu.simd import Simd
from pyblas.cpu.target import AMX_DEPTH, AMX_ROWS, CACHE_LINE, Scheme
from pyblas.cpu.tiles import repeated_row, update_tile
from pyblas.jit.function import Call, Code, Context, jit, outlined, primitive
from pyblas.jit.system import WORD_BYTES, call_c, spill, stack, word

SIDE = 2 * AMX_ROWS
ROW = AMX_DEPTH  # the bytes in a row of any tile
TILE = AMX_ROWS * ROW
STAGE_WORDS = (4 * TILE + CACHE_LINE) // WORD_BYTES
# What ldtilecfg reads, as words: palette 1, then the bytes per row and the rows of eight whole tiles.
CONFIGURATION = (1, 0, *[ROW * 0x0001000100010001] * 2, 0, 0, AMX_ROWS * 0x0101010101010101, 0)


def instruction(name: str, *tiles: int) -> Code:
    """An instruction on these tiles. Its arguments, if any, are an address and the bytes between rows."""

    def emit(context: Context, builder: ir.IRBuilder, *values: ir.Value) -> None:
        operands = *map(ir.IntType(8), tiles), *map(Simd(builder).at, values[:1]), *values[1:]
        call_c(builder, f"llvm.x86.{name}", *operands, returns=ir.VoidType())

    return primitive(lambda *args: Call(types.none, [word] * len(args), emit))


def _on_sums(name: str) -> Code:
    """`move(address, stride)`: a load or a store of all four tiles of sums."""
    first, second, third, fourth = (instruction(name, tile) for tile in range(4))

    @jit
    def move(address: int, stride: int) -> None:
        first(address, stride)
        second(address + ROW, stride)
        third(address + AMX_ROWS * stride, stride)
        fourth(address + AMX_ROWS * stride + ROW, stride)

    return move


def _accumulator(scheme: Scheme) -> Code:
    """`add(steps, a, b, c, upcoming, share)`: add a panel times a panel to the sums, which are bound for c."""
    dot = "tdpb{}{}d".format(*("s" if dtype == INT8 else "u" for dtype in (scheme.a, scheme.b)))
    top_left, top_right, low_left, low_right = (instruction(dot, i, 4 + i // 2, 6 + i % 2) for i in range(4))
    load_top, load_low = (instruction("tileloadd64", tile) for tile in (4, 5))
    load_left, load_right = (instruction("tileloaddt164", tile) for tile in (6, 7))  # B passes L1 by

    @jit
    def add(steps: int, a: int, b: int, c: Matrix, upcoming: int, share: int) -> None:
        for p in range(steps):
            # Spread over the steps, the fetches of c and of the next panel of A hide behind the tiles.
            for i in range(2 * p, min(2 * p + 2, c.rows)):
                for offset in (0, ROW, 2 * ROW - 1):
                    prefetch_l2(c.address + i * c.row_stride, offset)
            for line in range(p * share, (p + 1) * share):
                prefetch_l2(upcoming, line * CACHE_LINE)
            load_top(a + p * 2 * TILE, ROW)
            load_left(b + p * 2 * TILE, 2 * ROW)
            top_left()
            load_right(b + p * 2 * TILE + ROW, 2 * ROW)
            top_right()
            if c.rows > AMX_ROWS:
                load_low(a + p * 2 * TILE + TILE, ROW)
                low_left()
                low_right()

    return add


def tile_multiplier(scheme: Scheme) -> Code:
    """`multiply(k, alpha, a, b, beta, c)`: c = alpha * a @ b + beta * c, for packed factors."""
    configure, release = instruction("ldtilecfg"), instruction("tilerelease")
    load_sums, store_sums, add = _on_sums("tileloadd64"), _on_sums("tilestored64"), _accumulator(scheme)
    clear_first, clear_second, clear_third, clear_fourth = (instruction("tilezero", tile) for tile in range(4))
    read, lanes = repeated_row(replace(scheme, rows=1, vectors=1)), scheme.lanes

    @outlined
    def write(alpha: Any, stage: int, beta: Any, c: Matrix) -> None:
        for i in range(c.rows):
            for j in range(0, c.cols, lanes):
                sums, target = read(stage + (i * SIDE + j) * 4, 1), c.address + i * c.row_stride + j * 4
                update_tile(sums, alpha, False, False, beta, target, 0, 1, min(c.cols - j, lanes), None)

    @jit
    def multiply(k: int, alpha: Any, a: Panels, b: Panels, beta: Any, c: Matrix) -> None:
        configure(spill(CONFIGURATION))
        steps, stage = ceil_div(k, AMX_DEPTH), stack(STAGE_WORDS) + CACHE_LINE - 1 & -CACHE_LINE
        share = min(ceil_div(2 * TILE // CACHE_LINE, ceil_div(c.cols, SIDE)), 8) if c.rows > SIDE else 0
        for i in range(0, c.rows, SIDE):
            upcoming = a.address + (i + SIDE) * a.pitch
            for j in range(0, c.cols, SIDE):
                out = block(c, i, j, SIDE, SIDE)
                is_direct = out.rows == SIDE and out.cols == SIDE and alpha == 1 and 0 <= beta <= 1
                if is_direct and beta:
                    load_sums(out.address, out.row_stride)
                else:
                    clear_first(), clear_second(), clear_third(), clear_fourth()
                add(steps, a.address + i * a.pitch, b.address + j * b.pitch, out, upcoming, share)
                upcoming += steps * share * CACHE_LINE
                if is_direct:
                    store_sums(out.address, out.row_stride)
                else:
                    store_sums(stage, 2 * ROW)
                    write(alpha, stage, beta, out)
        release()  # or each switch of threads would save the tiles

    return multiply
