"""From a user's `Tiling` to a scheme and a method, or to the reason why it cannot run."""

from dataclasses import replace

from pyblas.core.dtypes import DType
from pyblas.core.plans import Tiling
from pyblas.cpu.blocked import Method
from pyblas.cpu.panels import line_bytes
from pyblas.cpu.target import A_BLOCK_BYTES, TARGET, Scheme, gemm_scheme, packed_layout
from pyblas.cpu.workspace import B_BYTES
from pyblas.jit.errors import require

SHORTEST_VECTOR = 16
MOST_VECTORS = 64  # of sums. That is twice any processor's registers, and more would take minutes to compile


def _with_tile(scheme: Scheme, tile: tuple[int, ...]) -> Scheme:
    require(len(tile) == 2, "on a CPU, tile must be (rows, columns), not {}", tile)
    if scheme.instruction == "amx":
        require(tile == (scheme.rows, scheme.cols), "the tile of amx is {}, not {}", (scheme.rows, scheme.cols), tile)
        return scheme
    rows, row_bytes = tile[0], tile[1] * scheme.sum.itemsize
    message = "tile {} has rows that are not whole vectors: for {} sums, its columns must be a multiple of {}"
    require(row_bytes % SHORTEST_VECTOR == 0, message, tile, scheme.sum, SHORTEST_VECTOR // scheme.sum.itemsize)
    size = min(row_bytes & -row_bytes, scheme.target.vector_bytes)
    count = rows * row_bytes // size * scheme.parts
    require(count <= MOST_VECTORS, "tile {} needs {} vectors of sums, and the limit is {}", tile, count, MOST_VECTORS)
    return replace(scheme, rows=rows, vectors=row_bytes // size, target=replace(scheme.target, vector_bytes=size))


def scheme_for(a: DType, b: DType, tiling: Tiling) -> Scheme:
    offered, wanted = TARGET.for_bytes if a.is_8bit else ("fma",), tiling.instruction
    message = "instruction must be {} for {} on this processor, not '{}'"
    require(wanted is None or wanted in offered, message, " or ".join(map(repr, offered)), a, wanted)
    scheme = gemm_scheme(a, b, TARGET, wanted)
    scheme = _with_tile(scheme, tiling.tile) if tiling.tile else scheme
    if b.packed:
        own = gemm_scheme(a, b)
        message = "b is packed for the instruction '{}' and a tile of {} columns"
        require(scheme.right == packed_layout(b), message, own.instruction, own.cols)
    return scheme


def method_for(scheme: Scheme, b: DType, block: tuple[int, ...]) -> Method:
    (rows, cols, depth), tile = block, (scheme.rows, scheme.cols)
    require(rows % tile[0] == cols % tile[1] == 0, "block {} is not made of whole tiles of {}", block, tile)
    message = "b is packed, so the k of block {} must be a multiple of {}"
    require(not b.packed or depth % scheme.left.group == 0, message, block, scheme.left.group)
    for name, layout, lines, room in [("a", scheme.left, rows, A_BLOCK_BYTES), ("b", scheme.right, cols, B_BYTES)]:
        needed = lines * line_bytes(layout, depth)
        require(needed <= room, "block {} packs {} bytes of {}, and there is room for {}", block, needed, name, room)
    return Method(rows, cols, depth, True, True)
