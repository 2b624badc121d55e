"""Level 2's three algorithms, over the columns of any storage. Their vectors are contiguous."""

import math
from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.rules import times
from pyblas.core.storage import BANDED, GENERAL, HERMITIAN, UNIT, Stored, column, column_steps, is_mirrored, stored_rows
from pyblas.core.views import Matrix, Spec, ceil_div, conjugated, round_up
from pyblas.cpu.arithmetic import element, multiply_add, quick_divider
from pyblas.cpu.bands import NARROW_SOLVE, add_band_product, is_narrow, solve_band
from pyblas.cpu.elements import load, prefetch_l1, store
from pyblas.cpu.groups import GROUP, group_at, group_visitor
from pyblas.cpu.registers import WHOLE, add_times, read, skew_of, spread, walker
from pyblas.cpu.target import TARGET
from pyblas.cpu.team import Tasks, run_job, threads_for
from pyblas.cpu.vectors import BYTES_PER_THREAD, MOST_SPLITS, PARTIALS_PER_THREAD, SHARED_BYTES
from pyblas.cpu.workspace import SUMS_AREA, SUMS_BYTES, workspace
from pyblas.jit.deferred import deferred
from pyblas.jit.function import Code, generic, jit, outlined
from pyblas.jit.library import exported, exported_as_written
from pyblas.jit.system import WORD_BYTES, stack

FEW = 4  # so many rows are updated sooner one by one than by masked stores, which later loads wait for
STRIP = 32 * GROUP  # columns whose totals are added to y together, while their diagonal is still in L1
SHARE_COLUMNS = 64  # in an average share of a triangle: enough to outweigh its vector of partial sums
SHORT_BYTES = 1024  # columns up to this long are updated out of order, if their ends are masked
LONG_BYTES = 4096  # and longer ones than this are prefetched by as much

_add_band_product, _solve_band = deferred(add_band_product), deferred(solve_band)


@jit
def _share(a: Stored, task: int, count: int) -> tuple[int, int]:
    """The columns of one of `count` equal areas of a triangle. All but the shortest are in whole groups."""
    short = a.cols - int(a.cols * (1 - math.sqrt(task / count))) // GROUP * GROUP if task else 0
    long = a.cols - int(a.cols * (1 - math.sqrt((task + 1) / count))) // GROUP * GROUP
    return (a.cols - long, a.cols - short) if a.below else (short, long)


@jit
def _reach(a: Stored, task: int, count: int) -> tuple[int, int]:
    """The rows of that share."""
    first, last = _share(a, task, count)
    return (first, a.rows) if a.below else (0, last)


@jit
def _has_partials(a: Stored, kind: int) -> bool:
    """Whether shares of the columns add to the same rows."""
    return is_mirrored(kind) or not a.flipped


@jit
def _shares(a: Stored, kind: int, itemsize: int) -> int:
    """How many a triangle is cut into: a power of two, which most teams divide evenly."""
    if a.cols * a.rows * itemsize <= 2 * SHARED_BYTES:
        return 1
    most, count = min(a.cols // (SHARE_COLUMNS if _has_partials(a, kind) else 4 * GROUP), MOST_SPLITS), 1
    while 2 * count <= most and 2 * count * a.rows * itemsize <= SUMS_BYTES:
        count *= 2
    return count


def _shared(add: Code, dtype: DType) -> Code:
    """`add` over all columns. Large matrices are cut, by their shape alone, into tasks that write apart."""
    itemsize = dtype.itemsize

    @jit
    def alternate_strips(tasks: Tasks, alpha: Any, a: Stored, kind: int, x: int, y: int, width: int, odd: int) -> None:
        for task in tasks:
            add(alpha, a, kind, x, y, (2 * task + odd) * width, (2 * task + odd + 1) * width)

    @jit
    def equal_areas(tasks: Tasks, alpha: Any, a: Stored, kind: int, x: int, y: int, partials: int, count: int) -> None:
        for task in tasks:
            (first, last), (start, stop), sums = _share(a, task, count), _reach(a, task, count), y
            if partials and task < count - 1:
                sums = partials + task * a.rows * itemsize
                for i in range(start, stop):
                    store(dtype, sums, i * itemsize, 0)
            add(alpha, a, kind, x, sums, first, last)

    @jit
    def add_partials(tasks: Tasks, a: Stored, y: int, partials: int, count: int, rows: int) -> None:
        for task in tasks:
            for share in range(count - 1):
                (start, stop), sums = _reach(a, share, count), partials + share * a.rows * itemsize
                for i in range(max(start, task * rows), min(stop, (task + 1) * rows)):
                    store(dtype, y, i * itemsize, load(dtype, y, i * itemsize) + load(dtype, sums, i * itemsize))

    @jit
    def in_shares(alpha: Any, a: Stored, kind: int, x: int, y: int, count: int, threads: int) -> None:
        """Shares that add to the same rows have sums of their own, all but the last."""
        partials = workspace() + SUMS_AREA if _has_partials(a, kind) else 0
        run_job(equal_areas, count, threads, (alpha, a, kind, x, y, partials, count))
        if partials:
            threads = min(threads, threads_for(float(count) * a.rows * itemsize, PARTIALS_PER_THREAD))
            rows = round_up(ceil_div(a.rows, threads), 16)
            run_job(add_partials, ceil_div(a.rows, rows), threads, (a, y, partials, count, rows))

    def run(alpha: Any, a: Stored, kind: int, x: int, y: int) -> None:
        height = a.below + a.above + 1
        work = float(a.cols) * max(min(height, a.rows), 16) * itemsize
        if is_narrow(a):
            _add_band_product(alpha, a, kind, x, y)
        elif a.form == BANDED and work >= 2 * SHARED_BYTES:
            # Strips that are one apart share no row.
            width = round_up(max(height, ceil_div(a.cols, 2 * MOST_SPLITS)), GROUP)
            count, threads = ceil_div(a.cols, 2 * width), threads_for(work, BYTES_PER_THREAD)
            for odd in range(2):
                run_job(alternate_strips, count, threads, (alpha, a, kind, x, y, width, odd))
        elif a.form == BANDED or _shares(a, kind, itemsize) == 1:
            add(alpha, a, kind, x, y, 0, a.cols)
        else:
            in_shares(alpha, a, kind, x, y, _shares(a, kind, itemsize), threads_for(work / 2, BYTES_PER_THREAD))

    return run


@exported_as_written
@generic
def _add_columns(alpha: Any, a: Spec, *_: Any) -> Code:
    """`_add_columns(alpha, a, kind, x, y, first, last)`: the share of those columns in `add_product`."""
    dtype, itemsize, multiply, zero = a.dtype, a.dtype.itemsize, times(a.dtype), a.dtype.scalar(0)
    scatter, gather, both = (group_visitor(dtype, *roles) for roles in [(True, False), (False, True), (True, True)])
    real_times: Code = jit(lambda diagonal, x: multiply(zero + diagonal.real, x))
    room = (STRIP + GROUP) * itemsize // WORD_BYTES

    @jit
    def factors_of(alpha: Any, x: int, j: int, count: int) -> Any:
        here, last = x + j * itemsize, (count - 1) * itemsize
        return (
            multiply(alpha, load(dtype, here, 0)),
            multiply(alpha, load(dtype, here, min(itemsize, last))),
            multiply(alpha, load(dtype, here, min(2 * itemsize, last))),
            multiply(alpha, load(dtype, here, last)),
        )

    @jit
    def visit_all(alpha: Any, a: Stored, kind: int, x: int, y: int, cols: Any, totals: int, roles: Any) -> None:
        (first, last), (scatters, gathers), hermitian = cols, roles, kind == HERMITIAN
        conj, sums = a.memory.conj != (hermitian and a.flipped), (zero, zero, zero, zero)
        conjs, start, stop = (conj, conj != hermitian), max(first - a.above, 0), min(last + a.below, a.rows)
        if a.form != BANDED:  # only a band shares y with other threads
            start, stop = 0, a.rows
        # A group that lacks columns is slow, so it goes where a triangle's columns are shortest.
        j, count = first, min(GROUP, last - first) if a.below else (last - first - 1) % GROUP + 1
        while j < last:
            group = group_at(a, j, kind == GENERAL, start, stop, 1)
            if not scatters:
                sums = gather(group, count, sums, 0, x, conjs)
            elif gathers:
                sums = both(group, count, factors_of(alpha, x, j, count), y, x, conjs)
            else:
                scatter(group, count, factors_of(alpha, x, j, count), y, 0, conjs)
            here = totals + (j - first) * itemsize
            store(dtype, here, 0, sums[0])
            store(dtype, here, itemsize, sums[1])
            store(dtype, here, 2 * itemsize, sums[2])
            store(dtype, here, 3 * itemsize, sums[3])
            j += count
            count = min(GROUP, last - j)

    @jit
    def finish(alpha: Any, a: Stored, kind: int, x: int, y: int, cols: Any, totals: int) -> None:
        """Add the totals and the diagonal to y. Done group by group, these stores would hold up the vector loads."""
        (first, last), (_, across, growth) = cols, column_steps(a)
        diagonal, offset = column(a, first, first, first + 1), 0
        across += a.memory.row_stride + first * growth
        for j in range(first, last):
            total = load(dtype, totals, (j - first) * itemsize)
            if kind != GENERAL:
                value = load(dtype, x, j * itemsize)
                if kind != UNIT:
                    entry = element(diagonal, offset)
                    value = real_times(entry, value) if kind == HERMITIAN else entry * value
                total += value
            store(dtype, y, j * itemsize, load(dtype, y, j * itemsize) + multiply(alpha, total))
            across += growth
            offset += across

    def add(alpha: Any, a: Stored, kind: int, x: int, y: int, first: int, last: int) -> None:
        last, totals = min(last, a.cols, a.rows + a.above), stack(room)
        for start in range(first if a.below else last - round_up(last - first, STRIP), last, STRIP):
            cols = max(start, first), min(start + STRIP, last)
            if is_mirrored(kind):
                visit_all(alpha, a, kind, x, y, cols, totals, (True, True))
            elif a.flipped:
                visit_all(alpha, a, kind, x, y, cols, totals, (False, True))
            else:
                visit_all(alpha, a, kind, x, y, cols, totals, (True, False))
            if a.flipped or kind != GENERAL:
                finish(alpha, a, kind, x, y, cols, totals)

    return add


@exported
@generic
def add_product(alpha: Any, a: Spec, *_: Any) -> Code:
    """`add_product(alpha, a, kind, x, y)`: add alpha * a @ x to y. x and y are addresses."""
    return _shared(_add_columns, a.dtype)


@exported_as_written
@generic
def solve(a: Spec, *_: Any) -> Code:
    """`solve(a, unit, x)`: solve a triangular system in place. x is an address.

    A group's own unknowns are found in registers. Its other rows come before that if a is flipped, or else after.
    """
    dtype, itemsize, divide, zero = a.dtype, a.dtype.itemsize, quick_divider(a.dtype), a.dtype.scalar(0)
    scatter, gather = group_visitor(dtype, True, False), group_visitor(dtype, False, True)

    @jit
    def less(value: Any, a: Stored, i: int, j: int, known: Any) -> Any:
        """`value`, less entry (i, j) of the system times the unknown j."""
        row, col = (j, i) if a.flipped else (i, j)
        return multiply_add(-element(column(a, col, row, row + 1), 0), known, value)

    @jit
    def settle(value: Any, a: Stored, unit: bool, x: int, j: int) -> Any:
        if not unit:
            value = divide(value, element(column(a, j, j, j + 1), 0))
        store(dtype, x, j * itemsize, value)
        return value

    @jit
    def solve_group(a: Stored, unit: bool, x: int, i: int, way: int, sums: Any) -> Any:
        """The unknowns i, i + way and so on, negated. `sums` is what they still owe to earlier groups."""
        j, k, m = i + way, i + 2 * way, i + 3 * way
        p = settle(load(dtype, x, i * itemsize) - sums[0], a, unit, x, i)
        q = settle(less(load(dtype, x, j * itemsize) - sums[1], a, j, i, p), a, unit, x, j)
        r = settle(less(less(load(dtype, x, k * itemsize) - sums[2], a, k, i, p), a, k, j, q), a, unit, x, k)
        s = less(less(less(load(dtype, x, m * itemsize) - sums[3], a, m, i, p), a, m, j, q), a, m, k, r)
        return -p, -q, -r, -settle(s, a, unit, x, m)

    @jit
    def solve_corner(a: Stored, unit: bool, x: int, first: int, way: int, count: int) -> None:
        for i in range(first, first + count * way, way):
            value = load(dtype, x, i * itemsize)
            for j in range(first, i, way):
                value = less(value, a, i, j, load(dtype, x, j * itemsize))
            settle(value, a, unit, x, i)

    def substitute(a: Stored, unit: bool, x: int) -> None:
        if a.form == BANDED and a.below + a.above <= NARROW_SOLVE:
            _solve_band(a, unit, x)
            return
        n, forward, conjs = a.cols, (a.below > 0) != a.flipped, (a.memory.conj, a.memory.conj)
        # The columns that are left over are the shortest, which have no rows outside their corner.
        way, rest, sums = 1 if forward else -1, n % GROUP, (zero, zero, zero, zero)
        start = 0 if forward else n - 1
        if a.flipped:
            solve_corner(a, unit, x, start, way, rest)
            start += rest * way
        for index in range(n // GROUP):
            i = start + index * GROUP * way
            j = i if forward else i - GROUP + 1
            group = group_at(a, j, True, j + GROUP if a.below else 0, n if a.below else j, way)
            if a.flipped:
                sums = gather(group, GROUP, sums, 0, x, conjs)
            factors = solve_group(a, unit, x, i, way, sums if forward else sums[::-1])
            if not a.flipped:
                scatter(group, GROUP, factors if forward else factors[::-1], x, 0, conjs)
        if not a.flipped:
            solve_corner(a, unit, x, start + (n - rest) * way, way, rest)

    return substitute


@exported_as_written
@generic
def add_outer(alpha: Any, u: Spec, v: Spec, a: Spec, *_: Any) -> Code:
    """`add_outer(alpha, u, v, a, twice, hermitian)`: add alpha * u @ v.T, and if `twice` its mirror image too."""
    target, itemsize, multiply, zero = a.dtype, u.dtype.itemsize, times(u.dtype), u.dtype.scalar(0)
    dtype, is_native, has_masks = u.dtype, a.dtype == u.dtype, TARGET.free_masks

    @jit
    def updated(offset: int, part: int, arguments: tuple[int, Any, bool, bool]) -> Any:
        origin, (first, u, second, v), twice, is_long = arguments
        if is_long:
            prefetch_l1(origin, offset + LONG_BYTES)
        entries = read(dtype, origin, offset, part)
        entries = add_times(entries, spread(dtype, first), read(dtype, u.address, offset, part), u.conj, WHOLE)
        if twice:
            entries = add_times(entries, spread(dtype, second), read(dtype, v.address, offset, part), v.conj, WHOLE)
        return entries

    walk = walker(dtype, updated, unroll=2)

    @jit
    def one_by_one(run: Matrix, start: int, terms: Any, twice: bool) -> None:
        (first, u, second, v), step = terms, run.row_stride
        for i in range(run.rows):
            value = multiply_add(first, element(u, (start + i) * itemsize), load(target, run.address, i * step))
            if twice:
                value = multiply_add(second, element(v, (start + i) * itemsize), value)
            store(target, run.address, i * step, value)

    @jit
    def update_column(alpha: Any, u: Matrix, v: Matrix, a: Stored, twice: bool, hermitian: bool, j: int) -> None:
        (start, stop), other = stored_rows(a, j, True), alpha.conjugate() if hermitian else alpha
        run, first = column(a, j, start, stop), multiply(alpha, element(v, j * itemsize))
        second = multiply(other, element(conjugated(u, hermitian), j * itemsize)) if twice else zero
        terms = first, u, second, conjugated(v, hermitian)
        origin, skew = run.address - start * itemsize, skew_of(dtype, run.address)
        if run.row_stride != itemsize or run.rows <= FEW or not is_native:
            one_by_one(run, start, terms, twice)
        elif run.rows * itemsize > LONG_BYTES:
            walk(origin, start, stop, skew, (origin, terms, twice, True))
        else:
            walk(origin, start, stop, skew, (origin, terms, twice, False))

    @jit
    def update_all(alpha: Any, u: Matrix, v: Matrix, a: Stored, twice: bool, hermitian: bool, j0: int, j1: int) -> None:
        """A short column would wait for its neighbour's last masked store. So the odd ones go later."""
        hop = 2 if has_masks and a.rows * itemsize <= SHORT_BYTES else 1
        for start in range(j0, j1, 8 * GROUP):
            stop = min(start + 8 * GROUP, j1)
            for odd in range(hop):
                j = start + odd
                while j < stop:
                    update_column(alpha, u, v, a, twice, hermitian, j)
                    j += hop
            for j in range(start, stop if hermitian else 0):
                diagonal = column(a, j, j, j + 1).address
                store(target, diagonal, 0, load(target, diagonal, 0).real)

    @outlined
    def update(alpha: Any, u: Matrix, v: Matrix, a: Stored, twice: bool, hermitian: bool, j0: int, j1: int) -> None:
        if twice:
            update_all(alpha, u, v, a, True, hermitian, j0, j1)
        else:
            update_all(alpha, u, v, a, False, hermitian, j0, j1)

    @jit
    def share(tasks: Tasks, arguments: tuple[Any, Matrix, Matrix, Stored, bool, bool], count: int) -> None:
        a = arguments[3]
        for task in tasks:
            if a.below and a.above:
                update(*arguments, task * a.cols // count, (task + 1) * a.cols // count)
            else:
                update(*arguments, *_share(a, task, count))

    def add(alpha: Any, u: Matrix, v: Matrix, a: Stored, twice: bool, hermitian: bool) -> None:
        if a.flipped:
            u, v = v, u
        threads = threads_for(float(a.rows) * a.cols * itemsize, BYTES_PER_THREAD * (1 if a.below and a.above else 2))
        if threads == 1:
            return update(alpha, u, v, a, twice, hermitian, 0, a.cols)
        return run_job(share, threads, threads, ((alpha, u, v, a, twice, hermitian), threads))

    return add
