"""Quantised products. A piece of exact sums gathers in the workspace, and is scaled on its way out."""

from typing import Any

import numpy as np

from pyblas.core.dtypes import FLOAT32, INT32, INT64, DType
from pyblas.core.events import report_kernel
from pyblas.core.quantisation import EXACT_DEPTH, OUT_OF_RANGE, Parameter, Quantisation
from pyblas.core.rounding import quantised_rule
from pyblas.core.rules import DIALECT
from pyblas.core.views import Matrix, Spec, block, dense, elements, transposed
from pyblas.cpu.blocked import Method, multiply_blocked
from pyblas.cpu.elements import load, store
from pyblas.cpu.elementwise import fill, update
from pyblas.cpu.methods import Pieces, choose_method, choose_threads, corner, count_pieces, cut
from pyblas.cpu.prepacked import line_sums
from pyblas.cpu.target import gemm_scheme
from pyblas.cpu.team import Tasks, run_job
from pyblas.cpu.workspace import SUMS_AREA, SUMS_BYTES, workspace
from pyblas.jit.deferred import deferred
from pyblas.jit.errors import require
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported, exported_as_written
from pyblas.jit.system import stack

RUN = 512  # the rows and columns whose parameters are laid out at once, on the stack


@jit
def _value(parameter: Parameter, dtype: DType, line: int) -> Any:
    return load(dtype, parameter.address, line * parameter.stride) if parameter.address else parameter.value


@jit
def _is_used(zero: Parameter) -> bool:
    return zero.address != 0 or zero.value != 0


@exported
@generic
def _finish(sums: Spec, a: Spec, b: Spec, c: Spec, *_: Any) -> Code:
    """`_finish(sums, a, b, c, q, i, j)`: c from the sums of a @ b, where c starts at row i and column j."""
    total, left, right, output, width = sums.dtype, a.dtype, b.dtype.native, c.dtype, sums.dtype.itemsize
    rule = quantised_rule(total, output, DIALECT)

    @jit
    def write(sums: int, k: int, row: Any, columns: Any, zero_c: float, c: int, step: int, count: int) -> None:
        scales, zeros, totals, biases = columns
        for j in range(count):
            column = load(FLOAT32, scales, 4 * j), load(INT32, zeros, 4 * j), load(total, totals, width * j)
            value = rule(load(total, sums, width * j), k, row, column, load(FLOAT32, biases, 4 * j), zero_c)
            store(output, c, j * step, value)

    def finish(sums: Matrix, a: Matrix, b: Matrix, c: Matrix, q: Quantisation, top: int, side: int) -> None:
        columns = scales, zeros, totals, biases = stack(RUN), stack(RUN), stack(RUN), stack(RUN)
        # A factor's sums count only through the other's zero point.
        rows, row_totals = block(a, 0, 0, a.rows, a.cols if _is_used(q.zero_b) else 0), stack(RUN)
        cols = transposed(block(b, 0, 0, b.rows if _is_used(q.zero_a) else 0, b.cols))
        for first in range(0, c.rows, RUN):
            line_sums(rows, first, min(RUN, c.rows - first), total, row_totals)
            for start in range(0, c.cols, RUN):
                out = block(c, first, start, RUN, RUN)
                line_sums(cols, start, out.cols, total, totals)
                for j in range(out.cols):
                    store(FLOAT32, scales, 4 * j, _value(q.scale_b, FLOAT32, side + start + j))
                    store(INT32, zeros, 4 * j, _value(q.zero_b, right, side + start + j))
                    store(FLOAT32, biases, 4 * j, _value(q.bias, FLOAT32, side + start + j))
                for i in range(out.rows):
                    line = top + first + i
                    row = (
                        _value(q.scale_a, FLOAT32, line),
                        _value(q.zero_a, left, line),
                        load(total, row_totals, width * i),
                    )
                    source, target = block(sums, first + i, start, 1, 1).address, block(out, i, 0, 1, 1).address
                    if c.col_stride == output.itemsize:  # the same, but LLVM can vectorise it
                        write(source, a.cols, row, columns, q.zero_c, target, output.itemsize, out.cols)
                    else:
                        write(source, a.cols, row, columns, q.zero_c, target, c.col_stride, out.cols)

    return finish


@exported_as_written
@generic
def _by_pieces(total: DType, a: Spec, b: Spec, *_: Any) -> Code:
    """`_by_pieces(total, a, b, c, q)`, where the exact sums have the type `total`."""
    scheme, one, zero, run = gemm_scheme(a.dtype, b.dtype), np.int32(1), np.int32(0), EXACT_DEPTH
    area, label = SUMS_BYTES // (4 if total == INT32 else 4 + 8), scheme.label + ", packed b" * b.dtype.packed

    @jit
    def at_once(a: Matrix, b: Matrix, method: Method, address: int) -> Matrix:
        sums = dense(INT32, address, a.rows, b.cols)
        if a.cols:
            multiply_blocked(scheme, one, a, b, zero, sums, method, 1, None)
        else:
            fill(elements(sums), zero)
        return sums

    @jit
    def in_runs(a: Matrix, b: Matrix, method: Method, address: int) -> Matrix:
        totals = dense(INT64, address, a.rows, b.cols)
        for p in range(0, a.cols, run):
            sums = at_once(block(a, 0, p, a.rows, run), block(b, p, 0, run, b.cols), method, address + 8 * area)
            update(1, elements(sums), 1 if p else 0, elements(totals))
        return totals

    add_up = at_once if total == INT32 else in_runs

    @jit
    def work(tasks: Tasks, a: Matrix, b: Matrix, c: Matrix, q: Quantisation, method: Method, pieces: Pieces) -> None:
        rows, cols, k = pieces
        for task in tasks:
            i, j = corner(c, pieces, task)
            left, right = block(a, i, 0, rows, k), block(b, 0, j, k, cols)
            sums = add_up(left, right, method, workspace() + SUMS_AREA)
            _finish(sums, left, right, block(c, i, j, rows, cols), q, i, j)

    def multiply(total: DType, a: Matrix, b: Matrix, c: Matrix, q: Quantisation) -> None:
        report_kernel(label)
        threads = choose_threads(scheme, c, a.cols)
        pieces = cut(scheme, c, a.cols, area, threads)
        run_job(work, count_pieces(c, pieces), threads, (a, b, c, q, choose_method(scheme, a, b), pieces))

    return multiply


_when_reached = deferred(_by_pieces)


@generic
def qgemm(a: Spec, b: Spec, *_: Any) -> Code:
    """`qgemm(a, b, c, q)`. A b that is packed ahead has a k of `EXACT_DEPTH` or less."""
    if b.dtype.packed:
        return lambda a, b, c, q: _by_pieces(INT32, a, b, c, q)

    def multiply(a: Matrix, b: Matrix, c: Matrix, q: Quantisation) -> None:
        if a.cols <= EXACT_DEPTH:
            _when_reached(INT32, a, b, c, q)
        else:
            _when_reached(INT64, a, b, c, q)

    return multiply


@jit
def require_within(x: Matrix, low: int, high: int, name: str) -> None:
    for i in range(x.rows):
        value = load(x.dtype, x.address, i * x.row_stride)
        require(low <= float(value) <= high, OUT_OF_RANGE, name, low, high, i, float(value))
