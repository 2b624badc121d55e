"""Each thread's scratch memory: a fixed amount, allocated on first use and freed when it exits."""

import mmap

from pyblas.cpu.target import A_BLOCK_BYTES
from pyblas.jit.errors import require_memory
from pyblas.jit.function import jit
from pyblas.jit.system import c_function, thread_key

HUGE_PAGE = 2 << 20
B_BYTES, SUMS_BYTES, SQUARE_BYTES = 5 << 18, 4 << 20, 4 << 20

# The offsets of its areas. Only pages that are touched take up memory.
B_AREA = 0  # a packed block of B, or contiguous copies of vectors
A_AREA = B_BYTES  # a packed block of A
SUMS_AREA = A_AREA + A_BLOCK_BYTES + (3 << 18)  # sums on their way to the output
SQUARE_AREA = SUMS_AREA + SUMS_BYTES  # a diagonal block of level 3, while GEMM uses the rest
BYTES = SQUARE_AREA + SQUARE_BYTES

_key = thread_key("pyblas.workspace")
_get, _set, _allocate, _advise = map(
    c_function, ("pthread_getspecific", "pthread_setspecific", "aligned_alloc", "madvise")
)
# Huge pages spare the TLB, and lay a packed block evenly over the sets of L2.
_ADVICE = getattr(mmap, "MADV_HUGEPAGE", mmap.MADV_NORMAL)


@jit
def find_workspace() -> int:
    """The address of this thread's workspace, or 0 if there is no memory for one."""
    key = _key()
    address: int = _get(key)
    if not address:
        address = _allocate(HUGE_PAGE, BYTES)
        if address:
            _advise(address, BYTES, _ADVICE)
            _set(key, address)
    return address


@jit
def workspace() -> int:
    address = find_workspace()
    require_memory(address != 0, "there is no memory for {} bytes of workspace", BYTES)
    return address
