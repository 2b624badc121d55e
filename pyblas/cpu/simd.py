"""The SIMD vocabulary: portable LLVM vectors, from which tiles and packers are built."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from llvmlite import ir
from numba.core import cgutils

from pyblas.core.dtypes import DType
from pyblas.core.lanes import I32, Value
from pyblas.cpu.target import TARGET, Target
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, call_c

PMADDWD = {4: "llvm.x86.sse2.pmadd.wd", 8: "llvm.x86.avx2.pmadd.wd", 16: "llvm.x86.avx512.pmaddw.d.512"}  # by lanes


def _suffix(kind: ir.VectorType) -> str:
    return f"v{kind.count}{kind.element.intrinsic_name}"


class Simd:
    """Vector operations on an IR builder. No access assumes any alignment."""

    def __init__(self, builder: ir.IRBuilder, target: Target = TARGET) -> None:
        self.ir, self.target = builder, target

    def at(self, address: Value, *offsets: Value | int) -> Value:
        """A pointer. LLVM picks good addressing modes only if `address` is constant in a loop."""
        pointer = self.ir.inttoptr(address, cgutils.voidptr_t) if address.type == WORD else address
        for offset in offsets:
            pointer = self.ir.gep(pointer, [WORD(offset) if isinstance(offset, int) else offset])
        return pointer

    def first(self, count: Value, kind: ir.VectorType, dtype: DType) -> Value:
        """The mask of the first `count` elements of a vector."""
        index = ir.VectorType(I32, kind.count)([i // dtype.parts for i in range(kind.count)])
        return self.ir.icmp_signed("<", index, self.splat(self.ir.trunc(count, I32), kind.count))

    def load(self, kind: ir.Type, pointer: Value, mask: Value | None = None) -> Value:
        """Lanes that are masked off read as zero, and their memory is not touched."""
        pointer = self.ir.bitcast(pointer, kind.as_pointer())
        if mask is None:
            return self.ir.load(pointer, align=1)
        name = f"llvm.masked.load.{_suffix(kind)}.p0"
        return call_c(self.ir, name, pointer, I32(1), mask, kind(None), returns=kind)

    def store(self, value: Value, pointer: Value, mask: Value | None = None) -> None:
        pointer = self.ir.bitcast(pointer, value.type.as_pointer())
        if mask is None:
            self.ir.store(value, pointer, align=1)
        else:
            name = f"llvm.masked.store.{_suffix(value.type)}.p0"
            call_c(self.ir, name, value, pointer, I32(1), mask, returns=ir.VoidType())

    def store_all(self, values: Sequence[Value], pointers: Sequence[Value], masks: Sequence[Value] = ()) -> None:
        for value, pointer, mask in zip_longest(values, pointers, masks):
            self.store(value, pointer, mask)

    def store_first(self, values: Sequence[Value], pointers: Sequence[Value], count: Value) -> None:
        """The first `count` lanes of each vector, which are not all, by plain stores of a half, a quarter and so on.

        On AMD processors without AVX-512, one masked store takes a dozen cycles.
        """
        span, lane = values[0].type.count, values[0].type.element
        pointers = [self.ir.bitcast(pointer, lane.as_pointer()) for pointer in pointers]
        while span := span // 2:
            low, high = ([self.pick(x, x, range(i, i + span)) for x in values] for i in (0, span))
            step = self.ir.and_(count, WORD(span))
            has_half = self.ir.icmp_signed("!=", step, WORD(0))
            with self.ir.if_then(has_half):
                self.store_all(low, pointers)
            values = [self.ir.select(has_half, y, x) for x, y in zip(low, high, strict=True)]
            pointers = [self.ir.gep(pointer, [step]) for pointer in pointers]

    def prefetch(self, pointer: Value, level: int) -> None:
        """Ask for a line in the cache of that level. Any address is safe."""
        call_c(self.ir, "llvm.prefetch.p0", pointer, I32(0), I32(4 - level), I32(1), returns=ir.VoidType())

    def widen(self, value: Value, source: DType, lane: ir.Type) -> Value:
        """A vector of integers or 16-bit floats of the type `source`, in wider lanes."""
        count = value.type.count
        kind = ir.VectorType(lane, count)
        if kind == value.type:
            return value
        if source.is_integer:
            return (self.ir.zext if source.name.startswith("u") else self.ir.sext)(value, kind)
        if source.name == "float16" and self.target.reads_float16:
            return self.ir.fpext(self.ir.bitcast(value, ir.VectorType(ir.HalfType(), count)), kind)
        words = ir.VectorType(I32, count)
        bits = self.ir.shl(self.ir.zext(value, words), words(16))
        if source.name == "bfloat16":
            return self.ir.bitcast(bits, kind)
        # Shifted into place, a float16 is a float32 that is 2^112 too small, even if it is subnormal.
        bits = self.ir.and_(self.ir.ashr(bits, words(3)), words(~0x70000000))
        is_special = self.ir.icmp_signed("==", self.ir.and_(bits, words(0x0F800000)), words(0x0F800000))
        bits = self.ir.select(is_special, self.ir.or_(bits, words(0x70000000)), bits)
        return self.ir.fmul(self.ir.bitcast(bits, kind), kind(2.0**112))

    def pick(self, x: Value, y: Value, lanes: Iterable[int]) -> Value:
        """The given lanes of x and y laid end to end."""
        indices = list(lanes)
        return self.ir.shuffle_vector(x, y, ir.VectorType(I32, len(indices))(indices))

    def splat(self, value: Value, count: int) -> Value:
        one = self.ir.insert_element(ir.VectorType(value.type, 1)(ir.Undefined), value, I32(0))
        return self.pick(one, one, [0] * count)

    def interleave(self, x: Value, y: Value, run: int = 1) -> Value:
        """`run` lanes of x, then as many of y, and so on."""
        count = x.type.count
        return self.pick(x, y, (i // (2 * run) * run + i % run + i // run % 2 * count for i in range(2 * count)))

    def weave(self, rows: Sequence[Value], most: int, run: int = 1) -> list[Value]:
        """The first lane of each row, then the second of each, and so on, in vectors of up to `most` lanes."""
        if len(rows) == 1:
            return list(rows)
        woven = [self.interleave(x, y, run) for x, y in zip(rows[::2], rows[1::2], strict=True)]
        count = woven[0].type.count
        if count <= most:
            return self.weave(woven, most, 2 * run)
        halves = ([self.pick(x, x, range(start, start + count // 2)) for x in woven] for start in (0, count // 2))
        return [part for half in halves for part in self.weave(half, most, 2 * run)]

    def rows_of(self, columns: Sequence[Value]) -> list[Value]:
        """The same as `weave`, for any number of vectors, in as many of their length."""
        count, lanes, rows = len(columns), columns[0].type.count, []
        for start in range(0, count * lanes, lanes):
            places = [divmod(start + lane, count) for lane in range(lanes)]
            row = self.pick(columns[0], columns[0], (i for i, _ in places))
            for index in range(1, count):
                picks = (lanes + i if j == index else lane for lane, (i, j) in enumerate(places))
                row = self.pick(row, columns[index], picks)
            rows.append(row)
        return rows

    def alternate(self, even: Value, odd: Value, count: int) -> Value:
        return self.interleave(self.splat(even, count // 2), self.splat(odd, count // 2))

    def swap_pairs(self, x: Value) -> Value:
        return self.pick(x, x, (i ^ 1 for i in range(x.type.count)))

    def conjugated(self, dtype: DType, x: Value, conj: Value) -> Value:
        if not dtype.is_complex:
            return x
        return self.multiply(x, self.ir.select(conj, x.type([1, -1] * (x.type.count // 2)), x.type(1)))

    def transpose(self, rows: Sequence[Value]) -> list[Value]:
        """Transpose a square whose side is a power of two, by exchanging ever larger blocks."""
        rows, count = list(rows), rows[0].type.count
        for level in range(len(rows).bit_length() - 1):
            step, span = 1 << level, count // len(rows) << level
            low = [count + i - span if i & span else i for i in range(count)]
            for i in range(len(rows)):
                if not i & step:
                    x, y = rows[i], rows[i + step]
                    rows[i], rows[i + step] = self.pick(x, y, low), self.pick(x, y, (j + span for j in low))
        return rows

    def add(self, x: Value, y: Value) -> Value:
        return (self.ir.add if isinstance(x.type.element, ir.IntType) else self.ir.fadd)(x, y)

    def multiply(self, x: Value, y: Value) -> Value:
        return (self.ir.mul if isinstance(x.type.element, ir.IntType) else self.ir.fmul)(x, y)

    def multiply_add(self, x: Value, y: Value, z: Value) -> Value:
        """x * y + z, fused where the processor can."""
        if isinstance(x.type.element, ir.IntType):
            return self.ir.add(self.ir.mul(x, y), z)
        return call_c(self.ir, f"llvm.fmuladd.{_suffix(x.type)}", x, y, z, returns=x.type)

    def absolute(self, x: Value) -> Value:
        return call_c(self.ir, f"llvm.fabs.{_suffix(x.type)}", x, returns=x.type)

    def scaler(self, factor: Value, kind: ir.VectorType, fuses: bool = True) -> Code:
        """A function from a vector, and perhaps another to add, to a real or complex `factor` times it."""
        is_complex = isinstance(factor.type, ir.BaseStructType)
        real = self.splat(self.ir.extract_value(factor, 0) if is_complex else factor, kind.count)
        add = self.multiply_add if fuses else lambda x, y, z: self.add(self.multiply(x, y), z)
        if is_complex:
            imag = self.ir.extract_value(factor, 1)
            is_real = self.ir.fcmp_ordered("==", imag, imag.type(0))
            signed = self.alternate(self.ir.fneg(imag), imag, kind.count)

        def scale(x: Value, addend: Value | None = None) -> Value:
            result = self.multiply(real, x) if addend is None else add(real, x, addend)
            if is_complex:  # a real factor must not bring in 0 * inf. A choice by lanes is a mask, and not a branch
                result = self.ir.select(
                    self.splat(is_real, kind.count), result, add(signed, self.swap_pairs(x), result)
                )
            return result

        return scale

    def dot_quads(self, x: Value, y: Value, z: Value, instruction: str, y_is_signed: bool) -> Value:
        """z plus the four products of bytes in each int32 lane of x and y."""
        quarters = ir.VectorType(ir.IntType(8), 4 * z.type.count)
        x8, y8 = self.ir.bitcast(x, quarters), self.ir.bitcast(y, quarters)
        if instruction == "dot":
            name = f"llvm.aarch64.neon.{'s' if y_is_signed else 'u'}dot.v4i32.v16i8"
            return call_c(self.ir, name, z, y8, x8, returns=z.type)
        unsigned, signed = (x8, y8) if y_is_signed else (y8, x8)
        return call_c(self.ir, f"llvm.x86.avx512.vpdpbusd.{32 * z.type.count}", z, unsigned, signed, returns=z.type)

    def dot_pairs(self, x: Value, y: Value, z: Value) -> Value:
        """z + x.low * y.low + x.high * y.high, where each int32 lane of x and y holds two int16."""
        halves = ir.VectorType(ir.IntType(16), 2 * z.type.count)
        x16, y16 = self.ir.bitcast(x, halves), self.ir.bitcast(y, halves)
        if self.target.has_pmaddwd:
            return self.ir.add(z, call_c(self.ir, PMADDWD[z.type.count], x16, y16, returns=z.type))
        for half in range(2):
            lanes = range(half, halves.count, 2)
            u, v = (self.ir.sext(self.pick(factor, factor, lanes), z.type) for factor in (x16, y16))
            z = self.multiply_add(u, v, z)
        return z

    def pinned(self, x: Value, register: str | None) -> Value:
        """`x`, in a register of that class, with its origin hidden from the optimiser."""
        if register is None:
            return x
        return self.ir.asm(ir.FunctionType(x.type, [x.type]), "", f"={register},0", [x], side_effect=True)

    def fold(self, vectors: Sequence[Value], lanes: int) -> list[Value]:
        """Add the halves of each vector until `lanes` are left. The results lie side by side, in as few vectors as fit.

        There must be a power of two of them. Rotating a vector's lanes by whole results changes no bit.
        """
        vectors, span = list(vectors), vectors[0].type.count
        while (span := span // 2) >= lanes:
            pairs = list(zip(vectors[::2], vectors[1::2], strict=False)) or [(vectors[0], vectors[0])]
            low = [i for i in range(vectors[0].type.count * min(len(vectors), 2)) if not i & span]
            vectors = [self.add(self.pick(x, y, low), self.pick(x, y, (i + span for i in low))) for x, y in pairs]
        return vectors
