"""What a plan for a GPU runs."""

from typing import NamedTuple

from pyblas.core.dtypes import factor_types, scale_type
from pyblas.core.plans import Recipe, Tiling
from pyblas.core.views import Matrix, dense
from pyblas.cuda.card import card
from pyblas.cuda.device import Device
from pyblas.cuda.gemm.engine import Gemm
from pyblas.cuda.kernel import Kernel
from pyblas.cuda.tape import FIRST_ARRAY, symbolic


class Route(NamedTuple):
    tiling: Tiling  # it is empty for a kernel that has no tiles
    kernel: Kernel | None


def route(recipe: Recipe) -> Route:
    """The main kernel for aligned operands. It is compiled by now."""
    (a, b, c), device = recipe.matrices, Device(card(recipe.gpu), 3, True)

    def placed(index: int, x: Matrix, dtype: object) -> Matrix:
        converted = x if x.dtype == dtype else dense(dtype, 0, x.rows, x.cols)  # type: ignore[arg-type]
        return converted._replace(address=symbolic(FIRST_ARRAY + index))

    left, right, out = map(placed, range(3), (a, b, c), (*factor_types(a.dtype, b.dtype), c.dtype))
    if min(c.rows, c.cols, a.cols):
        device.planned(recipe, scale_type(c.dtype).scalar(1), left, right, scale_type(c.dtype).scalar(0), out)
    kernels = sorted(device.kernels, key=lambda kernel: not isinstance(kernel, Gemm))
    return Route(next(iter(device.tilings), Tiling()), next(iter(kernels), None))


def assembly(recipe: Recipe) -> str:
    kernel = route(recipe).kernel
    return kernel.binary(card(recipe.gpu).target).ptx if kernel else ""
