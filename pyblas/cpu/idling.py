"""What a thread of the team does between jobs, and how it shares its core.

Waking a sleeper takes up to 200 microseconds, so an idle worker stays awake for a while, and offers its core to other
threads. But the workers of another BLAS spin for 100 ms after each call, and keep a core that they are offered for
milliseconds. A worker that meets those does better to sleep, since Linux lets it interrupt them when it wakes.
"""

import platform
import sys
import time

from llvmlite import ir
from numba import types

from pyblas.jit.function import Call, Context, jit, primitive
from pyblas.jit.machine import HOST
from pyblas.jit.system import c_function, call_c, spill, stack, words

SPINS = 1 << 8  # about 10 microseconds, before the first offer
# In nanoseconds: how long a worker stays awake, an offer that a busy thread has taken, and how long that is remembered.
AWAKE, TAKEN, MEMORY = 10_000_000, 200_000, 100_000_000
SLICE = 1_000_000  # a thread that asks for a shorter turn than the usual may interrupt one that did not

_CLOCK = time.CLOCK_MONOTONIC
_SET_ATTRIBUTES = {"x86_64": 314, "aarch64": 274}.get(platform.machine(), 0) * (sys.platform == "linux")
_ATTRIBUTE_BYTES, _RUNTIME = 48, 3  # of sched_setattr's record, and the word that holds the turn
_read_clock, _system_call, offer_core = map(c_function, ("clock_gettime", "syscall", "sched_yield"))


@primitive
def pause() -> Call:
    def emit(context: Context, builder: ir.IRBuilder) -> None:
        if "x86_64" in HOST.triple:
            call_c(builder, "llvm.x86.sse2.pause", returns=ir.VoidType())
        elif HOST.triple.startswith(("aarch64", "arm64")):
            builder.asm(ir.FunctionType(ir.VoidType(), []), "isb", "", [], side_effect=True)

    return Call(types.none, (), emit)


@jit
def _now() -> int:
    moment = stack(2)
    _read_clock(_CLOCK, moment)
    return words(moment)[0] * 1_000_000_000 + words(moment)[1]


@jit
def ask_for_short_turns() -> None:
    """For this thread alone, with its policy and priority as they are. Linux before 6.12 takes no notice."""
    record = spill((0, 0, 0, 0, 0, 0))
    if _SET_ATTRIBUTES and not _system_call(_SET_ATTRIBUTES + 1, 0, record, _ATTRIBUTE_BYTES, 0):
        words(record)[_RUNTIME] = SLICE
        _system_call(_SET_ATTRIBUTES, 0, record, 0, 0)


@jit
def stays_awake(turn: int, record: int) -> bool:
    """Wait a little, for the `turn`-th time since a job. `record` is three words that are this worker's, at first 0."""
    if turn < SPINS:
        pause()
        return True
    times, start = words(record), _now()  # when the offers began, when one was last taken, and when the one before was
    if turn == SPINS:
        times[0] = start
    if start - times[0] > AWAKE or (start - times[1] < MEMORY and times[1] - times[2] < 2 * MEMORY):
        return False
    offer_core()
    if _now() - start < TAKEN:
        return True
    times[1], times[2] = _now(), times[1]
    return False
