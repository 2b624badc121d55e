"""Classes of products on the CPU, at random sizes, beside OpenBLAS through SciPy."""

import random
from contextlib import contextmanager
from functools import partial

import numpy as np
from scipy.linalg import blas as scipy_blas
from threadpoolctl import threadpool_info, threadpool_limits

import pyblas
from bench.timing import Case, row, summary
from pyblas.cpu.target import TARGET
from pyblas.jit.machine import HOST

DTYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}


def normal(letter, shape, order="F"):
    rng = np.random.default_rng(random.getrandbits(32))
    values = (
        rng.standard_normal(shape) + 1j * rng.standard_normal(shape) if letter in "cz" else rng.standard_normal(shape)
    )
    return values.astype(DTYPES[letter], order)


def size(low, high):
    """Drawn evenly on a logarithmic scale."""
    return round(low * (high / low) ** random.random())


def gemm(letter, m, n, k, trans=None, order="F"):
    """The same call to both libraries, in place. Fortran order is the peer's best case."""
    ta, tb = trans or (random.randrange(2), random.randrange(2))
    a, b = normal(letter, (k, m) if ta else (m, k), order), normal(letter, (n, k) if tb else (k, n), order)
    c, ours, peer = normal(letter, (m, n)), getattr(pyblas.blas, letter + "gemm"), getattr(scipy_blas, letter + "gemm")
    return Case(
        f"{letter}gemm {'NT'[ta]}{'NT'[tb]} {m} x {n} x {k}",
        partial(ours, 1.0, a, b, 0.0, c, ta, tb, 1),
        partial(peer, 1.0, a, b, 0.0, c, ta, tb, 1),
        (8 if letter in "cz" else 2) * m * n * k,
    )


def int8_gemm(m, n, k):
    """The peer is sgemm, on copies that were converted beforehand."""
    ta, tb, rng = random.randrange(2), random.randrange(2), np.random.default_rng(0)
    a, b = (rng.integers(-128, 128, shape, np.int8).T for shape in [(m, k) if ta else (k, m), (k, n) if tb else (n, k)])
    c, (x, y, z) = np.empty((m, n), np.int32, "F"), (np.asfortranarray(v, np.float32) for v in (a, b, np.ones((m, n))))
    return Case(
        f"int8 gemm {'NT'[ta]}{'NT'[tb]} {m} x {n} x {k}",
        partial(pyblas.gemm, a, b, c, 1, 0, ta == 1, tb == 1),
        partial(scipy_blas.sgemm, 1.0, x, y, 0.0, z, ta, tb, 1),
        2 * m * n * k,
        lambda: scipy_blas.dgemm(1.0, a, b, trans_a=ta, trans_b=tb),
    )


def gemv(letter, m, n):
    trans, a = random.randrange(2), normal(letter, (m, n))
    x, y = normal(letter, m if trans else n), normal(letter, n if trans else m)
    ours, peer = getattr(pyblas.blas, letter + "gemv"), getattr(scipy_blas, letter + "gemv")
    return Case(
        f"{letter}gemv {'NT'[trans]} {m} x {n} (bytes)",
        partial(ours, 1.0, a, x, 0.0, y, 0, 1, 0, 1, trans, 1),
        partial(peer, 1.0, a, x, 0.0, y, 0, 1, 0, 1, trans, 1),
        a.nbytes,
    )


def dot(letter, n):
    name, x, y = letter + ("dotc" if letter in "cz" else "dot"), normal(letter, n), normal(letter, n)
    ours, peer, cast = getattr(pyblas.blas, name), getattr(scipy_blas, name), DTYPES[letter]
    case = Case(f"{name} {n} (bytes)", partial(ours, x, y), partial(peer, x, y), 2 * x.nbytes)
    case.check = Case(case.label, lambda: cast(ours(x, y) / n**0.5), lambda: scipy_blas.zdotc(x, y) / n**0.5, 0).check
    return case


def _skinny():
    sizes = [size(3, 16), size(*random.choice([(3, 16), (1000, 4000)])), size(1000, 4000)]
    random.shuffle(sizes)
    return sizes


def _sizes(low, high, count=3):
    return [size(low, high) for _ in range(count)]


def _any():
    return random.choice("sdcz")


CLASSES = {
    **{f"gemm, large, {letter}": lambda letter=letter: gemm(letter, *_sizes(700, 2500)) for letter in DTYPES},
    "gemm, middle": lambda: gemm(_any(), *_sizes(32, 256)),
    "gemm, tiny": lambda: gemm(_any(), *_sizes(2, 16)),
    "gemm, skinny": lambda: gemm(_any(), *_skinny()),
    "gemv": lambda: gemv(_any(), *_sizes(20, 4000, 2)),
    "dot": lambda: dot(_any(), size(4, 6_000_000)),
    "int8, square": lambda: int8_gemm(*[size(1000, 2500)] * 3),
    "int8, any m": lambda: int8_gemm(size(1, 2000), *_sizes(1000, 2500, 2)),
}


def describe_machine():
    peers = {f"{each['internal_api']} {each['version']} ({each.get('architecture')})" for each in threadpool_info()}
    print(f"{HOST.cpu}, {TARGET.name} kernels, int8 by {TARGET.for_bytes[0]}; peer: {', '.join(sorted(peers))}")


@contextmanager
def limited(threads):
    """Limit both libraries, and give the pause that timing then needs."""
    before = pyblas.get_num_threads()
    pyblas.set_num_threads(threads)
    with threadpool_limits(threads):
        yield 0.12 * (threads > 1)
    pyblas.set_num_threads(before)


def run(options, classes=CLASSES):
    describe_machine()
    seed = random.randrange(10**6) if options.seed is None else options.seed
    for threads in options.threads or sorted({1, pyblas.get_num_threads()}):
        print(f"\n{threads} thread(s), seed {seed}")
        with limited(threads) as pause:
            for name in filter(options.only.search, classes):
                random.seed(f"{seed} {name}")
                ratios = []
                for _ in range(options.cases):
                    case = classes[name]()
                    case.check()
                    ours, peer = case.time(pause)
                    ratios.append(peer / ours)
                    if options.verbose:
                        print(row(case, ours, peer))
                print(summary(name, ratios), flush=True)
