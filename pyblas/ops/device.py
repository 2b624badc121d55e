"""What an operation asks of the device that it runs on: memory, and kernels.

Calls on host arrays are compiled, and their `device` is the address of a frame on the caller's
stack. Calls on GPU arrays run the same operations in the interpreter, and their `device` is an
object with a method for each of the functions here.
"""

from typing import Any

from pyblas.core.dtypes import UINT8, DType, dtype_index
from pyblas.core.plans import Recipe
from pyblas.core.views import Array, Matrix, Shape, Spec, as_matrix, dense_strides, size
from pyblas.cpu import batches, columns, norms, plans, prepacked, quantised, substitution, sweeps, triangles, workspace
from pyblas.cpu import dot as cpu_dot
from pyblas.cpu import elementwise as cpu_elementwise
from pyblas.cpu import gemm as cpu_gemm
from pyblas.cpu import gemv as cpu_gemv
from pyblas.cpu import staging as cpu_staging
from pyblas.jit.compiler import Types
from pyblas.jit.errors import Refusal, require_memory
from pyblas.jit.function import Call, Code, Function, generic, jit
from pyblas.jit.system import call_address, spill, stack, words

# The words of a frame. The caller supplies an allocator, and releases the owners after the call:
#     allocator(index in NAMES, ndim, &shape, fortran, bytes, &address) -> an owner, or 0
#     releaser(owner), for those that are dropped sooner
ALLOCATOR, RELEASER, COUNT, OWNERS = range(4)
FRAME_WORDS = 17


class Service(Function):
    """A function of `(device, *args)`: the method `name` of a GPU, or `host` in compiled code."""

    def __init__(self, name: str, host: Any, takes_device: bool) -> None:
        super().__init__(lambda device, *args: getattr(device, name)(*args))
        self.host, self.takes_device = host, takes_device

    def resolve(self, args: Types) -> Call:
        if self.takes_device:
            return self.host.resolve(args)
        call = self.host.resolve(args[1:])
        return Call(call.result, (args[0], *call.args), lambda c, b, _, *values: call.emit(c, b, *values))


@generic
def _allocate(frame: int, dtype: DType, *_: Any) -> Code:
    index = dtype_index(dtype)

    def allocate(frame: int, dtype: DType, shape: Shape, fortran: bool, name: str) -> Array:
        record, address, nbytes, owner = words(frame), stack(1), float(dtype.itemsize), 0
        for extent in shape + (1,):
            nbytes *= extent
        if nbytes < 2.0**62 and OWNERS + record[COUNT] < FRAME_WORDS:
            count = size(shape) * dtype.itemsize
            owner = call_address(record[ALLOCATOR], index, len(shape), spill(shape), fortran, count, address)
        require_memory(owner != 0, "there is no memory for {}, of shape {} and dtype {}", name, shape, dtype)
        record[OWNERS + record[COUNT]] = owner
        record[COUNT] += 1
        strides = dense_strides(shape, dtype.itemsize, fortran)
        return Array(dtype, words(address)[0], shape, strides, True, name, owner, frame)

    return allocate


@jit
def _scratch(frame: int, dtype: DType, rows: int, cols: int) -> Matrix:
    room = workspace.scratch(dtype, rows, cols)
    if cols * room.col_stride <= workspace.SCRATCH_BYTES:
        return room
    return as_matrix(_allocate(frame, dtype, (rows, cols), True, "scratch"))


@jit
def _release(frame: int, kept: int) -> None:
    record = words(frame)
    for i in range(kept, record[COUNT]):
        call_address(record[RELEASER], record[OWNERS + i])
    record[COUNT] = kept


@generic
def _dot(x: Spec, y: Spec, dtype: DType) -> Code:
    cast = dtype.scalar

    def dot(x: Matrix, y: Matrix, dtype: DType) -> Any:
        return cast(cpu_dot.dot(x, y))

    return dot


def _measure(kernel: Code) -> Code:
    @generic
    def measure(x: Spec, dtype: DType) -> Code:
        cast = dtype.scalar
        return lambda x, dtype: cast(kernel(x) if x.rows else 0)

    return measure


@jit
def _pack(frame: int, b: Matrix) -> tuple[Array, Matrix]:
    storage = _allocate(frame, UINT8, (prepacked.packed_bytes(b),), False, "the packed matrix")
    return storage, prepacked.pack_ahead(b, storage.address)


@generic
def _require_host(recipe: Recipe) -> Code:
    if recipe.gpu >= 0:
        raise Refusal(TypeError, f"the operands are on the host, but the plan is for GPU {recipe.gpu}")
    return lambda recipe: None


def _kernel(name: str, host: Any) -> Code:
    return Service(name, host, takes_device=False)


# allocate(device, dtype, shape, fortran, name): a new array, which lasts at least until the call ends.
allocate: Code = Service("allocate", _allocate, takes_device=True)
# release(device, kept): drop the arrays made since `kept = held(device)`. A frame holds few, so a loop must do this.
held: Code = Service("held", jit(lambda frame: words(frame)[COUNT]), takes_device=True)
release: Code = Service("release", _release, takes_device=True)
# scratch(device, dtype, rows, cols): a matrix with contiguous columns, which lasts until the next is asked for.
scratch: Code = Service("scratch", _scratch, takes_device=True)

# Kernels take operands that are not empty and that do not overlap the output.
gemm = _kernel("gemm", cpu_gemm.gemm)
# gemm_batch(device, alpha, a, b, beta, c, count, steps): see `Steps`. A step of 0 repeats a factor.
gemm_batch = _kernel("gemm_batch", batches.gemm_batch)
# planned(device, recipe, alpha, a, b, beta, c): gemm with a `Recipe`'s tiling. An operand may be a copy.
planned = _kernel("planned", plans.multiply)
# require_device(device, recipe): refuse operands that are not where the plan's were.
require_device = _kernel("require_device", _require_host)
gemv = _kernel("gemv", cpu_gemv.gemv)
dots = _kernel("dots", cpu_dot.dots)
update = _kernel("update", cpu_elementwise.update)
fill = _kernel("fill", cpu_elementwise.fill)
copy_block = _kernel("copy_block", cpu_staging.copy_block)

# qgemm(device, a, b, c, q), where q is a `Quantisation`. k may be 0, and has no limit.
qgemm = _kernel("qgemm", quantised.qgemm)
# require_within(device, x, low, high, name): refuse a column of integers that has one out of range.
require_within = _kernel("require_within", quantised.require_within)

# pack(device, b): a new array, and the view of b in it that products read most quickly. b may be empty.
pack: Code = Service("pack", _pack, takes_device=True)
# unpack(device, b, plain), for a view with a packed dtype. Only the host has those.
unpack = _kernel("unpack", prepacked.unpack)

# dot(device, x, y, dtype): a scalar on the host and a 0-d array on a GPU. It may be an empty sum.
dot = _kernel("dot", _dot)
# on_host(device, result of dot, function, argument): `function(scalar, argument)` everywhere. A GPU is waited for.
on_host = _kernel("on_host", jit(lambda value, function, argument: function(value, argument)))
_as_it_is: Code = jit(lambda value, _: value)
to_host: Code = jit(lambda device, value: on_host(device, value, _as_it_is, 0))

# Level 1: kernel(factors, x, y) changes x, y or both. See `pyblas.core.rules`.
axpby, scal, assign, swap, transform, rotm = (
    _kernel(name, getattr(sweeps, name)) for name in ("axpby", "scal", "assign", "swap", "transform", "rotm")
)
# measure(device, x, dtype): as dot's, its result is a scalar or a 0-d array.
nrm2, asum, iamax = (_kernel(name, _measure(getattr(norms, name))) for name in ("nrm2", "asum", "iamax"))
# Level 2, over the columns of a `Stored` matrix. See `pyblas.cpu.columns`.
add_product, solve, add_outer = (
    _kernel(name, getattr(columns, name)) for name in ("add_product", "solve", "add_outer")
)
# What level 3 needs besides gemm. See `pyblas.cpu.triangles`.
block_sizes, repays_joining, gemm_triangle, gemm_mirrored = (
    _kernel(name, getattr(triangles, name))
    for name in ("block_sizes", "repays_joining", "gemm_triangle", "gemm_mirrored")
)
# triangle_side(device, inverse, b): the most rows that `apply_triangle` should take at once.
triangle_side = _kernel("triangle_side", jit(lambda inverse, b: substitution.TRIANGLE))
apply_triangle = _kernel("apply_triangle", substitution.apply_triangle)
