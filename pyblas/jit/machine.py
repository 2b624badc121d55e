"""The processor that code is compiled for."""

import ctypes
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import llvmlite.binding as llvm
from numba.core import config
from numba.core.codegen import get_host_cpu_features


@dataclass(frozen=True)
class Machine:
    """An LLVM target, and the bytes of one core's data caches."""

    triple: str
    cpu: str
    features: str
    l1: int = 32 << 10
    l2: int = 512 << 10

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")

    def target_machine(self) -> llvm.TargetMachine:
        # LLVM's own vectors would be half as wide on Intel, to spare the clock. Beside our kernels that gains nothing.
        features = self.features + ",-prefer-256-bit" * self.has("avx512bw")
        # The large code model reaches any symbol from wherever the JIT places an object.
        return llvm.Target.from_triple(self.triple).create_target_machine(
            cpu=self.cpu, features=features, opt=3, reloc="static", codemodel="large", jit=True
        )


def _cache_sizes() -> dict[str, int]:
    sizes = {}
    for cache in Path("/sys/devices/system/cpu/cpu0/cache").glob("index[02]"):
        with suppress(OSError):  # some virtual machines list caches without their sizes
            kibibytes = int((cache / "size").read_text().rstrip("K\n"))
            sizes["l1" if cache.name == "index0" else "l2"] = kibibytes << 10
    return sizes


def _permitted(features: str) -> str:
    """`features`, less AMX unless Linux grants this process the room to save its tiles."""
    arch_prctl, request_permission, tile_data = 158, 0x1023, 18
    if "+amx-tile" in features and sys.platform == "linux":
        if ctypes.CDLL(None).syscall(*map(ctypes.c_long, (arch_prctl, request_permission, tile_data))) == 0:
            return features
    return features.replace("+amx-", "-amx-")


HOST = Machine(
    llvm.get_process_triple(),
    config.CPU_NAME or llvm.get_host_cpu_name(),
    _permitted(get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES),
    **_cache_sizes(),
)
