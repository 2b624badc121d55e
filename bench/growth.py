"""How time and memory grow from a usual size to ten times that size."""

import re
import time
import timeit
from pathlib import Path

from bench import scoreboard
from bench.calls import case

# Each routine's usual size, and the power of it that the arithmetic follows.
CALLS = {
    **dict.fromkeys(["gemm", "symm", "syrk", "trsm"], (700, 3)),
    **dict.fromkeys(["gemv", "symv", "trsv"], (2000, 2)),
    "sbmv": (200_000, 1),
    "axpy": (6_000_000, 1),
}


def _mebibytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _measure(stem, n):
    """The best time, and the most memory that the process has gained since the operands were made."""
    call = case(stem, n, k=5 if stem == "sbmv" else n, letter="d").ours
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    before = _mebibytes("VmRSS")
    seconds = min(timeit.repeat(call, number=1, repeat=2 if n > 5000 and CALLS[stem][1] == 3 else 8))
    return seconds, _mebibytes("VmHWM") - before


def run(options):
    scoreboard.describe_machine()
    for stem in filter(options.only.search, CALLS):
        n, power = CALLS[stem]
        case(stem, n, letter="d").check()
        time.sleep(0.2)  # for the threads of the peer to stop
        (small, _), (large, extra) = _measure(stem, n), _measure(stem, 10 * n)
        growth = large / small / 10**power
        print(f"d{stem} at {10 * n:10,}: {growth:.2f} times the time per operation, {extra:.0f} MiB more memory")
