"""Numba's compiler lock, and what must wait while it is held: a fork, Ctrl-C, and the interpreter's exit."""

import atexit
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.compiler_lock import global_compiler_lock

# A child that is forked while another thread compiles would wait for that thread for ever.
os.register_at_fork(
    before=global_compiler_lock.acquire,
    after_in_parent=global_compiler_lock.release,
    after_in_child=global_compiler_lock.release,
)
_exiting = threading.Event()


@atexit.register
def _stop_compiling() -> None:
    """A daemon thread must not be inside LLVM when that is torn down."""
    _exiting.set()
    with global_compiler_lock:
        pass


def _on_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident


class _Postponed:
    """A signal handler that keeps signals for `handler` until they are delivered."""

    def __init__(self, handler: Callable[..., Any]) -> None:
        self.handler = handler
        self._waiting: list[tuple[Any, ...]] = []

    def __call__(self, *received: Any) -> None:
        self._waiting[:] = [received]

    def deliver(self) -> None:
        if self._waiting:
            self.handler(*self._waiting.pop())


@contextmanager
def _postponing_interrupts() -> Iterator[None]:
    handler = signal.getsignal(signal.SIGINT) if _on_main_thread() else None
    if isinstance(handler, _Postponed):
        handler.deliver()
    if isinstance(handler, _Postponed) or not callable(handler):
        yield
        return
    postponed = _Postponed(handler)
    signal.signal(signal.SIGINT, postponed)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        postponed.deliver()


@contextmanager
def compiling() -> Iterator[None]:
    """Hold the lock. Ctrl-C takes effect when that ends, or when a nested step begins.

    Numba reads its registries once. If it were interrupted there, it could never compile again in this process.
    """
    with _postponing_interrupts(), global_compiler_lock:
        if _exiting.is_set() and not _on_main_thread():
            raise SystemExit  # which ends a thread quietly
        yield
