"""Each thread's scratch memory: a fixed amount, allocated on first use and freed when it exits."""

import ctypes
import mmap

from pyblas.cpu.target import A_BLOCK_BYTES
from pyblas.jit.errors import require_memory
from pyblas.jit.function import jit
from pyblas.jit.system import address_of, c_function, words

HUGE_PAGE = 2 << 20
SUMS_BYTES = 4 << 20

# The offsets of its areas. Only pages that are touched take up memory.
B_AREA = 0  # a packed block of B, or contiguous copies of vectors
A_AREA = 5 << 18  # a packed block of A
SUMS_AREA = A_AREA + A_BLOCK_BYTES + (3 << 18)  # sums on their way to the output
BYTES = SUMS_AREA + SUMS_BYTES

_libc = ctypes.CDLL(None)
_key = ctypes.c_size_t()
_libc.pthread_key_create(ctypes.byref(_key), _libc.free)

_key_address = address_of("pyblas.workspace", ctypes.addressof(_key))
_get, _set, _allocate, _advise = map(
    c_function, ("pthread_getspecific", "pthread_setspecific", "aligned_alloc", "madvise")
)
# Huge pages spare the TLB, and lay a packed block evenly over the sets of L2.
_ADVICE = getattr(mmap, "MADV_HUGEPAGE", mmap.MADV_NORMAL)


@jit
def find_workspace() -> int:
    """The address of this thread's workspace, or 0 if there is no memory for one."""
    key = words(_key_address())[0]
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
