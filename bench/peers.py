"""The other libraries that are installed: MKL for every routine, PyTorch and ONNX Runtime for plain products."""

import ctypes
import ctypes.util
from functools import partial
from importlib.util import find_spec

import numpy as np

import pyblas

HAS_TORCH, HAS_ONNX = bool(find_spec("torch")), bool(find_spec("onnxruntime") and find_spec("onnx"))
MKL = (path := ctypes.util.find_library("mkl_rt")) and ctypes.CDLL(path)
wanted = set()  # the names of those that a run shows


def _pointer(array):
    return array.ctypes.data_as(ctypes.c_void_p)


def mkl_routine(name, routine, arguments):
    """MKL's twin of a routine of `pyblas.cblas`. ctypes adds about 0.1 microseconds per argument."""
    dtype, values = np.dtype(routine.kinds[0].dtype.name), []
    real = np.ctypeslib.as_ctypes_type(np.finfo(dtype).dtype)
    for kind, value in zip(routine.kinds, arguments, strict=False):
        if isinstance(value, np.ndarray):
            values.append(_pointer(value))
        elif isinstance(value, float):
            is_real = dtype.kind == "f" or (name[1:], kind.name) in _REAL_SCALARS or name.endswith("rot")
            values.append(real(value) if is_real else _pointer(np.array(value, dtype)))
        elif not kind.name.startswith("off"):
            values.append(value)
    if name[1:] in ("dotc", "dotu"):
        return partial(MKL[f"cblas_{name}_sub"], *values, _pointer(np.zeros((), dtype)))
    return partial(MKL[f"cblas_{name}"], *values)


_REAL_SCALARS = {("her", "alpha"), ("hpr", "alpha"), ("herk", "alpha"), ("herk", "beta"), ("her2k", "beta")}


def of_cblas(name, routine, arguments):
    return {"MKL": mkl_routine(name, routine, arguments)} if "MKL" in wanted else {}


def torch_product(a, b, c):
    import torch

    torch.set_num_threads(pyblas.get_num_threads())
    x, y, out = map(torch.from_numpy, (a, b, c))
    multiply = torch._int_mm if a.dtype == np.int8 else torch.matmul
    return lambda: (multiply(x, y, out=out), c)[1]


def onnx_product(a, b, c):
    import onnxruntime
    from onnx import helper

    arrays = {"a": a.copy("C"), "b": b.copy("C"), "c": c}
    kinds = {name: helper.np_dtype_to_tensor_dtype(array.dtype) for name, array in arrays.items()}
    *inputs, output = (helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items())
    node = helper.make_node("MatMulInteger" if a.dtype == np.int8 else "MatMul", ["a", "b"], ["c"])
    graph = helper.make_graph([node], "product", inputs, [output])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = pyblas.get_num_threads()
    session, given = onnxruntime.InferenceSession(model.SerializeToString(), options), {key: arrays[key] for key in "ab"}
    return lambda: session.run(None, given)[0]


def mkl_int8_product(a, b, c):
    """On copies that were widened beforehand: it has no exact product of two signed bytes."""
    x, y, offset = a.astype(np.int16), b.astype(np.int16, "C"), np.zeros(1, np.int32)
    (m, k), n, real, row_major, as_is, one_offset = a.shape, b.shape[1], ctypes.c_float, 101, 111, 173
    factors = real(1), _pointer(x), k, 0, _pointer(y), n, 0, real(0), _pointer(c), n, _pointer(offset)
    call = partial(MKL.cblas_gemm_s16s16s32, row_major, as_is, as_is, one_offset, m, n, k, *factors)
    return lambda: (call(), c)[1]


INSTALLED = [name for name, found in {"MKL": MKL, "PyTorch": HAS_TORCH, "ONNX": HAS_ONNX}.items() if found]


def of_product(a, b, c):
    """Calls that give a @ b. ONNX Runtime has no complex type."""
    makers = {"PyTorch": torch_product}
    makers |= {"ONNX": onnx_product} if a.dtype.kind != "c" else {}
    makers |= {"MKL": mkl_int8_product} if a.dtype == np.int8 else {}
    return {name: make(a, b, c) for name, make in makers.items() if name in wanted}
