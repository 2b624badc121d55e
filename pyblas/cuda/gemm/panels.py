"""A factor's stage as tensor cores read it: runs of 64 or 128 bytes, whose chunks are swizzled over the banks."""

from dataclasses import dataclass

from pyblas.core.dtypes import DType
from pyblas.cuda.ptx.memory import CHUNK
from pyblas.jit.function import Code

RUN = 128  # bytes: one from each bank
SWIZZLE = 8 * RUN  # bytes, after which it repeats
PIECES, PIECE_BYTES = 3, RUN // 2  # a split line is records, of a whole run of each piece. A stage takes half a record


@dataclass(frozen=True)
class Panel:
    """`lines` lines of a factor.

    If they lie `along_k`, each has one run per plane. If not, a run crosses lines, and a box has one for each k.
    """

    dtype: DType
    lines: int
    along_k: bool
    planes: int = 1

    @property
    def run(self) -> int:
        return RUN if self.planes == 1 else PIECE_BYTES

    @property
    def plane_depth(self) -> int:
        return self.run // self.dtype.itemsize

    @property
    def depth(self) -> int:
        return self.planes * self.plane_depth

    @property
    def plane_bytes(self) -> int:
        return self.lines * self.run

    @property
    def bytes(self) -> int:
        return self.planes * self.plane_bytes

    def column_finder(self) -> Code:
        """`find(k)`: the column at which the first plane of the stage for k starts. The others are a `RUN` apart."""
        half, depth = self.plane_depth, self.depth
        return (lambda k: k) if self.planes == 1 else (lambda k: k // (2 * depth) * 2 * depth + k // depth % 2 * half)

    def locator(self) -> Code:
        """`locate(line, k)`: an element's offset in a plane. The XOR of two places has the XOR of their offsets."""
        size, run, along_k, box = self.dtype.itemsize, self.run, self.along_k, self.plane_depth * RUN

        def locate(line: int, k: int) -> int:
            offset = line * run + k * size if along_k else line * size // RUN * box + k * RUN + line * size % RUN
            return offset ^ offset // RUN % (run // CHUNK) * CHUNK

        return locate
