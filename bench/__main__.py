"""Check each result, time it beside its peer, and print the ratios (the peer's time over ours)."""

import argparse
import os
import re

# Forced to an older processor's kernels, OpenBLAS would be an easy peer. It reads this when it loads.
os.environ.pop("OPENBLAS_CORETYPE", None)


def main() -> None:
    from bench import peers
    from bench.calls import INTERFACES

    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument(
        "suite",
        nargs="?",
        default="cpu",
        choices=["tour", "cpu", "products", "int8", "cliffs", "plots", "interfaces", "startup", "gpu"],
    )
    parser.add_argument("--only", default="", type=re.compile, help="a pattern that selects classes by name")
    parser.add_argument("--cases", default=32, type=int, help="sizes drawn per class; slow classes get fewer")
    parser.add_argument("--seed", type=int, help="repeat a run's sizes (the default is fresh ones)")
    parser.add_argument("--threads", type=int, nargs="+", help="the default is one, then all")
    parser.add_argument("--verbose", action="store_true", help="print every case")
    parser.add_argument("--interface", default="blas", choices=INTERFACES, help="how the scoreboard calls pyblas")
    parser.add_argument("--peers", nargs="*", default=peers.INSTALLED, choices=peers.INSTALLED, help="besides OpenBLAS")
    options = parser.parse_args()
    peers.wanted.update(options.peers)
    __import__(f"bench.{options.suite}", fromlist=["run"]).run(options)


main()
