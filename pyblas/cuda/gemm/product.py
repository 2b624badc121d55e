"""A product as the engine takes it, and what follows from its strides."""

from functools import reduce
from math import prod
from operator import or_
from typing import Any, NamedTuple

from pyblas.core.views import Matrix, block, transposed
from pyblas.cuda.gemm.tilings import Form
from pyblas.cuda.ptx.memory import CHUNK

ANY = 1 << 48  # more than any side


def runs_across(a: Matrix) -> bool:
    """Whether the neighbours of an element in memory are in its row."""
    if a.cols == 1:  # its stride may mean nothing
        return a.rows == 1 or a.col_stride == a.dtype.itemsize < abs(a.row_stride)
    return a.rows == 1 or abs(a.col_stride) <= abs(a.row_stride)


class Batch(NamedTuple):
    """The first of some matrices that are `step` bytes apart."""

    first: Matrix
    step: int = 0

    @property
    def runs(self) -> Matrix:
        """The first matrix or its transpose, whichever has its rows along memory."""
        return self.first if runs_across(self.first) else transposed(self.first)

    @property
    def alignment(self) -> int:
        """That of the starts of its runs, up to a chunk. It is 0 if its elements are not aligned."""
        runs, size = self.runs, self.first.dtype.itemsize
        bits = reduce(or_, (runs.address, runs.row_stride * (runs.rows > 1), self.step, CHUNK))
        return 0 if (bits | runs.col_stride * (runs.cols > 1)) % size else bits & -bits

    @property
    def is_contiguous(self) -> bool:
        return self.runs.col_stride == self.first.dtype.itemsize

    @property
    def form(self) -> Form:
        """Kernels come in three alignments: a chunk's, an element's and none."""
        dtype, alignment = self.first.dtype, self.alignment
        return Form(dtype, runs_across(self.first), alignment if alignment in (0, CHUNK) else dtype.itemsize)

    @property
    def has_chunks(self) -> bool:
        """Whether `cp.async` and TMA can read it. TMA takes 32-bit coordinates and 40-bit strides."""
        runs = self.runs
        length, pitch = runs.cols * runs.dtype.itemsize, runs.row_stride
        in_range = max(length, runs.rows) < 1 << 30 and length <= pitch < 1 << 40 and 0 <= self.step < 1 << 40
        return self.is_contiguous and self.alignment == CHUNK and pitch % CHUNK == 0 and in_range

    def has_groups(self, count: int) -> bool:
        """Whether each row is made of aligned groups of so many neighbours."""
        first, size = self.first, self.first.dtype.itemsize
        return (
            first.col_stride == size
            and first.cols % count == 0
            and self.alignment >= min(count * size, CHUNK)
            and runs_across(first)
        )

    def part(self, matrix: int, *bounds: int) -> "Batch":
        """A block of each matrix from that one on."""
        part = block(self.first, *bounds)
        return Batch(part._replace(address=part.address + matrix * self.step), self.step)


class Cut(NamedTuple):
    axis: int  # the batch, m, n or k
    extent: int


class Product(NamedTuple):
    """c = a @ b.T by the rule of an `ending`, for `count` matrices. The rows of a factor are its *lines*."""

    ending: Any  # a `Scaling` or a `Dequantising`
    a: Batch
    b: Batch
    c: Batch
    count: int = 1  # type: ignore[assignment]
    band: tuple[int, int] = -ANY, ANY  # only elements of c whose column less their row is within it are computed

    @property
    def is_banded(self) -> bool:
        return self.band[0] > 1 - self.c.first.rows or self.band[1] < self.c.first.cols - 1

    @property
    def sizes(self) -> tuple[int, int, int]:
        return self.a.first.rows, self.b.first.rows, self.a.first.cols

    def transposed(self) -> "Product":
        c, (low, high) = Batch(transposed(self.c.first), self.c.step), self.band
        return self._replace(
            ending=self.ending and self.ending.transposed(), a=self.b, b=self.a, c=c, band=(-high, -low)
        )

    @property
    def is_small(self) -> bool:
        """Whether it takes little more than a launch on any kernel."""
        return self.count * prod(self.sizes) <= 1 << 22 and self.sizes[2] <= 160

    @property
    def is_square(self) -> bool:
        return self.a == self.b

    def likeness(self) -> "Product":
        """A product that is the same in all that its method depends on."""
        pairs = zip((self.a, self.b, self.c), (0, CHUNK * (not self.is_square), 0), strict=True)
        a, b, c = (Batch(x.first._replace(address=x.first.address % CHUNK + apart), x.step) for x, apart in pairs)
        return self._replace(ending=None, a=a, b=b, c=c)

    def cut(self, axis: int, extent: int) -> list["Product"]:
        """The parts before and after that place."""
        parts, extents = [], [self.count, *self.sizes]
        for start, length in (0, extent), (extent, extents[axis] - extent):
            matrix, i, j, p = (start * (each == axis) for each in range(4))
            count, m, n, k = (length if each == axis else extents[each] for each in range(4))
            a, b, c = self.a.part(matrix, i, p, m, k), self.b.part(matrix, j, p, n, k), self.c.part(matrix, i, j, m, n)
            ending, (low, high) = self.ending and self.ending.moved(i, j, p), self.band
            parts.append(Product(ending, a, b, c, count, (low + i - j, high + i - j)))
        return parts
