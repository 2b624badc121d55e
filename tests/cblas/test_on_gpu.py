"""Every CBLAS routine gives on a GPU what it gives on the host, where Netlib's testers check it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pyblas import cblas
from pyblas.routines.operands import Operand
from pyblas.routines.routine import Routine
from tests.places import call_on_gpu
from tests.reference import whole

ROUTINES = [
    routine
    for routine in vars(cblas).values()
    if isinstance(routine, Routine) and any(isinstance(kind, Operand) for kind in routine.kinds)
]
SIZES = {"m": 9, "n": 9, "k": 3, "kl": 2, "ku": 1, "batch_size": 2}


def draw(rng, kind):
    """Values are small eighths, so that sums are exact, and so are solves with a unit diagonal, nearly."""
    name = kind.name
    if isinstance(kind, Operand):
        values = whole(rng, 250, "complex128" if kind.dtype.is_complex else "float64")
        return (values if kind.dtype.is_integer else values / 8).astype(kind.required.name)
    choices = {
        "layout": [101, 102],
        "uplo": [121, 122],
        "diag": [132],
        "side": [141, 142],
        "trans": [111],
        "inc": [1, -2],
    }
    choices |= {"transa": [111, 112, 113], "transb": [111, 112, 113], "ld": [11], "off": [0, 1], "stride": [110]}
    return SIZES.get(name) or int(rng.choice(choices.get(name) or choices.get(name[:-1], [2, -1])))


@pytest.mark.gpu
@pytest.mark.parametrize("routine", ROUTINES, ids=lambda routine: routine.__name__)
def test_beside_the_host(rng, routine):
    for _ in range(4):
        here = [draw(rng, kind) for kind in routine.kinds]
        there = [value.copy() if isinstance(value, np.ndarray) else value for value in here]
        expected, result = routine(*here), call_on_gpu(routine, *there)
        assert type(result) is type(expected)
        for got, wanted in zip([result or 0, *there], [expected or 0, *here], strict=True):
            assert_allclose(got, wanted, rtol=0, atol=2**-20 * np.abs(wanted).max())
