"""What pyblas found on this machine, and what it chose."""

import platform

import llvmlite
import numba
import numpy as np

from pyblas.arrays.threads import get_num_threads
from pyblas.core.dtypes import INT8, PRECISIONS
from pyblas.core.version import __version__
from pyblas.cpu.target import TARGET, gemm_scheme
from pyblas.jit.cache import FOLDER
from pyblas.jit.machine import HOST


def _gpus() -> str:
    try:
        from pyblas.cuda.toolchain import cuda  # host calls load no CUDA
    except ImportError:
        return "not looked for: that needs the `cuda` extra"
    if not cuda.is_available():
        return "none found"
    return ", ".join("{} (sm_{}{})".format(gpu.name, *gpu.compute_capability) for gpu in cuda.gpus)


def show_config() -> None:
    """Print the versions, the processor, the kernels chosen for it, the thread limit, the GPUs and the cache folder."""
    tools = ", ".join(f"{tool.__name__} {tool.__version__}" for tool in (np, numba, llvmlite))
    kernels = ", ".join(f"{dtype} {gemm_scheme(dtype, dtype).label}" for dtype in (*PRECISIONS.values(), INT8))
    facts = {
        "pyblas": f"{__version__}, on Python {platform.python_version()} with {tools}",
        "CPU": f"{HOST.cpu} ({HOST.triple}), L1 {HOST.l1 >> 10} KiB, L2 {HOST.l2 >> 10} KiB",
        "kernels": f"{TARGET.name}: {kernels}",
        "threads": get_num_threads(),
        "GPU": _gpus(),
        "cache": FOLDER,
    }
    for name, fact in facts.items():
        print(f"{name:9}{fact}")
