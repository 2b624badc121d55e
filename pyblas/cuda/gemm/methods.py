"""The cost model: every way to compute a product, with its time in cycles and its workspace."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from pyblas.core.dtypes import FLOAT64, DType, sum_type
from pyblas.core.views import ceil_div, round_up
from pyblas.cuda.card import Card
from pyblas.cuda.gemm.packing import Pack, Split
from pyblas.cuda.gemm.panels import RUN
from pyblas.cuda.gemm.product import Batch, Product, runs_across
from pyblas.cuda.gemm.schedule import reached
from pyblas.cuda.gemm.tilings import THIN, Tiles, is_split, reads_across
from pyblas.cuda.toolchain import HOPPER

LONGEST_RUN = 1 << 16  # terms that one float sum takes in a row; at 2^24 it would stop growing
PIECE = 1024  # bytes: what pieces of workspace are aligned to
SPLITS = 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256


class Rates(NamedTuple):
    """Per cycle and multiprocessor: multiply-adds that large tiles sustain, and bytes of memory."""

    fma: float
    double_fma: float
    dp4a: float
    mma: float  # of 16-bit floats. 8-bit factors go twice as fast
    double_mma: float
    memory: float
    wgmma: float = 0


# Hopper's are fitted to timings, as are the costs below. The others are nine tenths of NVIDIA's peak figures.
RATES = {
    (7, 5): Rates(58, 1.8, 230, 0, 0, 5),
    (8, 0): Rates(58, 29, 230, 920, 58, 10),
    HOPPER: Rates(105, 46, 255, 1200, 134, 13, 1820),
    (10, 0): Rates(105, 58, 230, 920, 58, 24),
}
GRAPHICS_CARD = Rates(80, 1.8, 230, 230, 1.8, 4)
LAUNCH, TASK, PACKED_TILE = 3200, 700, 1500
STORED, FED = 12, 56  # per cycle and multiprocessor: sums that are stored, and bytes that come from L2


class Method(NamedTuple):
    product: Product  # perhaps transposed
    tiles: Tiles
    packs: tuple[Pack | None, Pack | None]
    length: int  # of a split of k

    @property
    def splits(self) -> int:
        return max(ceil_div(self.product.sizes[2], self.length), 1)

    @property
    def tile_counts(self) -> tuple[int, int]:
        """The rows and the columns of the grid of tasks."""
        (m, n, _), (rows, width, _) = self.product.sizes, self.tiles.block
        height = rows * self.tiles.cluster
        if not self.product.is_banded:
            return ceil_div(m, height), ceil_div(n, width)
        counts = [reached(m, n, *self.product.band, top, height, width)[1] for top in range(0, m, height)]
        half = len(counts) // 2
        pairs = [first + last for first, last in zip(counts[:half], counts[::-1], strict=False)]
        return len(counts) - half, max(pairs + counts[half : len(counts) - half])

    @property
    def tasks(self) -> int:
        return prod(self.tile_counts) * self.splits * self.product.count

    @property
    def packs_once(self) -> bool:
        """Whether a packed a serves for b too, as in a @ a.T."""
        return self.product.is_square and self.packs[0] == self.packs[1] is not None

    @property
    def pieces(self) -> list[int]:
        """The bytes of workspace for a, for b, for the splits and for the flag."""
        (m, n, _), (_, a, b, _, count, _) = self.product.sizes, self.product
        packed = [pack.packed(x.first, 0) if pack else None for pack, x in zip(self.packs, (a, b), strict=True)]
        sizes = [
            y.rows * y.row_stride * (count if x.step else 1) if y else 0 for x, y in zip((a, b), packed, strict=True)
        ]
        sizes[1] *= not self.packs_once
        sizes.append(count * m * n * sum_type(a.first.dtype).itemsize * self.splits * (self.splits > 1))
        return [round_up(size, PIECE) for size in (*sizes, isinstance(self.packs[0], Split))]

    @property
    def workspace(self) -> int:
        return sum(self.pieces)


def _rate(rates: Rates, factor: DType, tiles: Tiles) -> float:
    double = factor.real == FLOAT64
    if tiles.on_tensor_cores:
        rate = rates.double_mma if double else getattr(rates, tiles.instruction)
        rate *= 2 if factor.is_8bit else 1 / 6 if is_split(factor, tiles) else 1
    else:
        rate = rates.dp4a if factor.is_8bit else rates.double_fma if double else rates.fma
    return rate * tiles.efficiency / (4 if factor.is_complex else 1)


def _in_chunks(x: Batch, lines: int) -> bool:
    """Whether `Prefetching` reads it by chunks, which is about twice as fast as by elements."""
    ragged = not runs_across(x.first) and x.first.rows < lines and x.first.rows % 4
    return x.is_contiguous and not ragged and x.alignment >= (16 if x.first.dtype.is_8bit else 1)


def _main_cycles(method: Method, card: Card, rates: Rates) -> float:
    """The slowest of three paces sets the time: arithmetic, L2 and memory."""
    (product, tiles, packs, length), blocks = method, method.tasks * method.tiles.cluster
    (m, n, k), (rows, cols, depth), factor = product.sizes, tiles.block, product.a.first.dtype
    turns, rate = ceil_div(blocks, card.multiprocessors), _rate(rates, factor, tiles)
    in_place = [(x, lines) for pack, x, lines in zip(packs, product[1:3], tiles.block, strict=False) if not pack]
    rate *= min(turns * tiles.warps / (8 if tiles.on_tensor_cores else 11), 1) ** 0.3  # few warps cannot hide waits
    bandwidth = rates.memory * min(card.multiprocessors, blocks * (2 if tiles.on_tensor_cores else tiles.warps / 12))
    if not (tiles.on_tensor_cores or all(_in_chunks(*each) for each in in_place)):
        rate, bandwidth = rate / 2, bandwidth / 2
    if not tiles.on_tensor_cores:  # the last blocks to run leave memory idle
        bandwidth /= 1 + min(card.multiprocessors / max(blocks, 1), 0.25)
    fed = (rows + cols / tiles.cluster) * factor.itemsize / FED
    fed *= 1.5 if is_split(factor, tiles) or any(x.runs.row_stride % RUN for x, _ in in_place) else 1
    steps, together = round_up(min(length, k), depth), min(turns, tiles.resident if tiles.on_tensor_cores else 4)
    busy = turns * (steps * max(rows * cols / rate, fed) + rows * cols / STORED + TASK / max(together, 1))
    waiting = (
        product.count * ((m + n) * k * factor.itemsize + m * n * product.c.first.dtype.itemsize) / max(bandwidth, 1)
    )
    return max(busy, waiting) + min(busy, waiting) / 10


def cycles(method: Method, card: Card) -> float:
    rates, pieces, product = RATES.get(card.target.generation, GRAPHICS_CARD), method.pieces, method.product
    packed = (
        sum(pack.blocks(x.first) for pack, x in zip(method.packs, product[1:3], strict=True) if pack) * product.count
    )
    passes = max(2 * sum(pieces) / rates.memory, packed * PACKED_TILE) + pieces[2] / rates.memory
    launches = 1 + sum(map(bool, pieces)) + bool(pieces[-1]) + (method.tiles.cluster > 1)
    return _main_cycles(method, card, rates) + passes / card.multiprocessors + launches * LAUNCH


def cheapest(ways: Sequence[Method], card: Card) -> Method:
    return min(ways, key=lambda method: cycles(method, card))


def _packings(product: Product, tiles: Tiles) -> Iterator[tuple[Pack | None, Pack | None]]:
    factor, (a, b) = product.a.first.dtype, (x.form[:3] for x in product[1:3])
    if is_split(factor, tiles):
        yield Split(*a, 1), Split(*b, factor.parts)
        return
    in_place = [
        x.has_chunks and (runs_across(x.first) or reads_across(factor, tiles, side))
        if tiles.on_tensor_cores
        else _in_chunks(x, tiles.block[side])
        for side, x in enumerate(product[1:3])
    ]
    if tiles.on_tensor_cores or max(product.sizes[:2]) > 2 * tiles.block[0]:  # or else each element is read but once
        yield None if in_place[0] else Pack(*a), None if in_place[1] else Pack(*b)
    if not tiles.on_tensor_cores:
        yield None, None


def methods(product: Product, offers: Sequence[Tiles], card: Card) -> Iterator[Method]:
    """A thin tile has the short side of c as its columns. Others have the side that lies along memory."""
    natural = product if runs_across(product.c.first) else product.transposed()
    m, n, k = natural.sizes
    fewest = 1 if product.a.first.dtype.is_integer else ceil_div(k, LONGEST_RUN)
    for tiles in offers:
        rows, cols, depth = tiles.block
        oriented = natural.transposed() if cols <= THIN and m < n and k >= 8 * m else natural
        blocks = ceil_div(oriented.sizes[0], rows) * ceil_div(oriented.sizes[1], cols) * product.count
        useful = [count for count in SPLITS if count == 1 or count * blocks <= 16 * card.multiprocessors]
        lengths = {round_up(ceil_div(k, max(count, fewest)), 4 * depth) for count in useful}
        for packs in _packings(oriented, tiles):
            yield from (Method(oriented, tiles, packs, length) for length in sorted(lengths, reverse=True))
