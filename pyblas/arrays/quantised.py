"""The quantised product."""

from typing import Annotated, Any

import numpy

from pyblas.arrays.arguments import Factor, InputMatrix, OutputMatrix, Trans, Value, checked_output, factor, operand
from pyblas.core.checks import require_conformable
from pyblas.core.dtypes import FLOAT32, INT8, UINT8, DType
from pyblas.core.views import Array, Spec, as_matrix
from pyblas.jit.errors import Refusal
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import quantised
from pyblas.ops.device import allocate
from pyblas.routines.operands import PerLine
from pyblas.routines.parameters import ElementType

OUTPUTS = FLOAT32, INT8, UINT8
Reals = Annotated[Any, PerLine()]
Integers = Annotated[Any, PerLine(is_whole=True)]
OutputType = Annotated[Any, ElementType(options=OUTPUTS)]


@generic
def _output(a: Spec, b: Spec, c: Spec | None, dtype: DType, shape: Any) -> Code:
    if not (a.dtype.is_8bit and b.dtype.is_8bit):
        raise Refusal(TypeError, f"a and b must have dtype int8 or uint8, not {a.dtype} and {b.dtype}")
    if c is None:
        return lambda a, b, c, dtype, shape: allocate(a.device, dtype, shape, False, "c")
    if c.dtype.native not in OUTPUTS:
        raise Refusal(TypeError, f"c must have dtype float32, int8 or uint8, not {c.dtype}")
    if dtype not in (FLOAT32, c.dtype.native):
        raise Refusal(TypeError, f"dtype is {dtype}, but c has dtype {c.dtype}")
    return lambda a, b, c, dtype, shape: checked_output(c, shape)


@jit
def qgemm(
    a: InputMatrix,
    b: Factor,
    c: OutputMatrix = None,
    scale_a: Reals = 1,
    scale_b: Reals = 1,
    zero_a: Integers = 0,
    zero_b: Integers = 0,
    bias: Reals = None,
    trans_a: Trans = False,
    trans_b: Trans = False,
    dtype: OutputType = numpy.float32,
    zero_c: Value = 0,
) -> Array:
    """Return c = scale_a * scale_b * ((op(a) - zero_a) @ (op(b) - zero_b)) + bias, for 8-bit a and b.

    The product is exact. The rest is in float32, from left to right and not fused. A scale or a zero
    point is a scalar, or has one value per row (`_a`) or column (`_b`) of the result; `bias` goes by
    column. The result has the dtype of c, or else `dtype`: float32, int8 or uint8. An 8-bit result has
    `zero_c` added, and is then rounded to the nearest integer, with ties to even, and saturated.

    Raises ValueError for shapes or lengths that do not match, a zero point that its dtype cannot hold,
    or a c that cannot be written; and TypeError for an unsupported dtype.

    >>> qgemm(numpy.uint8([[130, 131]]), numpy.int8([[1, 2], [3, 4]]), zero_a=128, scale_b=[0.5, 2], bias=[0, 1])
    array([[ 5.5, 33. ]], dtype=float32)
    """
    left, right = operand(a, trans_a), factor(b, trans_b)
    require_conformable(left, right)
    out: Array = _output(a, b, c, dtype, (left.rows, right.cols))
    quantised.qgemm(a.device, left, right, as_matrix(out), scale_a, scale_b, zero_a, zero_b, bias, zero_c)
    return out
