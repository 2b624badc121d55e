"""The error of float32 products, beside cuBLAS's."""

import torch

import pyblas
from bench.gpu.timing import random, wide

N = 4096


def _powers(most, *shape):
    return torch.exp2(torch.randint(-most, most + 1, shape, device="cuda").float())


def report():
    a, b, inner = random(N, N, torch.float32), random(N, N, torch.float32), _powers(30, N)
    cases = {
        "normal": (a, b),
        "all positive": (a.abs(), b.abs()),
        "rows and columns by 2^+-50": (a * _powers(50, N, 1), b * _powers(50, N)),
        "elements by 2^+-30": (a * _powers(30, N, N), b * _powers(30, N, N)),
        "A D by inv(D) B, D of 2^+-30": (a * inner, b / inner[:, None]),
        "A subnormal": (a * 2.0**-100 * 2.0**-35, b * 2.0**100),
        "A by the identity": (a, torch.eye(N, device="cuda")),
    }
    print(f"the largest error over abs(A) @ abs(B), in units of 2^-24, at {N}:")
    for label, (x, y) in cases.items():
        exact, scale = wide(x) @ wide(y), wide(x).abs() @ wide(y).abs()
        ours, peer = (((c - exact).abs() / scale).nan_to_num(0).max() * 2**24 for c in (pyblas.gemm(x, y), x @ y))
        print(f"  {label:32}{ours:6.1f}  peer {peer:6.1f}")
