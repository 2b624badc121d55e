"""What each routine of levels 1 to 3 computes, on dense matrices and with no interface's conventions.

The data are small whole numbers, so results are exact. An element that must not be referenced is NaN.
"""

import re
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from tests.arrays.test_levels import mirrored
from tests.blas.test_every_routine import invertible
from tests.reference import exact, op, whole
from tests.stress.draws import below, chance, pick, ragged


@dataclass
class Problem:
    given: dict  # operands, scalars, sizes and flags
    results: dict = field(default_factory=dict)  # what the outputs among the operands become
    value: object = None


def _factor(rng, dtype, real=False):
    return pick(rng, 1, 1, 0, -1, 0.5, 3 if real or "complex" not in dtype else 2 - 1j)


def _scaled(rng, dtype, real_alpha=False, real_beta=False):
    return {"alpha": _factor(rng, dtype, real_alpha), "beta": pick(rng, 0, _factor(rng, dtype, real_beta))}


def _only(a, lower):
    keep = np.tri(len(a), dtype=bool)
    return np.where(keep if lower else keep.T, a, np.nan)


def _band(rng, a, stem):
    """`a` with zeros outside a band, if the routine takes one, and the widths of that."""
    if stem[1] != "b":
        return a, {}
    kl, ku = (ragged(rng, min(extent + 3, 150)) - 1 for extent in a.shape)
    ku = ku if stem == "gbmv" else kl
    return np.where(np.isnan(a), a, np.triu(np.tril(a, ku), -kl)), {"k": kl, "kl": kl, "ku": ku}


def _symmetric(rng, stem, dtype, n):
    """One triangle of a matrix with what describes it, and the whole of it."""
    lower = chance(rng)
    a, widths = _band(rng, _only(whole(rng, (n, n), dtype), lower), stem)
    return {"a": a, "lower": lower} | widths, mirrored(a, stem[0] == "h")


def _triangular(rng, stem, dtype, n):
    """A triangle with what describes it, and the matrix that it stands for."""
    lower, trans, unit = chance(rng), below(rng, 3), chance(rng)
    a, widths = _band(rng, invertible(rng, n, dtype, lower), stem)
    dense = np.where(np.isnan(a), 0, a)
    if unit:
        np.fill_diagonal(a, np.nan)
        np.fill_diagonal(dense, 1)
    return {"a": a, "lower": lower, "trans": trans, "trans_a": trans, "unit": unit} | widths, op(dense, trans)


def _add(given, name, old, product):
    """The problem in which `name` becomes alpha * product + beta * old."""
    return Problem(given | {name: old}, {name: given["alpha"] * product + given["beta"] * old})


def measure(rng, stem, dtype, m, n, k):
    x = whole(rng, n, dtype)
    sizes = abs(x.real.astype(float)) + abs(x.imag)
    value = {"nrm2": np.linalg.norm(x.astype(complex)), "asum": sizes.sum(), "amax": sizes.argmax() if n else 0}[stem]
    return Problem({"n": n, "x": x}, value=value)


def dot(rng, stem, dtype, m, n, k):
    x, y = whole(rng, (2, n), dtype)
    value = exact(x.conj() if stem == "dotc" else x, y) + 3 * (stem == "sdsdot")
    return Problem({"n": n, "x": x, "y": y, "alpha": 3}, value=value)


def sweep(rng, stem, dtype, m, n, k):
    (x, y), factors = whole(rng, (2, n), dtype), _scaled(rng, dtype, real_alpha=stem in ("csscal", "zdscal"))
    alpha, beta = factors["alpha"], factors["beta"] if stem == "axpby" else 1
    results = {"x": y, "y": x} if stem == "swap" else {"y": x if stem == "copy" else alpha * x + beta * y}
    results = {"x": alpha * x} if stem.endswith("scal") else results
    return Problem({"n": n, "x": x, "y": y} | factors, results)


def rotate(rng, stem, dtype, m, n, k):
    (x, y), flag = whole(rng, (2, n), dtype), below(rng, 4) - 2
    by_flag = {-2: (1, 0, 0, 1), -1: (2, 3, -1, 0.5), 0: (1, 3, -1, 1), 1: (2, -1, 1, 0.5)}
    h11, h21, h12, h22 = by_flag[flag] if stem == "rotm" else (0.5, 2, -2, 0.5)
    given = {"n": n, "x": x, "y": y, "c": 0.5, "s": -2, "param": np.array([flag, 2, 3, -1, 0.5], dtype)}
    return Problem(given, {"x": h11 * x + h12 * y, "y": h21 * x + h22 * y})


def general_by_vector(rng, stem, dtype, m, n, k):
    (a, widths), trans = _band(rng, whole(rng, (m, n), dtype), stem), below(rng, 3)
    y, x = (whole(rng, length, dtype) for length in op(a, trans).shape)
    given = {"m": m, "n": n, "a": a, "x": x, "trans": trans} | widths | _scaled(rng, dtype)
    return _add(given, "y", y, op(a, trans) @ x)


def symmetric_by_vector(rng, stem, dtype, m, n, k):
    (given, dense), (x, y) = _symmetric(rng, stem, dtype, n), whole(rng, (2, n), dtype)
    return _add(given | {"n": n, "x": x} | _scaled(rng, dtype), "y", y, dense @ x)


def triangle_by_vector(rng, stem, dtype, m, n, k):
    (given, dense), x = _triangular(rng, stem, dtype, n), whole(rng, n, dtype)
    before, after = (dense @ x, x) if stem.endswith("sv") else (x, dense @ x)
    return Problem(given | {"n": n, "x": before}, {"x": after})


def outer(rng, stem, dtype, m, n, k):
    x, y, conj = whole(rng, m, dtype), whole(rng, n, dtype), stem == "gerc" or (stem == "ger" and chance(rng))
    given = {"m": m, "n": n, "x": x, "y": y, "conj": conj, "alpha": _factor(rng, dtype), "beta": 1}
    return _add(given, "a", whole(rng, (m, n), dtype), np.outer(x, y.conj() if conj else y))


def _update(rng, stem, dtype, given, name, left, right):
    """Add left @ right.T, or left @ right.H, to one triangle; and if the routine is of rank 2, its mirror image."""
    mirror, lower = 2 if stem[0] == "h" else 1, chance(rng)
    product, old = given["alpha"] * (left @ op(right, mirror)), whole(rng, (len(left),) * 2, dtype)
    if mirror == 2:
        np.fill_diagonal(old, old.diagonal().real)
    new = product + op(product, mirror) * ("2" in stem) + given["beta"] * old
    return Problem(given | {"n": len(left), "lower": lower, name: _only(old, lower)}, {name: _only(new, lower)})


def rank_1_or_2(rng, stem, dtype, m, n, k):
    x, y = whole(rng, (2, n), dtype)
    given = {"x": x, "y": y, "alpha": _factor(rng, dtype, stem in ("her", "hpr")), "beta": 1}
    return _update(rng, stem, dtype, given, "a", x[:, None], (y if "2" in stem else x)[:, None])


def rank_k(rng, stem, dtype, m, n, k):
    (a, b), hermitian = whole(rng, (2, n, k), dtype), stem[0] == "h"
    trans = pick(rng, 0, 1 + hermitian if "complex" in dtype else pick(rng, 1, 2))
    given = {"k": k, "a": op(a, trans), "b": op(b, trans), "trans": trans}
    given |= _scaled(rng, dtype, stem == "herk", hermitian)
    return _update(rng, stem, dtype, given, "c", a, b if "2" in stem else a)


def general(rng, stem, dtype, m, n, k):
    """gemm; in one triangle; for a batch; or of bytes."""
    batch, m = (below(rng, 5),) * ("batch" in stem), n if "gemmt" in stem else m
    a, b = whole(rng, (*batch, m, k), dtype), whole(rng, (*batch, k, n), dtype)
    given = {"m": m, "n": n, "k": k, "batch_size": sum(batch), "lower": chance(rng)} | _scaled(rng, dtype)
    for name, factor in ("a", a), ("b", b):
        trans = given["trans_" + name] = below(rng, 3)
        given[name] = (factor, factor.mT, factor.conj().mT)[trans]
    c, product = whole(rng, (*batch, m, n), dtype), a @ b
    if dtype == "int8":
        given |= {"alpha": pick(rng, 0, 1, -2), "beta": pick(rng, 0, 1, -2)}
        c, product = c.astype("int32"), exact(a, b)
    return _add(given, "c", _only(c, given["lower"]) if "gemmt" in stem else c, product)


def symmetric_by_matrix(rng, stem, dtype, m, n, k):
    right, (b, c) = chance(rng), whole(rng, (2, m, n), dtype)
    given, dense = _symmetric(rng, stem, dtype, n if right else m)
    given |= {"m": m, "n": n, "b": b, "right": right} | _scaled(rng, dtype)
    return _add(given, "c", c, b @ dense if right else dense @ b)


def triangle_by_matrix(rng, stem, dtype, m, n, k):
    right, x, alpha = chance(rng), whole(rng, (m, n), dtype), _factor(rng, dtype)
    given, dense = _triangular(rng, stem, dtype, n if right else m)
    product = x @ dense if right else dense @ x
    before, after = (product, x) if stem == "trsm" else (x, product)
    return Problem(given | {"m": m, "n": n, "b": before, "right": right, "alpha": alpha}, {"b": alpha * after})


# By level: how a routine's name ends, and `pose(rng, stem, dtype, m, n, k)`.
LEVELS = {
    1: {"nrm2|asum|amax": measure, "(sds)?dot[uc]?": dot, "swap|copy|axpb?y|(cs|zd)?scal": sweep, "rotm?": rotate},
    2: {
        "g[eb]mv": general_by_vector,
        "(sy|he|[sh][bp])mv": symmetric_by_vector,
        "t[rbp][ms]v": triangle_by_vector,
        "ger[uc]?": outer,
        "(sy|he|[sh]p)r2?": rank_1_or_2,
    },
    3: {
        "gemm(tr?|_batch_strided|_s8s8s32)?": general,
        "(sy|he)mm": symmetric_by_matrix,
        "(sy|he)r2?k": rank_k,
        "tr[ms]m": triangle_by_matrix,
    },
}


@cache
def identify(name):
    """(level, stem, pose) for the name of a routine, or None if it is none of these."""
    for level, posers in LEVELS.items():
        for pattern, pose in posers.items():
            if match := re.search(f"({pattern})$", name):
                return level, match[0], pose
    return None
