"""A few checked products of each kind, beside SciPy."""

from functools import partial

from bench import cpu, peers, scoreboard
from bench.calls import case
from bench.operands import DTYPES


def run(options):
    peers.wanted.clear()
    scoreboard.describe_machine()
    print("The first use of each dtype compiles its kernels, which takes several seconds.\n")
    makers = [
        *(partial(case, "gemm", 1500, letter=letter) for letter in DTYPES),
        partial(cpu.int8_gemm, 1500, 1500, 1500),
        *(partial(case, "gemm", *shape, letter="d") for shape in [(100,), (8,), (2000, 8, 2000)]),
        partial(case, "gemv", 1000, letter="d"),
        partial(case, "dot", 100, letter="d"),
    ]
    for make in makers:
        scoreboard.measure([make], pause=0.17, verbose=True)
    print("\nEvery result matched SciPy's. The ratio is SciPy's time over pyblas's; int8 is set against sgemm.")
