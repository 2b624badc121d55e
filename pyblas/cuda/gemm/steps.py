"""What to do with a product: run it by the cheapest method that fits in the workspace, or cut it in two."""

from functools import lru_cache

from pyblas.core.dtypes import sum_type
from pyblas.core.views import ceil_div, round_up
from pyblas.cuda.card import Card
from pyblas.cuda.gemm.methods import LONGEST_RUN, Method, cheapest, cycles, methods
from pyblas.cuda.gemm.product import Cut, Product
from pyblas.cuda.gemm.tilings import Tiles, offered

SHORTEST_PART = 2048  # a product with shorter sides loses more by packing than a faster kernel gains
BATCH, ROWS, COLUMNS, DEPTH = range(4)  # the axes of a product


@lru_cache(1024)
def next_step(product: Product, offers: tuple[Tiles, ...], card: Card, room: int) -> Method | Cut:
    """A product is cut while its best method needs too much workspace, or its sums are too long."""
    factor, extents = product.a.first.dtype, (product.count, *product.sizes)
    if not extents[DEPTH]:
        return plain_method(product, 1, card)
    ways = list(methods(product, offers, card))
    method, cuts_k = cheapest(ways, card), product.c.first.dtype == sum_type(factor)  # c can hold a part's sums
    if method.workspace > room:
        # A cut along the batch or along k packs nothing twice.
        axes = [DEPTH] * cuts_k + [ROWS if extents[ROWS] > extents[COLUMNS] else COLUMNS]
        axes = [BATCH] * (product.count > 1) + [axis for axis in axes if extents[axis] >= 2 * SHORTEST_PART]
        if room and axes:
            return _in_halves(extents, axes[0])
        fitting = [way for way in ways if way.workspace <= room]
        method = cheapest(fitting, card) if fitting else plain_method(product, extents[DEPTH], card)
    if min(method.length, extents[DEPTH]) > LONGEST_RUN and cuts_k and not factor.is_integer:
        return _in_halves(extents, DEPTH)
    return _without_last_wave(product, method, offers, card) or method


def _in_halves(extents: tuple[int, ...], axis: int) -> Cut:
    return Cut(axis, round_up(ceil_div(extents[axis], 2), 1 if axis == BATCH else 256))


def _without_last_wave(product: Product, method: Method, offers: tuple[Tiles, ...], card: Card) -> Cut | None:
    """If a few tasks would keep most multiprocessors waiting, a strip of c may be better off with smaller tiles."""
    tiles, (down, across) = method.tiles, method.tile_counts
    at_once = card.multiprocessors // tiles.cluster
    most = (method.tasks - 1) // at_once * at_once
    if not tiles.on_tensor_cores or product.is_banded or method.tasks != down * across or most < max(down, across):
        return None
    times: dict[Cut | None, float] = {None: 0.98 * cycles(method, card)}
    for axis, extent in (
        (ROWS, most // across * tiles.block[0] * tiles.cluster),
        (COLUMNS, most // down * tiles.block[1]),
    ):
        body, strip = method.product.cut(axis, extent)
        rest = min(cycles(way, card) for way in methods(strip, offers, card))
        cut = Cut(axis if method.product is product else ROWS + COLUMNS - axis, extent)
        times[cut] = cycles(method._replace(product=body), card) + rest
    return min(times, key=times.__getitem__)


def plain_method(product: Product, length: int, card: Card) -> Method:
    """The best method with splits of that length that uses no tensor cores, and packs nothing."""
    offers = (tiles for tiles in offered(product.a.first.dtype, card.target.generation) if not tiles.on_tensor_cores)
    return cheapest([Method(product, tiles, (None, None), length) for tiles in offers], card)
