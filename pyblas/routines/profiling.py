"""A table of the calls that ran, and of how fast they were."""

import threading
from collections import defaultdict
from collections.abc import Callable
from math import prod
from typing import NamedTuple, Self

from pyblas.core.events import Work, listener
from pyblas.routines import tally

running: list["profile"] = []
_lock = threading.Lock()


class Row(NamedTuple):
    routine: str
    shape: tuple[int, ...]
    kernel: str
    calls: int
    seconds: float
    operations: float


class profile:
    """A context in which every call of a routine is timed, on any thread and from `@njit` code too.

    >>> with profile() as p:
    ...     _ = gemm(numpy.ones((2, 3)), numpy.ones((3, 4)))
    >>> p.table().split()[6:9]
    ['gemm', '2x4x3', 'float64']
    """

    def __init__(self) -> None:
        self._host: dict[tuple[str, Work], tuple[int, float]] = {}
        self._queued: list[tuple[str, Work, Callable[[], float]]] = []

    def __enter__(self) -> Self:
        address = tally.listener_address()
        with _lock:
            if self in running:
                raise ValueError("profile: it is already running")
            _collect()
            running.append(self)
            listener.value = address
        return self

    def __exit__(self, *_: object) -> None:
        with _lock:
            if running == [self]:
                listener.value = 0
            _collect()
            running.remove(self)

    def rows(self) -> list[Row]:
        """One row for each routine, shape and kernel, the most time first. It waits for a GPU's work to end."""
        with _lock:
            _collect()
            calls = [(*key, *totals) for key, totals in self._host.items()]
        calls += [(routine, work, 1, seconds()) for routine, work, seconds in self._queued]
        groups = defaultdict(list)
        for routine, (kernel, dtype, weight, shape), count, seconds in calls:
            operations = count * weight * prod(shape) * (4 if dtype.is_complex else 1)
            groups[routine, shape, f"{dtype.name} {kernel}".strip()].append((count, seconds, operations))
        rows = (Row(*key, *map(sum, zip(*parts, strict=True))) for key, parts in groups.items())
        return sorted(rows, key=lambda row: -row.seconds)

    def table(self) -> str:
        """The rows as text. A product's shape is m x n x k, after the count of a batch."""
        lines = [("routine", "shape", "kernel", "calls", "time", "GFLOP/s")]
        for routine, shape, kernel, calls, seconds, operations in self.rows():
            rate = f"{operations / seconds / 1e9:.1f}" if seconds else ""
            lines.append((routine, "x".join(map(str, shape)), kernel, str(calls), f"{seconds * 1e3:.3f} ms", rate))
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map("{:{}{}}".format, line, "<<<>>>", widths)) for line in lines)


def _collect() -> None:
    """Hand the host's totals to the profiles that are running."""
    for routine, work, calls, seconds in tally.take_totals():
        for each in running:
            before = each._host.get((routine, work), (0, 0.0))
            each._host[routine, work] = before[0] + calls, before[1] + seconds


def add_queued(routine: str, work: Work, seconds: Callable[[], float]) -> None:
    """Count a call that a GPU has yet to finish. `seconds()` waits for it, and is called only for a table."""
    for each in tuple(running):
        each._queued.append((routine, work, seconds))
