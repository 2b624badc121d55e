"""Intel's tile instructions as its manual defines them, so that any AVX-512 machine can run the AMX kernel.

Importing this changes the code behind cached names, so it needs a cache of its own. There is one set of tiles.
"""

import numpy as np

import pyblas
from pyblas.core.dtypes import INT8, UINT8
from pyblas.cpu import amx
from pyblas.cpu.elements import load
from pyblas.cpu.target import TARGET
from pyblas.jit.function import jit, outlined
from pyblas.jit.system import address_of, c_function, ints

_memory = np.zeros((8, 16, 64), np.uint8)
_tiles, _copy, _set = address_of("emulated.tiles", _memory.ctypes.data), c_function("memcpy"), c_function("memset")


@outlined
def _move(source, source_stride, target, target_stride):
    for row in range(16):
        _copy(target + row * target_stride, source + row * source_stride, 64)


@outlined
def _dot(c, left, a, right, b):
    for i in range(16):
        for j in range(16):
            for p in range(64):
                ints(c)[16 * i + j] += load(left, a, 64 * i + p) * load(right, b, p // 4 * 64 + 4 * j + p % 4)


def _instruction(name, *tiles):
    c, a, b = (1024 * tile for tile in (*tiles, 0, 0, 0)[:3])
    if name.startswith("tdpb"):
        left, right = (INT8 if sign == "s" else UINT8 for sign in name[4:6])
        return jit(lambda: _dot(_tiles() + c, left, _tiles() + a, right, _tiles() + b))
    if name.startswith("tileloadd"):
        return jit(lambda address, stride: _move(address, stride, _tiles() + c, 64))
    return {
        "tilestored64": jit(lambda address, stride: _move(_tiles() + c, 64, address, stride)),
        "tilezero": jit(lambda: _set(_tiles() + c, 0, 1024)),
        "ldtilecfg": jit(lambda address: _set(_tiles(), 0, 8192)),
        "tilerelease": jit(lambda: _set(_tiles(), 1, 8192)),
    }[name]


amx.instruction = _instruction
object.__setattr__(TARGET, "for_bytes", ("amx",))
pyblas.set_num_threads(1)
