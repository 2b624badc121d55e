"""Batches of small matrices. A block copies several of them whole into shared memory, as they lie.

The engine would round each one up to a tile, and wait for memory once per stage.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from llvmlite import ir
from numba import int32, types
from numba.core import cgutils

from pyblas.core.dtypes import DType, sum_type
from pyblas.core.lanes import Value
from pyblas.core.views import ceil_div, round_up
from pyblas.cuda.card import Card
from pyblas.cuda.epilogue import Epilogue, group_finisher
from pyblas.cuda.gemm.product import ANY, Batch, Product, runs_across
from pyblas.cuda.kernel import WARP, Kernel, integers_type
from pyblas.cuda.ptx.arithmetic import multiply_add, zero_tuple
from pyblas.cuda.ptx.basics import divide, operation, statement, tabulated, unrolled
from pyblas.cuda.ptx.memory import CHUNK, SHARED, load, locate_shared, prefetch, vector_reader, vector_writer
from pyblas.cuda.queue import Queue
from pyblas.cuda.toolchain import AMPERE, Launch, cuda, device_function
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word

LONGEST = 64  # side
LINES = 4  # of each factor, in a thread's tile
THREADS = 256
BUSY = 0.9  # the part of a block's threads that should have a tile
SHARE = 48 << 10  # bytes of shared memory, past which a block takes no second matrix
FILLS_A_TILE = {"float32": 64, "float64": 64, "complex128": 44}  # the side from which the engine is quicker
FILLS_A_BLOCK = 128  # the fewest elements of c for a matrix to have a block to itself

_await_copies = statement("cp.async.wait_all;")


class Stack(NamedTuple):
    """A batch in global memory and in shared. A block has several matrices only if their runs are evenly spaced."""

    address: int
    runs: int  # along memory, in a matrix
    length: int
    run_stride: int
    stride: int
    step: int
    start: int  # in shared memory
    pitch: int
    spacing: int  # of its matrices
    groups: int  # that are copied at once, in a run
    hop: int  # the runs that a block's threads cover at once


class Seating(NamedTuple):
    """A block has so many of the matrices `together`, and a grid of threads for each."""

    matrices: int
    together: int
    down: int
    across: int
    depth: int
    paired: int  # 1 if four neighbours sit 2 by 2, so that they read the fewest lines


@device_function
def _seat(seating: Seating) -> Any:
    """A thread's (matrix, i, down, j, across)."""
    thread, bit = cuda.threadIdx.x, int32(seating.paired)
    rest, j = divide(thread >> 2 * bit, seating.across >> bit)
    matrix, i = divide(rest, seating.down >> bit)
    return matrix, (i << bit) | (thread >> 1 & bit), seating.down, (j << bit) | (thread & bit), seating.across


@dataclass(frozen=True)
class Side:
    """How a thread takes its lines of a factor: a chunk of k from each, or a chunk of lines for each k.

    Its next group of lines comes after one for each of the other `sharers`, so that they read different banks.
    """

    dtype: DType
    along_k: bool

    @property
    def group(self) -> int:
        return 1 if self.along_k else CHUNK // self.dtype.itemsize

    def line_finder(self) -> Code:
        """`find(i, place, sharers)`: the i-th line of the thread in that place."""
        group = self.group
        return device_function(lambda i, place, sharers: (i // group * sharers + place) * group + i % group)

    def locator(self) -> Code:
        """`locate(pitch, line, k)`: the offset of an element."""
        size, along_k = self.dtype.itemsize, self.along_k
        return device_function(lambda pitch, line, k: line * pitch + k * size if along_k else k * pitch + line * size)

    def values(self, builder: ir.IRBuilder, depth: int, start: Value, apart: Value, pitch: Value) -> list[Any]:
        """Those of the thread's lines, for each of so many values of k."""

        def read(i: int, p: int, count: int) -> list[Value]:
            at = builder.add(builder.add(start, builder.mul(apart, WORD(i))), builder.mul(pitch, WORD(p)))
            return load(builder, SHARED, (at, 0), self.dtype, count, count * self.dtype.itemsize)

        if self.along_k:
            return list(zip(*(read(i, 0, depth) for i in range(LINES)), strict=True))
        return [[x for i in range(LINES // self.group) for x in read(i, p, self.group)] for p in range(depth)]


@dataclass(frozen=True)
class Stacked(Kernel):
    """`kernel(parameters, a, b, c, seating)`"""

    a: Side
    b: Side
    opposite: bool  # whether just one of the factors is conjugated
    epilogue: Epilogue
    count: int  # the elements that are copied at once

    @property
    def launch(self) -> Launch:
        return Launch(THREADS, resident=2)

    @property
    def parameters(self) -> Sequence[types.Type]:
        return self.epilogue.parameters, *[integers_type(Stack)] * 3, integers_type(Seating)

    def _walker(self, visit: Code) -> Code:
        """`walk(x, first, matrices, args)`: the block calls `visit(address, offset, args)` for each group."""
        count, size = self.count, self.a.dtype.itemsize

        @device_function
        def visit_next(_: int, place: tuple[int, int], args: Any) -> tuple[int, int]:
            (address, at), (jump, leap, end, given) = place, args
            if at < end:
                visit(address, at, given)
            return address + jump, int32(at + leap)

        visit_several = unrolled(4, visit_next)

        def walk(x: Stack, first: int, matrices: int, args: Any) -> None:
            run, group = divide(cuda.threadIdx.x, x.groups)
            address = x.address + first * x.step + run * x.run_stride + group * count * x.stride
            place = address, int32(x.start + run * x.pitch + group * count * size)
            end = int32(x.start + (matrices - 1) * x.spacing + x.runs * x.pitch if int32(run) < int32(x.hop) else 0)
            while place[1] < end:
                place = visit_several(place, (x.hop * x.run_stride, x.hop * x.pitch, end, args))

        return device_function(walk)

    def _multiplier(self, depth: int) -> Code:
        """`multiply(sums, u, u_apart, u_pitch, v, v_apart, v_pitch)`: the sums plus the terms of so many k."""
        dtype, kind = self.a.dtype, types.UniTuple(self.a.dtype.numba, LINES**2)

        def emit(builder: ir.IRBuilder, tile: Value, *places: Value) -> Value:
            sums = cgutils.unpack_tuple(builder, tile)
            columns, rows = self.a.values(builder, depth, *places[:3]), self.b.values(builder, depth, *places[3:])
            for column, row in zip(columns, rows, strict=True):
                terms = zip([(x, y) for x in column for y in row], sums, strict=True)
                sums = [multiply_add(builder, dtype, dtype, self.opposite, *pair, total) for pair, total in terms]
            return cgutils.pack_array(builder, sums)

        return operation(kind, [kind, *[word] * 6], emit)

    def _summer(self) -> Code:
        """`add_up(a, b, k, seat)`: the sums of the thread in that seat."""
        depth, zeros = CHUNK // self.a.dtype.itemsize, zero_tuple(self.a.dtype, LINES**2)
        multiply, multiply_one = self._multiplier(depth), self._multiplier(1)
        in_a, in_b, a_group, b_group = self.a.locator(), self.b.locator(), self.a.group, self.b.group

        def add_up(a: Stack, b: Stack, k: int, seat: Any) -> Any:
            (matrix, i, down, j, across), sums = seat, zeros()
            u = a.start + matrix * a.spacing + in_a(a.pitch, i * a_group, 0)
            v = b.start + matrix * b.spacing + in_b(b.pitch, j * b_group, 0)
            u_apart, v_apart = in_a(a.pitch, down * a_group, 0), in_b(b.pitch, across * b_group, 0)
            while k >= depth:
                sums = multiply(sums, u, u_apart, a.pitch, v, v_apart, b.pitch)
                u, v, k = u + in_a(a.pitch, 0, depth), v + in_b(b.pitch, 0, depth), int32(k - depth)
            while k > 0:
                sums = multiply_one(sums, u, u_apart, a.pitch, v, v_apart, b.pitch)
                u, v, k = u + in_a(a.pitch, 0, 1), v + in_b(b.pitch, 0, 1), int32(k - 1)
            return sums

        return device_function(add_up)

    def _keeper(self) -> Code:
        """`keep(None, (sums, c, seat))`: put a thread's sums in shared memory, but for those past an edge."""
        group, size = self.b.group, self.a.dtype.itemsize
        row_of, col_of, write = self.a.line_finder(), self.b.line_finder(), vector_writer(self.a.dtype, group, SHARED)
        neighbours = tabulated(group, device_function(lambda e, args: args[0][args[1] + e]))

        @device_function
        def keep_group(index: int, _: None, args: Any) -> None:
            (sums, c, (matrix, i, down, j, across)), first = args, index * group
            row, col = int32(row_of(first // LINES, i, down)), int32(col_of(first % LINES, j, across))
            if (row < int32(c.runs)) & (col < int32(c.length)):
                write(matrix * c.spacing + row * c.pitch + col * size, neighbours((sums, first)))

        return unrolled(LINES**2 // group, keep_group)

    def define(self) -> Code:
        dtype, count = self.a.dtype, self.count
        size, add_up, keep, reads = count * dtype.itemsize, self._summer(), self._keeper(), self.epilogue.reading()
        copy = statement(f"cp.async.{'cg' if size == CHUNK else 'ca'}.shared.global [$1], [$2], {size};", int32, word)
        finish, read = group_finisher(self.epilogue, count), vector_reader(dtype, count, SHARED)
        fetch = self._walker(device_function(lambda address, at, _: copy(locate_shared(at), address)))
        announce = self._walker(device_function(lambda address, at, _: prefetch(address)))
        store = self._walker(device_function(lambda address, at, given: finish(given, read(at), address, 0, 0)))

        def stacked(parameters: Any, a: Stack, b: Stack, c: Stack, seating: Seating) -> None:
            first = cuda.blockIdx.x * seating.together
            matrices = int32(min(seating.together, seating.matrices - first))
            fetch(a, first, matrices, 0)
            fetch(b, first, matrices, 0)
            if reads(parameters):
                announce(c, first, matrices, 0)
            seat = _seat(seating)
            is_seated = int32(seat[0]) < matrices
            _await_copies()
            cuda.syncthreads()
            sums = add_up(a, b, int32(seating.depth if is_seated else 0), seat)
            cuda.syncthreads()
            if is_seated:
                keep(None, (sums, c, seat))
            cuda.syncthreads()
            store(c, first, matrices, parameters)

        return stacked


def _pitch(x: Batch) -> int:
    """An odd number of chunks puts neighbouring runs in different banks."""
    return (ceil_div(x.runs.cols * x.first.dtype.itemsize, CHUNK) | 1) * CHUNK


def _bytes(x: Batch, together: int) -> int:
    return x.runs.rows * _pitch(x) * (together if x.step else 1)


def _shared_bytes(product: Product, together: int) -> int:
    """c takes the place of the factors. The threads at an edge read up to two tiles past it."""
    a, b, c = product.a, product.b, product.c
    return max(_bytes(a, together) + _bytes(b, together), _bytes(c, together)) + 2 * LINES * max(_pitch(a), _pitch(b))


def _is_even(product: Product) -> bool:
    """Whether the runs of each operand go on at one stride from matrix to matrix."""
    return all(x.step in (0, x.runs.rows * x.runs.row_stride) for x in (product.a, product.b, product.c))


def can_stack(product: Product, card: Card) -> bool:
    """Whether it is possible, and quicker than the other kernels. `cp.async` takes aligned words, and converts none."""
    factor, (m, n, k) = product.a.first.dtype, product.sizes
    is_plain = factor == sum_type(factor) and product.a.alignment > 0 and product.b.alignment > 0
    fits = max(m, n, k) <= LONGEST and _shared_bytes(product, 1) <= card.shared_bytes
    gains = min(m, n) < FILLS_A_TILE.get(factor.name, ANY) and (m * n >= FILLS_A_BLOCK or _is_even(product))
    return is_plain and fits and gains and product.count > 1 and card.target.generation >= AMPERE


def _threads(seats: int) -> int:
    """A block copies at least one run at once."""
    return max(round_up(seats, WARP), LONGEST)


def _seating(product: Product) -> Seating:
    """The fewest matrices together that leave few of a block's threads idle."""
    m, n, k = product.sizes
    paired = int(product.a.first.dtype.itemsize > 4 and min(m, n) > LINES)
    down, across = (round_up(ceil_div(side, LINES), 1 + paired) for side in (m, n))
    seats = down * across
    several = range(2, THREADS // seats + 1) if _is_even(product) else ()
    options = [1, *(together for together in several if _shared_bytes(product, together) <= SHARE)]
    together = max(options, key=lambda together: min(together * seats / _threads(together * seats), BUSY))
    return Seating(product.count, together, down, across, k, paired)


def multiply_stacked(queue: Queue, product: Product) -> None:
    product = product if runs_across(product.c.first) else product.transposed()
    (ending, a, b, c, matrices, _), seating, dtype = product, _seating(product), product.a.first.dtype
    together, count = seating.together, CHUNK // dtype.itemsize
    if not all(Batch(x.runs, x.step).has_groups(count) for x in (a, b, c)):
        count = 1
    launch = Launch(_threads(together * seating.down * seating.across), _shared_bytes(product, together))

    def stack(x: Batch, start: int) -> Stack:
        runs, spacing, groups = x.runs, _bytes(x, 1) * bool(x.step), x.runs.cols // count
        in_global = runs.address, runs.rows, runs.cols, runs.row_stride, runs.col_stride, x.step
        return Stack(*in_global, start, _pitch(x), spacing, groups, launch.threads // groups)

    sides = Side(dtype, runs_across(a.first)), Side(dtype, runs_across(b.first))
    epilogue = ending.epilogue(dtype, c.first.dtype, c.alignment > 0)
    kernel = Stacked(*sides, dtype.is_complex and a.first.conj != b.first.conj, epilogue, count)
    arguments = ending.parameters(a.first.conj), stack(a, 0), stack(b, _bytes(a, together)), stack(c, 0), seating
    queue.launch(kernel, ceil_div(matrices, together), *arguments, launch=launch)
