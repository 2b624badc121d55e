"""Level 1 kernels that change one or two vectors, element by element.

Each is `kernel(factors, x, y)`. Unless the elements are independent, they are taken in order.
"""

from typing import Any

from pyblas.core.dtypes import PRECISIONS, DType
from pyblas.core.overlap import are_independent
from pyblas.core.rules import NO_ROTATION, modified_rotation, sweep_formula, sweep_rule
from pyblas.core.views import Matrix, Spec, block, ceil_div, round_up
from pyblas.cpu.elements import load, store
from pyblas.cpu.registers import plus, read, scaled, skew_of, walker, write
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import BYTES_PER_THREAD
from pyblas.jit.function import Code, Generic, generic, jit, outlined
from pyblas.jit.library import Exported


def _in_registers(name: str, dtype: DType) -> Code:
    """`sweep(factors, x, y)`, for contiguous vectors. It rounds each element as the rule for single values does."""
    apply, writes_x = sweep_formula(name, scaled, scaled, plus)

    @jit
    def compute(offset: int, part: int, arguments: tuple[Any, int, int]) -> Any:
        factors, x, y = arguments
        return apply(factors, read(dtype, x, offset, part), read(dtype, y, offset, part))

    @jit
    def keep(values: Any, addresses: tuple[int, int], offset: int, part: int) -> None:
        write(values[1], addresses[1], offset, part)
        if writes_x:
            write(values[0], addresses[0], offset, part)

    walk = walker(dtype, compute, 4, keep)

    @jit
    def sweep(factors: Any, x: Matrix, y: Matrix) -> None:
        walk((x.address, y.address), 0, y.rows, skew_of(dtype, y.address), (factors, x.address, y.address))

    return _with_shortcuts(name, dtype, sweep) if dtype.is_complex else sweep


def _with_shortcuts(name: str, dtype: DType, sweep: Code) -> Code:
    """A complex factor takes five instructions. The usual ones get loops of their own, where LLVM drops most."""
    cast, one = dtype.scalar, dtype.scalar(1)

    @jit
    def scal(alpha: Any, x: Matrix, y: Matrix) -> None:
        return sweep(cast(alpha.real), x, y) if alpha.imag == 0 else sweep(alpha, x, y)

    @jit
    def axpby(factors: Any, x: Matrix, y: Matrix) -> None:
        alpha, beta = factors
        if beta != 1:
            return sweep(factors, x, y)
        return sweep((cast(alpha.real), one), x, y) if alpha.imag == 0 else sweep((alpha, one), x, y)

    return {"scal": scal, "axpby": axpby}.get(name, sweep)


def _sweep(name: str, x: Spec, y: Spec) -> Code:
    itemsize, (apply, writes_x) = y.dtype.itemsize, sweep_rule(name, y.dtype.native)
    fits_registers = x.dtype == y.dtype and y.dtype in PRECISIONS.values()
    in_registers = _in_registers(name, y.dtype)

    @outlined
    def in_order(factors: Any, x: Matrix, y: Matrix) -> None:
        for i in range(y.rows):
            u, v = apply(
                factors, load(x.dtype, x.address, i * x.row_stride), load(y.dtype, y.address, i * y.row_stride)
            )
            store(y.dtype, y.address, i * y.row_stride, v)
            if writes_x:
                store(x.dtype, x.address, i * x.row_stride, u)

    @jit
    def serial(factors: Any, x: Matrix, y: Matrix) -> None:
        if fits_registers:
            if x.row_stride == itemsize and y.row_stride == itemsize:
                return in_registers(factors, x, y)
        return in_order(factors, x, y)

    @jit
    def share(tasks: Tasks, factors: Any, x: Matrix, y: Matrix, length: int) -> None:
        for task in tasks:
            serial(factors, block(x, task * length, 0, length, 1), block(y, task * length, 0, length, 1))

    def kernel(factors: Any, x: Matrix, y: Matrix) -> None:
        if not are_independent(x, y, writes_x):
            return in_order(factors, x, y)
        threads = threads_for(float(y.rows) * itemsize, BYTES_PER_THREAD)
        if threads == 1:
            return serial(factors, x, y)
        length = round_up(ceil_div(y.rows, threads), 64)
        return run_job(share, ceil_div(y.rows, length), threads, (factors, x, y, length))

    return kernel


def _kernel(name: str) -> Code:
    return Exported(Generic(lambda factors, x, y: _sweep(name, x, y)), f"{__name__}.{name}", unroll=False)


axpby, scal, assign, swap, transform = map(_kernel, ("axpby", "scal", "assign", "swap", "transform"))


@generic
def rotm(param: Spec, x: Spec, y: Spec) -> Code:
    matrix = modified_rotation(param.dtype.native)
    entry: Code = jit(lambda param, index: load(param.dtype, param.address, index * param.row_stride))

    def rotate(param: Matrix, x: Matrix, y: Matrix) -> None:
        if entry(param, 0) != NO_ROTATION:
            transform(matrix(entry(param, 0), entry(param, 1), entry(param, 2), entry(param, 3), entry(param, 4)), x, y)

    return rotate
