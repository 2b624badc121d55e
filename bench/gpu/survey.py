"""Every other routine of levels 2 and 3, in each precision, with drawn flags and sizes. Operands may fit in cache."""

import random
from functools import partial

import numpy as np
import torch

from bench.calls import BANDED, LEVEL_2, LEVEL_3, PACKED, cblas_arguments, letters_of
from bench.gpu import cublas
from bench.operands import DTYPES, size, sizes
from bench.timing import Case
from pyblas import cblas

TRANSES = {cblas.CblasNoTrans: cublas.NO_TRANS, cblas.CblasTrans: cublas.TRANS, cblas.CblasConjTrans: cublas.CONJ_TRANS}
FLAGS = {  # cuBLAS's value for each of CBLAS's
    "uplo": {cblas.CblasLower: cublas.LOWER, cblas.CblasUpper: cublas.UPPER},
    "side": {cblas.CblasLeft: cublas.LEFT, cblas.CblasRight: cublas.RIGHT},
    "diag": {cblas.CblasNonUnit: cublas.NON_UNIT, cblas.CblasUnit: cublas.UNIT},
    "trans": TRANSES,
    "transa": TRANSES,
}
REAL_SCALARS = {("her", "alpha"), ("hpr", "alpha"), ("herk", "alpha"), ("herk", "beta"), ("her2k", "beta")}


def _on_gpu(arguments):
    def moved(x):
        return torch.tensor(x.ravel("F"), device="cuda") if isinstance(x, np.ndarray) else x

    return {key: moved(value) for key, value in arguments.items()}


def _peer(stem, letter, arguments, output):
    """cuBLAS takes CBLAS's arguments without the layout. Its trmm has an output of its own, which may be b."""

    def converted(key, value):
        if key in ("alpha", "beta"):
            scalar = DTYPES[letter](value)
            return scalar.real if (stem, key) in REAL_SCALARS else scalar
        return FLAGS[key][value] if key in FLAGS else value

    passed = [converted(*item) for item in arguments.items()][1:]
    passed += passed[-2:] * (stem == "trmm")
    return cublas.bound(f"{letter.upper()}{stem}_v2", *passed, result=arguments[output])


def case(stem, letter, m, n, k, **fixed):
    """Each side has operands of its own, and CBLAS's last array is the output."""
    arguments = cblas_arguments(stem, letter, m, n, k, **fixed)
    output = [key for key, value in arguments.items() if isinstance(value, np.ndarray)][-1]
    mine = _on_gpu(arguments)
    call = partial(getattr(cblas, f"cblas_{letter}{stem}"), *mine.values())

    def ours():
        call()
        return mine[output]

    shape = " x ".join(str(arguments[key]) for key in ("m", "n", "k", "kl") if key in arguments)
    flags = "".join(f" {key[0]}{FLAGS[key][value]}" for key, value in arguments.items() if key in FLAGS)
    return Case(f"{letter}{stem} {shape}{flags}", ours, _peer(stem, letter, _on_gpu(arguments), output))


def _square(stem, letter):
    n = size(128, 6000)
    return case(stem, letter, size(128, 6000) if stem.startswith("ger") else n, n, 0)


def _banded(stem, letter):
    n = size(5000, 200_000)
    return case(stem, letter, n, n, size(1, 64))


def _level_3(stem, letter):
    return case(stem, letter, *sizes(64, 4096))


def _thin(stem, letter):
    long, short, side = size(512, 4096), size(2, 32), random.randrange(2)
    m, n = (short, long) if side or stem.endswith("k") else (long, short)
    return case(stem, letter, m, n, short, side=side)


def _seeded(seed, make, *arguments):
    """A case is the same whichever others are selected."""
    random.seed(seed)
    return make(*arguments)


def classes(rng):
    table = {
        "any dense level 2": (_square, LEVEL_2),
        "any packed": (_square, PACKED),
        "any banded": (_banded, BANDED),
        "any level 3": (_level_3, LEVEL_3),
        "any thin level 3": (_thin, LEVEL_3),
    }
    return {
        name: [
            (_seeded, rng.random(), make, stem, letter)
            for stem in stems
            for letter in letters_of(stem)
            if hasattr(cblas, f"cblas_{letter}{stem}")
        ]
        for name, (make, stems) in table.items()
    }
