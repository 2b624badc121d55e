"""What the kernel generator knows of an instruction set, and the tiles and blocks that follow."""

from dataclasses import dataclass

from pyblas.core.dtypes import INT32, DType, sum_type
from pyblas.jit.machine import HOST, Machine

CACHE_LINE = 64

# Packing widens 8-bit factors to int16, whatever their sign, and pairs them along k: one
# instruction then multiplies and adds two of them per int32 lane, with no saturation.
PAIRS = DType("int16")


@dataclass(frozen=True)
class Target:
    """An instruction set. The register tile is `rows` x `vectors` accumulators."""

    name: str
    vector_bytes: int
    rows: int
    vectors: int
    register: str | None = None  # how inline assembly asks for a vector register
    pair_dot: str | None = None  # the instruction, or LLVM's intrinsic, that multiplies int16 pairs
    free_masks: bool = False  # whether masked loads and stores cost no more than plain ones
    reads_float16: bool = False  # whether an instruction widens float16


def target_of(machine: Machine) -> Target:
    """A tile fills the registers, less one row of B and one or two for values of A."""
    if machine.has("avx512bw"):
        dot = "vpdpwssd" if machine.has("avx512vnni") else "llvm.x86.avx512.pmaddw.d.512"
        return Target("avx512", 64, 8, 3, "v", dot, free_masks=True, reads_float16=True)
    if machine.has("avx2") and machine.has("fma"):
        return Target("avx2", 32, 6, 2, "x", "llvm.x86.avx2.pmadd.wd", reads_float16=machine.has("f16c"))
    if machine.triple.startswith(("aarch64", "arm64")):
        return Target("neon", 16, 6, 4, "w", reads_float16=True)
    if machine.triple.startswith("x86_64"):
        return Target("plain", 16, 4, 2, "x", "llvm.x86.sse2.pmadd.wd")
    return Target("plain", 16, 4, 2)


TARGET = target_of(HOST)


@dataclass(frozen=True)
class Scheme:
    """How a micro-kernel multiplies: the types that it loads, and its tile of `rows` x `cols` sums."""

    a: DType
    b: DType
    rows: int
    vectors: int
    target: Target = TARGET

    @property
    def sum(self) -> DType:
        return INT32 if self.a == PAIRS else sum_type(self.a)

    @property
    def group(self) -> int:
        """The values of k in one step."""
        return 2 if self.a == PAIRS else 1

    @property
    def lanes(self) -> int:
        return self.target.vector_bytes // self.sum.itemsize

    @property
    def cols(self) -> int:
        return self.vectors * self.lanes

    @property
    def heights(self) -> range:
        """The tiles for the last rows. Real ones are even, which halves the code and wastes at most one row."""
        grain = 1 if self.sum.is_complex or self.rows % 2 else 2
        return range(grain, self.rows + 1, grain)

    @property
    def parts(self) -> int:
        """The registers per vector of sums: complex keeps re(a) * b and im(a) * b apart."""
        return 2 if self.sum.is_complex else 1


def packed_type(factor: DType) -> DType:
    return PAIRS if factor.is_8bit else factor.value


def gemm_scheme(packed: DType, target: Target = TARGET) -> Scheme:
    rows = target.rows // 2 if packed.is_complex else target.rows
    if packed == PAIRS and not target.pair_dot:
        rows = 4  # taking the pairs apart needs registers too
    return Scheme(packed, packed, rows, target.vectors, target)


def steps_per_block(scheme: Scheme) -> int:
    """kc, in steps. A panel of A stays in L1 while B streams past it, so it may take up to half."""
    return max(HOST.l1 // 2 // (scheme.rows * scheme.sum.itemsize) // 128, 1) * 128


# The block of B is read once per panel of A. It gets half of L2: A and C pass through the rest.
B_BLOCK_BYTES = min(HOST.l2 // 2, 768 << 10)  # on Emerald Rapids, more is slower on all cores
# The block of A is read once per block of B, from L3. The taller it is, the less often B is packed.
A_BLOCK_BYTES = 8 << 20
