"""The last step of every kernel: from a sum to an element of the output."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from numba import types

from pyblas.core.dtypes import DType, scale_type
from pyblas.core.rounding import output_rule
from pyblas.cuda.ptx import DIALECT, GLOBAL, reader, writer
from pyblas.cuda.toolchain import device_function
from pyblas.jit.function import Code


@dataclass(frozen=True)
class Epilogue:
    """The output rule, whose parameters are `(alpha, beta, conj)`. With `conj`, the sum is conjugated first."""

    total: DType
    output: DType
    aligned: bool  # whether every element of the output is

    @property
    def parameters(self) -> types.Type:
        return types.Tuple([factor_type(self.output), factor_type(self.output), types.int64])

    def reading(self) -> Code:
        """`reads(parameters)`: whether the old value of the output is needed."""
        return device_function(lambda parameters: parameters[1] != 0)

    def rule(self) -> Code:
        """`rule(parameters, sum, old, row, col)`: the new value."""
        rule = output_rule(self.total, self.output, DIALECT)
        conjugated = device_function((lambda x: x.conjugate()) if self.total.is_complex else (lambda x: x))

        def apply(parameters: Any, value: Any, old: Any, row: int, col: int) -> Any:
            alpha, beta, conj = parameters
            return rule(alpha, conjugated(value) if conj else value, beta, old)

        return device_function(apply)


@cache
def finisher(epilogue: Epilogue) -> Code:
    """`finish(parameters, sum, address, row, col)`: apply the rule to one element."""
    reads, rule, zero = epilogue.reading(), epilogue.rule(), epilogue.output.scalar(0)
    read, write = (make(epilogue.output, GLOBAL, epilogue.aligned) for make in (reader, writer))

    def finish(parameters: Any, value: Any, address: int, row: int, col: int) -> None:
        write(address, rule(parameters, value, read(address) if reads(parameters) else zero, row, col))

    return device_function(finish)


def factor_type(output: DType) -> Any:
    """The Numba type of alpha and beta."""
    return scale_type(output).numba
