"""Runs classes of cases on the CPU, and prints each one's geometric mean and its worst case."""

import random
from collections.abc import Callable
from contextlib import contextmanager
from statistics import geometric_mean
from typing import NamedTuple

from threadpoolctl import threadpool_info, threadpool_limits

import pyblas
from bench import limits, peers
from bench.timing import row, summary, time_all
from pyblas.cpu.target import TARGET
from pyblas.jit.machine import HOST

TOGETHER = 16  # cases that are in memory at once, and share each pause
FLOOR = 0.9


class Class(NamedTuple):
    draw: Callable  # from the name of an interface to a `Case`, or to None if it has no such routine
    target: float | None = None
    slowness: int = 1  # it gets so many times fewer cases


def describe_machine():
    libraries = [each for each in threadpool_info() if each["internal_api"] in ("openblas", "mkl")]
    names = {f"{each['internal_api']} {each['version']} ({each.get('architecture')})" for each in libraries}
    print(f"{HOST.cpu}, {TARGET.name} kernels, int8 by {TARGET.for_bytes[0]}; peers: {', '.join(sorted(names))}")


def thread_counts(options):
    return options.threads or sorted({1, pyblas.get_num_threads()})


@contextmanager
def limited(threads):
    """Limit every library, and give the pause that timing then needs. OpenMP's threads spin the longest."""
    before = pyblas.get_num_threads()
    pyblas.set_num_threads(threads)
    with threadpool_limits(threads):
        yield (0.25 if peers.wanted else 0.17) * (threads > 1)
    pyblas.set_num_threads(before)


def measure(makers, pause, verbose=False, together=TOGETHER):
    """Make, check and time cases, a few at once. Gives each one, less its arrays, with its times."""
    results = []
    for start in range(0, len(makers), together):
        cases = list(filter(None, (make() for make in makers[start : start + together])))
        for case in cases:
            case.check()
        for case, times in zip(cases, time_all(cases, pause), strict=True):
            case.ours = case.peer = case.expected = case.check = case.outputs = case.others = None
            results.append((case, times))
            if verbose:
                print(row(case, **times), flush=True)
    return results


def _report(name, target, results, machine):
    ratios = [times["peer"] / times["ours"] for _, times in results]
    line = summary(name, ratios) + f" {sum(ratio < FLOOR for ratio in ratios):2} of {len(ratios)} under {FLOOR}x"
    line += f"; target {target}x" if target else ""
    if shares := list(filter(None, (machine.share(case, times["ours"]) for case, times in results))):
        line += f"; {geometric_mean(shares):.0%} of the limit"
    for peer in peers.INSTALLED:
        if others := [times[peer] / times["ours"] for _, times in results if peer in times]:
            line += f"; {peer} {geometric_mean(others):.2f}x"
    print(line, flush=True)
    return geometric_mean(ratios)


def run(options, classes, means=()):
    """`means` pairs a title with the names of the classes whose mean it is."""
    describe_machine()
    seed = random.randrange(10**6) if options.seed is None else options.seed
    for threads in thread_counts(options):
        with limited(threads) as pause:
            machine, scores = limits.measure(threads), {}
            rates = f"{machine.flops / 1e9:.0f} GFLOP/s in float64, {machine.bandwidth / 1e9:.0f} GB/s"
            print(f"\n{threads} thread(s), seed {seed}, through {options.interface}; limits: {rates}")
            for name in filter(options.only.search, classes):
                random.seed(f"{seed} {name}")
                draw, target, slowness = classes[name]
                makers = [lambda draw=draw: draw(options.interface)] * max(options.cases // slowness, 1)
                if results := measure(makers, pause, options.verbose, max(TOGETHER // slowness, 1)):
                    scores[name] = _report(name, target, results, machine)
            for title, names in means:
                if scores.keys() >= set(names):
                    print(f"{title:32}{geometric_mean([scores[name] for name in names]):6.2f}x")
