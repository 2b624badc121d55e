"""Random sizes and values. All of them follow from the seed of `random`."""

import random

import numpy as np

DTYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}
POOL = np.random.default_rng(0).standard_normal(1_000_003)  # drawing each value afresh would take most of a run


def size(low, high):
    """Drawn evenly on a logarithmic scale."""
    return round(low * (high / low) ** random.random())


def sizes(low, high, count=3):
    return [size(low, high) for _ in range(count)]


def normal(letter, shape, order="F"):
    values = np.empty(shape, DTYPES[letter], order)
    reals = values.ravel("K").view(values.real.dtype)
    start = random.randrange(len(POOL) // 2)
    for i in range(0, len(reals), len(POOL) - start):
        part = reals[i : i + len(POOL) - start]
        part[:] = POOL[start : start + len(part)]
    return values


def integers(shape, dtype=np.int8):
    return np.random.default_rng(random.getrandbits(32)).integers(-128, 128, shape, dtype)
