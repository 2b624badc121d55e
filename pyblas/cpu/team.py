"""A team of native threads that is safe under fork, concurrent callers and nesting.

A job is a function that claims numbered tasks until none is left. Each member of its crew starts on
a range of its own, for the sake of its caches, and then helps with the others'. The caller is a
member too, and waits only for workers that have joined in: if none comes, it does everything. A
caller that finds the team taken works alone. So which thread runs a task is never known, and no
result may depend on it.
"""

import ctypes
import os
from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types

from pyblas.cpu.workspace import find_workspace
from pyblas.jit.function import Call, Context, Handle, jit, outlined, primitive
from pyblas.jit.library import exported
from pyblas.jit.machine import HOST
from pyblas.jit.system import (
    WORD_BYTES,
    address_of,
    atomic_add,
    atomic_load,
    atomic_swap,
    c_function,
    call_address,
    call_c,
    callback,
    iterator,
    loader,
    spill,
    stack,
    word,
    words,
)

MAX_THREADS = 1024
# A worker spins for some hundreds of microseconds before it sleeps: several times what waking it costs.
SPINS = 1 << 14

# The shared state, as byte offsets. Words that different threads write are two cache lines apart.
LINE = 128
LIMIT = 0  # the most threads that a call may use
TAKEN, CALLERS, WORKERS = LINE, LINE + 8, LINE + 16
TICKET, FUNCTION, ARGUMENTS, CREW_SIZE = range(2 * LINE, 2 * LINE + 32, 8)
DOOR = 3 * LINE  # 1 while a job may be joined, plus 2 for each worker inside
BEDS = 4 * LINE  # per member: whether it is asleep, and the lock that it sleeps on
RANGES = BEDS + MAX_THREADS * LINE  # per member: its next task, and the end of its range
STATE_BYTES = RANGES + MAX_THREADS * LINE

# A crew is each member's private record of its job, as word indices.
_RANGES, _SIZE, _CURRENT, _LEFT = range(4)


def _default_limit() -> int:
    for variable in ("PYBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        value = os.environ.get(variable, "").split(",")[0].strip()  # OpenMP allows a list
        if value.isdecimal() and int(value) > 0:
            return int(value)
    import joblib

    return int(joblib.cpu_count())


def _forget_workers() -> None:
    ctypes.memset(_address + TAKEN, 0, STATE_BYTES - TAKEN)


_libc = ctypes.CDLL(None)
_libc.aligned_alloc.restype = ctypes.c_void_p
_address = _libc.aligned_alloc(LINE, STATE_BYTES)  # never freed: workers outlive the interpreter
_forget_workers()
ctypes.c_ssize_t.from_address(_address + LIMIT).value = min(_default_limit(), MAX_THREADS)
os.register_at_fork(after_in_child=_forget_workers)

_state = address_of("pyblas.team", _address)
_create_thread, _yield = c_function("pthread_create", types.int32), c_function("sched_yield")
_new_lock, _free_lock, _acquire, _release = (
    c_function(f"PyThread_{verb}_lock") for verb in ("allocate", "free", "acquire", "release")
)


@primitive
def _pause() -> Call:
    def emit(context: Context, builder: ir.IRBuilder) -> None:
        if "x86_64" in HOST.triple:
            call_c(builder, "llvm.x86.sse2.pause", returns=ir.VoidType())
        elif HOST.triple.startswith(("aarch64", "arm64")):
            builder.asm(ir.FunctionType(ir.VoidType(), []), "isb", "", [], side_effect=True)

    return Call(types.none, (), emit)


@jit
def get_limit() -> int:
    return atomic_load(_state() + LIMIT)


@jit
def set_limit(threads: int) -> None:
    atomic_swap(_state() + LIMIT, threads)


@jit
def threads_for(work: float, per_thread: float) -> int:
    """The threads that `work` can keep busy, if less than `per_thread` is not worth handing over."""
    return max(1, int(min(work / per_thread, float(get_limit()))))


@outlined
def _claim(crew: int) -> int:
    """The number of a task that nobody else has, or -1 if there is none left."""
    record = words(crew)
    while record[_LEFT]:
        tasks = record[_RANGES] + record[_CURRENT] * LINE
        end = words(tasks)[1]
        if atomic_load(tasks) < end:
            task: int = atomic_add(tasks, 1)
            if task < end:
                return task
        record[_LEFT] -= 1
        record[_CURRENT] = record[_CURRENT] + 1 if record[_CURRENT] + 1 < record[_SIZE] else 0
    return -1


Tasks = Iterable[int]
_tasks = iterator(_claim)


@jit
def _take_part(function: int, arguments: int, ranges: int, size: int, member: int) -> None:
    call_address(function, spill((ranges, size, member, size)), arguments)


@jit
def _wake_followers(member: int, size: int) -> None:
    """Members wake each other in a tree, so that the caller pays for two at most."""
    for follower in range(2 * member + 1, min(2 * member + 3, size)):
        bed = _state() + BEDS + follower * LINE
        if atomic_load(bed) and atomic_swap(bed, 0):
            _release(words(bed)[1])


@jit
def _sleep(member: int, ticket: int) -> None:
    bed = _state() + BEDS + member * LINE
    atomic_swap(bed, 1)
    # A job may have come since the last look. If its caller saw the flag, take its wake-up call.
    if atomic_load(_state() + TICKET) == ticket or not atomic_swap(bed, 0):
        _acquire(words(bed)[1], 1)


@jit
def _join(member: int) -> None:
    state = _state()
    if atomic_load(state + DOOR) & 1 and find_workspace():
        if atomic_add(state + DOOR, 2) & 1:  # from here on the job cannot change
            size = atomic_load(state + CREW_SIZE)
            if member < size:
                function, arguments = atomic_load(state + FUNCTION), atomic_load(state + ARGUMENTS)
                _take_part(function, arguments, state + RANGES, size, member)
        atomic_add(state + DOOR, -2)


@jit
def _work(member: int) -> int:
    state, seen, idle = _state(), 0, 0
    while member:
        ticket = atomic_load(state + TICKET)
        if ticket != seen and member < atomic_load(state + CREW_SIZE):
            _wake_followers(member, atomic_load(state + CREW_SIZE))
            _join(member)
            idle = 0
        elif idle < SPINS:
            _pause()
            idle += 1
        else:
            _sleep(member, ticket)
        seen = ticket
    return 0


@jit
def _hire(size: int) -> int:
    """Start workers until a crew of `size` exists, and return the size that could be had."""
    workers = words(_state() + WORKERS)
    while workers[0] + 1 < size:
        member, lock = workers[0] + 1, _new_lock()
        if not lock:
            break
        _acquire(lock, 1)
        words(_state() + BEDS + member * LINE)[1] = lock
        if _create_thread(stack(1), 0, callback(_work), member):
            _free_lock(lock)
            break
        workers[0] = member
    return min(size, workers[0] + 1)


@jit
def _lead(function: int, arguments: int, tasks: int, size: int) -> None:
    state = _state()
    for member in range(size):
        share = words(state + RANGES + member * LINE)
        share[0], share[1] = tasks * member // size, tasks * (member + 1) // size
    job = words(state)
    job[FUNCTION // WORD_BYTES], job[ARGUMENTS // WORD_BYTES] = function, arguments
    atomic_swap(state + CREW_SIZE, size)
    atomic_add(state + DOOR, 1)
    atomic_add(state + TICKET, 1)
    _wake_followers(0, size)
    _take_part(function, arguments, state + RANGES, size, 0)
    atomic_add(state + DOOR, -1)
    waited = 0
    while atomic_load(state + DOOR):
        _pause()
        waited += 1
        if waited > SPINS // 16:  # the worker may be waiting for this very core
            _yield()


@exported
@jit
def _launch(function: int, arguments: int, tasks: int, threads: int) -> None:
    state, size = _state(), min(threads, tasks)
    counted = size > 1
    if counted:  # other callers are busy threads too
        size = min(size, get_limit() - atomic_add(state + CALLERS, 1))
    if size > 1 and not atomic_swap(state + TAKEN, 1):
        _lead(function, arguments, tasks, _hire(size))
        atomic_swap(state + TAKEN, 0)
    else:
        _take_part(function, arguments, spill((0, tasks)), 1, 0)
    if counted:
        atomic_add(state + CALLERS, -1)


@primitive
def _entry_point(job: Handle, arguments: types.Type) -> Call:
    run, read = job.function, loader(arguments)

    @jit
    def enter(crew: int, address: int) -> int:
        run(_tasks(crew), *read(address))
        return 0

    call = callback.resolve((enter._numba_type_,))  # type: ignore[attr-defined]
    return Call(word, (job, arguments), lambda context, builder, *_: call.emit(context, builder, None))


@jit
def run_job(job: Any, count: int, threads: int, arguments: tuple[Any, ...]) -> None:
    """Run `job(tasks, *arguments)` on up to `threads` threads, whose `tasks` share out range(count).

    A job must not fail. Its workers have a workspace; the caller must have made sure of its own.
    """
    _launch(_entry_point(job, arguments), spill(arguments), count, threads)
