"""Products of Dask arrays, with pyblas on each block. It needs the `dask` extra."""

from functools import partial
from typing import Any

import dask.array as da
import numpy as np

import pyblas
from pyblas.arrays.arguments import check_output_type
from pyblas.arrays.packing import Packed
from pyblas.core.dtypes import INT32, INT64, DType, named, output_types
from pyblas.core.views import Tensor
from pyblas.jit.errors import Refusal, require
from pyblas.ops.products import check_range, longest_sum

__all__ = ["matmul"]


def _multiply(a: np.ndarray, b: np.ndarray, sums: str) -> np.ndarray:
    """One partial sum. It has an axis of length 1 for k, between its rows and its columns."""
    shape = (*np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])
    return pyblas.matmul(a, b, np.empty(shape, sums))[..., np.newaxis, :]


def _add(parts: np.ndarray | list[np.ndarray], axis: tuple[int], keepdims: bool) -> np.ndarray:
    """Add partial sums without joining them first. Dask may use an input again, so none is written."""
    first, *others = parts if isinstance(parts, list) else [parts]
    total = first + others[0] if others else first
    for part in others[1:]:
        total += part
    return total if keepdims else total.squeeze(axis)


def _check_shapes(a: da.Array, b: da.Array) -> None:
    shapes = a.shape, b.shape
    require(a.ndim > 0 and b.ndim > 0, "a and b must have at least one dimension, but have shapes {} and {}", *shapes)
    message = "a has shape {} and b has shape {}; "
    require(not np.isnan(a.shape + b.shape).any(), message + "call compute_chunk_sizes() to find them", *shapes)
    require(a.shape[-1] == b.shape[-2:][0], message + "the columns of one must match the rows of the other", *shapes)
    batches = zip(a.shape[-3::-1], b.shape[-3::-1], strict=False)
    require(all(m == n or 1 in (m, n) for m, n in batches), message + "they do not broadcast", *shapes)


def _types(a: da.Array, b: da.Array, dtype: Any) -> tuple[DType, DType]:
    """Those of the partial sums and of the result. The whole of k decides, not the k of a block."""
    left, right, k = named(a.dtype.name, "a"), named(b.dtype.name, "b"), a.shape[-1]
    output = output_types(left, right)[0] if dtype is None else named(np.dtype(dtype).name, "the output")
    check_output_type(left, right, output)
    check_range(*(Tensor(each, 0, (), ()) for each in (left, right, output)), 1.0, k)
    if left.is_8bit and right.is_8bit:
        return INT32 if k <= longest_sum(left, right, INT32) else INT64, output
    return output.value, output


def matmul(a: Any, b: Any, dtype: Any = None) -> da.Array:
    """Return a @ b as a lazy Dask array, with the shapes and dtypes of `pyblas.matmul`.

    `dtype` picks another of the outputs that `gemm` allows. Partial sums keep the summing type, so
    8-bit factors give an exact result, and 16-bit floats are rounded once.

    Raises ValueError for shapes that do not match or are unknown, and for an int32 result that 8-bit
    factors could overflow; and TypeError for an unsupported dtype. Nothing has been computed by then.

    >>> matmul(numpy.int8([[100, 100]]), numpy.int8([100, 100])).compute()
    array([20000], dtype=int32)
    """
    a, b = da.asarray(a), da.asarray(np.asarray(b) if isinstance(b, Packed) else b)  # panels cannot be sliced
    try:
        _check_shapes(a, b)
        sums, output = _types(a, b, dtype)
    except Refusal as refusal:
        raise refusal.by("matmul") from None
    left, right = a if a.ndim > 1 else a[np.newaxis], b if b.ndim > 1 else b[:, np.newaxis]
    batch = tuple(f"batch {axis}" for axis in range(max(left.ndim, right.ndim) - 2))
    parts = da.blockwise(
        partial(_multiply, sums=sums.name),
        (*batch, "m", "k", "n"),
        *(left, (*batch, "m", "k")[-left.ndim :]),
        *(right, (*batch, "k", "n")[-right.ndim :]),
        adjust_chunks={"k": 1},
        meta=np.empty((0,) * (len(batch) + 3), sums.name),
        token="pyblas-matmul",
    )
    meta = np.empty((0,) * (len(batch) + 2), sums.name)
    total = da.reduction(parts, _add, _add, -2, dtype=sums.name, concatenate=False, name="pyblas-sum", meta=meta)
    if output.is_8bit:
        limits = np.iinfo(output.name)
        total = da.clip(total, limits.min, limits.max)
    return total.astype(output.name).squeeze((-2,) * (a.ndim == 1) + (-1,) * (b.ndim == 1))
