"""Random choices that cost a microsecond, since a long run makes tens of millions of them."""

import math


def pick(rng, *options):
    return options[int(rng.random() * len(options))]


def below(rng, stop):
    return int(rng.random() * stop)


def chance(rng, probability=0.5):
    return rng.random() < probability


def ragged(rng, most):
    """A size from 1 to `most`, of any order of magnitude. Half lie beside what could be a tile's or a block's."""
    size = math.exp(rng.random() * math.log(most + 1))
    if chance(rng):
        unit = pick(rng, 2, 3) * 2 ** max(int(math.log2(size)) - pick(rng, 1, 2, 3), 0)
        size = round(size / unit) * unit + pick(rng, -1, 0, 1)
    return min(max(int(size), 1), most)


def small_sizes(rng):
    """(m, n, k), each of which may be 0."""
    return tuple(0 if chance(rng, 0.05) else ragged(rng, pick(rng, 9, 40)) for _ in range(3))
