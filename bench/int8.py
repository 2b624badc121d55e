"""int8 products on the CPU, beside each library that is installed. One that gives a wrong sum is no peer."""

import ctypes
import ctypes.util
import random
from functools import partial
from importlib.util import find_spec

import numpy as np

import pyblas
from bench import cpu
from bench.cpu import size
from bench.products import integers
from bench.timing import Case

ROW_MAJOR, AS_IS, ONE_OFFSET = 101, 111, 173


def _torch(a, b, c):
    import torch

    torch.set_num_threads(pyblas.get_num_threads())
    x, y, out = map(torch.from_numpy, (a, b, c))
    return lambda: torch._int_mm(x, y, out=out).numpy()


def _onnx_runtime(a, b, c):
    import onnxruntime
    from onnx import TensorProto, helper

    kinds = {"a": TensorProto.INT8, "b": TensorProto.INT8, "c": TensorProto.INT32}
    *inputs, output = (helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items())
    graph = helper.make_graph([helper.make_node("MatMulInteger", ["a", "b"], ["c"])], "product", inputs, [output])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = pyblas.get_num_threads()
    session, given = onnxruntime.InferenceSession(model.SerializeToString(), options), {"a": a, "b": b.copy("C")}
    return lambda: session.run(None, given)[0]


def _mkl(a, b, c):
    """On copies that were widened beforehand: it has no exact product of two signed bytes."""
    x, y, offset = a.astype(np.int16), b.astype(np.int16, "C"), np.zeros(1, np.int32)
    (m, k), n, real, at = a.shape, b.shape[1], ctypes.c_float, lambda array: array.ctypes.data_as(ctypes.c_void_p)
    mkl = ctypes.CDLL(ctypes.util.find_library("mkl_rt"))
    mkl.MKL_Set_Num_Threads(pyblas.get_num_threads())
    first = ROW_MAJOR, AS_IS, AS_IS, ONE_OFFSET, m, n, k, real(1)
    call = partial(mkl.cblas_gemm_s16s16s32, *first, at(x), k, 0, at(y), n, 0, real(0), at(c), n, at(offset))
    return lambda: (call(), c)[1]


PEERS = [
    *[_torch] * bool(find_spec("torch")),
    *[_onnx_runtime] * bool(find_spec("onnxruntime") and find_spec("onnx")),
    *[_mkl] * bool(ctypes.util.find_library("mkl_rt")),
]


def against_the_fastest(m, n, k):
    a, b, c = integers((m, k)), integers((k, n)).copy(random.choice("CF")), np.empty((m, n), np.int32)
    exact, ours, label = a.astype(float) @ b.astype(float), partial(pyblas.gemm, a, b, c), f"{m} x {n} x {k}"
    calls = {peer.__name__[1:]: peer(a, b, c) for peer in PEERS}
    cases = [
        Case(f"{label}, {name}", ours, call, 2 * m * n * k, lambda: exact)
        for name, call in calls.items()
        if np.array_equal(call(), exact)
    ]
    return min(cases, key=lambda case: case.time(rounds=1)[1])


CLASSES = {
    "int8, square": lambda: against_the_fastest(*[size(1000, 2000)] * 3),
    "int8, any m": lambda: against_the_fastest(size(1, 2000), size(1000, 2500), size(1000, 2500)),
}


def run(options):
    if not PEERS:
        raise SystemExit("This needs PyTorch, or ONNX Runtime with onnx, or MKL.")
    cpu.run(options, CLASSES)
