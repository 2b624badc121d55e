"""Planned products: GEMM's ladder is climbed once, in Python, and small shapes become constants."""

from dataclasses import replace
from functools import cache, reduce
from typing import Any, NamedTuple

from numba import typeof

from pyblas.core.dtypes import operand_types
from pyblas.core.events import report_kernel
from pyblas.core.plans import Recipe, Tiling
from pyblas.core.views import Matrix, Spec, has_contiguous_rows, round_up, transposed
from pyblas.cpu.blocked import even_share
from pyblas.cpu.gemm import gemm, gemm_inner, gemm_tiled, gemm_trimmed, gemm_turned, multiply_by
from pyblas.cpu.gemv import gemv
from pyblas.cpu.inner import multiply_inner
from pyblas.cpu.ladder import (
    INNER,
    NARROW,
    SMALL,
    STREAMED,
    TILED,
    TRIMMED,
    TURNED,
    VECTOR,
    choose_rung,
    prefers_transpose,
    reads_in_place,
)
from pyblas.cpu.lines import sums_of
from pyblas.cpu.methods import choose_method
from pyblas.cpu.microkernels import multiply_panels
from pyblas.cpu.packing import packed_at
from pyblas.cpu.panels import Panels, in_place
from pyblas.cpu.target import Scheme
from pyblas.cpu.tiles import add_outer, update_tile, zeros
from pyblas.cpu.tilings import method_for, scheme_for
from pyblas.cpu.workspace import B_AREA, workspace
from pyblas.jit import library
from pyblas.jit.deferred import deferred
from pyblas.jit.function import Code, generic, jit


class Route(NamedTuple):
    """A way to compute one product."""

    multiply: Code  # (alpha, a, b, beta, c)
    tiling: Tiling
    kernel: Any  # the function in which its time goes
    examples: tuple[Any, ...]  # arguments for that function, for their types


def _region(tile: Scheme, rows: range, cols: range, a: Matrix, c: Matrix) -> Code:
    """`multiply(alpha, address of a, panels, beta, address of c)` for the tiles, all alike, with these corners."""
    (top, bottom), (left, right), height, width = (rows.start, rows.stop), (cols.start, cols.stop), rows.step, cols.step
    empty, count, itemsize = zeros(tile), width - tile.cols + tile.lanes, c.dtype.itemsize
    k, a_stride, a_step, conj, c_stride = a.cols, a.row_stride, a.col_stride, a.conj, c.row_stride

    @jit
    def multiply(alpha: Any, a: int, b: Panels, beta: Any, c: int) -> None:
        for i in range(top, bottom, height):
            for j in range(left, right, width):
                sums = empty()
                for p in range(k):
                    sums = add_outer(
                        sums, a + i * a_stride, p * a_step, a_stride, height, b.address + j * b.pitch, p * b.step, count
                    )
                update_tile(
                    sums, alpha, conj, b.conj, beta, c + i * c_stride + j * itemsize, c_stride, height, count, None
                )

    return multiply


def _in_turn(first: Code, second: Code) -> Code:
    @jit
    def multiply(alpha: Any, a: int, b: Panels, beta: Any, c: int) -> None:
        first(alpha, a, b, beta, c)
        second(alpha, a, b, beta, c)

    return multiply


def _spans(count: int, size: int) -> list[range]:
    """The corners of the whole tiles, and that of the last one if it is smaller. The step is the size."""
    whole = count // size * size
    return [span for span in (range(0, whole, size), range(whole, count, count - whole or 1)) if span]


def _narrowest(scheme: Scheme, cols: int) -> Scheme:
    return next((tile for tile in scheme.widths if tile.cols >= cols), scheme)


_any_strides = deferred(gemm)


def _for_strides_of(a: Matrix, b: Matrix, route: Route) -> Route:
    """The same route, for as long as the factors have these strides."""
    usual, strides = route.multiply, (a.row_stride, a.col_stride, b.row_stride, b.col_stride)

    @jit
    def multiply(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        if (a.row_stride, a.col_stride, b.row_stride, b.col_stride) == strides:
            usual(alpha, a, b, beta, c)
        else:  # a factor overlapped c, and this is a copy
            _any_strides(alpha, a, b, beta, c)

    return route._replace(multiply=multiply)


def _fixed(scheme: Scheme, a: Matrix, b: Matrix, c: Matrix) -> Route:
    """Every size and stride is a constant, so there is no edge to test for."""
    regions = [
        _region(replace(_narrowest(scheme, cols.step), rows=rows.step), rows, cols, a, c)
        for rows in _spans(c.rows, scheme.rows)
        for cols in _spans(c.cols, scheme.cols)
    ]
    tiles, layout, packs = reduce(_in_turn, regions), scheme.right, not has_contiguous_rows(b)
    label = f"{scheme.label}, fixed"
    b_stride, itemsize = b.row_stride, c.dtype.itemsize

    @jit
    def kernel(alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        report_kernel(label)
        if packs:
            tiles(alpha, a.address, packed_at(layout, transposed(b), workspace() + B_AREA), beta, c.address)
        else:
            tiles(alpha, a.address, Panels(b.address, itemsize, itemsize, b_stride, b.conj, 0), beta, c.address)

    block, one = (round_up(c.rows, scheme.rows), round_up(c.cols, scheme.cols), a.cols), scheme.sum.scalar(1)
    return Route(kernel, Tiling(block, (scheme.rows, scheme.cols), scheme.instruction), kernel, (one, a, b, one, c))


@library.exported_as_written
@generic
def _tiled(scheme: Scheme, *_: Any) -> Code:
    return multiply_by


def _blocked(scheme: Scheme, tiling: Tiling, a: Matrix, b: Matrix, c: Matrix) -> Route:
    if tiling.block:
        method = method_for(scheme, b.dtype, tiling.block)
        block = tiling.block
        multiply: Code = jit(lambda alpha, a, b, beta, c: _tiled(scheme, alpha, a, b, beta, c, method))
    else:
        method = choose_method(scheme, a._replace(cols=max(a.cols, 1)), b)
        rows, cols = (
            even_share(c.rows or 1, method.rows, scheme.rows),
            even_share(c.cols or 1, method.cols, scheme.cols),
        )
        block = rows, cols, method.depth
        multiply = jit(lambda alpha, a, b, beta, c: gemm_tiled(scheme, alpha, a, b, beta, c))
    one, panels = scheme.sum.scalar(1), in_place(a)
    examples = scheme, 0, one, panels, panels, one, c._replace(dtype=scheme.sum)
    return Route(multiply, Tiling(block, (scheme.rows, scheme.cols), scheme.instruction), multiply_panels, examples)


def _flipped(route: Route) -> Route:
    """The same route for the transpose of the product."""
    multiply = route.multiply
    flipped = jit(lambda alpha, a, b, beta, c: multiply(alpha, transposed(b), transposed(a), beta, transposed(c)))
    return route._replace(multiply=flipped)


def _rung(a: Matrix, b: Matrix, c: Matrix, is_plain: bool, tiling: Tiling) -> tuple[int, bool]:
    """As `choose_rung`, but among the rungs that can follow the tiling."""
    is_free = tiling == Tiling()
    if is_plain:
        rung, flips = choose_rung(a, b, c)
        if is_free or (rung == SMALL and not tiling.block):
            return rung, flips
    if b.dtype.packed:
        return TILED, False
    return (VECTOR, c.cols != 1) if is_free and 1 in (c.rows, c.cols) else (TILED, prefers_transpose(a, b, c))


def _route_by(rung: int, tiling: Tiling, a: Matrix, b: Matrix, c: Matrix) -> Route:
    scheme, untiled = scheme_for(a.dtype, b.dtype, tiling), Tiling(instruction="fma")
    if rung == VECTOR:
        return Route(gemv, untiled, sums_of, (a, b, False, 0))
    if rung == INNER:
        one = scheme.sum.scalar(1)
        return Route(gemm_inner, untiled, multiply_inner, (one, a, b, one, c))
    if rung == SMALL:
        fitted = replace(_narrowest(scheme, c.cols), rows=even_share(c.rows, scheme.rows, 1))
        return _fixed(scheme if tiling.tile else fitted, a, b, c)
    if rung in (NARROW, STREAMED):
        scheme = scheme.narrow if rung == NARROW else scheme.streamed
    found = _blocked(scheme, tiling, a, b, c)
    if rung == TURNED:
        return found._replace(multiply=gemm_turned, tiling=untiled)
    return found._replace(multiply=gemm_trimmed) if rung == TRIMMED else found


@cache
def route(recipe: Recipe) -> Route:
    """It refuses a tiling that cannot run."""
    (a, b, c), tiling = recipe.matrices, recipe.tiling
    is_plain = reads_in_place(*(Spec(x.dtype, 2) for x in (a, b, c))) and min(c.rows, c.cols, a.cols) > 0
    left, right = operand_types(a.dtype, b.dtype)
    a, b = a._replace(dtype=left), b._replace(dtype=right)
    rung, flips = _rung(a, b, c, is_plain, tiling)
    if flips:
        a, b, c = transposed(b), transposed(a), transposed(c)
    found = _route_by(rung, tiling, a, b, c)
    if rung in (SMALL, INNER, TURNED, TRIMMED):
        found = _for_strides_of(a, b, found)
    return _flipped(found) if flips else found


@generic
def multiply(recipe: Recipe, *_: Any) -> Code:
    """`multiply(recipe, alpha, a, b, beta, c)`"""
    run = route(recipe).multiply
    return lambda recipe, alpha, a, b, beta, c: run(alpha, a, b, beta, c)


def assembly(recipe: Recipe) -> str:
    _, _, kernel, examples = route(recipe)
    return library.assembly(kernel, tuple(map(typeof, examples)))
