"""The thread limit."""

from pyblas.arrays.arguments import INTERFACE, Count
from pyblas.cpu import team
from pyblas.jit.errors import require
from pyblas.jit.function import jit


@INTERFACE.routine
@jit
def set_num_threads(n: Count) -> None:
    """Let pyblas keep at most n threads busy, in the whole process. No result depends on n.

    Raises ValueError unless n is from 1 to 1024.
    """
    require(1 <= n <= team.MAX_THREADS, "n must be from 1 to {}, not {}", team.MAX_THREADS, n)
    team.set_limit(n)


@INTERFACE.routine
@jit
def get_num_threads() -> int:
    """Return the most threads that pyblas keeps busy."""
    return team.get_limit()
