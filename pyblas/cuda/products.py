"""The choice of kernels for a matrix product."""

from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.plans import Recipe
from pyblas.core.settings import splits_float32
from pyblas.core.views import Array, Matrix, Steps, as_matrix, block, elements, op, round_up, transposed
from pyblas.cuda.epilogue import Scaling
from pyblas.cuda.gemm.dispatch import multiply
from pyblas.cuda.gemm.panels import RUN
from pyblas.cuda.gemm.product import Batch, Product
from pyblas.cuda.gemm.requests import requested
from pyblas.cuda.gemm.stacked import can_stack, multiply_stacked
from pyblas.cuda.gemm.tilings import Tiles, is_split, offered
from pyblas.cuda.gemm.tiny import is_tiny, multiply_tiny
from pyblas.cuda.vectors import Vectors
from pyblas.jit.errors import require_type


def product_of(ending: Any, a: Matrix, b: Matrix, c: Matrix) -> Product:
    return Product(ending, Batch(a), Batch(transposed(b)), Batch(c))


class Products(Vectors):
    offers: tuple[Tiles, ...] = ()  # the tilings to choose among, if not all that the card has

    def gemm(self, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        if c.rows == 1:
            a, b, c = transposed(b), transposed(a), transposed(c)
        if c.cols == 1 and not self.offers:
            return self.gemv(alpha, a, b, beta, c)
        return self._multiply(product_of(Scaling(alpha, beta), a, b, c))

    def gemm_batch(self, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, count: int, steps: Steps) -> None:
        left, right, out = map(Batch, (a, transposed(b), c), steps)
        self._multiply(Product(Scaling(alpha, beta), left, right, out, count))

    def planned(self, recipe: Recipe, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        self.offers = requested(recipe.tiling, a.dtype, self.card)
        self.gemm(alpha, a, b, beta, c)

    def require_device(self, recipe: Recipe) -> None:
        here, wanted = self.card.ordinal, f"GPU {recipe.gpu}" if recipe.gpu >= 0 else "the host"
        require_type(recipe.gpu == here, "the operands are on GPU {}, but the plan is for {}", here, wanted)

    def pack(self, b: Matrix) -> tuple[Array, Matrix]:
        """Tensor cores read 8-bit columns along k, and the rest a little faster by rows."""
        storage, packed = self._padded(b.dtype, b.rows, b.cols, b.dtype.is_8bit, "the packed matrix")
        if b.rows and b.cols:
            self.copy_block(b, packed)
        return storage, packed

    def scratch(self, dtype: DType, rows: int, cols: int) -> Matrix:
        return self._padded(dtype, rows, cols, True, "scratch")[1]

    def copy_block(self, source: Matrix, target: Matrix) -> None:
        self.update(1, elements(source), 0, elements(target), conj=source.conj)

    def _padded(self, dtype: DType, rows: int, cols: int, by_columns: bool, name: str) -> tuple[Array, Matrix]:
        """A new array, and a matrix in it whose runs start at cache lines, so that tensor cores read it in place."""
        runs, length = (cols, rows) if by_columns else (rows, cols)
        storage = self.allocate(dtype, (runs, round_up(length, RUN // dtype.itemsize)), False, name)
        return storage, op(block(as_matrix(storage), 0, 0, runs, length), by_columns, False)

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
