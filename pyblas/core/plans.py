"""What a plan fixes in advance: its operands' forms, and how the product is tiled."""

import operator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyblas.core.dtypes import DType
from pyblas.core.views import Matrix, Shape, Tensor, as_matrix, op
from pyblas.jit.constants import Constant


def _sizes(name: str, given: Any, counts: tuple[int, ...]) -> tuple[int, ...] | None:
    if given is None:
        return None
    count = " or ".join(map(str, counts))
    try:
        sizes = tuple(map(operator.index, given))
    except TypeError:
        raise TypeError(f"Tiling: {name} must be {count} integers, not {given!r}") from None
    if len(sizes) not in counts or min(sizes) < 1:
        raise ValueError(f"Tiling: {name} must be {count} positive integers, not {given!r}")
    return sizes


@dataclass(frozen=True)
class Tiling:
    """How a planned product is cut up. None leaves a choice to pyblas.

    On a CPU, `block` is the (m, n, k) of the cache blocks and `tile` the (m, n) of the register tile. On a
    GPU they are the (m, n, k) of a thread block and of a warp. `instruction` names one that the device has.

    >>> Tiling(tile=[4, 4])
    Tiling(block=None, tile=(4, 4), instruction=None)
    """

    block: tuple[int, ...] | None = None
    tile: tuple[int, ...] | None = None
    instruction: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "block", _sizes("block", self.block, (3,)))
        object.__setattr__(self, "tile", _sizes("tile", self.tile, (2, 3)))
        if not isinstance(self.instruction, str | None):
            raise TypeError(f"Tiling: instruction must be a string, not {self.instruction!r}")


class Form(NamedTuple):
    """All of an operand but its address."""

    dtype: DType
    shape: Shape
    strides: Shape


@dataclass(frozen=True)
class Recipe(Constant):
    """A planned product. `flags` has, for a and for b, whether to transpose it and whether to conjugate it."""

    a: Form
    b: Form
    c: Form
    flags: tuple[tuple[bool, bool], tuple[bool, bool]]
    tiling: Tiling
    gpu: int  # its number, or -1 for the host

    @property
    def matrices(self) -> tuple[Matrix, Matrix, Matrix]:
        """op(a), op(b) and c, at address 0."""
        a, b, c = (as_matrix(Tensor(x.dtype, 0, x.shape, x.strides)) for x in (self.a, self.b, self.c))
        return op(a, *self.flags[0]), op(b, *self.flags[1]), c
