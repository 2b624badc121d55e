"""Running out of memory. This is for child processes, since the limit holds for all of a process's threads."""

import mmap
import resource
from contextlib import contextmanager
from pathlib import Path

# With these, glibc maps each large block by itself, and so has no spare room to serve one from.
ENVIRONMENT = {"MALLOC_ARENA_MAX": 1, "MALLOC_MMAP_THRESHOLD_": 1 << 17}
SPARE = 4 << 20  # enough for the interpreter, but not for a workspace or a thread's stack


@contextmanager
def starved():
    before = resource.getrlimit(resource.RLIMIT_AS)
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    resource.setrlimit(resource.RLIMIT_AS, (pages * mmap.PAGESIZE + SPARE, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
