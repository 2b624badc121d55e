"""Arithmetic on single values that the kernels of every device compile."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from pyblas.core.dtypes import DType
from pyblas.core.rounding import Dialect, scaler
from pyblas.jit.function import Code, jit

DIALECT = Dialect(jit, jit(lambda x, y: x * y))  # LLVM fuses only where it is told that it may


@cache
def times(dtype: DType) -> Code:
    """`multiply(factor, x)`, where a factor that is real is not made complex."""
    return scaler(dtype, DIALECT)


@jit
def reciprocal(real: Any, imag: Any) -> Any:
    return complex(real / (real * real + imag * imag), -imag / (real * real + imag * imag))


@cache
def inverter(dtype: DType) -> Code:
    """`invert(divisor)`: a `turn` and a real `scale`, with which x / divisor is turn * x / scale.

    A real divisor is the scale, so that exact quotients stay exact. No reciprocal is taken that could overflow.
    """
    one = dtype.scalar(1)

    def invert(divisor: Any) -> Any:
        scale, turn = divisor.real, one
        if divisor.imag != 0:
            scale = max(abs(divisor.real), abs(divisor.imag))
            turn = reciprocal(divisor.real / scale, divisor.imag / scale)
        return turn, scale

    return jit(invert if dtype.is_complex else lambda divisor: (one, divisor))


@cache
def divider(dtype: DType) -> Code:
    """`divide(x, divisor)`. It never raises."""
    if not dtype.is_complex:
        return jit(lambda x, divisor: x / divisor)
    multiply, invert = times(dtype), inverter(dtype)

    def divide(x: Any, divisor: Any) -> Any:
        turn, scale = invert(divisor)
        turned = multiply(turn, x)
        return complex(turned.real / scale, turned.imag / scale)

    return jit(divide)


@cache
def magnitude(dtype: DType) -> Code:
    """BLAS's size of an element: that of the real part plus that of the imaginary."""
    return jit((lambda x: abs(x.real) + abs(x.imag)) if dtype.is_complex else (lambda x: abs(x)))  # noqa: PLW0108


@cache
def ranker(dtype: DType) -> Code:
    """`rank(x)`: an integer in the order of magnitudes, with every NaN above infinity. Integers vectorise better."""
    real, integer, size = dtype.real.scalar, np.dtype(f"i{dtype.real.itemsize}").type, magnitude(dtype)
    nan, no_sign = real(np.inf).view(integer) + integer(1), integer(np.iinfo(integer).max)

    def rank(x: Any) -> Any:
        bits = integer(real(size(x)).view(integer) & no_sign)
        return nan if bits > nan else bits

    return jit(rank)


class SweepRule(NamedTuple):
    """What a level 1 routine does to each pair of elements: `x, y = apply(factors, x, y)`."""

    apply: Code
    writes_x: bool = False


def sweep_formula(name: str, multiply: Code, by_real: Code, add: Code) -> SweepRule:
    """axpby takes (alpha, beta), neither of them 0; scal, alpha; and transform, a real 2 x 2 matrix by columns."""
    combine: Code = jit(lambda p, x, q, y: add(by_real(p, x), by_real(q, y)))
    rules: dict[str, Code] = {
        "axpby": lambda factors, x, y: (x, add(multiply(factors[0], x), multiply(factors[1], y))),
        "scal": lambda alpha, x, y: (x, multiply(alpha, y)),
        "assign": lambda _, x, y: (x, x),
        "swap": lambda _, x, y: (y, x),
        "transform": lambda h, x, y: (combine(h[0], x, h[2], y), combine(h[1], x, h[3], y)),
    }
    return SweepRule(jit(rules[name]), name in ("swap", "transform"))


@cache
def sweep_rule(name: str, dtype: DType) -> SweepRule:
    """The formula, on single values."""
    by_real = jit((lambda p, x: complex(p * x.real, p * x.imag)) if dtype.is_complex else (lambda p, x: p * x))
    return sweep_formula(name, times(dtype), by_real, jit(lambda x, y: x + y))


NO_ROTATION = -2  # the flag of a modified rotation that is the identity


@cache
def modified_rotation(real: DType) -> Code:
    """`matrix(flag, h11, h21, h12, h22)`: what rotm's `param` stands for, by columns."""
    one = real.scalar(1)
    return jit(
        lambda flag, h11, h21, h12, h22: (
            (h11, h21, h12, h22) if flag < 0 else (one, h21, h12, one) if flag == 0 else (h11, -one, one, h22)
        )
    )
