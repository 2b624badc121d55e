"""Calls of the array interface that the BLAS standard lacks: other dtypes, stacks, packing and quantisation."""

from typing import NamedTuple

import ml_dtypes  # noqa: F401 (gives NumPy bfloat16)
import numpy as np

import pyblas
from tests.reference import FLOATS, exact, quantisation, quantised, saturated, whole
from tests.stress.calls import Call
from tests.stress.draws import below, chance, pick, ragged
from tests.stress.memory import any_strides


def _data(rng, shape, dtype):
    """Values whose products are exact, or else wrap."""
    return whole(rng, shape, "float32").astype(dtype) if "float" in dtype else whole(rng, shape, dtype)


def _sums(a, b, out):
    return exact(a, b) if a.itemsize == 1 or out.kind not in "iu" else a.astype(out) @ b.astype(out)


def _scaled(sums, alpha, beta, c):
    if c.itemsize == 1:
        return saturated(sums, alpha, beta, c)
    if c.dtype.kind in "iu":
        return (alpha * np.asarray(sums).astype("int64") + beta * c.astype("int64")).astype(c.dtype)
    wide = np.result_type(c.dtype, "float32")
    return np.asarray(alpha * sums.astype(wide) + beta * c.astype(wide)).astype(c.dtype)


def _call(rng, routine, arguments, results):
    """An input may repeat along an axis, with a stride of 0."""
    strides = {}
    for name, a in arguments.items():
        if isinstance(a, np.ndarray):
            strides[name] = tuple(s * bool(old) for s, old in zip(any_strides(rng, a), a.strides, strict=True))
    return Call(routine, arguments, strides, results)


def _factor(rng, shape, dtype):
    if chance(rng, 0.9):
        return _data(rng, shape, dtype)
    return np.broadcast_to(_data(rng, [pick(rng, 1, extent) for extent in shape], dtype), shape)


def _transposes(rng, **factors):
    flags = {"trans_" + name: chance(rng) for name in factors}
    return flags | {name: a.T if flags["trans_" + name] else a for name, a in factors.items()}


def packed_gemm(a, b, c, alpha, beta, trans_a, trans_b):
    return pyblas.gemm(a, pyblas.pack(b, trans_b), c, alpha, beta, trans_a)


def planned_gemm(a, b, c, alpha, beta, trans_a, trans_b):
    return pyblas.plan(a, b, c, trans_a, trans_b)(a, b, c, alpha, beta)


def packed_qgemm(a, b, trans_b, **others):
    return pyblas.qgemm(a, pyblas.pack(b, trans_b), **others)


def product(rng, routine, dtypes, m, n, k):
    columns = () if routine is pyblas.gemv else (n,)
    a, b = _factor(rng, (m, k), dtypes[0]), _factor(rng, (k, *columns), dtypes[1])
    c = _data(rng, (m, *columns), dtypes[2])
    alpha, beta = 2.0**-10 if c.itemsize == 1 else pick(rng, 1, 1, 0, 2), pick(rng, 0, 0, 1, 2)
    alpha = min(alpha, 1) if k > 16_000 else alpha  # or an int32 output is refused
    factors, result = {"alpha": alpha, "beta": beta}, _scaled(_sums(a, b, c.dtype), alpha, beta, c)
    if columns:
        return _call(rng, routine, _transposes(rng, a=a, b=b) | factors | {"c": c}, {"c": result})
    trans = chance(rng)
    return _call(rng, routine, {"a": a.T if trans else a, "x": b, "y": c, "trans": trans} | factors, {"y": result})


def _batches(rng, volume):
    """Two shapes of two axes that broadcast, and that keep the work within a few million operations."""
    most = max(min(int((4e6 / max(volume, 1)) ** 0.5), pick(rng, 3, 3, 60)), 1)
    shape = [ragged(rng, most) - chance(rng, 0.05) for _ in range(2)]
    return ([pick(rng, 1, extent, extent, extent) for extent in shape] for _ in range(2))


def stack(rng, routine, dtypes, m, n, k):
    first, second = _batches(rng, m * n * k + m * k + k * n + m * n)
    a, b = _factor(rng, (*first, m, k), dtypes[0]), _factor(rng, (*second, k, n), dtypes[1])
    sums = _sums(a, b, np.dtype(dtypes[2]))
    out = _data(rng, sums.shape, dtypes[2])
    return _call(rng, routine, {"a": a, "b": b, "out": out}, {"out": _scaled(sums, 1, 0, out)})


def dots(rng, routine, dtypes, m, n, k):
    x, y = _factor(rng, (m, k), dtypes[0]), _factor(rng, (pick(rng, 1, m), k), dtypes[1])
    conj, out = chance(rng), _data(rng, m, dtypes[2])
    sums = _sums((x.conj() if conj else x)[:, None], y[..., None], out.dtype)[:, 0, 0]
    return _call(rng, routine, {"x": x, "y": y, "out": out, "conj": conj}, {"out": _scaled(sums, 1, 0, out)})


def filling(rng, routine, dtypes, m, n, k):
    x, value = _data(rng, (m, n), dtypes[0]), below(rng, 99)
    return _call(rng, routine, {"x": x, "value": value}, {"x": np.full_like(x, value)})


def quantised_product(rng, routine, dtypes, m, n, k, per_line):
    a, b, c = _factor(rng, (m, k), dtypes[0]), _factor(rng, (k, n), dtypes[1]), _data(rng, (m, n), dtypes[2])
    given = quantisation(rng, a, b, dtypes[2], per_line)
    arguments = _transposes(rng, a=a, b=b) | given | {"c": c}
    return _call(rng, routine, arguments, {"c": quantised(a, b, dtypes[2], **given)})


class Product(NamedTuple):
    """One routine for the dtypes of two factors and an output."""

    routine: object
    dtypes: tuple
    pose: object
    options: tuple = ()
    level: int = 3

    def __str__(self):
        return "-".join([self.routine.__name__, *self.dtypes, *map(str, self.options)])

    def draw(self, rng, m, n, k):
        return self.pose(rng, self.routine, self.dtypes, m, n, k, *self.options)


PLAIN = [(dtype,) * 3 for dtype in FLOATS]
BYTES = [("int8", "int8", "int32"), ("uint8", "int8", "float32"), ("int8", "uint8", "int8")]
HALVES = [("float16",) * 3, ("bfloat16", "bfloat16", "float32")]
OTHERS = [("int32",) * 3, ("int64",) * 3, ("int16", "int16", "int32"), ("float32", "float64", "float64")]
QUANTISED = [("uint8", "int8", "float32"), ("int8", "int8", "int8")]

PRODUCTS = [
    *(Product(pyblas.gemm, dtypes, product) for dtypes in BYTES + HALVES + OTHERS),
    *(Product(pyblas.gemv, dtypes, product) for dtypes in BYTES + HALVES + OTHERS),
    *(Product(packed_gemm, dtypes, product) for dtypes in PLAIN + BYTES[:2] + HALVES[:1]),
    *(Product(pyblas.matmul, dtypes, stack) for dtypes in PLAIN + BYTES[:1] + HALVES[:1] + OTHERS[:1]),
    *(Product(pyblas.dot, dtypes, dots) for dtypes in PLAIN + BYTES[:1] + HALVES + OTHERS[:2]),
    *(Product(pyblas.fill, (dtype,), filling) for dtype in [*FLOATS, "int8", "float16"]),
    *(Product(pyblas.qgemm, dtypes, quantised_product, (each,)) for dtypes in QUANTISED for each in (False, True)),
    Product(packed_qgemm, QUANTISED[0], quantised_product, (True,)),
]
