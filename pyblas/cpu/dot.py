"""Inner products, one or a batch of them."""

from typing import Any

from pyblas.core.dtypes import scale_type, total_type
from pyblas.core.rounding import output_rule
from pyblas.core.rules import DIALECT
from pyblas.core.views import Matrix, Spec, Tensor, block, ceil_div, row_offset, size
from pyblas.cpu.elements import store
from pyblas.cpu.inner import inner_product
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import BYTES_PER_THREAD, contiguous, in_splits, run_length
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported_as_written


@exported_as_written
@generic
def dot(x: Spec, y: Spec) -> Code:
    """The sum of the products of two columns, in the type of totals."""
    product = inner_product(x.dtype, y.dtype)
    cast, run = total_type(x.dtype).scalar, run_length(x.dtype)

    @outlined
    def serial(x: Matrix, y: Matrix) -> Any:
        result = cast(0)
        for p in range(0, x.rows, run):
            u, v = block(x, p, 0, run, 1), block(y, p, 0, run, 1)
            result = cast(result + product(contiguous(u, 0), x.conj, contiguous(v, 1), y.conj, u.rows))
        return result

    return in_splits(serial, x.dtype, total_type(x.dtype))


@jit
def _run(x: Tensor, index: int, conj: bool) -> Matrix:
    address = x.address + row_offset(x.shape, x.strides, index)
    return Matrix(x.dtype, address, x.shape[-1], 1, x.strides[-1], 0, conj)


@exported_as_written
@generic
def dots(x: Spec, y: Spec, conj: Any, out: Spec) -> Code:
    """Inner products along the last axis. `out` has the shape of x and y, but for a last axis of 1."""
    rule, scale = output_rule(total_type(x.dtype), out.dtype, DIALECT), scale_type(out.dtype).scalar

    @jit
    def share(tasks: Tasks, x: Tensor, y: Tensor, conj: bool, out: Tensor, length: int) -> None:
        for task in tasks:
            for index in range(task * length, min((task + 1) * length, size(out.shape))):
                value = rule(scale(1), dot(_run(x, index, conj), _run(y, index, False)), scale(0), scale(0))
                store(out.dtype, out.address, row_offset(out.shape, out.strides, index), value)

    def multiply(x: Tensor, y: Tensor, conj: bool, out: Tensor) -> None:
        count = size(out.shape)
        threads = threads_for(float(count) * max(x.shape[-1] * x.dtype.itemsize, 256), BYTES_PER_THREAD)
        threads = threads if count >= threads else 1  # a few long products share themselves out
        length = ceil_div(count, 4 * threads)
        run_job(share, ceil_div(count, length), threads, (x, y, conj, out, length))

    return multiply
