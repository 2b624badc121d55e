"""Whether views share memory."""

from pyblas.core.views import Matrix, Tensor, elements
from pyblas.jit.function import jit, outlined


@jit
def _gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return a


@jit
def _bounds(x: Tensor, below: int) -> tuple[int, int]:
    """The lowest address of `x`, and the bytes spanned by its axes with strides under `below`."""
    low, span = x.address, x.dtype.itemsize
    for axis in range(len(x.shape)):
        reach = (x.shape[axis] - 1) * x.strides[axis]
        low += min(reach, 0)
        if abs(x.strides[axis]) < below:
            span += abs(reach)
    return low, span


@jit
def _period(x: Tensor, least: int) -> int:
    """The largest number that divides every stride of `least` and up."""
    period = 0
    for axis in range(len(x.shape)):
        if x.shape[axis] > 1 and abs(x.strides[axis]) >= least:
            period = _gcd(period, abs(x.strides[axis]))
    return period


@outlined
def _interleave(x: Tensor, y: Tensor) -> bool:
    """Whether, modulo some period, each of `x` and `y` lies in a window that the other avoids.

    Blocks of one matrix do, with its row pitch as the period; so do x[::2] and x[1::2].
    """
    for stride in x.strides + y.strides:
        least = abs(stride)
        period = _gcd(_period(x, least), _period(y, least))
        (x_low, x_span), (y_low, y_span) = _bounds(x, least), _bounds(y, least)
        if period and x_span <= (y_low - x_low) % period <= period - y_span:
            return True
    return False


EVERY_STRIDE = (1 << 63) - 1


@jit
def may_overlap(x: Tensor, y: Tensor) -> bool:
    """False only if two non-empty tensors are sure to share no byte."""
    (x_low, x_span), (y_low, y_span) = _bounds(x, EVERY_STRIDE), _bounds(y, EVERY_STRIDE)
    return x_low < y_low + y_span and y_low < x_low + x_span and not _interleave(x, y)


@jit
def may_share(x: Matrix, y: Matrix) -> bool:
    return may_overlap(elements(x), elements(y))


@jit
def are_independent(x: Matrix, y: Matrix, writes_x: bool) -> bool:
    """Whether a level 1 routine may take the elements of two columns in any order. An x that it only reads is safe."""
    return y.row_stride != 0 and not (writes_x and (x.row_stride == 0 or may_share(x, y)))


@jit
def _is_nested(x: Tensor) -> bool:
    """Whether each axis steps over all the finer ones, as in any slice of a dense array."""
    nested = True
    for axis in range(len(x.shape)):
        stride, span = abs(x.strides[axis]), x.dtype.itemsize
        for other in range(len(x.shape)):
            if other != axis and abs(x.strides[other]) <= stride:
                span += (x.shape[other] - 1) * abs(x.strides[other])
        if x.shape[axis] == 0:
            return True
        nested &= x.shape[axis] == 1 or stride >= span
    return nested


@outlined
def _collides(x: Tensor) -> bool:
    """Search for a step along the axes, other than none, that moves by less than one element."""
    longest, steps = 0, 1
    for axis in range(len(x.shape)):
        if x.shape[axis] > 1 and abs(x.strides[axis]) < x.dtype.itemsize:
            return True
        if x.shape[axis] > x.shape[longest]:
            longest = axis
        steps *= 2 * x.shape[axis] - 1
    steps //= 2 * x.shape[longest] - 1
    stride = abs(x.strides[longest])
    for step in range(steps // 2):  # the other half are the opposites of these
        distance, digits = 0, step
        for axis in range(len(x.shape)):
            if axis != longest:
                choices = 2 * x.shape[axis] - 1
                distance += (digits % choices - (x.shape[axis] - 1)) * x.strides[axis]
                digits //= choices
        back = min((abs(distance) + stride // 2) // stride, x.shape[longest] - 1)
        if abs(abs(distance) - back * stride) < x.dtype.itemsize:
            return True
    return False


@jit
def overlaps_itself(x: Tensor) -> bool:
    return not _is_nested(x) and _collides(x)
