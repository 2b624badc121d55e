"""Kernels that visit each element of a tensor once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numba import types

from pyblas.core.dtypes import DType
from pyblas.cuda.epilogue import Epilogue, finisher
from pyblas.cuda.kernel import Kernel, Strided, shape_type, strided_type
from pyblas.cuda.ptx.memory import GLOBAL, reader, writer
from pyblas.cuda.reductions import offset_of_row
from pyblas.cuda.toolchain import cuda, device_function
from pyblas.jit.function import Code


@device_function
def _element(x: Strided, shape: Any, index: int) -> int:
    return x.address + offset_of_row(shape + (1,), x.strides + (0,), index)


@dataclass(frozen=True)
class Update(Kernel):
    """`kernel((alpha, beta, conj), x, y, shape, size)`: y = alpha * x + beta * y by the output rule."""

    x: DType
    y: DType
    ndim: int
    aligned: bool

    @property
    def parameters(self) -> Sequence[types.Type]:
        strided = strided_type(self.ndim)
        return Epilogue(self.x, self.y, self.aligned).parameters, strided, strided, shape_type(self.ndim), types.int64

    def define(self) -> Code:
        read, zero = reader(self.x, GLOBAL, self.aligned), self.x.scalar(0)
        finish = finisher(Epilogue(self.x, self.y, self.aligned))

        def update(parameters: Any, x: Strided, y: Strided, shape: Any, size: int) -> None:
            for index in range(cuda.grid(1), size, cuda.gridsize(1)):
                value = read(_element(x, shape, index)) if parameters[0] != 0 else zero
                finish(parameters, value, _element(y, shape, index), 0, 0)

        return update


@dataclass(frozen=True)
class Fill(Kernel):
    """`kernel(x, value, shape, size)`"""

    x: DType
    ndim: int
    aligned: bool

    @property
    def parameters(self) -> Sequence[types.Type]:
        return strided_type(self.ndim), self.x.numba, shape_type(self.ndim), types.int64

    def define(self) -> Code:
        write = writer(self.x, GLOBAL, self.aligned)

        def fill(x: Strided, value: Any, shape: Any, size: int) -> None:
            for index in range(cuda.grid(1), size, cuda.gridsize(1)):
                write(_element(x, shape, index), value)

        return fill
