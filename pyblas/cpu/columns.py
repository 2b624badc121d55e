"""Level 2's three algorithms, column by column over any storage. Their vectors are contiguous."""

import math
from functools import cache
from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.rules import divider, times
from pyblas.core.storage import BANDED, GENERAL, HERMITIAN, SYMMETRIC, UNIT, Stored, column, stored_rows
from pyblas.core.views import Matrix, Spec, ceil_div, conjugated
from pyblas.cpu.arithmetic import add_in_any_order, element, multiply_add
from pyblas.cpu.elements import load, store
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import BYTES_PER_THREAD, MOST_SPLITS
from pyblas.cpu.workspace import SUMS_AREA, SUMS_BYTES, workspace
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported

TRIANGLE_TASK = 512 << 10  # bytes of the square, enough to outweigh a vector of partial sums
SHORT = 16  # runs under this are not worth the entry to a vector loop


@cache
def _run_visitor(dtype: DType, scatters: bool, gathers: bool) -> Code:
    """`visit(run, factor, y, mirrored, x)`: add factor * run to the vector at y; return mirrored . the vector at x.

    `mirrored` is the same memory as `run`, so a symmetric matrix is read once.
    """
    zero, itemsize = dtype.scalar(0), dtype.itemsize

    @jit
    def loop(run: Matrix, step: int, factor: Any, y: int, mirrored: bool, x: int) -> Any:
        total = zero
        for i in range(run.rows):
            if gathers:
                term = element(conjugated(run, mirrored), i * step) * load(dtype, x, i * itemsize)
                total = add_in_any_order(total, term)
            if scatters:
                value = multiply_add(factor, element(run, i * step), load(dtype, y, i * itemsize))
                store(dtype, y, i * itemsize, value)
        return total

    @jit
    def visit(run: Matrix, factor: Any, y: int, mirrored: bool, x: int) -> Any:
        if run.row_stride == itemsize and run.rows >= SHORT:
            return loop(run, itemsize, factor, y, mirrored, x)
        return loop(run, run.row_stride, factor, y, mirrored, x)

    return visit


def _shared(add: Code, dtype: DType) -> Code:
    """`add` over all columns. Large matrices are cut, by their shape alone, into tasks that write apart."""
    itemsize = dtype.itemsize

    @jit
    def alternate_strips(tasks: Tasks, alpha: Any, a: Stored, kind: int, x: int, y: int, width: int, odd: int) -> None:
        for task in tasks:
            add(alpha, a, kind, x, y, (2 * task + odd) * width, (2 * task + odd + 1) * width)

    @jit
    def equal_areas(tasks: Tasks, alpha: Any, a: Stored, kind: int, x: int, partials: int, count: int) -> None:
        for task in tasks:
            y = partials + task * a.rows * itemsize
            for i in range(a.rows):
                store(dtype, y, i * itemsize, 0)
            first, last = int(a.cols * math.sqrt(task / count)), int(a.cols * math.sqrt((task + 1) / count))
            add(alpha, a, kind, x, y, a.cols - last if a.below else first, a.cols - first if a.below else last)

    def run(alpha: Any, a: Stored, kind: int, x: int, y: int) -> None:
        height = a.below + a.above + 1
        work = float(a.cols) * max(min(height, a.rows), 16) * itemsize
        threads, count = threads_for(work, BYTES_PER_THREAD), min(int(work) // TRIANGLE_TASK, MOST_SPLITS)
        if a.form == BANDED and work >= 4 * BYTES_PER_THREAD:
            width = max(height, ceil_div(a.cols, 2 * MOST_SPLITS))  # strips that are one apart share no row
            for odd in range(2):
                run_job(alternate_strips, ceil_div(a.cols, 2 * width), threads, (alpha, a, kind, x, y, width, odd))
        elif a.form == BANDED or count < 2 or 2 * a.rows * itemsize > SUMS_BYTES:
            add(alpha, a, kind, x, y, 0, a.cols)
        else:
            count, partials = min(count, SUMS_BYTES // (a.rows * itemsize)), workspace() + SUMS_AREA
            run_job(equal_areas, count, threads, (alpha, a, kind, x, partials, count))
            for partial in range(partials, partials + count * a.rows * itemsize, a.rows * itemsize):
                for i in range(a.rows):
                    store(dtype, y, i * itemsize, load(dtype, y, i * itemsize) + load(dtype, partial, i * itemsize))

    return run


@exported
@generic
def add_product(alpha: Any, a: Spec, *_: Any) -> Code:
    """`add_product(alpha, a, kind, x, y)`: add alpha * a @ x to y. x and y are addresses."""
    dtype, itemsize, multiply, zero = a.dtype, a.dtype.itemsize, times(a.dtype), a.dtype.scalar(0)
    scatter, gather, both = (_run_visitor(dtype, *roles) for roles in [(True, False), (False, True), (True, True)])
    real_times: Code = jit(lambda diagonal, x: multiply(zero + diagonal.real, x))

    @outlined
    def add(alpha: Any, a: Stored, kind: int, x: int, y: int, first: int, last: int) -> None:
        is_hermitian = kind == HERMITIAN
        for j in range(first, min(last, a.cols, a.rows + a.above)):
            start, stop = stored_rows(a, j, kind == GENERAL)
            run, here, there, total = column(a, j, start, stop), j * itemsize, start * itemsize, zero
            if kind == SYMMETRIC or is_hermitian:
                factor = multiply(alpha, load(dtype, x, here))
                total = both(conjugated(run, is_hermitian and a.flipped), factor, y + there, is_hermitian, x + there)
            elif a.flipped:
                total = gather(run, zero, 0, False, x + there)
            else:
                scatter(run, multiply(alpha, load(dtype, x, here)), y + there, False, 0)
                if kind == GENERAL:
                    continue
            if kind != GENERAL:
                value = load(dtype, x, here)
                if kind != UNIT:
                    diagonal = element(column(a, j, j, j + 1), 0)
                    value = real_times(diagonal, value) if is_hermitian else diagonal * value
                total += value
            store(dtype, y, here, load(dtype, y, here) + multiply(alpha, total))

    return _shared(add, dtype)


@exported
@generic
def solve(a: Spec, *_: Any) -> Code:
    """`solve(a, unit, x)`: solve a triangular system in place. x is an address."""
    dtype, itemsize, divide, zero = a.dtype, a.dtype.itemsize, divider(a.dtype), a.dtype.scalar(0)
    scatter, gather = _run_visitor(dtype, True, False), _run_visitor(dtype, False, True)

    def substitute(a: Stored, unit: bool, x: int) -> None:
        forward = (a.below > 0) != a.flipped
        for index in range(a.cols):
            j = index if forward else a.cols - 1 - index
            start, stop = stored_rows(a, j, False)
            run, value = column(a, j, start, stop), load(dtype, x, j * itemsize)
            if a.flipped:
                value -= gather(run, zero, 0, False, x + start * itemsize)
            if not unit:
                value = divide(value, element(column(a, j, j, j + 1), 0))
            store(dtype, x, j * itemsize, value)
            if not a.flipped:
                scatter(run, -value, x + start * itemsize, False, 0)

    return substitute


@exported
@generic
def add_outer(alpha: Any, u: Spec, v: Spec, a: Spec, *_: Any) -> Code:
    """`add_outer(alpha, u, v, a, twice, hermitian)`: add alpha * u @ v.T, and if `twice` its mirror image too."""
    target, itemsize, multiply, zero = a.dtype, u.dtype.itemsize, times(u.dtype), u.dtype.scalar(0)

    @jit
    def loop(run: Matrix, step: int, start: int, terms: Any, twice: bool) -> None:
        first, u, second, v = terms
        for i in range(run.rows):
            value = multiply_add(first, element(u, (start + i) * itemsize), load(target, run.address, i * step))
            if twice:
                value = multiply_add(second, element(v, (start + i) * itemsize), value)
            store(target, run.address, i * step, value)

    @outlined
    def update(alpha: Any, u: Matrix, v: Matrix, a: Stored, twice: bool, hermitian: bool, j0: int, j1: int) -> None:
        other, mirror_u, mirror_v = (
            alpha.conjugate() if hermitian else alpha,
            conjugated(u, hermitian),
            conjugated(v, hermitian),
        )
        for j in range(j0, j1):
            start, stop = stored_rows(a, j, True)
            run, here = column(a, j, start, stop), j * itemsize
            terms = (
                multiply(alpha, element(v, here)),
                u,
                multiply(other, element(mirror_u, here)) if twice else zero,
                mirror_v,
            )
            if run.row_stride != itemsize:
                loop(run, run.row_stride, start, terms, twice)
            elif twice:
                loop(run, itemsize, start, terms, True)
            else:
                loop(run, itemsize, start, terms, False)
            if hermitian:
                diagonal = column(a, j, j, j + 1).address
                store(target, diagonal, 0, load(target, diagonal, 0).real)

    @jit
    def share(tasks: Tasks, arguments: tuple[Any, Matrix, Matrix, Stored, bool, bool], cols: int, width: int) -> None:
        for task in tasks:
            update(*arguments, task * width, min((task + 1) * width, cols))

    def add(alpha: Any, u: Matrix, v: Matrix, a: Stored, twice: bool, hermitian: bool) -> None:
        if a.flipped:
            u, v = v, u
        threads = threads_for(float(a.rows) * a.cols * itemsize, BYTES_PER_THREAD)
        if threads == 1:
            return update(alpha, u, v, a, twice, hermitian, 0, a.cols)
        width = ceil_div(a.cols, 4 * threads)
        return run_job(share, ceil_div(a.cols, width), threads, ((alpha, u, v, a, twice, hermitian), a.cols, width))

    return add
