"""Queuing a product: the cheapest method that fits in the workspace, and its launches."""

from collections.abc import Sequence
from itertools import accumulate

from pyblas.core.dtypes import INT32, sum_type, total_type
from pyblas.core.views import Matrix, ceil_div, dense, round_up
from pyblas.cuda.elementwise import Fill
from pyblas.cuda.epilogue import Epilogue
from pyblas.cuda.gemm.engine import AddSplits, Condition, Gemm
from pyblas.cuda.gemm.methods import LONGEST_RUN, Method, cheapest, methods
from pyblas.cuda.gemm.packing import Pack, Split
from pyblas.cuda.gemm.product import Batch, Product, runs_across
from pyblas.cuda.gemm.schedule import Grid
from pyblas.cuda.gemm.tilings import Form, Tiles, feed_for, offered
from pyblas.cuda.gemm.tma import Tma
from pyblas.cuda.kernel import view
from pyblas.cuda.ptx import CHUNK
from pyblas.cuda.queue import Queue

SHORTEST_PART = 2048  # a product with shorter sides loses more by packing than a faster kernel gains
BATCH, DEPTH = 0, 3  # axes of a product: the others are m and n


def multiply(queue: Queue, product: Product, offers: Sequence[Tiles]) -> None:
    """A product is halved while its best method needs too much workspace, or its sums are too long."""
    factor, ways = product.a.first.dtype, list(methods(product, offers, queue.card))
    method, (m, n, k) = cheapest(ways, queue.card), product.sizes
    cuts_k = product.c.first.dtype == sum_type(factor)  # c can hold the sums of a half
    if method.workspace > queue.room:
        sides = 0, m, n, k * cuts_k
        if queue.room and (product.count > 1 or max(sides) >= 2 * SHORTEST_PART):
            return _in_halves(queue, product, offers, BATCH if product.count > 1 else sides.index(max(sides)))
        fitting = [way for way in ways if way.workspace <= queue.room]
        method = cheapest(fitting, queue.card) if fitting else _plain(product, k, queue)
    if min(method.length, k) > LONGEST_RUN and cuts_k and not factor.is_integer:
        return _in_halves(queue, product, offers, DEPTH)
    return _run(queue, method)


def _in_halves(queue: Queue, product: Product, offers: Sequence[Tiles], axis: int) -> None:
    extents, start = [product.count, *product.sizes], [0] * 4
    extents[axis] = round_up(ceil_div(extents[axis], 2), 1 if axis == BATCH else 256)
    for start[axis] in (0, extents[axis]):
        multiply(queue, product.part(start, extents), offers)


def _plain(product: Product, length: int, queue: Queue) -> Method:
    """The best method with splits of that length that uses no tensor cores, and packs nothing."""
    offers = offered(product.a.first.dtype, queue.card.target.generation)
    return cheapest([Method(product, tiles, (None, None), length) for tiles in offers if not tiles.on_tensor_cores], queue.card)


def _run(queue: Queue, method: Method) -> None:
    product, sums = method.product, sum_type(method.product.a.first.dtype)
    *starts, splits_start, flag = accumulate(method.pieces[:-1], initial=queue.workspace(method.workspace))
    is_split = isinstance(method.packs[0], Split)
    if is_split:
        queue.launch(Fill(INT32, 1, True), 1, (flag, (0,)), 0, (1,), 1)
    a, b = (_packed(queue, *each, product.count, flag) for each in zip(method.packs, product[1:3], starts, strict=True))
    (m, n, _), c, first = product.sizes, product.c, product
    if method.splits > 1:
        totals = Batch(dense(sums, splits_start, m, n), m * n * sums.itemsize)
        first = product._replace(alpha=sums.scalar(1), beta=sums.scalar(0), c=totals)
    _launch(queue, method._replace(product=first), a, b, Condition(flag, 0) if is_split else Condition())
    if is_split:
        _launch(queue, _plain(first, method.length, queue), product.a, product.b, Condition(flag, 1))
    if method.splits > 1:
        kernel = AddSplits(sums, Epilogue(total_type(product.a.first.dtype), c.first.dtype, c.alignment > 0))
        parameters, splits = (product.alpha, product.beta, 0), dense(sums, splits_start, method.splits, m * n)
        blocks = ceil_div(product.count * m * n, kernel.launch.threads)
        queue.launch(kernel, blocks, parameters, view(splits), view(c.first), product.count, c.step)


def _packed(queue: Queue, pack: Pack | None, x: Batch, address: int, count: int, flag: int) -> Batch:
    if not pack:
        return x
    lines, count = pack.packed(x.first, address), count if x.step else 1
    step = lines.rows * lines.row_stride * (count > 1)
    queue.launch(pack, count * pack.blocks(x.first), view(x.first), x.step, (address, lines.row_stride, step), (flag,))
    return Batch(lines, step)


def _form(original: Matrix, x: Batch, tiles: Tiles, side: int) -> Form:
    """Reading 8-bit chunks by the byte would take too many registers, so those go by elements."""
    form = x.form._replace(dtype=original.dtype, short=x.first.rows < tiles.block[side])
    return form._replace(alignment=CHUNK) if original.dtype.is_8bit else form


def _launch(queue: Queue, method: Method, a: Batch, b: Batch, condition: Condition) -> None:
    """Multiply a and b, which are the method's factors after packing."""
    (alpha, left, right, beta, c, count), tiles, card = method.product, method.tiles, queue.card
    factor, (m, n, _), (rows, cols, depth) = left.first.dtype, method.product.sizes, tiles.block
    # conj(a) * b is conj(a * conj(b)), so the conjugation of a can wait for the epilogue.
    opposite = factor.is_complex and a.first.conj != b.first.conj
    feed = feed_for(tiles, _form(left.first, a, tiles, 0), _form(right.first, b, tiles, 1), opposite, card)
    sums, output = sum_type(factor), c.first.dtype
    together = CHUNK // sums.itemsize
    in_chunks = c.is_contiguous and runs_across(c.first) and n % together == 0
    in_chunks &= c.alignment >= min(together * output.itemsize, CHUNK)
    kernel = Gemm(feed, Epilogue(sums, output, c.alignment > 0), together if in_chunks else 1)
    down, across, length = ceil_div(m, rows * tiles.cluster), ceil_div(n, cols), method.length * feed.tile.a.depth // depth
    tasks = down * across * method.splits * count
    grid = Grid(m, n, a.first.cols, down, across, method.splits, length, tasks, a.step, b.step, c.step)
    blocks, maps = tasks, []
    if isinstance(feed, Tma):
        blocks = min(tasks, card.multiprocessors * feed.launch.resident // tiles.cluster) * tiles.cluster
        maps = feed.tensor_maps(a.first, b.first, grid, count)
    operands = view(a.first), view(b.first), view(c.first)
    queue.launch(kernel, blocks, (alpha, beta, a.first.conj), *operands, grid, condition, maps=maps)
