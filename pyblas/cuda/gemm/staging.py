"""Staging: copying a block of a factor into shared memory, in the order that the threads read it.

Like packing on a CPU, it absorbs the layout. A factor is a matrix whose rows are its *lines* (rows
of A, or columns of B). A stage holds one word of every line, then the next word along k.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pyblas.core.dtypes import INT32, DType
from pyblas.core.lanes import I32, Value
from pyblas.core.views import ceil_div
from pyblas.cuda.kernel import View
from pyblas.cuda.ptx.arithmetic import word_type
from pyblas.cuda.ptx.basics import asm, clamped, fresh_thread, operation
from pyblas.cuda.ptx.memory import CHUNK, GLOBAL, SHARED, load, reader, store, writer
from pyblas.cuda.toolchain import cuda, device_function
from pyblas.jit.function import Code
from pyblas.jit.system import WORD, word

CHUNK_TYPE = types.UniTuple(types.int32, CHUNK // 4)
BATCH = 8  # loads of single elements that a thread keeps in flight, or half as many wide ones


def _transposed_bytes(builder: ir.IRBuilder, rows: list[Value]) -> list[Value]:
    def pick(pair: Sequence[Value], selectors: tuple[int, int]) -> list[Value]:
        return [
            asm(builder, "prmt.b32 $0, $1, $2, $3;", *pair, I32(selector), result=I32, pure=True)
            for selector in selectors
        ]

    pairs = zip(pick(rows[:2], (0x5140, 0x7362)), pick(rows[2:], (0x5140, 0x7362)), strict=True)
    return [column for pair in pairs for column in pick(pair, (0x5410, 0x7632))]


@dataclass(frozen=True)
class Stage:
    """`lines` x `depth` elements, which `threads` copy together. `along_k` is where they are closest."""

    dtype: DType
    lines: int
    depth: int
    threads: int
    along_k: bool
    alignment: int  # of the lines. Under 16, a chunk takes several loads; at 0, even elements are not aligned
    short: bool = False  # whether the factor may have fewer lines than a stage

    @property
    def word_bytes(self) -> int:
        return word_type(self.dtype).itemsize

    @property
    def group(self) -> int:
        """The values of k in a word."""
        return 4 if self.dtype.is_8bit else 1

    @property
    def steps(self) -> int:
        return self.depth // self.group

    @property
    def chunk_words(self) -> int:
        return CHUNK // self.word_bytes

    @property
    def chunks(self) -> int:
        """How many each thread copies."""
        return ceil_div(self.lines * self.steps // self.chunk_words, self.threads)

    @property
    def skew(self) -> int:
        """The bytes between the banks of one chunk of k and the next, whose threads store at once."""
        return min(max(128 * self.chunk_words // self.steps, CHUNK), 2 * CHUNK)

    @property
    def bytes(self) -> int:
        return self.offset(self.steps)

    def offset(self, step: int) -> int:
        return step * self.lines * self.word_bytes + step // self.chunk_words * self.skew

    def locator(self) -> Code:
        """`offset` for kernels, with a line."""
        lines, word_bytes, shift, skew = self.lines, self.word_bytes, self.chunk_words.bit_length() - 1, self.skew
        return device_function(lambda line, step: (step * lines + line) * word_bytes + (step >> shift) * skew)

    @property
    def _load_alignment(self) -> int:
        """A load takes a chunk's words from one line, or one value of k from as many lines."""
        return max(min(self.alignment, self.chunk_words * self.dtype.itemsize * (self.group if self.along_k else 1)), 1)

    def chunk_test(self) -> Code:
        """`test(factor)`: whether the factor's first lines can be read in whole, aligned chunks."""
        itemsize, lines, along_k, alignment = self.dtype.itemsize, self.lines, self.along_k, self._load_alignment
        short, per_chunk = self.short, 1 if along_k else self.chunk_words

        def test(x: View) -> bool:
            fine, coarse = (x.col_stride, x.row_stride) if along_k else (x.row_stride, x.col_stride)
            whole = x.rows >= lines or (short and x.rows % per_chunk == 0)
            return whole and fine == itemsize and (x.address | coarse) % alignment == 0

        return device_function(test)

    def _chunk_placer(self) -> Code:
        """`place(thread, i)`: the line and the step at which a thread's i-th chunk starts."""
        threads, per_chunk, along_k = self.threads, self.chunk_words, self.along_k
        per_run = (self.steps if along_k else self.lines) // per_chunk

        def place(thread: int, i: int) -> tuple[int, int]:
            run, within = (i * threads + thread) // per_run, (i * threads + thread) % per_run * per_chunk
            return (run, within) if along_k else (within, run)

        return device_function(place)

    def chunk_finder(self) -> Code:
        """`find(factor, thread, i)`: the offsets of a thread's i-th chunk, in the factor and in a stage.

        They are those of the thread's first chunk plus those of the first thread's i-th.
        """
        place, group, locate = self._chunk_placer(), self.group, self.locator()

        def find(factor: View, thread: int, i: int) -> tuple[int, int]:
            line, step = place(thread, i)
            return line * factor.row_stride + step * group * factor.col_stride, locate(line, step)

        return device_function(find)

    def _chunk_reader(self) -> Code:
        """`read(address, col_stride)`: a chunk of global memory. Across 8-bit lines it is a 4 x 4 square."""

        def emit(builder: ir.IRBuilder, address: Value, stride: Value) -> Value:
            align = self._load_alignment
            if self.along_k or self.group == 1:
                words = load(builder, GLOBAL, (address, 0), self.dtype if self.dtype.is_half else INT32, 4, align)
                return cgutils.pack_array(builder, [builder.bitcast(each, I32) for each in words])
            rows = (builder.add(address, builder.mul(stride, WORD(k))) for k in range(self.group))
            return cgutils.pack_array(builder, [load(builder, GLOBAL, (row, 0), INT32, 1, align)[0] for row in rows])

        return operation(CHUNK_TYPE, [word, word], emit)

    def _chunk_writer(self) -> Code:
        """`write(offset, chunk)`: put a chunk in a stage."""
        size = self.word_bytes // 4

        def emit(builder: ir.IRBuilder, start: Value, chunk: Value) -> None:
            bits = list(cgutils.unpack_tuple(builder, chunk))
            if not self.along_k:
                words = _transposed_bytes(builder, bits) if self.group > 1 else bits
                return store(builder, SHARED, (start, 0), INT32, words, CHUNK)
            for step in range(self.chunk_words):
                store(builder, SHARED, (start, self.offset(step)), INT32, bits[step * size :][:size], self.word_bytes)

        return operation(types.none, [word, CHUNK_TYPE], emit)

    def chunk_copiers(self) -> tuple[Code, Code]:
        """`fetch(factor, address, chunks)` loads a thread's chunks; `commit(factor, chunks, offset)` stores them."""
        find, place, read, write = self.chunk_finder(), self._chunk_placer(), self._chunk_reader(), self._chunk_writer()
        count, lines, steps = self.chunks, self.lines, self.steps
        always = not self.short and count * self.threads * self.chunk_words == lines * steps

        @device_function
        def exists(factor: View, i: int) -> bool:
            line, step = place(cuda.threadIdx.x, i)
            return always or (line < min(factor.rows, lines) and step < steps)

        def fetch(factor: View, address: int, chunks: Any) -> None:
            for i in range(count):
                if exists(factor, i):
                    chunk = read(address + find(factor, 0, i)[0], factor.col_stride)
                    chunks[i, 0], chunks[i, 1], chunks[i, 2], chunks[i, 3] = chunk

        def commit(factor: View, chunks: Any, offset: int) -> None:
            for i in range(count):
                if exists(factor, i):
                    write(offset + find(factor, 0, i)[1], (chunks[i, 0], chunks[i, 1], chunks[i, 2], chunks[i, 3]))

        return device_function(fetch), device_function(commit)

    def element_copier(self) -> Code:
        """`copy(factor, k, stage)`: fill a stage from column k on, at any strides, with zeros past the edges."""
        read, write = reader(self.dtype, GLOBAL, self.alignment > 0), writer(self.dtype.value, SHARED)
        locate, zero, kind = self.locator(), self.dtype.scalar(0), self.dtype.numba
        threads, group, along_k, count = self.threads, self.group, self.along_k, self.lines * self.depth // self.threads
        batch, per_run = (
            min(BATCH if self.dtype.itemsize <= 4 else BATCH // 2, count),
            self.depth if along_k else self.lines,
        )

        @device_function
        def place(index: int) -> tuple[int, int, int]:
            """An element's line, k and offset. A thread's are those of its first plus those of the first thread's."""
            run, within = divmod(index, per_run)
            line, p = (run, within) if along_k else (within, run)
            return line, p, locate(line, p // group) + p % group

        def copy(factor: View, k: int, stage: int) -> None:
            values, thread = cuda.local.array(batch, kind), fresh_thread()
            for first in range(0, count, batch):
                line, p, offset = place(first * threads + thread)
                address = factor.address + line * factor.row_stride + (k + p) * factor.col_stride
                lines, cols = clamped(factor.rows - line), clamped(factor.cols - k - p)
                for i in range(batch):
                    down, across, _ = place(i * threads)
                    at = address + down * factor.row_stride + across * factor.col_stride
                    values[i] = read(at) if (down < lines) & (across < cols) else zero
                for i in range(batch):
                    write(stage + offset + place(i * threads)[2], values[i])

        return device_function(copy)
