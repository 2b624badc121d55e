"""Products with a few columns, whose vectors run down them. The sums gather in L1, and are turned into rows."""

from typing import Any

from llvmlite import ir
from numba import types

from pyblas.core.dtypes import DType
from pyblas.core.lanes import Value, vector_type
from pyblas.core.views import Matrix, Spec, block, dense, elements, transposed
from pyblas.cpu.elementwise import update
from pyblas.cpu.microkernels import multiply_panels
from pyblas.cpu.panels import in_place
from pyblas.cpu.simd import Simd
from pyblas.cpu.target import gemm_scheme
from pyblas.cpu.workspace import A_AREA, workspace
from pyblas.jit.control import switch
from pyblas.jit.function import Call, Code, Context, generic, jit, primitive
from pyblas.jit.library import exported_as_written
from pyblas.jit.system import word

TILES = 8  # whose sums wait in L1 together


def _weaver(dtype: DType, lanes: int, cols: int) -> Code:
    """`update(alpha, sums, beta, c)`, from contiguous columns to a dense c, for a multiple of `lanes` rows.

    It rounds as the general `update` does, which takes the rows that are left over.
    """
    kind, itemsize = vector_type(dtype, lanes), dtype.itemsize

    def emit(context: Context, builder: ir.IRBuilder, *values: Any) -> None:
        alpha, source, stride, beta, target = values
        simd = Simd(builder)
        columns = [simd.load(kind, simd.at(source, builder.mul(stride, stride.type(j)))) for j in range(cols)]
        places = [simd.at(target, j * lanes * itemsize) for j in range(cols)]
        new: list[Value] = list(map(simd.scaler(alpha, kind), simd.rows_of(columns)))
        with builder.if_else(context.is_true(builder, dtype.numba, beta)) as (adds, sets):
            with adds:
                for value, place in zip(new, places, strict=True):
                    simd.store(simd.scaler(beta, kind, fuses=False)(simd.load(kind, place), value), place)
            with sets:
                for value, place in zip(new, places, strict=True):
                    simd.store(value, place)

    weave = primitive(lambda *_: Call(types.none, (dtype.numba, word, word, dtype.numba, word), emit))

    @jit
    def update_rows(alpha: Any, sums: Matrix, beta: Any, c: Matrix) -> None:
        for i in range(0, c.rows, lanes):
            weave(alpha, sums.address + i * itemsize, sums.col_stride, beta, c.address + i * cols * itemsize)

    return update_rows


@exported_as_written
@generic
def multiply_turned(alpha: Any, a: Spec, *_: Any) -> Code:
    """`multiply_turned(alpha, a, b, beta, c)`, on one thread. a has contiguous columns, and c half a vector's worth."""
    dtype, scheme = a.dtype, gemm_scheme(a.dtype, a.dtype)
    lanes, height, one, zero = scheme.lanes, TILES * scheme.cols, dtype.scalar(1), dtype.scalar(0)
    weavers = switch(*(_weaver(dtype, lanes, cols + 1) for cols in range(lanes // 2)))

    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        stage, is_dense = dense(dtype, workspace() + A_AREA, c.cols, height), c.row_stride == c.cols * dtype.itemsize
        for i in range(0, c.rows, height):
            out = block(c, i, 0, height, c.cols)
            sums, lines = block(stage, 0, 0, c.cols, out.rows), in_place(block(a, i, 0, height, a.cols))
            multiply_panels(scheme, a.cols, one, in_place(transposed(b)), lines, zero, sums)
            woven, sums = out.rows // lanes * lanes * is_dense, transposed(sums)
            weavers(c.cols - 1, alpha, sums, beta, block(out, 0, 0, woven, c.cols))
            for j in range(c.cols if woven < out.rows else 0):
                column = block(out, woven, j, height, 1)
                update(alpha, elements(block(sums, woven, j, height, 1)), beta, elements(column))

    return multiply
