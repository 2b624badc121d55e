"""The parameters of a quantised product, as kernels take them."""

from typing import Any, NamedTuple

from pyblas.core.dtypes import INT8, UINT8

EXACT_DEPTH = (2**31 - 1) // 255**2  # up to this k, a product of bytes less their zero points fits in int32


class Parameter(NamedTuple):
    """One value for each line (row or column) of the result: `value`, or if `address` is not 0, a vector."""

    value: Any
    address: int
    stride: int


class Quantisation(NamedTuple):
    """Scales and the bias are float32. A zero point has the dtype of its factor. Those of a go by row."""

    scale_a: Parameter
    scale_b: Parameter
    zero_a: Parameter
    zero_b: Parameter
    bias: Parameter  # -0.0 if there is none, since adding that changes no bit
    zero_c: Any  # a float32


OUT_OF_RANGE = "{} must be from {} to {}, but its element {} is {}"
BOUNDS = {INT8: (-128, 127), UINT8: (0, 255)}
