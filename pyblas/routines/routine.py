"""The object behind each public name."""

import inspect
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from pyblas.core.dtypes import PRECISIONS, DType
from pyblas.jit.errors import Refusal
from pyblas.jit.function import Code
from pyblas.jit.lock import compiling
from pyblas.routines.entry import native_entry
from pyblas.routines.njit import RoutineType
from pyblas.routines.operands import Operand
from pyblas.routines.parameters import Host, Kind
from pyblas.routines.tensors import is_on_gpu


class Routine(partial[Any]):
    """A front end, callable from Python and from `@njit` code.

    It is a `partial` because CPython calls those without entering the interpreter. Its target starts
    as `_call_slowly`, which puts a native entry in front for each new kind of call that it sees.
    """

    __signature__: inspect.Signature
    __name__: str

    def __new__(cls, interface: "Interface", front_end: Code, name: str, dtype: DType | None) -> Any:
        self: Any = super().__new__(cls, print)
        parameters = inspect.signature(front_end).parameters.values()
        self.kinds = tuple(_kind_of(parameter, dtype) for parameter in parameters)
        self.body, self.interface = front_end, interface
        public = [each for each, kind in zip(parameters, self.kinds, strict=True) if not isinstance(kind, Host)]
        self.__signature__ = inspect.Signature([each.replace(annotation=each.empty) for each in public])
        self.__name__ = self.__qualname__ = name
        self.__module__, self.__doc__ = interface.module, inspect.cleandoc(front_end.__doc__ or "").format(dtype=dtype)
        if "Raises" not in self.__doc__ and any(isinstance(kind, Operand) for kind in self.kinds):
            self.__doc__ += f"\n\n{interface.errors}"
        self._entries = {}
        self._retarget(self._call_slowly)
        return self

    kinds: tuple[Kind, ...]
    body: Any
    interface: "Interface"
    _on_gpu: Any = None
    _entries: dict[Any, Code]

    def __get__(self, instance: object, owner: object = None) -> "Routine":
        return self  # never a bound method

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<routine {self.__module__}.{self.__name__}>"

    @property
    def func(self) -> Code:
        """For libraries that look inside a `partial`, as Dask does to name a task. The true target keeps changing."""
        return lambda *args, **keywords: self(*args, **keywords)  # noqa: PLW0108 (a method would lead back here)

    @cached_property
    def _numba_type_(self) -> RoutineType:
        return RoutineType(self)

    def _retarget(self, target: Code) -> None:
        self.__setstate__((target, (), {}, self.__dict__))  # type: ignore[attr-defined]

    def _call_slowly(self, /, *args: Any, **keywords: Any) -> Any:
        try:
            if self._on_gpu and (result := self._on_gpu.repeat(args, keywords)) is not NotImplemented:
                return result
            arguments = self.bound(args, keywords)
            if not any(kind.is_array(value) and is_on_gpu(value) for kind, value in arguments):
                return self._call_on_host(arguments)
            from pyblas.routines.gpu import GpuEntry  # host calls load no CUDA

            self._on_gpu = self._on_gpu or GpuEntry(self)
            return self._on_gpu.call(args, keywords)
        except Refusal as refusal:
            raise refusal.by(self.__name__) from None

    def bound(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> list[tuple[Kind, Any]]:
        """Each parameter's kind, with its argument."""
        try:
            given = self.__signature__.bind(*args, **keywords).arguments
        except TypeError as error:
            raise Refusal(TypeError, str(error)) from None
        return [(kind, kind.or_default(given.get(kind.name, kind.omitted))) for kind in self.kinds]

    def host_entry(self, plain: list[tuple[Kind, Any]]) -> Code:
        """The native entry for arguments like these, which is compiled if it is new."""
        views = tuple(kind.view_type(value) for kind, value in plain)
        tokens = tuple(kind.token(value) for kind, value in plain)
        if (views, tokens) not in self._entries:
            with compiling():
                entry = native_entry(self.__name__, self.body, self.kinds, views, tokens, super().func)
                self._entries[views, tokens] = entry
                self._retarget(entry)
        return self._entries[views, tokens]

    def _call_on_host(self, arguments: list[tuple[Kind, Any]]) -> Any:
        plain = [(kind, kind.plain(value)) for kind, value in arguments]
        result = self.host_entry(plain)(*(value for _, value in plain))
        pairs = zip(arguments, plain, strict=True)
        given = {id(array): value for (kind, value), (_, array) in pairs if kind.is_output}
        if isinstance(result, tuple):
            return tuple(given.get(id(each), each) for each in result)
        return given.get(id(result), result)


def _kind_of(parameter: inspect.Parameter, dtype: DType | None) -> Kind:
    default = ... if parameter.default is parameter.empty else parameter.default
    kind: Kind = parameter.annotation.__metadata__[0]
    return replace(kind, name=parameter.name, default=default, dtype=dtype)


@dataclass(frozen=True)
class Interface:
    """A public module, and what its routines have in common."""

    module: str
    errors: str  # ends each docstring that does not list its own
    order: str = "C"  # that of a new matrix
    returns_outputs: bool = False  # whether an output that is passed is always what is returned

    def routine(self, front_end: Code, name: str = "", dtype: DType | None = None) -> Routine:
        """`dtype` is that of the operands, if it is fixed."""
        return Routine(self, front_end, name or front_end.__name__, dtype)

    def family(self, front_end: Code, pattern: str, precisions: str = "sdcz") -> list[Routine]:
        """One routine per precision. In `pattern`, ? stands for its letter and % for that of its real part."""
        names = (pattern.replace("?", letter).replace("%", "sd"[letter in "dz"]) for letter in precisions)
        return [self.routine(front_end, name, PRECISIONS[p]) for name, p in zip(names, precisions, strict=True)]
