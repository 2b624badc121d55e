"""The launches of a product."""

from itertools import accumulate

from pyblas.core.dtypes import INT32, sum_type, total_type
from pyblas.core.views import Matrix, ceil_div, dense
from pyblas.cuda.elementwise import Fill
from pyblas.cuda.epilogue import Scaling
from pyblas.cuda.gemm.engine import AddSplits, Condition, Gemm
from pyblas.cuda.gemm.methods import Method
from pyblas.cuda.gemm.packing import Pack, Split
from pyblas.cuda.gemm.product import Batch, Product, runs_across
from pyblas.cuda.gemm.schedule import Grid
from pyblas.cuda.gemm.steps import next_step, plain_method
from pyblas.cuda.gemm.tilings import Form, Tiles, feed_for
from pyblas.cuda.gemm.tma import Tma
from pyblas.cuda.kernel import view
from pyblas.cuda.ptx.memory import CHUNK
from pyblas.cuda.queue import Queue


def multiply(queue: Queue, product: Product, offers: tuple[Tiles, ...]) -> None:
    like = product.likeness()
    step = next_step(like, offers, queue.card, queue.room)
    if isinstance(step, Method):
        return _run(queue, step._replace(product=product if step.product == like else product.transposed()))
    for part in product.cut(*step):
        multiply(queue, part, offers)
    return None


def _run(queue: Queue, method: Method) -> None:
    product, sums = method.product, sum_type(method.product.a.first.dtype)
    *starts, splits_start, flag = accumulate(method.pieces[:-1], initial=queue.workspace(method.workspace))
    queue.tilings.append(method.tiles.tiling)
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
        _launch(queue, plain_method(first, method.length, queue.card), product.a, product.b, Condition(flag, 1))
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
    feed = feed_for(tiles, _forms(method, a, b), opposite, banded, card)
    sums, output = sum_type(factor), c.first.dtype
    together = CHUNK // sums.itemsize
    in_chunks = c.has_groups(together) and not (banded or method.product.is_small)
    kernel = Gemm(feed, ending.epilogue(sums, output, c.alignment > 0), together if in_chunks else 1)
    tasks, length = method.tasks, method.length * feed.tile.a.depth // tiles.block[2]
    grid = Grid(m, n, a.first.cols, *band, *method.tile_counts, method.splits, length, tasks, a.step, b.step, c.step)
    blocks, maps = tasks, []
    if isinstance(feed, Tma):
        # Where blocks share a multiprocessor, the card spreads them more evenly than a fixed schedule would.
        blocks = (tasks if feed.resident > 1 else min(tasks, card.multiprocessors // tiles.cluster)) * tiles.cluster
        maps = feed.tensor_maps(a.first, b.first, grid, count)
    operands = view(a.first), view(b.first), view(c.first)
    if blocks:
        queue.launch(kernel, blocks, ending.parameters(a.first.conj), *operands, grid, condition, maps=maps)
