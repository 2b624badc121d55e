"""What the kernel generator knows of an instruction set, and the tiles and blocks that follow."""

from dataclasses import dataclass, replace

from pyblas.core.dtypes import INT8, UINT8, DType, factor_types, sum_type
from pyblas.jit.constants import Constant
from pyblas.jit.machine import HOST, Machine

CACHE_LINE = 64
STREAMS = 16  # runs of memory that are read at once: as many as hardware prefetchers follow
INT16 = DType("int16")

# The instructions, by the values of k that each adds to one sum at a time.
GROUPS = {
    "fma": 1,  # a multiplication and an addition, fused where the processor can
    "madd": 2,  # int16 pairs. The 8-bit vpmaddubsw saturates, and so cannot be exact
    "vnni": 4,  # unsigned bytes by signed ones
    "dot": 4,  # NEON's: bytes by bytes of the same sign
    "amx": 4,  # bytes of any signs, in tiles of 16 rows of 64
}
AMX_ROWS, AMX_DEPTH = 16, 64


@dataclass(frozen=True)
class Target:
    """An instruction set. The register tile is `rows` x `vectors` accumulators."""

    name: str
    vector_bytes: int
    rows: int
    vectors: int
    register: str | None = None  # how inline assembly asks for a vector register
    for_bytes: tuple[str, ...] = ("madd",)  # the instructions for 8-bit factors, the fastest first
    has_pmaddwd: bool = False
    free_masks: bool = False  # whether masked loads and stores cost no more than plain ones
    reads_float16: bool = False  # whether an instruction widens float16

    @property
    def accumulators(self) -> int:
        """The registers that a kernel of any shape can give to its sums."""
        return self.rows * self.vectors


def target_of(machine: Machine) -> Target:
    """A tile fills the registers, less one row of B and one or two for values of A."""

    def offered(**features: str) -> tuple[str, ...]:
        return (*(name for name, feature in features.items() if machine.has(feature)), "madd")

    if machine.has("avx512bw"):
        for_bytes = offered(amx="amx-int8", vnni="avx512vnni")
        return Target("avx512", 64, 8, 3, "v", for_bytes, has_pmaddwd=True, free_masks=True, reads_float16=True)
    if machine.has("avx2") and machine.has("fma"):
        return Target("avx2", 32, 6, 2, "x", offered(vnni="avxvnni"), True, reads_float16=machine.has("f16c"))
    if machine.triple.startswith(("aarch64", "arm64")):
        return Target("neon", 16, 6, 4, "w", offered(dot="dotprod"), reads_float16=True)
    if machine.triple.startswith("x86_64"):
        return Target("plain", 16, 4, 2, "x", has_pmaddwd=True)
    return Target("plain", 16, 4, 2)


TARGET = target_of(HOST)


@dataclass(frozen=True)
class Layout(Constant):
    """A packed factor: panels of `width` lines (rows of A, or columns of B), step by step along k.

    In a step, each line has a word of `group` values. A panel may follow a header, which holds the
    sum of each line as an int32.
    """

    dtype: DType
    width: int
    group: int
    lanes: int  # the words that packing moves at once
    has_header: bool = False

    @property
    def word(self) -> int:
        return self.group * self.dtype.itemsize

    @property
    def multiple(self) -> int:
        """A line has room for a multiple of this many values: whole squares for packing, or AMX tiles."""
        return AMX_DEPTH if self.group > 1 else 8

    @property
    def header(self) -> int:
        """Its bytes per line."""
        return 4 * self.has_header


@dataclass(frozen=True)
class Scheme(Constant):
    """How a micro-kernel multiplies: the types that it loads, and its tile of `rows` x `cols` sums."""

    a: DType
    b: DType
    rows: int
    vectors: int
    target: Target = TARGET
    instruction: str = "fma"
    is_doubled: bool = False  # whether odd steps have sums of their own, since one tile is too few to hide latency
    streams: int = 0  # if B comes straight from memory: the steps in a block of k, while which the next is fetched

    def __repr__(self) -> str:
        shape = (
            f"{self.rows}x{self.vectors}x{self.lanes}"
            + " doubled" * self.is_doubled
            + f" {self.streams} streams" * (self.streams > 0)
        )
        return f"{self.a} by {self.b}, {shape}, {self.target.name} {self.instruction}"

    @property
    def label(self) -> str:
        """For a profile."""
        return f"{self.instruction} {self.rows}x{self.cols}"

    @property
    def group(self) -> int:
        return GROUPS[self.instruction]

    @property
    def sum(self) -> DType:
        return sum_type(self.a if self.group == 1 else INT8)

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
        return self.sum.parts

    @property
    def products(self) -> int:
        """The products of elements that one vector multiply-add is worth."""
        return self.lanes * self.group // self.parts

    @property
    def widths(self) -> list["Scheme"]:
        """This tile and its narrower kin. A masked access costs as much as a whole one, so some have short vectors."""
        short = (replace(self.target, vector_bytes=size) for size in (16, 32) if size < self.target.vector_bytes)
        return [
            *(replace(self, vectors=1, target=target) for target in short),
            *(replace(self, vectors=vectors) for vectors in range(1, self.vectors + 1)),
        ]

    @property
    def narrow(self) -> "Scheme":
        """The tile for an output that fills half a vector at most."""
        target = replace(self.target, vector_bytes=max(self.target.vector_bytes // 2, 16))
        return replace(self, vectors=1, target=target, is_doubled=True)

    @property
    def streamed(self) -> "Scheme":
        return replace(self, streams=STREAMS)

    @property
    def left(self) -> Layout:
        return Layout(self.a, self.rows, AMX_DEPTH if self.instruction == "amx" else self.group, self.lanes)

    @property
    def right(self) -> Layout:
        return Layout(self.b, self.cols, self.group, self.lanes, has_header=self.group > 1 and self.b.is_8bit)


def gemm_scheme(a: DType, b: DType, target: Target = TARGET, instruction: str | None = None) -> Scheme:
    """The scheme for factors of these types.

    Packing widens a factor to what the instruction takes, but a b that is packed ahead stays narrow,
    since reading it is then the whole cost. Where the instruction wants other signs, A is the one to
    change: packing shifts it by 128, and the sums of B's columns undo that.
    """
    rows, vectors = target.rows // 2 if a.is_complex else target.rows, target.vectors
    if not a.is_8bit:
        return Scheme(a.value, b.native if b.packed else b.value, rows, vectors, target)
    instruction, left, right = instruction or target.for_bytes[0], a, b.native
    if instruction == "madd":
        left, right = INT16, right if b.packed else INT16
        rows = rows if target.has_pmaddwd else 4  # taking the pairs apart needs registers too
    elif instruction == "amx":
        rows, vectors = 2 * AMX_ROWS, 2
    else:
        left = right if instruction == "dot" else UINT8 if right == INT8 else INT8
    return Scheme(left, right, rows, vectors, target, instruction)


def packed_layout(b: DType) -> Layout:
    """That of a b which is packed ahead. It is the same for every A that can meet it."""
    return gemm_scheme(factor_types(b.native, b.native)[0], b.as_packed).right


def block_depth(scheme: Scheme) -> int:
    """kc. A panel of A stays in L1 while B streams past it, so it may take up to half."""
    if scheme.instruction == "amx":
        return 2048  # its tiles are too quick to pay for more passes over C
    steps = min(HOST.l1 // 2 // (scheme.rows * scheme.left.word), B_BLOCK_BYTES // (scheme.cols * scheme.right.word))
    return max(steps // 128, 1) * 128 * scheme.group


# The block of B is read once per panel of A. It gets half of L2: A and C pass through the rest.
B_BLOCK_BYTES = min(HOST.l2 // 2, 768 << 10)  # on Emerald Rapids, more is slower on all cores
# The block of A is read once per block of B, from L3. The taller it is, the less often B is packed.
A_BLOCK_BYTES = 8 << 20
