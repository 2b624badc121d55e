"""The tilings that a user asks for: completed, or refused with the reason."""

from pyblas.core.dtypes import FLOAT64, DType, sum_type
from pyblas.core.plans import Tiling
from pyblas.cuda.card import Card
from pyblas.cuda.gemm.tilings import Form, Tiles, feed_for, is_split, offered
from pyblas.cuda.kernel import WARP
from pyblas.cuda.ptx import CHUNK
from pyblas.jit.errors import require

MOST_WARPS = 16
MOST_REGISTERS = 256  # of sums. A thread has 255 in all, so the last of these spill


def _matches(tiling: Tiling, tiles: Tiles) -> bool:
    return tiling.block in (None, tiles.block) and tiling.tile in (None, tiles.warp, (*tiles.warp, tiles.block[2]))


def requested(tiling: Tiling, factor: DType, card: Card) -> tuple[Tiles, ...]:
    """Those that fit the request. Sizes that are not on offer mean the plain instruction, unless one is named."""
    if tiling == Tiling():
        return ()
    every = offered(factor, card.target.generation)
    offers, names = (
        [tiles for tiles in every if tiling.instruction in (None, tiles.instruction)],
        {t.instruction: t for t in every},
    )
    wanted = " or ".join(map(repr, names))
    require(bool(offers), "instruction must be {} for {} on this GPU, not {!r}", wanted, factor, tiling.instruction)
    if matching := tuple(tiles for tiles in offers if _matches(tiling, tiles)):
        return matching
    like = offers[0]
    if tiling.tile:
        (rows, cols, k, *_), (down, across) = (
            (*tiling.tile, like.block[2]),
            (4, 1) if like.instruction == "wgmma" else (2, 2),
        )
        tiles = Tiles(like.instruction, tiling.block or (down * rows, across * cols, k), (rows, cols))  # type: ignore[arg-type]
        require(
            tiling.tile[2:] in ((), tiles.block[2:]),
            "a warp takes all of a block's k, so {} does not fit {}",
            tiling.tile,
            tiles.block,
        )
    else:
        m, n, k = tiling.block or like.block
        tiles = Tiles(
            like.instruction, (m, n, k), (16, n) if like.instruction == "wgmma" else tuple(map(min, like.warp, (m, n)))
        )  # type: ignore[arg-type]
    _check(tiles, like, factor, card)
    return (tiles,)


def _least_warp(tiles: Tiles, factor: DType) -> tuple[int, int]:
    """The smallest tile of which the instruction's are multiples."""
    if not tiles.on_tensor_cores:
        per_chunk = CHUNK // sum_type(factor).itemsize
        return (4 * per_chunk, 8 * per_chunk) if tiles.warp[1] > 16 else (8 * per_chunk, 4 * per_chunk)
    return 16, (8 if factor.real == FLOAT64 else 16) // (2 if factor.is_complex else 1)


def _check(tiles: Tiles, like: Tiles, factor: DType, card: Card) -> None:
    (m, n, k), (rows, cols), least = tiles.block, tiles.warp, _least_warp(tiles, factor)
    require(m % rows == n % cols == 0, "the block {} is not made of whole tiles of {}", tiles.block, tiles.warp)
    require(
        rows % least[0] == cols % least[1] == 0,
        "{}'s tile must be a multiple of {}, not {}",
        tiles.instruction,
        least,
        tiles.warp,
    )
    if tiles.instruction == "wgmma":
        widest = (192 if is_split(factor, tiles) else 256) // (2 if factor.is_complex else 1)
        fits = m in (64, 128) and n <= widest and tiles.warp == (16, n)
        require(fits, "wgmma needs a block of 64 or 128 rows and up to {} columns, and a tile of 16 whole rows", widest)
    else:
        require(
            all(size.bit_count() == 1 for size in (m, n, k, rows, cols)),
            "the sizes of {} and {} must be powers of two",
            tiles.block,
            tiles.warp,
        )
    if tiles.on_tensor_cores:
        require(
            k == like.block[2],
            "{} takes {} values of k at a time for {}, not {}",
            tiles.instruction,
            like.block[2],
            factor,
            k,
        )
    else:
        least_k = max(CHUNK // factor.value.itemsize, tiles.warps * WARP // min(m, n))
        require(least_k <= k <= 256, "this block's k must be from {} to 256, not {}", least_k, k)
    require(tiles.warps <= MOST_WARPS, "the block has {} warps, and the limit is {}", tiles.warps, MOST_WARPS)
    feed = feed_for(tiles, *[Form(factor, True, CHUNK)] * 2, False, False, card)
    message = "a thread's sums would take {} registers, and the limit is {}"
    require(feed.tile.registers <= MOST_REGISTERS, message, feed.tile.registers, MOST_REGISTERS)
    message = "the block needs {} bytes of shared memory, and this GPU has {}"
    require(feed.shared_bytes <= card.shared_bytes, message, feed.shared_bytes, card.shared_bytes)
