"""A GPU as `pyblas.ops` sees it: each method picks kernels for its operands and queues them."""

from typing import Any

from pyblas.core.dtypes import FLOAT32, INT8, INT32, INT64, DType
from pyblas.core.plans import Recipe
from pyblas.core.quantisation import EXACT_DEPTH, Parameter, Quantisation
from pyblas.core.settings import splits_float32
from pyblas.core.storage import Blocks
from pyblas.core.views import (
    Array,
    Matrix,
    Steps,
    Tensor,
    as_matrix,
    as_tensor,
    block,
    dense,
    elements,
    op,
    round_up,
    transposed,
)
from pyblas.cuda.columns import ColumnProducts
from pyblas.cuda.epilogue import Scaling
from pyblas.cuda.gemm.dispatch import add_splits, multiply
from pyblas.cuda.gemm.panels import RUN
from pyblas.cuda.gemm.product import ANY, Batch, Product
from pyblas.cuda.gemm.requests import requested
from pyblas.cuda.gemm.stacked import can_stack, multiply_stacked
from pyblas.cuda.gemm.tilings import Tiles, is_split, offered
from pyblas.cuda.gemm.tiny import is_tiny, multiply_tiny
from pyblas.cuda.measures import Measures
from pyblas.cuda.quantised import Dequantising
from pyblas.cuda.solves import Solves
from pyblas.cuda.sweeps import Sweeps
from pyblas.cuda.triangles import Triangles
from pyblas.cuda.updates import Updates
from pyblas.jit.errors import require_type


def _product(ending: Any, a: Matrix, b: Matrix, c: Matrix) -> Product:
    return Product(ending, Batch(a), Batch(transposed(b)), Batch(c))


class Device(Sweeps, Measures, ColumnProducts, Updates, Solves, Triangles):
    """The matrix products are here, and the rest in its bases."""

    offers: tuple[Tiles, ...] = ()  # the tilings to choose among, if not all that the card has

    def gemm(self, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        if c.rows == 1:
            a, b, c = transposed(b), transposed(a), transposed(c)
        if c.cols == 1 and not self.offers:
            return self.gemv(alpha, a, b, beta, c)
        return self._multiply(_product(Scaling(alpha, beta), a, b, c))

    def gemm_batch(self, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, count: int, steps: Steps) -> None:
        left, right, out = map(Batch, (a, transposed(b), c), steps)
        self._multiply(Product(Scaling(alpha, beta), left, right, out, count))

    def planned(self, recipe: Recipe, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        self.offers = requested(recipe.tiling, a.dtype, self.card)
        self.gemm(alpha, a, b, beta, c)

    def require_device(self, recipe: Recipe) -> None:
        here, wanted = self.card.ordinal, f"GPU {recipe.gpu}" if recipe.gpu >= 0 else "the host"
        require_type(recipe.gpu == here, "the operands are on GPU {}, but the plan is for {}", here, wanted)

    def gemm_triangle(self, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, flags: tuple[bool, ...]) -> None:
        lower, twice, hermitian = flags
        if alpha == 0 or a.cols == 0:
            alpha, a, b, twice = type(alpha)(0), a._replace(cols=0), b._replace(rows=0), False
        band = (-ANY, 0) if lower else (0, ANY)
        self._multiply(_product(Scaling(alpha, beta), a, b, c)._replace(band=band))
        if twice:
            adding = Scaling(alpha.conjugate() if hermitian else alpha, type(beta)(1))
            self._multiply(_product(adding, op(b, True, hermitian), op(a, True, hermitian), c)._replace(band=band))
        if hermitian and c.dtype.is_complex:
            real = c.dtype.real
            self.fill(Tensor(real, c.address + real.itemsize, (c.rows,), (c.row_stride + c.col_stride,)), 0)

    def gemm_mirrored(
        self, alpha: Any, a: Matrix, lower: bool, hermitian: bool, b: Matrix, beta: Any, c: Matrix
    ) -> None:
        whole = self.scratch(a.dtype, a.rows, a.cols)
        self.expand(a, lower, hermitian, whole)
        self.gemm(alpha, whole, b, beta, c)

    def block_sizes(self, a: Matrix) -> Blocks:
        """Kernels take whole triangles of c and of level 2. Panels are long, since each costs a pass over c."""
        return Blocks(vector=ANY, square=ANY, panel=4096, triangle=self.triangle_side(a))

    def qgemm(self, a: Matrix, b: Matrix, c: Matrix, q: Quantisation) -> None:
        total = INT32 if a.cols <= EXACT_DEPTH else INT64
        sums = self._line_sums(a, q.zero_b, total), self._line_sums(transposed(b), q.zero_a, total)
        dtypes = FLOAT32, FLOAT32, a.dtype, b.dtype, FLOAT32
        aligned = Quantisation._make([*map(self._aligned, q[:-1], dtypes, (c.rows, c.cols) * 2 + (c.cols,)), q.zero_c])
        product = _product(Dequantising(aligned, sums, (a.dtype, b.dtype, total), a.cols), a, b, c)
        if total == INT32:
            return self._multiply(product)
        whole = as_matrix(as_tensor(self.allocate(total, (c.rows, c.cols), False, "the sums")))
        for p in range(0, a.cols, EXACT_DEPTH):
            self.gemm(1, block(a, 0, p, a.rows, EXACT_DEPTH), block(b, p, 0, EXACT_DEPTH, b.cols), int(p > 0), whole)
        return add_splits(self, product, dense(total, whole.address, 1, c.rows * c.cols))

    def _line_sums(self, lines: Matrix, zero: Parameter, total: DType) -> Parameter:
        """Those of one factor, if the other has a zero point."""
        if not (lines.cols and (zero.address or zero.value)):
            return Parameter(0, 0, 0)
        ones = as_tensor(self.allocate(INT8, (lines.cols,), False, "a vector"))
        sums = as_tensor(self.allocate(total, (lines.rows,), False, "the sums"))
        self.fill(ones, 1)
        self.gemv(1, lines, as_matrix(ones), 0, as_matrix(sums))
        return Parameter(0, sums.address, total.itemsize)

    def _aligned(self, x: Parameter, dtype: DType, count: int) -> Parameter:
        if (x.address | x.stride) % dtype.itemsize == 0:
            return x
        copy = as_tensor(self.allocate(dtype, (count,), False, "a vector"))
        self.update(1, Tensor(dtype, x.address, (count,), (x.stride,)), 0, copy)
        return Parameter(x.value, copy.address, dtype.itemsize)

    def pack(self, b: Matrix) -> tuple[Array, Matrix]:
        """Tensor cores read 8-bit columns along k, and the rest a little faster by rows. Runs start at cache lines."""
        runs = op(b, b.dtype.is_8bit, False)
        pitch = round_up(runs.cols, RUN // b.dtype.itemsize)
        storage = self.allocate(b.dtype, (runs.rows, pitch), False, "the packed matrix")
        packed = block(as_matrix(storage), 0, 0, runs.rows, runs.cols)
        if b.rows and b.cols:
            self.update(1, elements(runs), 0, elements(packed), conj=b.conj)
        return storage, op(packed, b.dtype.is_8bit, False)

    def _multiply(self, product: Product) -> None:
        if can_stack(product, self.card) and not self.offers:
            return multiply_stacked(self, product)
        if is_tiny(product) and not self.offers:
            return multiply_tiny(self, product)
        factor = product.a.first.dtype
        offers = offered(factor, self.card.target.generation)
        if product.is_small:
            offers = (min(offers, key=lambda tiles: (tiles.on_tensor_cores, tiles.block[0] + tiles.block[1])),)
        allowed = tuple(tiles for tiles in offers if splits_float32.value or not is_split(factor, tiles))
        return multiply(self, product, self.offers or allowed)
