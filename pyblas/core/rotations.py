"""Constructing plane rotations, in double precision and with no needless overflow or underflow."""

import math

from pyblas.jit.function import jit


@jit
def real_givens(a: float, b: float) -> tuple[float, float, float, float]:
    """(r, z, c, s), where the rotation takes (a, b) to (r, 0), and z encodes c and s."""
    if b == 0:
        return a, 0.0, 1.0, 0.0
    if a == 0:
        return b, 1.0, 0.0, 1.0
    scale = max(abs(a), abs(b))
    length = math.copysign(math.hypot(a / scale, b / scale), a if abs(a) > abs(b) else b)
    c, s = a / scale / length, b / scale / length
    return scale * length, s if abs(a) > abs(b) else 1 / c if c != 0 else 1.0, c, s


@jit
def _polar(z: complex) -> tuple[complex, float, float]:
    """The direction of z, and two factors of its length."""
    scale = max(abs(z.real), abs(z.imag))
    length = math.hypot(z.real / scale, z.imag / scale)
    return complex(z.real / scale / length, z.imag / scale / length), scale, length


@jit
def complex_givens(a: complex, b: complex) -> tuple[complex, float, complex]:
    """(r, c, s), where c * a + s * b = r and c * b = conj(s) * a."""
    if b == 0:
        return a, 1.0, 0j
    b_direction, b_scale, b_length = _polar(b)
    if a == 0:
        return complex(b_scale * b_length), 0.0, b_direction.conjugate()
    a_direction, a_scale, a_length = _polar(a)
    scale = max(a_scale, b_scale)
    first, second = a_scale / scale * a_length, b_scale / scale * b_length
    length = math.hypot(first, second)
    r = complex(a_direction.real * length * scale, a_direction.imag * length * scale)
    return r, first / length, a_direction * b_direction.conjugate() * (second / length)


GAMMA = 4096.0  # the weights are kept between its inverse square and its square


@jit
def _rescaling(weight: float) -> float:
    """The power of GAMMA by which a row grows, and by whose square its weight shrinks."""
    factor = 1.0
    while 0 < abs(weight) <= GAMMA**-2.0:
        weight, factor = weight * GAMMA * GAMMA, factor / GAMMA
    while GAMMA * GAMMA <= abs(weight) < math.inf:
        weight, factor = weight / GAMMA / GAMMA, factor * GAMMA
    return factor


Param = tuple[float, float, float, float, float]


@jit
def modified_givens(d1: float, d2: float, x1: float, y1: float) -> tuple[float, float, float, Param]:
    """The new d1, d2 and x1, and (flag, h11, h21, h12, h22). Entries that the flag implies are 0."""
    p1, p2 = d1 * x1, d2 * y1
    if d1 >= 0 and p2 == 0:
        return d1, d2, x1, (-2.0, 0.0, 0.0, 0.0, 0.0)
    is_small = abs(p1 * x1) > abs(p2 * y1)
    h11, h21, h12, h22 = (1.0, -y1 / x1, p2 / p1, 1.0) if is_small else (p1 / p2, -1.0, 1.0, x1 / y1)
    u = h11 * h22 - h12 * h21
    if d1 < 0 or (u <= 0 if is_small else p2 * y1 < 0):
        return 0.0, 0.0, 0.0, (-1.0, 0.0, 0.0, 0.0, 0.0)
    d1, d2, x1 = (d1 / u, d2 / u, x1 * u) if is_small else (d2 / u, d1 / u, y1 * u)
    top, bottom = _rescaling(d1), _rescaling(d2)
    if top == 1 and bottom == 1:
        return d1, d2, x1, (0.0, 0.0, h21, h12, 0.0) if is_small else (1.0, h11, 0.0, 0.0, h22)
    return d1 / top / top, d2 / bottom / bottom, x1 * top, (-1.0, h11 * top, h21 * bottom, h12 * top, h22 * bottom)
