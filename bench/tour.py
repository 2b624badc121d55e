"""A few checked products of each kind, beside SciPy."""

from bench import cpu
from bench.timing import row


def run(options):
    cpu.describe_machine()
    print("The first use of each dtype compiles its kernels, which takes several seconds.\n")
    cases = [
        *(lambda letter=letter: cpu.gemm(letter, 1500, 1500, 1500) for letter in cpu.DTYPES),
        lambda: cpu.int8_gemm(1500, 1500, 1500),
        lambda: cpu.gemm("d", 100, 100, 100),
        lambda: cpu.gemm("d", 8, 8, 8),
        lambda: cpu.gemm("d", 2000, 8, 2000),
        lambda: cpu.gemv("d", 1000, 1000),
        lambda: cpu.dot("d", 100),
    ]
    for make in cases:
        case = make()
        case.check()
        print(row(case, *case.time(pause=0.12)), flush=True)
    print("\nEvery result matched SciPy's. The ratio is SciPy's time over pyblas's; int8 is set against sgemm.")
