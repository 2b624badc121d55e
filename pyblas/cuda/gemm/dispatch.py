"""Queuing a product: the cheapest method that fits in the workspace, and its launches."""

from functools import lru_cache
from itertools import accumulate

from pyblas.core.dtypes import INT32, sum_type, total_type
from pyblas.core.plans import Tiling
from pyblas.core.views import Matrix, ceil_div, dense, round_up
from pyblas.cuda.card import Card
from pyblas.cuda.elementwise import Fill
from pyblas.cuda.epilogue import Scaling
from pyblas.cuda.gemm.engine import AddSplits, Condition, Gemm
from pyblas.cuda.gemm.methods import LONGEST_RUN, Method, cheapest, cycles, methods
from pyblas.cuda.gemm.packing import Pack, Split
from pyblas.cuda.gemm.product import ANY, Batch, Cut, Product, runs_across
from pyblas.cuda.gemm.schedule import Grid
from pyblas.cuda.gemm.tilings import Form, Tiles, feed_for, offered
from pyblas.cuda.gemm.tma import Tma
from pyblas.cuda.kernel import view
from pyblas.cuda.ptx import CHUNK
from pyblas.cuda.queue import Queue

SHORTEST_PART = 2048  # a product with shorter sides loses more by packing than a faster kernel gains
CUTS = True
BATCH, DEPTH = 0, 3  # axes of a product: the others are m and n


def multiply(queue: Queue, product: Product, offers: tuple[Tiles, ...]) -> None:
    like = product.likeness()
    step = _next_step(like, offers, queue.card, queue.room)
    if isinstance(step, Method):
        return _run(queue, step._replace(product=product if step.product == like else product.transposed()))
    for part in product.cut(*step):
        multiply(queue, part, offers)
    return None


@lru_cache(1024)
def _next_step(product: Product, offers: tuple[Tiles, ...], card: Card, room: int) -> Method | Cut:
    """A product is cut while its best method needs too much workspace, or its sums are too long."""
    factor, extents = product.a.first.dtype, (product.count, *product.sizes)
    if not extents[DEPTH]:
        return _plain(product, 1, card)
    ways = list(methods(product, offers, card))
    method, cuts_k = cheapest(ways, card), product.c.first.dtype == sum_type(factor)  # c can hold a part's sums
    if method.workspace > room:
        sides = (ANY if product.count > 1 else 0, *extents[1:DEPTH], extents[DEPTH] * cuts_k)
        if room and max(sides) >= 2 * SHORTEST_PART:
            return _in_halves(extents, sides.index(max(sides)))
        fitting = [way for way in ways if way.workspace <= room]
        method = cheapest(fitting, card) if fitting else _plain(product, extents[DEPTH], card)
    if min(method.length, extents[DEPTH]) > LONGEST_RUN and cuts_k and not factor.is_integer:
        return _in_halves(extents, DEPTH)
    return _without_last_wave(product, method, offers, card) or method


def _in_halves(extents: tuple[int, ...], axis: int) -> Cut:
    return Cut(axis, round_up(ceil_div(extents[axis], 2), 1 if axis == BATCH else 256))


def _without_last_wave(product: Product, method: Method, offers: tuple[Tiles, ...], card: Card) -> Cut | None:
    """If a few tasks would keep most multiprocessors waiting, a strip of c may be better off with smaller tiles."""
    at_once, (down, across), tiles = card.multiprocessors // method.tiles.cluster, method.tile_counts, method.tiles
    most, sizes = (method.tasks - 1) // at_once * at_once, (tiles.block[0] * tiles.cluster, tiles.block[1])
    if (
        not (CUTS and tiles.on_tensor_cores)
        or method.tasks != down * across
        or product.is_banded
        or most < max(down, across)
    ):
        return None
    times: dict[Cut | None, float] = {None: 0.98 * cycles(method, card)}
    for side, extent in enumerate((most // across * sizes[0], most // down * sizes[1])):
        body, strip = method.product.cut(1 + side, extent)
        cut = Cut(1 + side if method.product is product else 2 - side, extent)
        times[cut] = cycles(method._replace(product=body), card) + min(
            cycles(way, card) for way in methods(strip, offers, card)
        )
    return min(times, key=times.__getitem__)


def _plain(product: Product, length: int, card: Card) -> Method:
    """The best method with splits of that length that uses no tensor cores, and packs nothing."""
    offers = (tiles for tiles in offered(product.a.first.dtype, card.target.generation) if not tiles.on_tensor_cores)
    return cheapest([Method(product, tiles, (None, None), length) for tiles in offers], card)


def _run(queue: Queue, method: Method) -> None:
    product, sums = method.product, sum_type(method.product.a.first.dtype)
    *starts, splits_start, flag = accumulate(method.pieces[:-1], initial=queue.workspace(method.workspace))
    queue.tilings.append(
        Tiling(method.tiles.block, (*method.tiles.warp, method.tiles.block[2]), method.tiles.instruction)
    )
    is_split = isinstance(method.packs[0], Split)
    if is_split:
        queue.launch(Fill(INT32, 1, True), 1, (flag, (0,)), 0, (1,), 1)
    a = _packed(queue, method.packs[0], product.a, starts[0], product.count, flag)
    b = a if method.packs_once else _packed(queue, method.packs[1], product.b, starts[1], product.count, flag)
    (m, n, _), first = product.sizes, product
    if method.splits > 1:
        totals = Batch(dense(sums, splits_start, m, n), m * n * sums.itemsize)
        first = product._replace(ending=Scaling(sums.scalar(1), sums.scalar(0)), c=totals)
    _launch(queue, method._replace(product=first), a, b, Condition(flag, 0) if is_split else Condition())
    if is_split:
        _launch(queue, _plain(first, method.length, queue.card), product.a, product.b, Condition(flag, 1))
    if method.splits > 1:
        add_splits(queue, product, dense(sums, splits_start, method.splits, m * n))


def add_splits(queue: Queue, product: Product, splits: Matrix) -> None:
    """End a product, given its sums as a row for each split."""
    c, ending = product.c, product.ending
    kernel = AddSplits(splits.dtype, ending.epilogue(total_type(product.a.first.dtype), c.first.dtype, c.alignment > 0))
    arguments = ending.parameters(False), view(splits), view(c.first), product.count, c.step, product.band
    queue.launch(kernel, ceil_div(product.count * splits.cols, kernel.launch.threads), *arguments)


def _packed(queue: Queue, pack: Pack | None, x: Batch, address: int, count: int, flag: int) -> Batch:
    if not pack:
        return x
    lines, count = pack.packed(x.first, address), count if x.step else 1
    step = lines.rows * lines.row_stride * (count > 1)
    queue.launch(pack, count * pack.blocks(x.first), view(x.first), x.step, (address, lines.row_stride, step), (flag,))
    return Batch(lines, step)


def _forms(method: Method, a: Batch, b: Batch) -> list[Form]:
    """Each distinction costs a compilation, so only those are kept that speed depends on."""
    product, tiles = method.product, method.tiles
    dtypes = product.a.first.dtype, product.b.first.dtype
    alignment = min(a.alignment, b.alignment)
    if dtypes[0].is_8bit:  # reading chunks by the byte would take too many registers, so `Stage` goes by elements
        alignment = CHUNK
    elif alignment < CHUNK or product.is_small:
        alignment = min(alignment, dtypes[0].itemsize)
    shorts = [x.first.rows < lines or tiles.warps < 8 for x, lines in zip((a, b), tiles.block, strict=False)]
    return [
        Form(dtype, runs_across(x.first), alignment, short)
        for dtype, x, short in zip(dtypes, (a, b), shorts, strict=True)
    ]


def _launch(queue: Queue, method: Method, a: Batch, b: Batch, condition: Condition) -> None:
    """Multiply a and b, which are the method's factors after packing."""
    (ending, left, _, c, count, band), tiles, card = method.product, method.tiles, queue.card
    factor, (m, n, _), banded = left.first.dtype, method.product.sizes, method.product.is_banded
    # conj(a) * b is conj(a * conj(b)), so the conjugation of a can wait for the epilogue.
    opposite = factor.is_complex and a.first.conj != b.first.conj
    feed = feed_for(tiles, *_forms(method, a, b), opposite, banded, card)
    sums, output = sum_type(factor), c.first.dtype
    together = CHUNK // sums.itemsize
    in_chunks = (
        c.is_contiguous and runs_across(c.first) and n % together == 0 and not (banded or method.product.is_small)
    )
    in_chunks &= c.alignment >= min(together * output.itemsize, CHUNK)
    kernel = Gemm(feed, ending.epilogue(sums, output, c.alignment > 0), together if in_chunks else 1)
    tasks, length = method.tasks, method.length * feed.tile.a.depth // tiles.block[2]
    grid = Grid(m, n, a.first.cols, *band, *method.tile_counts, method.splits, length, tasks, a.step, b.step, c.step)
    blocks, maps = tasks, []
    if isinstance(feed, Tma):
        blocks = min(tasks, card.multiprocessors * feed.launch.resident // tiles.cluster) * tiles.cluster
        maps = feed.tensor_maps(a.first, b.first, grid, count)
    operands = view(a.first), view(b.first), view(c.first)
    if blocks:
        queue.launch(kernel, blocks, ending.parameters(a.first.conj), *operands, grid, condition, maps=maps)
