"""Where each column of a full, banded or packed matrix lies."""

from typing import NamedTuple

from pyblas.core.views import Matrix, conjugated, transposed
from pyblas.jit.function import describe, jit

FULL, BANDED, PACKED = range(3)
# What the stored elements stand for. All but the first are one triangle.
GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR, UNIT = range(5)


class Stored(NamedTuple):
    """A `rows` x `cols` matrix with so many diagonals `below` and `above`; or, if `flipped`, its transpose."""

    memory: Matrix
    form: int
    rows: int
    cols: int
    below: int
    above: int
    flipped: bool


describe.register(Stored, lambda a: describe(a.memory))


@jit
def is_mirrored(kind: int) -> bool:
    """Whether the stored triangle stands for the other one too."""
    return (kind == SYMMETRIC) | (kind == HERMITIAN)


@jit
def full(a: Matrix, below: int, above: int) -> Stored:
    if abs(a.col_stride) < abs(a.row_stride) and a.cols > 1:
        return Stored(transposed(a), FULL, a.cols, a.rows, above, below, True)
    return Stored(a, FULL, a.rows, a.cols, below, above, False)


@jit
def triangle(a: Matrix, lower: bool) -> Stored:
    return full(a, a.rows if lower else 0, 0 if lower else a.cols)


@jit
def one_sided(memory: Matrix, form: int, n: int, k: int, lower: bool) -> Stored:
    """A column-major triangle of k diagonals besides the main one."""
    return Stored(memory, form, n, n, k if lower else 0, 0 if lower else k, False)


@jit
def stored_op(a: Stored, transpose: bool, conjugate: bool) -> Stored:
    return Stored(conjugated(a.memory, conjugate), a.form, a.rows, a.cols, a.below, a.above, a.flipped != transpose)


@jit
def column_steps(a: Stored) -> tuple[int, int, int]:
    """(origin, step, growth): row 0 of column j is, or would be, at origin + j * step + j * (j + 1) / 2 * growth."""
    address, down, across = a.memory.address, a.memory.row_stride, a.memory.col_stride
    if a.form == PACKED:
        return (address, a.rows * down, -down) if a.below else (address, 0, down)
    return (address + a.above * down, across - down, 0) if a.form == BANDED else (address, across, 0)


@jit
def column(a: Stored, j: int, start: int, stop: int) -> Matrix:
    """Rows `start` to `stop` of column j, which must be stored."""
    (origin, step, growth), memory = column_steps(a), a.memory
    address = origin + j * step + (j * (j + 1) >> 1) * growth + start * memory.row_stride
    return Matrix(memory.dtype, address, stop - start, 1, memory.row_stride, 0, memory.conj)


@jit
def stored_rows(a: Stored, j: int, with_diagonal: bool) -> tuple[int, int]:
    """The start and stop of column j. The diagonal can be left out of a triangle only."""
    start, stop = max(j - a.above, 0), min(j + a.below + 1, a.rows)
    if with_diagonal:
        return start, stop
    return (j + 1, stop) if a.below else (start, j)


class Blocks(NamedTuple):
    """The sides of the blocks that suit a device's kernels."""

    vector: int  # on the diagonal, in trsv
    square: int  # on the diagonal of c, in gemmt
    panel: int  # on the diagonal, in symm


class Step(NamedTuple):
    """One step of a blocked triangular solve: a diagonal block, then the update of `targets` from `sources`."""

    start: int
    size: int
    source: int
    sources: int
    target: int
    targets: int


@jit
def solve_step(n: int, size: int, index: int, lower: bool) -> Step:
    """The steps of the recursion that halves a triangle, in order. Their updates tile all the rest of it."""
    start, end = index * size, min((index + 1) * size, n)
    sources = ((index + 1) & -(index + 1)) * size
    targets = min(sources, n - end)
    if lower:
        return Step(start, end - start, end - sources, sources, end, targets)
    return Step(n - end, end - start, n - end, sources, n - end - targets, targets)


@jit
def packed_length(n: int) -> int:
    """The elements in a triangle; or, where that could overflow, more than any array has."""
    return n * (n + 1) // 2 if n < 1 << 31 else 1 << 62
