"""The last step of every kernel: from a sum to an element of the output."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from numba import types

from pyblas.core.dtypes import DType, scale_type
from pyblas.core.rounding import output_rule
from pyblas.cuda.ptx.arithmetic import DIALECT, zero_tuple
from pyblas.cuda.ptx.basics import tabulated
from pyblas.cuda.ptx.memory import GLOBAL, reader, vector_reader, vector_writer, writer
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

    def rule(self, late: bool = False) -> Code:
        """`rule(parameters, sum, old, row, col)`: the new value. If row and col are known only `late`, it may cache."""
        rule = output_rule(self.total, self.output, DIALECT)
        conjugated = device_function((lambda x: x.conjugate()) if self.total.is_complex else (lambda x: x))

        def apply(parameters: Any, value: Any, old: Any, row: int, col: int) -> Any:
            alpha, beta, conj = parameters
            return rule(alpha, conjugated(value) if conj else value, beta, old)

        return device_function(apply)


class Scaling(NamedTuple):
    """How a product ends: c = alpha * sum + beta * c."""

    alpha: Any
    beta: Any

    def epilogue(self, total: DType, output: DType, aligned: bool) -> Epilogue:
        return Epilogue(total, output, aligned)

    def parameters(self, conj: bool) -> tuple[Any, ...]:
        return self.alpha, self.beta, conj

    def transposed(self) -> "Scaling":
        return self

    def moved(self, i: int, j: int, p: int) -> "Scaling":
        """For the part of a product from that row, column and k on. Along k, it adds to the parts before it."""
        return Scaling(self.alpha, type(self.beta)(1)) if p else self


@cache
def finisher(epilogue: Epilogue) -> Code:
    """`finish(parameters, sum, address, row, col)`: apply the rule to one element."""
    reads, rule, zero = epilogue.reading(), epilogue.rule(), epilogue.output.scalar(0)
    read, write = (make(epilogue.output, GLOBAL, epilogue.aligned) for make in (reader, writer))

    def finish(parameters: Any, value: Any, address: int, row: int, col: int) -> None:
        write(address, rule(parameters, value, read(address) if reads(parameters) else zero, row, col))

    return device_function(finish)


@cache
def group_rule(epilogue: Epilogue, count: int, late: bool = False) -> Code:
    """`rule((parameters, sums, olds, row, col))`: the new values of so many neighbours in a row, as a tuple."""
    rule = epilogue.rule(late)

    def apply(i: int, args: Any) -> Any:
        parameters, sums, olds, row, col = args
        return rule(parameters, sums[i], olds[i], row, col + i)

    return tabulated(count, device_function(apply))


@cache
def group_finisher(epilogue: Epilogue, count: int) -> Code:
    """`finish(parameters, sums, address, row, col)`: apply the rule to so many neighbours in a row."""
    reads, rule, zeros = epilogue.reading(), group_rule(epilogue, count), zero_tuple(epilogue.output, count)
    read, write = (make(epilogue.output, count, GLOBAL, epilogue.aligned) for make in (vector_reader, vector_writer))

    def finish(parameters: Any, sums: Any, address: int, row: int, col: int) -> None:
        write(address, rule((parameters, sums, read(address) if reads(parameters) else zeros(), row, col)))

    return device_function(finish)


def factor_type(output: DType) -> Any:
    """The Numba type of alpha and beta."""
    return scale_type(output).numba
