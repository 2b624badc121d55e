"""The tilings that a user asks for: completed, or refused with the reason."""

from collections.abc import Iterator

from pyblas.core.dtypes import FLOAT64, DType, sum_type
from pyblas.core.plans import Tiling
from pyblas.cuda.card import Card
from pyblas.cuda.gemm.tilings import Form, Tiles, feed_for, is_split, offered
from pyblas.cuda.kernel import WARP
from pyblas.cuda.ptx.memory import CHUNK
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
    offers = [tiles for tiles in every if tiling.instruction in (None, tiles.instruction)]
    wanted = " or ".join(dict.fromkeys(repr(tiles.instruction) for tiles in every))
    require(bool(offers), "instruction must be {} for {} on this GPU, not {!r}", wanted, factor, tiling.instruction)
    if matching := tuple(tiles for tiles in offers if _matches(tiling, tiles)):
        return matching
    tiles = _completed(tiling, offers[0])
    for holds, reason in _rules(tiles, offers[0].block[2], factor, card):
        require(holds, "{}", reason)
    return (tiles,)


def _completed(tiling: Tiling, like: Tiles) -> Tiles:
    in_groups = like.instruction == "wgmma"
    if not tiling.tile:
        m, n, k = tiling.block or like.block
        return Tiles(
            like.instruction, (m, n, k), (16, n) if in_groups else (min(m, like.warp[0]), min(n, like.warp[1]))
        )
    rows, cols, depth, *_ = *tiling.tile, like.block[2]
    m, n, k = tiling.block or ((4 * rows, cols, depth) if in_groups else (2 * rows, 2 * cols, depth))
    require(tiling.tile[2:] in ((), (k,)), "a warp takes all of a block's k, which is {}, not {}", k, depth)
    return Tiles(like.instruction, (m, n, k), (rows, cols))


def _least_warp(tiles: Tiles, factor: DType) -> tuple[int, int]:
    """The smallest tile of which the instruction's are multiples."""
    if not tiles.on_tensor_cores:
        per_chunk = CHUNK // sum_type(factor).itemsize
        return (4 * per_chunk, 8 * per_chunk) if tiles.warp[1] > 16 else (8 * per_chunk, 4 * per_chunk)
    return 16, (8 if factor.real == FLOAT64 else 16) // factor.parts


def _rules(tiles: Tiles, depth: int, factor: DType, card: Card) -> Iterator[tuple[bool, str]]:
    """Whether each holds, and what to say if not. Later ones assume the earlier."""
    name, block, warp, least = tiles.instruction, tiles.block, tiles.warp, _least_warp(tiles, factor)
    (m, n, k), (rows, cols) = block, warp
    yield m % rows == n % cols == 0, f"the block {block} is not made of whole tiles of {warp}"
    yield rows % least[0] == cols % least[1] == 0, f"{name}'s tile must be a multiple of {least}, not {warp}"
    if name == "wgmma":
        widest = (192 if is_split(factor, tiles) else 256) // factor.parts
        yield m in (64, 128) and n <= widest, f"wgmma needs a block of 64 or 128 rows, and up to {widest} columns"
        yield warp == (16, n), f"wgmma's tile must be 16 whole rows of the block, not {warp}"
    else:
        yield all(size.bit_count() == 1 for size in block + warp), f"{block} and {warp} must be powers of two"
    if tiles.on_tensor_cores:
        yield k == depth, f"{name} takes {depth} values of k at a time for {factor}, not {k}"
    else:
        shortest = max(CHUNK // factor.value.itemsize, tiles.warps * WARP // min(m, n))
        yield shortest <= k <= 256, f"this block's k must be from {shortest} to 256, not {k}"
    yield tiles.warps <= MOST_WARPS, f"the block has {tiles.warps} warps, and the limit is {MOST_WARPS}"
    feed = feed_for(tiles, [Form(factor, True, CHUNK)] * 2, False, False, card)
    registers, needed = feed.tile.registers, feed.shared_bytes
    yield registers <= MOST_REGISTERS, f"a thread's sums would take {registers} registers, of {MOST_REGISTERS} at most"
    yield needed <= card.shared_bytes, f"the block needs {needed} bytes of shared memory, of {card.shared_bytes}"
