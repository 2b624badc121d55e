"""Operands on a GPU, and the GPU's time for a call."""

import statistics

import torch

from bench.timing import row


def random(rows, cols, dtype, trans=False):
    shape = (cols, rows) if trans else (rows, cols)
    if dtype == torch.int8:
        values = torch.randint(-128, 128, shape, dtype=dtype, device="cuda")
    else:
        values = torch.randn(shape, dtype=dtype, device="cuda")
    return values.T if trans else values


def name(dtype):
    return str(dtype).removeprefix("torch.")


def wide(x):
    return x.to(torch.complex128 if x.is_complex() else torch.float64)


def _seconds(call, count):
    """The calls are queued while the GPU sleeps, so that the host's time does not count."""
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    torch.cuda._sleep(count * 100_000)
    call(), start.record()
    for _ in range(count):
        call()
    end.record(), end.synchronize()
    return start.elapsed_time(end) / count / 1e3


def report(case):
    """Check a case, print its row and return its ratio: of medians over alternating rounds of about 5 ms."""
    expected = wide((case.expected or case.peer)()).clone()
    result = case.ours()
    roundings = 1 if result.dtype.itemsize == 2 else 200
    tolerance = roundings * torch.finfo(result.dtype).eps if result.is_floating_point() or result.is_complex() else 0
    if not (wide(result) - expected).abs().max() <= tolerance * expected.abs().max():
        raise AssertionError(f"{case.label}: the result is wrong")
    calls = case.ours, case.peer
    counts = [max(1, min(20, int(0.005 / _seconds(call, 1)))) for call in calls]
    rounds = [[_seconds(*side) for side in zip(calls, counts, strict=True)] for _ in range(5)]
    ours, peer = map(statistics.median, zip(*rounds, strict=True))
    print(row(case, ours, peer), flush=True)
    return peer / ours
