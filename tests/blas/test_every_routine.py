"""Every routine beside SciPy's, with drawn sizes, flags, offsets, increments and orders.

The data are small whole numbers, and triangles are such that solves are exact too, so the values must be equal.
"""

import inspect
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import blas as scipy_blas

from pyblas import blas
from tests.blas.test_against_scipy import assert_same
from tests.places import LAYOUTS
from tests.reference import LETTERS, whole

SCIPYS = sorted(name for name, value in vars(scipy_blas).items() if type(value).__name__ == "fortran")
# Across the diagonal blocks of levels 2 and 3, symm's panels, and the thresholds for threads.
SIZES = {1: [1, 7, 513, 70_001], 2: [1, 2, 9, 64, 129, 300, 610], 3: [1, 5, 32, 33, 49, 130, 390]}


def parts(name):
    """The dtype and the stem of a name."""
    prefix, stem = re.fullmatch(r"i?(scx|dzx|[sdcz])(.*)", re.sub(r"^(sc|dz)(?=nrm2|asum)", r"\1x", name)).groups()
    return LETTERS[prefix[1] if len(prefix) > 1 else prefix], re.sub(r"^[sd](?=scal|rot)", "", stem)


def invertible(rng, n, dtype, lower):
    """A triangle D + N with D N D N = 0, whose inverse is exact. The other triangle is NaN."""
    odd = np.arange(n) % 2 == 1
    a = whole(rng, (n, n), dtype) * np.outer(odd, ~odd)
    np.fill_diagonal(a, rng.choice([1, -2, 0.5, 2j] if "complex" in dtype else [1, -2, 0.5], n))
    return np.where(np.tri(n, dtype=bool) if lower else np.tri(n, dtype=bool).T, a, np.nan).astype(dtype)


def banded(a, below, above):
    band = np.full((below + above + 1, a.shape[1]), np.nan, a.dtype)
    for offset in range(-min(below, len(a) - 1), min(above, a.shape[1] - 1) + 1):
        diagonal = np.diagonal(a, offset)
        band[above - offset, max(offset, 0) :][: len(diagonal)] = diagonal
    return band


def draw(rng, name, n):
    """Keyword arguments for one call."""
    (dtype, stem), names = parts(name), inspect.signature(getattr(blas, name)).parameters
    m, k, alpha = int(rng.integers(n // 2 + 1, n + 9)), int(rng.integers(min(n, 12))), 2 - 1j
    drawn = {flag: int(rng.integers(2)) for flag in names if re.match("lower|diag|side|overwrite", flag)}
    wrong = "complex" in dtype and {"syrk": 2, "syr2k": 2, "herk": 1, "her2k": 1}.get(stem)
    trans = drawn["trans"] = drawn["trans_a"] = int(rng.choice([t for t in range(3) if t == 0 or t != wrong]))
    steps = [1, 1, 2] if re.match("nrm2|asum|amax|scal", stem) else [1, -1] if "ger" in stem else [1, 1, 2, -1, -3]
    steps = [1, 2] if name in ("cspr", "zspr") else steps  # there SciPy reads outside x if incx is negative
    lower, side = drawn.get("lower"), drawn.get("side")
    lengths = dict.fromkeys("xy", n) | ({"xy"[trans == 0]: m} if stem == "gbmv" else {"x": m} if "ger" in stem else {})
    for v, length in lengths.items():
        offset, step = int(rng.integers(3)) * (f"off{v}" in names), int(rng.choice(steps))
        drawn |= {v: whole(rng, offset + length * abs(step), dtype), f"off{v}": offset, f"inc{v}": step}
    drawn |= {"n": n, "m": m, "k": k, "kl": k, "ku": min(3, n - 1), "alpha": alpha, "beta": -3}
    if "alpha" not in names and "lower" not in names:
        drawn |= {"a": alpha, "c": 0.5, "s": -2, "param": [rng.integers(-2, 2), 2, 3, -1, 0.5]}
    elif "ger" in stem:
        drawn["a"] = whole(rng, (m, n), dtype)
    elif stem == "gbmv":  # SciPy refuses fewer rows than diagonals
        drawn |= dict.fromkeys(["kl", "ku"], 0) if m < k + 4 else {}
        drawn["a"] = banded(whole(rng, (m, n), dtype), drawn["kl"], drawn["ku"])
    else:
        a, sides = invertible(rng, n, dtype, lower), (m, n) if side else (n, m)
        drawn |= {"a": a, "ap": a.T[~np.isnan(a.T)], "b": whole(rng, sides, dtype), "c": whole(rng, sides, dtype)}
        if "k" in names:
            drawn["a"] = banded(a, k * lower, k * (1 - lower))
        if stem.endswith("k"):
            drawn["a"], drawn["b"] = whole(rng, (2, m, n) if trans else (2, n, m), dtype)
            drawn["c"] = a
    optional = [key for key in "ayc" if key in names and names[key].default is None and rng.random() < 0.3]
    if "overwrite_y" in names and "y" not in optional and "beta" in names:  # SciPy wants the least length here
        drawn["y"] = drawn["y"][: drawn["offy"] + (lengths["y"] - 1) * abs(drawn["incy"]) + 1]
    return {key: value for key, value in drawn.items() if key in names and key not in optional}


def test_every_routine_of_scipy_is_here_with_its_arguments():
    assert len(SCIPYS) == 150
    for name in SCIPYS:
        expected = re.findall(r"\w+", re.findall(r"\((.*)\)", getattr(scipy_blas, name).__doc__)[0])
        assert list(inspect.signature(getattr(blas, name)).parameters) == expected


@pytest.mark.parametrize("name", [name for name in SCIPYS if not re.search("gem[mv]|dot|rotm?g", name)])
def test_beside_scipy(everywhere, rng, threads, name):
    threads(3)
    names = inspect.signature(getattr(blas, name)).parameters
    level = 3 if re.search("(mm|sm|k)$", name) else 2 if "alpha" in names or "lower" in names else 1
    for n in SIZES[level] * 4:
        drawn, orders = draw(rng, name, n), {key: rng.choice(["C", "F", "F", "every other"]) for key in names}

        def make(drawn=drawn, orders=orders):
            return {k: LAYOUTS[orders[k]](v.copy()) if isinstance(v, np.ndarray) else v for k, v in drawn.items()}

        if "nrm2" in name:
            assert_allclose(getattr(blas, name)(**drawn), getattr(scipy_blas, name)(**drawn), 2 * np.finfo("f4").eps)
        else:
            assert_same(name, make, blas)


@pytest.mark.parametrize("letter", LETTERS)
def test_constructing_rotations(rng, letter):
    tolerance = 8 * np.finfo(LETTERS[letter]).eps
    for a, b in [(0, 0), (0, -2), (3, 0), *whole(rng, (50, 2), LETTERS[letter])]:
        c, s = getattr(blas, letter + "rotg")(a, b)
        assert abs(c * b - np.conj(s) * a) <= tolerance * (abs(a) + abs(b))
        assert abs(abs(c) ** 2 + abs(s) ** 2 - 1) <= tolerance
        if a and b:
            expected = getattr(scipy_blas, letter + "rotg")(a, b)
            assert_allclose([c, s], [expected[0].real, expected[1]], tolerance)
    for arguments in (rng.random((50, 4)) + 0.1) if letter in "sd" else []:
        assert_allclose(
            getattr(blas, letter + "rotmg")(*arguments), getattr(scipy_blas, letter + "rotmg")(*arguments), tolerance
        )


@pytest.mark.parametrize(("below", "above"), [(0, 3), (5, 0), (200, 300)])
def test_long_bands(everywhere, rng, threads, below, above):
    threads(3)
    n, k = 20_001, below + above
    a, x = whole(rng, (k + 1, n), "complex64").copy("F"), whole(rng, n, "complex64")
    for trans in range(3):
        assert_same("cgbmv", lambda t=trans: dict(m=n, n=n, kl=below, ku=above, alpha=2, a=a, x=x, trans=t), blas)  # noqa: C408
        assert_same("ctbmv", lambda t=trans: {"k": k, "a": a, "x": x, "lower": int(below > 0), "trans": t}, blas)
    assert_same("chbmv", lambda: {"k": k, "alpha": 2, "a": a, "x": x, "lower": int(below > 0)}, blas)


@pytest.mark.parametrize("name", ["cspr", "zspr"])
def test_complex_spr_with_a_negative_increment(everywhere, name):
    assert getattr(blas, name)(2, 1, [1j, 2], [0, 0, 0], incx=-1).tolist() == [4, 2j, -1]


def test_the_default_n_rounds_down():
    assert blas.dnrm2([3, 0, 4], incx=2) == 3


def test_get_blas_funcs():
    arrays = [np.ones((2, 2), dtype, order) for dtype in "?efdFDgq" for order in "CF"]
    for first in arrays:
        for second in arrays:
            assert blas.find_best_blas_type([first, second]) == scipy_blas.find_best_blas_type([first, second])
    assert blas.get_blas_funcs(["dot", "ger", "nrm2"], dtype="F", ilp64="preferred") == [
        blas.cdotc,
        blas.cgerc,
        blas.scnrm2,
    ]
    for ilp64, expected in (True, (np.int64, "fblas_64")), (False, (np.int32, "fblas")):
        gemm = blas.get_blas_funcs("gemm", ilp64=ilp64)
        assert (gemm.int_dtype, gemm.module_name) == expected
    with pytest.raises(ValueError, match="there is no routine dnope"):
        blas.get_blas_funcs("nope")
