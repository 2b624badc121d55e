"""A triangular solve for a few vectors, in one launch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import types

from pyblas.core.dtypes import INT64
from pyblas.core.storage import BANDED, Stored
from pyblas.core.views import Matrix, as_matrix, as_tensor, ceil_div, dense
from pyblas.cuda.kernel import VIEW, WARP, View, are_aligned, view
from pyblas.cuda.ptx.arithmetic import accumulator
from pyblas.cuda.ptx.basics import divide, unrolled
from pyblas.cuda.ptx.memory import GLOBAL, SHARED, reader, writer
from pyblas.cuda.ptx.messages import exchanger, mailbox, take_ticket
from pyblas.cuda.squares import Squares, in_order, largest_side
from pyblas.cuda.stored import COLUMNS_TYPE, Columns, columns
from pyblas.cuda.toolchain import Launch, cuda, device_function
from pyblas.cuda.vectors import Vectors
from pyblas.jit.function import Code

PARTS = 4  # threads to a row of `Solve`
GROUP = 4  # unknowns that every lane works out for itself, since a shuffle takes as long as six FMAs


@dataclass(frozen=True)
class Solve(Squares):
    """`kernel(a, unit, x, mail)`: solve in place. `mail` is zeros: a count of tickets, then a box for each unknown.

    A block takes `side` rows of one column. It subtracts each earlier block's unknowns as they arrive, and then
    finds and sends its own. Blocks take their rows by ticket, so none waits for one that has not started.
    """

    @property
    def _unknowns(self) -> int:
        """Their offset, after the diagonal square and a passing one. Then come the parts' sums, and the ticket."""
        return self.start + 2 * self.side * self.pitch

    @property
    def launch(self) -> Launch:
        return Launch(PARTS * self.side, self._unknowns + (1 + PARTS) * self.side * self.dtype.itemsize + 16)

    @property
    def parameters(self) -> Sequence[types.Type]:
        return COLUMNS_TYPE, types.int64, VIEW, VIEW

    def _warp_solver(self, quotient: Code) -> Code:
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
                known = quotient(rests[e], first + q, safe)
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
            return quotient(rest, first + cuda.threadIdx.x % WARP, safe)

        return device_function(solve)

    def _terms(self, count: int) -> tuple[Code, Code]:
        """`load(values, offset)` reads part of a row, and `total(values, offset, skipped)` applies it."""
        read, add = reader(self.dtype, SHARED), accumulator(self.dtype, self.dtype, False, False)
        size, zero, banded = self.dtype.itemsize, self.dtype.scalar(0), self.form == BANDED

        def read_term(e: int, _: None, args: Any) -> None:
            args[0][e] = read(args[1] + e * size)

        def add_term(e: int, sums: Any, args: Any) -> Any:
            """The sums take turns, so that each addition need not wait for the one before."""
            values, offset, skipped = args
            more = add(values[e], read(offset + e * size), sums[0])
            return sums[1], sums[2], sums[3], more if not banded or e >= skipped else sums[0]

        read_terms, add_terms = (unrolled(count, device_function(body)) for body in (read_term, add_term))

        def total(values: Any, offset: int, skipped: int) -> Any:
            sums = add_terms((zero, zero, zero, zero), (values, offset, np.int32(skipped)))
            return (sums[0] + sums[1]) + (sums[2] + sums[3])

        return device_function(lambda values, offset: read_terms(None, (values, offset))), device_function(total)

    def _earlier_terms(self) -> Code:
        """`terms(a, top, reach, boxes)`: a thread's part of a row's product with the unknowns of earlier blocks."""
        side, pitch, size, count = self.side, self.pitch, self.dtype.itemsize, self.share
        (fetch, commit), (load, total), receive = self._stagers(), self._terms(count), mailbox(self.dtype)[1]
        square, unknowns = self.start + side * pitch, self._unknowns
        write, zero, kind = writer(self.dtype, SHARED), self.dtype.scalar(0), self.dtype.numba

        def terms(a: Columns, top: int, reach: int, boxes: int) -> Any:
            row, part = cuda.threadIdx.x % side, cuda.threadIdx.x // side * count
            values, incoming = cuda.local.array(count, kind), cuda.local.array(count, kind)
            result, start = zero, max(top - reach, 0) // side * side
            fetch(a, top, start, incoming)
            for left in range(start, top, side):
                commit(a, incoming, square)
                cuda.syncthreads()
                if left + side < top:
                    fetch(a, top, left + side, incoming)
                load(values, square + row * pitch + part * size)
                if part == 0:
                    write(unknowns + row * size, receive(boxes + (left + row) * 2 * size))
                cuda.syncthreads()
                result += total(values, unknowns + part * size, top + row - reach - left - part)
            return result

        return device_function(terms)

    def define(self) -> Code:
        dtype, side, pitch, size = self.dtype, self.side, self.pitch, self.dtype.itemsize
        count, kind, zero = self.share, dtype.numba, dtype.scalar(0)
        diagonal, unknowns = self.start, self._unknowns
        partials, ticket = unknowns + side * size, unknowns + (1 + PARTS) * side * size
        (fetch, commit), (stage_diagonal, quotient), (load, total) = (
            self._stagers(),
            self._diagonal(),
            self._terms(WARP),
        )
        solve_warp, earlier_terms, send = self._warp_solver(quotient), self._earlier_terms(), mailbox(dtype)[0]
        read, write, get, put = (
            reader(dtype, SHARED),
            writer(dtype, SHARED),
            reader(INT64, SHARED),
            writer(INT64, SHARED),
        )
        read_x, write_x = reader(dtype, GLOBAL, self.aligned), writer(dtype, GLOBAL, self.aligned)

        def solve(a: Columns, unit: int, x: View, mail: View) -> None:
            thread, incoming, reach = cuda.threadIdx.x, cuda.local.array(count, kind), min(a.below + a.above, a.rows)
            if thread == 0:
                put(ticket, take_ticket(mail.address))
            cuda.syncthreads()
            square, column = divide(get(ticket), x.cols)
            top, boxes = square * side, mail.address + 16 + column * a.rows * 2 * size
            safe = stage_diagonal(a, unit, top)
            place = x.address + in_order(a, top + thread) * x.row_stride + column * x.col_stride
            owns = thread < side and top + thread < a.rows
            rest = read_x(place) if owns else zero
            fetch(a, top, top, incoming)
            commit(a, incoming, diagonal)
            write(partials + thread * size, earlier_terms(a, top, reach, boxes))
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
                    load(values, diagonal + thread * pitch + first * size)
                cuda.syncthreads()
                if waits:
                    rest -= total(values, unknowns + first * size, thread - near - first)

        return solve


class Solves(Vectors):
    def solve(self, a: Stored, unit: bool, x: int) -> None:
        self.solve_columns(a, unit, dense(a.memory.dtype, x, a.rows, 1))

    def solve_columns(self, a: Stored, unit: bool, x: Matrix) -> None:
        kernel = Solve(x.dtype, are_aligned(a.memory, x), a.form, largest_side(self.card, x.dtype, 2))
        words = 2 + x.rows * x.cols * x.dtype.itemsize // 4
        mail = as_tensor(self.allocate(INT64, (words,), False, "the unknowns"))
        self.fill(mail, 0)
        self.launch(kernel, ceil_div(a.rows, kernel.side) * x.cols, columns(a), unit, view(x), view(as_matrix(mail)))
