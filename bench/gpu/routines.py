"""Levels 1 to 3 but for gemm and gemv, on row-major operands."""

import numpy as np
import torch

import pyblas
from bench.gpu.cublas import LEFT, LETTERS, LOWER, NO_TRANS, NON_UNIT, RIGHT, TRANS, UPPER, bound
from bench.gpu.timing import name, random, wide
from bench.timing import Case

REALS = [torch.float32, torch.float64]


def _scalar(dtype, value):
    return np.dtype(name(dtype)).type(value)


def _triangle(dtype, n):
    """Well conditioned, and so near the identity that calls in place can be repeated."""
    a = random(n, n, dtype).mul_(0.01 / n)
    a.diagonal().add_(1)
    return a


def level1(routine, dtype, n):
    (x, y), letter, half = random(2, n, dtype), LETTERS[dtype], _scalar(dtype, 0.5)
    out, index = x.new_empty(()), x.new_empty((), dtype=torch.int32)
    ours, peer, passes, expected = {
        "axpy": (lambda: pyblas.axpy(x, y, 0.5), ("axpy", n, half, x, 1, y, 1), 3, lambda: y + x / 2),
        "scal": (lambda: pyblas.scal(x, -1), ("scal", n, -2 * half, x, 1), 2, lambda: -x),
        "copy": (lambda: pyblas.copy(x, y), ("copy", n, x, 1, y, 1), 2, lambda: x),
        "swap": (lambda: pyblas.swap(x, y)[0], ("swap", n, x, 1, y, 1), 4, lambda: y),
        "dot": (lambda: pyblas.dot(x, y), ("dot", n, x, 1, y, 1, out), 2, lambda: wide(x) @ wide(y)),
        "nrm2": (lambda: pyblas.nrm2(x), ("nrm2", n, x, 1, out), 1, lambda: wide(x).norm()),
        "asum": (lambda: pyblas.asum(x), ("asum", n, x, 1, out), 1, lambda: wide(x).abs().sum()),
        "iamax": (lambda: pyblas.iamax(x), ("amax", n, x, 1, index), 1, lambda: x.abs().argmax()),
    }[routine]
    prefix = f"I{letter.lower()}" if routine == "iamax" else letter
    call = bound(f"{prefix}{peer[0]}_v2", *peer[1:])
    return Case(f"{routine} {name(dtype)} {n} (bytes)", ours, call, passes * x.nbytes, expected)


def symv(dtype, n):
    a, (x, y), one = random(n, n, dtype), random(2, n, dtype), _scalar(dtype, 1)
    peer = bound(f"{LETTERS[dtype]}symv_v2", LOWER, n, one, a, n, x, 1, 0 * one, y, 1, result=y)
    return Case(f"symv {name(dtype)} {n} (bytes)", lambda: pyblas.symv(a, x, y), peer, a.nbytes / 2)


def ger(dtype, n):
    a, (x, y) = random(n, n, dtype), random(2, n, dtype)
    peer = bound(f"{LETTERS[dtype]}ger_v2", n, n, _scalar(dtype, 1), y, 1, x, 1, a, n)
    label = f"ger {name(dtype)} {n} (bytes)"
    return Case(label, lambda: pyblas.ger(x, y, a), peer, 2 * a.nbytes, lambda: torch.addr(a, x, y))


def triangular_vector(routine, dtype, n, lower, trans):
    a, x = _triangle(dtype, n), random(1, n, dtype)[0]
    flags = UPPER if lower else LOWER, NO_TRANS if trans else TRANS, NON_UNIT
    peer = bound(f"{LETTERS[dtype]}{routine}_v2", *flags, n, a, n, x, 1)

    def expected():
        t = wide(a.tril() if lower else a.triu())
        t, column = t.T if trans else t, wide(x)[:, None]
        return (t @ column if routine == "trmv" else torch.linalg.solve_triangular(t, column, upper=lower == trans))[
            :, 0
        ]

    label, call = f"{routine} {name(dtype)} {'UL'[lower]}{'NT'[trans]} {n} (bytes)", getattr(pyblas, routine)
    return Case(label, lambda: call(a, x, x, lower, trans), peer, a.nbytes / 2, expected)


def syrk(dtype, n, trans):
    a, c, one = random(n, n, dtype), random(n, n, dtype).zero_(), _scalar(dtype, 1)
    peer = bound(
        f"{LETTERS[dtype]}syrk_v2", LOWER, NO_TRANS if trans else TRANS, n, n, one, a, n, 0 * one, c, n, result=c
    )
    return Case(f"syrk {name(dtype)} {'NT'[trans]} {n}", lambda: pyblas.syrk(a, c, trans=trans), peer, n**3)


def trsm(dtype, n, side):
    a, b, left = _triangle(dtype, n), random(n, n, dtype), side == "left"
    flags = RIGHT if left else LEFT, LOWER, NO_TRANS, NON_UNIT
    peer = bound(f"{LETTERS[dtype]}trsm_v2", *flags, n, n, _scalar(dtype, 1), a, n, b, n)

    def expected():
        return torch.linalg.solve_triangular(wide(a), wide(b), upper=True, left=left)

    return Case(f"trsm {name(dtype)} {side} {n}", lambda: pyblas.trsm(a, b, b, side=side), peer, n**3, expected)


def classes(rng):
    def out_of_cache(dtype):
        return int(rng.uniform(30_000, 44_000) / dtype.itemsize**0.5)

    names = "axpy", "scal", "copy", "swap", "dot", "nrm2", "asum", "iamax"
    table = {
        "level 1": [
            (level1, routine, dtype, rng.randrange(10**8, 2 * 10**8, 4)) for routine in names for dtype in REALS
        ],
        "symv and ger": [(make, dtype, out_of_cache(dtype)) for make in (symv, ger) for dtype in REALS * 2],
    }
    for routine in "trmv", "trsv":
        flags = [(True, False), (False, True)]
        table[routine] = [(triangular_vector, routine, dtype, 8192, *each) for dtype in REALS for each in flags]
    for dtype in REALS:
        table[f"syrk, {name(dtype)}"] = [(syrk, dtype, 8192, trans) for trans in (False, True)]
        table[f"trsm, {name(dtype)}"] = [(trsm, dtype, 8192, side) for side in ("left", "right")]
    return table
