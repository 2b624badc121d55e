"""Every routine through each interface, small and large, beside SciPy's."""

import itertools
import random
from functools import partial

from bench import cpu, scoreboard
from bench.calls import INTERFACES, case
from bench.timing import summary

STEMS = ["gemm", "gemv", *cpu.LEVEL_1, *cpu.LEVEL_2, *cpu.BANDED, *cpu.PACKED, *cpu.LEVEL_3]


def run(options):
    scoreboard.describe_machine()
    with scoreboard.limited(options.threads[0] if options.threads else 1) as pause:
        for n, interface in itertools.product([12, 500], INTERFACES):
            random.seed(f"{options.seed} {n}")
            makers = [partial(case, stem, n, interface=interface) for stem in STEMS]
            results = scoreboard.measure(makers, pause, options.verbose)
            print(summary(f"{interface}, n = {n}", [times["peer"] / times["ours"] for _, times in results]), flush=True)
