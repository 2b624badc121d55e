"""The thread limit, as threadpoolctl sees it."""

import threadpoolctl

from pyblas.arrays.threads import get_num_threads, set_num_threads
from pyblas.core.version import __version__
from pyblas.cpu.team import MAX_THREADS


class Controller(threadpoolctl.LibController):
    """threadpoolctl finds pools by shared library. pyblas has none, so it answers for the one that loads its code."""

    user_api, internal_api, filename_prefixes = "blas", "pyblas", ("libllvmlite",)

    def get_num_threads(self) -> int:
        return get_num_threads()

    def set_num_threads(self, num_threads: int) -> None:
        # The limit is meant for every BLAS in the process, and the others take any number.
        set_num_threads(min(max(num_threads, 1), MAX_THREADS))

    def get_version(self) -> str:
        return __version__


def register() -> None:
    threadpoolctl.register(Controller)
