"""The small triangle in which a register tile of trmm or trsm meets the diagonal."""

from llvmlite import ir
from numba import types

from pyblas.core.lanes import Value, lane_type
from pyblas.cpu.tiles import Registers, Tile
from pyblas.jit.function import Call, Code, Context, primitive
from pyblas.jit.system import WORD, word


class _Corner(Registers):
    def entry_adder(self, pointer: Value, conj: Value, negated: bool) -> Code:
        """A function from the vectors z and x to z + entry * x, or z - entry * x."""
        real = self.broadcast(pointer)
        real = self.ir.fneg(real) if negated else real
        if not self.scheme.sum.is_complex:
            return lambda z, x: self.multiply_add(real, x, z)
        sign = self.ir.fneg(self.sign(conj)) if negated else self.sign(conj)
        signs = self.alternate(self.ir.fneg(sign), sign, self.kind.count)
        imag = self.multiply(self.broadcast(self.at(pointer, self.scheme.sum.itemsize // 2)), signs)
        return lambda z, x: self.multiply_add(imag, self.swap_pairs(x), self.multiply_add(real, x, z))

    def divided(self, row: list[Value], scale: Value) -> list[Value]:
        """A division takes as long as 32 multiply-adds, so one by 1 is worth a branch."""
        before = self.ir.block
        with self.ir.if_then(self.ir.fcmp_unordered("!=", scale, scale.type(1))):
            quotients, dividing = [self.ir.fdiv(x, self.splat(scale, self.kind.count)) for x in row], self.ir.block
        results = [self.ir.phi(self.kind) for _ in row]
        for result, x, quotient in zip(results, row, quotients, strict=True):
            result.add_incoming(x, before)
            result.add_incoming(quotient, dividing)
        return results


def corner_finisher(inverse: bool) -> Code:
    """`finish(tile, t, down, across, conj, diagonal, b, pitch, rows)`: apply a lower triangle to rows of b, in place.

    The tile has each row's products with the rows above the corner. `diagonal` is the address of two elements
    per row: a factor, and for a solve a real divisor. No entry above the diagonal takes part, not even as a
    zero, which would turn an infinity into NaN.
    """

    @primitive
    def finish(tile: Tile, *_: types.Type) -> Call:
        scheme, dtype = tile.scheme, tile.scheme.sum

        def emit(context: Context, builder: ir.IRBuilder, sums: Value, *values: Value) -> None:
            t, down, across, conj, diagonal, b, pitch, rows = values
            corner, done = _Corner(builder, scheme, sums, None), builder.append_basic_block()
            totals, known = corner.products(conj, conj.type(0)), []
            for i in range(scheme.rows):
                start, line = (corner.at(x, builder.mul(stride, WORD(i))) for x, stride in [(b, pitch), (t, down)])
                old, new = corner.load_row(dtype, start), totals[i * scheme.vectors : (i + 1) * scheme.vectors]
                new = list(map(builder.fsub, old, new)) if inverse else new
                for p, earlier in enumerate(known):
                    add = corner.entry_adder(corner.at(line, builder.mul(across, WORD(p))), conj, inverse)
                    new = list(map(add, new, earlier))
                factors = corner.at(diagonal, 2 * i * dtype.itemsize)
                scale = corner.scaler(corner.load(context.get_value_type(dtype.numba), factors))
                if inverse:
                    divisor = corner.load(lane_type(dtype), corner.at(factors, dtype.itemsize))
                    new = corner.divided(list(map(scale, new)) if dtype.is_complex else new, divisor)
                else:
                    new = list(map(scale, old, new))
                known.append(new if inverse else old)
                for j, vector in enumerate(new):
                    corner.store(vector, corner.at(start, j * scheme.target.vector_bytes))
                more = builder.append_basic_block()
                builder.cbranch(builder.icmp_signed("<", WORD(i + 1), rows), more, done)
                builder.position_at_end(more)
            builder.branch(done)
            builder.position_at_end(done)

        return Call(types.none, (tile, word, word, word, types.boolean, word, word, word, word), emit)

    return finish
