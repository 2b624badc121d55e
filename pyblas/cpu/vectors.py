"""What sums over vectors share: contiguous runs, and how long sums are cut."""

from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.views import Matrix, block, ceil_div, round_up
from pyblas.cpu.elements import load, store
from pyblas.cpu.team import FEWEST_SHARES, Tasks, run_job, threads_for
from pyblas.cpu.workspace import B_AREA, SUMS_AREA, workspace
from pyblas.jit.function import Code, jit

# A run of a vector stays in L1. After each one the sum moves into a wider total; that keeps 8-bit
# sums inside int32, and float32 sums growing.
RUN_BYTES = 16 << 10
BYTES_PER_THREAD = 32 << 10  # about a microsecond of reading from L2, or one launch
SHARED_BYTES = FEWEST_SHARES * BYTES_PER_THREAD  # less is never shared
PARTIALS_PER_THREAD = 4 << 10  # as long, for sums that lie in the caches of other cores
MOST_SPLITS = 64
PARTIAL_BYTES = 32  # apart, so that threads seldom write to one line


def run_length(dtype: DType) -> int:
    return RUN_BYTES // dtype.itemsize


@jit
def split_length(count: int, least: int) -> int:
    """The length of the parts of a sum that threads may share. It must not depend on their number."""
    return max(least, round_up(ceil_div(count, MOST_SPLITS), 64))


@jit
def contiguous(x: Matrix, slot: int) -> int:
    """The address of a run, a column, with no gaps: its own, or that of a copy in the workspace."""
    if x.row_stride == x.dtype.itemsize:
        return x.address
    copy = workspace() + B_AREA + slot * RUN_BYTES
    for i in range(x.rows):
        store(x.dtype, copy, i * x.dtype.itemsize, load(x.dtype, x.address, i * x.row_stride))
    return copy


def in_splits(serial: Code, dtype: DType, total: DType) -> Code:
    """`serial(x, y)`, a sum over two columns, with long ones shared among threads."""
    cast, per_thread = total.scalar, BYTES_PER_THREAD // dtype.itemsize

    @jit
    def share(tasks: Tasks, x: Matrix, y: Matrix, length: int, partials: int) -> None:
        for task in tasks:
            partial = serial(block(x, task * length, 0, length, 1), block(y, task * length, 0, length, 1))
            store(total, partials, task * PARTIAL_BYTES, partial)

    def multiply(x: Matrix, y: Matrix) -> Any:
        if x.rows < FEWEST_SHARES * per_thread:
            return serial(x, y)
        length, partials = split_length(x.rows, per_thread), workspace() + SUMS_AREA
        splits = ceil_div(x.rows, length)
        run_job(share, splits, threads_for(float(x.rows), per_thread), (x, y, length, partials))
        result = cast(0)
        for split in range(splits):
            result = cast(result + load(total, partials, split * PARTIAL_BYTES))
        return result

    return multiply
