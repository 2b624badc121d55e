"""The object behind each public name."""

import ctypes
import inspect
import sys
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from numba.core.compiler_lock import global_compiler_lock

from pyblas.core.dtypes import PRECISIONS, DType
from pyblas.jit.errors import Refusal
from pyblas.jit.function import Code
from pyblas.routines.entry import native_entry
from pyblas.routines.njit import RoutineType
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Kind
from pyblas.routines.tensors import is_on_gpu


class Routine(partial[Any]):
    """A front end, callable from Python and from `@njit` code.

    It is a `partial` because CPython calls those without entering the interpreter. Its target starts
    as `_call_slowly`, which puts a native entry in front for each new kind of call that it sees.
    """

    __signature__: inspect.Signature
    __name__: str

    def __new__(cls, front_end: Code, module: str, name: str = "", dtype: DType | None = None, order: str = "C") -> Any:
        """`dtype` is that of the operands, if it is fixed. `order` is that of a matrix that it returns."""
        self: Any = super().__new__(cls, print)
        signature = inspect.signature(front_end)
        parameters = signature.parameters.values()
        self.kinds = tuple(_kind_of(parameter, dtype) for parameter in parameters)
        self.body, self.order = front_end, order
        self.__signature__ = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        self.__name__ = self.__qualname__ = name or front_end.__name__
        self.__module__, self.__doc__ = module, inspect.cleandoc(front_end.__doc__ or "").format(dtype=dtype)
        self._entries = {}
        self._retarget(self._call_slowly)
        return self

    kinds: tuple[Kind, ...]
    body: Any
    order: str
    _entries: dict[Any, Code]

    def __get__(self, instance: object, owner: object = None) -> "Routine":
        return self  # never a bound method

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<routine {self.__module__}.{self.__name__}>"

    @cached_property
    def _numba_type_(self) -> RoutineType:
        return RoutineType(self)

    def _retarget(self, target: Code) -> None:
        self.__setstate__((target, (), {}, self.__dict__))  # type: ignore[attr-defined]

    def _call_slowly(self, /, *args: Any, **keywords: Any) -> Any:
        try:
            given = self.__signature__.bind(*args, **keywords).arguments
        except TypeError as error:
            raise TypeError(f"{self.__name__}: {error}") from None
        arguments = [(kind, kind.or_default(given.get(kind.name, kind.omitted))) for kind in self.kinds]
        try:
            if any(isinstance(kind, Operand) and is_on_gpu(value) for kind, value in arguments):
                from pyblas.routines.gpu import call_on_gpu  # host calls load no CUDA

                return call_on_gpu(self.body, arguments)
            return self._call_on_host(arguments)
        except Refusal as refusal:
            raise refusal.by(self.__name__) from None

    def _call_on_host(self, arguments: list[tuple[Kind, Any]]) -> Any:
        plain = [(kind, kind.plain(value)) for kind, value in arguments]
        views = tuple(kind.view_type(value) for kind, value in plain)
        tokens = tuple(kind.token(value) for kind, value in plain)
        if (views, tokens) not in self._entries:
            with global_compiler_lock:
                entry = native_entry(self.__name__, self.body, self.kinds, views, tokens, self.func)
                self._entries[views, tokens] = entry
                self._retarget(entry)
        result = self._entries[views, tokens](*(value for _, value in plain))
        for (kind, value), (_, array) in zip(arguments, plain, strict=True):
            if result is array and isinstance(kind, Operand) and kind.is_output:
                return value
        return result


def _kind_of(parameter: inspect.Parameter, dtype: DType | None) -> Kind:
    default = ... if parameter.default is parameter.empty else parameter.default
    kind: Kind = parameter.annotation.__metadata__[0]
    return replace(kind, name=parameter.name, default=default, dtype=dtype)


def family(front_end: Code, module: str, pattern: str, precisions: str = "sdcz", order: str = "C") -> list[Routine]:
    """One routine per precision, named by putting its letter in `pattern`."""
    return [Routine(front_end, module, pattern.format(letter), PRECISIONS[letter], order) for letter in precisions]


if sys.version_info < (3, 12):  # later versions let subclasses inherit the quick way of being called
    _HAVE_VECTORCALL = 1 << 11
    _words = (ctypes.c_ulong * (type.__basicsize__ // 8)).from_address(id(Routine))
    _words[list(_words).index(Routine.__flags__)] |= _HAVE_VECTORCALL
