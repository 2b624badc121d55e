"""Products that are compiled for one shape."""

import warnings
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from pyblas.arrays import descriptions
from pyblas.arrays import products as unplanned
from pyblas.arrays.arguments import (
    ADJOINT,
    AS_IS,
    INTERFACE,
    Factor,
    InputMatrix,
    OutputMatrix,
    Value,
    check_output_type,
    factor,
    operand,
    product_output,
)
from pyblas.core.checks import require_conformable
from pyblas.core.dtypes import output_types
from pyblas.core.plans import Form, Recipe, Tiling
from pyblas.core.views import Array, Spec, as_matrix, dense_strides, op
from pyblas.cpu import plans as host
from pyblas.jit.errors import Refusal, require
from pyblas.jit.function import Code, generic, jit
from pyblas.ops import products
from pyblas.ops.device import require_device
from pyblas.routines.routine import Routine
from pyblas.routines.tensors import is_on_gpu


def _matcher(form: Form, name: str) -> Code:
    """`match(x)`: x, which must have that form. Unless it is packed, its shape and strides are then constants."""
    _, shape, strides = form
    rows_count, cols_count = (extent > 1 and min(shape) > 0 for extent in shape)

    @jit
    def match_shape(x: Array) -> Array:
        require(x.shape == shape, "{} has shape {}, but the plan is for {}", x.name, x.shape, shape)
        return x

    def match(x: Array) -> Array:
        match_shape(x)
        differs = (rows_count and x.strides[0] != strides[0]) or (cols_count and x.strides[1] != strides[1])
        require(not differs, "{} has strides {}, but the plan is for {}", x.name, x.strides, strides)
        return Array(x.dtype, x.address, shape, strides, x.writable, x.name, x.owner, x.device)

    @generic
    def matched(x: Spec | None) -> Code:
        if x is not None and x.dtype != form.dtype:
            raise Refusal(TypeError, f"{name} has dtype {x.dtype}, but the plan is for {form.dtype}")
        return (lambda x: None) if x is None else match_shape if x.dtype.packed else match

    return matched


def _front_end(recipe: Recipe) -> Code:
    match_a, match_b, match_c = map(_matcher, (recipe.a, recipe.b, recipe.c), "abc")
    (flags_a, flags_b), shape, multiply = recipe.flags, recipe.c.shape, products.planned(recipe)

    def product(a: InputMatrix, b: Factor, c: OutputMatrix = None, alpha: Value = 1, beta: Value = 0) -> Array:
        """Return c = alpha * op(a) @ op(b) + beta * c, updating c in place if it is given.

        Raises ValueError for shapes or strides that differ from the plan's, and TypeError for dtypes that do.
        """
        require_device(a.device, recipe)
        left, right = op(as_matrix(match_a(a)), *flags_a), op(as_matrix(match_b(b)), *flags_b)
        out: Array = product_output(a, b, match_c(c), "c", shape, beta)
        multiply(a.device, alpha, left, right, beta, as_matrix(match_c(out)))
        return out

    product.__qualname__ = repr(recipe)  # which names its compiled code
    return jit(product)


def _planner(recipe: Recipe) -> Any:
    return host if recipe.gpu < 0 else import_module("pyblas.cuda.plans")  # host calls load no CUDA


class Plan(Routine):
    """`p(a, b, c=None, alpha=1, beta=0)`: gemm for operands of one form. `plan` makes one."""

    recipe: Recipe

    @property
    def tiling(self) -> Tiling:
        """The tiling in use, with the choices that were left to pyblas filled in."""
        return _planner(self.recipe).route(self.recipe).tiling

    def assembly(self) -> str:
        """The machine code, or on a GPU the PTX, of the kernel in which the time goes."""
        return _planner(self.recipe).assembly(self.recipe)

    def __reduce__(self) -> Any:
        return restore, (descriptions.describe(self.recipe),)

    def __repr__(self) -> str:
        return f"<plan for {self.recipe}>"


@cache
def _plan_for(recipe: Recipe) -> Plan:
    made = Plan(INTERFACE, _front_end(recipe), "plan", None)
    made.recipe = recipe
    return made


def restore(description: dict[str, Any]) -> Plan:
    """The plan that was pickled, perhaps on another processor. Stored pickles name this function, so it must stay."""
    recipe = descriptions.recipe_for(description)
    if recipe.gpu < 0 and recipe.tiling != Tiling():
        try:
            host.route(recipe)
        except Refusal as refusal:
            warnings.warn(f"plan: using the default tiling, since {refusal}", RuntimeWarning, stacklevel=2)
            recipe = replace(recipe, tiling=Tiling())
    return _plan_for(recipe)


_GEMM = INTERFACE.routine(unplanned.gemm)  # for its kinds of parameter


def _recipe(a: Form, b: Form, c: Form | None, trans_a: int, trans_b: int, tiling: Tiling, gpu: int) -> Recipe:
    flags = (trans_a != AS_IS, trans_a == ADJOINT), (trans_b != AS_IS, trans_b == ADJOINT)
    left, right = (Array(x.dtype, 0, x.shape, x.strides, False, "", None, None) for x in (a, b))
    first, second = operand(left, trans_a), factor(right, trans_b)
    require_conformable(first, second)
    shape, dtype = (first.rows, second.cols), output_types(a.dtype, b.dtype)[0]
    c = c or Form(dtype, shape, dense_strides(shape, dtype.itemsize, False))
    check_output_type(a.dtype, b.dtype, c.dtype)
    require(c.shape == shape, "c has shape {}, but the result has shape {}", c.shape, shape)
    return Recipe(a, b, c, flags, tiling, gpu)


def _forms(arguments: list[tuple[Any, Any]]) -> tuple[list[Form | None], int]:
    """Those of a, b and c, and the number of their GPU."""
    if not any(is_on_gpu(x) for _, x in arguments):
        operands = [(kind, kind.plain(x)) for kind, x in arguments]
        return [None if x is None else kind.form(x) for kind, x in operands], -1
    from pyblas.routines.recording import common_library, gpu_operands

    on_gpu: list[Any] = gpu_operands(arguments)
    library, gpu = common_library(on_gpu)
    layouts = {kind: library.layout(x) for kind, x in on_gpu}
    forms = {
        kind: Form(kind.checked(x.dtype, len(x.shape), x.swapped), x.shape, x.strides) for kind, x in layouts.items()
    }
    return [forms.get(kind) or kind.plain(None) for kind, _ in arguments], gpu


def plan(
    a: Any,
    b: Any,
    c: Any = None,
    trans_a: bool | str = False,
    trans_b: bool | str = False,
    tiling: Tiling | None = None,
) -> Plan:
    """Compile `gemm` for the shapes, strides and dtypes of these operands, which are neither read nor written.

    The result is called as `p(a, b, c=None, alpha=1, beta=0)`, and refuses operands that differ. It has
    `tiling`, and `assembly()` gives its machine code as text. It pickles as a description, without that code.

    Raises what `gemm` would for these operands, and ValueError, with the reason, for a tiling that cannot run.

    >>> a = numpy.eye(2)
    >>> square = plan(a, a)
    >>> square(3 * a, 3 * a)
    array([[9., 0.],
           [0., 9.]])
    """
    kinds: dict[str, Any] = {kind.name: kind for kind in _GEMM.kinds}
    try:
        if not isinstance(tiling, Tiling | None):
            raise Refusal(TypeError, f"tiling must be a Tiling or None, not {tiling!r}")
        forms, gpu = _forms([(kinds[name], x) for name, x in zip("abc", (a, b, c), strict=True)])
        flags = [kinds[name].view(kinds[name].plain(x)) for name, x in [("trans_a", trans_a), ("trans_b", trans_b)]]
        recipe = _recipe(*forms, *flags, tiling or Tiling(), gpu)  # type: ignore[call-arg, arg-type]
        _planner(recipe).route(recipe)
        made = _plan_for(recipe)
        if gpu < 0:
            made.host_entry([(kind, kind.plain(x)) for kind, x in made.bound((a, b, c), {})])
    except Refusal as refusal:
        raise refusal.by("plan") from None
    return made
