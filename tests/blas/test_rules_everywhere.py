"""The rules on special values and awkward arrays, in every routine where they can be broken."""

import inspect
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

from pyblas import blas
from tests.blas.test_every_routine import SCIPYS, draw

NAMES = [name for name in SCIPYS if not re.search("gem[mv]|rotm?g", name)]
SIZES = [2, 35, 140]


def having(parameter):
    names = [name for name in NAMES if parameter in inspect.signature(getattr(blas, name)).parameters]
    return pytest.mark.parametrize("name", names)


def call(name, arguments, change=lambda key, value: value):
    arrays = {key: change(key, value.copy("F")) for key, value in arguments.items() if isinstance(value, np.ndarray)}
    return getattr(blas, name)(**arguments | arrays)


def output_of(name):
    return next(key[10:] for key in reversed(inspect.signature(getattr(blas, name)).parameters) if "overwrite" in key)


@having("beta")
def test_a_zero_beta_never_reads_the_output(everywhere, rng, name):
    for n in SIZES * 3:
        arguments, out = draw(rng, name, n) | {"beta": 0}, output_of(name)
        clean = call(name, arguments, lambda key, value, out=out: np.full_like(value, 0.3) if key == out else value)
        poisoned = call(name, arguments, lambda key, value, out=out: value * np.nan if key == out else value)
        assert_array_equal(poisoned, np.where(clean == clean.dtype.type(0.3), np.nan, clean))


@having("alpha")
def test_a_zero_alpha_never_reads_the_inputs(everywhere, rng, name):
    for n in SIZES * 3:
        arguments, out = draw(rng, name, n) | {"alpha": 0}, output_of(name)
        poisoned = call(name, arguments, lambda key, value, out=out: value if key == out else value * np.nan)
        assert_array_equal(poisoned, call(name, arguments))


@pytest.mark.parametrize("name", NAMES)
def test_read_only_and_byte_swapped_operands(rng, name):
    frozen = []

    def freeze(key, value):
        value.flags.writeable = False
        frozen.append((value, value.copy()))
        return value

    for n in SIZES:
        arguments = draw(rng, name, n)
        expected = call(name, arguments)
        assert_equal(call(name, arguments, freeze), expected)
        assert_equal(call(name, arguments, lambda _, value: value.astype(value.dtype.newbyteorder())), expected)
    assert all(np.array_equal(value, before, equal_nan=True) for value, before in frozen)
