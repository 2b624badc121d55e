"""From a Python function to a cubin, with or without a GPU. All work-arounds for numba-cuda are here."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from pyblas.jit.function import Code

vars(np).setdefault("row_stack", np.vstack)  # NumPy 2.5 removed it, and numba-cuda 0.30 overloads it

try:
    import numba_cuda
    from cuda.bindings import driver
    from cuda.pathfinder import find_nvidia_binary_utility
    from numba import cuda
    from numba.cuda.extending import intrinsic
except ImportError as error:
    raise ImportError("GPU arrays need pyblas-numba's `cuda` extra (`cuda12` with a CUDA 12 driver)") from error

__all__ = ["VERSION", "Binary", "Capability", "build", "cuda", "device_function", "driver", "intrinsic"]

VERSION = numba_cuda.__version__
Capability = tuple[int, int]


class Binary(NamedTuple):
    name: str
    ptx: str
    cubin: bytes
    registers: int
    stack_bytes: int  # spills, and arrays that did not fit in registers


def device_function(function: Code) -> Code:
    return cuda.jit(device=True, forceinline=True)(function)


@global_compiler_lock
def build(kernel: Code, args: Sequence[types.Type], bounds: tuple[int, int], capability: Capability) -> Binary:
    """`bounds` are the threads of a block, and the blocks that must fit in a multiprocessor."""
    # Device functions ignore `cc` and ask the current GPU, which may be another one or none.
    target = SimpleNamespace(compute_capability=capability)
    with mock.patch("numba.cuda.dispatcher.get_current_device", lambda: target):
        ptx, _ = cuda.compile(kernel, tuple(args), device=False, abi="numba", cc=capability, launch_bounds=bounds)
    # The driver cannot read PTX that is newer than itself, but it runs any cubin of its major version.
    with tempfile.TemporaryDirectory() as folder:
        source, cubin = Path(folder, "kernel.ptx"), Path(folder, "kernel.cubin")
        source.write_text(ptx)
        command = [find_nvidia_binary_utility("ptxas") or "ptxas", "-v", "-arch=sm_{}{}".format(*capability)]
        done = subprocess.run([*command, source, "-o", cubin], capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"ptxas failed: {done.stderr}")
        registers, stack = (int(re.findall(rf"(\d+) {unit}", done.stderr)[0]) for unit in ("registers", "bytes stack"))
        return Binary(re.findall(r"\.entry (\w+)", ptx)[0], ptx, cubin.read_bytes(), registers, stack)
