"""Substitution with triangles. Counting from the far end turns an upper triangle into a lower one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import types

from pyblas.core.dtypes import INT64, DType
from pyblas.core.rules import divider, magnitude, times
from pyblas.core.storage import BANDED, FULL, PACKED, Stored, triangle
from pyblas.core.views import Matrix, as_matrix, as_tensor, ceil_div
from pyblas.cuda.kernel import VIEW, WARP, Kernel, View, are_aligned, view
from pyblas.cuda.ptx import GLOBAL, SHARED, accumulator, exchanger, mailbox, reader, take_ticket, unrolled, writer
from pyblas.cuda.stored import (
    COLUMNS_TYPE,
    Columns,
    address_in,
    columns,
    conjugator,
    entry_reader,
    vector,
)
from pyblas.cuda.toolchain import Launch, cuda, device_function, for_kernels
from pyblas.cuda.vectors import Vectors
from pyblas.jit.function import Code


@device_function
def _index(a: Columns, p: int) -> int:
    """The row of the matrix that is the p-th to be solved."""
    return p if (a.below > 0) != a.flipped else a.rows - 1 - p


@dataclass(frozen=True)
class _Triangular(Kernel):
    """Shared memory holds a diagonal, its reciprocals, and then squares of that `side`."""

    dtype: DType
    aligned: bool
    form: int
    side: int

    @property
    def pitch(self) -> int:
        return (self.side + 1) * self.dtype.itemsize  # so that a column lies across the banks

    @property
    def start(self) -> int:
        return 2 * self.side * self.dtype.itemsize

    def _stagers(self, count: int) -> tuple[Code, Code]:
        """`fetch(a, top, left, first, values)` loads a thread's `count` elements of a square, from the `first` on.

        `commit(a, first, values, square)` stores them. What is not under the diagonal, or not in the band, is 0.
        """
        read, write, zero = reader(self.dtype, GLOBAL, self.aligned), writer(self.dtype, SHARED), self.dtype.scalar(0)
        side, pitch, size, groups = self.side, self.pitch, self.dtype.itemsize, self.launch.threads // self.side
        packed, conjugate = self.form == PACKED, conjugator(self.dtype)

        def fetch(a: Columns, top: int, left: int, first: int, values: Any) -> None:
            i = cuda.threadIdx.x % side + (left if a.flipped else top)
            j = cuda.threadIdx.x // side + first * groups + (top if a.flipped else left)
            low, high = i - a.below - a.above - j, i - j if i < a.rows else 0
            if a.flipped:
                low, high = i + 1 - j, min(i + 1 + a.below + a.above, a.rows) - j
            start, stop = np.int32(min(max(low, 0), side)), np.int32(min(max(high, 0), side))
            corner, hop = address_in(a, _index(a, i), _index(a, j)), (_index(a, groups) - _index(a, 0)) * a.step
            for e in range(count):
                at = address_in(a, _index(a, i), _index(a, j + e * groups)) if packed else corner + e * hop
                values[e] = conjugate(read(at), a.conj) if (start <= e * groups) & (e * groups < stop) else zero

        def commit(a: Columns, first: int, values: Any, square: int) -> None:
            fast, slow = cuda.threadIdx.x % side, cuda.threadIdx.x // side + first * groups
            fine, coarse = (size, pitch) if a.flipped else (pitch, size)
            for e in range(count):
                write(square + fast * fine + (slow + e * groups) * coarse, values[e])

        return device_function(fetch), device_function(commit)

    def _diagonal(self) -> tuple[Code, Code]:
        """`stage(a, unit, top)`, for all threads: whether every reciprocal is safe. `divide(x, p, safe)` uses them if so."""
        dtype, side, size, one = self.dtype, self.side, self.dtype.itemsize, self.dtype.scalar(1)
        entry, read, write = entry_reader(dtype, self.aligned), reader(dtype, SHARED), writer(dtype, SHARED)
        quotient, multiply, size_of = (for_kernels(make(dtype)) for make in (divider, times, magnitude))
        least = 4 * np.finfo(dtype.real.scalar).tiny
        most = 1 / least

        def stage(a: Columns, unit: int, top: int) -> bool:
            p, value = cuda.threadIdx.x, one
            if p < side:
                if top + p < a.rows and not unit:
                    value = entry(a, _index(a, top + p), _index(a, top + p))
                write(p * size, value)
                write((side + p) * size, quotient(one, value))
            return cuda.syncthreads_and(np.int32(least < size_of(value) < most)) != 0

        def divide(x: Any, p: int, safe: bool) -> Any:
            return multiply(read((side + p) * size), x) if safe else quotient(x, read(p * size))

        return device_function(stage), device_function(divide)


PARTS = 4  # threads to a row of `Solve`
GROUP = 4  # unknowns that every lane works out for itself, since a shuffle takes as long as six FMAs


@dataclass(frozen=True)
class Solve(_Triangular):
    """`kernel(a, unit, x, mail)`: solve in place. `mail` is zeros: a count of tickets, then a box for each unknown.

    A block takes `side` rows. It subtracts each earlier block's unknowns as they arrive, and then finds and
    sends its own. Blocks take their rows by ticket, so none waits for one that has not started.
    """

    @property
    def launch(self) -> Launch:
        return Launch(
            PARTS * self.side,
            self.start + 2 * self.side * self.pitch + (1 + PARTS) * self.side * self.dtype.itemsize + 16,
        )

    @property
    def parameters(self) -> Sequence[types.Type]:
        return COLUMNS_TYPE, types.int64, VIEW, VIEW

    def _warp_solver(self, divide: Code) -> Code:
        """`solve(rest, first, reach, safe)`: a lane's unknown among the 32 from row `first` of the diagonal square."""
        dtype, square, pitch, size, kind = self.dtype, self.start, self.pitch, self.dtype.itemsize, self.dtype.numba
        read, add, take = reader(dtype, SHARED), accumulator(dtype, dtype, False, False), exchanger(dtype, "idx")

        banded = self.form == BANDED

        @device_function
        def solve_group(index: int, rest: Any, args: tuple[int, int, bool]) -> Any:
            (first, reach, safe), lane, rests = args, cuda.threadIdx.x % WARP, cuda.local.array(GROUP, kind)
            corner, group = square + first * (pitch + size), index * GROUP
            for e in range(GROUP):
                rests[e] = take(rest, group + e)
            for e in range(GROUP):
                q = group + e
                known = divide(rests[e], first + q, safe)
                for later in range(GROUP):
                    if later > e and (not banded or later - e <= reach):
                        rests[later] = add(-read(corner + (group + later) * pitch + q * size), known, rests[later])
                less = add(-read(corner + lane * pitch + q * size), known, rest)
                rest = less if (q < lane) & (not banded or lane - q <= reach) else rest
            return rest

        solve_groups = unrolled(WARP // GROUP, solve_group)

        def solve(rest: Any, first: int, reach: int, safe: bool) -> Any:
            if safe:
                rest = solve_groups(rest, (first, reach, True))
            for index in range(0 if safe else WARP // GROUP):
                rest = solve_group(index, rest, (first, reach, False))
            return divide(rest, first + cuda.threadIdx.x % WARP, safe)

        return device_function(solve)

    def define(self) -> Code:
        dtype, side, pitch, size, kind, zero = (
            self.dtype,
            self.side,
            self.pitch,
            self.dtype.itemsize,
            self.dtype.numba,
            self.dtype.scalar(0),
        )
        count, diagonal, passing = side // PARTS, self.start, self.start + side * pitch
        unknowns, partials, ticket = (passing + side * pitch + i * side * size for i in (0, 1, 1 + PARTS))
        (fetch, commit), (stage_diagonal, divide), (send, receive) = (
            self._stagers(count),
            self._diagonal(),
            mailbox(dtype),
        )
        read, write, add = reader(dtype, SHARED), writer(dtype, SHARED), accumulator(dtype, dtype, False, False)
        read_x, write_x = reader(dtype, GLOBAL, self.aligned), writer(dtype, GLOBAL, self.aligned)
        solve_warp, get, put = self._warp_solver(divide), reader(INT64, SHARED), writer(INT64, SHARED)

        banded = self.form == BANDED

        @device_function
        def add_term(e: int, sums: Any, args: Any) -> Any:
            """The sums take turns, so that each addition need not wait for the one before."""
            values, address, skipped = args
            more = add(values[e], read(address + e * size), sums[0])
            return sums[1], sums[2], sums[3], more if not banded or e >= skipped else sums[0]

        @device_function
        def read_term(e: int, _: None, args: Any) -> None:
            args[0][e] = read(args[1] + e * size)

        add_terms, read_terms = unrolled(count, add_term), unrolled(count, read_term)
        add_warp, read_warp = unrolled(WARP, add_term), unrolled(WARP, read_term)

        @device_function
        def earlier_terms(a: Columns, top: int, reach: int, boxes: int, incoming: Any) -> Any:
            row, part = cuda.threadIdx.x % side, cuda.threadIdx.x // side * count
            sums, values, start = (
                (zero, zero, zero, zero),
                cuda.local.array(count, kind),
                max(top - reach, 0) // side * side,
            )
            fetch(a, top, start, 0, incoming)
            for left in range(start, top, side):
                commit(a, 0, incoming, passing)
                cuda.syncthreads()
                if left + side < top:
                    fetch(a, top, left + side, 0, incoming)
                read_terms(None, (values, passing + row * pitch + part * size))
                if part == 0:
                    write(unknowns + row * size, receive(boxes + (left + row) * 2 * size))
                cuda.syncthreads()
                sums = add_terms(sums, (values, unknowns + part * size, np.int32(top + row - reach - left - part)))
            return (sums[0] + sums[1]) + (sums[2] + sums[3])

        def solve(a: Columns, unit: int, x: View, mail: View) -> None:
            thread, incoming, reach = cuda.threadIdx.x, cuda.local.array(count, kind), min(a.below + a.above, a.rows)
            if thread == 0:
                put(ticket, take_ticket(mail.address))
            cuda.syncthreads()
            top, boxes = get(ticket) * side, mail.address + 16
            safe, place = stage_diagonal(a, unit, top), x.address + _index(a, top + thread) * size
            owns = thread < side and top + thread < a.rows
            rest = read_x(place) if owns else zero
            fetch(a, top, top, 0, incoming)
            commit(a, 0, incoming, diagonal)
            write(partials + thread * size, earlier_terms(a, top, reach, boxes, incoming))
            cuda.syncthreads()
            for part in range(PARTS):
                rest -= read(partials + (part * side + thread % side) * size)
            near, values = min(reach, side), cuda.local.array(WARP, kind)
            for first in range(0, side, WARP):
                if thread // WARP == first // WARP:
                    known = solve_warp(rest, first, near, safe)
                    write(unknowns + thread * size, known)
                    if owns:
                        send(boxes + (top + thread) * 2 * size, known)
                        write_x(place, known)
                waits = first + WARP <= thread < side
                if waits:
                    read_warp(None, (values, diagonal + thread * pitch + first * size))
                cuda.syncthreads()
                if waits:
                    sums = add_warp(
                        (zero, zero, zero, zero), (values, unknowns + first * size, np.int32(thread - near - first))
                    )
                    rest -= (sums[0] + sums[1]) + (sums[2] + sums[3])

        return solve


LANES, WIDTH = 8, 2  # in `ApplyTriangle`, so many lanes share so many columns


@dataclass(frozen=True)
class ApplyTriangle(_Triangular):
    """`kernel(t, unit, b)`: b = t @ b, or inv(t) @ b, for a triangle of `side` rows at most. b stays in registers."""

    inverse: bool

    @property
    def launch(self) -> Launch:
        return Launch(256, self.start + self.side * self.pitch)

    @property
    def columns(self) -> int:
        return self.launch.threads // LANES * WIDTH

    @property
    def parameters(self) -> Sequence[types.Type]:
        return COLUMNS_TYPE, types.int64, VIEW

    def define(self) -> Code:
        dtype, side, pitch, size, square, inverse = (
            self.dtype,
            self.side,
            self.pitch,
            self.dtype.itemsize,
            self.start,
            self.inverse,
        )
        per_thread, height, across, kind, zero = (
            side * side // self.launch.threads,
            side // LANES,
            WARP // LANES,
            dtype.numba,
            dtype.scalar(0),
        )
        batch, columns = min(per_thread, 128 // size), self.columns
        (fetch, commit), (stage_diagonal, divide) = self._stagers(batch), self._diagonal()
        read, add, take = reader(dtype, SHARED), accumulator(dtype, dtype, False, False), exchanger(dtype, "idx")
        read_b, write_b = reader(dtype, GLOBAL, self.aligned), writer(dtype, GLOBAL, self.aligned)
        multiply = for_kernels(times(dtype))

        @device_function
        def take_steps(index: int, _: None, args: Any) -> None:
            """The steps for one row of every lane. A product undoes those of a solve, from the last to the first."""
            values, rows, safe = args
            h, (lane, neighbour) = index if inverse else height - 1 - index, divmod(cuda.threadIdx.x % WARP, across)
            known, count = cuda.local.array(WIDTH, kind), min(rows - h * LANES, LANES)
            for turn in range(count):
                owner = turn if inverse else count - 1 - turn
                q = h * LANES + owner
                for c in range(WIDTH):
                    value = take(values[h, c], owner * across + neighbour)
                    scaled = divide(value, q, safe) if inverse else multiply(read(q * size), value)
                    known[c], values[h, c] = -scaled if inverse else value, scaled if lane == owner else values[h, c]
                for g in range(h, height):
                    factor = read(square + (g * LANES + lane) * pitch + q * size)
                    for c in range(WIDTH):
                        values[g, c] = add(factor, known[c], values[g, c]) if g > h or lane > owner else values[g, c]

        take_all_steps = unrolled(height, take_steps)

        def apply_triangle(t: Columns, unit: int, b: View) -> None:
            values, incoming = cuda.local.array((height, WIDTH), kind), cuda.local.array(batch, kind)
            lane, neighbour = divmod(cuda.threadIdx.x % WARP, across)
            left = cuda.blockIdx.x * columns + cuda.threadIdx.x // WARP * across * WIDTH + neighbour
            corner, hop = (
                b.address + _index(t, lane) * b.row_stride + left * b.col_stride,
                (_index(t, LANES) - _index(t, 0)) * b.row_stride,
            )
            for g in range(height):
                for c in range(WIDTH):
                    exists = (g * LANES + lane < b.rows) & (left + c * across < b.cols)
                    values[g, c] = read_b(corner + g * hop + c * across * b.col_stride) if exists else zero
            for first in range(0, per_thread, batch):
                fetch(t, 0, 0, first, incoming)
                commit(t, first, incoming, square)
            if stage_diagonal(t, unit, 0) or not inverse:
                take_all_steps(None, (values, b.rows, True))
            else:
                take_all_steps(None, (values, b.rows, False))
            for g in range(height):
                for c in range(WIDTH):
                    if (g * LANES + lane < b.rows) & (left + c * across < b.cols):
                        write_b(corner + g * hop + c * across * b.col_stride, values[g, c])

        return apply_triangle


class Triangles(Vectors):
    def _side(self, dtype: DType, squares: int) -> int:
        """The largest for which so many squares, and a little more, fit in shared memory."""
        return next(n for n in (128, 64, 32) if (squares * n + 16) * n * dtype.itemsize <= self.card.shared_bytes)

    def solve(self, a: Stored, unit: bool, x: int) -> None:
        dtype = a.memory.dtype
        kernel = Solve(dtype, are_aligned(a.memory) and x % dtype.itemsize == 0, a.form, self._side(dtype, 2))
        mail = as_tensor(self.allocate(INT64, (2 + a.rows * dtype.itemsize // 4,), False, "the unknowns"))
        self.fill(mail, 0)
        self.launch(
            kernel, ceil_div(a.rows, kernel.side), columns(a), unit, vector(x, a.rows, dtype), view(as_matrix(mail))
        )

    def triangle_side(self, t: Matrix) -> int:
        return self._side(t.dtype, 1)

    def apply_triangle(self, t: Matrix, lower: bool, unit: bool, inverse: bool, b: Matrix) -> None:
        kernel = ApplyTriangle(t.dtype, are_aligned(t, b), FULL, self.triangle_side(t), inverse)
        self.launch(kernel, ceil_div(b.cols, kernel.columns), columns(triangle(t, lower)), unit, view(b))
