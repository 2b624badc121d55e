"""`wgmma`: Hopper's tensor cores, which four warps drive together. They read shared memory, and run on their own."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from pyblas.core.lanes import I32, Value
from pyblas.cuda.gemm.fragments import PAIRS_OF_PIECES, Fragments, spelt
from pyblas.cuda.gemm.panels import RUN, Panel
from pyblas.cuda.ptx.basics import asm, operation
from pyblas.cuda.ptx.memory import CHUNK, shared_location
from pyblas.cuda.toolchain import device_function
from pyblas.jit.function import Code
from pyblas.jit.system import WORD

GROUP = 4  # warps, each with 16 rows


def _describer(builder: ir.IRBuilder, panel: Panel, place: Any) -> Code:
    """`describe(plane, k)`: the descriptor of the lines at `place`, from that k on. Its fields count chunks."""
    start = builder.lshr(builder.and_(shared_location(builder, builder.add(*place)), I32(0x3FFFF)), I32(4))
    box, eight_runs, swizzle = panel.plane_depth * RUN // CHUNK, 8 * panel.run // CHUNK, RUN // panel.run

    def describe(plane: int, k: int) -> Value:
        low = builder.add(start, I32((plane * panel.plane_bytes + panel.locator()(0, k)) // CHUNK | box << 16))
        return builder.or_(builder.zext(low, WORD), WORD(eight_runs << 32 | swizzle << 62))

    return describe


class Wgmma(Fragments):
    """A warp's tile is 16 rows by all the lines of b."""

    reads_stages = False

    @property
    def lag(self) -> int:  # type: ignore[override]
        return 0 if self.is_split else 1

    @property
    def registers(self) -> int:
        return super().registers * (2 if self.is_split else 1)

    def placer(self) -> Code:
        group_bytes = 16 * GROUP * self.a.run
        return device_function(lambda warp, lane: (warp // GROUP * group_bytes, 0))

    def multiply(self, builder: ir.IRBuilder, sums: list[Value], a: Any, b: Any) -> list[Value]:
        depth, dtype = 2 * CHUNK // self.a.dtype.itemsize, self.a.dtype
        name = f"wgmma.mma_async.sync.aligned.m64n{self.cols}k{depth}.{spelt(self.register, dtype, self.b.dtype)}"
        options = "" if dtype.is_8bit else f", 1, 1, {int(not self.a.along_k)}, {int(not self.b.along_k)}"
        describe_a, describe_b = _describer(builder, self.a, a), _describer(builder, self.b, b)
        pairs, steps = PAIRS_OF_PIECES if self.is_split else [(0, 0)], range(0, self.a.plane_depth, depth)
        descriptors = [(describe_a(p, k), describe_b(q, k)) for p, q in pairs for k in steps]
        new = [each.type for each in sums] if self.is_split else sums
        asm(builder, "wgmma.fence.sync.aligned;")
        for i, pair in enumerate(descriptors):
            adds = int(i > 0 or not self.is_split)
            new = asm(builder, f"{name} $0, $1, $2, {adds}{options};", *pair, result=new)
        asm(builder, "wgmma.commit_group.sync.aligned;")
        if self.is_split:
            return list(map(builder.fadd, sums, _awaited(builder, new)))
        asm(builder, "wgmma.wait_group.sync.aligned 1;")
        return new

    def settler(self) -> Code:
        def emit(builder: ir.IRBuilder, sums: Value) -> Value:
            return cgutils.pack_array(builder, _awaited(builder, list(cgutils.unpack_tuple(builder, sums))))

        return operation(self.kind, [self.kind], emit) if self.lag else super().settler()


def _awaited(builder: ir.IRBuilder, sums: list[Value]) -> list[Value]:
    """The sums pass through the wait, or the compiler could read them before it."""
    return asm(builder, "wgmma.wait_group.sync.aligned 0;", result=sums)
