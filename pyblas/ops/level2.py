"""Level 2 on `Stored` matrices. Large full triangles are solved in blocks, most of which go to gemv."""

from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.events import report_work
from pyblas.core.overlap import may_share
from pyblas.core.scalars import Number, scalar
from pyblas.core.storage import FULL, GENERAL, TRIANGULAR, UNIT, Stored, solve_step, triangle
from pyblas.core.views import Matrix, Spec, block, ceil_div, conjugated, elements, op
from pyblas.jit.deferred import deferred
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported
from pyblas.ops import device as kernels
from pyblas.ops.copies import contiguous_vector, usable_matrix, write_back


@jit
def _in_dtype(device: Any, a: Stored, dtype: DType) -> Stored:
    """Only a full matrix may need converting."""
    return Stored(usable_matrix(device, a.memory, dtype, False), a.form, a.rows, a.cols, a.below, a.above, a.flipped)


@jit
def _corner(side: int, lines: int) -> float:
    """The elements in the first so many lines of a triangle, the longest first."""
    count = max(min(side, lines), 0)
    return count * (side - (count - 1) / 2)


@jit
def _report(a: Stored, passes: int) -> None:
    """Each stored element takes part in so many multiply-adds."""
    missing = _corner(a.rows - 1 - a.below, a.cols) + _corner(a.cols - 1 - a.above, a.rows)
    share = 1 - missing / max(float(a.rows) * a.cols, 1.0)
    report_work("columns", a.memory.dtype, 2 * passes * share, (a.cols, a.rows) if a.flipped else (a.rows, a.cols))


@exported
@generic
def multiply(device: Any, alpha: Any, a: Spec, kind: Any, x: Spec, beta: Any, y: Spec) -> Code:
    """y = alpha * a @ x + beta * y, for an a that is general or symmetric or Hermitian."""
    dtype = y.dtype.native
    zero = dtype.scalar(0)

    def run(device: Any, alpha: Number, a: Stored, kind: int, x: Matrix, beta: Number, y: Matrix) -> None:
        factor, keep = scalar(alpha, dtype), scalar(beta, dtype)
        _report(a, 1 if kind == GENERAL else 2)
        if y.rows == 0:
            return
        matrix, vector = _in_dtype(device, a, dtype), contiguous_vector(device, x, dtype, may_share(x, y))
        work = contiguous_vector(device, y, dtype, may_share(a.memory, y))
        if keep == 0:
            kernels.fill(device, elements(work), zero)
        elif keep != 1:
            kernels.scal(device, keep, work, work)
        if factor != 0 and x.rows:
            kernels.add_product(device, factor, matrix, kind, vector.address, work.address)
        write_back(device, work, y)

    return run


@exported
@jit
def _add_gemv(device: Any, alpha: Any, a: Matrix, x: Matrix, beta: Any, y: Matrix) -> None:
    kernels.gemv(device, alpha, a, x, beta, y)


_gemv = deferred(_add_gemv)


@exported
@generic
def triangular(device: Any, a: Spec, unit: Any, inverse: Any, x: Spec, out: Spec) -> Code:
    """out = a @ x, or inv(a) @ x."""
    dtype = out.dtype.native
    one, zero, itemsize = dtype.scalar(1), dtype.scalar(0), dtype.itemsize

    @jit
    def solve_in_blocks(device: Any, a: Stored, unit: bool, x: Matrix) -> None:
        matrix, lower = op(a.memory, a.flipped, False), (a.below > 0) != a.flipped
        side = kernels.block_sizes(device, matrix).vector
        for index in range(ceil_div(a.rows, side)):
            start, count, source, sources, target, targets = solve_step(a.rows, side, index, lower)
            diagonal = triangle(block(matrix, start, start, count, count), lower)
            kernels.solve(device, diagonal, unit, x.address + start * itemsize)
            if targets:
                rest, known = block(matrix, target, source, targets, sources), block(x, source, 0, sources, 1)
                _gemv(device, -one, rest, known, one, block(x, target, 0, targets, 1))

    def run(device: Any, a: Stored, unit: bool, inverse: bool, x: Matrix, out: Matrix) -> None:
        _report(a, 1)
        if out.rows == 0:
            return
        matrix, overlaps = _in_dtype(device, a, dtype), may_share(a.memory, out)
        in_place = x.address == out.address and x.row_stride == out.row_stride
        known = contiguous_vector(device, x, dtype, inverse and (overlaps or not in_place))
        work = known
        if not inverse:
            work = kernels.scratch(device, dtype, out.rows, 1)
            kernels.fill(device, elements(work), zero)
            kernels.add_product(device, one, matrix, UNIT if unit else TRIANGULAR, known.address, work.address)
        elif a.form == FULL and a.rows > 2 * kernels.block_sizes(device, a.memory).vector:
            solve_in_blocks(device, matrix, unit, work)
        else:
            kernels.solve(device, matrix, unit, work.address)
        write_back(device, work, out)

    return run


@exported
@generic
def rank_update(device: Any, alpha: Any, x: Spec, y: Spec, a: Spec, *_: Any) -> Code:
    """`rank_update(device, alpha, x, y, a, twice, hermitian)`: add alpha * x @ y.T, or y.H if `hermitian`.

    With `twice`, its transpose (or its adjoint) is added too.
    """
    dtype = a.dtype.native

    def run(device: Any, alpha: Number, x: Matrix, y: Matrix, a: Stored, twice: bool, hermitian: bool) -> None:
        factor = scalar(alpha, dtype)
        _report(a, 2 if twice else 1)
        if factor != 0 and x.rows and y.rows:
            u = contiguous_vector(device, x, dtype, may_share(x, a.memory))
            v = contiguous_vector(device, y, dtype, may_share(y, a.memory))
            kernels.add_outer(device, factor, u, conjugated(v, hermitian), a, twice, hermitian)

    return run
