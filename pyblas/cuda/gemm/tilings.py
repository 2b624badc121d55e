"""The tilings that the engine offers, and the feed that each one makes on a card."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from pyblas.core.dtypes import COMPLEX64, FLOAT32, FLOAT64, DType, sum_type
from pyblas.core.plans import Tiling
from pyblas.cuda.card import RESERVED_BYTES, Card
from pyblas.cuda.gemm.copying import Copying
from pyblas.cuda.gemm.feeds import Feed
from pyblas.cuda.gemm.fma import Fma
from pyblas.cuda.gemm.mma import DoubleMma, Mma
from pyblas.cuda.gemm.packing import BFLOAT16, RECORD
from pyblas.cuda.gemm.panels import PIECES, RUN, Panel
from pyblas.cuda.gemm.prefetching import Prefetching
from pyblas.cuda.gemm.staging import Stage
from pyblas.cuda.gemm.tiles import WarpTile
from pyblas.cuda.gemm.tma import Tma
from pyblas.cuda.gemm.wgmma import Wgmma
from pyblas.cuda.kernel import WARP
from pyblas.cuda.toolchain import AMPERE, HOPPER, Capability

THIN = 16  # the columns of a tile for skinny products


class Tiles(NamedTuple):
    """The (m, n, k) of a block's tile and the (m, n) of a warp's."""

    instruction: str
    block: tuple[int, int, int]
    warp: tuple[int, int]
    efficiency: float = 1.0  # the share of the instruction's rate that it reached on an H100
    resident: int = 1  # blocks that share a multiprocessor
    cluster: int = 1

    @property
    def on_tensor_cores(self) -> bool:
        return self.instruction in ("mma", "wgmma")

    @property
    def tiling(self) -> Tiling:
        return Tiling(self.block, (*self.warp, self.block[2]), self.instruction)

    @property
    def warps(self) -> int:
        return self.block[0] // self.warp[0] * (self.block[1] // self.warp[1])


class Form(NamedTuple):
    """What a kernel must know of a factor, as a matrix whose rows are its lines."""

    dtype: DType
    along_k: bool
    alignment: int  # see `Stage`
    short: bool = False


# Rows of (block m, block n, warp m, warp n, efficiency), and then the rest of a `Tiles` or a depth in bytes.
_WGMMA = [
    (128, 256, 16, 256, 1.0, 1, 2),
    (128, 256, 16, 256, 0.96),
    (128, 192, 16, 192, 0.97),
    (128, 128, 16, 128, 0.94),
    (64, 128, 16, 128, 0.82),
    (64, 64, 16, 64, 0.77, 2),
]
_SPLIT_WGMMA = [
    (128, 128, 16, 128, 0.93, 1, 2),
    (128, 192, 16, 192, 0.94, 1, 2),
    (128, 128, 16, 128, 0.9),
    (128, 64, 16, 64, 0.74),
    (64, 64, 16, 64, 0.58, 2),
]
_MMA = [(128, 256, 64, 64, 1.0), (128, 128, 64, 32, 0.85), (64, 64, 32, 32, 0.6, 2), (128, THIN, 32, THIN, 0.4, 2)]
_SPLIT_MMA = [(128, 64, 32, 32, 1.0), (64, 64, 32, 32, 0.8, 2)]
_DOUBLE_MMA = {  # by the size of a sum
    8: [
        (128, 128, 64, 32, 1.0),
        (128, 64, 32, 32, 0.95),
        (64, 64, 32, 16, 0.89, 2),
        (64, 32, 16, 16, 0.81, 2),
        (32, 32, 16, 16, 0.66, 4),
        (128, THIN, 32, THIN, 0.61, 2),
    ],
    16: [
        (128, 64, 64, 16, 1.04),
        (64, 64, 32, 16, 0.97),
        (64, 32, 32, 8, 0.92, 2),
        (32, 32, 16, 8, 0.79, 2),
        (32, THIN, 16, 8, 0.74, 4),
    ],
}
_FMA = {
    4: [
        (128, 128, 32, 64, 1.0, 64),
        (64, 64, 32, 32, 0.8, 64),
        (32, 32, 16, 32, 0.57, 128),
        (128, THIN, 32, THIN, 0.57, 128),
    ],
    8: [(128, 64, 32, 32, 1.07, 64), (32, 32, 16, 16, 0.92, 128), (128, THIN, 32, THIN, 0.89, 128)],
    16: [(64, 64, 16, 32, 1.0, 64), (32, THIN, 16, THIN, 0.7, 128)],
}


def is_split(factor: DType, tiles: Tiles) -> bool:
    return tiles.on_tensor_cores and factor in (FLOAT32, COMPLEX64)


@cache
def offered(factor: DType, generation: Capability) -> tuple[Tiles, ...]:
    """Every tiling that the cost model chooses among."""
    size, splits = 4 if factor.is_half else factor.itemsize, factor in (FLOAT32, COMPLEX64)
    plain = [
        Tiles("dp4a" if factor.is_8bit else "fma", (m, n, depth // size), (rows, cols), efficiency)
        for m, n, rows, cols, efficiency, depth in _FMA[sum_type(factor).itemsize]
    ]
    if generation < AMPERE or (factor.is_integer and not factor.is_8bit):
        return tuple(plain)
    if factor.real == FLOAT64:
        tables: dict[str, list[Any]] = {"mma": _DOUBLE_MMA[factor.itemsize]}
    else:
        tables = {"mma": _SPLIT_MMA if splits else _MMA}
        tables["wgmma"] = (_SPLIT_WGMMA if splits else _WGMMA) * (generation == HOPPER)
    spread = 2 if factor == COMPLEX64 else 1
    depth = RECORD // 2 // spread if splits else RUN // factor.itemsize
    tensor = [
        Tiles(instruction, (m, n // spread, depth), (rows, cols // spread), *rest)
        for instruction, table in tables.items()
        for m, n, rows, cols, *rest in table
    ]
    return *plain, *tensor


def reads_across(factor: DType, tiles: Tiles, side: int) -> bool:
    """Whether tensor cores can read a (side 0) or b (side 1) in place when its lines do not run along k."""
    share = tiles.block[side] // (tiles.cluster if side else 1) * factor.itemsize
    return share % RUN == 0 and (not factor.is_8bit or (tiles.instruction, side) == ("mma", 0))


def _tensor_tile(tiles: Tiles, a: Form, b: Form, conj: bool, generation: Capability) -> WarpTile:
    (m, n, _), (rows, cols), sums = tiles.block, tiles.warp, sum_type(a.dtype)
    panels = Panel(a.dtype, m, a.along_k), Panel(b.dtype, n, b.along_k)
    if sums.real == FLOAT64:
        return DoubleMma(*panels, rows, cols, sums, conj, wide=generation >= HOPPER)
    if is_split(a.dtype, tiles):
        spread = sums.itemsize // 4
        panels, cols = (Panel(BFLOAT16, m, True, PIECES), Panel(BFLOAT16, n * spread, True, PIECES)), cols * spread
    return (Wgmma if tiles.instruction == "wgmma" else Mma)(*panels, rows, cols, sums, False)


def feed_for(tiles: Tiles, forms: Sequence[Form], conj: bool, banded: bool, card: Card) -> Feed:
    """`conj` tells whether to conjugate b. Tensor cores get as many stages as fit, up to what is of use."""
    generation, (a, b), (m, n, k) = card.target.generation, forms, tiles.block
    if not tiles.on_tensor_cores:
        left, right = (Stage(x.dtype, lines, k, tiles.warps * WARP, *x[1:]) for x, lines in ((a, m), (b, n)))
        return Prefetching(Fma(left, right, *tiles.warp, sum_type(a.dtype), conj), 2, banded)
    tile = _tensor_tile(tiles, a, b, conj, generation)
    feed = Tma(tile, 8, banded, tiles.cluster, tiles.resident) if generation == HOPPER else Copying(tile, 4, banded)
    room = (card.shared_bytes + RESERVED_BYTES) // tiles.resident - RESERVED_BYTES
    while feed.shared_bytes > room and feed.stages > 2:
        feed = replace(feed, stages=feed.stages - 1)
    return feed
