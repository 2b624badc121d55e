"""A GPU as `pyblas.ops` sees it: each method picks kernels for its operands and queues them."""

from pyblas.core.dtypes import FLOAT32, INT8, INT32, INT64, DType
from pyblas.core.quantisation import EXACT_DEPTH, Parameter, Quantisation
from pyblas.core.views import Matrix, Tensor, as_matrix, as_tensor, block, dense, transposed
from pyblas.cuda.columns import ColumnProducts
from pyblas.cuda.gemm.dispatch import add_splits
from pyblas.cuda.level3 import Level3
from pyblas.cuda.measures import Measures
from pyblas.cuda.products import product_of
from pyblas.cuda.quantised import Dequantising
from pyblas.cuda.sweeps import Sweeps


class Device(Sweeps, Measures, ColumnProducts, Level3):
    """Quantised products are here, and the rest in its bases."""

    def qgemm(self, a: Matrix, b: Matrix, c: Matrix, q: Quantisation) -> None:
        total = INT32 if a.cols <= EXACT_DEPTH else INT64
        sums = self._line_sums(a, q.zero_b, total), self._line_sums(transposed(b), q.zero_a, total)
        dtypes = FLOAT32, FLOAT32, a.dtype, b.dtype, FLOAT32
        aligned = Quantisation._make([*map(self._aligned, q[:-1], dtypes, (c.rows, c.cols) * 2 + (c.cols,)), q.zero_c])
        product = product_of(Dequantising(aligned, sums, (a.dtype, b.dtype, total), a.cols), a, b, c)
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
