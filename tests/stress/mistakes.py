"""Changes to the arguments of a legal call.

Each takes `(rng, call, name, value)` for one argument, and lists what it could be replaced by.
"""

import re
from fractions import Fraction

import numpy as np
from numpy.lib.stride_tricks import as_strided

from tests.stress.draws import below, pick
from tests.stress.interfaces import parameters
from tests.stress.problems import identify

NOT_NUMBERS = ["text", object(), {}, [[]], print, ...]
NOT_ARRAYS = ["text", object(), {}, [[1], [1, 2]], [object()], np.array(["a"]), np.zeros(2, "f8,f8")]
FLAGS = "layout|uplo|diag|side|trans.*|lower|unit|conj"
# Sizes at which a product or a sum overflows, or a narrower integer wraps.
VAST = [2**53, 2**60, 2**61, 2**62, 2**62 + 1, 2**63 // 3, 2**63 - 2, 2**63 - 1]
WIDE = [2**31 - 1, 2**31, 2**32, 2**32 + 1]
SPECIAL = [np.nan, np.inf, -np.inf, -0.0, 5e-324, 1e308, 2**63, -(2**63) - 1, 2**64, 0.5, complex(1, np.nan), 1j]


def _interface(call):
    return call.routine.__module__.rpartition(".")[2]


def _is_integer(call, name):
    return re.fullmatch(r"[mnk]|k[lu]|batch_size|(ld|inc|off|stride|overwrite_)\w+", name) or (
        re.fullmatch(FLAGS, name) and _interface(call) != "pyblas"
    )


def _has_work(call):
    """Whether every operand is used. One that is not may be of any length."""
    sizes = [call.arguments.get(size) for size in ("m", "n", "k", "batch_size")]
    return 0 not in sizes and all(call.arguments[name].size for name in call.strides)


def _read_only(a):
    view = a.view()
    view.flags.writeable = False
    return view


def _illegal_array(call, name, a):
    interface, is_output, wrong = _interface(call), name in call.results, [*NOT_ARRAYS]
    wrong += [None] * (parameters(call.routine)[name].default is not None)
    has_work = _has_work(call)
    if interface == "blas":
        is_counted = name in ("x", "y", "ap", "param") and "ger" not in call.routine.__name__
        return wrong + [a[:-1]] * 8 * (has_work and is_counted)
    wrong += [np.zeros(a.shape, bool), np.zeros(a.shape, np.longdouble)]
    wrong += [_read_only(a), a.tolist()] * is_output
    if interface == "cblas":
        return [*wrong, np.zeros(a.shape, "int16"), *[np.repeat(a, 3)[::2], a[:-1], a[:-1]] * 3 * has_work]
    if is_output and a.size > 1:
        wrong += [as_strided(a, strides=[0] * a.ndim)] * 3
    if is_output and len(call.strides) > 1:
        wrong += [a[..., :-1] if a.shape[-1] else np.zeros((*a.shape[:-1], 1), a.dtype)] * 6
    return wrong + [a[None]] * (call.routine.__name__ not in ("matmul", "dot", "fill"))


def _illegal_integer(call, name, value):
    wrong, level = [*NOT_NUMBERS, 2**63, -(2**63) - 1, np.nan], identify(call.routine.__name__)[0]
    is_cblas = _interface(call) == "cblas"
    if is_cblas and call.arguments.get("batch_size") == 0:  # then nothing but the sizes and flags is looked at
        return wrong
    if re.fullmatch(FLAGS, name):
        return wrong + [-1, 3, 100, 110, 114, 2**32 + value] * 3
    if name.startswith("off") and _has_work(call):
        wrong += [-1] * 3 + [2**40, 2**63 - 1] * 3 * (name[3:] in call.strides)
    if name.startswith("inc") and (level == 2 or not is_cblas):
        wrong += [0] * 8
    if name.startswith("ld"):
        wrong += [0, -1, -value] * 3
    if re.fullmatch("[mnk]|k[lu]|batch_size|stride.", name) and level > 1:
        wrong += [-1, -(2**62)] * 4
    return wrong + [None, 1.0] * is_cblas


def illegal(rng, call, name, value):
    """What must be refused."""
    if isinstance(value, np.ndarray):
        return _illegal_array(call, name, value)
    if _is_integer(call, name):
        return _illegal_integer(call, name, value)
    if re.fullmatch(FLAGS, name):
        return [*NOT_NUMBERS, None, 1, 0, "n", "Left", b"N"]
    return [*NOT_NUMBERS, 10**400] + [None, np.ones((2, 2))] * (_interface(call) != "blas" and name != "bias")


class Subclass(np.ndarray):
    pass


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def equivalent(rng, call, name, value):
    """What must give the same result."""
    if isinstance(value, np.ndarray):
        if name in call.results:
            return [value]
        return [_read_only(value), value.view(Subclass)] + ([] if value.dtype == "bfloat16" else [memoryview(value)])
    if _is_integer(call, name):
        return [np.int64(value), np.array(value), Index(int(value))] + [np.uint8(value % 256)] * (0 <= value < 256)
    if re.fullmatch(FLAGS, name):
        return [np.str_(value), "".join(list(value))] if isinstance(value, str) else [np.bool_(value)]
    return [complex(value), np.array(value), np.complex128(value), Fraction(value.real) if not value.imag else value]


def wild(rng, call, name, value):
    """What may or may not be legal. None of it makes a call that is legal and takes long."""
    if isinstance(value, np.ndarray):
        axis = (slice(None),) * below(rng, value.ndim)
        parts = slice(0), slice(1), slice(1, None), slice(None, None, -1), slice(None, None, 2)
        return [value[(*axis, pick(rng, *parts))], value.T]
    if _is_integer(call, name):
        far = VAST + WIDE * (_interface(call) == "cblas")  # the others would allocate that much
        return [0, 1, -1, -value, value + 1, value - 1, 2 * value, pick(rng, *far), -pick(rng, *far), -(2**63)]
    return [True, False, "C", "right"] if re.fullmatch(FLAGS, name) else SPECIAL
