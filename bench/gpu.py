"""Products on a GPU beside cuBLAS, through PyTorch, with TF32 off. Times are from CUDA events."""

import itertools
import statistics
import timeit

import torch

import pyblas
from bench.timing import Case, duration, row


def _seconds(call):
    """The median time of a call, in batches that keep the GPU's queue full."""
    times = []
    for _ in range(5):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        call(), start.record()
        for _ in range(10):
            call()
        end.record(), end.synchronize()
        times.append(start.elapsed_time(end) / 1e4)
    return statistics.median(times)


def _random(rows, cols, dtype, trans=False):
    shape = (cols, rows) if trans else (rows, cols)
    if dtype == torch.int8:
        values = torch.randint(-128, 128, shape, dtype=dtype, device="cuda")
    else:
        values = torch.randn(shape, dtype=dtype, device="cuda")
    return values.T if trans else values


def _name(dtype):
    return str(dtype).removeprefix("torch.")


def gemm(dtype, n, trans):
    a, b = (_random(n, n, dtype, flag) for flag in trans)
    c, peer = torch.empty(n, n, dtype=torch.int32 if dtype == torch.int8 else dtype, device="cuda"), torch.mm
    wide = torch.complex128 if dtype.is_complex else torch.float64
    if dtype == torch.int8:
        peer = torch._int_mm
    label, work = f"gemm {_name(dtype)} {'NT'[trans[0]]}{'NT'[trans[1]]} {n}", (8 if dtype.is_complex else 2) * n**3
    return Case(label, lambda: pyblas.gemm(a, b, c), lambda: peer(a, b, out=c), work, lambda: a.to(wide) @ b.to(wide))


def gemv(dtype, n, trans):
    """cuBLAS has no int8 gemv. There the peer is float32 on as many bytes."""
    a, x = _random(n, n, dtype, trans), _random(1, n, dtype)[0]
    wide = torch.complex128 if dtype.is_complex else torch.float64
    u, v = (_random(n // 2, n // 2, torch.float32, trans), x[::2].float()) if dtype == torch.int8 else (a, x)
    y, label = pyblas.gemv(a, x), f"gemv {_name(dtype)} {'NT'[trans]} {n} (bytes)"
    return Case(label, lambda: pyblas.gemv(a, x, y), lambda: torch.mv(u, v), a.nbytes, lambda: a.to(wide) @ x.to(wide))


def dot(n):
    x, y = _random(2, n, torch.float64)
    return Case(f"dot float64 {n} (bytes)", lambda: pyblas.dot(x, y), lambda: torch.dot(x, y), 2 * x.nbytes)


def fill(n):
    x = _random(1, n, torch.float32)[0]
    return Case(f"fill float32 {n} (bytes)", lambda: pyblas.fill(x, 3), lambda: x.fill_(3), x.nbytes)


LAYOUTS = list(itertools.product([False, True], repeat=2))
WIDER = [torch.float64, torch.complex64, torch.complex128]
CLASSES = {
    "gemm, int8": [(gemm, torch.int8, n, trans) for n in (4096, 5008) for trans in LAYOUTS],
    "gemm, float32": [(gemm, torch.float32, n, trans) for n in (4096, 5004, 4095) for trans in LAYOUTS],
    "gemm, wider": [(gemm, dtype, 4096, LAYOUTS[0]) for dtype in WIDER],
    "gemv": [
        (gemv, dtype, n, t) for dtype in (torch.float32, *WIDER[:2]) for n in (16384, 12345) for t in (False, True)
    ],
    "gemv, int8": [(gemv, torch.int8, 32768, trans) for trans in (False, True)],
    "vectors": [(dot, 10**8), (fill, 4 * 10**8)],
}


def run(options):
    torch.backends.cuda.matmul.allow_tf32 = False
    print(f"{torch.cuda.get_device_name()}; peer: cuBLAS in PyTorch {torch.__version__}")
    for name in filter(options.only.search, CLASSES):
        for make, *arguments in CLASSES[name]:
            case = make(*arguments)
            case.check(lambda tensor: tensor.cpu().numpy())
            print(row(case, _seconds(case.ours), _seconds(case.peer)), flush=True)
    small = gemm(torch.float32, 32, LAYOUTS[0])
    ours, peer = (min(timeit.repeat(call, number=200)) / 200 for call in (small.ours, small.peer))
    print(f"host time of a small gemm: {duration(ours)}, peer {duration(peer)}")
