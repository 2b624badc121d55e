"""What the tensor cores' instructions share: sums in fragments of 16 x 8, and the products of a split."""

from collections.abc import Sequence
from math import gcd

from pyblas.core.dtypes import DType
from pyblas.core.lanes import Value
from pyblas.cuda.gemm.tiles import Slabs, WarpTile
from pyblas.cuda.toolchain import device_function
from pyblas.jit.function import Code

# The pieces of a and b to multiply: all but three that are under 2^-24 of the whole. Tensor cores
# truncate as they add, so the small ones come first, and their sum moves to ordinary registers each stage.
PAIRS_OF_PIECES = (2, 0), (0, 2), (1, 1), (1, 0), (0, 1), (0, 0)
SLAB_ROW = 256  # bytes, which make whole cache lines even as 16-bit floats

_NAMES = {"int8": "s8", "uint8": "u8", "int32": "s32", "float16": "f16", "bfloat16": "bf16", "float32": "f32"}


def spelt(*dtypes: DType) -> str:
    """The suffix of an instruction on these types."""
    return ".".join(_NAMES[dtype.name] for dtype in dtypes)


class Fragments(WarpTile):
    """Of each fragment, lane 4g + t has columns 2t and 2t + 1 of rows g and g + 8."""

    @property
    def is_split(self) -> bool:
        return self.a.planes > 1

    @property
    def register(self) -> DType:
        """A complex product is a real one, in which each column of b stands for two: one for each part of c."""
        return self.sum.real

    @property
    def spread(self) -> int:
        return 2 if self.is_split and self.sum.is_complex else 1

    @property
    def interleaves_rows(self) -> bool:
        """Whether those rows are 2g and 2g + 1 instead."""
        return False

    @property
    def _slab_width(self) -> int:
        return gcd(self.width, SLAB_ROW // self.register.itemsize)

    @property
    def slabs(self) -> Slabs:
        """One row of every thread, in some neighbouring fragments."""
        width, size = self._slab_width, self.register.itemsize
        pitch = (width + 8) * size  # the rows that are stored at once fall in different banks
        count, cols = self.rows // 8 * (self.width // width), width * size // self.sum.itemsize
        return Slabs(count, 8, cols, 1 + self.interleaves_rows, pitch)

    def slab_finder(self) -> Code:
        (_, _, cols, _, pitch), across = self.slabs, self.width // self._slab_width
        second_row, pair = 1 if self.interleaves_rows else 8, 2 * self.register.itemsize

        def find(slab: int, lane: int) -> tuple[int, int, int]:
            half = slab // across
            return half // 2 * 16 + half % 2 * second_row, slab % across * cols, lane // 4 * pitch + lane % 4 * pair

        return device_function(find)

    def slab(self, sums: Sequence[Value], index: int) -> dict[int, Sequence[Value]]:
        count = self._slab_width // 8
        half, group = divmod(index, self.width // self._slab_width)
        first = 4 * (half // 2 * (self.width // 8) + group * count) + half % 2 * 2
        return {8 * j * self.register.itemsize: sums[first + 4 * j :][:2] for j in range(count)}
