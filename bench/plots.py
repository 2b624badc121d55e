"""Speed against size, beside each peer. Writes the figures of the performance page."""

import random
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib import pyplot, ticker

from bench import scoreboard
from bench.calls import case
from pyblas.jit.machine import HOST

FOLDER = Path(__file__).parents[1] / "docs" / "plots"
# Each routine's range of sizes, and its unit.
PANELS = {
    **dict.fromkeys(["gemm", "syrk", "trsm"], (4, 2000, "GFLOP/s")),
    **dict.fromkeys(["gemv", "symv"], (8, 6000, "GB/s")),
    "axpy": (8, 20_000_000, "GB/s"),
}
POINTS = 16
FLAGS = {"side": 0, "lower": 0, "trans": 0, "trans_a": 0, "trans_b": 0, "diag": 0, "beta": 0.0}
NAMES = {"ours": "pyblas", "peer": "OpenBLAS"}


def _amount(stem, n, each):
    return each.work or {"symv": 4 * n * n, "axpy": 24 * n}.get(stem, each.traffic)


def _draw(axes, stem, pause):
    low, high, unit = PANELS[stem]
    sizes = [round(n * random.uniform(1, 1.1)) for n in np.geomspace(low, high, POINTS)]
    results = scoreboard.measure([partial(case, stem, n, letter="d", **FLAGS) for n in sizes], pause)
    for side in results[0][1]:
        rates = [_amount(stem, n, each) / times[side] / 1e9 for n, (each, times) in zip(sizes, results, strict=True)]
        axes.loglog(sizes, rates, ".-", label=NAMES.get(side, side), zorder=3 if side == "ours" else 2)
    axes.set(title=f"d{stem}", xlabel="n", ylabel=unit)
    axes.yaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    axes.yaxis.set_minor_formatter(ticker.NullFormatter())
    axes.grid(alpha=0.3)


def run(options):
    scoreboard.describe_machine()
    random.seed(options.seed)
    FOLDER.mkdir(exist_ok=True)
    for threads in scoreboard.thread_counts(options):
        figure, panels = pyplot.subplots(2, 3, figsize=(11, 6), layout="constrained")
        with scoreboard.limited(threads) as pause:
            for axes, stem in zip(panels.flat, PANELS, strict=True):
                _draw(axes, stem, pause)
        panels[0, 0].legend()
        figure.suptitle(f"{HOST.cpu}, {threads} thread{'s' * (threads > 1)}, called from Python")
        figure.savefig(path := FOLDER / f"cpu-{threads}.png", dpi=90)
        print(path)
