"""gemm and gemv. N is a row-major factor, and T a column-major one."""

import timeit

import torch

import pyblas
from bench.gpu.timing import name, random, wide
from bench.timing import Case, duration

LAYOUTS = ["NT", "NN", "TT", "TN"]
FLOATS = [torch.float32, torch.float64, torch.complex64, torch.complex128]
HALVES = [torch.float16, torch.bfloat16]


def _operands(dtype, m, n, k, layout):
    c = torch.empty(m, n, dtype=torch.int32 if dtype == torch.int8 else dtype, device="cuda")
    return random(m, k, dtype, layout[0] == "T"), random(k, n, dtype, layout[1] == "T"), c


def _case(label, a, b, c, peer, work):
    return Case(label, lambda: pyblas.gemm(a, b, c), peer, work, lambda: wide(a) @ wide(b))


def gemm(dtype, n, layout, transposing=False):
    """cuBLAS refuses int8 at odd sizes, so there it gets the next that it takes. It may be `transposing` first."""
    a, b, c = x, y, z = _operands(dtype, n, n, n, layout)
    if dtype == torch.int8 and n % 16:
        x, y, z = _operands(dtype, *[n + -n % 16] * 3, "NT")
    product = torch._int_mm if dtype == torch.int8 else torch.mm

    def peer():
        return product(x.contiguous(), y.T.contiguous().T, out=z) if transposing else product(x, y, out=z)

    return _case(f"gemm {name(dtype)} {layout} {n}", a, b, c, peer, (8 if dtype.is_complex else 2) * n**3)


def skinny(dtype, m, n, layout):
    """cuBLAS takes no int8 product of under 17 rows, so there it gets 32."""
    a, b, c = _operands(dtype, m, n, n, layout)
    x, z = (random(32, n, dtype), c.new_empty(32, n)) if dtype == torch.int8 else (a, c)
    product = torch._int_mm if dtype == torch.int8 else torch.mm
    return _case(f"gemm {name(dtype)} {layout} {m} x {n} (bytes)", a, b, c, lambda: product(x, b, out=z), b.nbytes)


def gemv(dtype, n, layout):
    """cuBLAS has no int8 gemv. There the peer is float32 on as many bytes."""
    a, x = random(n, n, dtype, layout == "T"), random(1, n, dtype)[0]
    u, v = (random(n // 2, n // 2, torch.float32, layout == "T"), x[::2].float()) if dtype == torch.int8 else (a, x)
    y, label = pyblas.gemv(a, x), f"gemv {name(dtype)} {layout} {n} (bytes)"
    return Case(label, lambda: pyblas.gemv(a, x, y), lambda: torch.mv(u, v), a.nbytes, lambda: wide(a) @ wide(x))


def classes(rng):
    def large():
        return [4096, rng.randrange(4112, 8192, 16), 8192]

    def out_of_cache(dtype):
        return 16 * int(rng.uniform(22_000, 32_000) / dtype.itemsize**0.5 / 16)

    int8, every = torch.int8, [torch.int8, *HALVES, *FLOATS]
    table = {
        f"large gemm, {name(dtype)}": [
            (gemm, dtype, n, layout)
            for n in large()
            for layout in (LAYOUTS if dtype.itemsize <= 4 else rng.sample(LAYOUTS, 1))
        ]
        for dtype in every[1:]
    }
    table["gemm at 2048, split"] = [(gemm, dtype, 2048, layout) for dtype in FLOATS[::2] for layout in LAYOUTS[:2]]
    table["int8, cuBLAS's layout"] = [(gemm, int8, n, "NT") for n in large() + large()[1:2]]
    table["int8, other layouts"] = [(gemm, int8, n, layout) for n in large() for layout in LAYOUTS[1:]]
    table["int8, against transposing"] = [(gemm, int8, n, layout, True) for n in large() for layout in LAYOUTS[1:]]
    table["odd sizes"] = [
        (gemm, dtype, n, layout)
        for dtype in (int8, torch.float16, torch.float32)
        for n, layout in [(4095, "NT"), (4095, "TN"), (rng.randrange(4097, 8192, 2), "NN")]
    ]
    for dtype in (int8, torch.bfloat16, *FLOATS):
        sizes = [256, *sorted(16 * round(2 ** rng.uniform(4, 7)) for _ in range(5)), 2048]
        table[f"middle gemm, {name(dtype)}"] = [(gemm, dtype, n, "NT" if dtype == int8 else "NN") for n in sizes]
    table["skinny gemm"] = [
        (skinny, dtype, m, out_of_cache(dtype), layout)
        for dtype in (int8, torch.bfloat16, *FLOATS)
        for m in (rng.randrange(2, 16), 16)
        for layout in LAYOUTS[:2]
    ]
    table["gemv"] = [(gemv, dtype, out_of_cache(dtype), layout) for dtype in every for layout in "NT"]
    return table


def report_host_time():
    import cupy  # only this needs it

    for module, a in (torch, random(32, 32, torch.float32)), (cupy, cupy.ones((32, 32), "f")):
        names = {"pyblas": pyblas, "module": module, "a": a, "c": a + 1}
        for call in "pyblas.gemm(a, a, c)", "pyblas.gemm(a, a)", "module.matmul(a, a)":
            seconds = min(timeit.repeat(call, number=200, globals=names)) / 200
            print(f"host time, {module.__name__:6}{call:22}{duration(seconds)}")
