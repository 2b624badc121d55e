"""One vector register of real or complex elements, as a value that kernels pass around.

Where an operation takes a `part`, it has a bit for each lane that takes part: see `between`. Memory outside
a part is not touched, and `WHOLE` costs nothing.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from pyblas.core.dtypes import DType
from pyblas.core.lanes import I32, Value, vector_type
from pyblas.cpu.simd import Simd
from pyblas.cpu.target import TARGET
from pyblas.jit.constants import ConstantType
from pyblas.jit.control import repeat
from pyblas.jit.function import Call, Code, Context, generic, jit, primitive
from pyblas.jit.system import word

WHOLE = -1
VECTOR_BYTES = TARGET.vector_bytes


def lanes_of(dtype: DType) -> int:
    """The elements in a register."""
    return VECTOR_BYTES // dtype.itemsize


@generic
def between(dtype: DType, start: int, stop: int) -> Code:
    """The part that has the elements from `start` to `stop`. Either may lie beyond the register."""
    bits = dtype.parts
    return lambda dtype, start, stop: (-1 << min(max(start * bits, 0), 62)) & ~(-1 << min(max(stop * bits, 0), 62))


class Register(types.Type):
    def __init__(self, dtype: DType) -> None:
        super().__init__(f"Register({dtype})")
        self.dtype = dtype

    @property
    def key(self) -> DType:
        return self.dtype


@register_model(Register)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, register: Register) -> None:
        super().__init__(manager, register, vector_type(register.dtype, lanes_of(register.dtype)))


class _Lanes(Simd):
    def __init__(self, builder: ir.IRBuilder, dtype: DType) -> None:
        super().__init__(builder)
        self.dtype, self.kind = dtype, vector_type(dtype, lanes_of(dtype))

    def mask(self, part: Value) -> Value:
        """Without mask registers, LLVM would insert the bits one by one. One shift puts each in its lane's sign."""
        count, bits = self.kind.count, 8 * self.dtype.real.itemsize
        if TARGET.free_masks:
            return self.ir.bitcast(self.ir.trunc(part, ir.IntType(count)), ir.VectorType(ir.IntType(1), count))
        copies = self.splat(self.ir.trunc(part, ir.IntType(bits)), count)
        signs = self.ir.shl(copies, copies.type([bits - 1 - i for i in range(count)]))
        return self.ir.icmp_signed("<", signs, copies.type(0))

    def twice(self, x: Value, half: int) -> Value:
        """The real parts (0) or the imaginary parts (1), each in both lanes of its element."""
        return self.pick(x, x, (i & ~1 | half for i in range(self.kind.count))) if self.dtype.is_complex else x


@primitive
def spread(kind: ConstantType, _: types.Type) -> Call:
    """`spread(dtype, value)`: the value in every element."""
    dtype = kind.value

    def emit(context: Context, builder: ir.IRBuilder, _: Any, value: Value) -> Value:
        lanes = _Lanes(builder, dtype)
        if dtype.is_complex:
            return lanes.alternate(builder.extract_value(value, 0), builder.extract_value(value, 1), lanes.kind.count)
        return lanes.splat(value, lanes.kind.count)

    return Call(Register(dtype), (kind, dtype.numba), emit)


@primitive
def read(kind: ConstantType, *_: types.Type) -> Call:
    """`read(dtype, address, offset, part)`: contiguous elements. Those outside the part are zero."""

    def emit(context: Context, builder: ir.IRBuilder, _: Any, address: Value, offset: Value, part: Value) -> Value:
        lanes = _Lanes(builder, kind.value)
        return lanes.load(lanes.kind, lanes.at(address, offset), lanes.mask(part))

    return Call(Register(kind.value), (kind, word, word, word), emit)


@primitive
def write(x: Register, *_: types.Type) -> Call:
    """`write(x, address, offset, part)`"""

    def emit(context: Context, builder: ir.IRBuilder, value: Value, address: Value, offset: Value, part: Value) -> None:
        lanes = _Lanes(builder, x.dtype)
        lanes.store(value, lanes.at(address, offset), lanes.mask(part))

    return Call(types.none, (x, word, word, word), emit)


@primitive
def conjugate(x: Register, _: types.Type) -> Call:
    """`conjugate(x, conj)`: x, conjugated if `conj`."""
    return Call(x, (x, types.boolean), lambda _, builder, *values: Simd(builder).conjugated(x.dtype, *values))


@primitive
def add_times(z: Register, *_: types.Type) -> Call:
    """`add_times(z, x, a, conj, part)`: z + x * a in the part, and z elsewhere. a is conjugated if `conj`.

    The signs go with x, so they are free where x is the same for many a.
    """

    def emit(context: Context, builder: ir.IRBuilder, old: Value, x: Value, a: Value, conj: Value, part: Value) -> Any:
        lanes = _Lanes(builder, z.dtype)
        new = lanes.multiply_add(lanes.conjugated(lanes.dtype, lanes.twice(x, 0), conj), a, old)
        if z.dtype.is_complex:
            signs = builder.select(conj, lanes.kind(1), lanes.kind([-1, 1] * lanes_of(z.dtype)))
            new = lanes.multiply_add(lanes.multiply(lanes.twice(x, 1), signs), lanes.swap_pairs(a), new)
        return builder.select(lanes.mask(part), new, old)

    return Call(z, (z, z, z, types.boolean, word), emit)


@primitive
def add_real_times(z: Register, *_: types.Type) -> Call:
    """`add_real_times(z, x, a)`: z + x.real * a."""

    def emit(context: Context, builder: ir.IRBuilder, old: Value, x: Value, a: Value) -> Value:
        lanes = _Lanes(builder, z.dtype)
        return lanes.multiply_add(lanes.twice(x, 0), a, old)

    return Call(z, (z, z, z), emit)


@primitive
def add_scaled(z: Register, factor: types.Number, _: Register) -> Call:
    """`add_scaled(z, factor, x)`: z + factor * x, fused."""

    def emit(context: Context, builder: ir.IRBuilder, old: Value, value: Value, x: Value) -> Value:
        return Simd(builder).scaler(value, x.type)(x, old)

    return Call(z, (z, z.dtype.numba, z), emit)


@primitive
def plus(x: Register, _: Register) -> Call:
    return Call(x, (x, x), lambda _, builder, *values: builder.fadd(*values))


@primitive
def magnitudes(x: Register) -> Call:
    """Of each lane, so of the real and imaginary parts apart."""
    return Call(x, (x,), lambda _, builder, value: Simd(builder).absolute(value))


@primitive
def scaled(factor: types.Number, x: Register) -> Call:
    """`scaled(factor, x)`, rounded just as `pyblas.core.rules.times` rounds each element."""
    return Call(x, (factor, x), lambda _, builder, value, lanes: Simd(builder).scaler(value, lanes.type, False)(lanes))


@jit
def skew_of(dtype: DType, address: int) -> int:
    """The lane of the element at `address`, in a register that is aligned. An access across two lines costs double."""
    return address % VECTOR_BYTES // dtype.itemsize


def walker(dtype: DType, compute: Code, unroll: int = 1, keep: Code = write) -> Code:
    """`walk(target, start, stop, skew, arguments)`: set those elements to `compute(offset, part, arguments)`.

    The first element goes in the lane `skew`. An offset is the bytes from element 0 to a register's first lane.
    Where masks are slow, the ends are whole registers that overlap the rest, and are computed before any is written.
    """
    lanes, itemsize = lanes_of(dtype), dtype.itemsize

    @jit
    def visit(i: int, part: int, target: Any, arguments: Any) -> None:
        keep(compute(i * itemsize, part, arguments), target, i * itemsize, part)

    visit_next: Code = jit(lambda u, i, target, arguments: visit(i + u * lanes, WHOLE, target, arguments))

    @jit
    def visit_whole(i: int, stop: int, target: Any, arguments: Any) -> int:
        while unroll > 1 and i + unroll * lanes <= stop:
            repeat(unroll, visit_next, i, target, arguments)
            i += unroll * lanes
        while i + lanes <= stop:
            visit(i, WHOLE, target, arguments)
            i += lanes
        return i

    @jit
    def with_masks(target: Any, start: int, stop: int, skew: int, arguments: Any) -> None:
        i = start - skew
        if skew:
            visit(i, between(dtype, skew, stop - i), target, arguments)
            i += lanes
        i = visit_whole(i, stop, target, arguments)
        if i < stop:
            visit(i, between(dtype, 0, stop - i), target, arguments)

    @jit
    def with_overlaps(target: Any, start: int, stop: int, skew: int, arguments: Any) -> None:
        if stop - start < lanes:
            return visit(start, between(dtype, 0, stop - start), target, arguments)
        first, last = start * itemsize, (stop - lanes) * itemsize
        head, tail = compute(first, WHOLE, arguments), compute(last, WHOLE, arguments)
        visit_whole(start - skew + lanes, stop - 1, target, arguments)
        keep(head, target, first, WHOLE)
        return keep(tail, target, last, WHOLE)

    return with_masks if TARGET.free_masks else with_overlaps


@primitive
def sum_of(x: Register) -> Call:
    """The sum of the elements."""
    dtype, parts = x.dtype, x.dtype.parts

    def emit(context: Context, builder: ir.IRBuilder, value: Value) -> Value:
        (total,) = Simd(builder).fold([value], parts)
        lanes = [builder.extract_element(total, I32(i)) for i in range(parts)]
        return context.make_tuple(builder, dtype.numba, lanes) if dtype.is_complex else lanes[0]

    return Call(dtype.numba, (x,), emit)
