"""Test data, and right answers that owe nothing to pyblas."""

import numpy as np

FLOATS = ["float32", "float64", "complex64", "complex128"]
LETTERS = dict(zip("sdcz", FLOATS, strict=True))


def normal(rng, shape, dtype):
    values = rng.standard_normal(shape)
    return (values + 1j * rng.standard_normal(shape) if np.dtype(dtype).kind == "c" else values).astype(dtype)


def whole(rng, shape, dtype):
    """Small whole numbers, whose products are exact in any order; or any value of an integer dtype."""
    if np.dtype(dtype).kind in "iu":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    values = rng.integers(-7, 8, shape)
    return (values + 1j * rng.integers(-7, 8, shape) if np.dtype(dtype).kind == "c" else values).astype(dtype)


def op(a, trans):
    """`trans` is 0, 1 or 2, as in SciPy."""
    return (a, a.T, a.conj().T)[trans]


def exact(a, b):
    """The product of `whole` floats or 8-bit integers. float64 holds every sum of them."""
    wide = np.result_type(a, b, np.float64)
    return a.astype(wide) @ b.astype(wide)


def rank_2k(alpha, a, b, beta, c, lower, mirror):
    """syr2k of `whole` operands, or her2k if `mirror` is 2. The other triangle of c is kept."""
    product, below = alpha * a @ op(b, mirror), np.tri(len(c), dtype=bool)
    return np.where(below if lower else below.T, product + op(product, mirror) + beta * c, c)


def assert_product(result, a, b, alpha=1, beta=0, c=0):
    """Check result = alpha * a @ b + beta * c, elementwise, against the classical bound.

    In any order of summation, a term is rounded at most k times in the sum and its product, twice by
    alpha (its conversion, and the product) and once as beta * c is added. n roundings of unit u give
    a relative error under g(n) = n * u / (1 - n * u). A complex sum is two real ones of 2k terms and a
    complex scaling rounds twice, and the two parts' errors add up to at most sqrt(2) times one bound.
    The reference obeys the same bound with its own u.
    """
    result, is_complex = np.asarray(result), np.iscomplexobj(result)
    wide = np.clongdouble if is_complex else np.longdouble
    a, b, c = (np.asarray(x).astype(wide) for x in (a, b, c))
    n = 2 * a.shape[-1] + 6 if is_complex else a.shape[-1] + 3
    gamma = sum(n * u / (1 - n * u) for u in (np.finfo(kind).eps / 2 for kind in (result.dtype, wide)))
    bound = gamma * np.sqrt(1 + is_complex) * (abs(alpha) * (abs(a) @ abs(b)) + abs(beta) * abs(c))
    expected = alpha * (a @ b) + beta * c
    assert result.shape == expected.shape
    assert (abs(result - expected) <= bound).all()


def saturated(sums, alpha, beta, c):
    """The rule for 8-bit outputs."""
    with np.errstate(all="ignore"):
        value = np.float32(alpha) * sums.astype(np.float32) + np.float32(beta) * c.astype(np.float32)
    return np.nan_to_num(np.rint(value)).clip(np.iinfo(c.dtype).min, np.iinfo(c.dtype).max).astype(c.dtype)


def quantised(a, b, dtype, scale_a=1, scale_b=1, zero_a=0, zero_b=0, bias=None, zero_c=0):
    """The rule of qgemm."""
    sums = exact(a.astype(int) - np.reshape(zero_a, (-1, 1)), b.astype(int) - zero_b)
    value = np.float32(scale_a).reshape(-1, 1) * np.float32(scale_b) * sums.astype(int).astype(np.float32)
    value = value if bias is None else value + np.float32(bias)
    if dtype == "float32":
        return value
    return np.rint(value + np.float32(zero_c)).clip(np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


def quantisation(rng, a, b, dtype, per_line):
    """Arguments for qgemm, with which an 8-bit result mostly stays in range."""
    (m, k), n = a.shape, b.shape[1]
    given = {
        "scale_a": np.float32(rng.uniform(0.5, 1, m + 1) / (k + 1)),
        "scale_b": np.float32(rng.uniform(-0.02, 0.02, n + 1)),
        "zero_a": whole(rng, m + 1, a.dtype),
        "zero_b": whole(rng, n + 1, b.dtype),
        "bias": normal(rng, n + 1, "float32"),
    }
    given = {name: values[1:] if per_line else values[0].item() for name, values in given.items()}
    return given | {"zero_c": {"float32": 0, "int8": -7, "uint8": 120}[dtype]}
