"""A plan as a pickle holds it: built-in values that mean the same in every release and on every processor.

Users store these. A key may be added, with a default for those that lack it, but never changed.
"""

from typing import Any

from pyblas.core.dtypes import DType
from pyblas.core.plans import Form, Recipe, Tiling


def _describe_operand(form: Form) -> dict[str, Any]:
    dtype, shape, strides = form
    return {"dtype": dtype.name, "swapped": dtype.swapped, "packed": dtype.packed, "shape": shape, "strides": strides}


def _form_for(operand: dict[str, Any]) -> Form:
    return Form(DType(operand["dtype"], operand["swapped"], operand["packed"]), operand["shape"], operand["strides"])


def describe(recipe: Recipe) -> dict[str, Any]:
    """The tiling is the one that was asked for, so another processor fills in the rest for itself."""
    transposed, conjugated = zip(*recipe.flags, strict=True)
    return {
        "operands": [_describe_operand(form) for form in (recipe.a, recipe.b, recipe.c)],
        "transposed": transposed,
        "conjugated": conjugated,
        "block": recipe.tiling.block,
        "tile": recipe.tiling.tile,
        "instruction": recipe.tiling.instruction,
        "gpu": recipe.gpu,
    }


def recipe_for(description: dict[str, Any]) -> Recipe:
    a, b, c = map(_form_for, description["operands"])
    flags_a, flags_b = zip(description["transposed"], description["conjugated"], strict=True)
    tiling = Tiling(description["block"], description["tile"], description["instruction"])
    return Recipe(a, b, c, (flags_a, flags_b), tiling, description["gpu"])
