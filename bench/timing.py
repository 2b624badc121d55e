"""Comparing calls fairly."""

import itertools
import statistics
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

BATCH = 0.001  # seconds of calls that are timed together
LONG = 0.02  # a call of so many seconds is timed once a round


@dataclass
class Case:
    """Two calls that give the same result, and the operations (or bytes) that each one does."""

    label: str
    ours: Callable
    peer: Callable
    work: float = 0
    expected: Callable | None = None  # if the peer's result is not the reference
    precision: np.dtype | None = None  # if the result is a Python scalar
    outputs: list = field(default_factory=list)  # arrays that both sides change in place
    others: dict = field(default_factory=dict)  # more peers, by name
    repeats: int = 1  # how many times `ours` does the peer's work
    traffic: int = 0  # the bytes that must be read or written
    scale: float = 1  # the usual size of the result. One that cancels to less keeps the error of that

    def _result(self, call, in_place=True):
        before = [array.copy("K") for array in self.outputs]
        result = call()
        result = np.array(self.outputs if self.outputs and in_place else result)
        for array, values in zip(self.outputs, before, strict=True):
            array[...] = values
        return result

    def check(self):
        result = self._result(self.ours)
        epsilon = 0 if result.dtype.kind in "iu" else np.finfo(self.precision or result.dtype).eps
        references = [self._result(self.expected, False) if self.expected else self._result(self.peer)]
        for expected in references + [self._result(call) for call in self.others.values() if not self.expected]:
            error = abs(result - expected.reshape(result.shape)).max()
            if not error <= 200 * epsilon * max(abs(expected).max(), self.scale):
                raise AssertionError(f"{self.label}: the result is wrong")


def _seconds(call):
    once = timeit.timeit(call, number=1)
    if once > LONG:
        return once
    number = max(1, int(BATCH / timeit.timeit(call, number=1)))
    return min(timeit.repeat(call, repeat=3, number=number)) / number


def _wake(calls, seconds):
    """Threads that have just woken may share a core until the scheduler spreads them."""
    end = time.perf_counter() + seconds
    for call in itertools.takewhile(lambda _: time.perf_counter() < end, itertools.cycle(calls)):
        call()


def time_all(cases, pause=0.0, rounds=3):
    """For each case, the seconds per call of "ours", "peer" and its others: the best of alternating rounds.

    The pause lets the last library's threads stop spinning.
    """
    sides = [{"ours": case.ours, "peer": case.peer} | case.others for case in cases]
    best = [dict.fromkeys(calls, np.inf) for calls in sides]
    for _ in range(rounds):
        for name in dict.fromkeys(name for calls in sides for name in calls):
            time.sleep(pause)
            _wake([calls[name] for calls in sides if name in calls], pause / 8)
            for case, calls, times in zip(cases, sides, best, strict=True):
                if name in calls:
                    times[name] = min(times[name], _seconds(calls[name]) / (case.repeats if name == "ours" else 1))
    return best


def duration(seconds):
    unit, scale = next(pair for pair in [("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)] if seconds >= pair[1])
    return f"{seconds / scale:6.1f} {unit:2}"


def row(case, ours, peer, **others):
    times = f"{duration(ours)}  peer {duration(peer)}"
    rate = f"{case.work / ours / 1e9:9.1f} G/s" if case.work else " " * 13
    more = "".join(f"  {name} {seconds / ours:.2f}x" for name, seconds in others.items())
    return f"  {case.label:44}{times} {rate} {peer / ours:6.2f}x{more}"


def summary(name, ratios):
    return f"{name:32}{statistics.geometric_mean(ratios):6.2f}x   (from {min(ratios):5.2f} to {max(ratios):5.2f})"
