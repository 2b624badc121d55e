"""One pass over a group of neighbouring columns, which share each load of x and each update of y."""

from functools import cache
from typing import Any, NamedTuple

from pyblas.core.dtypes import DType
from pyblas.core.storage import BANDED, Stored, column, column_steps
from pyblas.core.views import Matrix, conjugated
from pyblas.cpu.arithmetic import element, multiply_add
from pyblas.cpu.elements import load, prefetch_l1, store
from pyblas.cpu.registers import WHOLE, add_times, between, lanes_of, read, spread, sum_of, write
from pyblas.jit.function import Code, jit, outlined
from pyblas.jit.system import spill

GROUP = 4  # complex columns take three registers each, and AVX2 has sixteen
LEAD = 2048  # bytes by which a prefetch runs ahead in a column. From its end, it goes on in the next group

Four = tuple[Any, Any, Any, Any]


class Group(NamedTuple):
    """Column c of the group has the rows from `top + c` to `bottom + c` that are also from `start` to `stop`."""

    origins: Four  # the address that each column's row 0 has, or would have
    step: int
    top: int
    bottom: int
    start: int
    stop: int
    ahead: int  # the bytes from an element to its like in a later group


@jit
def group_at(a: Stored, j: int, with_diagonal: bool, start: int, stop: int, way: int) -> Group:
    """The group that starts at column j, from row `start` to `stop`. Only a triangle can lose its diagonal.

    `way` is 1 if the next group lies to the right, and else -1.
    """
    origin, (_, across, growth) = column(a, j, 0, 0).address, column_steps(a)
    across += (j + 1) * growth
    origins = origin, origin + across, origin + 2 * across + growth, origin + 3 * (across + growth)
    top, bottom = j - a.above, j + a.below + 1
    if not with_diagonal:
        top, bottom = (j + 1, bottom) if a.below else (top, j)
    ahead = way * GROUP * (max(across, LEAD) if a.form == BANDED else across)
    return Group(origins, a.memory.row_stride, top, bottom, start, stop, ahead)


@cache
def group_visitor(dtype: DType, scatters: bool, gathers: bool) -> Code:
    """`visit(group, count, factors, y, x, conjs)`: add each column times its factor to y; return each . x.

    Both happen in one pass, so a symmetric matrix is read once. x and y are addresses, and the group's
    `start` to `stop` of y must be the caller's own. Only `count` columns exist. `conjs` says whether they
    are conjugated in the first role, and in the second.
    """
    zero, itemsize, lanes, bits = dtype.scalar(0), dtype.itemsize, lanes_of(dtype), dtype.parts

    @outlined
    def one_by_one(group: Group, count: int, factors: Four, y: int, x: int, conjs: tuple[bool, bool]) -> Four:
        sums = spill((zero, zero, zero, zero))
        for c in range(count):
            total, factor, run = zero, factors[c], Matrix(dtype, group.origins[c], 1, 1, 0, 0, False)
            for i in range(max(group.top + c, group.start), min(group.bottom + c, group.stop)):
                if gathers:
                    entry = element(conjugated(run, conjs[1]), i * group.step)
                    total += entry * load(dtype, x, i * itemsize)  # an addition is a shorter chain than a fused one
                if scatters:
                    entry = element(conjugated(run, conjs[0]), i * group.step)
                    store(dtype, y, i * itemsize, multiply_add(factor, entry, load(dtype, y, i * itemsize)))
            store(dtype, sums, c * itemsize, total)
        return (
            load(dtype, sums, 0),
            load(dtype, sums, itemsize),
            load(dtype, sums, 2 * itemsize),
            load(dtype, sums, 3 * itemsize),
        )

    @jit
    def take(origin: int, part: int, factor: Any, total: Any, ys: Any, place: Any) -> Any:
        offset, xs, conjs, ahead = place
        prefetch_l1(origin, offset + ahead)
        entries = read(dtype, origin, offset, part)
        if scatters:
            ys = add_times(ys, spread(dtype, factor), entries, conjs[0], part)
        return add_times(total, xs, entries, conjs[1], part) if gathers else total, ys

    @jit
    def take_all(sums: Four, i: int, stored: int, rows: int, arguments: Any) -> Four:
        """`stored` is the part of the last column; it goes on past the register, and each other is a row higher."""
        (origins, factors, y, x, conjs, ahead), offset = arguments, i * itemsize
        ys = read(dtype, y, offset, rows) if scatters else sums[0]
        place = offset, read(dtype, x, offset, rows) if gathers else ys, conjs, ahead
        first, ys = take(origins[0], stored >> 3 * bits & rows, factors[0], sums[0], ys, place)
        second, ys = take(origins[1], stored >> 2 * bits & rows, factors[1], sums[1], ys, place)
        third, ys = take(origins[2], stored >> bits & rows, factors[2], sums[2], ys, place)
        fourth, ys = take(origins[3], stored & rows, factors[3], sums[3], ys, place)
        if scatters:
            write(ys, y, offset, rows)
        return first, second, third, fourth

    @jit
    def visit(group: Group, count: int, factors: Four, y: int, x: int, conjs: tuple[bool, bool]) -> Four:
        origins, step, top, bottom, start, stop, ahead = group
        if step != itemsize or count < GROUP:
            return one_by_one(group, count, factors, y, x, conjs)
        empty = spread(dtype, zero)
        top, end, shared_end = top + GROUP - 1, min(bottom + GROUP - 1, stop), min(bottom, stop)
        # Every group cuts y at the same rows, so that a load takes its value from one earlier store.
        sums, i, shared = (empty, empty, empty, empty), max(group.top, start) & -lanes, max(top, start)
        turn = max(end - LEAD // itemsize & -lanes, i)  # the row from which prefetches go to the later group
        onward = ahead - (turn - i) * itemsize
        while i < end:
            lead, limit = (LEAD, min(turn, shared_end)) if i < turn else (onward, shared_end)
            arguments = origins, factors, y, x, conjs, lead
            if i < shared or i + lanes > shared_end:
                stored = between(dtype, top - i, bottom + GROUP - 1 - i)
                if start <= i <= stop - lanes:  # a masked store does not pass its value on to a load
                    sums = take_all(sums, i, stored, WHOLE, arguments)
                else:
                    sums = take_all(sums, i, stored, between(dtype, start - i, stop - i), arguments)
                i += lanes
            if i >= shared:
                while i + lanes <= limit:
                    sums = take_all(sums, i, WHOLE, WHOLE, arguments)
                    i += lanes
        return sum_of(sums[0]), sum_of(sums[1]), sum_of(sums[2]), sum_of(sums[3])

    return visit
