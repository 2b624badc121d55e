"""Every routine of `pyblas.blas` beside SciPy's, in classes, at random sizes."""

import inspect
import random
from functools import partial

import numpy as np
from scipy.linalg import blas as scipy_blas

import pyblas
from bench import cpu
from bench.timing import Case
from pyblas import blas, cblas


def case(stem, n, order="F", interface="blas"):
    """One call in place, with drawn flags. alpha is small, and triangles near the identity, so that values stay put."""
    letter = random.choice([each for each in "sdcz" if hasattr(scipy_blas, stem.replace("?", each))])
    name, k = stem.replace("?", letter), min(cpu.size(1, 12), n // 3)
    names, is_band = inspect.signature(getattr(blas, name)).parameters, stem[2] == "b"
    given = {flag: random.randrange(2) for flag in ("lower", "side")} | {"n": n, "m": n, "k": k, "kl": k, "ku": k}
    given |= dict.fromkeys(["trans", "trans_a"], random.choice([0, 2 if "he" in stem else 1]))
    given |= {"alpha": 1.0, "beta": 0.0, "diag": 1, "s": 0.8} | {key: 1 for key in names if "overwrite" in key}
    shapes = {"x": n, "y": n, "ap": n * (n + 1) // 2, "a": ((1 + ("gb" in stem)) * k + 1 if is_band else n, n)}
    if "alpha" in names or "lower" in names:
        scales = dict.fromkeys(["a", "ap"], 1e-3 / n) if "diag" in names else {}
    else:
        scales, given = {}, given | {"a": -1.0 if "scal" in stem else 0.7, "c": 0.6}
    for key in {"x", "y", "ap", "a", "b", "c"} & names.keys() - given.keys():
        given[key] = cpu.normal(letter, shapes.get(key, (n, n)), order if key == "a" else "F")
        given[key] *= scales.get(key, 1)
    ours, peer = ([given.get(key, each.default) for key, each in names.items()] for _ in range(2))
    peer = [value.copy("K") if isinstance(value, np.ndarray) else value for value in peer]
    flags = " ".join(f"{key[0]}{given[key]}" for key in ("side", "lower", "trans", "trans_a", "k") if key in names)
    call, theirs = partial(getattr(blas, name), *ours), partial(getattr(scipy_blas, name), *peer)
    if interface != "blas":
        call = _through(interface, name, stem.replace("?", ""), given)
    return call and Case(f"{interface} {name} {n} {flags}", call, theirs, work=0, precision=cpu.DTYPES[letter])


def _through(interface, name, stem, given):
    """The same call through another interface, giving the same result; or None if it has no such routine."""
    routine = getattr(cblas, f"cblas_{name}", None) if interface == "cblas" else getattr(pyblas, stem, None)
    if routine is None:
        return None
    trans, lower, side, a = given["trans"], given["lower"], given["side"], given.get("a")
    names = inspect.signature(routine).parameters
    values = given | ({"alpha": a} if isinstance(a, float) else {})
    if interface == "cblas":
        values |= {"layout": cblas.CblasColMajor, "uplo": cblas.CblasUpper + lower, "side": cblas.CblasLeft + side}
        values |= {"diag": cblas.CblasUnit, "incx": 1, "incy": 1, "transb": cblas.CblasNoTrans}
        values |= dict.fromkeys(["trans", "transa"], cblas.CblasNoTrans + trans)
        values |= {f"ld{key}": len(given[key]) for key in "abc" if f"ld{key}" in names}
        values["k"] = given["k"] if stem[1] == "b" else given["n"]
    else:
        values |= {
            "lower": lower == 1,
            "unit": True,
            "side": ["left", "right"][side],
            "out": given.get("b", given.get("x")),
        }
        values |= dict.fromkeys(["trans", "trans_a"], "NTC"[trans]) | ({"out": None} if stem == "dot" else {})
    call = partial(routine, *(values.get(key, each.default) for key, each in names.items()))
    outputs = [values[kind.name] for kind in routine.kinds if getattr(kind, "is_output", False)]
    if interface == "cblas" and outputs:
        return lambda: call() or (outputs if len(outputs) > 1 else outputs[0])
    return call


def _class(stems, low, high, order="F"):
    return lambda: case(random.choice(stems.split()), cpu.size(low, high), order)


BANDED_AND_PACKED = "?gbmv ?sbmv ?hbmv ?tbmv ?tbsv ?spmv ?hpmv ?tpmv ?tpsv ?spr ?hpr ?hpr2 ?spr2"


def _band_or_packed():
    stem = random.choice(BANDED_AND_PACKED.split())
    return case(stem, cpu.size(5000, 200_000) if stem[2] == "b" else cpu.size(100, 2000))


LEVEL_1 = "?axpy ?scal ?copy ?swap ?rot ?nrm2 ?asum i?amax"
LEVEL_2 = "?symv ?hemv ?trmv ?trsv ?ger ?gerc ?syr ?her ?syr2 ?her2"
LEVEL_3 = "?symm ?hemm ?syrk ?herk ?syr2k ?her2k ?trmm ?trsm"
CLASSES = {
    "level 1": _class(LEVEL_1, 4, 6_000_000),
    "other dense level 2": _class(LEVEL_2, 20, 3500),
    "banded and packed": _band_or_packed,
    "other level 3, small": _class(LEVEL_3, 16, 128),
    "other level 3, large": _class(LEVEL_3, 700, 1800),
    "C order, gemv": _class("?gemv", 20, 4000, "C"),
    "C order, trsv": _class("?trsv", 20, 3500, "C"),
    "C order, gemm": _class("?gemm", 32, 256, "C"),
}


def run(options):
    cpu.run(options, CLASSES)
