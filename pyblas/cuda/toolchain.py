"""From a Python function to a cubin, with or without a GPU. All work-arounds for numba-cuda are here."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import CellType, FunctionType, SimpleNamespace
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from numba import types

from pyblas.jit.function import Code, Jit
from pyblas.jit.lock import compiling

vars(np).setdefault("row_stack", np.vstack)  # NumPy 2.5 removed it, and numba-cuda 0.30 overloads it

_MISSING = (
    "GPU arrays need pyblas-numba's `cuda` extra, or `cuda12` with a CUDA 12 driver: `pip install '.[cuda]'`, "
    "on Python 3.14"
)

try:
    import numba_cuda
    from cuda.bindings import driver
    from cuda.pathfinder import find_nvidia_binary_utility
    from numba import cuda
    from numba.cuda.extending import intrinsic
except ImportError as error:
    raise ImportError(_MISSING) from error

__all__ = ["Binary", "Launch", "Target", "build", "cuda", "device_function", "driver", "for_kernels", "intrinsic"]

VERSION = numba_cuda.__version__
Capability = tuple[int, int]
AMPERE, HOPPER = (8, 0), (9, 0)
TENSOR_MAP_BYTES = 128
AWAIT_EARLIER = "griddepcontrol.wait; griddepcontrol.launch_dependents;"


class Target(NamedTuple):
    """Code that uses the instructions of one `generation`, assembled for a `chip` that may be newer."""

    generation: Capability
    chip: Capability

    @property
    def overlaps_launches(self) -> bool:
        """Whether a kernel is set up while the one before it runs, and then waits for it."""
        return self.generation >= HOPPER


class Launch(NamedTuple):
    """What a kernel's code must know of its launches."""

    threads: int = 256
    shared_bytes: int = 0
    resident: int = 1  # blocks that must fit in a multiprocessor, which limits the registers of a thread
    cluster: int = 1
    tensor_maps: int = 0  # they follow the other parameters
    waits_itself: bool = False  # whether it calls `await_earlier`, after what it can do without global memory


class Binary(NamedTuple):
    name: str
    ptx: str
    cubin: bytes
    registers: int
    stack_bytes: int  # spills, and arrays that did not fit in registers
    report: str


def device_function(function: Code) -> Code:
    return cuda.jit(device=True, forceinline=True)(function)


@cache
def for_kernels(function: Any) -> Code:
    """A `jit` function as a device function, along with those that it calls."""

    def converted(value: Any) -> Any:
        return for_kernels(value) if isinstance(value, Jit) else value

    python = function.python
    scope = {name: converted(value) for name, value in python.__globals__.items() if name in python.__code__.co_names}
    cells = tuple(CellType(converted(cell.cell_contents)) for cell in python.__closure__ or ())
    return device_function(FunctionType(python.__code__, python.__globals__ | scope, closure=cells))


def _completed(ptx: str, launch: Launch, target: Target) -> str:
    """PTX with what Numba cannot say: a struct passed by value, a cluster's size, and the wait of an early launch."""
    maps = f", .param .align 64 .b8 tensor_maps[{launch.tensor_maps * TENSOR_MAP_BYTES}]" * bool(launch.tensor_maps)
    cluster = f"\n.explicitcluster\n.reqnctapercluster {launch.cluster}, 1, 1" * (launch.cluster > 1)
    wait = f"\n{AWAIT_EARLIER}" * (target.overlaps_launches and not launch.waits_itself)
    return re.sub(r"(\.entry [^)]*)\)([^{]*\{)", lambda header: f"{header[1]}{maps}){cluster}{header[2]}{wait}", ptx)


def _assembled(ptx: str, command: list[str]) -> Binary:
    """The driver cannot read PTX that is newer than itself, but it runs any cubin of its major version."""
    with tempfile.TemporaryDirectory() as folder:
        source, cubin = Path(folder, "kernel.ptx"), Path(folder, "kernel.cubin")
        source.write_text(ptx)
        done = subprocess.run([*command, source, "-o", cubin], capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"ptxas failed: {done.stderr}")
        registers, stack = (int(re.findall(rf"(\d+) {unit}", done.stderr)[0]) for unit in ("registers", "bytes stack"))
        return Binary(re.findall(r"\.entry (\w+)", ptx)[0], ptx, cubin.read_bytes(), registers, stack, done.stderr)


@compiling()
def build(kernel: Code, args: Sequence[types.Type], launch: Launch, target: Target) -> Binary:
    if not (ptxas := find_nvidia_binary_utility("ptxas") or shutil.which("ptxas")):
        raise ImportError(f"ptxas is missing. {_MISSING}")
    suffix = "a" * (target.generation == target.chip == HOPPER)  # wgmma runs on no later chip
    cc, bounds = (*target.generation, *suffix), (launch.threads, launch.resident)
    # Device functions ignore `cc` and ask the current GPU, which may be another one or none.
    gpu = SimpleNamespace(compute_capability=target.generation)
    with mock.patch("numba.cuda.dispatcher.get_current_device", lambda: gpu):
        ptx, _ = cuda.compile(kernel, tuple(args), device=False, abi="numba", cc=cc, launch_bounds=bounds)
    ptx, command = _completed(ptx, launch, target), [ptxas, "-v", "-arch=sm_{}{}".format(*target.chip) + suffix]
    binary = _assembled(ptx, command)
    if not binary.stack_bytes:
        return binary
    # ptxas can forgo what takes extra registers. `setmaxnreg` counts on a block's having all that it may.
    frugal = _assembled(ptx, [*command, "--register-usage-level=0"])
    is_safe = frugal.registers == binary.registers or "setmaxnreg" not in ptx
    return frugal if is_safe and frugal.stack_bytes < binary.stack_bytes else binary
