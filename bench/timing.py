"""Comparing two calls fairly."""

import statistics
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass
class Case:
    """Two calls that give the same result, and the operations (or bytes) that each one does."""

    label: str
    ours: Callable
    peer: Callable
    work: float
    expected: Callable | None = None  # if the peer's result is not the reference
    precision: type | None = None  # if the result is a Python scalar

    def check(self, to_host=np.asarray):
        result = np.array(to_host(self.ours()))
        expected = np.asarray(to_host((self.expected or self.peer)())).reshape(result.shape)
        tolerance = (
            0
            if result.dtype.kind == "i"
            else 200 * np.finfo(self.precision or result.dtype).eps * max(abs(expected).max(), 1)
        )
        if not abs(result - expected).max() <= tolerance:
            raise AssertionError(f"{self.label}: the result is wrong")

    def time(self, pause=0.0, rounds=3):
        """Seconds per call for us and for the peer: the best batch of each, in alternating rounds.

        The pause lets the other library's threads stop spinning.
        """
        timers = [timeit.Timer(call) for call in (self.ours, self.peer)]
        number = max(1, int(0.003 / min(timers[0].timeit(1) for _ in range(2))))
        best = [np.inf, np.inf]
        for _ in range(rounds):
            for side, timer in enumerate(timers):
                time.sleep(pause)
                best[side] = min(best[side], *(seconds / number for seconds in timer.repeat(3, number)))
        return best


def duration(seconds):
    unit, scale = next(pair for pair in [("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)] if seconds >= pair[1])
    return f"{seconds / scale:6.1f} {unit:2}"


def row(case, ours, peer):
    times = f"{duration(ours)}  peer {duration(peer)}"
    rate = f"{case.work / ours / 1e9:9.1f} G/s" if case.work else ""
    return f"  {case.label:44}{times} {rate} {peer / ours:6.2f}x"


def summary(name, ratios):
    return f"{name:32}{statistics.geometric_mean(ratios):6.2f}x   (from {min(ratios):.2f} to {max(ratios):.2f})"
