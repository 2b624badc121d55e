"""cuBLAS itself, for what PyTorch lacks or calls in a slower way. It sees a row-major matrix transposed."""

import ctypes
from functools import cache

import numpy as np
import torch
from cuda.pathfinder import load_nvidia_dynamic_lib

LETTERS = {torch.float32: "S", torch.float64: "D", torch.complex64: "C", torch.complex128: "Z"}
LOWER, UPPER = NO_TRANS, TRANS = LEFT, RIGHT = NON_UNIT, UNIT = 0, 1
CONJ_TRANS = 2


@cache
def _library():
    library, handle = ctypes.CDLL(load_nvidia_dynamic_lib("cublas").abs_path), ctypes.c_void_p()
    library.cublasCreate_v2(ctypes.byref(handle))
    library.cublasSetPointerMode_v2(handle, 1)  # scalars are on the GPU, so that no call waits for it
    return library, handle


def bound(name, *args, result=None):
    """A call of `cublas<name>`. A tensor is passed by its address, and so is a NumPy scalar."""
    library, handle = _library()
    held = [torch.tensor(x, device="cuda") if isinstance(x, np.generic) else x for x in args]
    passed = [ctypes.c_void_p(x.data_ptr()) if isinstance(x, torch.Tensor) else x for x in held]
    function = getattr(library, f"cublas{name}")

    def call(held=held):
        if status := function(handle, *passed):
            raise RuntimeError(f"cublas{name} returned {status}")
        return result

    return call


def int8_gemm(a, b, c):
    int8, int32, compute_int32, any_algorithm = 3, 10, 72, -1
    flags, factors = [int(x.stride(1) != 1) for x in (b, a)], [(x, int8, max(x.stride())) for x in (b, a)]
    inputs = *flags, *c.shape[::-1], a.shape[1], np.int32(1), *factors[0], *factors[1], np.int32(0)
    return bound("GemmEx", *inputs, c, int32, c.stride(0), compute_int32, any_algorithm, result=c)
