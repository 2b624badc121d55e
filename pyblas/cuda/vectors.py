"""The choice of kernels for gemv, dot and elementwise work."""

from functools import reduce
from math import prod
from operator import or_
from typing import Any

from pyblas.core.dtypes import DType, scale_type, total_type
from pyblas.core.views import (
    Array,
    Matrix,
    Tensor,
    as_matrix,
    as_tensor,
    ceil_div,
    dense_strides,
    elements,
    transposed,
)
from pyblas.cuda.elementwise import Fill, Update
from pyblas.cuda.gemm.product import runs_across
from pyblas.cuda.kernel import WARP, are_aligned, view
from pyblas.cuda.ptx.memory import CHUNK
from pyblas.cuda.queue import Queue
from pyblas.cuda.reductions import THREADS, ColumnSums, InnerProducts

BLOCKS_TO_FILL = 32  # per multiprocessor: several waves, so that the last one matters little
LEAST_LOADS = 16  # per thread, to outweigh the gathering of its total
BLOCKS_TO_START = 2  # per multiprocessor, before a thread of a row gets more loads
MOST_BLOCKS = 1 << 20


def _has_chunks(x: Tensor) -> bool:
    """Whether every run along the last axis is contiguous, and starts at a whole chunk."""
    strides = [stride for extent, stride in zip(x.shape[:-1], x.strides, strict=False) if extent > 1]
    return x.strides[-1] == x.dtype.itemsize and reduce(or_, strides, x.address) % CHUNK == 0


def _finest_last(y: Tensor, *others: Tensor) -> list[Tensor]:
    """The tensors with their axes in the order of y's memory."""
    axes = sorted(range(len(y.shape)), key=lambda axis: (y.shape[axis] > 1, -abs(y.strides[axis])))
    shape = tuple(y.shape[axis] for axis in axes)
    return [Tensor(x.dtype, x.address, shape, tuple(x.strides[axis] for axis in axes)) for x in (y, *others)]


def _strided(x: Tensor) -> tuple[int, tuple[int, ...]]:
    return x.address, x.strides


class Vectors(Queue):
    def gemv(self, alpha: Any, a: Matrix, x: Matrix, beta: Any, y: Matrix) -> None:
        opposite = a.dtype.is_complex and a.conj != x.conj
        if runs_across(a) or a.rows < WARP // 2:
            repeated = Tensor(x.dtype, x.address, (a.rows, a.cols), (0, x.row_stride))
            return self._inner_products(alpha, elements(a), repeated, (a.conj, opposite), beta, elements(y))
        chunked = _has_chunks(elements(transposed(a))) and a.rows * a.dtype.itemsize % CHUNK == 0
        aligned = are_aligned(a, x, y)
        kernel = ColumnSums(a.dtype, x.dtype, y.dtype, opposite, aligned, chunked)
        tiles = ceil_div(a.rows, kernel.rows)
        # Each split costs a column of totals, so there are fewer than a dot product would have.
        each = 4 if a.dtype.is_8bit else 8
        splits, length = self._cut(a.cols, tiles, LEAST_LOADS * THREADS // WARP, each)
        if splits == 1:
            return self.launch(kernel, tiles, alpha, view(a), view(x), beta, view(y), length)
        totals, one, zero = self._totals(a.dtype, (a.rows, splits))
        kernel = ColumnSums(a.dtype, x.dtype, totals.dtype, opposite, aligned, chunked)
        self.launch(kernel, tiles * splits, one, view(a), view(x), zero, view(as_matrix(totals)), length)
        return self._add_up(alpha, totals, beta, elements(y))

    def dots(self, x: Tensor, y: Tensor, conj: bool, out: Tensor) -> None:
        scale, conj = scale_type(out.dtype).scalar, conj and x.dtype.is_complex
        self._inner_products(scale(1), x, y, (conj, conj), scale(0), out)

    def dot(self, x: Matrix, y: Matrix, dtype: DType) -> Array:
        result = self.allocate(dtype, (), False, "the result")
        if x.rows:
            scale, conj = scale_type(dtype).scalar, (x.conj, dtype.is_complex and x.conj != y.conj)
            u, v = (Tensor(z.dtype, z.address, (z.rows,), (z.row_stride,)) for z in (x, y))
            self._inner_products(scale(1), u, v, conj, scale(0), as_tensor(result))
        else:
            self.fill(as_tensor(result), dtype.scalar(0))
        return result

    def update(self, alpha: Any, x: Tensor, beta: Any, y: Tensor, conj: bool = False) -> None:
        y, x = _finest_last(y, x)
        kernel, size = Update(x.dtype, y.dtype, len(y.shape), are_aligned(x, y)), prod(y.shape)
        self.launch(kernel, self._blocks(size), (alpha, beta, conj), _strided(x), _strided(y), y.shape, size)

    def fill(self, x: Tensor, value: Any) -> None:
        (x,), size = _finest_last(x), prod(x.shape)
        self.launch(Fill(x.dtype, len(x.shape), are_aligned(x)), self._blocks(size), _strided(x), value, x.shape, size)

    def _blocks(self, size: int) -> int:
        return min(ceil_div(size, 8 * THREADS), MOST_BLOCKS)

    def _cut(self, terms: int, blocks: int, least: int, each: int) -> tuple[int, int]:
        """The number and length of splits of so many `blocks` that give `each` multiprocessor that many."""
        wanted = max(1, each * self.card.multiprocessors // blocks) if self.room else 1
        length = ceil_div(terms, wanted * least) * least
        return ceil_div(terms, length), length

    def _width(self, rows: int, loads: int) -> int:
        """The threads that share a row. Each gets 8 loads at least, and up to 32 while the card stays full."""
        filling = BLOCKS_TO_START * THREADS * self.card.multiprocessors // rows
        width = min(loads // 8, max(loads // 32, filling, WARP), THREADS)
        return 1 << max(width, 1).bit_length() - 1

    def _totals(self, factor: DType, shape: tuple[int, ...]) -> tuple[Tensor, Any, Any]:
        """Room for the totals of each split in turn, and the alpha and beta that store them as they are."""
        total = total_type(factor)
        address, strides = self.workspace(prod(shape) * total.itemsize), dense_strides(shape, total.itemsize, True)
        return Tensor(total, address, shape, strides), total.scalar(1), total.scalar(0)

    def _add_up(self, alpha: Any, totals: Tensor, beta: Any, out: Tensor) -> None:
        self._inner_products(alpha, totals, totals, (False, False), beta, out, sums_only=True)

    def _inner_products(
        self, alpha: Any, a: Tensor, x: Tensor, conj: tuple[bool, bool], beta: Any, out: Tensor, sums_only: bool = False
    ) -> None:
        """`conj` tells whether a is conjugated, and whether just one of a and x is."""
        rows, terms = prod(a.shape[:-1]), a.shape[-1]
        chunked = not sums_only and _has_chunks(a) and _has_chunks(x)
        count = CHUNK // a.dtype.itemsize if chunked else 1
        width, splits, length = self._width(rows, terms // count), 1, terms
        if width == THREADS and not sums_only:
            splits, length = self._cut(terms, rows, LEAST_LOADS * THREADS * count, BLOCKS_TO_FILL)
        first = alpha, beta, out
        if splits > 1:
            totals, one, zero = self._totals(a.dtype, (*a.shape[:-1], splits))
            first = one, zero, totals
        scale, keep, target = first
        aligned = are_aligned(a, x, target)
        kernel = InnerProducts(a.dtype, x.dtype, target.dtype, conj[1], aligned, chunked, len(a.shape), sums_only)
        operands = scale, _strided(a), _strided(x), int(conj[0]), keep, _strided(target)
        self.launch(kernel, ceil_div(rows * splits * width, THREADS), *operands, a.shape, rows, splits, length, width)
        if splits > 1:
            self._add_up(alpha, target, beta, out)
