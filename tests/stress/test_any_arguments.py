"""Every call gives the right result, or a clear error with its operands untouched. None crashes or hangs.

Operands lie against guard pages. The draws are seeded; PYBLAS_STRESS_CALLS sets how many calls are made in all.
They do not come from Hypothesis, which would take hours for a million.
"""

import itertools
import os
import re

import numpy as np
import pytest

from pyblas import blas, cblas
from pyblas.routines.routine import Routine
from tests.reference import whole
from tests.stress import mistakes
from tests.stress.calls import assert_intact, is_same
from tests.stress.draws import below, chance, pick, small_sizes
from tests.stress.interfaces import LEVELLED, parameters, routines_of
from tests.stress.products import PRODUCTS

SUBJECTS = LEVELLED + [each for each in PRODUCTS if isinstance(each.routine, Routine)]
ROUNDS = -(-int(os.environ.get("PYBLAS_STRESS_CALLS", "100000")) // (4 * len(SUBJECTS)))  # of four calls each


def invoke(rng, routine, arguments):
    """Pass some of the first arguments by position, and the others by name."""
    leading = list(itertools.takewhile(arguments.__contains__, parameters(routine)))
    leading = leading[: pick(rng, len(leading), below(rng, len(leading)))]
    return routine(*map(arguments.get, leading), **{name: x for name, x in arguments.items() if name not in leading})


def changed(rng, call, arguments, change, count):
    names = [pick(rng, *arguments) for _ in range(count)]
    return {name: pick(rng, *change(rng, call, name, arguments[name])) for name in names}


def check_refusal(error, call, places, changes):
    assert re.match(rf"{call.routine.__name__}: (?!internal error)\w", str(error)), (error, str(call), changes)
    assert_intact(places, call, changes)


def is_endless(arguments):
    """Increments of 0 make any n legal."""
    increments = [value for name, value in arguments.items() if name.startswith("inc")]
    return increments and not any(increments) and arguments.get("n", 0) > 10**6


def check_legal(rng, call, respelt):
    places, arguments = call.place(chance(rng))
    arguments |= changed(rng, call, arguments, mistakes.equivalent, respelt)
    call.check_outcome(places, arguments, invoke(rng, call.routine, arguments))


def check_illegal(rng, call):
    places, arguments = call.place(chance(rng))
    changes = changed(rng, call, arguments, mistakes.illegal, 1)
    try:
        invoke(rng, call.routine, arguments | changes)
    except (ValueError, TypeError) as error:
        check_refusal(error, call, places, changes)
    else:
        pytest.fail(f"{call} took {changes}")


def check_wild(rng, call):
    """If the call is taken, its result is unknown; but it stays inside its operands, and writes only outputs."""
    places, arguments = call.place(chance(rng))
    changes = changed(rng, call, arguments, mistakes.wild, pick(rng, 1, 2, 3))
    while is_endless(arguments | changes):
        changes = changed(rng, call, arguments, mistakes.wild, 1)
    try:
        invoke(rng, call.routine, arguments | changes)
    except (ValueError, TypeError, MemoryError) as error:
        assert not isinstance(error, MemoryError) or call.results.keys() - arguments.keys(), (str(call), changes)
        check_refusal(error, call, places, changes)
    else:
        for name in places.keys() & call.results.keys():
            places[name].restore()
        assert_intact(places, call, changes)


@pytest.mark.parametrize("subject", SUBJECTS, ids=str)
def test_every_routine(rng, subject):
    for _ in range(ROUNDS):
        call = subject.draw(rng, *small_sizes(rng))
        check_legal(rng, call, respelt=0)
        check_legal(rng, call, respelt=2)
        check_illegal(rng, call)
        check_wild(rng, call)


def overlapping(rng, call):
    """The arguments, with their arrays at any places in one that is hardly longer than the longest."""
    arrays = {name: call.arguments[name] for name in call.strides}
    longest = max(arrays.values(), key=np.size)
    memory = whole(rng, longest.size + 2, longest.dtype)
    for name, a in arrays.items():
        start = pick(rng, 0, below(rng, len(memory) - a.size))
        part = memory[start : start + a.size][:: 1 if "cblas" in call.routine.__name__ else pick(rng, 1, 1, -1)]
        arrays[name] = part.reshape(a.shape, order=pick(rng, "C", "F"))
    return call.arguments | arrays


@pytest.mark.parametrize(
    "subject", [each for each in LEVELLED if not re.search("dot|nrm2|asum|amax|swap|rot|s8", str(each))], ids=str
)
def test_an_output_may_overlap_the_inputs(rng, subject):
    """The result is that for separate copies. Solves are small and have a unit diagonal, so that they stay exact."""
    is_solve = re.search("t[rbp]s[vm]", str(subject))
    for _ in range(ROUNDS // 2):
        call = subject.draw(rng, *(n % 5 if is_solve else n for n in small_sizes(rng)))
        together, (name,) = overlapping(rng, call), call.results
        units = {"unit": True, "diag": 132 if "cblas" in str(subject) else 1} if is_solve else {}
        together |= {flag: value for flag, value in units.items() if flag in together}
        apart = together | {each: together[each].copy() for each in call.strides}
        expected, result = call.routine(**apart), call.routine(**together)
        assert is_same(*((together[name], apart[name]) if result is None else (result, expected))), str(call)


@pytest.mark.parametrize(
    "routine",
    [each for module in (blas, cblas) for each in routines_of(module) if re.search("rotm?g$|cabs1$", each.__name__)],
    ids=lambda routine: routine.__name__,
)
def test_routines_of_scalars_end_for_any_values(routine):
    """rotmg rescales in a loop, which an infinity must not keep going."""
    values = [0, 1, -2, np.nan, np.inf, -np.inf, 5e-324, 1e-300, 1e308]
    for arguments in itertools.product(values, repeat=len(parameters(routine))):
        assert repr(routine(*arguments)) == repr(routine(*map(np.float64, arguments)))
    for junk in mistakes.NOT_NUMBERS:
        with pytest.raises(TypeError, match=f"^{routine.__name__}: "):
            routine(*[junk] * len(parameters(routine)))
