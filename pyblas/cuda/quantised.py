"""The ending of a quantised product: zero points, scales and a bias in the epilogue."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import FLOAT32, INT32, DType
from pyblas.core.lanes import Value
from pyblas.core.quantisation import Parameter, Quantisation
from pyblas.core.rounding import quantised_rule
from pyblas.cuda.epilogue import Epilogue
from pyblas.cuda.ptx.arithmetic import DIALECT
from pyblas.cuda.ptx.basics import asm, operation
from pyblas.cuda.toolchain import device_function
from pyblas.jit.function import Code
from pyblas.jit.system import word

_LOADS = {"float32": "f32", "int8": "s8", "uint8": "u8", "int32": "s32", "int64": "s64"}


def _register(dtype: DType) -> types.Type:
    return (INT32 if dtype.is_8bit else dtype).numba


def _parameter_reader(dtype: DType, cached: bool) -> Code:
    """`read(parameter, line)`. Reads that are `cached` may be merged, and moved before the stores to c."""

    def emit(builder: ir.IRBuilder, default: Value, address: Value, offset: Value) -> Value:
        text = f"@p ld.global{'.nc' * cached}.{_LOADS[dtype.name]} $0, [t];"
        text = f"{{ .reg .pred p; .reg .b64 t; setp.ne.s64 p, $1, 0; add.s64 t, $1, $2; {text} }}"
        return asm(builder, text, address, offset, result=default, pure=cached, merged=cached)

    read = operation(_register(dtype), [_register(dtype), word, word], emit)
    return device_function(lambda x, line: read(x.value, x.address, line * x.stride))


@dataclass(frozen=True)
class QuantisedEpilogue(Epilogue):
    dtypes: tuple[DType, DType, DType]  # of a, of b, and of the sums of their lines
    shifted: bool  # whether there are zero points
    exchanged: bool  # whether the kernel computes the transpose

    @property
    def _vectors(self) -> tuple[DType, ...]:
        a, b, sums = self.dtypes
        return FLOAT32, a, sums, FLOAT32, b, sums, FLOAT32

    @property
    def parameters(self) -> types.Type:
        """Those of the rows, of the columns and the bias; then zero_c, k, and the corner of the kernel's part."""
        vectors = [types.NamedTuple([_register(dtype), word, word], Parameter) for dtype in self._vectors]
        return types.Tuple([*vectors, types.float32, word, word, word])

    def reading(self) -> Code:
        return device_function(lambda parameters: False)

    def rule(self, late: bool = False) -> Code:
        rule, shifted, exchanged = quantised_rule(self.total, self.output, DIALECT), self.shifted, self.exchanged
        real, of_a, of_b, whole = (_parameter_reader(dtype, late) for dtype in (FLOAT32, *self.dtypes))

        def apply(parameters: Any, value: Any, old: Any, down: int, across: int) -> Any:
            scale_a, zero_a, sums_a, scale_b, zero_b, sums_b, bias, zero_c, k, top, left = parameters
            i, j = (top + across, left + down) if exchanged else (top + down, left + across)
            row = real(scale_a, i), of_a(zero_a, i) if shifted else 0, whole(sums_a, i) if shifted else 0
            column = real(scale_b, j), of_b(zero_b, j) if shifted else 0, whole(sums_b, j) if shifted else 0
            return rule(value, k, row, column, real(bias, j), zero_c)

        return device_function(apply)


class Dequantising(NamedTuple):
    """The counterpart of `Scaling`."""

    q: Quantisation
    sums: tuple[Parameter, Parameter]  # of a's rows and of b's columns, if they are needed
    dtypes: tuple[DType, DType, DType]
    k: int
    top: int = 0
    left: int = 0
    exchanged: bool = False

    def epilogue(self, total: DType, output: DType, aligned: bool) -> Epilogue:
        shifted = any(each.address for each in self.sums)
        return QuantisedEpilogue(total, output, aligned, self.dtypes, shifted, self.exchanged)

    def parameters(self, conj: bool) -> tuple[Any, ...]:
        q, (of_a, of_b) = self.q, self.sums
        return q.scale_a, q.zero_a, of_a, q.scale_b, q.zero_b, of_b, q.bias, q.zero_c, self.k, self.top, self.left

    def transposed(self) -> "Dequantising":
        return self._replace(exchanged=not self.exchanged)

    def moved(self, i: int, j: int, p: int) -> "Dequantising":
        i, j = (j, i) if self.exchanged else (i, j)
        return self._replace(top=self.top + i, left=self.left + j)
