"""How each of the three interfaces spells a problem."""

from functools import cache
from inspect import signature
from typing import NamedTuple

import numpy as np

import pyblas
from pyblas import blas, cblas
from pyblas.routines.routine import Routine
from tests.blas.test_every_routine import banded
from tests.reference import FLOATS
from tests.stress.calls import Call
from tests.stress.draws import below, chance, pick
from tests.stress.memory import any_strides
from tests.stress.problems import identify

FORWARD_ONLY = ("nrm2", "asum", "amax", "scal")


@cache
def parameters(routine):
    return signature(routine).parameters


def _lines(lines, pitches, offset):
    """The shortest flat array that holds the elements of `lines` so far apart. What lies between is NaN, or 99."""
    reach = sum((n - 1) * pitch for n, pitch in zip(lines.shape, pitches, strict=True)) + 1 if lines.size else 0
    flat = np.full(offset + reach, 99 if lines.dtype.kind == "i" else np.nan, lines.dtype)
    strides = [pitch * flat.itemsize for pitch in pitches]
    np.ndarray(lines.shape, flat.dtype, flat, offset * flat.itemsize, strides)[...] = lines
    return flat


def _run(rng, name, names, stem):
    """The offset and increment of a vector as arguments, and the function that stores a vector so."""
    offset = below(rng, 3) if "off" + name in names and chance(rng) else 0
    step = pick(rng, 1, 1, 1, 2) if stem.endswith(FORWARD_ONLY) else pick(rng, 1, 1, 1, 2, -1, -3)
    step = step if "off" + name in names else pick(rng, 1, -1)
    return {"off" + name: offset, "inc" + name: step}, lambda x: _lines(x[:: np.sign(step)], [abs(step)], offset)


def _columns(a, stem, given, by_rows=False):
    """A banded or packed matrix as the standard stores it."""
    a, lower = (a.T, not given.get("lower")) if by_rows else (a, given.get("lower"))
    if stem[1] == "p":
        upper = np.tri(len(a), dtype=bool)
        return a.T[upper.T if lower else upper]
    widths = (given["kl"], given["ku"])[:: -1 if by_rows else 1]
    return banded(a, *(widths if stem == "gbmv" else (given["k"] * lower, given["k"] * (not lower))))


def _is_compact(name, stem):
    return name == "a" and stem[1] in "bp"


def _pointer(rng, name, stem, given, by_rows):
    """The arguments that describe a matrix or a batch to CBLAS, and the function that stores one so."""
    offset, compact = pick(rng, 0, 0, 1, 3), _is_compact(name, stem)
    if compact and stem[1] == "p":
        return {"offa": offset}, lambda a: _lines(_columns(a, stem, given, by_rows), [1], offset)

    def lines(a):
        return _columns(a, stem, given, by_rows).T if compact else a if by_rows else a.mT

    ones = lines(np.ones(given[name].shape, "float32"))
    *batch, count, length = ones.shape
    leading = max(length, 1) + pick(rng, 0, 0, 1, 5)
    stride = count * leading + pick(rng, 0, 2)
    pitches = [stride] * len(batch) + [leading, 1]
    end = max(np.flatnonzero(_lines(ones, pitches, offset) == 1)[-1:] + 1, default=0) if compact else None
    arguments = {"ld" + name: leading, "off" + name: offset, "stride" + name: stride}
    return arguments, lambda a: _lines(lines(a), pitches, offset)[:end]


def _call(rng, routine, given, results, value, dense=False, may_copy=False):
    """The call that takes from `given` what the routine has parameters for."""
    if "ap" in parameters(routine):
        given, results = given | {"ap": given["a"]}, {"ap" if name == "a" else name: a for name, a in results.items()}
    arguments = {name: given[name] for name in parameters(routine) if name in given}
    arrays = {name: a for name, a in arguments.items() if isinstance(a, np.ndarray)}
    strides = {name: (a.itemsize,) if dense else any_strides(rng, a) for name, a in arrays.items()}
    return Call(routine, arguments, strides, results, value, may_copy)


def _store(given, results, name, arguments, store):
    given |= arguments | {name: store(given[name])}
    if name in results:
        results[name] = store(results[name])


def _leave_out(rng, given, results, name):
    """Sometimes let the routine make its own output, which starts as zeros."""
    if chance(rng, 0.3) and (given["beta"] == 0 or name == "a"):
        results[name] = np.nan_to_num(results[name] - given["beta"] * given.pop(name))


def as_cblas(rng, routine, stem, problem):
    given, results, by_rows = problem.given, problem.results, chance(rng)
    if stem in ("gemv", "gbmv") and not given["a"].size:
        results["y"] = given["y"]
    for name in "abcxy":
        if isinstance(given.get(name), np.ndarray):
            vector = name in "xy"
            how = _run(rng, name, ["off" + name], stem) if vector else _pointer(rng, name, stem, given, by_rows)
            _store(given, results, name, *how)
    firsts = {"uplo": 121, "diag": 131, "side": 141, "trans": 111, "transa": 111, "transb": 111}
    flags = "lower", "unit", "right", "trans", "trans_a", "trans_b"
    given |= {name: first + given.get(flag, 0) for (name, first), flag in zip(firsts.items(), flags, strict=True)}
    return _call(rng, routine, given | {"layout": 102 - by_rows}, results, problem.value, dense=True)


def as_scipy(rng, routine, stem, problem):
    given, results, names = problem.given, problem.results, parameters(routine)
    for name in "xy":
        if name in given:
            _store(given, results, name, *_run(rng, name, names, stem))
    if "a" not in given:
        given["a"] = given.get("alpha")
    elif _is_compact("a", stem):
        _store(given, results, "a", {}, lambda a: _columns(a, stem, given))
    for name in results:
        given["overwrite_" + name] = given["overwrite_ap"] = pick(rng, 0, 1, 1)
        if name in names and names[name].default is None:
            _leave_out(rng, given, results, name)
    given |= {"diag": given.get("unit"), "side": given.get("right")}
    return _call(rng, routine, given, results, problem.value, may_copy=True)


def as_arrays(rng, routine, stem, problem):
    given, results, names = problem.given, problem.results, parameters(routine)
    for flag in "trans", "trans_a", "trans_b":
        given[flag] = pick(rng, *[(False, "N"), (True, "T"), "C"][given.get(flag, 0)])
    given["side"] = "right" if given.get("right") else "left"
    for name in list(results):
        if "out" in names:
            results["out"] = results.pop(name)
            given |= {"out": np.full_like(given[name], np.nan)} if chance(rng) else {}
        elif names[name].default is None:
            _leave_out(rng, given, results, name)
    return _call(rng, routine, given, results, problem.value)


class Subject(NamedTuple):
    """One routine in one dtype."""

    routine: Routine
    dtype: str
    spell: object

    def __str__(self):
        return self.routine.__name__ + f"-{self.dtype}" * (self.spell is as_arrays)

    @property
    def level(self):
        return identify(self.routine.__name__)[0]

    def draw(self, rng, m, n, k):
        _, stem, pose = identify(self.routine.__name__)
        if self.spell is as_arrays and stem == "amax":
            n = max(n, 1)
        problem = pose(rng, stem, self.dtype, m, n, k)
        problem.results = {name: a.astype(problem.given[name].dtype) for name, a in problem.results.items()}
        return self.spell(rng, self.routine, stem, problem)


def routines_of(module):
    return [each for each in vars(module).values() if isinstance(each, Routine)]


LEVELLED = [
    Subject(routine, dtype, spell)
    for module, spell in [(pyblas, as_arrays), (blas, as_scipy), (cblas, as_cblas)]
    for routine in routines_of(module)
    if identify(routine.__name__) and routine not in (pyblas.dot, pyblas.qgemm)  # those are among the products
    for dtype in (FLOATS if module is pyblas else [routine.kinds[0].dtype.name])
]
