"""What the recursion of level 3 asks for besides gemm: the sizes of its diagonal blocks, and their launches."""

from collections import defaultdict
from math import isqrt
from typing import Any

from pyblas.core.storage import Blocks, solve_step, triangle
from pyblas.core.views import Matrix, Tensor, block, ceil_div, op
from pyblas.cuda.epilogue import Scaling
from pyblas.cuda.gemm.product import ANY, runs_across
from pyblas.cuda.products import Products, product_of
from pyblas.cuda.solves import Solves
from pyblas.cuda.triangles import Triangles
from pyblas.cuda.updates import Updates

JOINED_SIDE, JOINED_DEPTH = 1500, 256  # within these, copies of the factors cost less than a second pass over c
COPIED_BYTES = 1 << 28  # trmm works in place on a larger b, with many more launches
REREAD_BYTES = 1 << 20  # per multiprocessor: what a solve of few columns may read, as each reads the whole triangle


class Level3(Products, Solves, Triangles, Updates):
    def block_sizes(self, a: Matrix) -> Blocks:
        """Kernels take whole triangles of c and of level 2. Panels are long, since each costs a pass over c."""
        return Blocks(vector=ANY, square=ANY, panel=4096)

    def repays_joining(self, a: Matrix, c: Matrix) -> bool:
        return a.rows >= JOINED_SIDE and a.cols <= JOINED_DEPTH

    def gemm_triangle(self, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, flags: tuple[bool, ...]) -> None:
        lower, twice, hermitian = flags
        if alpha == 0 or a.cols == 0:
            alpha, a, b, twice = type(alpha)(0), a._replace(cols=0), b._replace(rows=0), False
        band = (-ANY, 0) if lower else (0, ANY)
        self._multiply(product_of(Scaling(alpha, beta), a, b, c)._replace(band=band))
        if twice:
            adding = Scaling(alpha.conjugate() if hermitian else alpha, type(beta)(1))
            self._multiply(product_of(adding, op(b, True, hermitian), op(a, True, hermitian), c)._replace(band=band))
        if hermitian and c.dtype.is_complex:
            real = c.dtype.real
            self.fill(Tensor(real, c.address + real.itemsize, (c.rows,), (c.row_stride + c.col_stride,)), 0)

    def gemm_mirrored(
        self, alpha: Any, a: Matrix, lower: bool, hermitian: bool, b: Matrix, beta: Any, c: Matrix
    ) -> None:
        whole = self.scratch(a.dtype, a.rows, a.cols)
        self.expand(a, lower, hermitian, whole)
        self.gemm(alpha, whole, b, beta, c)

    def triangle_side(self, inverse: bool, b: Matrix) -> int:
        side, line, processors = self.square_side(b), b.cols * b.dtype.itemsize, self.card.multiprocessors
        if inverse and b.cols <= processors:
            return max(isqrt(REREAD_BYTES * processors // line) // side, 1) * side
        return b.rows if not inverse and b.rows * line <= COPIED_BYTES else side

    def apply_triangle(self, t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        if t.rows <= self.square_side(b):
            self.apply_squares(t, lower, unit, inverse, b)
        elif inverse:
            self.solve_columns(triangle(t, lower), unit, b)
        else:  # given a copy of b, the steps of a product need no order
            _, given = self._padded(b.dtype, b.rows, b.cols, not runs_across(b), "a copy of b")
            self.copy_block(b, given)
            self.apply_squares(t, lower, unit, False, b)
            self._add_off_diagonal(t, lower, given, b)

    def _add_off_diagonal(self, t: Matrix, lower: bool, x: Matrix, y: Matrix) -> None:
        """y += t @ x without the diagonal squares. The recursion's blocks of one shape are evenly spaced."""
        side, one, corners = self.square_side(y), y.dtype.scalar(1), defaultdict(list)
        for index in range(ceil_div(t.rows, side) - 1):
            step = solve_step(t.rows, side, index, lower)
            corners[step.targets, step.sources].append((step.target, step.source))
        for (rows, cols), places in corners.items():
            (i, j), hop = min(places), 2 * cols
            a, b, c = block(t, i, j, rows, cols), block(x, j, 0, cols, x.cols), block(y, i, 0, rows, y.cols)
            steps = hop * (t.row_stride + t.col_stride), hop * x.row_stride, hop * y.row_stride
            self.gemm_batch(one, a, b, one, c, len(places), steps)
