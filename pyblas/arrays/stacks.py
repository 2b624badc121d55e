"""Products of stacks of matrices."""

from typing import Any

from pyblas.arrays.arguments import Factors, Input, Output, batch_shape, check_output_rank, product_output
from pyblas.core.dtypes import output_types
from pyblas.core.scalars import constant
from pyblas.core.views import Array, Spec, Tensor, as_matrix
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import batches, products

_same: Code = jit(lambda items, filler: items)
_as_column: Code = jit(lambda items, filler: items + (filler,))
_as_row: Code = jit(lambda items, filler: items[:-1] + (filler,) + items[-1:])


def _viewer(first: Code, second: Code) -> Code:
    """`view(x)`: an `Array` with the axes of length 1 that these two functions insert."""
    return jit(lambda x: Tensor(x.dtype, x.address, second(first(x.shape, 1), 1), second(first(x.strides, 0), 0)))


@generic
def _matmul(a: Spec, b: Spec, out: Spec | None) -> Code:
    has_rows, has_cols, stacked = int(a.ndim > 1), int(b.ndim > 1), max(a.ndim, b.ndim) > 2
    if out is not None:
        check_output_rank(out, max(a.ndim, b.ndim, 2) - 2 + has_rows + has_cols)
    elif not has_rows and not has_cols:
        dtype = output_types(a.dtype, b.dtype)[0]

        def inner(a: Array, b: Array, out: None) -> Any:
            products.check_range(a, b, Tensor(dtype, 0, (1,), (0,)), 1.0, a.shape[0])
            return products.dot(a.device, as_matrix(a), as_matrix(b), dtype)

        return inner
    row, column = _same if has_rows else _as_row, _same if has_cols else _as_column
    view_a, view_b, view_out = _viewer(_same, row), _viewer(column, _same), _viewer(column, row)
    rows: Code = jit(lambda a: a.shape[-2:-1]) if has_rows else jit(lambda a: ())
    cols: Code = jit(lambda b: b.shape[-1:]) if has_cols else jit(lambda b: ())

    def single(a: Array, b: Array, out: Array | None) -> Array:
        one, zero = constant(1, "alpha"), constant(0, "beta")
        result: Array = product_output(a, b, out, "out", rows(a) + cols(b), zero)
        products.gemm(a.device, one, as_matrix(view_a(a)), as_matrix(view_b(b)), zero, as_matrix(view_out(result)))
        return result

    def stack(a: Array, b: Array, out: Array | None) -> Array:
        one, zero = constant(1, "alpha"), constant(0, "beta")
        result: Array = product_output(a, b, out, "out", batch_shape(a, b, 2)[:-2] + rows(a) + cols(b), zero)
        batches.matmul(a.device, one, view_a(a), view_b(b), zero, view_out(result), (False, False))
        return result

    return stack if stacked else single


@jit
def matmul(a: Input, b: Factors, out: Output = None) -> Any:
    """Return a @ b, with the shapes and broadcasting of `numpy.matmul` and the dtypes of `gemm`.

    The last two axes hold the matrices. A vector is a row on the left and a column on the right. Two
    vectors give a Python scalar on the host and a 0-d array on a GPU. b may come from `pack`.

    Raises ValueError for shapes that do not match, or an out that cannot be written; and TypeError
    for an unsupported dtype.

    >>> matmul([[[1, 2]], [[3, 4]]], [10, 1])
    array([[12],
           [34]])
    """
    message = "a has shape {} and b has shape {}; the columns of one must match the rows of the other"
    require(a.shape[-1:] == b.shape[-2:][:1], message, a.shape, b.shape)
    return _matmul(a, b, out)
