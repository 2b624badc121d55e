"""A call of any BLAS routine, with drawn flags, through any interface and beside SciPy's.

Both sides work in place on the same arrays, in Fortran order, which is the peer's best case.
"""

import inspect
import random
from functools import cache, partial

import numpy as np
from numba import njit
from scipy.linalg import blas as scipy_blas

import pyblas
from bench import peers
from bench.operands import DTYPES, normal, size
from bench.timing import Case
from pyblas import blas, cblas

INTERFACES = ["blas", "arrays", "cblas", "njit"]
FLAGS = "side", "lower", "trans", "trans_a", "trans_b", "diag"
LEVEL_1 = ["axpy", "scal", "copy", "swap", "rot", "nrm2", "asum", "iamax", "dot", "dotc"]
LEVEL_2 = ["symv", "hemv", "trmv", "trsv", "ger", "gerc", "syr", "her", "syr2", "her2"]
BANDED = ["gbmv", "sbmv", "hbmv", "tbmv", "tbsv"]
PACKED = ["spmv", "hpmv", "tpmv", "tpsv", "spr", "hpr", "spr2", "hpr2"]
LEVEL_3 = ["symm", "hemm", "syrk", "herk", "syr2k", "her2k", "trmm", "trsm"]


def letters_of(stem):
    return [letter for letter in DTYPES if hasattr(scipy_blas, _name(stem, letter))]


def _name(stem, letter):
    prefix = {"c": "sc", "z": "dz"}.get(letter, letter) if stem in ("nrm2", "asum") else letter
    return {"iamax": f"i{letter}amax", "rot": {"c": "csrot", "z": "zdrot"}.get(letter)}.get(stem) or prefix + stem


def _shapes(stem, m, n, k, flags):
    """The shape of each array, and the multiply-adds. m, n and k are what CBLAS means by them."""

    def flipped(flag, *shape):
        return shape[:: -1 if flags[flag] else 1]

    side = (n if flags["side"] else m,) * 2
    if stem == "gemm":
        return {"a": flipped("trans_a", m, k), "b": flipped("trans_b", k, n), "c": (m, n)}, m * n * k
    if stem.endswith("k"):
        a = flipped("trans", n, k)
        return {"a": a, "b": a, "c": (n, n)}, n * n * k / (1 if "2" in stem else 2)
    if stem.endswith(("mm", "sm")):
        return {"a": side, "b": (m, n), "c": (m, n)}, m * n * side[0] / (2 if stem[0] == "t" else 1)
    x, y = (m, n) if stem.startswith("ger") else flipped("trans", n, m)
    band = (1 + (stem[0] == "g")) * k + 1
    return {"a": (band, n) if stem[1] == "b" else (m, n), "ap": n * (n + 1) // 2, "x": x, "y": y}, 0


def _near_identity(stem, a, n, k, lower):
    """Repeated products and solves then leave the values where they were."""
    a *= 1e-4 / n
    if stem[1] == "p":
        j = np.arange(n)
        a[j * n - j * (j - 1) // 2 if lower else j * (j + 3) // 2] = 1
    elif stem[1] == "b":
        a[0 if lower else k] = 1
    else:
        np.fill_diagonal(a, 1)
    if a.dtype.kind == "c":
        a *= np.exp(0.5j)


def _arguments(stem, letter, names, m, n, k, order, fixed):
    """Arguments by SciPy's names, and the multiply-adds."""
    given = {flag: random.randrange(2) * (flag in names) for flag in FLAGS} | fixed
    given["trans"] *= 2 if stem.startswith("he") else 1
    given["trans_a" if "trans" in names else "trans"] = given["trans" if "trans" in names else "trans_a"]
    shapes, work = _shapes(stem, m, n, k, given)
    given = {"alpha": 1.0, "beta": random.choice([0.0, 0.5]), "m": m, "n": n, "k": k, "kl": k, "ku": k} | given
    given |= {name: 1 for name in names if "overwrite" in name}
    if "alpha" not in names and "lower" not in names:
        given |= {"a": -1.0 if stem == "scal" else 0.7, "c": 0.6, "s": 0.8}
    for key in sorted(shapes.keys() & names.keys() - given.keys()):
        given[key] = normal(letter, shapes[key], order if key in ("a", "b") else "F")
    if "diag" in names:
        triangle = given.get("ap", given.get("a"))
        _near_identity(stem, triangle, max(triangle.shape) if stem[1] == "r" else n, k, given["lower"])
    return given, work


def _for_cblas(given):
    values = given | {"layout": cblas.CblasColMajor, "incx": 1, "incy": 1, "diag": cblas.CblasNonUnit + given["diag"]}
    values |= {"uplo": cblas.CblasUpper + given["lower"], "side": cblas.CblasLeft + given["side"]}
    values |= {key.replace("_", ""): cblas.CblasNoTrans + given[key] for key in ("trans", "trans_a", "trans_b")}
    return values | {f"ld{key}": len(given[key]) for key in "abc" if isinstance(given.get(key), np.ndarray)}


def _for_arrays(stem, given):
    values = given | {"lower": given["lower"] == 1, "unit": given["diag"] == 1, "conj": stem.endswith("c")}
    values |= {key: "NTC"[given[key]] for key in ("trans", "trans_a", "trans_b")}
    out = None if stem.startswith("dot") else given.get("b", given.get("x"))
    return values | {"side": ["left", "right"][given["side"]], "out": out}


def _bound(routine, values):
    parameters = inspect.signature(routine).parameters
    return partial(routine, *(values.get(key, each.default) for key, each in parameters.items()))


def cblas_arguments(stem, letter, m, n, k, **fixed):
    """Those of a routine of level 2 or 3, by name and in order, without the offsets."""
    names = inspect.signature(getattr(blas, letter + stem)).parameters
    values = _for_cblas(_arguments(stem, letter, names, m, n, k, "F", fixed)[0])
    parameters = inspect.signature(getattr(cblas, f"cblas_{letter}{stem}")).parameters
    return {key: values[key] for key in parameters if not key.startswith("off")}


def _long_dot(x, y, conj):
    """A sum in long double. On a long dot, the peer's own error is tens of times pyblas's."""
    return np.multiply(x.conj() if conj else x, y, dtype=np.result_type(x, np.longdouble)).sum()


@cache
def _looped(routine):
    @njit
    def loop(count, arguments):
        for _ in range(count - 1):
            routine(*arguments)
        return routine(*arguments)

    return loop


def case(stem, m, n=None, k=None, letter=None, order="F", interface="blas", **fixed):
    """None if the interface has no such routine. Only a general matrix uses both m and n at level 2."""
    letter = letter or random.choice(letters_of(stem))
    name, is_band = _name(stem, letter), stem[1] == "b"
    routine, n, k = getattr(blas, name), n or m, k or (min(size(1, 12), m // 3) if is_band else m)
    names = inspect.signature(routine).parameters
    given, work = _arguments(stem, letter, names, m, n, k, order, fixed)
    ours = _bound(routine, given)
    peer = partial(getattr(scipy_blas, name), *ours.args)
    arrays = {key: value for key, value in given.items() if isinstance(value, np.ndarray)}
    written = [key for key in arrays if f"overwrite_{key}" in names]
    written = written or {"scal": ["x"], "axpy": ["y"], "copy": ["y"], "swap": ["x", "y"]}.get(stem, [])
    written = written[-1:] if stem.startswith("ger") else written
    shape = " x ".join(map(str, dict.fromkeys([m, n, k]) if m == n == k else (m, n, k) if work else (m, n)))
    flags = "".join(f" {key[0]}{given[key]}" for key in (*FLAGS, "k", "kl", "beta") if key in names)
    result = Case(f"{name} {m if is_band else shape}{flags}", ours, peer, work * (8 if letter in "cz" else 2))
    result.outputs, result.precision = [given[key] for key in written], DTYPES[letter]
    result.traffic = sum(array.nbytes for array in arrays.values())
    if stem.startswith("dot"):
        result.expected, result.scale = partial(_long_dot, given["x"], given["y"], stem == "dotc"), m**0.5
    elif not written:  # the peer's float32 sums of millions are too rough to be the reference
        wide = getattr(scipy_blas, _name(stem, {"s": "d", "c": "z"}.get(letter, letter)))
        result.expected = peer if stem == "iamax" else partial(wide, *ours.args)
    given |= {"alpha": given["a"]} if isinstance(given.get("a"), float) else {}
    in_c = getattr(cblas, f"cblas_{name}", None) if order == "F" else None
    if in_c:
        result.others = peers.of_cblas(name, in_c, _bound(in_c, _for_cblas(given)).args)
    if interface == "njit":
        result.ours = _looped(routine)
        return _in_a_loop(result, ours.args)
    if interface == "cblas":
        result.ours = in_c and _bound(in_c, _for_cblas(given))
    if interface == "arrays":
        generic = getattr(pyblas, stem[:3] if stem[:3] in ("dot", "ger") else stem, None)
        result.ours = generic and _bound(generic, _for_arrays(stem, given))
    return result if result.ours else None


def _in_a_loop(result, arguments):
    """One call is checked. A loop of them is timed, so that Python's call of the loop does not count."""
    loop = result.ours
    result.ours = partial(loop, 1, arguments)
    result.check()
    result.repeats = max(1, 10**6 // (result.traffic + 1000))
    result.ours, result.check = partial(loop, result.repeats, arguments), lambda: None
    return result
