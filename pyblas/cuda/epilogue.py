"""The last step of every kernel: from a sum to an element of the output."""

from functools import cache
from typing import Any

from pyblas.core.dtypes import DType, scale_type
from pyblas.core.rounding import output_rule
from pyblas.cuda.ptx import DIALECT, GLOBAL, reader, writer
from pyblas.cuda.toolchain import device_function
from pyblas.jit.function import Code


@cache
def epilogue(total: DType, output: DType, aligned: bool) -> Code:
    """`finish(alpha, sum, conj, beta, address)`: the output rule, which reads the output only if it must."""
    rule, zero = output_rule(total, output, DIALECT), output.scalar(0)
    read, write = reader(output, GLOBAL, aligned), writer(output, GLOBAL, aligned)
    conjugated = device_function((lambda x: x.conjugate()) if total.is_complex else (lambda x: x))

    def finish(alpha: Any, value: Any, conj: int, beta: Any, address: int) -> None:
        old = read(address) if beta != 0 else zero
        write(address, rule(alpha, conjugated(value) if conj else value, beta, old))

    return device_function(finish)


def factor_type(output: DType) -> Any:
    """The Numba type of alpha and beta."""
    return scale_type(output).numba
