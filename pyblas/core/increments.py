"""Vectors as the BLAS standard gives them: a buffer, an offset, a count and an increment."""

from pyblas.core.checks import require_offset
from pyblas.core.views import Matrix
from pyblas.jit.errors import require
from pyblas.jit.function import jit


@jit
def spans(length: int, count: int, step: int, last: int) -> bool:
    """Whether `count` runs, `step` apart, fit in `length` if the last one takes `last`. It cannot overflow."""
    if last > length:
        return False
    if count | step < 1 << 31:  # spares small calls a division
        return (count - 1) * step <= length - last
    return step == 0 or count - 1 <= (length - last) // step


@jit
def strided(buffer: Matrix, name: str, count: int, offset: int, increment: int) -> Matrix:
    """`count` elements of a column, from `offset` on. With a negative increment, the last comes first."""
    require_offset(name, offset)
    step = abs(increment) if count > 1 else 0
    fits = count == 0 or (step >= 0 and spans(buffer.rows - offset, count, step, 1))
    message = "{} has {} elements, too few for {} of them with off{} = {} and inc{} = {}"
    require(fits, message, name, buffer.rows, count, name, offset, name, increment)
    first, stride = offset, step * buffer.row_stride
    if increment < 0:
        first, stride = offset + (count - 1) * step, -stride
    return Matrix(buffer.dtype, buffer.address + first * buffer.row_stride, count, 1, stride, 0, False)
