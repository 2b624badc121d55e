"""Routines that treat arrays as runs of elements."""

from typing import Any

from pyblas.arrays.arguments import (
    Flag,
    Input,
    LiteralFlag,
    Output,
    Target,
    Value,
    batch_shape,
    check_output_rank,
    check_output_type,
    checked_output,
    require_target,
)
from pyblas.core.dtypes import INT64, output_types
from pyblas.core.events import report_work
from pyblas.core.scalars import scalar
from pyblas.core.views import Array, Spec, Tensor, as_matrix, as_tensor, op, size
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import filling, products
from pyblas.ops.device import allocate


@generic
def _dot(x: Spec, y: Spec, out: Spec | None, conj: Any, keepdims: Any) -> Code:
    dtype = INT64 if x.dtype.is_8bit and y.dtype.is_8bit else output_types(x.dtype, y.dtype)[0]
    ndim = max(x.ndim, y.ndim) - (keepdims is None)
    if out is not None:
        check_output_type(x.dtype, y.dtype, out.dtype)
        check_output_rank(out, ndim)
        output: Code = jit(lambda out, shape, device: checked_output(out, shape))
    elif ndim:
        output = jit(lambda out, shape, device: allocate(device, dtype, shape, False, "out"))
    else:
        return lambda x, y, out, conj, _: products.dot(x.device, op(as_matrix(x), False, conj), as_matrix(y), dtype)
    trimmed: Code = jit(lambda shape: shape[:-1]) if keepdims is None else jit(lambda shape: shape)
    padding = (0,) * (keepdims is None)

    def batch(x: Array, y: Array, out: Array | None, conj: bool, keepdims: Any) -> Array:
        shape = batch_shape(x, y, 1)
        result: Array = output(out, trimmed(shape), x.device)
        sums = Tensor(result.dtype, result.address, shape, result.strides + padding)
        products.dots(x.device, as_tensor(x), as_tensor(y), conj, sums)
        return result

    return batch


@jit
def dot(x: Input, y: Input, out: Output = None, conj: Flag = False, keepdims: LiteralFlag = False) -> Any:
    """Return the sums of x * y over the last axis. The other axes broadcast.

    With `conj`, x is conjugated. With `keepdims`, the last axis stays, with a length of 1. Two
    vectors give a Python scalar on the host and a 0-d array on a GPU. 8-bit inputs give int64.

    Raises ValueError for shapes that do not match, and TypeError for an unsupported dtype.

    >>> dot([[1, 2], [3, 4]], [10, 1])
    array([12, 34])
    """
    require(
        x.shape[-1:] == y.shape[-1:], "the last axes of x, of shape {}, and y, of shape {}, differ", x.shape, y.shape
    )
    return _dot(x, y, out, conj != 0, keepdims)


@jit
def fill(x: Target, value: Value) -> Array:
    """Set every element of x to `value`, and return x.

    Raises ValueError if x cannot be written, or holds integers of which `value` is not one.

    >>> fill(numpy.empty(2), 7)
    array([7., 7.])
    """
    require_target(x)
    report_work("fill", x.dtype, 0, (size(x.shape),))
    filling.fill(x.device, as_tensor(x), scalar(value, x.dtype))
    return x
