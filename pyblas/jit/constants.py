"""Values that compiled code passes around as types, so that a `generic` can specialise on them."""

from dataclasses import fields
from functools import cached_property
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.imputils import lower_constant
from numba.extending import models, register_model

from pyblas.jit.function import Context, describe


class Constant:
    """The base of a frozen dataclass. Its repr names compiled code, so it must tell its values apart."""

    def __reduce__(self: Any) -> tuple[Any, ...]:
        # Without the cached properties, which refer back to it.
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def _numba_type_(self) -> "ConstantType":
        return ConstantType(self)


class ConstantType(types.Type):
    """The Numba type of one `Constant`, which therefore takes no room at run time."""

    def __init__(self, value: Any) -> None:
        self.value = value
        super().__init__(repr(value))

    @property
    def key(self) -> Any:
        return self.value


@register_model(ConstantType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: ConstantType) -> None:
        super().__init__(manager, kind, [])


@lower_constant(ConstantType)
def _constant(context: Context, builder: ir.IRBuilder, kind: ConstantType, _: Constant) -> ir.Value:
    return context.get_constant_null(kind)


describe.register(Constant, lambda value: value)
describe.register(ConstantType, lambda kind: kind.value)
