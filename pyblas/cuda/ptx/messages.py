"""Values on their way between threads."""

from collections.abc import Sequence
from functools import cache, reduce

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.lanes import I32, Value, lane_type
from pyblas.cuda.ptx.basics import asm, number_of, operation, parts_of
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word


def _words(builder: ir.IRBuilder, value: Value, dtype: DType) -> list[Value]:
    """A number's bits, 32 at a time."""
    kind = ir.VectorType(I32, dtype.real.itemsize // 4)
    parts = [builder.bitcast(lane, kind) for lane in parts_of(builder, value)]
    return [builder.extract_element(part, I32(i)) for part in parts for i in range(kind.count)]


def _from_words(builder: ir.IRBuilder, words: Sequence[Value], dtype: DType) -> Value:
    count = dtype.real.itemsize // 4
    parts = [ir.VectorType(I32, count)(ir.Undefined)] * (len(words) // count)
    for i, bits in enumerate(words):
        parts[i // count] = builder.insert_element(parts[i // count], bits, I32(i % count))
    return number_of(builder, [builder.bitcast(part, lane_type(dtype)) for part in parts])


@cache
def exchanger(dtype: DType, mode: str = "bfly") -> Code:
    """`exchange(value, n)`: the value that lane `lane ^ n` gave; or, in mode "idx", lane n. All 32 must call it."""

    def emit(builder: ir.IRBuilder, value: Value, other: Value) -> Value:
        text, words = f"shfl.sync.{mode}.b32 $0, $1, $2, 31, -1;", _words(builder, value, dtype)
        return _from_words(builder, [asm(builder, text, bits, other, result=I32) for bits in words], dtype)

    return operation(dtype.numba, [dtype.numba, types.int32], emit)


@cache
def mailbox(dtype: DType) -> tuple[Code, Code]:
    """`send(address, value)`, and `receive(address)`, which waits for it. The box is zeros, of twice the value's size.

    Each 32 bits travel with a flag in one 64-bit word, so no fence is needed.
    """

    def send(builder: ir.IRBuilder, address: Value, value: Value) -> None:
        for i, bits in enumerate(_words(builder, value, dtype)):
            asm(
                builder,
                f"st.volatile.global.b64 [$1+{8 * i}], $2;",
                address,
                builder.or_(builder.zext(bits, WORD), WORD(1 << 32)),
            )

    def receive(builder: ir.IRBuilder, address: Value) -> Value:
        loop, done = builder.append_basic_block(), builder.append_basic_block()
        builder.branch(loop)
        builder.position_at_end(loop)
        offsets = range(0, 2 * dtype.itemsize, 8)
        words = [asm(builder, f"ld.volatile.global.b64 $0, [$1+{at}];", address, result=WORD) for at in offsets]
        builder.cbranch(builder.icmp_unsigned(">=", reduce(builder.and_, words), WORD(1 << 32)), done, loop)
        builder.position_at_end(done)
        return _from_words(builder, [builder.trunc(each, I32) for each in words], dtype)

    return operation(types.none, [word, dtype.numba], send), operation(dtype.numba, [word], receive)


# The int64 at an address, which then grows by one.
take_ticket = operation(
    word, [word], lambda builder, at: asm(builder, "atom.global.add.u64 $0, [$1], 1;", at, result=WORD)
)
