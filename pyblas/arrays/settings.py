"""Choices of method."""

from pyblas.arrays.arguments import Flag
from pyblas.core.settings import splits_float32_address
from pyblas.jit.function import jit
from pyblas.jit.system import words


@jit
def set_float32_split(enabled: Flag) -> None:
    """Allow or forbid float32 and complex64 products on a GPU's tensor cores, in the whole process.

    By default, a large product splits each value into three bfloat16 pieces, which keeps the accuracy
    of float32. With False, every product runs on plain FMA instructions, and needs less workspace.

    Raises ValueError unless `enabled` is True or False.
    """
    words(splits_float32_address())[0] = enabled
