"""Level 3 as GEMMs on blocks, with small kernels for the diagonal."""

from typing import Any

from pyblas.core.events import report_work
from pyblas.core.overlap import may_share
from pyblas.core.scalars import Number, scalar
from pyblas.core.storage import solve_step
from pyblas.core.views import Matrix, Spec, block, ceil_div, elements, op, transposed
from pyblas.jit.function import Code, generic, jit
from pyblas.jit.library import exported
from pyblas.ops import device as kernels
from pyblas.ops.copies import conflicts, usable_matrix, write_back


@jit
def _input(device: Any, a: Matrix, out: Matrix) -> Matrix:
    """`a` in the dtype of `out`, and apart from it."""
    return usable_matrix(device, a, out.dtype, may_share(a, out))


@jit
def _joined(device: Any, a: Matrix, b: Matrix, hermitian: bool) -> tuple[Matrix, Matrix]:
    """Factors of twice the depth, whose one product is a @ b and its mirror image. They overlap in [a, b.T, a]."""
    k, runs = a.cols, kernels.scratch(device, a.dtype, a.rows, 3 * a.cols)
    for i in range(3):
        kernels.copy_block(device, op(b, True, hermitian) if i == 1 else a, block(runs, 0, i * k, a.rows, k))
    return block(runs, 0, 0, a.rows, 2 * k), op(block(runs, 0, k, a.rows, 2 * k), True, hermitian)


@exported
@generic
def gemmt(device: Any, alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec, *_: Any) -> Code:
    """`gemmt(device, alpha, a, b, beta, c, lower, twice, hermitian)`: gemm in one triangle of c.

    With `twice`, the transpose of the product (its adjoint, if `hermitian`) is added too.
    """
    dtype = c.dtype.native
    one, zero = dtype.scalar(1), dtype.scalar(0)

    @jit
    def product(device: Any, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix) -> None:
        if alpha != 0 and a.cols:
            kernels.gemm(device, alpha, a, b, beta, c)
        else:
            kernels.update(device, zero, elements(c), beta, elements(c))

    @jit
    def add(device: Any, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, flags: Any) -> None:
        (lower, twice, hermitian), k, side = flags, a.cols, kernels.block_sizes(device, c).square
        for index in range(ceil_div(c.rows, side)):
            start, count, source, sources, target, targets = solve_step(c.rows, side, index, lower)
            rows, cols = block(a, start, 0, count, k), block(b, 0, start, k, count)
            kernels.gemm_triangle(device, alpha, rows, cols, beta, block(c, start, start, count, count), flags)
            if targets:
                rest = block(c, target, source, targets, sources)
                product(device, alpha, block(a, target, 0, targets, k), block(b, 0, source, k, sources), beta, rest)
                if twice:
                    left, right = block(b, 0, target, k, targets), block(a, source, 0, sources, k)
                    factor = alpha.conjugate() if hermitian else alpha
                    product(device, factor, op(left, True, hermitian), op(right, True, hermitian), one, rest)

    def run(
        device: Any,
        alpha: Number,
        a: Matrix,
        b: Matrix,
        beta: Number,
        c: Matrix,
        lower: bool,
        twice: bool,
        hermitian: bool,
    ) -> None:
        factor, keep = scalar(alpha, dtype), scalar(beta, dtype)
        report_work("triangles", dtype, 2 if twice else 1, (c.rows, c.cols, a.cols))
        if c.rows == 0 or (keep == 1 and (factor == 0 or a.cols == 0)):
            return
        work = usable_matrix(device, c, dtype, False)
        left, right = _input(device, a, work), _input(device, b, work)
        can_join = twice and factor != 0 and a.cols > 0 and not (hermitian and factor.imag)
        if can_join and kernels.repays_joining(device, left, work):
            (left, right), twice = _joined(device, left, right, hermitian), False
        add(device, factor, left, right, keep, work, (lower, twice, hermitian))
        write_back(device, work, c)

    return run


@exported
@generic
def symm(device: Any, alpha: Any, a: Spec, b: Spec, beta: Any, c: Spec, *_: Any) -> Code:
    """`symm(device, alpha, a, b, beta, c, right, lower, hermitian)`: c = alpha * a @ b (or b @ a) + beta * c."""
    dtype = c.dtype.native
    one, zero = dtype.scalar(1), dtype.scalar(0)

    @jit
    def add(
        device: Any, alpha: Any, a: Matrix, b: Matrix, beta: Any, c: Matrix, lower: bool, hermitian: bool, side: int
    ) -> None:
        """Only diagonal blocks are written out whole. Each of the others serves twice where it lies."""
        steps = ceil_div(a.rows, side)
        for index in range(steps):
            start, count, _, _, _, _ = solve_step(a.rows, side, index, lower)
            diagonal, rows = block(a, start, start, count, count), block(b, start, 0, count, b.cols)
            kernels.gemm_mirrored(
                device, alpha, diagonal, lower, hermitian, rows, beta, block(c, start, 0, count, c.cols)
            )
        for index in range(steps - 1):
            _, _, source, sources, target, targets = solve_step(a.rows, side, index, lower)
            rest, n = block(a, target, source, targets, sources), c.cols
            kernels.gemm(device, alpha, rest, block(b, source, 0, sources, n), one, block(c, target, 0, targets, n))
            mirror = op(rest, True, hermitian)
            kernels.gemm(device, alpha, mirror, block(b, target, 0, targets, n), one, block(c, source, 0, sources, n))

    def run(
        device: Any,
        alpha: Number,
        a: Matrix,
        b: Matrix,
        beta: Number,
        c: Matrix,
        right: bool,
        lower: bool,
        hermitian: bool,
    ) -> None:
        factor, keep, n = scalar(alpha, dtype), scalar(beta, dtype), a.rows
        report_work("", dtype, 2, (c.rows, c.cols, n))
        if c.rows == 0 or c.cols == 0:
            return
        if factor == 0:
            kernels.update(device, zero, elements(c), keep, elements(c))
            return
        work = usable_matrix(device, c, dtype, False)
        stored, other = op(_input(device, a, work), right, False), op(_input(device, b, work), right, False)
        blocks = kernels.block_sizes(device, work)
        add(device, factor, stored, other, keep, op(work, right, False), lower != right, hermitian, blocks.panel)
        write_back(device, work, c)

    return run


@exported
@generic
def triangular(device: Any, alpha: Any, a: Spec, b: Spec, out: Spec, *_: Any) -> Code:
    """`triangular(device, alpha, a, b, out, right, lower, unit, inverse)`: trmm, or trsm if `inverse`."""
    dtype = out.dtype.native
    one, zero = dtype.scalar(1), dtype.scalar(0)

    @jit
    def from_left(device: Any, t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        """A product undoes the steps of a solve, from the last to the first."""
        side = kernels.triangle_side(device, inverse, b)
        steps = ceil_div(t.rows, side)
        for index in range(steps):
            step = solve_step(t.rows, side, index if inverse else steps - 1 - index, lower)
            start, count, source, sources, target, targets = step
            diagonal, rows = block(t, start, start, count, count), block(b, start, 0, count, b.cols)
            if inverse:
                kernels.apply_triangle(device, diagonal, lower, unit, True, rows)
            if targets:
                rest, known = block(t, target, source, targets, sources), block(b, source, 0, sources, b.cols)
                kernels.gemm(device, -one if inverse else one, rest, known, one, block(b, target, 0, targets, b.cols))
            if not inverse:
                kernels.apply_triangle(device, diagonal, lower, unit, False, rows)

    def run(
        device: Any,
        alpha: Number,
        a: Matrix,
        b: Matrix,
        out: Matrix,
        right: bool,
        lower: bool,
        unit: bool,
        inverse: bool,
    ) -> None:
        factor = scalar(alpha, dtype)
        report_work("triangles", dtype, 1, (out.rows, out.cols, a.rows))
        if out.rows == 0 or out.cols == 0:
            return
        work = usable_matrix(device, out, dtype, False)
        t, source = _input(device, a, work), usable_matrix(device, b, dtype, conflicts(b, work))
        if factor != 1 or source.address != work.address:
            kernels.update(device, factor, elements(source), zero, elements(work))
        if factor != 0:
            if right:
                t, work = transposed(t), transposed(work)
            from_left(device, t, lower != right, unit, inverse, work)
            work = op(work, right, False)
        write_back(device, work, out)

    return run
