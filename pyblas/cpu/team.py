"""A team of native threads that is safe under fork, concurrent callers and nesting.

A job is a function that claims numbered tasks until none is left. Each member of its crew has a range
of them, the same from call to call, so that its data stays in its caches. The caller is a member too.
It does the ranges of workers that have not come, and waits only for those that have. A caller that
finds the team taken works alone. So which thread runs a task is never known, and no result may depend
on it.

A line of cache takes 100 ns to pass between server cores, so no line is written by two workers, unless
they help with each other's ranges.
"""

import ctypes
import os
from collections.abc import Iterable
from typing import Any

from numba import types

from pyblas.cpu.idling import SPINS, ask_for_short_turns, offer_core, pause, stays_awake
from pyblas.cpu.workspace import find_workspace, workspace
from pyblas.jit.control import iterator
from pyblas.jit.function import Call, Handle, jit, outlined, primitive
from pyblas.jit.library import exported
from pyblas.jit.system import (
    address_of,
    atomic_add,
    atomic_load,
    atomic_max,
    atomic_swap,
    c_function,
    call_address,
    callback,
    loader,
    spill,
    stack,
    word,
    words,
)

MAX_THREADS = 1024
FEWEST_SHARES = 4  # a launch costs about the same for any crew, and so much work repays it

# The shared state, as byte offsets. Words that different threads write are two cache lines apart.
LINE = 128
LIMIT = 0  # the most threads that a call may use
TAKEN, CALLERS, WORKERS = LINE, LINE + 8, LINE + 16
JOB = 2 * LINE  # a ticket, then the function, its arguments, its count of tasks, and whether members help
BEDS = 3 * LINE  # per member: whether it is asleep, and the lock that it sleeps on
SEATS = BEDS + MAX_THREADS * LINE  # per member: a ticket, plus `INSIDE` or `DONE`
CLAIMS = SEATS + MAX_THREADS * LINE  # per member: a ticket, plus the claims on its range
STATE_BYTES = CLAIMS + MAX_THREADS * LINE

# A ticket is the crew's size, plus a multiple of SIZES. It exceeds every seat and claim of earlier jobs, so
# nobody has to clear those. A worker may enter only by being the first to raise its seat to the ticket.
SIZES = 2 * MAX_THREADS
INSIDE, DONE = 1, 2

# A crew is each member's private record of its job, as word indices. With no ticket, the member is alone.
_TICKET, _COUNT, _HELPS, _MEMBER, _TURN, _NEXT = range(6)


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
_create_thread = c_function("pthread_create", types.int32)
_new_lock, _free_lock, _acquire, _release = (
    c_function(f"PyThread_{verb}_lock") for verb in ("allocate", "free", "acquire", "release")
)


@jit
def get_limit() -> int:
    return atomic_load(_state() + LIMIT)


@jit
def set_limit(threads: int) -> None:
    atomic_swap(_state() + LIMIT, threads)


@jit
def threads_for(work: float, per_thread: float) -> int:
    """The threads that `work` can keep busy, if less than `per_thread` is not worth handing over."""
    return 1 if work < FEWEST_SHARES * per_thread else int(min(work / per_thread, float(get_limit())))


@jit
def _claim_from(owner: int, ticket: int, count: int) -> int:
    claims, size = _state() + CLAIMS + owner * LINE, ticket % SIZES
    start, stop, claimed = count * owner // size, count * (owner + 1) // size, atomic_load(claims) - ticket
    if start + max(claimed, 0) >= stop:
        return -1
    if claimed < 0:
        atomic_max(claims, ticket)
    task: int = start + atomic_add(claims, 1) - ticket
    return task if task < stop else -1


@outlined
def _claim(crew: int) -> int:
    """The number of a task that nobody else has, or -1 if there is none left for this member."""
    record = words(crew)
    ticket, count, helps, member = record[_TICKET], record[_COUNT], record[_HELPS], record[_MEMBER]
    if not ticket:
        record[_NEXT] += 1
        return record[_NEXT] - 1 if record[_NEXT] <= count else -1
    size = ticket % SIZES
    while record[_TURN] < (size if helps or not member else 1):
        owner = member + record[_TURN] - (size if member + record[_TURN] >= size else 0)
        if owner == member or helps or atomic_load(_state() + SEATS + owner * LINE) < ticket:
            task = _claim_from(owner, ticket, count)
            if task >= 0:
                return task
        record[_TURN] += 1
    return -1


Tasks = Iterable[int]
_tasks = iterator(_claim)


@jit
def _take_part(ticket: int, member: int) -> None:
    job = words(_state() + JOB)
    call_address(job[1], spill((ticket, job[3], job[4], member, 0, 0)), job[2])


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
    if atomic_load(_state() + JOB) == ticket or not atomic_swap(bed, 0):
        _acquire(words(bed)[1], 1)


@jit
def _work(member: int) -> int:
    seat, seen, idle, record = _state() + SEATS + member * LINE, 0, 0, spill((0, 0, 0))
    ask_for_short_turns()
    while member:
        ticket = atomic_load(_state() + JOB)
        if ticket != seen and member < ticket % SIZES:
            _wake_followers(member, ticket % SIZES)
            if find_workspace() and atomic_max(seat, ticket + INSIDE) < ticket:  # from here on the job cannot change
                _take_part(ticket, member)
                atomic_swap(seat, ticket + DONE)
            idle = 0
        elif stays_awake(idle, record):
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
def _lead(function: int, arguments: int, count: int, helps: bool, size: int) -> None:
    job = words(_state() + JOB)
    ticket = ((job[0] + job[3]) // SIZES + 2) * SIZES + size
    job[1], job[2], job[3], job[4] = function, arguments, count, helps
    atomic_swap(_state() + JOB, ticket)
    _wake_followers(0, size)
    _take_part(ticket, 0)
    for member in range(1, size):
        seat, waited = _state() + SEATS + member * LINE, 0
        if atomic_load(seat) > ticket or atomic_max(seat, ticket) > ticket:
            while atomic_load(seat) != ticket + DONE:
                pause()
                waited += 1
                if waited > 16 * SPINS:  # no sooner, since a core that a busy process takes is gone for milliseconds
                    offer_core()


@exported
@jit
def _launch(function: int, arguments: int, count: int, threads: int, helps: bool) -> None:
    state, size = _state(), min(threads, count)
    counted = size > 1
    if counted:  # other callers are busy threads too
        size = min(size, get_limit() - atomic_add(state + CALLERS, 1))
    if size > 1 and not atomic_swap(state + TAKEN, 1):
        _lead(function, arguments, count, helps, _hire(size))
        atomic_swap(state + TAKEN, 0)
    else:
        call_address(function, spill((0, count, 0, 0, 0, 0)), arguments)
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
def run_long_job(job: Any, count: int, threads: int, arguments: tuple[Any, ...], helps: bool) -> None:
    """`run_job`, but if it `helps`, members that finish early take tasks from the others.

    That evens out slow cores. It also moves data between caches, so it pays only where arithmetic is the cost.
    """
    workspace()  # here, where a failure can still be reported
    _launch(_entry_point(job, arguments), spill(arguments), count, threads, helps)


@jit
def run_job(job: Any, count: int, threads: int, arguments: tuple[Any, ...]) -> None:
    """Run `job(tasks, *arguments)` on up to `threads` threads, whose `tasks` share out range(count).

    A job must not fail. Every thread that runs it has a workspace.
    """
    run_long_job(job, count, threads, arguments, False)
