"""gemm and gemv. N is a row-major factor, and T a column-major one."""

import timeit

import torch

import pyblas
from bench.gpu.cublas import int8_gemm
from bench.gpu.timing import name, random, wide
from bench.timing import Case, duration

LAYOUTS = ["NT", "NN", "TT", "TN"]
FLOATS = [torch.float32, torch.float64, torch.complex64, torch.complex128]
HALVES = [torch.float16, torch.bfloat16]


def _operands(dtype, m, n, k, layout):
    c = torch.empty(m, n, dtype=torch.int32 if dtype == torch.int8 else dtype, device="cuda")
    return random(m, k, dtype, layout[0] == "T"), random(k, n, dtype, layout[1] == "T"), c


def _peer(a, b, c):
    """`torch._int_mm` picks a slower kernel than cuBLAS does when it is called directly."""
    return int8_gemm(a, b, c) if a.dtype == torch.int8 else lambda: torch.mm(a, b, out=c)


def _case(label, a, b, c, peer, work):
    return Case(label, lambda: pyblas.gemm(a, b, c), peer, work, lambda: wide(a) @ wide(b))


def gemm(dtype, n, layout, transposing=False):
    """cuBLAS refuses int8 at odd sizes, so there it gets the next that it takes. It may be `transposing` first."""
    a, b, c = x, y, z = _operands(dtype, n, n, n, layout)
    if dtype == torch.int8 and n % 16:
        x, y, z = _operands(dtype, *[n + -n % 16] * 3, "NT")
    copies = [(torch.empty_like(u, memory_format=torch.contiguous_format), u) for u in (x, y.T) if transposing]
    copies = [(u, u) if u.is_contiguous() else (copy, u) for copy, u in copies]
    product = _peer(copies[0][0], copies[1][0].T, z) if transposing else _peer(x, y, z)

    def peer():
        for copy, u in copies:
            copy.copy_(u)
        return product()

    return _case(f"gemm {name(dtype)} {layout} {n}", a, b, c, peer, (8 if dtype.is_complex else 2) * n**3)


def forced(dtype, instruction, layout):
    """What cards without `wgmma` run."""
    a, b, c = _operands(dtype, 4096, 4096, 4096, layout)
    product, label = (
        pyblas.plan(a, b, c, tiling=pyblas.Tiling(instruction=instruction)),
        f"{instruction} {name(dtype)} {layout}",
    )
    return Case(label, lambda: product(a, b, c), _peer(a, b, c), 2 * 4096**3, lambda: wide(a) @ wide(b))


def skinny(dtype, m, n, layout):
    a, b, c = _operands(dtype, m, n, n, layout)
    return _case(f"gemm {name(dtype)} {layout} {m} x {n} (bytes)", a, b, c, _peer(a, b, c), b.nbytes)


def gemv(dtype, n, layout):
    """cuBLAS has no int8 gemv. There the peer is float32 on as many bytes."""
    a, x = random(n, n, dtype, layout == "T"), random(1, n, dtype)[0]
    u, v = (random(n // 2, n // 2, torch.float32, layout == "T"), x[::2].float()) if dtype == torch.int8 else (a, x)
    y, label = pyblas.gemv(a, x), f"gemv {name(dtype)} {layout} {n} (bytes)"
    return Case(label, lambda: pyblas.gemv(a, x, y), lambda: torch.mv(u, v), a.nbytes, lambda: wide(a) @ wide(x))


def batch(dtype, n):
    count = 2**26 // n**2
    a, b, c = (random(count, n * n, dtype).reshape(count, n, n) for _ in range(3))
    label = f"matmul {name(dtype)} {count} of {n} (bytes)"
    return Case(label, lambda: pyblas.matmul(a, b, c), lambda: torch.bmm(a, b, out=c), 3 * a.nbytes)


def quantised(n):
    """The peer's elementwise pass is one fused kernel, from CuPy."""
    import cupy  # few classes need it

    (a, b, sums), (rows, columns, bias) = _operands(torch.int8, n, n, n, "NT"), random(3, n, torch.float32).mul_(0.01)
    c, code = random(n, n, torch.int8), "y = min(max(rintf(__fmul_rn(__fmul_rn(r, s), x) + t), -128.f), 127.f)"
    finish = cupy.ElementwiseKernel("int32 x, float32 r, float32 s, float32 t", "int8 y", code)
    arrays = [cupy.asarray(x) for x in (sums, rows[:, None], columns, bias, c)]

    def peer():
        torch._int_mm(a, b, out=sums)
        finish(*arrays)
        return c

    return Case(f"qgemm to int8 {n}", lambda: pyblas.qgemm(a, b, c, rows, columns, bias=bias), peer, 2 * n**3)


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
    older = [(int8, "dp4a"), (torch.float32, "fma"), (int8, "mma"), (torch.bfloat16, "mma"), (torch.float32, "mma")]
    table["other instructions"] = [(forced, *each, layout) for each in older for layout in LAYOUTS]
    table["qgemm"] = [(quantised, n) for n in large()]
    table["batches of 4 to 8"] = [(batch, torch.float32, n) for n in (4, 5, 6, 7, 8)]
    table["batches of 16 to 64"] = [
        (batch, torch.float32, n) for n in (16, rng.randrange(17, 32), 32, rng.randrange(33, 64), 64)
    ]
    return table


def report_host_time():
    import cupy  # few classes need it

    for module, a in (torch, random(32, 32, torch.float32)), (cupy, cupy.ones((32, 32), "f")):
        names = {"pyblas": pyblas, "module": module, "a": a, "c": a + 1}
        for call in "pyblas.gemm(a, a, c)", "pyblas.gemm(a, a)", "module.matmul(a, a)":
            seconds = min(timeit.repeat(call, number=200, globals=names)) / 200
            print(f"host time, {module.__name__:6}{call:22}{duration(seconds)}")
